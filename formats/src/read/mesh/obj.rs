//! Wavefront OBJ: a ribbon of faces, or else a polyline.

use std::collections::HashMap;

use trackspace_core::Axes;

use super::ribbon::{self, Element};
use crate::error::{FormatError, Result, excerpt};
use crate::read::course::{Course, Shape, check_count};
use crate::read::edges;
use crate::read::reading::Reading;

/// The comment by which a file that trackspace wrote names its axes.
pub const AXES_COMMENT: &str = "# axes:";

#[derive(Default)]
struct Mesh {
    vertices: Vec<[f64; 3]>,
    /// The line of each vertex.
    lines: Vec<u64>,
    /// The faces of each object.
    objects: Vec<Vec<Element>>,
    polylines: Vec<Element>,
    axes: Option<Axes>,
}

pub fn read(text: &str, reading: &mut Reading) -> Result<Course> {
    let mesh = parse(text)?;
    let axes = reading.axes.or(mesh.axes).unwrap_or(Axes::YUp);
    let points = |chain: &[usize]| chain.iter().map(|&vertex| mesh.vertices[vertex]).collect::<Vec<_>>();
    if mesh.objects.iter().any(|faces| !faces.is_empty()) {
        let ribbon::Outline { sides, closed } = mesh.outline(&mut reading.notes)?;
        let gates = edges::pair(sides.map(|side| points(&side)), Some(closed), edges::Counts::Paired, axes)?;
        return Ok(Course {
            closed: closed.then_some(true),
            ..Course::new(Shape::Gates(gates), Vec::new(), axes)
        });
    }
    let chain = mesh.polyline(&mut reading.notes)?;
    let lines = chain.iter().map(|&vertex| mesh.lines[vertex]).collect();
    Ok(Course::new(Shape::line(points(&chain)), lines, axes))
}

fn parse(text: &str) -> Result<Mesh> {
    let mut mesh = Mesh { objects: vec![Vec::new()], ..Mesh::default() };
    let mut continued = String::new();
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    for (line, statement) in (1..).zip(text.split(separator).map(str::trim)) {
        if let Some(axes) = statement.strip_prefix(AXES_COMMENT) {
            mesh.axes = axes.trim().parse().ok();
        }
        let statement = statement.split('#').next().unwrap_or_default();
        continued.push_str(statement.trim_end_matches('\\'));
        continued.push(' ');
        if !statement.ends_with('\\') {
            mesh.add(&continued, line)?;
            continued.clear();
        }
    }
    Ok(mesh)
}

impl Mesh {
    fn add(&mut self, statement: &str, line: u64) -> Result<()> {
        let mut words = statement.split_ascii_whitespace();
        let refuse = |cause: &str| FormatError::at(line, format!("{cause}: {}", excerpt(statement.trim())));
        match words.next() {
            Some("v") => {
                let mut number = || words.next()?.parse::<f64>().ok().filter(|value| value.is_finite());
                let vertex = (|| Some([number()?, number()?, number()?]))();
                self.vertices.push(vertex.ok_or_else(|| refuse("a vertex needs three finite numbers"))?);
                self.lines.push(line);
                check_count(self.vertices.len() / 2, line)?;
            }
            Some(kind @ ("f" | "l")) => {
                let count = self.vertices.len() as i64;
                let index = |word: &str| {
                    let index: i64 = word.split('/').next()?.parse().ok()?;
                    Some(if index < 0 { count + index } else { index - 1 })
                        .filter(|index| (0..count).contains(index))
                };
                let element: Option<Element> =
                    words.map(|word| index(word).map(|index| index as usize)).collect();
                let element = element.ok_or_else(|| refuse("it names a vertex that is not defined above"))?;
                match (kind, element.len(), self.objects.last_mut()) {
                    ("f", 3.., Some(faces)) => faces.push(element),
                    ("l", 2.., _) => self.polylines.push(element),
                    _ => return Err(refuse("it has too few vertices")),
                }
            }
            Some("o") => self.objects.push(Vec::new()),
            _ => {}
        }
        Ok(())
    }

    /// The elements with all vertices at one place made one, as exporters split them for shading.
    fn welded(&self, elements: &[Element]) -> Vec<Element> {
        let mut first_at: HashMap<[i64; 3], usize> = HashMap::new();
        let mut weld = |&vertex: &usize| {
            *first_at.entry(self.vertices[vertex].map(|x| (x * 1e5).round() as i64)).or_insert(vertex)
        };
        elements.iter().map(|element| element.iter().map(&mut weld).collect()).collect()
    }

    /// The whole mesh if it is one ribbon; else the largest ribbon that it holds.
    fn outline(&self, notes: &mut Vec<String>) -> Result<ribbon::Outline> {
        let faces = self.objects.concat();
        let whole = ribbon::pieces(&faces);
        let whole = if whole.len() == 1 { whole } else { ribbon::pieces(&self.welded(&faces)) };
        let of_whole = ribbon::outline(&whole[0], &self.vertices);
        if whole.len() == 1
            && (of_whole.is_ok() || self.objects.iter().filter(|faces| !faces.is_empty()).count() == 1)
        {
            return of_whole;
        }
        // Objects that touch, such as a pit lane and its circuit, are ribbons only when taken apart.
        let by_object = self.objects.iter().flat_map(|faces| ribbon::pieces(&self.welded(faces)));
        let pieces: Vec<Vec<Element>> = whole.iter().cloned().chain(by_object).collect();
        let ribbons = pieces
            .iter()
            .filter_map(|piece| Some((piece.len(), ribbon::outline(piece, &self.vertices).ok()?)));
        match ribbons.rev().max_by_key(|&(faces, _)| faces) {
            Some((used, outline)) if 4 * used >= faces.len() => {
                notes.push(format!(
                    "the mesh has several parts; the largest ribbon is used, with {used} of {} faces",
                    faces.len()
                ));
                Ok(outline)
            }
            _ => of_whole.and(Err(FormatError::new(
                "the mesh is in many separate parts; export the road alone, as one ribbon",
            ))),
        }
    }

    /// The vertices of the longest chain of lines; with no lines, all vertices in order.
    fn polyline(&self, notes: &mut Vec<String>) -> Result<Vec<usize>> {
        match &self.polylines[..] {
            [] => {
                notes.push("the file has no faces or lines, so its vertices are joined in order".into());
                return Ok((0..self.vertices.len()).collect());
            }
            [only] => return Ok(only.clone()),
            _ => {}
        }
        let chains_of = |lines: &[Element]| {
            let links = lines.iter().flat_map(|line| line.windows(2).map(|pair| [pair[0], pair[1]]));
            ribbon::chains(links)
                .map_err(|vertex| FormatError::at(self.lines[vertex], "the line forks at this vertex"))
        };
        let mut chains = chains_of(&self.polylines)?;
        if chains.len() > 1 {
            chains = chains_of(&self.welded(&self.polylines))?;
        }
        if chains.len() > 1 {
            notes.push(format!(
                "the file has {} separate lines; the one with the most points is used",
                chains.len()
            ));
        }
        chains
            .into_iter()
            .rev()
            .max_by_key(Vec::len)
            .ok_or_else(|| FormatError::new("its lines have no length"))
    }
}

//! Wavefront OBJ: vertices, faces and lines, with the names of their objects, groups and materials.

use super::face::Element;
use super::scene::{Part, Scene};
use crate::error::{FormatError, Result, excerpt};

/// The comment by which a file that trackspace wrote names its axes.
pub const AXES_COMMENT: &str = "# axes:";

#[derive(Default)]
struct Parser {
    scene: Scene,
    objects: usize,
    object: String,
    group: String,
    material: String,
    /// The part with those names, once it has an element.
    part: Option<usize>,
}

pub fn scene(text: &str) -> Result<Scene> {
    let (mut parser, mut continued) = (Parser::default(), String::new());
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    for (line, statement) in (1..).zip(text.split(separator).map(str::trim)) {
        if let Some(axes) = statement.strip_prefix(AXES_COMMENT) {
            parser.scene.axes = axes.trim().parse().ok();
        }
        let statement = statement.split('#').next().unwrap_or_default();
        continued.push_str(statement.trim_end_matches('\\'));
        continued.push(' ');
        if !statement.ends_with('\\') {
            parser.add(continued.trim(), line)?;
            continued.clear();
        }
    }
    Ok(parser.scene)
}

impl Parser {
    fn add(&mut self, statement: &str, line: u64) -> Result<()> {
        let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
        let mut words = rest.split_ascii_whitespace();
        let refuse = |cause: &str| FormatError::at(line, format!("{cause}: {}", excerpt(statement)));
        let name = || rest.trim().to_owned();
        match keyword {
            "v" => {
                let mut number = || words.next()?.parse::<f64>().ok().filter(|value| value.is_finite());
                let vertex = (|| Some([number()?, number()?, number()?]))();
                self.scene
                    .vertices
                    .push(vertex.ok_or_else(|| refuse("a vertex needs three finite numbers"))?.into());
                self.scene.lines.push(line);
            }
            "f" | "l" => {
                let count = self.scene.vertices.len() as i64;
                let index = |word: &str| {
                    let index: i64 = word.split('/').next()?.parse().ok()?;
                    let index = if index < 0 { count + index } else { index - 1 };
                    (0..count).contains(&index).then_some(index as usize)
                };
                let corners: Option<Vec<usize>> = words.map(index).collect();
                let corners = corners.ok_or_else(|| refuse("it names a vertex that is not defined above"))?;
                let element = Element { corners, part: self.part() };
                match (keyword, element.corners.len()) {
                    ("f", 3..) => self.scene.faces.push(element),
                    ("l", 2..) => self.scene.polylines.push(element),
                    _ => return Err(refuse("it has too few vertices")),
                }
            }
            "o" => {
                (self.objects, self.object, self.group, self.part) =
                    (self.objects + 1, name(), String::new(), None)
            }
            "g" => {
                // Some exporters have no objects but their groups.
                self.objects += usize::from(self.object.is_empty());
                (self.group, self.part) = (name(), None);
            }
            "usemtl" => (self.material, self.part) = (name(), None),
            _ => {}
        }
        self.scene.check_room(0, 0)
    }

    fn part(&mut self) -> usize {
        *self.part.get_or_insert_with(|| {
            self.scene.parts.push(Part::new(self.objects, &self.material, &[&self.group, &self.object]));
            self.scene.parts.len() - 1
        })
    }
}

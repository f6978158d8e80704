//! Turns a scene's road, or else its curve, into a course.

use trackspace_core::Axes;
use ultraviolet::DVec3;

use super::choice::{Choice, LEAST_LEVELNESS, choose};
use super::face::Element;
use super::outline::{chains, length_of, place_of};
use super::ribbon::{Ribbon, Space};
use super::scene::Scene;
use crate::error::{FormatError, Result, excerpt};
use crate::read::course::{Course, Shape, check_count};
use crate::read::edges::{self, Counts};
use crate::read::reading::{Reading, name_list};

pub fn course(mut scene: Scene, reading: &mut Reading) -> Result<Course> {
    if let Some(wanted) = &reading.object {
        scene.keep_only(wanted)?;
    }
    let axes = reading.axes.or(scene.axes).unwrap_or(Axes::YUp);
    let space = Space {
        vertices: &scene.vertices,
        up: if axes.is_y_up() { DVec3::unit_y() } else { DVec3::unit_z() },
    };
    let mut curve_notes = Vec::new();
    if scene.faces.is_empty() {
        let chain = curve(&scene, &mut reading.notes)?;
        return along_curve(&scene, &chain, axes, reading);
    }
    let surface = choose(&scene, space);
    // An editor's scene often keeps its default cube, or a ground plane, beside the road's curve.
    let beats_surface = |chain: &Vec<usize>| {
        let length = length_of(chain, &scene.vertices);
        let is_no_road = |Choice { ribbon, .. }: &Choice| {
            ribbon.length() < length / 4.0 || (ribbon.slenderness() < 4.0 && chain.len() > 3)
        };
        surface.as_ref().map_or(chain.len() > 3, is_no_road)
    };
    let chain = (!scene.polylines.is_empty()).then(|| curve(&scene, &mut curve_notes).ok()).flatten();
    if let Some(chain) = chain.filter(beats_surface) {
        let note = format!("no surface is like a road, so the curve is used{}", other_objects(&scene));
        reading.notes.extend([note].into_iter().chain(curve_notes));
        return along_curve(&scene, &chain, axes, reading);
    }
    let choice = surface?;
    describe(&scene, &choice, reading)?;
    let Choice { ribbon, sections, .. } = choice;
    if reading.axes.or(scene.axes).is_none() {
        check_upright(&ribbon.outline.sides.concat(), Some(&ribbon), &scene, reading)?;
    }
    let places =
        |chain: &[usize]| chain.iter().map(|&vertex| scene.vertices[vertex].into()).collect::<Vec<_>>();
    let counts = if sections == 1 && ribbon.is_filling() { Counts::Unpaired } else { Counts::Paired };
    let (sides, closed) = (&ribbon.outline.sides, ribbon.outline.closed);
    let gates = edges::pair([places(&sides[0]), places(&sides[1])], Some(closed), counts, axes)?;
    let course = Course::new(Shape::Gates(gates), Vec::new(), axes);
    Ok(Course { closed: closed.then_some(true), surface: places(&ribbon.inner_vertices()), ..course })
}

fn other_objects(scene: &Scene) -> String {
    let mut names = scene.names();
    match names.next().filter(|first| names.any(|name| name != *first)) {
        Some(_) => format!("; --object chooses among {}", name_list(scene.names())),
        None => String::new(),
    }
}

/// Notes what was chosen, joined and covered.
fn describe(scene: &Scene, Choice { ribbon, faces, sections }: &Choice, reading: &mut Reading) -> Result<()> {
    if ribbon.faces.len() < *faces {
        let name = scene.parts[ribbon.faces[0].part].all_names().next();
        reading.notes.push(format!(
            "the road's surface is {} of {faces} faces{}; the rest is left out as barriers, kerbs, \
             undersides or scenery{}",
            ribbon.faces.len(),
            name.map_or(String::new(), |name| format!(", from {}", excerpt(name))),
            other_objects(scene)
        ));
    }
    if *sections > 1 {
        reading
            .doubt(format!("the road is in {sections} sections that do not quite meet; they are joined"))?;
    }
    if let Some(&vertex) = ribbon.outline.holes.first() {
        let (count, place) = (ribbon.outline.holes.len(), place_of(scene.vertices[vertex]));
        reading.doubt(format!(
            "the road has holes, which count as road: {count} of them, the first at {place}"
        ))?;
    }
    Ok(())
}

/// Files with z up are common, and nothing in them says so. Taken as y up, their roads stand on edge.
fn check_upright(
    chain: &[usize],
    ribbon: Option<&Ribbon>,
    scene: &Scene,
    reading: &mut Reading,
) -> Result<()> {
    let extent = |axis: usize| {
        let values = || chain.iter().map(|&vertex| scene.vertices[vertex][axis]);
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    };
    let note = format!(
        "with y up, the road is {:.1} high and only {:.1} deep; if the file has z up, give --axes z-up",
        extent(1),
        extent(2)
    );
    match ribbon.map(|ribbon| ribbon.levelness) {
        _ if extent(1) <= 2.0 * extent(2) => {}
        Some(levelness) if levelness < LEAST_LEVELNESS => reading.doubt(note)?,
        // A ramp, or a tower.
        Some(levelness) if levelness > 0.8 => {}
        None if extent(1) < extent(0) / 4.0 => {}
        _ => reading.notes.push(note),
    }
    Ok(())
}

fn along_curve(scene: &Scene, chain: &[usize], axes: Axes, reading: &mut Reading) -> Result<Course> {
    let lines: Vec<u64> = chain.iter().filter_map(|&vertex| scene.lines.get(vertex).copied()).collect();
    check_count(chain.len(), lines.last().copied().unwrap_or(1))?;
    if reading.axes.or(scene.axes).is_none() {
        check_upright(chain, None, scene, reading)?;
    }
    Ok(Course::new(Shape::line(chain.iter().map(|&vertex| scene.vertices[vertex].into())), lines, axes))
}

/// The vertices of the longest chain of lines; with no lines, all vertices in order.
fn curve(scene: &Scene, notes: &mut Vec<String>) -> Result<Vec<usize>> {
    match &scene.polylines[..] {
        [] => {
            notes.push("the file has no faces or lines, so its vertices are joined in order".into());
            return Ok((0..scene.vertices.len()).collect());
        }
        [only] => return Ok(only.corners.clone()),
        _ => {}
    }
    let chains_of = |lines: &[Element]| {
        let links = lines.iter().flat_map(|line| line.corners.windows(2).map(|pair| [pair[0], pair[1]]));
        chains(links).map_err(|vertex| match scene.lines.get(vertex) {
            Some(&line) => FormatError::at(line, "the line forks at this vertex"),
            None => FormatError::new(format!("the line forks at {}", place_of(scene.vertices[vertex]))),
        })
    };
    let mut found = chains_of(&scene.polylines)?;
    if found.len() > 1 {
        found = chains_of(&scene.welded(&scene.polylines))?;
    }
    if found.len() > 1 {
        notes.push(format!(
            "the file has {} separate lines; the longest is used{}",
            found.len(),
            other_objects(scene)
        ));
    }
    let measured = found.into_iter().rev().map(|chain| (length_of(&chain, &scene.vertices), chain));
    let longest = measured.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, chain)| chain);
    longest.ok_or_else(|| FormatError::new("its lines have no length"))
}

//! Cone maps, as in Formula Student: blue cones on the left and yellow ones on the right, in any order.

mod gaps;
mod rows;
mod table;

use trackspace_core::Gate;
use trackspace_core::internal::AxesConversion;
use ultraviolet::DVec3;

use super::course::{Course, Edges, Shape};
use super::edges::{self, Counts};
use super::reading::Reading;
use super::start_line;
use crate::error::{FormatError, Result};
use rows::Rows;
use table::Tag;
pub use table::is_cone_map;

pub fn read(text: &str, reading: &mut Reading) -> Result<Course> {
    let axes = reading.axes.unwrap_or_default();
    let (cones, origin) = table::read(text, axes)?;
    let tagged =
        |tag: Tag| cones.iter().filter(|cone| cone.0 == tag).map(|cone| cone.1).collect::<Vec<DVec3>>();
    let (blue, yellow) = (tagged(Tag::Left), tagged(Tag::Right));
    if let cones @ [DVec3 { x, y, .. }, ..] = &tagged(Tag::NotUnderstood)[..] {
        reading.notes.push(format!(
            "a tag is not blue, yellow or orange for {} of the cones, which are left out; the first is at {x:.1} {y:.1}",
            cones.len()
        ));
    }
    let Rows { mut sides, closed, left_out, recoloured } = rows::find([&blue, &yellow], reading.closed)
        .ok_or_else(|| FormatError::new("its blue and yellow cones do not form the two sides of a road"))?;
    if let Some(DVec3 { x, y, .. }) = left_out.first() {
        let (count, all) = (left_out.len(), blue.len() + yellow.len());
        let note = format!(
            "{count} of {all} blue and yellow cones are not along the road, the first at {x:.1} {y:.1}"
        );
        if 2 * count > all {
            return Err(FormatError::new(format!(
                "{note}; a road with crossings or forks cannot be found from its cones"
            )));
        }
        reading.doubt(note)?;
    }
    if let Some(DVec3 { x, y, .. }) = recoloured.first() {
        reading.doubt(format!(
            "{} cones stand in the row of the other colour, and count as part of it; the first is at {x:.1} {y:.1}",
            recoloured.len()
        ))?;
    }
    if let added @ 1.. = gaps::fill(&mut sides, closed) {
        reading
            .notes
            .push(format!("{added} cones that are missing in bends are filled in from the row opposite"));
    }
    let edges = sides.map(|side| side.into_iter().map(|cone| axes.to_world(cone)).collect());
    let mut gates: Vec<Gate> = edges::pair(edges, Some(closed), Counts::Unpaired, axes)?;
    if closed {
        let marks = [Tag::StartLine, Tag::CarStart].map(tagged).into_iter().find(|marks| !marks.is_empty());
        let marks = marks.unwrap_or_else(|| blue[..1].to_vec());
        // A second set of large cones is a finish line, or a sector's.
        let reach = 3.0 * (DVec3::from(gates[0].left) - DVec3::from(gates[0].right)).mag();
        let first: Vec<DVec3> =
            marks.iter().copied().filter(|&mark| (mark - marks[0]).mag() <= reach).collect();
        let middle = first.iter().fold(DVec3::zero(), |sum, &mark| sum + mark) / first.len() as f64;
        start_line::move_to(&mut gates, axes.to_world(middle).into());
    }
    Ok(Course { closed: Some(closed), origin, ..Course::new(Shape::Gates(gates), Vec::new(), axes) })
}

/// Sorts two edges whose points come in no order, as cones do in the order in which a car saw them. Gives
/// whether the road is closed, if that is known.
pub fn put_in_order(edges: &mut Edges, reading: &mut Reading) -> Result<Option<bool>> {
    let axes = edges.axes;
    let [first, second] = edges
        .points
        .each_ref()
        .map(|edge| edge.iter().map(|&point| axes.to_internal(point)).collect::<Vec<_>>());
    let Some((mut sides, closed)) = rows::ordered_edges([&first, &second], reading.closed) else {
        return Ok(reading.closed);
    };
    reading.doubt(
        "the points are in no order, so they are sorted along the road, with the first edge on the left"
            .into(),
    )?;
    let start = sides[0].iter().position(|&cone| closed && cone == first[0]);
    sides[0].rotate_left(start.unwrap_or(0));
    edges.points = sides.map(|side| side.into_iter().map(|cone| axes.to_world(cone)).collect());
    Ok(Some(closed))
}

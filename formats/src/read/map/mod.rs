//! ROS occupancy maps: a YAML file that names a picture, in which the road is free space between walls.
//!
//! `description` and `picture` give a `grid` of blocked cells. `ring` finds the band of free cells that leads
//! from the start back to it, and `walls` follows the wall on each side of that.

mod description;
mod grid;
mod picture;
mod ring;
mod walls;

use trackspace_core::Axes;
use trackspace_core::internal::AxesConversion;
use ultraviolet::{DVec2, DVec3};

use super::course::{Course, Shape};
use super::edges::{self, Counts};
use super::reading::Reading;
use super::start_line;
use crate::error::{FormatError, Result, excerpt};
use description::Description;
pub use description::is_description;
pub use picture::is_picture;

pub fn read(text: &str, reading: &mut Reading) -> Result<Course> {
    let map = Description::parse(text)?;
    let grid = picture::read(&reading.companion(&map.image)?, &map)
        .map_err(|cause| FormatError::new(format!("its picture {} {cause}", excerpt(&map.image))))?;
    let start = DVec2::from(reading.map_start.unwrap_or_default());
    let ring = ring::find(grid, map.to_cells(start)).map_err(|cause| {
        FormatError::new(format!(
            "the start at {} {} {cause}; give a place on the road with --map-start X Y",
            start.x, start.y
        ))
    })?;
    if ring.specks > 0 {
        reading
            .notes
            .push(format!("{} cells of specks and small obstacles on the road are ignored", ring.specks));
    }
    if let Some(&island) = ring.islands.first() {
        let DVec2 { x, y } = map.to_metres(island);
        reading.doubt(format!(
            "the road passes on both sides of {} more islands, which count as road; the largest is near {x:.1} {y:.1}",
            ring.islands.len()
        ))?;
    }
    let (walls, bays) = walls::of(&ring);
    if let Some(&bay) = bays.first() {
        let DVec2 { x, y } = map.to_metres(bay);
        reading.notes.push(format!(
            "{} dead ends beside the road are left out, the first near {x:.1} {y:.1}",
            bays.len()
        ));
    }
    let axes = reading.axes.unwrap_or_default();
    let in_space = |place: DVec2| DVec3::new(place.x, place.y, 0.0);
    let edges = walls.map(|wall| wall.into_iter().map(|cell| in_space(map.to_metres(cell)).into()).collect());
    let mut gates = edges::pair(edges, Some(true), Counts::Unpaired, Axes::ZUp)?;
    if start_line::move_to(&mut gates, in_space(start)).x < 0.0 {
        gates.reverse();
        gates.iter_mut().for_each(|gate| std::mem::swap(&mut gate.left, &mut gate.right));
    }
    for gate in &mut gates {
        (gate.left, gate.right) = (axes.to_world(gate.left.into()), axes.to_world(gate.right.into()));
    }
    Ok(Course { closed: Some(true), ..Course::new(Shape::Gates(gates), Vec::new(), axes) })
}

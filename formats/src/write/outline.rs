//! Writes the outline of a track.

use std::io::{self, Write};

use trackspace_core::internal::AxesConversion;
use trackspace_core::{Axes, Track};
use trackspace_spatial::{HeightBand, outline};
use ultraviolet::DVec3;

use crate::read::AXES_COMMENT;

/// One row per point.
pub fn csv(track: &Track, axes: Axes, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "wall,route,side,x,y,z")?;
    for (number, wall) in outline(track).into_iter().enumerate() {
        for [x, y, z] in wall.points.iter().map(|&point| axes.to_world(track.axes().to_internal(point))) {
            writeln!(out, "{number},{},{},{x:?},{y:?},{z:?}", wall.route, wall.side.name())?;
        }
    }
    Ok(())
}

/// One strip of upright quads per wall, over the default height band.
pub fn obj(track: &Track, axes: Axes, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# The walls of a track from trackspace\n{AXES_COMMENT} {axes}")?;
    let (band, mut written) = (HeightBand::default(), 0);
    for (number, wall) in outline(track).into_iter().enumerate() {
        writeln!(out, "o wall_{number}_route_{}_{}", wall.route, wall.side.name())?;
        for (&point, &up) in wall.points.iter().zip(&wall.ups) {
            for corner in
                [band.low(), band.high()].map(|height| DVec3::from(point) + DVec3::from(up) * height)
            {
                let [x, y, z] = axes.to_world(track.axes().to_internal(corner.into()));
                writeln!(out, "v {x} {y} {z}")?;
            }
        }
        for foot in (1..wall.points.len()).map(|panel| written + 2 * panel - 1) {
            writeln!(out, "f {foot} {} {} {}", foot + 2, foot + 3, foot + 1)?;
        }
        written += 2 * wall.points.len();
    }
    Ok(())
}

//! Directions between the world and a track, which may be mounted on a pose. They turn with it, but do not move.

use trackspace_core::Axes;
use trackspace_core::internal::{AxesConversion, Lanes, Scalar, V3};
use ultraviolet::DVec3;

use super::pose::splat;
use super::{LoadVectors, Pose, Vectors};

/// A world direction in the track's frame and the internal axes.
#[inline(always)]
pub fn direction_to_track([x, y, z]: [f64; 3], frame: Option<&Pose>, axes: Axes) -> DVec3 {
    let V3 { x, y, z } = frame.map_or(V3::new(x, y, z), |pose| pose.turn_back(Scalar, V3::new(x, y, z)));
    axes.to_internal([x, y, z])
}

/// The reverse of [`direction_to_track`].
#[inline(always)]
pub fn direction_to_world(direction: DVec3, frame: Option<&Pose>, axes: Axes) -> [f32; 3] {
    let [x, y, z] = axes.to_world(direction);
    let V3 { x, y, z } = frame.map_or(V3::new(x, y, z), |pose| pose.turn(Scalar, V3::new(x, y, z)));
    [x as f32, y as f32, z as f32]
}

/// One of a batch of world directions, in the track's frame and the internal axes.
#[inline(always)]
pub fn get_direction(directions: &Vectors<'_>, frame: Option<&Pose>, row: usize, axes: Axes) -> DVec3 {
    let direction = directions.in_world().get(row, axes);
    if frame.is_some() { direction_to_track(axes.to_world(direction), frame, axes) } else { direction }
}

/// As [`get_direction`], from a row on. A single direction stands for every row.
#[inline(always)]
pub fn load_directions<L: Lanes>(
    lanes: L,
    directions: &Vectors<'_>,
    frame: Option<&Pose>,
    first: usize,
    axes: Axes,
) -> V3<L::F64> {
    if directions.len() == 1 {
        return splat(lanes, get_direction(directions, frame, 0, axes).into());
    }
    let V3 { x, y, z } = directions.in_world().load(lanes, first, axes);
    if frame.is_none() {
        return V3::new(x, y, z);
    }
    let turned = |axis: DVec3| direction_to_track(axes.to_world(axis), frame, axes).into();
    let [east, north, up] = [DVec3::unit_x(), DVec3::unit_y(), DVec3::unit_z()].map(turned);
    splat(lanes, east) * x + splat(lanes, north) * y + splat(lanes, up) * z
}

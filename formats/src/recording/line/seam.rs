//! A recorded lap never ends quite where it began: the driver takes another line, and the height drifts.

use trackspace_core::internal::{distances, ease, looks_closed, plan, unit};
use ultraviolet::DVec3;

/// The most that the height drifts in a lap, in road widths and as a share of the lap. A helix climbs more.
const MOST_DRIFT: [f64; 2] = [1.0, 0.006];
/// Road widths over which the end is steered onto the start.
const BLEND_WIDTHS: f64 = 15.0;
/// A shorter line, in road widths, is no lap.
const SHORTEST_LAP: f64 = 12.0;

/// Moves the end of a line that would be taken as open onto its start, if it is a lap. Gives by how much.
pub fn close_lap(points: &mut [DVec3], width: f64) -> Option<DVec3> {
    let along = distances(points, false);
    let length = along[along.len() - 1];
    if points.len() < 12 || length < SHORTEST_LAP * width || looks_closed(points, width) {
        return None;
    }
    let from_start = |index: usize| plan(points[index] - points[0]).mag();
    let last_fifth = along.partition_point(|&metres| metres < 0.8 * length)..points.len();
    let end = last_fifth.min_by(|&a, &b| from_start(a).total_cmp(&from_start(b)))?;
    let ahead = along.partition_point(|&metres| metres < width / 2.0);
    let behind = along.partition_point(|&metres| metres <= along[end] - width / 2.0).checked_sub(1)?;
    let (leaving, arriving) =
        (unit(plan(*points.get(ahead)? - points[0]))?, unit(plan(points[end] - points[behind]))?);
    let (forward, gap) = (unit(leaving + arriving)?, points[0] - points[end]);
    let miss = gap - forward * gap.dot(forward);
    let is_near = plan(miss).mag() < 0.75 * width
        && gap.dot(forward).abs() < (2.0 * width).max(1.5 * (along[end] - along[end - 1]))
        && miss.z.abs() < (MOST_DRIFT[0] * width).min(MOST_DRIFT[1] * length);
    if !is_near || leaving.dot(arriving) < 0.7 {
        return None;
    }
    let mut moved = points.to_vec();
    spread_miss(&mut moved, end, miss, width);
    looks_closed(&moved, width).then(|| {
        points.copy_from_slice(&moved);
        miss
    })
}

/// Moves the point `end` by `miss`, and leaves the first in place. A height drifts all through the lap, whereas
/// the driver's line differs only near the end.
pub fn spread_miss(points: &mut [DVec3], end: usize, miss: DVec3, width: f64) {
    let along = distances(points, false);
    let blend = (BLEND_WIDTHS * width).min(along[end] / 4.0);
    for (point, metres) in points.iter_mut().zip(&along) {
        *point += plan(miss) * ease(1.0 - (along[end] - metres) / blend);
        point.z += miss.z * metres / along[end];
    }
}

//! The planes of all gates in f32, to find the cells of a run that a ray passes through.

use ultraviolet::DVec3;

use super::{GateTable, Run};
use crate::simd::{Lanes, MAX_LANES, Ring, prefetch};
use crate::support::math::unit_or_zero;

/// Metres that cover the rounding near the planes' origin.
const MARGIN: f32 = 1e-4;

/// A stretch of a ray, from the [`GatePlanes::origin`].
#[derive(Clone, Copy, Debug, Default)]
pub struct RayEnds {
    /// Where it begins and ends.
    pub points: [[f32; 3]; 2],
    /// Metres by which its distance from a plane may be out.
    pub doubt: f32,
}

impl RayEnds {
    /// With the doubt that suits them.
    #[inline(always)]
    pub fn new(points: [[f32; 3]; 2]) -> Self {
        let size = points.as_flattened().iter().fold(0.0, |sum, part| sum + part.abs());
        Self { points, doubt: rounding_at(size) }
    }
}

/// Metres that cover the rounding of points whose coordinates add up to this size.
#[inline(always)]
pub fn rounding_at<F: Ring<f32>>(size: F) -> F {
    size * (4.0 * f32::EPSILON) + MARGIN
}

/// A cell's surface and walls lie between the planes of its two gates.
#[derive(Debug)]
pub struct GatePlanes {
    /// A point of the track, so that f32 serves anywhere in the world.
    pub origin: DVec3,
    /// The three components of each unit normal, and the plane's distance along that. Padded by a vector.
    columns: [Vec<f32>; 4],
    /// Whether any cell has no surface.
    pub has_gaps: bool,
    /// Of the gates, in metres.
    pub mean_width: f32,
}

impl GatePlanes {
    /// For all routes.
    pub fn new(table: &GateTable) -> Self {
        let (origin, mut columns) =
            (table.left[0], [(); 4].map(|()| Vec::with_capacity(table.gates() + MAX_LANES)));
        for gate in (0..table.gates()).chain([0; MAX_LANES]).map(|index| table.gate(index)) {
            let normal = unit_or_zero(gate.normal());
            let numbers = [normal.x, normal.y, normal.z, normal.dot(gate.middle() - origin)];
            columns.iter_mut().zip(numbers).for_each(|(column, number)| column.push(number as f32));
        }
        let widths = (0..table.gates()).map(|gate| table.gate(gate).across().mag());
        let mean_width = (widths.sum::<f64>() / table.gates() as f64) as f32;
        Self { origin, columns, has_gaps: table.gap.contains(&true), mean_width }
    }

    /// Asks for the planes of a run.
    #[inline(always)]
    pub fn prefetch(&self, run: &Run) {
        for column in &self.columns {
            prefetch(column, run.cells().start);
            prefetch(column, run.cells().start + MAX_LANES - 1);
        }
    }

    /// Bit `i` is set if the stretch may pass through the run's cell `i`.
    #[inline(always)]
    pub fn cells_passed<L: Lanes>(&self, lanes: L, run: &Run, ends: &RayEnds) -> u32 {
        let (cells, [xs, ys, zs, distances]) = (run.cells(), &self.columns);
        let ([from, to], mut reaches_past, mut reaches_before) = (ends.points, 0_u64, 0_u64);
        for lane in (0..cells.len() + 1).step_by(L::COUNT) {
            let gate = cells.start + lane;
            let (x, y, z) = (lanes.load(&xs[gate..]), lanes.load(&ys[gate..]), lanes.load(&zs[gate..]));
            let (first, last) = (x * from[0] + y * from[1] + z * from[2], x * to[0] + y * to[1] + z * to[2]);
            let distance = lanes.load(&distances[gate..]);
            reaches_past |=
                u64::from(lanes.bitmask(lanes.le(distance - ends.doubt, lanes.max(first, last)))) << lane;
            reaches_before |=
                u64::from(lanes.bitmask(lanes.le(lanes.min(first, last), distance + ends.doubt))) << lane;
        }
        (reaches_past & reaches_before >> 1 & ((1 << cells.len()) - 1)) as u32
    }
}

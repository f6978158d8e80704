//! How far from each cell a position is certain to be on no other road.
//!
//! A car that is off its own road might be on another, which only a search of the index can tell. Most cells have
//! nothing else near them, and their clearance says so once, for every car and tick.
//!
//! A position in a cell lies between the cell's two gate planes. So any road that lies wholly before the first plane or
//! wholly past the second cannot be under it, however near that is. This rules out the cell's own neighbours. The
//! clearance is the distance to the nearest of the other cells, with their height band.

use std::sync::atomic::{AtomicU8, Ordering};

use ultraviolet::DVec3;

use super::index::{INDEXED_HEIGHTS, Index, Query};
use super::{GateTable, Section};
use crate::simd::{Backend, Lanes, V3, prefetch};
use crate::support::math::unit_or_zero;

/// Metres that cover the rounding of the kernels, and the tolerance of being on the road.
const MARGIN: f64 = 2e-3;
/// Other roads are sought within this many road widths, but within these metres at least and at most.
const REACH_WIDTHS: f64 = 2.0;
const LEAST_REACH: f64 = 10.0;
const MOST_REACH: f64 = 31.0;
/// Where gates are denser than this many within reach, a clearance would cost more than it saves.
const MOST_CELLS: usize = 1000;
/// A clearance is stored as one more than its square root in these steps, which suits model and full-size tracks alike.
const STEPS_PER_ROOT_METRE: f32 = 45.0;
const UNKNOWN: u8 = 0;

/// The clearances of a track for one height band. Each is worked out when it is first asked for, so cells that no car
/// leaves cost nothing. Threads that race to do so store the same value.
#[derive(Debug)]
pub struct Clearances {
    heights: [f64; 2],
    /// For each cell, in 3D and as seen from above.
    stored: Vec<[AtomicU8; 2]>,
}

impl Clearances {
    /// For roads that reach from the first height to the second.
    pub fn new(table: &GateTable, heights: [f64; 2]) -> Self {
        Self { heights, stored: (0..table.gates()).map(|_| [UNKNOWN; 2].map(AtomicU8::new)).collect() }
    }

    /// Asks for that of a cell, which may be out of range.
    #[inline(always)]
    pub fn prefetch(&self, cell: usize) {
        prefetch(&self.stored, cell);
    }

    /// The stored form of the least clearance that is over some metres. It is more than any for NaN.
    #[inline(always)]
    pub fn steps_over<L: Lanes>(lanes: L, metres: L::F32) -> L::I32 {
        lanes.truncate(lanes.min(lanes.sqrt(metres) * STEPS_PER_ROOT_METRE, f32::from(u8::MAX))) + 2
    }

    /// Whether a position in a cell is on no other, given [`Self::steps_over`] its distance from the cell's surface.
    #[inline(always)]
    pub fn is_clear(
        &self,
        (table, index): (&GateTable, &Index),
        cell: usize,
        flat: bool,
        steps: i32,
    ) -> bool {
        if steps > u8::MAX.into() {
            return false;
        }
        let stored = &self.stored[cell][usize::from(flat)];
        if stored.load(Ordering::Relaxed) == UNKNOWN {
            let metres = self.measure(table, index, cell, flat);
            stored.store(1 + (metres.sqrt() as f32 * STEPS_PER_ROOT_METRE) as u8, Ordering::Relaxed);
        }
        i32::from(stored.load(Ordering::Relaxed)) >= steps
    }

    #[cold]
    fn measure(&self, table: &GateTable, index: &Index, cell: usize, flat: bool) -> f64 {
        let gates = |cell: usize| {
            [cell, cell + 1].map(|gate| if flat { table.gate(gate).flattened() } else { table.gate(gate) })
        };
        let own = gates(cell);
        let normals = own.map(|gate| unit_or_zero(gate.normal()));
        let middle = (own[0].middle() + own[1].middle()) * 0.5;
        let radius = corners(&own).map(|corner| (corner - middle).mag()).into_iter().fold(0.0, f64::max);
        let mut clearance = (REACH_WIDTHS * own[0].across().mag()).clamp(LEAST_REACH, MOST_REACH);
        let [low, high] = INDEXED_HEIGHTS.map(f64::from);
        let beyond_index = (low - self.heights[0]).max(self.heights[1] - high).max(0.0);
        let centre = V3::new(middle.x as f32, middle.y as f32, middle.z as f32);
        let query = Query::around(centre, flat, (radius + clearance + beyond_index) as f32);

        let mut tested = 0;
        index.for_each_run_at(Backend::Scalar, query, &mut |run| {
            tested += run.cells().len();
            clearance = if tested > MOST_CELLS { 0.0 } else { clearance };
            for other in run.cells().filter(|&other| other != cell) {
                if clearance <= 0.0 {
                    return;
                }
                let road =
                    Volume { gates: gates(other), heights: if flat { [0.0; 2] } else { self.heights } };
                // A gate that is shared with the cell lies in its plane, and positions are on one side of it or the other.
                let is_before =
                    road.lies_beyond(own[0].middle(), -normals[0], (other + 1 == cell).then_some(1));
                if !is_before
                    && !road.lies_beyond(own[1].middle(), normals[1], (other == cell + 1).then_some(0))
                {
                    clearance = clearance.min(road.distance_from(&own, middle));
                }
            }
        });
        (clearance - MARGIN).max(0.0)
    }
}

fn corners([start, end]: &[Section; 2]) -> [DVec3; 4] {
    [start.left, start.right, end.left, end.right]
}

/// All the positions that are on the road in one cell.
struct Volume {
    gates: [Section; 2],
    heights: [f64; 2],
}

impl Volume {
    /// How far each gate's cross-section reaches back along a unit direction, measured from a point. The volume lies in
    /// the convex hull of the two, once their heights allow for a blended up vector being shorter than 1.
    fn least_along(&self, origin: DVec3, direction: DVec3) -> [f64; 2] {
        let [first, second] = self.gates.map(|gate| gate.up);
        let shortest_up = first.dot(second).min(first.mag_sq()).min(second.mag_sq()).max(1e-12).sqrt();
        self.gates.map(|gate| {
            let [low, high] = self.heights.map(|height| height * gate.up.dot(direction) / shortest_up);
            (gate.left - origin).dot(direction).min((gate.right - origin).dot(direction)) + low.min(high)
        })
    }

    /// Whether it lies wholly past a plane, apart from the gate that is `shared` with it.
    fn lies_beyond(&self, origin: DVec3, normal: DVec3, shared: Option<usize>) -> bool {
        let least = self.least_along(origin, normal);
        (0..2).all(|gate| shared == Some(gate) || least[gate] > MARGIN)
    }

    /// No more than its distance from a cell's surface: their gap along the line between two near points.
    fn distance_from(&self, surface: &[Section; 2], middle: DVec3) -> f64 {
        let far = self.gates[0].nearest_point(&self.gates[1], middle).1;
        let near = surface[0].nearest_point(&surface[1], far).1;
        let direction = unit_or_zero(far - near);
        let [first, second] = self.least_along(near, direction);
        first.min(second)
            - corners(surface).map(|corner| (corner - near).dot(direction)).into_iter().fold(0.0, f64::max)
    }
}

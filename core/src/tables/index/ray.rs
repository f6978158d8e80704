//! The search of the tree along a ray, by the slab test (Kay and Kajiya, 1986).

use super::node::{FAN_OUT, Node};
use super::search::STACK;
use super::tree::{Index, RUN_FLAG, Run};
use crate::simd::{Lanes, set_bits};

/// The factor by which a distance along the ray may be out.
const ROUNDING: f32 = 1.0 + 8.0 * f32::EPSILON;
/// A component of a direction is taken to be at least this large, so that its reciprocal is finite.
const LEAST_COMPONENT: f32 = 1e-20;

/// A ray that is searched along.
pub struct RayQuery {
    /// The origin, moved by the margin: for entering boxes, and for leaving them.
    origins: [[f32; 3]; 2],
    reciprocals: [f32; 3],
}

impl RayQuery {
    /// With a unit direction, and the metres by which the boxes are to be larger.
    #[inline(always)]
    pub fn new(origin: [f32; 3], direction: [f32; 3], margin: f32) -> Self {
        let moved = |sign: f32| {
            [0, 1, 2].map(|axis| {
                let margin = margin + 4.0 * f32::EPSILON * origin[axis].abs();
                origin[axis] + sign * margin.copysign(direction[axis])
            })
        };
        let reciprocals = direction.map(|part| 1.0 / part.abs().max(LEAST_COMPONENT).copysign(part));
        Self { origins: [moved(1.0), moved(-1.0)], reciprocals }
    }

    /// Where the ray enters and leaves each child, and a bit for each that it meets within the bound.
    #[inline(always)]
    fn through<L: Lanes>(&self, lanes: L, node: &Node, bound: f32) -> ([[f32; FAN_OUT]; 2], u32) {
        let (mut distances, mut met) = ([[0.0; FAN_OUT]; 2], 0);
        for first in (0..FAN_OUT).step_by(L::COUNT) {
            let (mut enter, mut leave) = (lanes.splat(0.0), lanes.splat(bound));
            for (axis, reciprocal) in self.reciprocals.into_iter().enumerate() {
                let (near, far) =
                    if reciprocal > 0.0 { (&node.low, &node.high) } else { (&node.high, &node.low) };
                enter =
                    lanes.max((lanes.load(&near[axis][first..]) - self.origins[0][axis]) * reciprocal, enter);
                leave =
                    lanes.min((lanes.load(&far[axis][first..]) - self.origins[1][axis]) * reciprocal, leave);
            }
            let (enter, leave) = (enter * (1.0 / ROUNDING), leave * ROUNDING);
            lanes.store(enter, &mut distances[0][first..]);
            lanes.store(leave, &mut distances[1][first..]);
            met |= lanes.bitmask(lanes.le(enter, leave)) << first;
        }
        (distances, met)
    }
}

impl Index {
    /// Calls `visit` for the runs whose boxes a ray meets within `bound` metres, nearer ones first, with the distances
    /// at which it enters and leaves the box. It returns the new bound. Mark the closure as `#[inline(always)]`.
    #[inline(always)]
    pub fn runs_along<L: Lanes>(
        &self,
        lanes: L,
        ray: &RayQuery,
        mut bound: f32,
        mut visit: impl FnMut(&Run, [f32; 2]) -> f32,
    ) {
        let mut stack = [([0.0; 2], 0); STACK];
        stack[0].1 = self.nodes.len() as u32 - 1;
        let mut waiting = 1;
        while waiting > 0 {
            waiting -= 1;
            let (inside, child) = stack[waiting];
            if inside[0] > bound {
                continue;
            }
            if child & RUN_FLAG != 0 {
                bound = visit(&self.runs[(child ^ RUN_FLAG) as usize], inside);
                continue;
            }
            let (node, first) = (&self.nodes[child as usize], waiting);
            let ([enter, leave], met) = ray.through(lanes, node, bound);
            for slot in set_bits(met).map(|slot| slot % FAN_OUT) {
                stack[waiting] = ([enter[slot], leave[slot]], node.children[slot]);
                waiting += 1;
            }
            stack[first..waiting].sort_unstable_by(|a, b| b.0[0].total_cmp(&a.0[0]));
        }
    }
}

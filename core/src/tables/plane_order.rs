//! How far around each cell the gate planes are certain to lie in order.
//!
//! A car's cell is defined by walking from its last cell, gate by gate. If a point is on the road in some
//! cell, and the planes around that cell are in order, a walk from any of those neighbours must end there.
//! The kernels may then test a guessed cell alone, and the guess cannot change the answer.

use std::ops::Range;

use ultraviolet::DVec3;

use super::{GateTable, Section};
use crate::support::math::unit_or_zero;

/// The heights, in lengths of the blended up vector, between which the order is certain.
pub const SURE_HEIGHTS: [f32; 2] = [-1.0, 2.0];

/// Metres by which a point must clear a plane: more than the f32 error of the test.
const MARGIN: f64 = 1e-3;
/// Neighbours checked on each side: enough for two leaves of the index ...
const USUAL_SPAN: usize = 17;
/// ... or more on dense gates, until they cover a fast car's step.
const LONGEST_SPAN: usize = 64;
const STEP_METRES: f64 = 4.0;

/// From how many cells behind and ahead a walk is certain to reach this one.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlaneOrder {
    behind: u8,
    ahead: u8,
}

impl PlaneOrder {
    /// Bytes from the lowest: behind and ahead in 3D, then as seen from above. Each is at most 64, so the
    /// word is never a NaN when it travels as an f32.
    pub fn pack([solid, flat]: [Self; 2]) -> u32 {
        u32::from_le_bytes([solid.behind, solid.ahead, flat.behind, flat.ahead])
    }
}

struct Plane {
    middle: DVec3,
    half_across: DVec3,
    up: DVec3,
    normal: DVec3,
}

impl Plane {
    fn new(gate: Section) -> Self {
        let normal = unit_or_zero(gate.normal());
        Self { middle: gate.middle(), half_across: gate.across() * 0.5, up: gate.up, normal }
    }

    /// Whether the whole cross-section of `gate` lies on one side: +1 is in front.
    #[inline]
    fn has_on_side(&self, gate: &Self, side: f64) -> bool {
        let normal = self.normal * side;
        let [low, high] = SURE_HEIGHTS.map(|height| f64::from(height) * gate.up.dot(normal));
        let lowest = if low < high { low } else { high };
        (gate.middle - self.middle).dot(normal) - gate.half_across.dot(normal).abs() + lowest > MARGIN
    }
}

/// The orders of a route's gates, in 3D and from above. The last gate starts no cell, and gets zeros.
pub(crate) fn of_route(table: &GateTable, gates: Range<usize>) -> impl Iterator<Item = [PlaneOrder; 2]> {
    let s = &table.s[gates.clone()];
    let solid = orders(&gates.clone().map(|index| Plane::new(table.gate(index))).collect::<Vec<_>>(), s);
    let flat = orders(&gates.map(|index| Plane::new(table.gate(index).flattened())).collect::<Vec<_>>(), s);
    solid.into_iter().zip(flat).map(|(solid, flat)| [solid, flat])
}

fn orders(planes: &[Plane], s: &[f64]) -> Vec<PlaneOrder> {
    let count = planes.len();
    let cleared = |gate: usize, other: usize, side: f64| {
        let span = gate.abs_diff(other);
        let wanted = span <= USUAL_SPAN || (span < LONGEST_SPAN && (s[gate] - s[other]).abs() < STEP_METRES);
        wanted && planes[other].has_on_side(&planes[gate], side)
    };
    let spans: Vec<[u8; 2]> = (0..count)
        .map(|gate| {
            let behind = (0..gate).rev().take_while(|&other| cleared(gate, other, 1.0)).count();
            let ahead = (gate + 1..count).take_while(|&other| cleared(gate, other, -1.0)).count();
            [behind as u8, ahead as u8]
        })
        .collect();
    // A cell lies inside the convex hull of its two cross-sections, so it clears what both of them clear.
    // The kernel tests the cell's own planes, which is all that a walk from the cell before it looks at.
    let cells = spans.windows(2).enumerate().map(|(cell, pair)| PlaneOrder {
        behind: (pair[0][0].min(pair[1][0].saturating_sub(1)) + 1).min(cell.min(LONGEST_SPAN) as u8),
        ahead: pair[1][1].min(pair[0][1].saturating_sub(1)),
    });
    cells.chain([PlaneOrder::default()]).collect()
}

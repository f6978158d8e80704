//! Puts a circuit's start line at a place that a file marks.

use trackspace_core::Gate;
use trackspace_core::internal::{lerp, nearest_fraction};
use ultraviolet::DVec3;

/// A gate nearer than this share of a segment serves as the start line.
const SAME_GATE: f64 = 0.01;

/// Makes gates that end with their first again begin and end at a place. Gives the driving direction there.
pub fn move_to(gates: &mut Vec<Gate>, place: DVec3) -> DVec3 {
    let ends = |gate: &Gate| [gate.left, gate.right].map(DVec3::from);
    let between = |index: usize| {
        let ([left, right], [next_left, next_right]) = (ends(&gates[index]), ends(&gates[index + 1]));
        let share = nearest_fraction(left + next_left, right + next_right, place * 2.0);
        let (from, to) = (lerp(left, right, share), lerp(next_left, next_right, share));
        let t = nearest_fraction(from, to, place);
        let gate = Gate::new(lerp(left, next_left, t).into(), lerp(right, next_right, t).into());
        ((lerp(from, to, t) - place).mag(), index, t, gate, next_left + next_right - left - right)
    };
    let Some((_, index, t, gate, direction)) =
        (0..gates.len() - 1).map(between).min_by(|a, b| a.0.total_cmp(&b.0))
    else {
        return DVec3::zero();
    };
    gates.pop();
    gates.rotate_left(index + usize::from(t > SAME_GATE));
    if t > SAME_GATE && t < 1.0 - SAME_GATE {
        gates.insert(0, gate);
    }
    gates.push(gates[0]);
    direction
}

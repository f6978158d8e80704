//! The range of `s` that a branch spans.

use crate::Junction;
use crate::tables::{Parting, Scale};

/// The least `s` from a fork to its join.
pub const SHORTEST: f64 = 1e-3;
/// The `s` per metre of a branch that leads back. It has to gain some, and loses it again at its join.
const BACKWARD_RATE: f64 = 0.1;

/// The `s` of the join, plus a lap if it is less than the fork's.
fn forward([fork, join]: [Junction; 2], circuit: Option<f64>) -> f64 {
    circuit.filter(|_| join.s < fork.s).map_or(join.s, |lap| join.s + lap)
}

/// Whether a branch of some length joins behind its fork. On a circuit it could also run forward round most of
/// the lap; the reading that is nearer to its length counts. Only a plain shortcut of the main road is always forward.
pub fn leads_back(ends @ [fork, join]: [Junction; 2], length: f64, circuit: Option<f64>) -> bool {
    let span = forward(ends, circuit) - fork.s;
    let is_shortcut = fork.route == 0 && join.route == 0 && fork.s <= join.s;
    span < SHORTEST || (!is_shortcut && circuit.is_some_and(|lap| length < span - lap / 2.0))
}

/// The `s` at both ends of a branch, with the second unwrapped. On an open track it may not be the greater.
pub fn range(ends @ [fork, _]: [Junction; 2], length: f64, circuit: Option<f64>) -> [f64; 2] {
    let end = forward(ends, circuit);
    let goes_round = end - fork.s >= SHORTEST && leads_back(ends, length, circuit);
    [fork.s, if goes_round { fork.s + BACKWARD_RATE * length } else { end }]
}

/// How `s` runs along a branch, with the parting if that fits into its range.
pub fn scale(ends: [Junction; 2], length: f64, parting: Option<Parting>, circuit: Option<f64>) -> Scale {
    let parted = Scale { range: range(ends, length, circuit), length, parting };
    if parted.is_sound() && !leads_back(ends, length, circuit) {
        parted
    } else {
        Scale { parting: None, ..parted }
    }
}

//! Finds gates whose left and right are exchanged.

use super::draft::Draft;
use super::report::Report;
use crate::WarningKind;
use crate::support::math::unit_or_zero;
use crate::tables::Section;

pub fn unswap(gates: &mut [Draft], report: &mut Report) {
    // With an up vector the driving direction settles it. Without, a swap turns the road upside down,
    // which shows against the gate before.
    let mut swapped: Vec<bool> = Vec::with_capacity(gates.len());
    for (index, gate) in gates.iter().enumerate() {
        swapped.push(match index.checked_sub(1) {
            _ if gate.up_given => gate.section.normal().dot(gate.forward) < 0.0,
            Some(before) => swapped[before] != is_overturned(&gates[before].section, &gate.section),
            None => false,
        });
    }
    let invert = gates.iter().all(|gate| !gate.up_given) && should_invert(gates, &swapped);
    for (gate, _) in gates.iter_mut().zip(swapped).filter(|&(_, swapped)| swapped != invert) {
        let Section { left, right, up, share } = gate.section;
        gate.section = Section {
            left: right,
            right: left,
            up: if gate.up_given { up } else { -up },
            share: 1.0 - share,
        };
        report.note(WarningKind::SwappedSides, gate.source);
    }
}

/// A sharp bend reverses only the gate's direction, and a sharp crest only its up vector; a swap both.
fn is_overturned(before: &Section, after: &Section) -> bool {
    unit_or_zero(before.across()).dot(unit_or_zero(after.across())) + before.up.dot(after.up) < -0.5
}

/// The gates now agree with the first. A road faces mostly upward; if it faces no way in particular,
/// as inside a ring station, the majority of the input is right.
fn should_invert(gates: &[Draft], swapped: &[bool]) -> bool {
    let upward =
        |(gate, &swapped): (&Draft, &bool)| if swapped { -gate.section.up.z } else { gate.section.up.z };
    let mean = gates.iter().zip(swapped).map(upward).sum::<f64>() / gates.len() as f64;
    if mean.abs() > 0.5 {
        mean < 0.0
    } else {
        2 * swapped.iter().filter(|&&swapped| swapped).count() > gates.len()
    }
}

//! Finds segments whose surface folds over itself, and repairs them.
//!
//! A segment is sound if both of its edges pass forward through every blended gate plane. Then each point
//! of its surface has one set of coordinates. Repairs keep the centre points, and so `s`, where they can:
//! first the gates are turned, then narrowed, and only then dropped.

use ultraviolet::DVec3;

use super::advance::{Side, advances, edge_advances};
use super::assemble::check_enough;
use super::draft::Draft;
use super::fan;
use super::report::Report;
use super::tidy::remove_at;
use crate::description::limits::MIN_DISTANCE;
use crate::support::math::{UP, lerp, unit, unit_or_zero};
use crate::support::polyline::forwards;
use crate::tables::Section;
use crate::{TrackError, WarningKind};

/// The share of the centre's advance that a narrowed edge keeps.
const KEPT_ADVANCE: f64 = 0.01;
/// Metres by which an edge may run backward: the rounding at the tip of a triangular quad.
const TOLERANCE: f64 = 1e-7;
const ROUNDS: usize = 32;
/// Gates that may be tried in vain: at one place, and then for each gate further on. Where the road is far wider
/// than its bend, noise makes a run of every few gates, no fan fits any, and each would try all its neighbours.
const VAIN_TRIES: usize = 100_000;
const VAIN_TRIES_PER_GATE: usize = 40;

fn folded_side(from: &Section, to: &Section) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| !edge_advances(from, to, side, -TOLERANCE))
}

fn centre_advances(from: &Section, to: &Section) -> bool {
    let chord = to.centre() - from.centre();
    advances(from, to, chord, 1e-3 * chord.mag()) && chord.mag() >= MIN_DISTANCE / 2.0
}

fn is_sound(from: &Section, to: &Section) -> bool {
    folded_side(from, to).is_none() && centre_advances(from, to)
}

fn unsound_segments(gates: &[Draft], closed: bool) -> Vec<usize> {
    let sound = |index: usize| is_sound(&gates[index].section, &gates[(index + 1) % gates.len()].section);
    (0..gates.len() - usize::from(!closed)).filter(|&index| !sound(index)).collect()
}

pub fn unfold(gates: &mut Vec<Draft>, closed: bool, report: &mut Report) -> Result<(), TrackError> {
    for round in 0..ROUNDS {
        let unsound = unsound_segments(gates, closed);
        if unsound.is_empty() {
            return Ok(());
        }
        let count = gates.len();
        for &index in &unsound {
            report.note_range(WarningKind::Fold, gates[index].source, gates[(index + 1) % count].source);
        }
        match round % 4 {
            0 => turn(gates, closed, &unsound, report),
            1 => unsound.iter().for_each(|&index| square(gates, index)),
            2 => unsound.iter().for_each(|&index| narrow(gates, index)),
            _ => drop_gates(gates, closed, &unsound),
        }
        // Squared gates get their chance to be turned before they are narrowed.
        if round % 4 == 1 {
            let unsound = unsound_segments(gates, closed);
            turn(gates, closed, &unsound, report);
        }
    }
    match unsound_segments(gates, closed).first() {
        Some(&index) => Err(TrackError::at(
            gates[index].source,
            "the road folds over itself here and cannot be repaired; check the order of the points and the up vectors",
        )),
        None => Ok(()),
    }
}

/// Fans out the gates around each run of segments that fold on one side.
fn turn(gates: &mut [Draft], closed: bool, unsound: &[usize], report: &mut Report) {
    let count = gates.len();
    // The gate by which the vain tries so far are paid for.
    let (mut done, mut paid_by) = (0, 0);
    for &first in unsound {
        let side_at =
            |index: usize| folded_side(&gates[index % count].section, &gates[(index + 1) % count].section);
        let Some(side) = side_at(first).filter(|_| first >= done) else { continue };
        let limit = if closed { first + count } else { count - 1 };
        done = (first..limit).find(|&index| side_at(index) != Some(side)).unwrap_or(limit);
        if paid_by > first + VAIN_TRIES / VAIN_TRIES_PER_GATE {
            continue;
        }
        match fan::fan_out(gates, closed, [first, done], side) {
            Ok([from, to]) => report.note_range(WarningKind::Fold, gates[from].source, gates[to].source),
            Err(tries) => paid_by = paid_by.max(first) + tries / VAIN_TRIES_PER_GATE,
        }
    }
}

/// Where not even the centreline passes forward through a gate, sets the gate square to it.
fn square(gates: &mut [Draft], index: usize) {
    let pair = [index, (index + 1) % gates.len()];
    let chord = gates[pair[1]].section.centre() - gates[index].section.centre();
    for (index, other) in [(pair[0], pair[1]), (pair[1], pair[0])] {
        let (gate, neighbour_up) = (gates[index], gates[other].section.up);
        if unit_or_zero(gate.section.normal()).dot(chord) > 0.02 * chord.mag() {
            continue;
        }
        let up = if gate.up_given { gate.section.up } else { neighbour_up };
        if let Some(right) = unit(gate.forward.cross(up)).or(unit(gate.forward.cross(UP))) {
            let (centre, across) = (gate.section.centre(), right * gate.section.across().mag());
            gates[index] = gate.with_edges(
                centre - across * gate.section.share,
                centre + across * (1.0 - gate.section.share),
            );
        }
    }
}

/// Shortens both gates to just before they reach each other's plane. The planes stay as they are.
fn narrow(gates: &mut [Draft], index: usize) {
    let next = (index + 1) % gates.len();
    for (index, other, sign) in [(index, next, -1.0), (next, index, 1.0)] {
        let plane = gates[other].section;
        let clearance = |point: DVec3| sign * (point - plane.left).dot(plane.normal());
        let gate = gates[index];
        let centre = gate.section.centre();
        let at_centre = clearance(centre);
        let [left, right] = [gate.section.left, gate.section.right].map(|edge| {
            let kept = (1.0 - KEPT_ADVANCE) * at_centre / (at_centre - clearance(edge));
            if clearance(edge) < KEPT_ADVANCE * at_centre { lerp(centre, edge, kept) } else { edge }
        });
        if at_centre > 0.0 && (right - left).mag() >= MIN_DISTANCE {
            gates[index] = gate.with_edges(left, right);
        }
    }
}

/// Drops one gate of each segment, but never the start line or an open end.
fn drop_gates(gates: &mut Vec<Draft>, closed: bool, unsound: &[usize]) {
    let last_droppable = gates.len() - 1 - usize::from(!closed);
    let mut doomed: Vec<usize> =
        unsound.iter().map(|&index| (index + 1).min(last_droppable)).filter(|&index| index > 0).collect();
    doomed.dedup_by(|next, kept| *next <= *kept + 1);
    if check_enough(gates.len() - doomed.len(), closed).is_err() {
        return;
    }
    remove_at(gates, &doomed);
    let centres: Vec<DVec3> = gates.iter().map(|gate| gate.section.centre()).collect();
    for (gate, forward) in gates.iter_mut().zip(forwards(&centres, closed)) {
        if forward != gate.forward {
            *gate = Draft { forward, ..*gate }.with_edges(gate.section.left, gate.section.right);
        }
    }
}

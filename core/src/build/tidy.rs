//! Cleans a centreline: repeated points, vertical steps, spikes and reversals.

use ultraviolet::DVec3;

use super::assemble::check_enough;
use super::node::{Extent, Node, centres};
use super::report::Report;
use crate::description::limits::MIN_DISTANCE;
use crate::support::math::{UP, lerp, plan, unit, unit_or_zero};
use crate::support::polyline::distances;
use crate::{TrackError, WarningKind};

/// The cosine of a turn of 120 degrees, beyond which a point is suspect.
const SHARP: f64 = -0.5;
/// The cosine of a turn of 175 degrees, beyond which no gate fits between the two legs.
const ON_THE_SPOT: f64 = -0.996;
/// Road widths over which a line must carry on for a sharp turn in between to count as noise.
const NOISE_WIDTHS: f64 = 4.0;
/// Each pass takes one point off every reversal.
const PASSES: usize = 200;
const JUMP_METRES: f64 = 1000.0;

pub fn tidy(nodes: &mut Vec<Node>, closed: bool, report: &mut Report) -> Result<(), TrackError> {
    drop_repeats(nodes, closed, report);
    check_enough(nodes.len(), closed)?;
    let sharp = sharp_turns(nodes, closed, SHARP);
    if sharp.len() >= 4 && sharp.len() * 5 >= nodes.len() {
        report.note_range(
            WarningKind::Shuffled,
            nodes[sharp[0]].source,
            nodes[sharp[sharp.len() - 1]].source,
        );
    }
    if !sharp.is_empty() {
        // On a line that is all noise the passes must not add up to a long wait.
        for _ in 0..PASSES.min(8 + 20_000_000 / nodes.len()) {
            if !cut_noise(nodes, closed, report) {
                break;
            }
            drop_repeats(nodes, closed, report);
            check_enough(nodes.len(), closed)?;
        }
        round_u_turns(nodes, closed, report);
    }
    note_jumps(nodes, closed, report);
    Ok(())
}

/// Drops each point that is at, or straight above or below, the one before it.
pub fn drop_repeats(nodes: &mut Vec<Node>, closed: bool, report: &mut Report) {
    let mut redundant = |node: &Node, kept: &Node| {
        let step = node.centre - kept.centre;
        // A road may climb straight up, but only edges or an up vector can say which way it then faces.
        let faceless = matches!(node.extent, Extent::Widths { .. }) && node.up.is_none();
        let kind = if step.mag() < MIN_DISTANCE {
            WarningKind::RepeatedPoint
        } else if faceless && plan(step).mag() < MIN_DISTANCE {
            WarningKind::VerticalStep
        } else {
            return false;
        };
        report.note(kind, node.source);
        true
    };
    nodes.dedup_by(|node, kept| redundant(node, kept));
    while closed && nodes.len() > 1 && redundant(&nodes[nodes.len() - 1], &nodes[0]) {
        nodes.pop();
    }
}

/// The centre of the node some steps from `index`, wrapping on a circuit and else stopping at the ends.
fn neighbour(nodes: &[Node], closed: bool, index: usize, steps: isize) -> DVec3 {
    let (wanted, count) = (index as isize + steps, nodes.len() as isize);
    let inside = if (0..count).contains(&wanted) || !closed {
        wanted.clamp(0, count - 1)
    } else {
        wanted.rem_euclid(count)
    };
    nodes[inside as usize].centre
}

/// The nodes where the cosine of the turn is under a limit. A level road must also make the turn as seen
/// from above, where a steep slope can hide a reversal.
fn sharp_turns(nodes: &[Node], closed: bool, limit: f64) -> Vec<usize> {
    let is_sharp = |before: DVec3, after: DVec3| {
        let dot = before.dot(after);
        dot < 0.0 && dot * dot > limit * limit * before.mag_sq() * after.mag_sq()
    };
    let turns = |&index: &usize| {
        let Node { centre, extent, up, .. } = nodes[index];
        let (before, after) =
            (centre - neighbour(nodes, closed, index, -1), neighbour(nodes, closed, index, 1) - centre);
        let level = up.is_none() && matches!(extent, Extent::Widths { .. });
        is_sharp(before, after) || (level && is_sharp(plan(before), plan(after)))
    };
    (0..nodes.len()).filter(turns).collect()
}

/// A lone point far out of line: the road leads straight up to it and straight on after it.
fn is_spike(nodes: &[Node], closed: bool, index: usize) -> bool {
    let [a, b, tip, c, d] = [-2, -1, 0, 1, 2].map(|steps| neighbour(nodes, closed, index, steps));
    let Some(skip) = unit(c - b) else {
        return unit_or_zero(b - a).dot(unit_or_zero(d - c)) > 0.5;
    };
    let in_line = |chord: DVec3| unit(chord).map(|chord| chord.dot(skip) > 0.5);
    let lone = (tip - b).mag().min((c - tip).mag()) > (c - b).mag();
    lone && matches!((in_line(b - a), in_line(d - c)), (Some(true), Some(true) | None) | (None, Some(true)))
}

/// Drops spikes, and the tips of short reversals. Returns whether there were any.
fn cut_noise(nodes: &mut Vec<Node>, closed: bool, report: &mut Report) -> bool {
    let points = centres(nodes);
    let along = distances(&points, closed);
    let length = along[along.len() - 1];
    let point_at = |distance: f64| {
        let distance = if closed { distance.rem_euclid(length) } else { distance.clamp(0.0, length) };
        let index = along.partition_point(|&start| start <= distance).clamp(1, along.len() - 1) - 1;
        let t = (distance - along[index]) / (along[index + 1] - along[index]);
        lerp(points[index], points[(index + 1) % points.len()], t)
    };
    let sharp = sharp_turns(nodes, closed, SHARP);
    let spikes: Vec<usize> = sharp.iter().copied().filter(|&index| is_spike(nodes, closed, index)).collect();
    let carries_on = |&index: &usize| {
        let reach = (NOISE_WIDTHS * nodes[index].width()).min(length / 4.0);
        let (before, after) = (point_at(along[index] - reach), point_at(along[index] + reach));
        // At an open end, a short hook is noise too.
        let hook = !closed && along[index].min(length - along[index]) < reach / NOISE_WIDTHS;
        hook || (points[index] - before).dot(after - points[index]) > 0.0
    };
    // Spikes go first: their neighbours turn sharply too, but are innocent.
    let (kind, mut doomed) = if spikes.is_empty() {
        (WarningKind::Reversal, sharp.into_iter().filter(carries_on).collect())
    } else {
        (WarningKind::Spike, spikes)
    };
    doomed.dedup_by(|next, kept| *next == *kept + 1);
    doomed.iter().for_each(|&index| report.note(kind, nodes[index].source));
    remove_at(nodes, &doomed);
    !doomed.is_empty()
}

/// The indices must be in order.
pub fn remove_at<T>(items: &mut Vec<T>, indices: &[usize]) {
    let mut places = 0..;
    items.retain(|_| places.next().is_none_or(|place| indices.binary_search(&place).is_err()));
}

/// Replaces each turn on the spot with two corners side by side.
fn round_u_turns(nodes: &mut Vec<Node>, closed: bool, report: &mut Report) {
    let turns = sharp_turns(nodes, closed, ON_THE_SPOT);
    let mut rounded = Vec::with_capacity(nodes.len() + turns.len());
    for (index, node) in nodes.iter().enumerate() {
        let before = node.centre - neighbour(nodes, closed, index, -1);
        let after = neighbour(nodes, closed, index, 1) - node.centre;
        match unit(before.cross(node.up.unwrap_or(UP))).filter(|_| turns.binary_search(&index).is_ok()) {
            Some(right) => {
                let outward = if after.dot(right) > 0.0 { -right } else { right };
                let half =
                    outward * (node.width().min(before.mag()).min(after.mag()) / 4.0).max(MIN_DISTANCE);
                rounded.extend([node.moved_to(node.centre + half), node.moved_to(node.centre - half)]);
                report.note(WarningKind::UTurn, node.source);
            }
            None => rounded.push(*node),
        }
    }
    *nodes = rounded;
}

/// Notes steps of a kilometre or more that also dwarf the usual step.
fn note_jumps(nodes: &[Node], closed: bool, report: &mut Report) {
    let step = |index: usize| (neighbour(nodes, closed, index, 1) - nodes[index].centre).mag();
    let segments = nodes.len() - usize::from(!closed);
    let long: Vec<usize> = (0..segments).filter(|&index| step(index) >= JUMP_METRES).collect();
    // A handful of points has no usual step.
    if long.is_empty() || segments < 6 {
        return;
    }
    let mut steps: Vec<f64> = (0..segments).map(step).collect();
    let usual = *steps.select_nth_unstable_by((segments - 1) / 2, f64::total_cmp).1;
    for index in long.into_iter().filter(|&index| step(index) > 10.0 * usual) {
        let next = nodes.get(index + 1).map_or(usize::MAX - 1, |node| node.source);
        report.note_range(WarningKind::Jump, nodes[index].source, next);
    }
}

//! Guesses whether a line is a circuit, and welds a circuit's seam.

use ultraviolet::DVec3;

use super::node::{Node, centres};
use super::report::Report;
use crate::WarningKind;
use crate::description::limits::MIN_DISTANCE;
use crate::support::math::{angle_between, lerp, nearest_fraction, plan, unit_or_zero};
use crate::support::polyline::chords;

/// Points at which a line is checked for repeating itself, and crossings of its start that are tried.
const SAMPLES: usize = 16;

/// A line is a circuit if it returns to its start, runs on past it, or stops one plausible segment short.
pub fn looks_closed(points: &[DVec3], width: f64) -> bool {
    let count = points.len();
    let closing = points[0] - points[count - 1];
    if count < 3 || closing.mag() < MIN_DISTANCE {
        return count > 3;
    }
    if overrun(points, width).is_some() {
        return true;
    }
    let chords: Vec<DVec3> = chords(points, false).collect();
    let (length, longest) =
        chords.iter().map(DVec3::mag).fold((0.0, 0.0), |(sum, most), chord| (sum + chord, chord.max(most)));
    let gap = closing.mag();
    if gap > 0.51 * length || gap > (1.5 * longest).max(2.0 * width) {
        return false;
    }
    let (leaving, arriving) = (heading(points.iter(), width), -heading(points.iter().rev(), width));
    if gap < 0.3 * width && leaving.dot(arriving) > 0.5 {
        return true;
    }
    // A closing segment as short as its neighbours may turn as sharply as the line does elsewhere.
    let (first, last) = (chords[0], chords[count - 2]);
    let sharpest = chords.windows(2).map(|pair| angle_between(pair[0], pair[1])).fold(0.0, f64::max);
    let usual = gap <= 1.5 * first.mag().max(last.mag());
    let limit = if usual { (1.2 * sharpest.to_degrees()).clamp(60.0, 125.0) } else { 45.0 };
    let fits = |arriving: DVec3, leaving: DVec3| {
        angle_between(arriving, closing).max(angle_between(closing, leaving)).to_degrees() <= limit
    };
    fits(last, first) || fits(arriving, leaving)
}

/// The direction from the first point over about a road's width, which noise barely turns.
fn heading<'a>(mut points: impl Iterator<Item = &'a DVec3> + Clone, width: f64) -> DVec3 {
    let first = points.next().copied().unwrap_or_default();
    let far = points.clone().find(|&&point| (point - first).mag() >= width / 2.0).or(points.next());
    unit_or_zero(far.copied().unwrap_or(first) - first)
}

/// The first of the points that lie past the start line again, if from there on the line only repeats its lap.
pub fn overrun(points: &[DVec3], width: f64) -> Option<usize> {
    let forward = heading(points.iter(), width);
    // Tighter in height than sideways, so that the deck above is not taken for the start.
    let beside = |point: DVec3, from: DVec3, to: DVec3| {
        let miss = point - lerp(from, to, nearest_fraction(from, to, point));
        plan(miss).mag() < 0.75 * width && miss.z.abs() < 0.3 * width
    };
    let has_left = points.iter().position(|&point| (point - points[0]).mag() > width)?;
    let crosses = |&index: &usize| {
        let (before, after) = (points[index - 1], points[index]);
        (before - points[0]).dot(forward) < -MIN_DISTANCE
            && (after - points[0]).dot(forward) >= -MIN_DISTANCE
            && unit_or_zero(after - before).dot(forward) > 0.5
            && beside(points[0], before, after)
    };
    let repeats = |&crossing: &usize| {
        let (lap, rest) = points.split_at(crossing);
        rest.iter()
            .rev()
            .step_by(rest.len().div_ceil(SAMPLES))
            .all(|&point| lap.windows(2).any(|pair| beside(point, pair[0], pair[1])))
    };
    (has_left.max(3)..points.len()).filter(crosses).take(SAMPLES).find(repeats)
}

/// Drops what a circuit repeats of its beginning. A single repeated point is the usual way to close a
/// ring, and is no repair.
pub fn weld(nodes: &mut Vec<Node>, report: &mut Report) {
    let last = nodes.len() - 1;
    let gap = |index: usize| (nodes[index].centre - nodes[0].centre).mag();
    let mut kept = overrun(&centres(nodes), nodes[0].width()).unwrap_or(nodes.len());
    if kept >= last && gap(last) < MIN_DISTANCE {
        nodes.pop();
        return;
    }
    // A sliver of a closing segment has a direction that is mostly noise.
    let step_before = (nodes[kept - 1].centre - nodes[kept - 2].centre).mag();
    let sliver = if kept < nodes.len() { 0.5 } else { 1e-3 };
    if kept > 3 && gap(kept - 1) < sliver * step_before.min(gap(1)).min(nodes[0].width()) {
        kept -= 1;
    }
    if kept < nodes.len() {
        report.note_range(WarningKind::Seam, nodes[kept].source, nodes[last].source);
        nodes.truncate(kept);
    }
}

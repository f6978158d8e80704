//! Joins open lines across the gaps between their ends, the shortest gaps first.

use std::collections::HashMap;

use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::{Ends, Line};

/// The nearest ends that are tried for each end.
const NEIGHBOURS: usize = 6;
/// Radians. A line that comes back beside another is its other edge, or the other carriageway.
const SHARPEST_TURN: f64 = 2.0;
/// A line shorter than this share of another must run on within this many radians: else it marks a start line.
const STUB_SHARE: f64 = 0.05;
const SHARPEST_STUB_TURN: f64 = 1.2;

/// A gap between two tips. A **tip** is an end of a line, numbered as the ends of pieces are.
struct Gap {
    metres: f64,
    tips: [usize; 2],
    /// The file says that one continues the other, as after a recording lost its signal.
    is_stated: bool,
}

pub(super) fn across_gaps(lines: Vec<Line>, ends: &Ends<'_>) -> Vec<Line> {
    let (mut joined, open): (Vec<Line>, Vec<Line>) = lines.into_iter().partition(|line| line.closed);
    let end_of: Vec<usize> =
        open.iter().flat_map(|line| [line.entries[0], line.entries[line.entries.len() - 1] ^ 1]).collect();
    // For each tip that is still free: the other tip of all that it belongs to by now, and the length of that.
    let mut far: Vec<usize> = (0..end_of.len()).map(|tip| tip ^ 1).collect();
    let mut length: Vec<f64> = open.iter().flat_map(|line| [line.length; 2]).collect();
    let mut mate: Vec<Option<usize>> = vec![None; end_of.len()];
    for Gap { metres, tips: [a, b], is_stated } in gaps(&end_of, ends) {
        let (longer, shorter) = if length[a] >= length[b] { (a, b) } else { (b, a) };
        let (exit, entry) = (end_of[a].min(end_of[b]), end_of[a].max(end_of[b]));
        let is_in_order = exit % 2 == 1 && entry == exit + 1;
        let is_stub = length[shorter] < STUB_SHARE * length[longer];
        let turn = ends.turn(exit, entry);
        let runs_on = if is_stub { turn <= SHARPEST_STUB_TURN } else { is_in_order || turn <= SHARPEST_TURN };
        // A line that has come back to its start is complete.
        let from_start = ends.gap(end_of[longer], end_of[far[longer]]);
        let fits = if is_stated { metres <= from_start } else { runs_on && metres <= from_start / 2.0 };
        if fits && mate[a].is_none() && mate[b].is_none() && far[a] != b {
            let (first, last, total) = (far[a], far[b], length[a] + length[b]);
            (mate[a], mate[b], far[first], far[last]) = (Some(b), Some(a), last, first);
            (length[first], length[last]) = (total, total);
        }
    }
    for first in (0..end_of.len()).filter(|&tip| mate[tip].is_none() && tip < far[tip]) {
        let mut entries = Vec::new();
        for tip in std::iter::successors(Some(first), |tip| mate[tip ^ 1]) {
            let own = open[tip / 2].entries.iter();
            if tip % 2 == 0 { entries.extend(own) } else { entries.extend(own.rev().map(|entry| entry ^ 1)) }
        }
        joined.push(ends.line(entries));
    }
    joined
}

/// The gaps that could be bridged, the shortest first.
fn gaps(end_of: &[usize], ends: &Ends<'_>) -> Vec<Gap> {
    let gap = |a: usize, b: usize, is_stated| Gap {
        metres: ends.gap(end_of[a], end_of[b]),
        tips: [a, b],
        is_stated,
    };
    let place = |tip: usize| <[f64; 3]>::from(ends.places[end_of[tip]]);
    let tree = RTree::bulk_load((0..end_of.len()).map(|tip| GeomWithData::new(place(tip), tip)).collect());
    let mut gaps = Vec::new();
    for tip in 0..end_of.len() {
        let near = tree.nearest_neighbor_iter(place(tip)).take(NEIGHBOURS).filter(|other| other.data != tip);
        gaps.extend(
            near.map(|other| gap(tip, other.data, false)).filter(|gap| gap.metres <= ends.reach.bridging),
        );
    }
    // A stated gap may be longer, but not longer than all that comes before it or after it.
    let tip_at: HashMap<usize, usize> = end_of.iter().copied().zip(0..).collect();
    let mut first = 0;
    for run in ends.pieces.chunk_by(|_, next| next.continues) {
        let (mut before, total) = (0.0, ends.lengths[first..first + run.len()].iter().sum::<f64>());
        for piece in first + 1..first + run.len() {
            before += ends.lengths[piece - 1];
            let longest = before.min(total - before).max(ends.reach.bridging);
            let tips = tip_at.get(&(2 * piece - 1)).zip(tip_at.get(&(2 * piece)));
            gaps.extend(tips.map(|(&a, &b)| gap(a, b, true)).filter(|gap| gap.metres <= longest));
        }
        first += run.len();
    }
    gaps.sort_by(|a, b| a.metres.total_cmp(&b.metres).then(a.tips.cmp(&b.tips)));
    gaps
}

//! Fills in cones that are missing from one row, from the row opposite.
//!
//! In a bend, the straight line across such a gap would cut into the road, or take in the grass.

use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};
use trackspace_core::internal::{UP, forwards, nearest_fraction, plan, unit_or_zero};
use ultraviolet::DVec3;

use super::rows::median;

/// A gap is longer than this many of its row's usual steps.
const GAP_STEPS: f64 = 1.5;
/// The share of the usual width by which the road must be narrower or wider across a gap for it to be filled.
const WIDTH_ERROR: f64 = 0.15;

/// The left and the right row are in driving order. Gives the number of cones that it added.
pub fn fill(sides: &mut [Vec<DVec3>; 2], closed: bool) -> usize {
    let added = [0, 1].map(|side| missing(&sides[side], &sides[1 - side], [1.0, -1.0][side], closed));
    for (row, added) in sides.iter_mut().zip(&added) {
        let mut all: Vec<(f64, DVec3)> =
            (0..).map(f64::from).zip(row.iter().copied()).chain(added.iter().copied()).collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        *row = all.into_iter().map(|(_, cone)| cone).collect();
    }
    added[0].len() + added[1].len()
}

/// The cones that a row lacks, each with its place in the row as a fractional index. `leftward` is 1 for the left row.
fn missing(row: &[DVec3], opposite: &[DVec3], leftward: f64, closed: bool) -> Vec<(f64, DVec3)> {
    let ends = |step: usize| (row[step], row[(step + 1) % row.len()]);
    let steps = 0..row.len() - usize::from(!closed);
    let flat = |point: DVec3| [point.x, point.y];
    let line = |step: usize| GeomWithData::new(Line::new(flat(ends(step).0), flat(ends(step).1)), step);
    let tree = RTree::bulk_load(steps.clone().map(line).collect());
    let nearest = |cone: DVec3| {
        tree.nearest_neighbor_iter_with_distance_2(flat(cone))
            .next()
            .map(|(line, square)| (line.data, square.sqrt()))
    };
    let usual_step = median(steps.map(|step| (ends(step).1 - ends(step).0).mag())).unwrap_or(0.0);
    let width = median(opposite.iter().filter_map(|&cone| Some(nearest(cone)?.1))).unwrap_or(0.0);
    let across_from = |(&cone, forward): (&DVec3, DVec3)| {
        let (step, distance) = nearest(cone)?;
        let (from, to) = ends(step);
        let added = cone + unit_or_zero(UP.cross(plan(forward))) * (leftward * width);
        let t = nearest_fraction(from, to, added);
        let is_gap = (to - from).mag() > GAP_STEPS * usual_step;
        let has_room = t.min(1.0 - t) * (to - from).mag() > usual_step / 3.0;
        (is_gap && has_room && (distance - width).abs() > WIDTH_ERROR * width)
            .then_some((step as f64 + t, added))
    };
    opposite.iter().zip(forwards(opposite, closed)).filter_map(across_from).collect()
}

//! A receiver that stands still draws a tangle, whose height wanders too.

use trackspace_core::internal::{chords, plan};
use ultraviolet::DVec3;

/// The steps that are judged together.
const WINDOW: usize = 16;
/// A tangle ends nearer to its start than this share of its length, with this many turns of over 90 degrees.
const MOST_HEADWAY: f64 = 0.5;
const FEWEST_TURNS: usize = 3;
/// A smooth drift is told from driving by this share of the usual speed.
const SLOWEST: f64 = 0.03;

/// Whether to keep each point. A stop becomes the one point from which the car drove on.
pub fn moving_points(points: &[DVec3], times: &[f64], width: f64) -> Vec<bool> {
    let apart = |a: usize, b: usize| plan(points[a] - points[b]).mag();
    let (parked, mut keep) = (parked_points(points, times, width), vec![true; points.len()]);
    let mut next = 0;
    for run in parked.chunk_by(|a, b| a == b) {
        let (first, last) = (next, next + run.len() - 1);
        next = last + 1;
        if !run[0] {
            continue;
        }
        // A car that creeps along has a tangle too, which is only thinned out.
        let spacing = if apart(first, last) < width { f64::INFINITY } else { width / 2.0 };
        let mut earliest = last;
        for index in (first..last).rev() {
            keep[index] = apart(index, earliest) >= spacing;
            earliest = if keep[index] { index } else { earliest };
        }
        keep[last] = true;
        // The first metres on both sides are still mostly noise.
        let before = (0..first).rev().take_while(|&index| apart(index, earliest) < width / 4.0);
        let after = (next..points.len()).take_while(|&index| apart(index, last) < width / 4.0);
        before.take(16 * WINDOW).chain(after.take(16 * WINDOW)).for_each(|index| keep[index] = false);
    }
    keep
}

fn parked_points(points: &[DVec3], times: &[f64], width: f64) -> Vec<bool> {
    let steps: Vec<DVec3> = chords(points, false).map(plan).collect();
    let moves: Vec<usize> = (0..steps.len()).filter(|&index| steps[index] != DVec3::zero()).collect();
    let (slowest, mut parked) = (SLOWEST * usual_speed(points, times, &moves), vec![false; points.len()]);
    for window in moves.windows(WINDOW) {
        let (first, last) = (window[0], window[WINDOW - 1] + 1);
        let headway = plan(points[last] - points[first]).mag();
        let is_tangle = || {
            let length: f64 = window.iter().map(|&index| steps[index].mag()).sum();
            let turns = window.windows(2).filter(|pair| steps[pair[0]].dot(steps[pair[1]]) < 0.0).count();
            headway < MOST_HEADWAY * length && turns >= FEWEST_TURNS
        };
        let stays_near =
            || window.iter().all(|&index| plan(points[index] - points[first]).mag() < 2.0 * width);
        let is_slow = headway < slowest * (times[last] - times[first]);
        if headway < 2.0 * width && (is_slow || is_tangle()) && stays_near() {
            parked[first..=last].fill(true);
        }
    }
    parked
}

/// The speed under which half of the distance is covered; NaN without times.
fn usual_speed(points: &[DVec3], times: &[f64], moves: &[usize]) -> f64 {
    let stretch = |window: &[usize]| {
        let (first, last) = (window[0], window[window.len() - 1] + 1);
        let (metres, seconds) = (plan(points[last] - points[first]).mag(), times[last] - times[first]);
        (seconds > 0.0).then(|| (metres / seconds, metres))
    };
    let mut stretches: Vec<(f64, f64)> = moves.chunks(WINDOW).filter_map(stretch).collect();
    stretches.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = stretches.iter().map(|(_, metres)| metres).sum::<f64>() / 2.0;
    let middle = stretches.into_iter().find(|(_, metres)| {
        left -= metres;
        left <= 0.0
    });
    middle.map_or(f64::NAN, |(speed, _)| speed)
}

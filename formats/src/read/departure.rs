//! Measures how far a mesh departs from the track that was made of it, whose cross-sections are straight.

use trackspace_core::Track;
use trackspace_spatial::{Fix, Locator};

/// The share of the road's width up to which a departure is not worth a word: 6 cm on a road of 12 m.
const TOLERANCE: f64 = 0.005;
/// A denser mesh is sampled.
const MOST_POINTS: usize = 500_000;
const RANGES_SHOWN: usize = 4;

/// Says where and by how much points of the mesh lie above or below the track, if any do.
pub fn describe(track: &Track, points: &[[f64; 3]]) -> Option<String> {
    let step = (points.len() / MOST_POINTS) | 1;
    let points: Vec<[f64; 3]> = points.iter().step_by(step).copied().collect();
    let mut locator = Locator::new(track);
    let mut fixes: Vec<Fix> = locator.locate(&points).iter().collect();
    fixes.sort_by(|a, b| a.s.total_cmp(&b.s));
    let width = |fix: &Fix| {
        let section = track.section(fix.s);
        section.width_left + section.width_right
    };
    let departs = |fix: &&Fix| fix.height.abs() > TOLERANCE * width(fix);
    let worst = fixes.iter().filter(departs).max_by(|a, b| a.height.abs().total_cmp(&b.height.abs()))?;
    let near = 3.0 * (track.length() / track.segments() as f64).max(width(worst));
    let mut ranges: Vec<[f64; 2]> = Vec::new();
    for fix in fixes.iter().filter(departs) {
        match ranges.last_mut().filter(|range| fix.s - range[1] <= near) {
            Some(range) => range[1] = fix.s,
            None => ranges.push([fix.s; 2]),
        }
    }
    let shown: Vec<String> =
        ranges.iter().take(RANGES_SHOWN).map(|[from, to]| format!("{from:.0} to {to:.0}")).collect();
    Some(format!(
        "the mesh's cross-section is curved at s = {}{}, but a track's is straight from edge to edge: the mesh is up \
         to {:.2} m {} the track, at s = {:.0}",
        shown.join(", "),
        if ranges.len() > RANGES_SHOWN { " and elsewhere" } else { "" },
        worst.height.abs(),
        if worst.height > 0.0 { "above" } else { "below" },
        worst.s
    ))
}

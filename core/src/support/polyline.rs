//! Chords and directions of a chain of points.

use ultraviolet::DVec3;

use crate::support::math::{unit, unit_or_zero};

/// From each point to the next; on a circuit also from the last to the first.
pub fn chords(points: &[DVec3], closed: bool) -> impl Iterator<Item = DVec3> + '_ {
    let closing = points.first().zip(points.last()).filter(|_| closed).map(|(&first, &last)| first - last);
    points.windows(2).map(|pair| pair[1] - pair[0]).chain(closing)
}

/// The distance along the chain to each point; on a circuit, then the whole length.
pub fn distances(points: &[DVec3], closed: bool) -> Vec<f64> {
    let sums = chords(points, closed).scan(0.0, |sum, chord| {
        *sum += chord.mag();
        Some(*sum)
    });
    std::iter::once(0.0).chain(sums).collect()
}

/// The unit sum of the unit chords before and after a point. Where they cancel, the one after.
pub fn forward(before: DVec3, after: DVec3) -> DVec3 {
    let after = unit_or_zero(after);
    unit(unit_or_zero(before) + after).unwrap_or(after)
}

/// The [`forward`] of each point.
pub fn forwards(points: &[DVec3], closed: bool) -> Vec<DVec3> {
    let count = points.len();
    let at = |index: usize| {
        let before = if closed { (index + count - 1) % count } else { index.saturating_sub(1) };
        let after = if closed { (index + 1) % count } else { (index + 1).min(count - 1) };
        forward(points[index] - points[before], points[after] - points[index])
    };
    (0..count).map(at).collect()
}

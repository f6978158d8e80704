//! Sweeps a road along a cubic spline through control points.
//!
//! The spline has continuous curvature, and its parameter is the length of the control polygon. Widths and
//! roll follow monotone cubics (Fritsch and Butland, 1984), so they never overshoot.

use ultraviolet::DVec3;

use super::assemble::check_gate_count;
use super::draft::{self, rightward};
use super::node::{Extent, Node, centres};
use crate::TrackError;
use crate::support::math::{lerp, nearest_fraction, unit, unit_or_zero};
use crate::support::polyline::chords;

/// Each sweep at least halves the error of the spline's equations.
const SWEEPS: usize = 56;
const DEEPEST_HALVING: u32 = 20;

/// One quantity between two control points: its values, and its slopes per unit of `t`.
#[derive(Clone, Copy)]
struct Hermite {
    values: [DVec3; 2],
    slopes: [DVec3; 2],
}

impl Hermite {
    /// The value and the slope.
    fn at(&self, t: f64) -> (DVec3, DVec3) {
        let (rise, [first, last]) = (self.values[1] - self.values[0], self.slopes);
        let (square, cube) = (rise * 3.0 - first * 2.0 - last, first + last - rise * 2.0);
        (
            self.values[0] + (first + (square + cube * t) * t) * t,
            first + (square * 2.0 + cube * (3.0 * t)) * t,
        )
    }
}

/// The road between two control points.
struct Span {
    centre: Hermite,
    /// The left width, the right width and the banking.
    profile: Hermite,
    up: Option<Hermite>,
    source: usize,
}

pub fn sweep(controls: &[Node], closed: bool, tolerance: f64) -> Result<Vec<Node>, TrackError> {
    if !(1e-6..=f64::MAX).contains(&tolerance) {
        return Err(TrackError::new(format!(
            "the spline's tolerance must be at least 1e-6 m, not {tolerance}"
        )));
    }
    let (count, points) = (controls.len(), centres(controls));
    let lengths: Vec<f64> = chords(&points, closed).map(|chord| chord.mag()).collect();
    let profile = |node: &Node| match node.moved_to(node.centre).extent {
        Extent::Widths { left, right, banking } => DVec3::new(left, right, banking),
        Extent::Edges { .. } => DVec3::zero(),
    };
    let mut profiles: Vec<DVec3> = controls.iter().map(profile).collect();
    // A corkscrew's roll may end a whole turn from where it began.
    let turns = ((profiles[count - 1].z - profiles[0].z) / std::f64::consts::TAU).round();
    profiles.extend(closed.then(|| profiles[0] + DVec3::unit_z() * (turns * std::f64::consts::TAU)));
    let only_banking =
        controls.iter().all(|node| node.up.is_none() && matches!(node.extent, Extent::Widths { .. }));
    let ups: Option<Vec<DVec3>> = match only_banking {
        true => None,
        false => Some(draft::from_nodes(controls, closed)?.iter().map(|gate| gate.section.up).collect()),
    };
    let (centre_slopes, profile_slopes) =
        (smooth_slopes(&points, &lengths), monotone_slopes(&profiles, &lengths));
    let up_slopes = ups.as_ref().map(|ups| smooth_slopes(ups, &lengths));

    let mut nodes = Vec::new();
    for (index, &length) in lengths.iter().enumerate() {
        let piece = |values: &[DVec3], slopes: &[DVec3]| {
            let ends = [index, (index + 1) % values.len()];
            Hermite { values: ends.map(|end| values[end]), slopes: ends.map(|end| slopes[end] * length) }
        };
        let span = Span {
            centre: piece(&points, &centre_slopes),
            profile: piece(&profiles, &profile_slopes),
            up: ups.as_ref().zip(up_slopes.as_ref()).map(|(ups, slopes)| piece(ups, slopes)),
            source: controls[index].source,
        };
        span.tessellate([0.0, 1.0], tolerance, 0, &mut nodes);
        check_gate_count(nodes.len())?;
        if !closed && index + 2 == count {
            nodes.push(Node { source: controls[count - 1].source, ..span.node(1.0).0 });
        }
    }
    Ok(nodes)
}

impl Span {
    /// The node, with its centre and edge points.
    fn node(&self, t: f64) -> (Node, [DVec3; 3]) {
        let ((centre, slope), (profile, _)) = (self.centre.at(t), self.profile.at(t));
        let (left, right, banking) = (profile.x.max(0.0), profile.y.max(0.0), profile.z);
        let up = self.up.and_then(|up| unit(up.at(t).0));
        let across = rightward(unit_or_zero(slope), up, banking).unwrap_or_default();
        let node = Node { centre, extent: Extent::Widths { left, right, banking }, up, source: self.source };
        (node, [centre, centre - across * left, centre + across * right])
    }

    /// Adds the nodes from one `t` up to, but without, another.
    fn tessellate(&self, [from, to]: [f64; 2], tolerance: f64, depth: u32, nodes: &mut Vec<Node>) {
        let ((node, start), (_, end)) = (self.node(from), self.node(to));
        // Half the tolerance is left for the error between these samples, and for the gates being square to
        // the chords rather than to the curve.
        let strays = |fraction: f64| {
            let points = self.node(lerp(from, to, fraction)).1;
            (0..3).any(|k| {
                (points[k] - lerp(start[k], end[k], nearest_fraction(start[k], end[k], points[k]))).mag()
                    > tolerance / 2.0
            })
        };
        if depth < DEEPEST_HALVING && [0.5, 0.25, 0.75].into_iter().any(strays) {
            let middle = (from + to) / 2.0;
            self.tessellate([from, middle], tolerance, depth + 1, nodes);
            self.tessellate([middle, to], tolerance, depth + 1, nodes);
        } else {
            nodes.push(node);
        }
    }
}

/// The slopes that make the second derivative continuous, and zero at open ends. On a circuit there are as
/// many lengths as values.
fn smooth_slopes(values: &[DVec3], lengths: &[f64]) -> Vec<DVec3> {
    let count = values.len();
    let mut slopes = vec![DVec3::zero(); count];
    for index in (0..SWEEPS).flat_map(|_| 0..count) {
        let (before, after) = ((index + count - 1) % count, (index + 1) % count);
        let (mut sum, mut weight) = (DVec3::zero(), 0.0);
        for (span, other, sign) in [(before, before, -1.0), (index, after, 1.0)] {
            if let Some(&length) = lengths.get(span) {
                sum += ((values[other] - values[index]) * (3.0 * sign / length) - slopes[other]) / length;
                weight += 2.0 / length;
            }
        }
        slopes[index] = sum / weight;
    }
    slopes
}

/// The harmonic mean of the slopes on both sides, and zero at a peak or an end.
fn monotone_slopes(values: &[DVec3], lengths: &[f64]) -> Vec<DVec3> {
    let slope = |index: usize| {
        let mut mean = DVec3::zero();
        if (1..lengths.len()).contains(&index) {
            let before = (values[index] - values[index - 1]) / lengths[index - 1];
            let after = (values[index + 1] - values[index]) / lengths[index];
            for axis in (0..3).filter(|&axis| before[axis] * after[axis] > 0.0) {
                mean[axis] = 2.0 * before[axis] * after[axis] / (before[axis] + after[axis]);
            }
        }
        mean
    };
    (0..values.len()).map(slope).collect()
}

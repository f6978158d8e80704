//! The fair rule: an integral over the course, so that speed, tick rate, jumping and parking do not count.

use trackspace_core::Track;
use trackspace_core::internal::lerp;
use trackspace_spatial::internal::check_range;
use trackspace_spatial::{CallError, Fix, Transition};

use super::Score;

/// Metres of course that are taken as one straight piece of the offset's curve, and the most pieces in a step.
const PIECE: f64 = 1.0;
const MOST_PIECES: f64 = 8.0;
/// Metres by which a mean offset must pass the limit: more than the tracker's error.
const TOLERANCE: f64 = 1e-4;

/// Each metre of course that is covered for the first time earns up to one point. Metres throughout.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FairRule {
    /// Up to this offset a metre earns the whole point. 1 by default.
    pub full_within: f64,
    /// From there the points fall linearly to none at this offset, at which skipped distance counts. 30 by default.
    pub none_from: f64,
    /// A greater mean offset disqualifies. 30 by default.
    pub disqualifying_offset: f64,
    /// The distance over which nobody is disqualified. 100 by default.
    pub grace_distance: f64,
}

impl Default for FairRule {
    fn default() -> Self {
        Self { full_within: 1.0, none_from: 30.0, disqualifying_offset: 30.0, grace_distance: 100.0 }
    }
}

impl FairRule {
    pub(super) fn check(&self) -> Result<(), CallError> {
        let Self { full_within: full, none_from: none, disqualifying_offset: limit, grace_distance: grace } =
            *self;
        check_range("the offset for full points", "zero or more", full, full >= 0.0)?;
        check_range(
            "the offset for no points",
            "finite, and greater than that for full points",
            none,
            none > full && none.is_finite(),
        )?;
        check_range("the disqualifying offset", "zero or more", limit, limit >= 0.0)?;
        check_range("the grace distance", "zero or more", grace, grace >= 0.0)
    }

    fn points_at(&self, offset: f64) -> f64 {
        ((self.none_from - offset.abs()) / (self.none_from - self.full_within)).clamp(0.0, 1.0)
    }

    /// The mean points and the mean |offset| while the offset changes linearly. Both are linear between the
    /// rule's corners, so the mean of each part is its value in the middle.
    fn means(&self, from: f64, to: f64) -> [f64; 2] {
        let (low, high) = (from.min(to), from.max(to));
        if high - low < 1e-9 {
            return [self.points_at(low), low.abs()];
        }
        let (mut start, mut sums) = (low, [0.0; 2]);
        for corner in [-self.none_from, -self.full_within, 0.0, self.full_within, self.none_from, high] {
            let end = corner.max(start).min(high);
            let (middle, share) = ((start + end) / 2.0, (end - start) / (high - low));
            (start, sums) = (end, [sums[0] + share * self.points_at(middle), sums[1] + share * middle.abs()]);
        }
        sums
    }
}

/// The last sample, and how the offset was changing there.
#[derive(Clone, Copy, Debug)]
pub struct LastSample {
    pub progress: f64,
    pub offset: f64,
    /// Of the step that led here: its length, the offset's slope, and its second divided difference.
    pub step: Option<[f64; 3]>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    pub last: Option<LastSample>,
    /// The range of progress that has been scored.
    pub covered: [f64; 2],
    pub points: f64,
    /// The integral of |offset|.
    pub area: f64,
    /// The end of the range, the points and the area before the last skip.
    pub before_skip: Option<[f64; 3]>,
    pub skipped_to: f64,
}

impl Coverage {
    pub fn add(&mut self, track: &Track, rule: &FairRule, fix: &Fix) {
        let reached = if track.is_closed() { fix.progress } else { fix.progress.clamp(0.0, track.length()) };
        let mut now = LastSample { progress: fix.progress, offset: fix.offset, step: None };
        let Some(last) = self.last else {
            (self.last, self.covered) = (Some(now), [reached; 2]);
            return;
        };
        // A car that jumps back into what it skipped, as after one bad sample, gets to drive it after all.
        if let Some([end, points, area]) = self.before_skip.filter(|_| fix.transition != Transition::Followed)
            && reached < last.progress.min(self.skipped_to)
        {
            (self.covered[1], self.points, self.area, self.before_skip) = (end, points, area, None);
        }
        let (length, new) = (now.progress - last.progress, reached - self.covered[1]);
        // Between sparse samples the offset is a parabola where two estimates of its bend agree. Straight lines
        // would cut every peak, and make the score depend on the tick rate.
        let mut bend = 0.0;
        if fix.transition == Transition::Followed && length > 1e-6 {
            let slope = (now.offset - last.offset) / length;
            let similar = last.step.filter(|&[before, ..]| (0.25..4.0).contains(&(length / before)));
            let [estimate, earlier] = similar
                .map_or([0.0; 2], |[before, old_slope, old]| [(slope - old_slope) / (length + before), old]);
            now.step = Some([length, slope, estimate]);
            bend = if estimate * earlier > 0.0 {
                estimate.clamp(-1.5 * earlier.abs(), 1.5 * earlier.abs())
            } else {
                0.0
            };
        }
        self.last = Some(now);
        if new <= 0.0 {
            return;
        }
        if fix.transition == Transition::Followed {
            let offset_at = |progress: f64| {
                let along = progress - last.progress;
                lerp(last.offset, now.offset, along / length) + bend * along * (along - length)
            };
            let pieces = (new / PIECE).ceil().min(MOST_PIECES);
            for piece in (0..pieces as u32).map(f64::from) {
                let [from, to] =
                    [piece, piece + 1.0].map(|end| offset_at(self.covered[1] + new * end / pieces));
                let [points, offset] = rule.means(from, to);
                (self.points, self.area) =
                    (self.points + points * new / pieces, self.area + offset * new / pieces);
            }
        } else {
            (self.before_skip, self.skipped_to) = (Some([self.covered[1], self.points, self.area]), reached);
            self.area += rule.none_from * new;
        }
        self.covered[1] = reached;
    }

    pub fn disqualifies(&self, rule: &FairRule) -> bool {
        let distance = self.covered[1] - self.covered[0];
        distance > rule.grace_distance && self.area > (rule.disqualifying_offset + TOLERANCE) * distance
    }

    pub fn score(&self, disqualified: bool) -> Score {
        let distance = self.covered[1] - self.covered[0];
        let per_metre = |total: f64| if distance > 0.0 { total / distance } else { 0.0 };
        let (precision, mean_offset) = ((100.0 * per_metre(self.points)).min(100.0), per_metre(self.area));
        Score {
            precision,
            points: self.points,
            distance,
            mean_offset,
            disqualified,
            mean_square: None,
            band: None,
        }
    }
}

//! The classic rule: the squared distance to a cursor that runs ahead of the car along the course's points.

use trackspace_core::Track;
use trackspace_spatial::internal::check_range;
use trackspace_spatial::{CallError, Fix};
use ultraviolet::DVec3;

use super::Score;

/// Seconds by which the award interval must be passed, so that rounding in a clock cannot bring it a tick early.
const CLOCK_TOLERANCE: f64 = 1e-9;

/// The published look-ahead rule, for courses with points about 5 m apart. `m` is the mean, over all samples,
/// of the squared distance to the cursor, and the thresholds on it are in square metres.
///
/// It scores a car 30 m off above one on the centreline, and pays for time, which is why it is not the default.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClassicRule {
    /// The cursor keeps at least this squared distance ahead. Precision is 100 at this `m`. 1000 by default.
    pub look_ahead: f64,
    /// A greater `m` disqualifies, and precision is 0 at it. 4000 by default.
    pub disqualifying: f64,
    /// Seconds after which `(disqualifying - m) / 10` points are awarded. 0.5 by default.
    pub award_interval: f64,
    /// A smaller award is subtracted instead. 100 by default.
    pub least_award: f64,
    /// The `m` up to which a run is perfect, and from which it is poor and bad. 1200, 2000 and 3000 by default.
    pub bands: [f64; 3],
}

impl Default for ClassicRule {
    fn default() -> Self {
        Self {
            look_ahead: 1000.0,
            disqualifying: 4000.0,
            award_interval: 0.5,
            least_award: 100.0,
            bands: [1200.0, 2000.0, 3000.0],
        }
    }
}

impl ClassicRule {
    pub(super) fn check(&self) -> Result<(), CallError> {
        let Self { look_ahead, disqualifying: limit, award_interval, least_award, bands } = *self;
        check_range("the look-ahead", "zero or more", look_ahead, look_ahead >= 0.0)?;
        check_range(
            "the disqualifying mean",
            "finite, and greater than the look-ahead",
            limit,
            limit > look_ahead && limit.is_finite(),
        )?;
        check_range("the award interval", "zero or more", award_interval, award_interval >= 0.0)?;
        check_range("the least award", "a number", least_award, !least_award.is_nan())?;
        check_range("the middle band", "between the other two", bands[1], bands.is_sorted())
    }
}

/// The classic rule's verdict on a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ClassicBand {
    Perfect,
    Good,
    Poor,
    Bad,
}

impl ClassicBand {
    /// The name in the command's output, such as `perfect`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Perfect => "perfect",
            Self::Good => "good",
            Self::Poor => "poor",
            Self::Bad => "bad",
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    pub point: u32,
    pub samples: u64,
    pub sum: f64,
    pub last_award: f64,
    pub points: f64,
}

impl Cursor {
    /// Gives whether the sample disqualifies.
    pub fn add(&mut self, track: &Track, points: &[DVec3], rule: &ClassicRule, fix: &Fix, time: f64) -> bool {
        // Beside the road or past its ends there is no surface to drop the car onto.
        let has_surface = fix.v.abs() <= 1.0 && (0.0..=track.length()).contains(&fix.s);
        let section = track.section_on(fix.route, fix.s).unwrap_or_else(|| track.section(fix.s));
        let car =
            DVec3::from(section.at_v(fix.v, if has_surface && !section.gap { 0.0 } else { fix.height }));
        let squared = |point: usize| (points[point % points.len()] - car).mag_sq();
        let mut point = self.point as usize;
        let last = if track.is_closed() { point + points.len() } else { points.len() - 2 };
        while point < last && squared(point + 1) < squared(point) {
            point += 1;
        }
        while point < last && squared(point) < rule.look_ahead {
            point += 1;
        }
        if self.samples == 0 {
            self.last_award = time;
        }
        (self.point, self.samples, self.sum) =
            ((point % points.len()) as u32, self.samples.saturating_add(1), self.sum + squared(point));
        let mean = self.sum / self.samples as f64;
        if mean <= rule.disqualifying && time - self.last_award > rule.award_interval + CLOCK_TOLERANCE {
            let award = (rule.disqualifying - mean) / 10.0;
            (self.points, self.last_award) =
                (self.points + if award < rule.least_award { -award } else { award }, time);
        }
        mean > rule.disqualifying
    }

    pub fn score(&self, rule: &ClassicRule, fair: Score) -> Score {
        let mean_square = (self.samples > 0).then(|| self.sum / self.samples as f64);
        let precision = |m: f64| {
            (100.0 * (rule.disqualifying - m) / (rule.disqualifying - rule.look_ahead)).clamp(0.0, 100.0)
        };
        let band = |m: f64| match rule.bands {
            [perfect, ..] if m <= perfect => ClassicBand::Perfect,
            [_, poor, _] if m < poor => ClassicBand::Good,
            [.., bad] if m < bad => ClassicBand::Poor,
            _ => ClassicBand::Bad,
        };
        Score {
            precision: mean_square.map_or(0.0, precision),
            points: self.points,
            mean_square,
            band: mean_square.map(band),
            ..fair
        }
    }
}

//! How precisely a car follows a course's centreline.

mod classic;
mod fair;

use trackspace_core::Track;
use trackspace_spatial::{CallError, Fix, Fixes, Status};
use ultraviolet::DVec3;

pub use classic::{ClassicBand, ClassicRule, Cursor};
pub use fair::{Coverage, FairRule, LastSample};

/// A rule for scoring precision.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scoring {
    /// Points for each metre of course, by the car's offset there. The default.
    Fair(FairRule),
    /// The published look-ahead rule.
    Classic(ClassicRule),
}

impl Default for Scoring {
    fn default() -> Self {
        Self::Fair(FairRule::default())
    }
}

/// One car's score so far.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// From 0 to 100. It is 0 until there is something to score.
    pub precision: f64,
    /// The points, which only the classic rule can take away.
    pub points: f64,
    /// Metres of course that the car has covered or skipped.
    pub distance: f64,
    /// The mean of |offset| over that distance, under either rule.
    pub mean_offset: f64,
    /// Once set, it stays.
    pub disqualified: bool,
    /// The classic rule's `m`: the mean squared distance to the cursor.
    pub mean_square: Option<f64>,
    /// The classic rule's verdict.
    pub band: Option<ClassicBand>,
}

/// One car's running totals.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub coverage: Coverage,
    pub cursor: Cursor,
    pub disqualified: bool,
}

/// A scoring rule, made ready for one track.
#[derive(Clone, Debug)]
pub struct TrackScoring {
    track: Track,
    scoring: Scoring,
    /// The centre points of the main road, for the classic rule.
    points: std::sync::Arc<[DVec3]>,
}

impl TrackScoring {
    pub fn new(track: &Track, scoring: Scoring) -> Result<Self, CallError> {
        let points = match scoring {
            Scoring::Fair(rule) => rule.check().map(|()| Vec::new())?,
            Scoring::Classic(rule) => rule
                .check()
                .map(|()| track.gates(0).filter_map(|gate| gate.centre).map(DVec3::from).collect())?,
        };
        Ok(Self { track: track.clone(), scoring, points: points.into() })
    }

    pub fn add(&self, tally: &mut Tally, fix: &Fix, time: f64) {
        match self.scoring {
            _ if fix.status == Status::Invalid => {}
            Scoring::Fair(rule) => {
                tally.coverage.add(&self.track, &rule, fix);
                tally.disqualified |= tally.coverage.disqualifies(&rule);
            }
            Scoring::Classic(_) if tally.disqualified => {}
            Scoring::Classic(rule) => {
                tally.coverage.add(&self.track, &FairRule::default(), fix);
                tally.disqualified = tally.cursor.add(&self.track, &self.points, &rule, fix, time);
            }
        }
    }

    pub fn score(&self, tally: &Tally) -> Score {
        let fair = tally.coverage.score(tally.disqualified);
        match self.scoring {
            Scoring::Fair(_) => fair,
            Scoring::Classic(rule) => tally.cursor.score(&rule, fair),
        }
    }
}

/// Scores cars from their fixes. It works on any course, also a bare line that a player has just recorded.
/// A [`Race`](crate::Race) does the same by itself if its rules ask for it.
#[derive(Clone, Debug)]
pub struct Scorer {
    scoring: TrackScoring,
    tallies: Vec<Tally>,
}

impl Scorer {
    /// A scorer with no score yet.
    ///
    /// # Errors
    /// If the rule's thresholds are not in order.
    pub fn new(track: &Track, scoring: Scoring) -> Result<Self, CallError> {
        Ok(Self { scoring: TrackScoring::new(track, scoring)?, tallies: Vec::new() })
    }

    /// Scores one sample of every row. `time` is in seconds on any clock.
    pub fn update(&mut self, fixes: &Fixes, time: f64) {
        fixes.iter().enumerate().for_each(|(row, fix)| self.update_row(row, &fix, time));
    }

    /// Scores one sample of one row. An invalid fix is no sample.
    pub fn update_row(&mut self, row: usize, fix: &Fix, time: f64) {
        if self.tallies.len() <= row {
            self.tallies.resize(row + 1, Tally::default());
        }
        self.scoring.add(&mut self.tallies[row], fix, time);
    }

    /// Forgets a row's score, for a new car or a new run.
    pub fn clear(&mut self, row: usize) {
        self.tallies.get_mut(row).into_iter().for_each(|tally| *tally = Tally::default());
    }

    /// The score of a row.
    pub fn score(&self, row: usize) -> Score {
        self.scoring.score(&self.tallies.get(row).copied().unwrap_or_default())
    }
}

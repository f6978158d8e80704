//! How a race is run.

mod checkpoint;
mod choices;
mod size;
mod speed_limit;

use trackspace_core::Track;
use trackspace_core::internal::Digest;
use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

use crate::event::{EventKind, EventSet};
use crate::scoring::Scoring;
pub use checkpoint::{Checkpoint, checkpoint_parts};
pub use choices::{Cuts, RaceOrder};
pub use size::{CarSize, TrackLimits};
use speed_limit::MOST_SPEED_LIMITS;
pub use speed_limit::{SpeedLimit, check_speed_limit, speed_limit_parts};

pub const MOST_GAP_SAMPLES: usize = 4096;

/// The rules of a [`Race`](crate::Race), shared by all of its groups. Distances are in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RaceRules {
    /// The laps after which a car finishes; by default it never does. An open track is always one lap.
    pub laps: Option<u32>,
    /// The `s` at which each sector but the last ends, rising. None by default.
    pub sectors: Vec<f64>,
    /// Gates to pass on every lap, in order of `s`. None by default.
    pub checkpoints: Vec<Checkpoint>,
    /// When a car is off the track.
    pub limits: TrackLimits,
    /// A trip off the track that gains more than this is a cut. 1 by default.
    pub cut_gain: f64,
    /// How far a car must go backwards to be going the wrong way. 10 by default.
    pub wrong_way_distance: f64,
    /// How far before a gap or a steep part a car respawns; more if that part climbs. 50 by default.
    pub respawn_run_up: f64,
    /// How far a respawn is behind where the car left the road, and from any other car. 6 by default.
    pub respawn_spacing: f64,
    /// Whether to keep the race order; true by default. Without it there are no standings and no overtakes.
    pub standings: bool,
    /// Samples kept of each car's past, at 16 bytes each, for gaps in time. 64 by default; only with standings.
    pub gap_samples: usize,
    /// Whether to keep the road order, which [`Traffic`](crate::Traffic) needs. False by default.
    pub traffic: bool,
    /// The room that a car needs to pass, beyond its own width. 0.5 by default.
    pub passing_margin: f64,
    /// The kinds of event to collect. All by default.
    pub events: EventSet,
    /// How precision is scored; by default it is not.
    pub scoring: Option<Scoring>,
    /// Seconds added to a finisher's time for each point of precision under 100. 0 by default.
    pub precision_penalty: f64,
    /// What a lap gets if part of it was skipped. By default it counts.
    pub cuts: Cuts,
    /// The chequered flag: once a group's winner has finished, each of its cars finishes at its next crossing of
    /// the line. By default every car drives all the laps.
    pub flag: bool,
    /// A timed race: the leader finishes at its first crossing of the line after this many seconds on the race's
    /// clock, and the flag falls. With `laps` too, whichever comes first ends the race.
    pub duration: Option<f64>,
    /// What the standings go by.
    pub order: RaceOrder,
    /// At most 32. None by default.
    pub speed_limits: Vec<SpeedLimit>,
    /// On an open track, each time that a car drives over the start line it begins a new run, which is timed as a
    /// lap. Its first whole run stays its result. False by default.
    pub several_runs: bool,
}

impl Default for RaceRules {
    fn default() -> Self {
        Self {
            laps: None,
            sectors: Vec::new(),
            checkpoints: Vec::new(),
            limits: TrackLimits::Centre,
            cut_gain: 1.0,
            wrong_way_distance: 10.0,
            respawn_run_up: 50.0,
            respawn_spacing: 6.0,
            standings: true,
            gap_samples: 64,
            traffic: false,
            passing_margin: 0.5,
            events: EventSet::ALL,
            scoring: None,
            precision_penalty: 0.0,
            cuts: Cuts::Count,
            flag: false,
            duration: None,
            order: RaceOrder::Race,
            speed_limits: Vec::new(),
            several_runs: false,
        }
    }
}

impl RaceRules {
    pub(crate) fn check(&self, track: &Track) -> Result<(), CallError> {
        let laps = f64::from(self.laps.unwrap_or(1));
        check_range(
            "the number of laps",
            "1 or more, and 1 on an open track",
            laps,
            laps == 1.0 || (laps > 1.0 && track.is_closed()),
        )?;
        let mut before = 0.0;
        for &s in &self.sectors {
            check_range(
                "the end of a sector",
                "after the one before, and before the finish",
                s,
                before < s && s < track.length(),
            )?;
            before = s;
        }
        before = 0.0;
        for &Checkpoint { s, v, route } in &self.checkpoints {
            check_range(
                "the s of a checkpoint",
                "on the lap, and not before the one before",
                s,
                (before..=track.length()).contains(&s),
            )?;
            check_range("the right end of a checkpoint", "right of its left end", v[1], v[0] < v[1])?;
            let route = route.unwrap_or(0);
            check_range(
                "the route of a checkpoint",
                "one that the track has",
                route as f64,
                route < track.routes().len(),
            )?;
            before = s;
        }
        let limits = self.speed_limits.len();
        check_range("the number of speed limits", "at most 32", limits as f64, limits <= MOST_SPEED_LIMITS)?;
        self.speed_limits.iter().try_for_each(|limit| limit.check(track))?;
        let duration = self.duration.unwrap_or(1.0);
        check_range("the duration", "finite and above 0", duration, duration > 0.0 && duration.is_finite())?;
        let samples = self.gap_samples;
        check_range(
            "the number of gap samples",
            "0, or from 4 to 4096",
            samples as f64,
            samples == 0 || (4..=MOST_GAP_SAMPLES).contains(&samples),
        )?;
        let spacing = self.respawn_spacing;
        check_range("the respawn spacing", "from 0.001 to 1e6", spacing, (1e-3..=1e6).contains(&spacing))?;
        let amounts = [
            ("the gain of a cut", self.cut_gain),
            ("the wrong-way distance", self.wrong_way_distance),
            ("the run-up", self.respawn_run_up),
            ("the passing margin", self.passing_margin),
            ("the precision penalty", self.precision_penalty),
        ];
        amounts.into_iter().try_for_each(|(what, value)| {
            check_range(what, "from 0 to 1e9", value, (0.0..=1e9).contains(&value))
        })
    }

    /// Whether the race ends with a chequered flag. An open track has only one crossing to finish at.
    pub(crate) fn has_flag(&self, track: &Track) -> bool {
        (self.flag || self.duration.is_some()) && track.is_closed()
    }

    /// Whether a car can begin again at the start. After a void run it must.
    pub(crate) fn has_new_runs(&self, track: &Track) -> bool {
        (self.several_runs || self.cuts == Cuts::Void) && !track.is_closed()
    }

    pub(crate) fn reports_overtakes(&self) -> bool {
        self.events.contains(EventKind::Overtake) && self.order == RaceOrder::Race
    }

    /// The samples that are kept of each car's past.
    pub(crate) fn frames_kept(&self) -> usize {
        if self.standings { self.gap_samples } else { 0 }
    }

    /// The start line and the ends of the sectors.
    pub(crate) fn lines_per_lap(&self) -> i64 {
        self.sectors.len() as i64 + 1
    }

    /// A hash of the rules that give a saved state its meaning. Snapshots store it, so a new rule may add
    /// to it only when it is not at its default.
    pub(crate) fn digest(&self) -> u64 {
        let mut digest = Digest::default();
        let scoring = match self.scoring {
            None => 0,
            Some(Scoring::Fair(_)) => 1,
            Some(Scoring::Classic(_)) => 2,
        };
        [self.laps.unwrap_or(0).into(), self.sectors.len() as u64, self.limits as u64, scoring]
            .into_iter()
            .for_each(|word| digest.add(word));
        self.sectors
            .iter()
            .copied()
            .chain(self.checkpoints.iter().map(|gate| gate.s))
            .for_each(|s| digest.add(s.to_bits()));
        let later_rules = [
            self.cuts as u64,
            self.flag.into(),
            self.duration.map_or(0, f64::to_bits),
            self.order as u64,
            self.speed_limits.len() as u64,
        ];
        for (number, word) in (0..).zip(later_rules).filter(|&(_, word)| word != 0) {
            digest.add(number);
            digest.add(word);
        }
        digest.value()
    }
}

//! The part of a car's race that seldom changes.

use serde::{Deserialize, Serialize};

use crate::rules::{CarSize, RaceRules};

/// Where a car stands in its race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CarState {
    /// It has had no position yet.
    #[default]
    Waiting,
    /// It is racing.
    Running,
    /// It has completed the race, and its result is frozen.
    Finished,
    /// It has given up.
    Retired,
    /// It has been put out of the race.
    Disqualified,
}

impl CarState {
    /// The name in the command's output, such as `running`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Finished => "finished",
            Self::Retired => "retired",
            Self::Disqualified => "disqualified",
        }
    }
}

/// Where a car is in a trip off the track.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Trip {
    #[default]
    None,
    /// It left the track at this route and `s`.
    Off(u16, f64),
    /// It has been back since this time, and is still moving away from the edge.
    Returning(f64),
}

/// On an open track, how the present run stands to the car's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Run {
    /// A running car is timed, and no other.
    #[default]
    Ordinary,
    /// The car's run was void. It is not timed until it starts again.
    Void,
    /// The car has finished, and is timed once more.
    Extra,
}

/// What a car has skipped on its present lap. Nothing is noted under [`Cuts::Count`](crate::Cuts::Count).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shortcuts {
    pub any: bool,
    /// Metres that count toward its distance: those of cuts and short resets.
    pub gained: f32,
    /// Net metres that do not: those of teleports and long resets.
    pub jumped: f32,
    pub missed_checkpoints: u32,
    /// Metres of the lap that lay behind it when it joined. They are no offence, but it did not drive them.
    pub joined_at: f32,
}

/// What the rules hold against a car.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Offences {
    /// The sum of its time penalties.
    pub seconds: f64,
    pub shortcuts: Shortcuts,
    /// One bit for each speed limit that it has broken on its present visit.
    pub speeding: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    pub state: CarState,
    pub run: Run,
    pub size: CarSize,
    /// A car can retire before it has had a position.
    pub has_position: bool,
    /// The time of its first position.
    pub joined: f64,
    /// The time of its last finite position, while its positions are invalid.
    pub last_seen: Option<f64>,
    /// The next start line or end of a sector, and the next checkpoint, counted over all laps from the first line.
    pub next_line: i64,
    pub next_checkpoint: i64,
    pub lap_start: f64,
    pub sector_start: f64,
    pub lap_spoilt: bool,
    pub lap_partial: bool,
    pub trip: Trip,
    /// The part of the trip's gain that was made beyond the track limits.
    pub gain_off_track: f64,
    /// Metres that it is behind the farthest point before it turned back; at most the wrong-way distance.
    pub reversed: f64,
    pub wrong_way: bool,
    /// The sum of its teleports' jumps.
    pub jumped: f64,
    /// The metres of its long resets and void laps, less the laps that it drove unseen.
    pub forfeited: f64,
    pub finish_time: f64,
    /// The seconds that its precision adds.
    pub precision_penalty: f64,
    /// The sample on which it finished has been scored.
    pub scored: bool,
    /// Counts up as cars drop out of the race.
    pub exit_number: u64,
    pub offences: Offences,
}

impl Record {
    /// Whether its laps are being timed.
    pub fn is_timed(&self) -> bool {
        matches!(
            (self.state, self.run),
            (CarState::Running, Run::Ordinary) | (CarState::Finished, Run::Extra)
        )
    }

    /// The laps that lie behind it. On an open track that is of the present run alone.
    pub fn laps_behind(&self, rules: &RaceRules) -> u32 {
        ((self.next_line - 1) / rules.lines_per_lap()).clamp(0, u32::MAX.into()) as u32
    }

    /// A finisher's time, with its penalties.
    pub fn result(&self) -> f64 {
        self.finish_time + self.precision_penalty + self.offences.seconds
    }
}

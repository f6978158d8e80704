//! Each car's race so far.

use std::mem::MaybeUninit;

use trackspace::CallError;
use trackspace::race::{CarState, Gap, Lap, Race, RaceRules, Score, Standing, Timing};

use crate::support::memory::{list, optional_output, put, required};
use crate::support::outcome::{Failure, Outcome, TrackspaceResult, guard};

/// Where a car stands in its race.
#[repr(C)]
pub enum TrackspaceCarState {
    /// It has had no position yet.
    Waiting = 0,
    Running = 1,
    Finished = 2,
    Retired = 3,
    Disqualified = 4,
}

/// One car's race so far. What is not known is NaN.
#[repr(C)]
pub struct TrackspaceTiming {
    pub state: TrackspaceCarState,
    /// Completed laps.
    pub laps: u32,
    /// The progress that it has earned: the tracker's, less what teleports added.
    pub distance: f64,
    /// To the end of the race, or of the lap if the race has no end.
    pub remaining: f64,
    /// Metres of road per second.
    pub speed: f64,
    /// When its current lap began.
    pub lap_start: f64,
    /// The time of its quickest whole, clean lap.
    pub best_lap: f64,
    pub finish_time: f64,
    /// From 0 to 100, if the rules score it, and the seconds that this adds to its result.
    pub precision: f64,
    pub penalty: f64,
    /// Whether its current lap is still clean.
    pub clean: bool,
    pub off_track: bool,
    pub wrong_way: bool,
}

/// How far one car is behind another. For the leader, the metres and the seconds are NaN.
#[repr(C)]
pub struct TrackspaceGap {
    pub metres: f64,
    /// How long ago the other car was here; NaN if it never was.
    pub seconds: f64,
    pub laps: u32,
}

/// One line of the standings.
#[repr(C)]
pub struct TrackspaceStanding {
    pub key: u64,
    pub row: usize,
    pub timing: TrackspaceTiming,
    pub to_next: TrackspaceGap,
    pub to_leader: TrackspaceGap,
}

/// A completed lap.
#[repr(C)]
pub struct TrackspaceLap {
    pub seconds: f64,
    /// From 1.
    pub number: u32,
    /// It had no trip off the track, cut, teleport, reset or missed checkpoint.
    pub clean: bool,
    /// The car joined partway round.
    pub partial: bool,
}

pub fn timing_of(timing: Timing, score: Option<Score>) -> TrackspaceTiming {
    let Timing { laps, distance, remaining, speed, lap_start, penalty, clean, off_track, wrong_way, .. } =
        timing;
    let state = match timing.state {
        CarState::Running => TrackspaceCarState::Running,
        CarState::Finished => TrackspaceCarState::Finished,
        CarState::Retired => TrackspaceCarState::Retired,
        CarState::Disqualified => TrackspaceCarState::Disqualified,
        _ => TrackspaceCarState::Waiting,
    };
    let [best_lap, finish_time, precision] =
        [timing.best_lap, timing.finish_time, score.map(|score| score.precision)]
            .map(|value| value.unwrap_or(f64::NAN));
    TrackspaceTiming {
        state,
        laps,
        distance,
        remaining,
        speed,
        lap_start,
        best_lap,
        finish_time,
        precision,
        penalty,
        clean,
        off_track,
        wrong_way,
    }
}

pub fn gap_of(gap: Option<Gap>) -> TrackspaceGap {
    TrackspaceGap {
        metres: gap.map_or(f64::NAN, |gap| gap.metres),
        seconds: gap.and_then(|gap| gap.seconds).unwrap_or(f64::NAN),
        laps: gap.map_or(0, |gap| gap.laps),
    }
}

pub fn standing_of(
    Standing { key, row, timing, to_next, to_leader, .. }: Standing,
    score: Option<Score>,
) -> TrackspaceStanding {
    TrackspaceStanding {
        key,
        row,
        timing: timing_of(timing, score),
        to_next: gap_of(to_next),
        to_leader: gap_of(to_leader),
    }
}

impl From<&Lap> for TrackspaceLap {
    fn from(&Lap { seconds, number, clean, partial, .. }: &Lap) -> Self {
        Self { seconds, number, clean, partial }
    }
}

pub fn check_standings(rules: &RaceRules) -> Outcome {
    if rules.standings { Ok(()) } else { Err(Failure::argument("the rules keep no standings")) }
}

/// One car's race so far.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_timing(
    race: Option<&Race>,
    row: usize,
    timing: Option<&mut MaybeUninit<TrackspaceTiming>>,
) -> TrackspaceResult {
    guard(|| {
        let race = required(race, "race")?;
        put(timing, "timing", timing_of(race.timing(row).ok_or(CallError::NoSuchCar(row))?, race.score(row)))
    })
}

/// A group's cars in race order, the leader first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_race_standings(
    race: Option<&Race>,
    group: u32,
    standings: *mut TrackspaceStanding,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let race = required(race, "race")?;
        check_standings(race.rules())?;
        let lines = race.standings(group).map(|line| standing_of(line, race.score(line.row)));
        // SAFETY: the caller has that much room.
        unsafe { list(lines, race.race_order(group).len(), (standings, capacity, count), "standings") }
    })
}

/// A car's completed laps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_race_laps(
    race: Option<&Race>,
    row: usize,
    laps: *mut TrackspaceLap,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let race = required(race, "race")?;
        let driven = race.size(row).map(|_| race.laps(row)).ok_or(CallError::NoSuchCar(row))?;
        // SAFETY: the caller has that much room.
        unsafe { list(driven.iter().map(Into::into), driven.len(), (laps, capacity, count), "laps") }
    })
}

/// For every row, its place in its group from 1, or 0 if it has none; and the progress that it has earned. Either array may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_race_places(
    race: Option<&Race>,
    places: *mut u32,
    distances: *mut f64,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let race = required(race, "race")?;
        // SAFETY: the caller has that much room.
        unsafe {
            optional_output(race.places().iter().copied(), places, capacity)?;
            optional_output(race.distances().iter().copied(), distances, capacity)
        }
    })
}

/// How far the car in one row is behind that in another. It is NaN if that is not known.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_gap(
    race: Option<&Race>,
    row: usize,
    ahead: usize,
    gap: Option<&mut MaybeUninit<TrackspaceGap>>,
) -> TrackspaceResult {
    guard(|| put(gap, "gap", gap_of(required(race, "race")?.gap(row, ahead))))
}

/// One car's score so far.
#[repr(C)]
pub struct TrackspaceScore {
    /// From 0 to 100.
    pub precision: f64,
    pub points: f64,
    /// The metres of course that the car has covered or skipped, and its mean distance from the centreline over them.
    pub distance: f64,
    pub mean_offset: f64,
    /// The classic rule's mean squared distance to the cursor; else NaN.
    pub mean_square: f64,
    pub disqualified: bool,
}

pub fn score_of(score: Option<Score>, row: usize) -> Outcome<TrackspaceScore> {
    let missing = || Failure::argument(format!("the rules score nothing, or row {row} has no car"));
    let Score { precision, points, distance, mean_offset, mean_square, disqualified, .. } =
        score.ok_or_else(missing)?;
    Ok(TrackspaceScore {
        precision,
        points,
        distance,
        mean_offset,
        mean_square: mean_square.unwrap_or(f64::NAN),
        disqualified,
    })
}

/// One car's score. The rules must choose a scoring.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_score(
    race: Option<&Race>,
    row: usize,
    score: Option<&mut MaybeUninit<TrackspaceScore>>,
) -> TrackspaceResult {
    guard(|| put(score, "score", score_of(required(race, "race")?.score(row), row)?))
}

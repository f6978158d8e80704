//! Each car's race so far.

use std::mem::MaybeUninit;

use trackspace::CallError;
use trackspace::race::{CarState, Gap, Lap, Race, Standing, Timing};

use crate::memory::{list, put, required};
use crate::outcome::{Failure, TrackspaceResult, guard};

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

fn timing_of(race: &Race, row: usize, timing: Timing) -> TrackspaceTiming {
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
        [timing.best_lap, timing.finish_time, race.score(row).map(|score| score.precision)]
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

fn gap_of(gap: Option<Gap>) -> TrackspaceGap {
    TrackspaceGap {
        metres: gap.map_or(f64::NAN, |gap| gap.metres),
        seconds: gap.and_then(|gap| gap.seconds).unwrap_or(f64::NAN),
        laps: gap.map_or(0, |gap| gap.laps),
    }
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
        put(timing, "timing", timing_of(race, row, race.timing(row).ok_or(CallError::NoSuchCar(row))?))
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
        if !race.rules().standings {
            return Err(Failure::argument("the rules keep no standings"));
        }
        let lines = race.standings(group).map(|Standing { key, row, timing, to_next, to_leader, .. }| {
            let (to_next, to_leader) = (gap_of(to_next), gap_of(to_leader));
            TrackspaceStanding { key, row, timing: timing_of(race, row, timing), to_next, to_leader }
        });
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
        let convert = |&Lap { seconds, number, clean, partial, .. }: &Lap| TrackspaceLap {
            seconds,
            number,
            clean,
            partial,
        };
        // SAFETY: the caller has that much room.
        unsafe { list(driven.iter().map(convert), driven.len(), (laps, capacity, count), "laps") }
    })
}

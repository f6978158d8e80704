//! The results of a batch. Its rows stand in the place of each race's own.

use std::mem::MaybeUninit;

use trackspace::CallError;
use trackspace::race::{BatchRaces, RaceEvent, Traffic};

use crate::batch::races::Batch;
use crate::race::events::TrackspaceEvent;
use crate::race::standings::{
    TrackspaceGap, TrackspaceLap, TrackspaceScore, TrackspaceStanding, TrackspaceTiming, check_standings,
    gap_of, score_of, standing_of, timing_of,
};
use crate::race::traffic::TrackspaceTraffic;
use crate::spatial::fixes::{TrackspaceColumns, TrackspaceFix, write_columns, write_fixes};
use crate::support::memory::{list, optional_output, output, put, required, scratch, through};
use crate::support::outcome::{Outcome, TrackspaceResult, guard};

/// What races and simulations have alike.
struct Results<'a> {
    races: BatchRaces<'a>,
    events: &'a [RaceEvent],
    places: &'a [u32],
    distances: &'a [f64],
}

fn results(batch: Option<&Batch>) -> Outcome<Results<'_>> {
    match required(batch, "batch")? {
        Batch::Races(own) => Ok(Results {
            races: own.races(),
            events: own.events(),
            places: own.places(),
            distances: own.distances(),
        }),
        Batch::Simulations(own) => Ok(Results {
            races: own.races(),
            events: own.events(),
            places: own.places(),
            distances: own.distances(),
        }),
        other => Err(other.wrong_kind()),
    }
}

/// An event, and the number of the race in which it happened.
#[repr(C)]
pub struct TrackspaceBatchEvent {
    pub race: usize,
    pub event: TrackspaceEvent,
}

/// As `trackspace_tracker_fixes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_fixes(
    batch: Option<&Batch>,
    fixes: *mut TrackspaceFix,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller has that much room.
        unsafe { write_fixes(required(batch, "batch")?.cars().fixes(), fixes, capacity) }
    })
}

/// As `trackspace_tracker_columns`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_columns(
    batch: Option<&Batch>,
    columns: Option<&TrackspaceColumns>,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller has that much room.
        unsafe {
            write_columns(required(batch, "batch")?.cars().fixes(), required(columns, "columns")?, capacity)
        }
    })
}

/// The events of the last tick. This and the next eight are for races and simulations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_events(
    batch: Option<&Batch>,
    events: *mut TrackspaceBatchEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let latest = results(batch)?.events;
        let each =
            latest.iter().map(|one| TrackspaceBatchEvent { race: one.race, event: (&one.event).into() });
        // SAFETY: the caller has that much room.
        unsafe { list(each, latest.len(), (events, capacity, count), "events") }
    })
}

/// As `trackspace_race_places`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_places(
    batch: Option<&Batch>,
    places: *mut u32,
    distances: *mut f64,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let all = results(batch)?;
        // SAFETY: the caller has that much room.
        unsafe {
            optional_output(all.places.iter().copied(), places, capacity)?;
            optional_output(all.distances.iter().copied(), distances, capacity)
        }
    })
}

/// Seconds on one race's clock.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_time(
    batch: Option<&Batch>,
    number: usize,
    time: Option<&mut MaybeUninit<f64>>,
) -> TrackspaceResult {
    guard(|| put(time, "time", results(batch)?.races.time(number).ok_or(CallError::NoSuchRace(number))?))
}

/// One race's cars in race order, the leader first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_standings(
    batch: Option<&Batch>,
    number: usize,
    standings: *mut TrackspaceStanding,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let races = results(batch)?.races;
        check_standings(races.rules(number).ok_or(CallError::NoSuchRace(number))?)?;
        let lines = races.standings(number).map(|line| standing_of(line, races.score(line.row)));
        // SAFETY: the caller has that much room.
        unsafe { list(lines, races.standings(number).count(), (standings, capacity, count), "standings") }
    })
}

/// As `trackspace_race_timing`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_timing(
    batch: Option<&Batch>,
    row: usize,
    timing: Option<&mut MaybeUninit<TrackspaceTiming>>,
) -> TrackspaceResult {
    guard(|| {
        let races = results(batch)?.races;
        put(
            timing,
            "timing",
            timing_of(races.timing(row).ok_or(CallError::NoSuchCar(row))?, races.score(row)),
        )
    })
}

/// As `trackspace_race_laps`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_laps(
    batch: Option<&Batch>,
    row: usize,
    laps: *mut TrackspaceLap,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let races = results(batch)?.races;
        let driven = races.timing(row).map(|_| races.laps(row)).ok_or(CallError::NoSuchCar(row))?;
        // SAFETY: the caller has that much room.
        unsafe { list(driven.iter().map(Into::into), driven.len(), (laps, capacity, count), "laps") }
    })
}

/// As `trackspace_race_gap`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_gap(
    batch: Option<&Batch>,
    row: usize,
    ahead: usize,
    gap: Option<&mut MaybeUninit<TrackspaceGap>>,
) -> TrackspaceResult {
    guard(|| put(gap, "gap", gap_of(results(batch)?.races.gap(row, ahead))))
}

/// As `trackspace_race_score`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_score(
    batch: Option<&Batch>,
    row: usize,
    score: Option<&mut MaybeUninit<TrackspaceScore>>,
) -> TrackspaceResult {
    guard(|| put(score, "score", score_of(results(batch)?.races.score(row), row)?))
}

/// As `trackspace_race_traffic_of_all`. The cars of a race that keeps no traffic have no neighbours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_traffic_of_all(
    batch: Option<&Batch>,
    traffic: *mut TrackspaceTraffic,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (races, rows) = (results(batch)?.races, required(batch, "batch")?.cars().rows());
        // SAFETY: the caller has that much room.
        through(scratch!(Traffic), unsafe { output(traffic, capacity, rows, "traffic") }?, |found| {
            races.traffic_of_all(found);
            Ok(())
        })
    })
}

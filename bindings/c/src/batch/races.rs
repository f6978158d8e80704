//! Opening, closing and running the races of a batch.

use std::mem::MaybeUninit;

use trackspace::drive::{Simulation, SimulationBatch};
use trackspace::race::{Race, RaceBatch};
use trackspace::{BatchCars, CallError, Engine, Tracker, TrackerBatch};

use crate::support::engine::engine_of;
use crate::support::memory::{choose, create, list, put, required};
use crate::support::outcome::{Failure, TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};

/// What each race of a batch is.
#[repr(C)]
#[allow(dead_code, reason = "the constants of the header")]
pub enum TrackspaceBatchKind {
    Trackers = 0,
    Races = 1,
    Simulations = 2,
}

/// Many separate races, on any tracks, which all take their tick in one call. Each car has one row of the batch.
#[allow(clippy::large_enum_variant, reason = "it is always behind a handle")]
pub enum Batch {
    Trackers(TrackerBatch),
    Races(RaceBatch),
    Simulations(SimulationBatch),
}

/// Does the same to a batch of any kind.
macro_rules! any_kind {
    ($batch:expr, $own:ident => $work:expr) => {
        match $batch {
            Batch::Trackers($own) => $work,
            Batch::Races($own) => $work,
            Batch::Simulations($own) => $work,
        }
    };
}

/// The engine's batch, if it is of this kind.
macro_rules! of_kind {
    ($batch:expr, $kind:ident) => {
        match required($batch, "batch")? {
            Batch::$kind(own) => own,
            other => return Err(other.wrong_kind()),
        }
    };
}
pub(crate) use of_kind;

impl Batch {
    pub fn cars(&self) -> BatchCars<'_> {
        any_kind!(self, own => own.cars())
    }

    pub fn wrong_kind(&self) -> Failure {
        let kind = match self {
            Self::Trackers(_) => "trackers",
            Self::Races(_) => "races",
            Self::Simulations(_) => "simulations",
        };
        Failure::argument(format!("this call is not for a batch of {kind}"))
    }
}

/// A batch with no races. `kind` is a `TrackspaceBatchKind`, and the engine may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_new(
    kind: u32,
    engine: Option<&Engine>,
    batch: Option<&mut MaybeUninit<Option<Box<Batch>>>>,
) -> TrackspaceResult {
    guard(|| {
        let kinds: [fn(Engine) -> Batch; 3] = [
            |engine| Batch::Trackers(TrackerBatch::new().with_engine(engine)),
            |engine| Batch::Races(RaceBatch::new().with_engine(engine)),
            |engine| Batch::Simulations(SimulationBatch::new().with_engine(engine)),
        ];
        create(batch, "batch", || Ok(choose(kind, &kinds, "kind")?(engine_of(engine))))
    })
}

/// Frees a batch with its races.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_free(batch: Option<Box<Batch>>) {
    drop(batch);
}

/// Adds a copy of a tracker as a race, whose number is the lowest that is free. Its cars get the lowest vacant rows, or new last ones.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_open_tracker(
    batch: Option<&mut Batch>,
    tracker: Option<&Tracker>,
    number: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        required(number, "number")?
            .write(of_kind!(batch, Trackers).open(required(tracker, "tracker")?.clone()));
        Ok(())
    })
}

/// The same for a batch of races.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_open_race(
    batch: Option<&mut Batch>,
    race: Option<&Race>,
    number: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        required(number, "number")?.write(of_kind!(batch, Races).open(required(race, "race")?.clone()));
        Ok(())
    })
}

/// The same for a batch of simulations.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_open_simulation(
    batch: Option<&mut Batch>,
    simulation: Option<&Simulation>,
    number: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        required(number, "number")?
            .write(of_kind!(batch, Simulations).open(required(simulation, "simulation")?.clone()));
        Ok(())
    })
}

/// A copy of one race, with its own rows from 0, and the same bits as if it had never been in a batch.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_copy_tracker(
    batch: Option<&Batch>,
    number: usize,
    tracker: Option<&mut MaybeUninit<Option<Box<Tracker>>>>,
) -> TrackspaceResult {
    guard(|| create(tracker, "tracker", || Ok(of_kind!(batch, Trackers).copy(number)?)))
}

/// The same for a batch of races.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_copy_race(
    batch: Option<&Batch>,
    number: usize,
    race: Option<&mut MaybeUninit<Option<Box<Race>>>>,
) -> TrackspaceResult {
    guard(|| create(race, "race", || Ok(of_kind!(batch, Races).copy(number)?)))
}

/// The same for a batch of simulations.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_copy_simulation(
    batch: Option<&Batch>,
    number: usize,
    simulation: Option<&mut MaybeUninit<Option<Box<Simulation>>>>,
) -> TrackspaceResult {
    guard(|| create(simulation, "simulation", || Ok(of_kind!(batch, Simulations).copy(number)?)))
}

/// Puts a copy of a tracker in the place of one race, which keeps its number and rows. To change a race, as by adding a
/// car or rolling back, copy it, change the copy, and put that back. The cost depends on that race alone.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_replace_tracker(
    batch: Option<&mut Batch>,
    number: usize,
    tracker: Option<&Tracker>,
) -> TrackspaceResult {
    guard(|| {
        let new = required(tracker, "tracker")?.clone();
        Ok(of_kind!(batch, Trackers).edit(number, |old| *old = new)?)
    })
}

/// The same for a batch of races.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_replace_race(
    batch: Option<&mut Batch>,
    number: usize,
    race: Option<&Race>,
) -> TrackspaceResult {
    guard(|| {
        let new = required(race, "race")?.clone();
        Ok(of_kind!(batch, Races).edit(number, |old| *old = new)?)
    })
}

/// The same for a batch of simulations.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_replace_simulation(
    batch: Option<&mut Batch>,
    number: usize,
    simulation: Option<&Simulation>,
) -> TrackspaceResult {
    guard(|| {
        let new = required(simulation, "simulation")?.clone();
        Ok(of_kind!(batch, Simulations).edit(number, |old| *old = new)?)
    })
}

/// Removes a race. Its rows stay, vacant, until another needs them.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_close(batch: Option<&mut Batch>, number: usize) -> TrackspaceResult {
    guard(|| Ok(any_kind!(required(batch, "batch")?, own => own.close(number).map(drop))?))
}

/// Leaves a race out of the ticks, so that its clock stops, or lets it go on.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_set_paused(
    batch: Option<&mut Batch>,
    number: usize,
    paused: bool,
) -> TrackspaceResult {
    guard(|| {
        Ok(
            any_kind!(required(batch, "batch")?, own => if paused { own.pause(number) } else { own.resume(number) })?,
        )
    })
}

/// The number of rows, vacant ones included.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_rows(
    batch: Option<&Batch>,
    rows: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| put(rows, "rows", required(batch, "batch")?.cars().rows()))
}

/// The batch's row for each of one race's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_rows_of(
    batch: Option<&Batch>,
    number: usize,
    rows: *mut usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let all = required(batch, "batch")?.cars().rows_of(number).ok_or(CallError::NoSuchRace(number))?;
        // SAFETY: the caller has that much room.
        unsafe { list(all.iter().copied(), all.len(), (rows, capacity, count), "rows") }
    })
}

/// The number of the race that has a row.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_race_of(
    batch: Option<&Batch>,
    row: usize,
    number: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        put(number, "number", required(batch, "batch")?.cars().race_of(row).ok_or(CallError::NoSuchCar(row))?)
    })
}

/// For trackers and races: takes one position per row of the batch, `seconds` after the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_update(
    batch: Option<&mut Batch>,
    positions: Option<&TrackspaceVectors>,
    seconds: f64,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller describes its memory truly.
        let positions = unsafe { vectors::read(positions, "positions") }?;
        match required(batch, "batch")? {
            Batch::Trackers(own) => Ok(own.update(positions, seconds).map(drop)?),
            Batch::Races(own) => Ok(own.update(positions, seconds).map(drop)?),
            other => Err(other.wrong_kind()),
        }
    })
}

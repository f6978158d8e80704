//! Running a race.

use std::mem::MaybeUninit;

use trackspace::Tracker;
use trackspace::race::{CarSize, Race};

use crate::race::rules;
use crate::race::rules::{TrackspaceRaceRules, trackspace_race_rules};
use crate::spatial::pose::TrackspacePose;
use crate::spatial::tracker::{TrackspaceCar, TrackspaceHint, hint_of};
use crate::support::memory::{create, input, put, required};
use crate::support::outcome::{TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};
use crate::track::query::TrackspaceSection;

/// A race with a copy of a tracker, which gives it its track, options and first cars. The rules may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_race_new(
    tracker: Option<&Tracker>,
    rules: Option<&TrackspaceRaceRules>,
    race: Option<&mut MaybeUninit<Option<Box<Race>>>>,
) -> TrackspaceResult {
    let make = || {
        // SAFETY: the caller's arrays have their counts.
        let rules = unsafe { rules::read(rules.unwrap_or(&trackspace_race_rules())) }?;
        Ok(Race::new(required(tracker, "tracker")?.clone(), rules)?)
    };
    guard(|| create(race, "race", make))
}

/// Frees a race.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_free(race: Option<Box<Race>>) {
    drop(race);
}

/// The race's own tracker, for fixes and look-ahead; NULL for NULL. It is part of the race: do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_tracker(race: Option<&Race>) -> Option<&Tracker> {
    race.map(Race::tracker)
}

/// Moves the clock on by `seconds`, and takes one position per row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_race_update(
    race: Option<&mut Race>,
    positions: Option<&TrackspaceVectors>,
    seconds: f64,
) -> TrackspaceResult {
    // SAFETY: the caller describes its memory truly.
    let positions = || unsafe { vectors::read(positions, "positions") };
    guard(|| Ok(required(race, "race")?.update(positions()?, seconds).map(drop)?))
}

/// Adds a car in the lowest vacant row, or else in a new last row. It starts with its first position.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_join(
    race: Option<&mut Race>,
    car: Option<&TrackspaceCar>,
    row: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let (race, car, row) = (required(race, "race")?, required(car, "car")?, required(row, "row")?);
        row.write(race.join(car.into(), CarSize::new(car.length, car.width)?)?);
        Ok(())
    })
}

/// Removes a car and its result.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_leave(race: Option<&mut Race>, row: usize) -> TrackspaceResult {
    guard(|| Ok(required(race, "race")?.leave(row)?))
}

/// Ends a car's race. It drops behind all that still run.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_retire(race: Option<&mut Race>, row: usize) -> TrackspaceResult {
    guard(|| Ok(required(race, "race")?.retire(row)?))
}

/// As retiring, but it also takes a finisher's result away.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_disqualify(race: Option<&mut Race>, row: usize) -> TrackspaceResult {
    guard(|| Ok(required(race, "race")?.disqualify(row)?))
}

/// Says that a car was moved on purpose. It keeps its laps, but this one is not clean. The hint may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_reset(
    race: Option<&mut Race>,
    row: usize,
    hint: Option<&TrackspaceHint>,
) -> TrackspaceResult {
    guard(|| Ok(required(race, "race")?.reset(row, hint_of(hint))?))
}

/// Resets a car to a free place behind where it left the track. Move it to that section's centre.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_respawn(
    race: Option<&mut Race>,
    row: usize,
    section: Option<&mut MaybeUninit<TrackspaceSection>>,
) -> TrackspaceResult {
    guard(|| {
        let (race, section) = (required(race, "race")?, required(section, "section")?);
        section.write(race.respawn(row)?.section.into());
        Ok(())
    })
}

/// Seconds on the race's clock.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_time(
    race: Option<&Race>,
    time: Option<&mut MaybeUninit<f64>>,
) -> TrackspaceResult {
    guard(|| put(time, "time", required(race, "race")?.time()))
}

/// A hash of the clock and of every car's state. It is the same in every language and on every processor.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_digest(
    race: Option<&Race>,
    digest: Option<&mut MaybeUninit<u64>>,
) -> TrackspaceResult {
    guard(|| put(digest, "digest", required(race, "race")?.digest()))
}

/// As an update, for a track that is mounted on a moving body. The positions are in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_race_update_mounted(
    race: Option<&mut Race>,
    pose: Option<&TrackspacePose>,
    positions: Option<&TrackspaceVectors>,
    seconds: f64,
) -> TrackspaceResult {
    guard(|| {
        let pose = required(pose, "pose")?.read()?;
        required(race, "race")?
            // SAFETY: the caller describes its memory truly.
            .update(unsafe { vectors::read(positions, "positions") }?.local_to(&pose)?, seconds)?;
        Ok(())
    })
}

/// Takes positions for only some rows, each with the time on the race's clock at which it holds. The clock moves on to the latest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_race_update_rows(
    race: Option<&mut Race>,
    rows: *const usize,
    positions: Option<&TrackspaceVectors>,
    times: *const f64,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let positions = vectors::read(positions, "positions")?;
            required(race, "race")?.update_rows_at(
                input(rows, positions.len(), "rows")?,
                positions,
                input(times, positions.len(), "times")?,
            )?;
        }
        Ok(())
    })
}

/// Judges the cuts of cars that have only just come back onto the track, as at the end of a recording. Those become the events.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_flush(race: Option<&mut Race>) -> TrackspaceResult {
    guard(|| {
        required(race, "race")?.flush();
        Ok(())
    })
}

/// Adds seconds to a car's result. A negative number takes earlier penalties back.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_add_penalty(
    race: Option<&mut Race>,
    row: usize,
    seconds: f64,
) -> TrackspaceResult {
    guard(|| Ok(required(race, "race")?.add_penalty(row, seconds)?))
}

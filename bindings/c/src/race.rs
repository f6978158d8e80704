//! Running a race.

use std::mem::MaybeUninit;

use trackspace::Tracker;
use trackspace::race::{CarSize, Race};

use crate::memory::{create, put, required};
use crate::outcome::{TrackspaceResult, guard};
use crate::rules::{self, TrackspaceRaceRules, trackspace_race_rules};
use crate::track::TrackspaceSection;
use crate::tracker::{TrackspaceCar, TrackspaceHint, hint_of};
use crate::vectors::{self, TrackspaceVectors};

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

//! Saving and restoring a race.

use std::mem::MaybeUninit;

use trackspace::race::{Race, Snapshot};

use crate::support::memory::{create, input, list, required};
use crate::support::outcome::{TrackspaceResult, guard};

/// A copy of all that changes in a race.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_snapshot_new(
    race: Option<&Race>,
    snapshot: Option<&mut MaybeUninit<Option<Box<Snapshot>>>>,
) -> TrackspaceResult {
    guard(|| create(snapshot, "snapshot", || Ok(required(race, "race")?.snapshot())))
}

/// Frees a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_snapshot_free(snapshot: Option<Box<Snapshot>>) {
    drop(snapshot);
}

/// Overwrites a snapshot with the race's state, reusing its memory: cheap enough for every tick.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_snapshot(
    race: Option<&Race>,
    snapshot: Option<&mut Snapshot>,
) -> TrackspaceResult {
    guard(|| {
        required(race, "race")?.snapshot_into(required(snapshot, "snapshot")?);
        Ok(())
    })
}

/// Goes back to a snapshot. The same positions then give the same results again.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_restore(
    race: Option<&mut Race>,
    snapshot: Option<&Snapshot>,
) -> TrackspaceResult {
    guard(|| Ok(required(race, "race")?.restore(required(snapshot, "snapshot")?)?))
}

/// The race's state as bytes, which any process, language and later release can restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_race_to_bytes(
    race: Option<&Race>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let saved = required(race, "race")?.to_bytes();
        // SAFETY: the caller has that much room.
        unsafe { list(saved.iter().copied(), saved.len(), (bytes, capacity, count), "bytes") }
    })
}

/// Takes such a state, in a race on the same track with the same rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_race_restore_bytes(
    race: Option<&mut Race>,
    bytes: *const u8,
    count: usize,
) -> TrackspaceResult {
    // SAFETY: the caller passes that many bytes.
    guard(|| Ok(required(race, "race")?.restore_bytes(unsafe { input(bytes, count, "bytes") }?)?))
}

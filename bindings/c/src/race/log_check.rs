//! Whether recorded positions fit their track.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use trackspace::race::{LogCheck, LogWarningKind};
use trackspace::{Track, Tracker};

use crate::support::memory::{create, give_text, list, required};
use crate::support::outcome::{Failure, TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};

/// What is implausible about a log. Show the text of a kind that you do not know.
#[repr(C)]
pub enum TrackspaceLogWarning {
    Other = 0,
    /// It has no rows, or most have no position.
    NoPositions = 1,
    /// It is nowhere near the track.
    FarAway = 2,
    /// It is much larger or smaller than the track.
    OtherScale = 3,
    /// It is mostly beside the road.
    OffRoad = 4,
    /// It is over the road, but too high or too low.
    Heights = 5,
    /// It runs against the track's direction.
    Backwards = 6,
    /// One car has several positions at one time, or jumps to and fro.
    TwoPlaces = 7,
    /// Its times cannot be seconds.
    NotSeconds = 8,
}

impl From<LogWarningKind> for TrackspaceLogWarning {
    fn from(kind: LogWarningKind) -> Self {
        match kind {
            LogWarningKind::NoPositions => Self::NoPositions,
            LogWarningKind::FarAway => Self::FarAway,
            LogWarningKind::OtherScale => Self::OtherScale,
            LogWarningKind::OffRoad => Self::OffRoad,
            LogWarningKind::Heights => Self::Heights,
            LogWarningKind::Backwards => Self::Backwards,
            LogWarningKind::TwoPlaces => Self::TwoPlaces,
            LogWarningKind::NotSeconds => Self::NotSeconds,
            _ => Self::Other,
        }
    }
}

/// A check that a log lies on this track, at the same scale and in the same direction, with times in seconds.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_log_check_new(
    track: Option<&Track>,
    check: Option<&mut MaybeUninit<Option<Box<LogCheck>>>>,
) -> TrackspaceResult {
    guard(|| create(check, "check", || Ok(LogCheck::new(required(track, "track")?))))
}

/// Frees a check.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_log_check_free(check: Option<Box<LogCheck>>) {
    drop(check);
}

/// Adds the tick that a tracker, or a race's tracker, has just been given: the same positions, and their time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_log_check_add(
    check: Option<&mut LogCheck>,
    tracker: Option<&Tracker>,
    positions: Option<&TrackspaceVectors>,
    time: f64,
) -> TrackspaceResult {
    // SAFETY: the caller describes its memory truly.
    let positions = || unsafe { vectors::read(positions, "positions") };
    guard(|| Ok(required(check, "check")?.add_tick(required(tracker, "tracker")?, positions()?, time)?))
}

/// The kinds of the warnings about the ticks so far. There are none for a log that fits its track.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_log_check_warnings(
    check: Option<&LogCheck>,
    kinds: *mut TrackspaceLogWarning,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let warnings = required(check, "check")?.warnings();
        let each = warnings.iter().map(|warning| warning.kind.into());
        // SAFETY: the caller has that much room.
        unsafe { list(each, warnings.len(), (kinds, capacity, count), "kinds") }
    })
}

/// The text of one of those warnings, numbered from 0, with its final zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_log_check_warning(
    check: Option<&LogCheck>,
    index: usize,
    text: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let missing = || Failure::argument(format!("the check has no warning {index}"));
        let warnings = required(check, "check")?.warnings();
        // SAFETY: the caller has that much room.
        unsafe { give_text(warnings.get(index).ok_or_else(missing)?, text, capacity, count) }
    })
}

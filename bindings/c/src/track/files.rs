//! Saving tracks.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use trackspace::Track;
use trackspace::formats::{TrackFormat, TrackWriter, save_track};

use crate::support::memory::{choose, list, required, text};
use crate::support::outcome::{Failure, TrackspaceResult, guard};

/// What a track can be written as.
#[repr(C)]
#[allow(dead_code, reason = "the constants of the header")]
pub enum TrackspaceFormat {
    /// A .track file: exact, complete and the quickest to load.
    Baked = 0,
    /// A table of gates.
    Csv = 1,
    /// A mesh.
    Obj = 2,
}

/// Writes a .track, .csv or .obj file, as the path's ending says: whole, or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_save(
    track: Option<&Track>,
    path: *const c_char,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller passes a C string.
        save_track(required(track, "track")?, unsafe { text(path, "path") }?).map_err(not_written)
    })
}

/// The contents of such a file. `format` is a `TrackspaceFormat`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_to_bytes(
    track: Option<&Track>,
    format: u32,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let format = choose(format, &[TrackFormat::Baked, TrackFormat::GateCsv, TrackFormat::Obj], "format")?;
        let mut written = Vec::new();
        TrackWriter::new(format).write(required(track, "track")?, &mut written).map_err(not_written)?;
        // SAFETY: the caller has that much room.
        unsafe { list(written.iter().copied(), written.len(), (bytes, capacity, count), "bytes") }
    })
}

fn not_written(cause: impl ToString) -> Failure {
    Failure(TrackspaceResult::NotWritten, cause.to_string())
}

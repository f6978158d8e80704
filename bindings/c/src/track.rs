//! Asking a track.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use trackspace::{RoadSection, Track};

use crate::memory::{fill, list, output, required};
use crate::outcome::{Failure, Outcome, TrackspaceResult, guard};

/// What a track is like.
#[repr(C)]
pub struct TrackspaceTrackInfo {
    /// Of the main road: one lap of a circuit.
    pub length: f64,
    pub segments: usize,
    /// The main road and its branches.
    pub routes: usize,
    /// Repairs and suspicions.
    pub warnings: usize,
    pub closed: bool,
}

/// The road at one `s`.
#[repr(C)]
pub struct TrackspaceSection {
    pub centre: [f64; 3],
    pub left_edge: [f64; 3],
    pub right_edge: [f64; 3],
    /// These three form an orthonormal frame.
    pub forward: [f64; 3],
    pub right: [f64; 3],
    pub up: [f64; 3],
    /// In 1/m, positive to the left.
    pub curvature: f64,
    /// The road has no surface here.
    pub gap: bool,
}

impl From<RoadSection> for TrackspaceSection {
    fn from(section: RoadSection) -> Self {
        let RoadSection { centre, left_edge, right_edge, forward, right, up, curvature, gap, .. } = section;
        Self { centre, left_edge, right_edge, forward, right, up, curvature, gap }
    }
}

fn section_of(track: Option<&Track>, route: usize, s: f64) -> Outcome<RoadSection> {
    let missing = || Failure::argument(format!("the track has no route {route}"));
    required(track, "track")?.section_on(route, s).ok_or_else(missing)
}

/// Like every function that frees, it ignores NULL.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_track_free(track: Option<Box<Track>>) {
    drop(track);
}

/// Describes a track.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_track_info(
    track: Option<&Track>,
    info: Option<&mut MaybeUninit<TrackspaceTrackInfo>>,
) -> TrackspaceResult {
    guard(|| {
        let track = required(track, "track")?;
        required(info, "info")?.write(TrackspaceTrackInfo {
            length: track.length(),
            segments: track.segments(),
            routes: track.routes().len(),
            warnings: track.warnings().len(),
            closed: track.is_closed(),
        });
        Ok(())
    })
}

/// The text of a warning, numbered from 0, with its final zero.
///
/// Like every function with a `capacity` and a `count`, it sets the count even if the room is too small, and
/// gives the count alone for NULL and a capacity of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_warning(
    track: Option<&Track>,
    index: usize,
    text: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let missing = || Failure::argument(format!("the track has no warning {index}"));
        let warning = format!("{}\0", required(track, "track")?.warnings().get(index).ok_or_else(missing)?);
        // SAFETY: the caller has that much room.
        unsafe { list(warning.bytes(), warning.len(), (text.cast(), capacity, count), "text") }
    })
}

/// The road at `s` on a route, of which 0 is the main road.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_track_section(
    track: Option<&Track>,
    route: usize,
    s: f64,
    section: Option<&mut MaybeUninit<TrackspaceSection>>,
) -> TrackspaceResult {
    guard(|| {
        required(section, "section")?.write(section_of(track, route, s)?.into());
        Ok(())
    })
}

/// Writes the three components of the world position that has these coordinates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_place(
    track: Option<&Track>,
    route: usize,
    s: f64,
    v: f64,
    height: f64,
    position: *mut f64,
) -> TrackspaceResult {
    guard(|| {
        let point = section_of(track, route, s)?.at_v(v, height);
        // SAFETY: the caller has room for three numbers.
        fill(unsafe { output(position, 3, 3, "position") }?, point);
        Ok(())
    })
}

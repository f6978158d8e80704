//! Asking a track.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use trackspace::{Gate, Junction, RoadSection, Track, WallSide, outline};

use crate::support::memory::{fill, give_text, input, list, output, put, required, write_all};
use crate::support::outcome::{Failure, Outcome, TrackspaceResult, guard};
use crate::track::build::TrackspaceGate;
use crate::track::edit::{TrackspaceJunction, TrackspaceRoadGap};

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
    required(track, "track")?.section_on(route, s).ok_or_else(|| no_route(route))
}

pub fn no_route(route: usize) -> Failure {
    Failure::argument(format!("the track has no route {route}"))
}

fn having_route(track: Option<&Track>, route: usize) -> Outcome<&Track> {
    Some(required(track, "track")?)
        .filter(|track| route < track.routes().len())
        .ok_or_else(|| no_route(route))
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
        let warning = required(track, "track")?.warnings().get(index).ok_or_else(missing)?;
        // SAFETY: the caller has that much room.
        unsafe { give_text(warning, text, capacity, count) }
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

/// The main road or a branch.
#[repr(C)]
pub struct TrackspaceRoute {
    pub length: f64,
    /// The main road has neither.
    pub fork: TrackspaceJunction,
    pub join: TrackspaceJunction,
}

/// Describes a route.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_track_route(
    track: Option<&Track>,
    route: usize,
    info: Option<&mut MaybeUninit<TrackspaceRoute>>,
) -> TrackspaceResult {
    guard(|| {
        let route = &having_route(track, route)?.routes()[route];
        let convert = |Junction { s, route, .. }| TrackspaceJunction { s, route, present: true };
        let [fork, join] = [route.fork(), route.join()].map(|end| end.map(convert).unwrap_or_default());
        put(info, "info", TrackspaceRoute { length: route.length(), fork, join })
    })
}

/// A route's gates, after any repairs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_gates(
    track: Option<&Track>,
    route: usize,
    gates: *mut TrackspaceGate,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let track = having_route(track, route)?;
        let each = track.gates(route).map(|Gate { left, right, up, .. }| TrackspaceGate {
            left,
            right,
            up: up.unwrap_or_default(),
        });
        // SAFETY: the caller has that much room.
        unsafe { list(each, track.gates(route).count(), (gates, capacity, count), "gates") }
    })
}

/// The gaps of all routes. One that spans the start line may come as two.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_gaps(
    track: Option<&Track>,
    gaps: *mut TrackspaceRoadGap,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let track = required(track, "track")?;
        let on = |route| {
            track.gaps(route).into_iter().map(move |[from_s, to_s]| TrackspaceRoadGap { route, from_s, to_s })
        };
        let all = || (0..track.routes().len()).flat_map(on);
        // SAFETY: the caller has that much room.
        unsafe { list(all(), all().count(), (gaps, capacity, count), "gaps") }
    })
}

/// A point at the foot of a wall.
#[repr(C)]
pub struct TrackspaceWallPoint {
    pub position: [f64; 3],
    /// The road's up vector, along which the wall stands.
    pub up: [f64; 3],
    /// The points of one unbroken wall have the same number, and follow each other.
    pub wall: usize,
    pub route: usize,
    /// -1 on the left edge, +1 on the right, and 0 across the end of a road.
    pub side: i32,
}

/// The boundary of the area that can be driven, where the walls stand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_outline(
    track: Option<&Track>,
    points: *mut TrackspaceWallPoint,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let walls = outline(required(track, "track")?);
        let each = walls.iter().enumerate().flat_map(|(wall, line)| {
            let side = i32::from(line.side == WallSide::Right) - i32::from(line.side == WallSide::Left);
            let point =
                move |(&position, &up)| TrackspaceWallPoint { position, up, wall, route: line.route, side };
            line.points.iter().zip(&line.ups).map(point)
        });
        // SAFETY: the caller has that much room.
        unsafe {
            list(each, walls.iter().map(|line| line.points.len()).sum(), (points, capacity, count), "points")
        }
    })
}

/// For a track that is on Earth, turns a latitude, a longitude and a height into a world position, or with `to_earth` back.
/// Both arrays have three numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_project(
    track: Option<&Track>,
    to_earth: bool,
    from: *const f64,
    to: *mut f64,
) -> TrackspaceResult {
    guard(|| {
        let track = required(track, "track")?;
        let map = track
            .geo_origin()
            .ok_or_else(|| Failure::argument("the track has no place on Earth"))?
            .projection(track.axes());
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let from = input(from.cast::<[f64; 3]>(), 1, "from")?[0];
            write_all(if to_earth { map.to_earth(from) } else { map.to_world(from) }.into_iter(), to, 3, "to")
        }
    })
}

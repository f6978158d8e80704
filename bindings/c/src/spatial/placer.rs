//! From track coordinates to the world.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use trackspace::{Coordinates, Engine, LookAhead, Motion, Placer, Real, RoadFrame, Track};

use crate::support::engine::engine_of;
use crate::support::memory::{choose, create, input, output, required, scratch, through};
use crate::support::options::with;
use crate::support::outcome::{Failure, Outcome, TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspacePrecision, TrackspaceVectors};

/// Track coordinates, in arrays of `count` numbers. All but `s` may be NULL, which stands for 0.
#[repr(C)]
pub struct TrackspaceCoordinates {
    pub count: usize,
    pub s: *const f64,
    /// Give either `v` or the metres to the right.
    pub v: *const c_void,
    pub offset: *const c_void,
    pub height: *const c_void,
    pub route: *const u16,
    /// A `TrackspacePrecision`, for `v`, the offset and the height.
    pub precision: u32,
}

/// A world position, with the road's frame there.
#[repr(C)]
pub struct TrackspaceFrame {
    pub position: [f64; 3],
    pub forward: [f32; 3],
    pub right: [f32; 3],
    pub up: [f32; 3],
    /// From the centre point to each edge.
    pub width_left: f32,
    pub width_right: f32,
    /// In 1/m, positive to the left.
    pub curvature: f32,
}

/// A car's velocity and heading in the road's frame.
#[repr(C)]
pub struct TrackspaceMotion {
    /// Its speeds in the driving direction, to the right, and away from the surface.
    pub along: f32,
    pub across: f32,
    pub vertical: f32,
    /// How fast `s` grows: more than `along` on the inside of a bend.
    pub progress_rate: f32,
    /// From the driving direction to the heading, positive to the left.
    pub heading_error: f32,
}

/// The road at some distance from a car. Points are metres forward, left and up, in the car's own frame.
#[repr(C)]
pub struct TrackspaceLookAhead {
    pub centre: [f32; 3],
    pub left_edge: [f32; 3],
    pub right_edge: [f32; 3],
    /// In 1/m, positive to the left.
    pub curvature: f32,
}

impl From<RoadFrame> for TrackspaceFrame {
    fn from(
        RoadFrame { position, forward, right, up, width_left, width_right, curvature, .. }: RoadFrame,
    ) -> Self {
        Self { position, forward, right, up, width_left, width_right, curvature }
    }
}

impl From<Motion> for TrackspaceMotion {
    fn from(Motion { along, across, vertical, progress_rate, heading_error, .. }: Motion) -> Self {
        Self { along, across, vertical, progress_rate, heading_error }
    }
}

impl From<LookAhead> for TrackspaceLookAhead {
    fn from(LookAhead { centre, left_edge, right_edge, curvature, .. }: LookAhead) -> Self {
        Self { centre, left_edge, right_edge, curvature }
    }
}

impl TrackspaceCoordinates {
    unsafe fn read(&self) -> Outcome<Coordinates<'_>> {
        // SAFETY: passed on from the caller.
        unsafe {
            match choose(
                self.precision,
                &[TrackspacePrecision::Double, TrackspacePrecision::Float],
                "the precision",
            )? {
                TrackspacePrecision::Double => self.typed::<f64>(),
                TrackspacePrecision::Float => self.typed::<f32>(),
            }
        }
    }

    unsafe fn typed<'a, T: Real + 'a>(&'a self) -> Outcome<Coordinates<'a>> {
        if !self.v.is_null() && !self.offset.is_null() {
            return Err(Failure::argument("coordinates have either v or an offset, but these have both"));
        }
        // SAFETY: passed on from the caller.
        unsafe {
            let column = |data: *const c_void, name| {
                (!data.is_null()).then(|| input(data.cast::<T>(), self.count, name)).transpose()
            };
            let at =
                with(Coordinates::new(input(self.s, self.count, "s")?), column(self.v, "v")?, Coordinates::v);
            let at = with(
                with(at, column(self.offset, "offset")?, Coordinates::offset),
                column(self.height, "height")?,
                Coordinates::height,
            );
            Ok(if self.route.is_null() { at } else { at.route(input(self.route, self.count, "route")?) })
        }
    }
}

/// The engine may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_placer_new(
    track: Option<&Track>,
    engine: Option<&Engine>,
    placer: Option<&mut MaybeUninit<Option<Box<Placer>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(placer, "placer", || Ok(Placer::new(required(track, "track")?).with_engine(engine_of(engine))))
    })
}

/// Frees a placer.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_placer_free(placer: Option<Box<Placer>>) {
    drop(placer);
}

/// Writes three numbers for each world position. `capacity` counts positions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_placer_place(
    placer: Option<&Placer>,
    at: Option<&TrackspaceCoordinates>,
    positions: *mut f64,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (placer, at) = (required(placer, "placer")?, required(at, "at")?);
        // SAFETY: the caller describes its memory truly.
        let (slots, at) =
            unsafe { (output(positions.cast::<[f64; 3]>(), capacity, at.count, "positions")?, at.read()?) };
        through(scratch!([f64; 3]), slots, |found| placer.place(at, found))
    })
}

/// The same with the road's frame, widths and curvature.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_placer_frames(
    placer: Option<&Placer>,
    at: Option<&TrackspaceCoordinates>,
    frames: *mut TrackspaceFrame,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (placer, at) = (required(placer, "placer")?, required(at, "at")?);
        // SAFETY: the caller describes its memory truly.
        let (slots, at) = unsafe { (output(frames, capacity, at.count, "frames")?, at.read()?) };
        through(scratch!(RoadFrame), slots, |found| placer.frames(at, found))
    })
}

/// Each world velocity and heading, in the road's frame at its coordinates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_placer_motion(
    placer: Option<&Placer>,
    at: Option<&TrackspaceCoordinates>,
    velocities: Option<&TrackspaceVectors>,
    headings: Option<&TrackspaceVectors>,
    motions: *mut TrackspaceMotion,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (placer, at) = (required(placer, "placer")?, required(at, "at")?);
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let (velocities, headings) =
                (vectors::read(velocities, "velocities")?, vectors::read(headings, "headings")?);
            let (slots, at) = (output(motions, capacity, at.count, "motions")?, at.read()?);
            through(scratch!(Motion), slots, |found| placer.motion(at, velocities, headings, found))
        }
    })
}

/// As `trackspace_tracker_look_ahead`, from any coordinates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_placer_look_ahead(
    placer: Option<&Placer>,
    at: Option<&TrackspaceCoordinates>,
    headings: Option<&TrackspaceVectors>,
    ups: Option<&TrackspaceVectors>,
    distances: *const f64,
    distance_count: usize,
    samples: *mut TrackspaceLookAhead,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (placer, at) = (required(placer, "placer")?, required(at, "at")?);
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let (headings, ups) = (vectors::read(headings, "headings")?, vectors::read_optional(ups, "ups")?);
            let slots = output(samples, capacity, at.count.saturating_mul(distance_count), "samples")?;
            let (at, distances) = (at.read()?, input(distances, distance_count, "distances")?);
            through(scratch!(LookAhead), slots, |found| {
                placer.look_ahead(at, headings, ups, distances, found)
            })
        }
    })
}

//! Frenet coordinates, for planners.

use std::mem::MaybeUninit;

use trackspace::{Frenet, FrenetState, PathState, Track};

use crate::support::memory::{create, input, output, required, scratch, through};
use crate::support::outcome::{TrackspaceResult, guard};

/// A motion along and beside the main road's centreline. Each array has a value and its first two derivatives by time.
#[repr(C)]
pub struct TrackspaceFrenetState {
    pub s: [f64; 3],
    /// To the left, as planners count.
    pub d: [f64; 3],
}

/// The same motion as a point on a path in the world.
#[repr(C)]
pub struct TrackspacePathState {
    pub position: [f64; 3],
    /// From the x axis, anticlockwise as seen from above.
    pub heading: f64,
    pub curvature: f64,
    pub speed: f64,
    pub acceleration: f64,
}

// The engine's own two are `repr(C)` with the same fields, and are public for good, so the caller's are read in place.
const _: () = assert!(
    size_of::<TrackspaceFrenetState>() == size_of::<FrenetState>()
        && size_of::<TrackspacePathState>() == size_of::<PathState>()
);

impl From<FrenetState> for TrackspaceFrenetState {
    fn from(FrenetState { s, d }: FrenetState) -> Self {
        Self { s, d }
    }
}

impl From<PathState> for TrackspacePathState {
    fn from(PathState { position, heading, curvature, speed, acceleration }: PathState) -> Self {
        Self { position, heading, curvature, speed, acceleration }
    }
}

/// For a track's main road.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_frenet_new(
    track: Option<&Track>,
    frenet: Option<&mut MaybeUninit<Option<Box<Frenet>>>>,
) -> TrackspaceResult {
    guard(|| create(frenet, "frenet", || Ok(Frenet::new(required(track, "track")?))))
}

/// Frees what converts Frenet coordinates.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_frenet_free(frenet: Option<Box<Frenet>>) {
    drop(frenet);
}

/// Writes one point of the path for each state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_frenet_to_world(
    frenet: Option<&Frenet>,
    states: *const TrackspaceFrenetState,
    count: usize,
    path: *mut TrackspacePathState,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let frenet = required(frenet, "frenet")?;
        // SAFETY: the caller describes its memory truly.
        let (states, slots) =
            unsafe { (input(states.cast(), count, "states")?, output(path, capacity, count, "path")?) };
        through(scratch!(PathState), slots, |found| {
            frenet.to_world(states, found);
            Ok(())
        })
    })
}

/// The reverse. Where the road passes a point twice the heading decides, or unless it is NULL `near`, an `s` for each point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_frenet_from_world(
    frenet: Option<&mut Frenet>,
    path: *const TrackspacePathState,
    count: usize,
    near: *const f64,
    states: *mut TrackspaceFrenetState,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let frenet = required(frenet, "frenet")?;
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let (path, near) = (
                input(path.cast(), count, "path")?,
                (!near.is_null()).then(|| input(near, count, "near")).transpose()?,
            );
            through(scratch!(FrenetState), output(states, capacity, count, "states")?, |found| {
                frenet.from_world(path, near, found)
            })
        }
    })
}

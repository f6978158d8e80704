//! The road around the cars of a tracker or a batch, at their latest fixes.

use trackspace::{BatchCars, LookAhead, Motion, Placer, RoadFrame, Tracker};

use crate::batch::races::Batch;
use crate::spatial::placer::{TrackspaceFrame, TrackspaceLookAhead, TrackspaceMotion};
use crate::support::memory::{input, output, required, scratch, through};
use crate::support::outcome::{Failure, Outcome, TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};

/// The cars of a tracker, which may be a race's, or those of all races of a batch. The other pointer is NULL.
#[repr(C)]
pub struct TrackspaceCars<'a> {
    pub tracker: Option<&'a Tracker>,
    pub batch: Option<&'a Batch>,
}

#[derive(Clone, Copy)]
pub enum Cars<'a> {
    Tracked(&'a Tracker),
    InBatch(BatchCars<'a>),
}

impl<'a> Cars<'a> {
    pub fn read(cars: Option<&TrackspaceCars<'a>>) -> Outcome<Self> {
        match *required(cars, "cars")? {
            TrackspaceCars { tracker: None, batch: Some(batch) } => Ok(Self::InBatch(batch.cars())),
            TrackspaceCars { tracker, batch: None } => {
                required(tracker, "the cars' tracker").map(Self::Tracked)
            }
            _ => Err(Failure::argument("cars are those of either a tracker or a batch, but both are given")),
        }
    }

    pub fn rows(self) -> usize {
        match self {
            Self::Tracked(tracker) => tracker.rows(),
            Self::InBatch(cars) => cars.rows(),
        }
    }
}

fn placer_for(tracker: &Tracker) -> Placer {
    Placer::new(tracker.track()).with_engine(tracker.engine().clone())
}

/// The road's frame at every row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_cars_frames(
    cars: Option<&TrackspaceCars>,
    frames: *mut TrackspaceFrame,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let cars = Cars::read(cars)?;
        // SAFETY: the caller has that much room.
        let slots = unsafe { output(frames, capacity, cars.rows(), "frames") }?;
        through(scratch!(RoadFrame), slots, |found| match cars {
            Cars::Tracked(tracker) => placer_for(tracker).frames(tracker.fixes(), found),
            Cars::InBatch(cars) => cars.frames(found),
        })
    })
}

/// Every row's world velocity and heading, in the road's frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_cars_motion(
    cars: Option<&TrackspaceCars>,
    velocities: Option<&TrackspaceVectors>,
    headings: Option<&TrackspaceVectors>,
    motions: *mut TrackspaceMotion,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let cars = Cars::read(cars)?;
        // SAFETY: the caller describes its memory truly.
        let (velocities, headings, slots) = unsafe {
            (
                vectors::read(velocities, "velocities")?,
                vectors::read(headings, "headings")?,
                output(motions, capacity, cars.rows(), "motions")?,
            )
        };
        through(scratch!(Motion), slots, |found| match cars {
            Cars::Tracked(tracker) => {
                placer_for(tracker).motion(tracker.fixes(), velocities, headings, found)
            }
            Cars::InBatch(cars) => cars.motion(velocities, headings, found),
        })
    })
}

/// Writes the road at each distance ahead of each row's latest fix: all samples of the first row, then those
/// of the second, and so on. If `ups` is NULL, the cars have the road's up vector.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_cars_look_ahead(
    cars: Option<&TrackspaceCars>,
    headings: Option<&TrackspaceVectors>,
    ups: Option<&TrackspaceVectors>,
    distances: *const f64,
    distance_count: usize,
    samples: *mut TrackspaceLookAhead,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let cars = Cars::read(cars)?;
        // SAFETY: the caller describes its memory truly.
        let (headings, ups, distances, slots) = unsafe {
            (
                vectors::read(headings, "headings")?,
                vectors::read_optional(ups, "ups")?,
                input(distances, distance_count, "distances")?,
                output(samples, capacity, cars.rows().saturating_mul(distance_count), "samples")?,
            )
        };
        through(scratch!(LookAhead), slots, |found| match cars {
            Cars::Tracked(tracker) => {
                placer_for(tracker).look_ahead(tracker.fixes(), headings, ups, distances, found)
            }
            Cars::InBatch(cars) => cars.look_ahead(headings, ups, distances, found),
        })
    })
}

/// The same for the cars of a tracker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_tracker_look_ahead(
    tracker: Option<&Tracker>,
    headings: Option<&TrackspaceVectors>,
    ups: Option<&TrackspaceVectors>,
    distances: *const f64,
    distance_count: usize,
    samples: *mut TrackspaceLookAhead,
    capacity: usize,
) -> TrackspaceResult {
    let cars = TrackspaceCars { tracker, batch: None };
    // SAFETY: passed on from the caller.
    unsafe {
        trackspace_cars_look_ahead(Some(&cars), headings, ups, distances, distance_count, samples, capacity)
    }
}

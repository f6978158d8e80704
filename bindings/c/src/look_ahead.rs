//! The road ahead of each car.

use std::cell::RefCell;

use trackspace::{LookAhead, Placer, Tracker};

use crate::memory::{fill, input, output, required};
use crate::outcome::{TrackspaceResult, guard};
use crate::vectors::{self, TrackspaceVectors};

/// The road at some distance from a car. Points are metres forward, left and up, in the car's own frame.
#[repr(C)]
pub struct TrackspaceLookAhead {
    pub centre: [f32; 3],
    pub left_edge: [f32; 3],
    pub right_edge: [f32; 3],
    /// In 1/m, positive to the left.
    pub curvature: f32,
}

thread_local! {
    /// Kept, so that a steady tick allocates nothing.
    static SAMPLES: RefCell<Vec<LookAhead>> = const { RefCell::new(Vec::new()) };
}

/// Writes the road at each distance ahead of each row's latest fix: all samples of the first row, then those
/// of the second, and so on. If `ups` is NULL, the cars have the road's up vector.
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
    guard(|| {
        let tracker = required(tracker, "tracker")?;
        // SAFETY: the caller describes its memory truly.
        let (headings, ups, distances, slots) = unsafe {
            (
                vectors::read(headings, "headings")?,
                ups.map(|ups| vectors::read(Some(ups), "ups")).transpose()?,
                input(distances, distance_count, "distances")?,
                output(samples, capacity, tracker.rows().saturating_mul(distance_count), "samples")?,
            )
        };
        let placer = Placer::new(tracker.track()).with_engine(tracker.engine().clone());
        SAMPLES.with_borrow_mut(|found| {
            placer.look_ahead(tracker.fixes(), headings, ups, distances, found)?;
            let convert = |&LookAhead { centre, left_edge, right_edge, curvature, .. }: &LookAhead| {
                TrackspaceLookAhead { centre, left_edge, right_edge, curvature }
            };
            fill(slots, found.iter().map(convert));
            Ok(())
        })
    })
}

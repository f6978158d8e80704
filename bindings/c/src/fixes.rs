//! A tracker's results, as structures or as columns.

use trackspace::{Fix, Status, Tracker};

use crate::memory::{fill, output, required};
use crate::outcome::{Outcome, TrackspaceResult, guard};

/// Whether a position is on the road.
#[repr(C)]
pub enum TrackspaceStatus {
    On = 0,
    /// The coordinates still refer to the car's own stretch of road.
    Off = 1,
    /// The position is not finite, so the car keeps its last coordinates; or the row has no fix.
    Invalid = 2,
}

/// Where one car is.
#[repr(C)]
pub struct TrackspaceFix {
    /// From the start line.
    pub s: f64,
    /// `s / length`.
    pub u: f64,
    /// `length - s`.
    pub remaining: f64,
    /// `s` unwrapped over laps; negative behind the start line.
    pub progress: f64,
    /// The change in progress since the last fix; 0 after a reset or a teleport.
    pub step: f32,
    /// -1 at the left edge, +1 at the right.
    pub v: f32,
    /// To the right of the centre point.
    pub offset: f32,
    /// Along the road's own up vector.
    pub height: f32,
    /// To each edge; negative once past it.
    pub left: f32,
    pub right: f32,
    pub status: TrackspaceStatus,
    /// 0 on the main road, else the branch's number.
    pub route: u16,
    /// It was moved to another stretch on this tick.
    pub relocated: bool,
}

/// Where to put each field of `TrackspaceFix`, for every row. Those that are NULL are left out.
#[repr(C)]
pub struct TrackspaceColumns {
    pub s: *mut f64,
    pub progress: *mut f64,
    pub step: *mut f32,
    pub v: *mut f32,
    pub offset: *mut f32,
    pub height: *mut f32,
    pub left: *mut f32,
    pub right: *mut f32,
    pub route: *mut u16,
    /// A `TrackspaceStatus` in each byte.
    pub status: *mut u8,
    pub relocated: *mut bool,
}

impl From<Fix> for TrackspaceFix {
    fn from(fix: Fix) -> Self {
        let Fix { s, u, remaining, progress, relocated, .. } = fix;
        // The tracker keeps these as f32, so nothing is lost.
        let [step, v, offset, height, left, right] =
            [fix.step, fix.v, fix.offset, fix.height, fix.left, fix.right].map(|metres| metres as f32);
        let status = match fix.status {
            Status::On => TrackspaceStatus::On,
            Status::Off => TrackspaceStatus::Off,
            _ => TrackspaceStatus::Invalid,
        };
        Self {
            s,
            u,
            remaining,
            progress,
            step,
            v,
            offset,
            height,
            left,
            right,
            status,
            route: fix.route as u16,
            relocated,
        }
    }
}

/// Writes the latest fix of every row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_tracker_fixes(
    tracker: Option<&Tracker>,
    fixes: *mut TrackspaceFix,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let latest = required(tracker, "tracker")?.fixes();
        // SAFETY: the caller has that much room.
        fill(unsafe { output(fixes, capacity, latest.len(), "fixes") }?, latest.iter().map(Into::into));
        Ok(())
    })
}

/// Writes some fields of the latest fixes, each into an array with room for `capacity` rows. This is the
/// quicker way for large batches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_tracker_columns(
    tracker: Option<&Tracker>,
    columns: Option<&TrackspaceColumns>,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (fixes, to) = (required(tracker, "tracker")?.fixes(), required(columns, "columns")?);
        let singles = [
            (to.step, fixes.step()),
            (to.v, fixes.v()),
            (to.offset, fixes.offset()),
            (to.height, fixes.height()),
            (to.left, fixes.left()),
            (to.right, fixes.right()),
        ];
        // SAFETY: the caller has that much room in each column.
        unsafe {
            copy(fixes.s(), to.s, capacity, |s| s)?;
            copy(fixes.progress(), to.progress, capacity, |progress| progress)?;
            singles
                .into_iter()
                .try_for_each(|(column, values)| copy(values, column, capacity, |value| value))?;
            copy(fixes.route(), to.route, capacity, |route| route)?;
            copy(fixes.status(), to.status, capacity, |status| status as u8)?;
            copy(fixes.transition(), to.relocated, capacity, |transition| transition.is_relocation())
        }
    })
}

unsafe fn copy<T: Copy, U>(
    values: &[T],
    column: *mut U,
    capacity: usize,
    convert: impl Fn(T) -> U,
) -> Outcome {
    if !column.is_null() {
        // SAFETY: passed on from the caller.
        fill(
            unsafe { output(column, capacity, values.len(), "a column") }?,
            values.iter().copied().map(convert),
        );
    }
    Ok(())
}

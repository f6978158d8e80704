//! A tracker's results, as structures or as columns.

use trackspace::{Fix, Fixes, Status, Tracker};

use crate::support::memory::{optional_output, required, write_all};
use crate::support::outcome::{Outcome, TrackspaceResult, guard};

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
    // SAFETY: the caller has that much room.
    guard(|| unsafe { write_fixes(required(tracker, "tracker")?.fixes(), fixes, capacity) })
}

/// Writes some fields of the latest fixes, each into an array with room for `capacity` rows. This is the
/// quicker way for large batches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_tracker_columns(
    tracker: Option<&Tracker>,
    columns: Option<&TrackspaceColumns>,
    capacity: usize,
) -> TrackspaceResult {
    // SAFETY: the caller has that much room.
    guard(|| unsafe {
        write_columns(required(tracker, "tracker")?.fixes(), required(columns, "columns")?, capacity)
    })
}

/// # Safety
/// There is room for `capacity` fixes.
pub unsafe fn write_fixes(fixes: &Fixes, to: *mut TrackspaceFix, capacity: usize) -> Outcome {
    // SAFETY: passed on from the caller.
    unsafe { write_all(fixes.iter().map(Into::into), to, capacity, "fixes") }
}

/// # Safety
/// Each column that is not null has room for `capacity` rows.
pub unsafe fn write_columns(fixes: &Fixes, to: &TrackspaceColumns, capacity: usize) -> Outcome {
    let singles = [
        (to.step, fixes.step()),
        (to.v, fixes.v()),
        (to.offset, fixes.offset()),
        (to.height, fixes.height()),
        (to.left, fixes.left()),
        (to.right, fixes.right()),
    ];
    // SAFETY: passed on from the caller.
    unsafe {
        optional_output(fixes.s().iter().copied(), to.s, capacity)?;
        optional_output(fixes.progress().iter().copied(), to.progress, capacity)?;
        for (column, values) in singles {
            optional_output(values.iter().copied(), column, capacity)?;
        }
        optional_output(fixes.route().iter().copied(), to.route, capacity)?;
        optional_output(fixes.status().iter().map(|&status| status as u8), to.status, capacity)?;
        optional_output(fixes.transition().iter().map(|step| step.is_relocation()), to.relocated, capacity)
    }
}

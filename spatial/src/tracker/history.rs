//! What the tracker remembers about each car.

use ultraviolet::DVec3;

use crate::Hint;

/// The guess of a car that must take the scalar path: new, invalid, reset, absent, or past an open end.
pub const NO_GUESS: i32 = -1;
/// The `other_cell` of a car that is on no other stretch.
pub const NO_CELL: u32 = u32::MAX;

/// What is known of a car's last position. The wide path reads it only for cars that are or were off the road.
#[derive(Clone, Copy, Debug)]
pub enum LastFix {
    /// The row has no car.
    Vacant,
    /// Its next position is looked up afresh, on the lap that brings its progress nearest to `near`.
    Unplaced { hint: Hint, near: f64 },
    /// Its last position follows from its coordinates.
    OnRoad,
    /// It is off the road, or its position has been invalid.
    Stored(StoredPosition),
}

/// Packed, so that it shares 40 bytes with the tag.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub struct StoredPosition {
    /// The last finite position, in the internal axes.
    pub position: [f64; 3],
    /// Seconds for which the position has been invalid since.
    pub unseen: f32,
    /// Where that position is on the road of another stretch, or `NO_CELL`.
    pub other_cell: u32,
    /// Net metres travelled along that stretch.
    pub travelled: f32,
}

impl LastFix {
    /// After a fix at this position.
    #[inline(always)]
    pub fn of(is_on: bool, position: DVec3) -> Self {
        if is_on { Self::OnRoad } else { Self::Stored(StoredPosition::new(position)) }
    }
}

impl StoredPosition {
    #[inline(always)]
    pub fn new(position: DVec3) -> Self {
        Self { position: position.into(), unseen: 0.0, other_cell: NO_CELL, travelled: 0.0 }
    }
}

trackspace_core::columns! {
    pub struct History, HistoryMut {
        /// The cell of the last fix.
        cell: i32 = 0,
        /// The cell expected next, or `NO_GUESS`. It only saves time.
        guess: i32 = NO_GUESS,
        /// Whole laps between the gate table's `s` and the progress.
        laps: i32 = 0,
        last: LastFix = LastFix::Vacant,
    }
}

//! The positions and time steps of a tick.

use crate::Vectors;

/// The input of a tick, for one piece.
pub struct Batch<'a> {
    pub positions: &'a Vectors<'a>,
    /// The row of the batch at which the scalar's columns begin.
    pub first: usize,
    pub seconds: Seconds<'a>,
}

impl Batch<'_> {
    pub fn seconds_of(&self, row: usize) -> f64 {
        self.seconds.each.get(self.first + row).copied().unwrap_or(self.seconds.least)
    }
}

/// The time since each car's last position.
#[derive(Clone, Copy)]
pub struct Seconds<'a> {
    pub least: f64,
    /// Empty if all have the least.
    pub each: &'a [f64],
}

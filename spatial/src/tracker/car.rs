//! A car as the caller describes it.

use crate::Hint;

/// A car that is about to join a [`Tracker`](crate::Tracker).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Car {
    pub(super) key: u64,
    pub(super) group: u32,
    pub(super) start: Option<f64>,
    pub(super) hint: Hint,
}

impl Car {
    /// A car with a key of the caller's choice, which no other car of the tracker may have.
    /// Keys break ties and order digests, so that results do not depend on rows.
    pub fn new(key: u64) -> Self {
        Self { key, group: 0, start: None, hint: Hint::none() }
    }

    /// The race that it is in; 0 by default. Cars of different groups never meet.
    pub fn group(self, group: u32) -> Self {
        Self { group, ..self }
    }

    /// Roughly the progress that it starts with, which chooses its lap and serves as a hint for `s`.
    /// By default its first fix lies within half a lap of the start line.
    pub fn start(self, progress: f64) -> Self {
        Self { start: Some(progress), ..self }
    }

    /// Helps its first fix.
    pub fn hint(self, hint: Hint) -> Self {
        Self { hint, ..self }
    }
}

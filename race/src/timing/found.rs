//! What timing finds on one thread, for the stages after it.

use ultraviolet::DVec3;

use crate::event::Event;

/// A crossing of the line that may bring out the chequered flag.
#[derive(Clone, Copy, Debug)]
pub struct LapEnd {
    pub row: usize,
    pub time: f64,
    pub laps: u32,
    /// It completes the race's laps. Any other is after the race's duration.
    pub is_last: bool,
}

/// A car's position at a time on its clock.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// In the internal axes.
    pub position: DVec3,
    /// It has no height.
    pub is_flat: bool,
    pub time: f64,
}

/// A car that begins a new run in this tick, and has not been timed in it yet.
#[derive(Clone, Copy, Debug)]
pub struct RunStart {
    pub row: usize,
    pub at_start: Reading,
    pub now: Reading,
}

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub events: Vec<Event>,
    /// The rows whose place in the race did not change by driving, or which had none.
    pub jumped: Vec<u32>,
    /// The rows that have their first position.
    pub placed: Vec<u32>,
    pub lap_ends: Vec<LapEnd>,
    pub run_starts: Vec<RunStart>,
}

impl Found {
    pub fn append(&mut self, other: &mut Self) {
        self.events.append(&mut other.events);
        self.jumped.append(&mut other.jumped);
        self.placed.append(&mut other.placed);
        self.lap_ends.append(&mut other.lap_ends);
        self.run_starts.append(&mut other.run_starts);
    }
}

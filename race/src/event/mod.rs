//! What happens in a race.

mod kind;

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use trackspace_spatial::Tracker;

pub use kind::{EventKind, EventSet};

/// A completed lap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lap {
    /// From 1.
    pub number: u32,
    /// From line to line.
    pub seconds: f64,
    /// Whether the car drove all of it inside the track limits, with no cut, teleport, reset or missed gate.
    pub clean: bool,
    /// Whether the car joined partway round, so that the time is not that of a whole lap.
    pub partial: bool,
}

/// What an event says beyond its kind. Laps, sectors, checkpoints and speed limits are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Detail {
    /// Nothing more.
    None,
    /// A completed lap, or a void one.
    Lap(Lap),
    /// A completed sector.
    #[non_exhaustive]
    Sector {
        /// The lap that it belongs to.
        lap: u32,
        /// Which sector.
        sector: usize,
        /// How long it took.
        seconds: f64,
    },
    /// A cut.
    #[non_exhaustive]
    Cut {
        /// The road's metres less the metres driven.
        gained: f64,
    },
    /// A teleport.
    #[non_exhaustive]
    Teleport {
        /// The change in progress, the shorter way round.
        jump: f64,
    },
    /// A change of route, to that of the event.
    #[non_exhaustive]
    Route {
        /// The route that the car left.
        from: usize,
    },
    /// An overtake.
    #[non_exhaustive]
    Overtake {
        /// The row of the car that was passed.
        row: usize,
        /// Its key.
        key: u64,
    },
    /// A missed checkpoint.
    #[non_exhaustive]
    GateMissed {
        /// Which checkpoint.
        gate: usize,
    },
    /// A broken speed limit.
    #[non_exhaustive]
    Speeding {
        /// Which speed limit.
        limit: usize,
        /// The car's speed, in m/s.
        speed: f64,
    },
    /// A time penalty.
    #[non_exhaustive]
    Penalty {
        /// The time that is added to the car's result.
        seconds: f64,
    },
    /// A contact with another car, which has an event of its own.
    #[non_exhaustive]
    Contact {
        /// The other car's row.
        row: usize,
        /// Its key.
        key: u64,
        /// The m/s at which the two closed.
        speed: f64,
    },
    /// A contact with an obstacle.
    #[non_exhaustive]
    Obstacle {
        /// Its place in the simulation's list, from 0.
        index: usize,
        /// The m/s at which the car closed on it.
        speed: f64,
    },
    /// A hit on a wall.
    #[non_exhaustive]
    Wall {
        /// Whether the wall is on the left of the road.
        is_left: bool,
        /// The m/s at which the car closed on it.
        speed: f64,
    },
}

/// Makes a [`Detail::Contact`], which only these crates may.
pub fn contact_detail(row: usize, key: u64, speed: f64) -> Detail {
    Detail::Contact { row, key, speed }
}

/// Makes a [`Detail::Obstacle`].
pub fn obstacle_detail(index: usize, speed: f64) -> Detail {
    Detail::Obstacle { index, speed }
}

/// Makes a [`Detail::Wall`].
pub fn wall_detail(is_left: bool, speed: f64) -> Detail {
    Detail::Wall { is_left, speed }
}

/// Something that happened to a car. Events are in order of time, then of key, then of kind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// On the race's clock, interpolated inside the tick.
    pub time: f64,
    /// The car's row.
    pub row: usize,
    /// The car's key.
    pub key: u64,
    /// The car's route at the end of the tick.
    pub route: usize,
    /// What happened.
    pub kind: EventKind,
    /// The particulars.
    pub detail: Detail,
}

impl Event {
    pub(crate) fn new(tracker: &Tracker, row: usize, time: f64, kind: EventKind, detail: Detail) -> Self {
        let route = usize::from(tracker.fixes().route()[row]);
        Self { time, row, key: tracker.keys()[row], route, kind, detail }
    }

    /// The same event where the rows have other numbers.
    pub(crate) fn with_rows(mut self, renumber: impl Fn(usize) -> usize) -> Self {
        if let Detail::Overtake { row, .. } | Detail::Contact { row, .. } = &mut self.detail {
            *row = renumber(*row);
        }
        Self { row: renumber(self.row), ..self }
    }

    /// The order of one race's events, which depends neither on rows nor on threads.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let tie_break = |event: &Self| (event.key, event.kind, event.detail.tie_break());
        self.time.total_cmp(&other.time).then_with(|| tie_break(self).cmp(&tie_break(other)))
    }
}

impl Detail {
    /// Tells apart one car's events of one kind at one time.
    fn tie_break(&self) -> u64 {
        match *self {
            Self::Lap(lap) => lap.number.into(),
            Self::Sector { lap, sector, .. } => u64::from(lap) << 32 | sector as u64,
            Self::Overtake { key, .. } | Self::Contact { key, .. } => key,
            Self::Obstacle { index, .. } => 1 << 63 | index as u64,
            Self::GateMissed { gate: number } | Self::Speeding { limit: number, .. } => number as u64,
            Self::Cut { gained: amount } | Self::Penalty { seconds: amount } => amount.to_bits(),
            _ => 0,
        }
    }
}

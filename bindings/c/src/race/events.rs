//! What happened in a tick.

use std::mem::MaybeUninit;

use trackspace::race::{Detail, Event, EventKind, Race};

use crate::support::memory::{list, required};
use crate::support::outcome::{TrackspaceResult, guard};

/// The kind of an event, with what its `number` and `value` mean. Skip kinds that you do not know.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum TrackspaceEventKind {
    Other = 0,
    /// The value is the change in progress.
    Teleport = 1,
    /// The number is the route that the car left.
    Route = 2,
    OffTrack = 3,
    Rejoin = 4,
    /// The value is the metres gained.
    Cut = 5,
    WrongWay = 6,
    /// The number is the checkpoint's, from 1.
    GateMissed = 7,
    /// The number is the sector's, from 1, and the value is its time.
    Sector = 8,
    /// The number is the lap's, from 1, and the value is its time.
    Lap = 9,
    Finish = 10,
    /// The number is the key of the car that was passed.
    Overtake = 11,
    Disqualified = 12,
    /// A lap that does not count. The number and the value are as for a lap.
    VoidLap = 13,
    /// The number is the speed limit's, from 1, and the value is the car's speed.
    Speeding = 14,
    /// The value is the seconds that were added to its result.
    Penalty = 15,
    /// With another car, in a simulation. The number is that car's key, and the value is the speed at which they closed.
    Contact = 16,
    /// The number is 0 for the left wall and 1 for the right, and the value is the speed at which the car closed on it.
    Wall = 17,
    /// A contact with an obstacle, whose number this has, and the same value.
    Obstacle = 18,
}

/// Something that happened to a car.
#[repr(C)]
pub struct TrackspaceEvent {
    /// On the race's clock, interpolated inside the tick.
    pub time: f64,
    pub key: u64,
    pub row: usize,
    pub kind: TrackspaceEventKind,
    /// The car's route at the end of the tick.
    pub route: u32,
    /// These two depend on the kind, and are else 0.
    pub number: u64,
    pub value: f64,
}

macro_rules! same_kinds {
    ($($kind:ident),*) => {
        pub const EVENT_KINDS: &[(EventKind, TrackspaceEventKind)] = &[$((EventKind::$kind, TrackspaceEventKind::$kind)),*];
    };
}
same_kinds!(
    Teleport,
    Route,
    OffTrack,
    Rejoin,
    Cut,
    WrongWay,
    GateMissed,
    Sector,
    Lap,
    Finish,
    Overtake,
    Disqualified,
    VoidLap,
    Speeding,
    Penalty,
    Contact,
    Wall
);

impl From<&Event> for TrackspaceEvent {
    fn from(event: &Event) -> Self {
        let kind = match event.detail {
            Detail::Obstacle { .. } => TrackspaceEventKind::Obstacle,
            _ => EVENT_KINDS
                .iter()
                .find(|pair| pair.0 == event.kind)
                .map_or(TrackspaceEventKind::Other, |pair| pair.1),
        };
        let (number, value) = match event.detail {
            Detail::Lap(lap) => (lap.number.into(), lap.seconds),
            Detail::Sector { sector, seconds, .. } => (sector as u64, seconds),
            Detail::Cut { gained: metres, .. } | Detail::Teleport { jump: metres, .. } => (0, metres),
            Detail::Route { from: number, .. } | Detail::GateMissed { gate: number, .. } => {
                (number as u64, 0.0)
            }
            Detail::Overtake { key, .. } => (key, 0.0),
            Detail::Speeding { limit: number, speed, .. } | Detail::Obstacle { index: number, speed, .. } => {
                (number as u64, speed)
            }
            Detail::Penalty { seconds, .. } => (0, seconds),
            Detail::Contact { key, speed, .. } => (key, speed),
            Detail::Wall { is_left, speed, .. } => ((!is_left).into(), speed),
            _ => (0, 0.0),
        };
        Self {
            time: event.time,
            key: event.key,
            row: event.row,
            kind,
            route: event.route as u32,
            number,
            value,
        }
    }
}

/// The events of the last tick, in order of time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_race_events(
    race: Option<&Race>,
    events: *mut TrackspaceEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let latest = required(race, "race")?.events();
        // SAFETY: the caller has that much room.
        unsafe { list(latest.iter().map(Into::into), latest.len(), (events, capacity, count), "events") }
    })
}

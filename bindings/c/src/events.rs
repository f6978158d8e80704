//! What happened in a tick.

use std::mem::MaybeUninit;

use trackspace::race::{Detail, Event, EventKind, Race};

use crate::memory::{list, required};
use crate::outcome::{TrackspaceResult, guard};

/// The kind of an event, with what its `number` and `value` mean. Skip kinds that you do not know.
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

impl From<&Event> for TrackspaceEvent {
    fn from(event: &Event) -> Self {
        macro_rules! same_kind {
            ($($kind:ident),*) => {
                match event.kind {
                    $(EventKind::$kind => TrackspaceEventKind::$kind,)*
                    _ => TrackspaceEventKind::Other,
                }
            };
        }
        let kind = same_kind!(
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
            Disqualified
        );
        let (number, value) = match event.detail {
            Detail::Lap(lap) => (lap.number.into(), lap.seconds),
            Detail::Sector { sector, seconds, .. } => (sector as u64, seconds),
            Detail::Cut { gained: metres, .. } | Detail::Teleport { jump: metres, .. } => (0, metres),
            Detail::Route { from: number, .. } | Detail::GateMissed { gate: number, .. } => {
                (number as u64, 0.0)
            }
            Detail::Overtake { key, .. } => (key, 0.0),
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

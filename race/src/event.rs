//! What happens in a race.

use std::fmt;
use std::str::FromStr;

use trackspace_core::UnknownName;
use trackspace_core::internal::choose_name;
use trackspace_spatial::Tracker;

use crate::Lap;

/// Room for events beyond one per car. A tick with still more enlarges the list.
pub const SPARE_EVENTS: usize = 512;

/// The kind of an [`Event`]. Of one car's events at one time, the kind listed first comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// The car made a step too long to have been driven.
    Teleport,
    /// It changed to another route.
    Route,
    /// It passed the track limits.
    OffTrack,
    /// It came back inside them.
    Rejoin,
    /// It gained distance by leaving the track.
    Cut,
    /// It has gone backwards for some way.
    WrongWay,
    /// It passed the `s` of a checkpoint, but not through it.
    GateMissed,
    /// It completed a sector.
    Sector,
    /// It completed a lap.
    Lap,
    /// It completed the race.
    Finish,
    /// It passed another car in the race order.
    Overtake,
    /// The scoring rule put it out of the race.
    Disqualified,
}

impl EventKind {
    const ALL: [Self; 12] = [
        Self::Teleport,
        Self::Route,
        Self::OffTrack,
        Self::Rejoin,
        Self::Cut,
        Self::WrongWay,
        Self::GateMissed,
        Self::Sector,
        Self::Lap,
        Self::Finish,
        Self::Overtake,
        Self::Disqualified,
    ];

    /// The name in the command's output, such as `off_track`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Teleport => "teleport",
            Self::Route => "route",
            Self::OffTrack => "off_track",
            Self::Rejoin => "rejoin",
            Self::Cut => "cut",
            Self::WrongWay => "wrong_way",
            Self::GateMissed => "gate_missed",
            Self::Sector => "sector",
            Self::Lap => "lap",
            Self::Finish => "finish",
            Self::Overtake => "overtake",
            Self::Disqualified => "disqualified",
        }
    }
}

impl fmt::Display for EventKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for EventKind {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        choose_name(name, &Self::ALL, Self::name)
    }
}

/// A set of event kinds. Kinds can be collected into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventSet(u32);

impl EventSet {
    /// Every kind.
    pub const ALL: Self = Self(u32::MAX);
    /// No kind.
    pub const NONE: Self = Self(0);

    /// Whether a kind is in the set.
    pub fn contains(self, kind: EventKind) -> bool {
        self.0 >> kind as u32 & 1 == 1
    }

    /// The set and one more kind.
    #[must_use]
    pub fn with(self, kind: EventKind) -> Self {
        Self(self.0 | 1 << kind as u32)
    }

    /// The set less one kind.
    #[must_use]
    pub fn without(self, kind: EventKind) -> Self {
        Self(self.0 & !(1 << kind as u32))
    }
}

impl FromIterator<EventKind> for EventSet {
    fn from_iter<I: IntoIterator<Item = EventKind>>(kinds: I) -> Self {
        Self(kinds.into_iter().fold(0, |bits, kind| bits | 1 << kind as u32))
    }
}

/// What an event says beyond its kind. Laps, sectors and checkpoints are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Detail {
    /// Nothing more.
    None,
    /// A completed lap.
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

/// The events of one tick, of the wanted kinds.
#[derive(Clone, Debug)]
pub struct EventLog {
    pub wanted: EventSet,
    pub events: Vec<Event>,
}

impl EventLog {
    pub fn add(&mut self, tracker: &Tracker, row: usize, time: f64, kind: EventKind, detail: Detail) {
        if self.wanted.contains(kind) {
            let route = usize::from(tracker.fixes().route()[row]);
            self.events.push(Event { time, row, key: tracker.keys()[row], route, kind, detail });
        }
    }

    pub fn sort(&mut self) {
        let number = |event: &Event| match event.detail {
            Detail::Lap(lap) => lap.number.into(),
            Detail::Sector { lap, sector, .. } => u64::from(lap) << 32 | sector as u64,
            Detail::Overtake { key, .. } => key,
            Detail::GateMissed { gate } => gate as u64,
            _ => 0,
        };
        self.events.sort_unstable_by(|a, b| {
            a.time
                .total_cmp(&b.time)
                .then_with(|| (a.key, a.kind, number(a)).cmp(&(b.key, b.kind, number(b))))
        });
    }
}

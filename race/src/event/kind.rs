//! The kinds of event, and sets of them.

use std::fmt;
use std::str::FromStr;

use trackspace_core::UnknownName;
use trackspace_core::internal::choose_name;

/// The kind of an [`Event`](crate::Event). Of one car's events at one time, the kind listed first comes first.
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
    /// It ended a lap that does not count, under [`Cuts::Void`](crate::Cuts::Void).
    VoidLap,
    /// It broke a speed limit.
    Speeding,
    /// The rules added time to its result.
    Penalty,
    /// In a simulation, it began to touch another car or an obstacle.
    Contact,
    /// In a simulation, it hit a solid wall.
    Wall,
}

impl EventKind {
    const ALL: &[Self] = &[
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
        Self::VoidLap,
        Self::Speeding,
        Self::Penalty,
        Self::Contact,
        Self::Wall,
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
            Self::VoidLap => "void_lap",
            Self::Speeding => "speeding",
            Self::Penalty => "penalty",
            Self::Contact => "contact",
            Self::Wall => "wall",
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
        choose_name(name, Self::ALL, Self::name)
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

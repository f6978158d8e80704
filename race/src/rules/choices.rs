//! The rules that are a choice among a few names.

use std::str::FromStr;

use trackspace_core::UnknownName;
use trackspace_core::internal::choose_name;

/// What a lap gets if it has a cut, a missed checkpoint, a teleport or a reset forward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cuts {
    /// It counts, and is only marked as not clean.
    #[default]
    Count = 0,
    /// It does not count, and must be driven again.
    Void = 1,
    /// It counts. The car's result gains twice the time that the skipped metres take at its mean speed on that
    /// lap, and 5 s for each missed checkpoint.
    Penalty = 2,
}

impl Cuts {
    /// `count`, `void` or `penalty`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Void => "void",
            Self::Penalty => "penalty",
        }
    }
}

impl FromStr for Cuts {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        choose_name(name, &[Self::Count, Self::Void, Self::Penalty], Self::name)
    }
}

/// What the standings go by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RaceOrder {
    /// Who finishes first, and who has come farthest.
    #[default]
    Race = 0,
    /// Each car's best clean lap, as in qualifying. Gaps are between those laps, and nobody overtakes.
    BestLap = 1,
}

impl RaceOrder {
    /// `race` or `best-lap`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Race => "race",
            Self::BestLap => "best-lap",
        }
    }
}

impl FromStr for RaceOrder {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        choose_name(name, &[Self::Race, Self::BestLap], Self::name)
    }
}

//! Reasons to doubt a log's result.

use std::fmt;

/// What is implausible about a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LogWarningKind {
    /// It has no rows, or most have no position.
    NoPositions,
    /// It is nowhere near the track.
    FarAway,
    /// It is much larger or smaller than the track.
    OtherScale,
    /// It is mostly beside the road.
    OffRoad,
    /// It is over the road, but too high or too low.
    Heights,
    /// It runs against the track's direction.
    Backwards,
    /// One car has several positions at one time, or jumps to and fro.
    TwoPlaces,
    /// Its times cannot be seconds.
    NotSeconds,
    /// No car completes a lap, so there is no time to give.
    NoLap,
    /// A repair: its heights drift, so the cars were timed as if on the road's surface.
    HeightsIgnored,
    /// A repair: its positions wander by more than the road's width, so they were matched to the road.
    Wander,
}

impl LogWarningKind {
    /// The name in the command's output, such as `far_away`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoPositions => "no_positions",
            Self::FarAway => "far_away",
            Self::OtherScale => "other_scale",
            Self::OffRoad => "off_road",
            Self::Heights => "heights",
            Self::Backwards => "backwards",
            Self::TwoPlaces => "two_places",
            Self::NotSeconds => "not_seconds",
            Self::NoLap => "no_lap",
            Self::HeightsIgnored => "heights_ignored",
            Self::Wander => "wander",
        }
    }

    /// Whether the result comes from positions that were corrected.
    pub fn is_repair(self) -> bool {
        matches!(self, Self::HeightsIgnored | Self::Wander)
    }
}

/// A reason to doubt a log's result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogWarning {
    /// What is implausible.
    pub kind: LogWarningKind,
    /// What was seen, and the option that is likely to mend it, as the command spells it.
    pub message: String,
}

impl fmt::Display for LogWarning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

pub fn warning(kind: LogWarningKind, message: impl Into<String>) -> LogWarning {
    LogWarning { kind, message: message.into() }
}

/// A share as whole per cent.
pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// Whole metres up to 10 km and whole kilometres from there, with the thousands grouped.
pub fn distance_text(metres: f64) -> String {
    let (number, unit) = if metres < 1e4 { (metres, "m") } else { (metres / 1e3, "km") };
    let mut digits = (number.round() as u64).to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    format!("{digits} {unit}")
}

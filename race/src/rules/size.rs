//! A car's size, and how it counts toward the track limits.

use std::str::FromStr;

use trackspace_core::UnknownName;
use trackspace_core::internal::choose_name;
use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

/// How much of a car must be past an edge for it to be off the track. Outside the height band it always is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrackLimits {
    /// Its centre.
    Centre = 0,
    /// Any of its width.
    AnyPart = 1,
    /// All of its width.
    WholeCar = 2,
}

impl FromStr for TrackLimits {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        choose_name(name, &[Self::Centre, Self::AnyPart, Self::WholeCar], Self::name)
    }
}

impl TrackLimits {
    /// `centre`, `any-part` or `whole-car`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Centre => "centre",
            Self::AnyPart => "any-part",
            Self::WholeCar => "whole-car",
        }
    }

    /// Metres by which the car's centre may be past an edge.
    pub(crate) fn allowance(self, size: CarSize) -> f32 {
        match self {
            Self::Centre => 0.0,
            Self::AnyPart => -size.width / 2.0,
            Self::WholeCar => size.width / 2.0,
        }
    }
}

/// A car's footprint: 4.5 m by 2 m by default.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct CarSize {
    pub(crate) length: f32,
    pub(crate) width: f32,
}

impl CarSize {
    /// In metres.
    ///
    /// # Errors
    /// Unless both are from 0 to 10,000.
    pub fn new(length: f64, width: f64) -> Result<Self, CallError> {
        for (what, metres) in [("a car's length", length), ("a car's width", width)] {
            check_range(what, "from 0 to 1e4", metres, (0.0..=1e4).contains(&metres))?;
        }
        Ok(Self { length: length as f32, width: width as f32 })
    }

    /// Along the road.
    pub fn length(self) -> f64 {
        f64::from(self.length)
    }

    /// Across the road.
    pub fn width(self) -> f64 {
        f64::from(self.width)
    }
}

impl Default for CarSize {
    fn default() -> Self {
        Self { length: 4.5, width: 2.0 }
    }
}

//! When a car is on the road, and when it is moved to another stretch.

use crate::batch::check_range;
use crate::{CallError, HeightBand};

/// The adjustable thresholds of a [`Tracker`](crate::Tracker). An infinite one switches its rule off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrackingRules {
    /// The heights between which a car is on the road.
    pub band: HeightBand,
    /// A car that stays off its own stretch is relocated once it has travelled this many road widths along
    /// another. 1.5 by default.
    pub stray_widths: f64,
    /// A step longer than `teleport_distance + teleport_speed * time step` is a teleport. 100 m by default.
    pub teleport_distance: f64,
    /// See `teleport_distance`. 150 m/s by default.
    pub teleport_speed: f64,
}

impl Default for TrackingRules {
    fn default() -> Self {
        Self {
            band: HeightBand::default(),
            stray_widths: 1.5,
            teleport_distance: 100.0,
            teleport_speed: 150.0,
        }
    }
}

impl TrackingRules {
    pub(super) fn check(&self) -> Result<(), CallError> {
        let thresholds = [
            ("the stray distance", self.stray_widths),
            ("the teleport distance", self.teleport_distance),
            ("the teleport speed", self.teleport_speed),
        ];
        thresholds
            .into_iter()
            .try_for_each(|(what, value)| check_range(what, "zero or more", value, value >= 0.0))
    }

    /// The longest step that is not a teleport.
    #[inline]
    pub(super) fn longest_step(&self, seconds: f64) -> f64 {
        self.teleport_distance + if seconds > 0.0 { self.teleport_speed * seconds } else { 0.0 }
    }
}

//! The bots' columns. A *lateral* is in metres to the left of the middle path.

use crate::vehicle::PEAK_SLIP;

/// A bot is stuck when [`BotStates::stalled`] is over this.
pub const STUCK_SECONDS: f32 = 4.0;

// What a bot keeps from tick to tick.
trackspace_core::columns! {
    pub struct BotStates, BotStatesMut {
        /// The route whose paths it follows.
        route: u16 = 0,
        /// 1 while it keeps a lateral in traffic, and 0 on the racing line.
        off_line: f32 = 0.0,
        wanted_lateral: f32 = 0.0,
        /// The speed that the traffic allows; negative to hold the brakes.
        cap: f32 = f32::MAX,
        /// Seconds for which it has made no headway though it could, or has been off the road.
        stalled: f32 = 0.0,
        /// Seconds for which it has stood in traffic.
        waited: f32 = 0.0,
        /// What it has learnt of the caller's tyres.
        peak_slip: f32 = PEAK_SLIP / 2.0,
        /// See [`Factors`](super::driver::Factors); with the rubber band.
        top_speed_factor: f32 = 1.0,
        profile_factor: f32 = 1.0,
    }
}

// What the controller found in this tick, for the stages after it.
trackspace_core::columns! {
    pub struct Observations, ObservationsMut {
        /// The car's, and how fast it grows.
        lateral: f32 = 0.0,
        drift: f32 = 0.0,
        /// The racing line's.
        line_lateral: f32 = 0.0,
        /// Along the road.
        speed: f32 = 0.0,
        /// The speed that it would choose with no traffic.
        free_speed: f32 = 0.0,
        /// The square of the most that is safe off the line.
        off_line_squared: f32 = 0.0,
        /// The greatest lateral that it may have, to either side.
        room: f32 = 0.0,
    }
}

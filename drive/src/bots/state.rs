//! The bots' columns. A *lateral* is in metres to the left of the middle path.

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
        /// Seconds for which it has made no headway though it could, or has been off the road. These two count more
        /// slowly for a large vehicle.
        stalled: f32 = 0.0,
        /// Seconds for which it has stood in traffic.
        waited: f32 = 0.0,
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
        /// The metres that its corners stick out to each side, because it stands at an angle to the road.
        swing: f32 = 0.0,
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

// What orders, rules and mistakes ask of a bot in this tick.
trackspace_core::columns! {
    pub struct Demands, DemandsMut {
        most_speed: f32 = f32::MAX,
        /// The laterals that it is to keep within. It ignores them to get round something that stands within `until` metres.
        right: f32 = -f32::MAX,
        left: f32 = f32::MAX,
        until: f32 = f32::MAX,
        /// 1 if it must fall in behind the cars ahead, wherever they are across the road.
        single_file: f32 = 0.0,
        /// The share of its grip that it counts on, and that of the way to the middle path by which it misses the line.
        grip: f32 = 1.0,
        miss: f32 = 0.0,
    }
}

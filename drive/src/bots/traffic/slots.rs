//! Cars and obstacles in columns, in road order, so that a vector of bots finds its neighbours with plain loads.

use trackspace_core::internal::MAX_LANES;

/// Neighbours in the road order that a bot sees.
pub const AHEAD: usize = 8;
pub const BEHIND: usize = 4;
/// Slots that are filled before the bots in them decide. All columns stay in the nearest cache.
pub const BATCH: usize = 128;
/// With what the first and the last vector read beyond those.
pub const SLOTS: usize = BEHIND + BATCH + MAX_LANES + AHEAD;
/// The gap after the last car that can be seen. Whatever later slots hold is then too far away to matter.
pub const NO_CAR: f32 = 1e15;

type Column = [f32; SLOTS];

/// One car or obstacle per slot. The bots' [columns](crate::bots::state) describe most of these.
pub struct Slots {
    /// Metres to the next slot.
    pub gap: Column,
    pub half_length: Column,
    pub half_width: Column,
    /// 1 for an obstacle.
    pub is_obstacle: Column,
    /// The sum of a bot's two factors; 0 for an obstacle.
    pub rating: Column,
    pub lateral: Column,
    pub drift: Column,
    pub speed: Column,
    /// Only filled where there are several classes: the car's, and the seconds per m/s of its hardest braking.
    pub class: [u8; SLOTS],
    pub braking_time: Column,
    /// The rest is only filled for the bots that decide.
    pub free_speed: Column,
    pub off_line_squared: Column,
    pub room: Column,
    pub line_lateral: Column,
    pub off_line: Column,
    pub wanted_lateral: Column,
    pub waited: Column,
    pub cap: Column,
    /// Only filled where there are demands.
    pub right: Column,
    pub left: Column,
    pub until: Column,
    pub single_file: Column,
}

impl Slots {
    pub const EMPTY: Self = {
        let zeros = [0.0; SLOTS];
        Self {
            gap: [NO_CAR; SLOTS],
            half_length: zeros,
            half_width: zeros,
            is_obstacle: zeros,
            rating: zeros,
            lateral: zeros,
            drift: zeros,
            speed: zeros,
            free_speed: zeros,
            off_line_squared: zeros,
            room: zeros,
            line_lateral: zeros,
            off_line: zeros,
            wanted_lateral: zeros,
            waited: zeros,
            cap: zeros,
            class: [0; SLOTS],
            braking_time: zeros,
            right: zeros,
            left: zeros,
            until: zeros,
            single_file: zeros,
        }
    };
}

//! What all scenarios have in common. A change here needs a new version of each.

pub const STANDARD_CARS: usize = 10_000;
pub const STANDARD_LENGTH: f64 = 100_000.0;
/// Seconds per tick.
pub const TICK: f64 = 1.0 / 60.0;
/// Ticks in which a tracker finds its cars and their speeds, and which are not timed as warm ones.
pub const WARM_UP_TICKS: usize = 2;
pub const SEED: u64 = 1;

/// The ticks of a pass whose work is slow: a hundred times that of a warm tick, or more.
pub const FEW_TICKS: usize = 7;

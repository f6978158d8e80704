//! Vehicles: what they can do, what they are told to, and how they move. Nothing here knows who drives them.

mod control;
mod dynamics;
mod handling;
mod motion;
mod spec;

pub use control::{Control, Controls, ControlsMut};
pub use dynamics::{TICK, World, move_vehicles};
pub use handling::{GRIP_MODE_DRAG, Handling, PEAK_SLIP, RIDE_WIDTHS};
pub use motion::{Kinematics, Motion, OneMotion, Vehicles, to_f64};
pub use spec::{GRAVITY, Vehicle};

/// Rows from which it pays to wake threads for a stage that visits every car.
pub const PARALLEL_FROM: usize = 8192;

//! Vehicles: what they can do, what they are told to, and how they move. Nothing here knows who drives them.

mod chassis;
mod class_table;
mod control;
mod dynamics;
mod handling;
mod motion;
mod spec;
mod units;
mod wheel_control;

pub use chassis::{Axles, Chassis, Model};
pub use control::{Control, Controls, ControlsMut};
pub use dynamics::{TICK, World, move_vehicles, usual_tick};
pub use handling::{GRIP_MODE_DRAG, Handling, Handlings, PEAK_SLIP, RIDE_WIDTHS, half_height};
pub use motion::{Kinematics, Motion, OneMotion, Variations, Vehicles, to_f64};
pub use spec::{GRAVITY, Vehicle};
pub use units::Units;
pub use wheel_control::{WheelControl, WheelControls, WheelControlsMut};

/// Rows from which it pays to wake threads for a stage that visits every car.
pub const PARALLEL_FROM: usize = 8192;

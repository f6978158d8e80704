//! Bots: the cars' motion in, controls out. `tick.rs` lists the stages.

mod controller;
mod data;
mod driver;
mod intent;
mod options;
mod orders;
mod own_physics;
mod routing;
mod rubber_band;
mod state;
pub mod stored;
mod tick;
mod traffic;

pub use data::{BotData, BotRace, RouteChoice};
pub use driver::Driver;
pub use intent::Intent;
pub use options::{BotOptions, RubberBand};
pub use orders::{BotOrders, Orders, Stop, give_orders};
pub use own_physics::Bots;
pub use state::STUCK_SECONDS;
pub use tick::{Outputs, Scene, drive};
pub use traffic::widest_opening;

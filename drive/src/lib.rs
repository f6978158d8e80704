//! How to go fast: racing lines, speed profiles, bots and their races.
//!
//! Depend on the `trackspace` crate rather than on this one.

mod bots;
mod course;
mod error;
mod handling;
mod line;
mod planner;
mod profile;
mod racing_line;
mod simulation;
mod vehicle;

pub use bots::{BotOptions, Bots, Control, Driver, Intent, Obstacle, RubberBand};
pub use course::Course;
pub use error::LineError;
pub use line::HingeChain;
pub use planner::{LinePlanner, Method};
pub use profile::{BrakingZone, Trouble, TroubleSpot};
pub use racing_line::{LinePoint, RacingLine};
pub use simulation::{CarBody, Simulation, SimulationError, SimulationOptions, Totals};
pub use vehicle::Vehicle;

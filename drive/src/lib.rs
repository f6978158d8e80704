//! How to go fast: racing lines and speed profiles.
//!
//! Depend on the `trackspace` crate rather than on this one.

mod error;
mod line;
mod planner;
mod profile;
mod racing_line;
mod vehicle;

pub use error::LineError;
pub use line::HingeChain;
pub use planner::{LinePlanner, Method};
pub use profile::{BrakingZone, Trouble, TroubleSpot};
pub use racing_line::{LinePoint, RacingLine};
pub use vehicle::Vehicle;

//! Each car's own race: laps, sectors, checkpoints, track limits and cuts.
//!
//! On most ticks nothing happens to a car, which `calm` finds out for a vector of cars at once. The others
//! go through `steward`, one by one.

mod calm;
mod limits;
mod marks;
mod record;
mod steward;

pub use calm::Sweep;
pub use record::{CarState, Lap, Live, Record, SavedLive, Trip};
pub use steward::Steward;

//! Finds the cars that cannot go on, and puts them back on the road in the next tick.

mod requests;
mod respawn;
mod watch;

pub use requests::{Request, Requests};
pub use respawn::{end_run_ups, respawn_cars};
pub use watch::{Findings, watch_cars};

//! A race of bots, with physics. `data.rs` has what it holds, and `tick.rs` the stages of a tick.

mod cars;
mod contacts;
mod data;
mod grid;
mod options;
mod placement;
mod recovery;
mod results;
mod single;
mod snapshot;
mod status;
mod tick;

pub use options::{SimulationError, SimulationOptions};
pub use results::{CarBody, Totals};
pub use single::{Simulation, check_start, obstacle_corners, step_in_stages};

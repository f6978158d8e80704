//! A race of bots, with physics. `data.rs` has what it holds, and `tick.rs` the stages of a tick.

mod batch;
mod cars;
mod changes;
mod contacts;
mod crashes;
mod data;
mod given;
mod grid;
mod learners;
mod merge;
mod options;
mod placement;
mod recovery;
mod results;
mod shard;
mod single;
mod snapshot;
mod status;
mod tick;
mod walls;

pub use batch::{SimulationBatch, step_batch_in_stages};
pub use crashes::Crashes;
pub use given::Given;
pub use grid::Grid;
pub use learners::{Learners, Placing};
pub use options::{SimulationError, SimulationOptions, memory_needed};
pub use results::{CarBody, Totals};
pub use single::{
    Simulation, check_start, has_solid_walls, is_given_controls, obstacle_corners, step_in_stages,
};

//! Version 2 of a simulation's snapshot, frozen like version 1. Cars may have joined and left.

use serde::{Deserialize, Serialize};

use super::v1::StateV1;

#[derive(Serialize, Deserialize)]
pub struct SimulationV2 {
    /// A digest of the seed, ghosts, the cars and groups at the start, and each obstacle's route, place and size.
    pub setup: u64,
    /// The race's own snapshot, which says which rows are vacant.
    pub race: Vec<u8>,
    pub state: StateV1,
}

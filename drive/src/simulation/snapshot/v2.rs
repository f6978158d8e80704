//! Version 2 of a simulation's snapshot, frozen like version 1. Cars may have joined and left.

use serde::{Deserialize, Serialize};

use super::v1::StateV1;

#[derive(Serialize, Deserialize)]
pub struct SimulationV2 {
    /// A digest of the seed, ghosts, solid walls, the cars and groups at the start, and each obstacle's route, place and size.
    pub setup: u64,
    /// The race's own snapshot, which says which rows are vacant.
    pub race: Vec<u8>,
    pub state: StateV1,
    pub crashes: CrashesV2,
}

#[derive(Default, Serialize, Deserialize)]
pub struct CrashesV2 {
    pub wall_hits: u64,
    /// In order of their rows. A car that is left out has touched nothing.
    pub cars: Vec<CrashV2>,
}

#[derive(Serialize, Deserialize)]
pub struct CrashV2 {
    pub row: u32,
    /// A car, an obstacle and a wall.
    pub touched: [bool; 3],
    pub speed: f32,
    pub next_wall_hit: u64,
}

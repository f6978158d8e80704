//! Version 2 of a simulation's snapshot, frozen like version 1. Cars may have joined and left.

use serde::{Deserialize, Serialize};

use super::v1::StateV1;
use crate::bots::stored::{ObstacleV1, OrdersV1};

#[derive(Serialize, Deserialize)]
pub struct SimulationV2 {
    /// A digest of the seed, ghosts, solid walls, the cars and groups at the start, each obstacle's route, place and size, and
    /// where they are not the default ones: the classes, the model, the tick and the mistakes.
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

/// It follows a [`SimulationV2`], unless it has nothing to tell.
#[derive(Default, Serialize, Deserialize)]
pub struct ExtrasV2 {
    /// For each row; empty with one class.
    pub classes: Vec<u8>,
    /// For each row; empty for the point model.
    pub steer_angles: Vec<f32>,
    /// A row, and its target angle, the rate toward that, its target speed and the rate toward that.
    pub wheel_controls: Vec<(u32, [f32; 4])>,
    /// A row, with its friction over its class's and its class's mass over its own.
    pub variations: Vec<(u32, [f32; 2])>,
    pub orders: Vec<OrdersV1>,
    /// `None` if they are those that it began with.
    pub obstacles: Option<Vec<Option<ObstacleV1>>>,
    /// It began as ghosts with no obstacles, and has had obstacles or lanes since.
    pub gained_traffic: bool,
}

impl ExtrasV2 {
    pub fn is_empty(&self) -> bool {
        self.classes.len() + self.steer_angles.len() + self.wheel_controls.len() + self.orders.len() == 0
            && self.variations.is_empty()
            && self.obstacles.is_none()
            && !self.gained_traffic
    }
}

//! Where a car is put back on the road.

mod hazards;
mod search;

pub use hazards::Hazards;
pub use search::{RespawnPlace, Suitability, find_respawn};

//! What the other trackspace crates use of this one. It is no part of the public API, and may change in any
//! release.

pub use crate::batch::{HasRace, batch_races, collect_events};
pub use crate::event::{contact_detail, obstacle_detail, wall_detail};
pub use crate::race::RaceStages;
pub use crate::respawn::{RespawnPlace, Suitability, find_respawn};
pub use crate::rules::{check_speed_limit, checkpoint_parts, speed_limit_parts};
pub use crate::snapshot::snapshot_error;

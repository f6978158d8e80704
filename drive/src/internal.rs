//! What the other trackspace crates use of this one. It is no part of the public API, and may change in any
//! release.

pub use crate::simulation::{
    check_start, memory_needed, obstacle_corners, step_batch_in_stages, step_in_stages,
};

//! What the other trackspace crates use of this one. It is no part of the public API, and may change in any
//! release.

pub use crate::simulation::{check_start, obstacle_corners, step_in_stages};

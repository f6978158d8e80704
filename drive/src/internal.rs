//! What the other trackspace crates use of this one. It is no part of the public API, and may change in any
//! release.

pub use crate::course::course_options;
pub use crate::environment::{Pickling, stepped_episodes};
pub use crate::simulation::{
    check_start, has_solid_walls, is_given_controls, memory_needed, obstacle_corners, step_batch_in_stages,
    step_in_stages,
};

/// Every reason for an episode to end, in the order of their numbers from 1.
pub const ENDS: [crate::End; 7] = crate::End::ALL;

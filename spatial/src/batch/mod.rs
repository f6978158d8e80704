//! What goes into a batch, what comes out, and what it runs on.

mod directions;
mod engine;
mod error;
mod fix;
mod fixes;
mod hint;
mod pose;
mod threads;
mod transform;
mod vectors;

pub use directions::{direction_to_track, direction_to_world, get_direction, load_directions};
pub use engine::{Dispatch, Engine};
pub use error::{CallError, check_length, check_range, resize_results};
pub use fix::{Fix, HeightBand, Status, Transition};
pub use fixes::{FixColumns, Fixes, FixesMut, PaddedFixes};
pub use hint::Hint;
pub use pose::{Pose, turned_axes};
pub use threads::{Chosen, Division, Indices, Items, PerThread, Scatter, time_divisible_work};
pub use vectors::{LoadVectors, Numbers, Real, Vectors};

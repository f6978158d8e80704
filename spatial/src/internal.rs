//! What the other trackspace crates use of this one. It is no part of the public API, and may change in any
//! release. The traits give the public types methods that their users do not see.

// For other crates' batches: checks, input, fixes and threads.
pub use crate::batch::{
    Dispatch, Division, FixesMut, Indices, Items, LoadVectors, PaddedFixes, PerThread, Scatter, check_length,
    check_range, resize_results, time_divisible_work,
};

// Orders of cars, and contacts among them.
pub use crate::collide::{Body, Search};
pub use crate::ordering::*;

// For solid walls.
pub use crate::collide::{Cuboid, Stopped, WallTest, is_clear_of_walls};
pub use crate::tracker::cells_of;

// For batches of many races.
pub use crate::races::{Runs, Shard, ShardAccess, ShardRows, Shards};
pub use crate::tracker::check_seconds;

// For snapshots, bindings and benchmarks.
pub use crate::collide::{HeightfieldNodes, noise_state};
pub use crate::resolve::{CountsWork, Work, last_fixes};
pub use crate::tracker::{DROPOUT, SavedCar, SavedCars, next_row, update_and_copy};

// For descriptions of a track.
pub use crate::resolve::neighbouring_overlaps;

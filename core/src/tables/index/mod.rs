//! The R-tree over runs of cells. rstar builds it, and it is then stored in nodes that suit vector comparisons.

mod build;
mod node;
mod ray;
mod search;
mod tree;

pub use build::build_index;
pub use node::{FAN_OUT, Node, Query, reduce};
pub use ray::RayQuery;
pub use search::{Frontier, Target};
pub use tree::{INDEXED_HEIGHTS, Index, MOST_RUN_CELLS, Run};

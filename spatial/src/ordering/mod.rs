//! Orders of cars that are kept up from tick to tick.

mod road_order;
mod sorted;

pub use road_order::{ADRIFT, Fixture, RoadOrder, rank_at};
pub use sorted::{Entry, JUMP, METRE_BITS, Order, metres_of_rank, rank_of_metres};

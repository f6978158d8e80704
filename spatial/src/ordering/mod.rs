//! Orders of cars that are kept up from tick to tick.

mod entry;
mod road_order;
mod runs;
mod sorted;

pub use entry::{Entry, metres_of_rank, rank_of_metres};
pub use road_order::{FarCars, Fixture, RoadOrder, RoadRank};
pub use sorted::{Order, Pass, Ranking};

//! The cars around each car on its own stretch of road, as the road order gives them.

mod neighbours;
mod order;
mod surroundings;

pub use neighbours::{Advice, Neighbour, Side, Traffic};
pub use order::TrafficOrder;
pub use surroundings::Surroundings;

//! Where the walls stand: the boundary of the area that can be driven.

mod corridor;
mod cover;
mod edge;
mod table;

pub use corridor::{CORRIDOR_HEIGHT, Corridor, Corridors};
pub use cover::{level_tolerance, road_under};
pub use edge::{Beyond, Edge, EdgePart};
pub use table::Outline;

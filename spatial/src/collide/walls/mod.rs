//! Boxes against the walls. `corridor` clears nearly all cars in lanes; the rest take the exact test in `touch`.

mod corridor;
mod near;
mod search;
mod solid;
mod touch;

pub use corridor::is_clear_of_walls;
pub use search::{EdgeContact, WallSearch};
pub use solid::Stopped;
pub use touch::WallTest;

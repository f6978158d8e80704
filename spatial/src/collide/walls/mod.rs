//! Boxes against the walls. `corridor` clears nearly all cars in lanes; the rest take the exact test in `touch`.

mod corridor;
mod near;
mod search;
mod touch;

pub use search::{EdgeContact, WallSearch};

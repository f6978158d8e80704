//! Tables of the road that a car looks up by its route and `s` alone.

mod ground;
mod strips;

pub use ground::{Ground, SUSPENSION_METRES};
pub use strips::Strips;

//! Lidar scans. `sweep` has the method; beams that leave the road take `surroundings` instead.

mod beams;
mod canvas;
mod kernel;
mod noise;
mod request;
mod scanner;
mod spans;
mod surroundings;
mod sweep;
mod targets;
mod view;

pub use beams::Beams;
pub use request::Scan;
pub use scanner::{Scanner, noise_state};

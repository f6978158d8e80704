//! A recording that serves as a track's line. Points are in the internal axes, and times are NaN where there are
//! none.

mod average;
mod circuit;
mod laps;
mod parked;
mod path;
mod seam;

pub use circuit::{find_circuit, repeated_lap};
pub use parked::moving_points;
pub use seam::close_lap;

//! Where on the road to drive, and how fast. While it is sought, a line is one number per gate: its metres from the
//! left edge.

mod corridor;
mod error;
mod methods;
mod noise;
mod planner;
mod point;
mod profile;
mod result;

pub use corridor::{Corridor, Gate, LEAST_ROOM};
pub use error::LineError;
pub use methods::HingeChain;
pub use planner::{LinePlanner, Method};
pub use point::LinePoint;
pub use profile::{BrakingZone, Path, Profile, Station, Trouble, TroubleSpot};
pub use result::RacingLine;

//! How fast a vehicle can drive along a path, and where it is in trouble.

mod bounds;
mod forces;
mod path;
mod speeds;
mod trouble;

pub use path::{Node, Path, Station};
pub use speeds::{Profile, seconds};
pub use trouble::{BrakingZone, Trouble, TroubleSpot};

//! Where on the road to drive. A line is one number per gate: its metres from the left edge.

mod band;
mod barrier;
mod corridor;
mod energy;
mod hinge;
mod time;

pub use barrier::minimise;
pub use corridor::{Corridor, Gate};
pub use energy::Weights;
pub use hinge::HingeChain;
pub use time::quickest;

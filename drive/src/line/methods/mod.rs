//! The ways to find a line in a corridor, and the solvers that they share.

mod band;
mod barrier;
mod energy;
mod hinge;
mod time;

pub use barrier::{Barrier, minimise};
pub use energy::Weights;
pub use hinge::HingeChain;
pub use time::quickest;

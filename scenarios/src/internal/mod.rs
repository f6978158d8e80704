//! The scenarios of `trackspace bench`, and how they are timed. The command, this project's benchmarks and the Python
//! package use them, and they may change in any release.
#![allow(missing_docs)]

pub mod constants;
mod heap;
pub mod median;
pub mod motion;
mod reference;
pub mod rounds;
pub mod scenario;
pub mod scenes;
pub mod stopwatch;
pub mod tracks;
pub mod workload;

pub use reference::REFERENCE_VERSION;

pub use crate::harness::{Timed, time_backends};

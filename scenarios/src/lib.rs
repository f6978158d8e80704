//! Times your own backend on trackspace's seeded workloads, for `trackspace compare` to gate.
//!
//! ```
//! use std::hint::black_box;
//!
//! use trackspace_scenarios::{Harness, Tick, Ticks};
//!
//! let lobbies = Ticks::lobbies(2)?;
//! let mut harness = Harness::new().seconds(0.01);
//! harness.add("highest", &lobbies, |_| {
//!     |tick: &Tick| _ = black_box(tick.positions.iter().map(|position| position[2]).reduce(f64::max))
//! });
//! println!("{}", harness.run()?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate also holds the scenarios of `trackspace bench`, which are no part of its public API.

mod harness;
mod ticks;

#[doc(hidden)]
pub mod internal;

pub use harness::{Backend, Harness};
pub use ticks::{ScenarioError, Tick, Ticks};

#[cfg(doctest)]
#[doc = include_str!("../../docs/gate.md")]
struct GateManual;

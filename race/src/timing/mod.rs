//! Each car's own race: laps, sectors, checkpoints, track limits, cuts and speed limits.
//!
//! On most ticks nothing happens to a car, which the wide path finds out for a vector of cars at once. The others
//! take the scalar path, one by one. Neither looks at any other car, so threads can divide the rows. What does
//! concern several cars, or the tracker, is noted in [`Found`] and done afterwards: see `flag` and `runs`.

mod flag;
mod found;
mod limits;
mod lines;
mod runs;
mod scalar;
mod shortcuts;
mod speeding;
mod step;
mod timer;
mod wide;

pub use flag::lower_flags;
pub use found::Found;
pub use runs::start_runs;
pub use timer::Timer;
pub use wide::{TimeRows, Times};

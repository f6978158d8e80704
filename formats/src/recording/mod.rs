//! What real loggers get wrong, and how it is mended before anything else sees it.
//!
//! A log is cleaned row by row (`cleaner`). Exact positions, as from a simulation, pass through unchanged.
//! A recording that serves as a track is mended as a whole (`line`).

mod cleaner;
mod clock;
mod columns;
pub mod line;
mod positions;
mod repairs;
mod sample;
mod window;

pub use cleaner::Cleaner;
pub use columns::HistoryColumns;
pub use positions::Surroundings;
pub use repairs::Repair;
pub use sample::{Cars, Sample};

//! Files in and out: tracks, logs and pictures.
//!
//! Depend on the `trackspace` crate rather than on this one.

mod baked;
mod coordinates;
mod error;
mod foreign;
mod json;
mod log;
mod plot;
mod read;
mod recording;
#[cfg(feature = "drive")]
mod replay;
mod table;
mod text;
#[cfg(feature = "drive")]
mod vehicle;
mod write;
mod xml;

#[doc(hidden)]
pub mod internal;
pub mod limits;

pub use error::FormatError;
pub use log::{LogOptions, LogReader};
pub use plot::Plot;
pub use read::{TrackReader, load_track};
pub use recording::Sample;
#[cfg(feature = "drive")]
pub use replay::Replay;
pub use table::ColumnChoice;
#[cfg(feature = "drive")]
pub use vehicle::{load_speed_table, load_vehicle};
pub use write::{TrackFormat, TrackWriter, save_track};

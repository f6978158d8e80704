//! Position logs: tables, which are streamed, or GPX.

mod gpx;
mod layout;
mod reader;
mod table;

pub use reader::{LogOptions, LogReader};

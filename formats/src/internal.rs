//! What the other trackspace crates use of this one. It is no part of the public API, and may change in any
//! release.

pub use crate::coordinates::{CoordinateReader, CoordinateRows};
pub use crate::plot::svg::{Pixel, Svg, stroke};
pub use crate::read::{reversed_later, sharing_columns};
#[cfg(feature = "drive")]
pub use crate::replay::LogReplay;
pub use crate::text::read_whole;
#[cfg(feature = "drive")]
pub use crate::vehicle::read_vehicle;
pub use crate::write::{spreadsheet_text, write_whole};

//! Tracks in latitudes and longitudes: GPX and GeoJSON.

mod choice;
pub mod geojson;
pub mod gpx;
mod line;
mod path;

pub use line::{course, origin_of};
pub use path::check_place;

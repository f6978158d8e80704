//! Tracks in latitudes and longitudes: GPX and GeoJSON.

pub mod geojson;
pub mod gpx;
mod line;

pub use line::{check_place, course, origin_of};

//! Tracks in latitudes and longitudes: GPX and GeoJSON.

mod choice;
pub mod geojson;
pub mod gpx;
mod line;
mod origin;
mod path;

pub use line::{course, fill_elevations};
pub use origin::{origin_of, real_fixes};
pub use path::{EarthPath, EarthPoint, check_place};

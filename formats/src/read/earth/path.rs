//! The lines of a GPX or GeoJSON file, in latitudes and longitudes.

use trackspace_core::GeoOrigin;

/// A point of a GPX or GeoJSON file.
#[derive(Clone, Copy)]
pub struct EarthPoint {
    /// Latitude, longitude and elevation, which is NaN if it is not given.
    pub place: [f64; 3],
    pub time: Option<f64>,
    /// 0 if it is not known.
    pub line: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PathKind {
    /// A GPX track, or a GeoJSON line.
    Line,
    /// A GPX route.
    Route,
    /// A GeoJSON polygon, whose parts are its outline and then its holes.
    Area,
}

/// One GPX track or route, or one GeoJSON geometry, whose parts follow each other.
pub struct EarthPath {
    pub name: Option<String>,
    pub kind: PathKind,
    pub parts: Vec<Vec<EarthPoint>>,
}

pub fn check_place([latitude, longitude, _]: [f64; 3]) -> std::result::Result<(), String> {
    match GeoOrigin::new(latitude, longitude) {
        Some(_) => Ok(()),
        None => Err(format!("latitude {latitude}, longitude {longitude} is not a place in WGS84 degrees")),
    }
}

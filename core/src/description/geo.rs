//! The place on Earth of a track that came from latitudes and longitudes.

use ultraviolet::DVec3;

use crate::Axes;
use crate::description::AxesConversion;

/// The semi-major axis of WGS84, in metres.
const RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);

/// The WGS84 point at which a track's world has its origin.
///
/// World x points east and the up axis is the elevation, so level ground stays level however far away it is.
/// The map is stereographic: angles are true, and lengths grow by 0.1% only at 400 km from the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GeoOrigin {
    latitude: f64,
    longitude: f64,
}

impl GeoOrigin {
    /// In degrees. `None` unless the latitude is within 90 and the longitude within 360 of zero.
    pub fn new(latitude: f64, longitude: f64) -> Option<Self> {
        (latitude.abs() <= 90.0 && longitude.abs() <= 360.0).then_some(Self { latitude, longitude })
    }

    /// Degrees north.
    pub fn latitude(&self) -> f64 {
        self.latitude
    }

    /// Degrees east.
    pub fn longitude(&self) -> f64 {
        self.longitude
    }

    /// The projection between this origin's world, in the given axes, and the Earth.
    pub fn projection(&self, axes: Axes) -> Projection {
        let (sin_lat, cos_lat) = libm::sincos(self.latitude.to_radians());
        let (sin_lon, cos_lon) = libm::sincos(self.longitude.to_radians());
        let mean_radius =
            RADIUS * (1.0 - ECCENTRICITY_SQUARED).sqrt() / (1.0 - ECCENTRICITY_SQUARED * sin_lat * sin_lat);
        Projection {
            origin: on_ellipsoid(self.latitude, self.longitude),
            east: DVec3::new(-sin_lon, cos_lon, 0.0),
            north: DVec3::new(-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat),
            up: DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat),
            depth: 2.0 * mean_radius,
            axes,
        }
    }
}

/// Converts between world positions and `[latitude, longitude, elevation]`, in degrees and metres.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    origin: DVec3,
    east: DVec3,
    north: DVec3,
    up: DVec3,
    /// How far below the origin the centre of projection lies.
    depth: f64,
    axes: Axes,
}

impl Projection {
    /// The world position of a place on Earth.
    pub fn to_world(&self, [latitude, longitude, elevation]: [f64; 3]) -> [f64; 3] {
        let from_origin = on_ellipsoid(latitude, longitude) - self.origin;
        let scale = self.depth / (self.depth + from_origin.dot(self.up));
        let (east, north) = (from_origin.dot(self.east) * scale, from_origin.dot(self.north) * scale);
        self.axes.to_world(DVec3::new(east, north, elevation))
    }

    /// The place on Earth of a world position.
    pub fn to_earth(&self, position: [f64; 3]) -> [f64; 3] {
        let local = self.axes.to_internal(position);
        let on_plane = self.origin + self.east * local.x + self.north * local.y;
        let inward = self.origin - self.up * self.depth - on_plane;
        // Stretched along the polar axis the ellipsoid is a sphere, and the ray meets it at a quadratic's root.
        let stretch = DVec3::new(1.0, 1.0, 1.0 / (1.0 - FLATTENING));
        let (start, direction) = (on_plane * stretch, inward * stretch);
        let (half_b, c) = (start.dot(direction), start.mag_sq() - RADIUS * RADIUS);
        let root = c / ((half_b * half_b - direction.mag_sq() * c).max(0.0).sqrt() - half_b);
        let point = on_plane + inward * root;
        let latitude = libm::atan2(point.z, (1.0 - ECCENTRICITY_SQUARED) * libm::hypot(point.x, point.y));
        [latitude.to_degrees(), libm::atan2(point.y, point.x).to_degrees(), local.z]
    }
}

/// Earth-centred coordinates at zero elevation.
fn on_ellipsoid(latitude: f64, longitude: f64) -> DVec3 {
    let (sin_lat, cos_lat) = libm::sincos(latitude.to_radians());
    let (sin_lon, cos_lon) = libm::sincos(longitude.to_radians());
    let normal = RADIUS / (1.0 - ECCENTRICITY_SQUARED * sin_lat * sin_lat).sqrt();
    DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, (1.0 - ECCENTRICITY_SQUARED) * sin_lat) * normal
}

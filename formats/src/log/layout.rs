//! What a log has, and how its positions reach a track's world.

use trackspace_core::internal::TrackModel;
use trackspace_core::{Projection, Track};

pub const NOT_ON_EARTH: &str = "it has latitudes and longitudes, but the track's place on Earth is not known; \
                                use a track from GPX or GeoJSON, or a log with x and y";

#[derive(Clone, Copy)]
pub struct Layout {
    pub has_times: bool,
    pub has_cars: bool,
    pub has_height: bool,
    pub on_earth: bool,
}

pub fn projection_of(track: &Track) -> Option<Projection> {
    track.geo_origin().map(|origin| origin.projection(track.axes()))
}

pub fn has_elevations(track: &Track) -> bool {
    let table = &track.model().table;
    (0..table.gates()).any(|row| table.gate(row).centre().z.abs() > 1e-6)
}

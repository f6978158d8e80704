//! The origin of a track on Earth, which wrong fixes must not pull away from it.

use trackspace_core::GeoOrigin;

use crate::error::Result;
use crate::read::reading::Reading;

/// A place is a stray if it is further from the median than these degrees, and than this many times the
/// distance within which nine in ten places lie.
const STRAY: [f64; 2] = [0.2, 20.0];

/// Whether each place is a fix. Receivers write 0, 0 for none, which only a course near there can mean.
pub fn real_fixes(places: &[[f64; 3]], reading: &mut Reading) -> Result<Vec<bool>> {
    let is_zero = |place: &[f64; 3]| place[..2] == [0.0; 2];
    let is_elsewhere = |place: &[f64; 3]| is_zero(place) || place[0].abs().max(place[1].abs()) > 1.0;
    let zeros = places.iter().filter(|place| is_zero(place)).count();
    let drops = zeros > 0 && places.len() - zeros > 1 && places.iter().all(is_elsewhere);
    if drops {
        let count = if zeros == 1 { "a point".into() } else { format!("{zeros} points") };
        reading.doubt(format!("latitude and longitude 0, 0 mean no fix, which leaves out {count}"))?;
    }
    Ok(places.iter().map(|place| !(drops && is_zero(place))).collect())
}

/// The middle of the places' extent, also across the 180th meridian. `None` if there are none.
pub fn origin_of(places: &[[f64; 3]]) -> Option<GeoOrigin> {
    let near = |longitude: f64, other: f64| longitude - 360.0 * ((longitude - other) / 360.0).round();
    let quantile = |share: f64, value: &dyn Fn(&[f64; 3]) -> f64| {
        let mut values: Vec<f64> = places.iter().map(value).collect();
        *values.select_nth_unstable_by((share * places.len() as f64) as usize, f64::total_cmp).1
    };
    let first = places.first()?[1];
    let middle = [quantile(0.5, &|place| place[0]), quantile(0.5, &|place| near(place[1], first))];
    let distance =
        |place: &[f64; 3]| (place[0] - middle[0]).abs().max((near(place[1], middle[1]) - middle[1]).abs());
    let limit = STRAY[0].max(STRAY[1] * quantile(0.9, &distance));
    let mut kept = places.iter().filter(|place| distance(place) <= limit);
    let &[latitude, first_longitude, _] = kept.next()?;
    let (mut south, mut north, mut west, mut east) = (latitude, latitude, first_longitude, first_longitude);
    for &[latitude, longitude, _] in kept {
        let longitude = near(longitude, first_longitude);
        (south, north, west, east) =
            (south.min(latitude), north.max(latitude), west.min(longitude), east.max(longitude));
    }
    GeoOrigin::new((south + north) / 2.0, near((west + east) / 2.0, 0.0))
}

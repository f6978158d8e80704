//! Lines of latitudes and longitudes, and how they become a course.

use trackspace_core::GeoOrigin;
use trackspace_core::internal::{AxesConversion, lerp, plan};
use ultraviolet::DVec3;

use super::choice::{Choice, choose};
use super::path::{EarthPath, EarthPoint};
use crate::error::{FormatError, Result};
use crate::read::course::{Course, Shape, check_count};
use crate::read::reading::Reading;

/// Metres from the origin at which the map's lengths are 0.1% too long.
const TRUE_SCALE_RADIUS: f64 = 400e3;

/// The middle of the places' extent, also across the 180th meridian. `None` if there are none.
pub fn origin_of(mut places: impl Iterator<Item = [f64; 3]>) -> Option<GeoOrigin> {
    let near = |longitude: f64, other: f64| longitude - 360.0 * ((longitude - other) / 360.0).round();
    let [latitude, first_longitude, _] = places.next()?;
    let (mut south, mut north, mut west, mut east) = (latitude, latitude, first_longitude, first_longitude);
    for [latitude, longitude, _] in places {
        let longitude = near(longitude, first_longitude);
        (south, north, west, east) =
            (south.min(latitude), north.max(latitude), west.min(longitude), east.max(longitude));
    }
    GeoOrigin::new((south + north) / 2.0, near((west + east) / 2.0, 0.0))
}

/// A point in the internal axes, with its line in the file.
type Mapped = (DVec3, u64);

pub fn course(paths: Vec<EarthPath>, reading: &mut Reading) -> Result<Course> {
    let Choice { points, inner_edge } = choose(paths, reading)?;
    let outer = bare_line(&points, reading)?;
    let Some(inner) = inner_edge else { return Ok(outer) };
    reading.notes.push("the polygon is taken as the road's surface, with its two rings as the edges".into());
    let inner = bare_line(&inner, reading)?.into_bare_line()?;
    Ok(Course { closed: Some(true), ..Course::between_edges(outer.into_bare_line()?, inner, Some(true))? })
}

fn bare_line(points: &[EarthPoint], reading: &mut Reading) -> Result<Course> {
    check_count(points.len(), points[points.len() - 1].line.max(1))?;

    let origin = origin_of(points.iter().map(|point| point.place))
        .ok_or_else(|| FormatError::new("it holds no point"))?;
    let projection = origin.projection(trackspace_core::Axes::ZUp);
    let mut mapped: Vec<Mapped> =
        points.iter().map(|point| (projection.to_world(point.place).into(), point.line)).collect();
    fill_elevations(&mut mapped, &mut reading.notes);
    if mapped.iter().any(|(point, _)| plan(*point).mag_sq() > TRUE_SCALE_RADIUS * TRUE_SCALE_RADIUS) {
        reading
            .notes
            .push("the course spans over 800 km, so lengths at its ends are more than 0.1% too long".into());
    }
    let axes = reading.axes.unwrap_or_default();
    let lines = mapped.iter().map(|&(_, line)| line).filter(|&line| line > 0).collect();
    let shape = Shape::line(mapped.into_iter().map(|(point, _)| axes.to_world(point)));
    Ok(Course { origin: Some(origin), ..Course::new(shape, lines, axes) })
}

/// Interpolates missing elevations from their neighbours; with none at all, the course is flat at 0.
fn fill_elevations(points: &mut [Mapped], notes: &mut Vec<String>) {
    let known: Vec<usize> = (0..points.len()).filter(|&index| !points[index].0.z.is_nan()).collect();
    if (1..points.len()).contains(&known.len()) {
        notes.push(format!("{} points have no elevation, so it is interpolated", points.len() - known.len()));
    }
    for index in (0..points.len()).filter(|_| known.len() < points.len()).collect::<Vec<_>>() {
        let next = known.partition_point(|&other| other < index);
        points[index].0.z = match (next.checked_sub(1).map(|before| known[before]), known.get(next)) {
            (Some(before), Some(&after)) => {
                lerp(points[before].0.z, points[after].0.z, (index - before) as f64 / (after - before) as f64)
            }
            (Some(only), None) | (None, Some(&only)) => points[only].0.z,
            (None, None) => 0.0,
        };
    }
}

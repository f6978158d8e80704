//! Lines of latitudes and longitudes, and how they become a course.

use trackspace_core::GeoOrigin;
use trackspace_core::internal::{AxesConversion, lerp, plan};
use ultraviolet::DVec3;

use crate::error::{FormatError, Result};
use crate::read::course::{Course, Shape, check_count};
use crate::read::reading::Reading;

/// Metres within which two paths of a file are one course.
const MEETING_DISTANCE: f64 = 50.0;
/// Metres from the origin at which the map's lengths are 0.1% too long.
const TRUE_SCALE_RADIUS: f64 = 400e3;

/// A point of a GPX or GeoJSON file.
#[derive(Clone, Copy)]
pub struct EarthPoint {
    /// Latitude, longitude and elevation, which is NaN if it is not given.
    pub place: [f64; 3],
    pub time: Option<f64>,
    /// 0 if it is not known.
    pub line: u64,
}

/// One GPX track or route, or one GeoJSON geometry, whose parts follow each other.
pub struct EarthPath {
    pub name: Option<String>,
    pub parts: Vec<Vec<EarthPoint>>,
}

pub fn check_place([latitude, longitude, _]: [f64; 3]) -> std::result::Result<(), String> {
    match GeoOrigin::new(latitude, longitude) {
        Some(_) => Ok(()),
        None => Err(format!("latitude {latitude}, longitude {longitude} is not a place in WGS84 degrees")),
    }
}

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

/// Paths that meet end to start are one course. Of several courses, the longest is taken.
pub fn course(paths: Vec<EarthPath>, reading: &mut Reading) -> Result<Course> {
    let courses = {
        let mut courses: Vec<Vec<EarthPoint>> = Vec::new();
        for path in paths.into_iter().map(|path| join_parts(path.parts)).filter(|path| path.len() > 1) {
            match courses.last_mut().filter(|course| continues(course, &path)) {
                Some(course) => course.extend(path),
                None => courses.push(path),
            }
        }
        courses
    };
    if courses.len() > 1 {
        reading.notes.push(format!("the file has {} separate lines; the longest is used", courses.len()));
    }
    let length =
        |course: &[EarthPoint]| course.windows(2).map(|pair| rough_distance(&pair[0], &pair[1])).sum::<f64>();
    let longest =
        courses.into_iter().map(|course| (length(&course), course)).max_by(|a, b| a.0.total_cmp(&b.0));
    let no_line = || FormatError::new("it holds no line of two or more points");
    let (_, points) = longest.ok_or_else(no_line)?;
    check_count(points.len(), points[points.len() - 1].line.max(1))?;

    let origin = origin_of(points.iter().map(|point| point.place)).ok_or_else(no_line)?;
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

/// A course that has come back to its start is complete: what follows is another lap, or a pit lane.
fn continues(course: &[EarthPoint], path: &[EarthPoint]) -> bool {
    let end = &course[course.len() - 1];
    rough_distance(end, &path[0]) <= MEETING_DISTANCE.min(rough_distance(end, &course[0]) / 2.0)
}

/// Metres, good enough to compare.
fn rough_distance(a: &EarthPoint, b: &EarthPoint) -> f64 {
    let east = (b.place[1] - a.place[1] + 540.0).rem_euclid(360.0) - 180.0;
    let (east, north) = (east * libm::cos(a.place[0].to_radians()), b.place[0] - a.place[0]);
    111_200.0 * (east * east + north * north).sqrt()
}

/// Turns a part round if its far end is the one that meets the line so far.
fn join_parts(parts: Vec<Vec<EarthPoint>>) -> Vec<EarthPoint> {
    let mut joined: Vec<EarthPoint> = Vec::new();
    for mut part in parts.into_iter().filter(|part| !part.is_empty()) {
        let mut shared = 0;
        if let Some(end) = joined.last() {
            if rough_distance(end, &part[part.len() - 1]) < rough_distance(end, &part[0]).min(1.0) {
                part.reverse();
            }
            shared = usize::from(rough_distance(end, &part[0]) == 0.0);
        }
        joined.extend(&part[shared..]);
    }
    joined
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

//! Lines of latitudes and longitudes, and how they become a course.

use trackspace_core::internal::{AxesConversion, lerp, plan};
use ultraviolet::DVec3;

use super::choice::{Choice, choose};
use super::origin::{origin_of, real_fixes};
use super::path::{EarthPath, EarthPoint};
use crate::error::{FormatError, Result};
use crate::read::course::{Course, Edges, Shape, check_count};
use crate::read::reading::Reading;
use crate::read::recorded::{Recorded, retain};

/// Metres from the origin at which the map's lengths are 0.1% too long.
const TRUE_SCALE_RADIUS: f64 = 400e3;

pub fn course(paths: Vec<EarthPath>, reading: &mut Reading) -> Result<Course> {
    let is_timed = |path: &&EarthPath| path.parts.iter().flatten().any(|point| point.time.is_some());
    // Some lap timers write a track for each lap.
    if reading.from_laps && reading.object.is_none() && paths.iter().any(|path| is_timed(&path)) {
        let points = paths.iter().filter(is_timed).flat_map(|path| path.parts.iter().flatten());
        return bare_line(&points.copied().collect::<Vec<_>>(), reading);
    }
    let Choice { points, inner_edge } = choose(paths, reading)?;
    let outer = bare_line(&points, reading)?;
    let Some(inner) = inner_edge else { return Ok(outer) };
    reading.notes.push("the polygon is taken as the road's surface, with its two rings as the edges".into());
    let inner = bare_line(&inner, reading)?.into_bare_line()?;
    Ok(Course { closed: Some(true), ..Edges::new(outer.into_bare_line()?, inner)?.into_course(Some(true))? })
}

fn bare_line(points: &[EarthPoint], reading: &mut Reading) -> Result<Course> {
    check_count(points.len(), points[points.len() - 1].line.max(1))?;

    let (mut points, mut places): (Vec<&EarthPoint>, Vec<[f64; 3]>) =
        points.iter().map(|point| (point, point.place)).unzip();
    let keep = real_fixes(&places, reading)?;
    retain(&mut points, &keep);
    retain(&mut places, &keep);
    fill_elevations(&mut places, &mut reading.notes);
    let origin = origin_of(&places).ok_or_else(|| FormatError::new("it holds no point"))?;
    let projection = origin.projection(trackspace_core::Axes::ZUp);
    let mapped: Vec<DVec3> = places.into_iter().map(|place| projection.to_world(place).into()).collect();
    if mapped.iter().any(|&point| plan(point).mag_sq() > TRUE_SCALE_RADIUS * TRUE_SCALE_RADIUS) {
        reading
            .notes
            .push("the course spans over 800 km, so lengths at its ends are more than 0.1% too long".into());
    }
    let axes = reading.axes.unwrap_or_default();
    let lines = points.iter().map(|point| point.line).filter(|&line| line > 0).collect();
    let times = points.iter().map(|point| point.time.unwrap_or(f64::NAN)).collect();
    let shape = Shape::line(mapped.into_iter().map(|point| axes.to_world(point)));
    let recorded = Recorded { times, start_lines: Vec::new() };
    Ok(Course { origin: Some(origin), recorded, ..Course::new(shape, lines, axes) })
}

/// Interpolates missing elevations from their neighbours; with none at all, the course is flat at 0.
pub fn fill_elevations(points: &mut [[f64; 3]], notes: &mut Vec<String>) {
    let known: Vec<usize> = (0..points.len()).filter(|&index| !points[index][2].is_nan()).collect();
    if (1..points.len()).contains(&known.len()) {
        notes.push(format!("{} points have no elevation, so it is interpolated", points.len() - known.len()));
    }
    for index in (0..points.len()).filter(|_| known.len() < points.len()).collect::<Vec<_>>() {
        let next = known.partition_point(|&other| other < index);
        points[index][2] = match (next.checked_sub(1).map(|before| known[before]), known.get(next)) {
            (Some(before), Some(&after)) => {
                lerp(points[before][2], points[after][2], (index - before) as f64 / (after - before) as f64)
            }
            (Some(only), None) | (None, Some(&only)) => points[only][2],
            (None, None) => 0.0,
        };
    }
}

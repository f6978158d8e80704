//! The rows of a GPX log, in which each track is a car.

use std::collections::HashMap;

use trackspace_core::Track;

use super::layout::{Layout, NOT_ON_EARTH, has_elevations, projection_of};
use crate::error::{FormatError, Result};
use crate::read::{EarthPath, EarthPoint, gpx};
use crate::recording::{Cars, Sample};

/// Seconds after its end within which a track goes on in the next of the same name.
const LONGEST_PAUSE: f64 = 600.0;

fn points(path: &EarthPath) -> impl Iterator<Item = &EarthPoint> {
    path.parts.iter().flatten()
}

fn times(path: &EarthPath) -> impl Iterator<Item = f64> {
    points(path).filter_map(|point| point.time)
}

pub fn read(
    text: &str,
    track: &Track,
    cars: &mut Cars,
    notes: &mut Vec<String>,
) -> Result<(Vec<Sample>, Layout)> {
    let all = gpx::paths(text)?;
    let projection = projection_of(track).ok_or_else(|| FormatError::new(NOT_ON_EARTH))?;
    let timed = all.iter().filter(|path| times(path).next().is_some()).count();
    if timed < all.len() {
        gpx::check_times(text)?;
    }
    // Beside recordings, a track without times is the plan of the route.
    let paths = || all.iter().enumerate().filter(|(_, path)| timed == 0 || times(path).next().is_some());
    if (1..all.len()).contains(&timed) {
        notes.push(format!("only {timed} of its {} tracks have times; the others are left out", all.len()));
    }
    let has_height = has_elevations(track)
        && paths().flat_map(|(_, path)| points(path)).all(|point| point.place[2].is_finite());
    let (mut samples, mut names) = (Vec::new(), Names::default());
    for (index, path) in paths() {
        let car = cars.number(&names.of(path, index));
        samples.extend(points(path).map(|point| {
            let [latitude, longitude, elevation] = point.place;
            let position =
                projection.to_world([latitude, longitude, if has_height { elevation } else { 0.0 }]);
            Sample { time: point.time, car, position, reset: false, retired: false, line: point.line }
        }));
    }
    Ok((samples, Layout { has_times: timed > 0, has_cars: true, has_height, on_earth: true }))
}

/// Tells apart tracks of the same name, which apps give to every ride. For each name it has the number of cars
/// and the latest one's last time.
#[derive(Default)]
struct Names(HashMap<String, (usize, Option<f64>)>);

impl Names {
    fn of(&mut self, path: &EarthPath, index: usize) -> String {
        let name = path.name.clone().unwrap_or_else(|| index.to_string());
        let (count, end) = self.0.entry(name.clone()).or_default();
        let pause = times(path).next().zip(*end).map(|(start, end)| start - end);
        let goes_on = pause.map_or(*count > 0, |pause| (0.0..=LONGEST_PAUSE).contains(&pause));
        (*count, *end) = (*count + usize::from(!goes_on), times(path).last());
        if *count == 1 { name } else { format!("{name} ({count})") }
    }
}

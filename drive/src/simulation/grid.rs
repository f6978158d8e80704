//! The starting grid. On a circuit it lies within the half lap behind the line, so that a log of the race can be
//! timed again with no starting laps.

use trackspace_core::internal::TrackModel;

use super::placement::{Place, Placement};
use crate::course::{CourseTables, PathKind};
use crate::road_users::PlacedObstacle;

/// Widths of a car between the centres of cars abreast, at least and at most.
const PITCH: f64 = 1.38;
const WIDEST_PITCHES: f64 = 1.5;
/// The most cars that start two abreast, and the lengths of a car from one pair to the next.
const SMALL_FIELD: usize = 48;
const TIGHT_SPACING: f64 = 1.8;
/// A larger field has the first of these with which it fits, since it needs room to get going.
const SPACINGS: [f64; 6] = [7.0, 5.0, 4.0, 3.3, 2.6, TIGHT_SPACING];
/// The share of the track that the grid may take.
const MOST_SHARE: f64 = 0.499;

#[derive(Clone, Copy)]
struct Layout {
    most_abreast: usize,
    /// In lengths of a car.
    spacing: f64,
    /// Places where a car cannot start from rest are used too.
    rolling: bool,
}

/// Places for this many cars from the front, or for as many as fit.
pub fn grid(
    course: &CourseTables,
    obstacles: &[PlacedObstacle],
    placement: &mut Placement,
    cars: usize,
) -> Vec<Place> {
    let mut lay_out =
        |layout| places(course, layout, cars, |place| placement.is_usable(course, obstacles, place));
    let pairs =
        (cars <= SMALL_FIELD).then_some(Layout { most_abreast: 2, spacing: TIGHT_SPACING, rolling: false });
    let full = SPACINGS.map(|spacing| Layout { most_abreast: usize::MAX, spacing, rolling: false });
    let mut grid = Vec::new();
    for layout in pairs.into_iter().chain(full) {
        grid = lay_out(layout);
        if grid.len() == cars {
            break;
        }
    }
    if grid.is_empty() {
        grid = lay_out(Layout { most_abreast: 1, spacing: TIGHT_SPACING, rolling: true });
    }
    if grid.is_empty() {
        grid.push(Place { route: 0, s: 0.0, lateral: 0.0, speed: 0.0 });
    }
    // The grid of an open track stands on the road, with its last cars on the line.
    if !course.track.is_closed() {
        grid.reverse();
    }
    grid
}

/// From the line outward.
fn places(
    course: &CourseTables,
    layout: Layout,
    cars: usize,
    mut is_usable: impl FnMut(&Place) -> bool,
) -> Vec<Place> {
    let (model, vehicle, mut places) = (course.track.model(), &course.vehicle, Vec::new());
    let (pitch, spacing) = (PITCH * vehicle.width, layout.spacing * vehicle.length);
    let nearest = if model.closed { vehicle.length.min(model.length / 8.0) } else { 0.0 };
    let from_line = (0..).map(|steps| f64::from(steps) * spacing + nearest);
    for metres in from_line.take_while(|&metres| metres < MOST_SHARE * model.length) {
        let s = model.wrap(if model.closed { -metres } else { metres });
        let Some(speed) = course.paths.launch_speed(0, s).filter(|&speed| layout.rolling || speed == 0.0)
        else {
            continue;
        };
        let width = 2.0 * f64::from(course.paths.at(PathKind::Middle, 0, s).on_middle().room);
        let abreast = ((width / pitch) as usize + 1).min(layout.most_abreast).min(cars);
        let apart = (width / (abreast.max(2) - 1) as f64).min(WIDEST_PITCHES * pitch);
        for lateral in (0..abreast).map(|from_left| ((abreast - 1) as f64 / 2.0 - from_left as f64) * apart) {
            places.extend(Some(Place { route: 0, s, lateral, speed }).filter(&mut is_usable));
            if places.len() == cars {
                return places;
            }
        }
    }
    places
}

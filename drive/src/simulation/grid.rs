//! The starting grid. On a circuit it lies within the half lap behind the line, so that a log of the race can be
//! timed again with no starting laps.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use trackspace_core::UnknownName;
use trackspace_core::internal::{Random, TrackModel, choose_name};

use super::placement::{Place, Placement};
use crate::bots::Driver;
use crate::course::{Classes, CourseTables, PathKind};
use crate::road_users::ObstacleList;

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

/// It keeps the draw for the grid apart from the others that are made from the seed.
const STREAM: u64 = 0x6772_6964;

/// Who starts where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grid {
    /// In order of their rows, so that the best bot, with key 0, starts first.
    #[default]
    Best,
    /// As the seed draws it.
    Random,
    /// The slowest first.
    Reversed,
}

impl Grid {
    /// The name on the command line, such as `random`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Random => "random",
            Self::Reversed => "reversed",
        }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Grid {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        choose_name(name, &[Self::Best, Self::Random, Self::Reversed], Self::name)
    }
}

/// The rows of one race, from the front of its grid.
pub fn starting_order<'a>(
    grid: Grid,
    seed: u64,
    rows: Range<usize>,
    course: impl Fn(usize) -> &'a CourseTables,
) -> Vec<usize> {
    let mut order: Vec<usize> = rows.collect();
    match grid {
        Grid::Best => {}
        Grid::Random => order.sort_by_cached_key(|&row| Random::new(seed ^ STREAM, row as u64).word()),
        Grid::Reversed => order.sort_by_cached_key(|&row| {
            let share = Driver::new(seed, row as u64).factors().top_speed;
            // The bits of positive numbers are in their order.
            (f64::from(share) / course(row).lines[0].lap_time()).to_bits()
        }),
    }
    order
}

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
    classes: &Classes,
    obstacles: &ObstacleList,
    placement: &mut Placement,
    cars: usize,
) -> Vec<Place> {
    let (course, obstacles) = (classes.longest(), obstacles.iter().map(|(_, obstacle)| obstacle));
    let mut lay_out =
        |layout| places(classes, layout, cars, |place| placement.is_usable(course, obstacles.clone(), place));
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
    classes: &Classes,
    layout: Layout,
    cars: usize,
    mut is_usable: impl FnMut(&Place) -> bool,
) -> Vec<Place> {
    let (course, length, mut places) = (classes.widest(), classes.longest().vehicle.length, Vec::new());
    let (model, pitch, spacing) =
        (course.track.model(), PITCH * course.vehicle.width, layout.spacing * length);
    let nearest = if model.closed { length.min(model.length / 8.0) } else { 0.0 };
    let from_line = (0..).map(|steps| f64::from(steps) * spacing + nearest);
    for metres in from_line.take_while(|&metres| metres < MOST_SHARE * model.length) {
        let s = model.wrap(if model.closed { -metres } else { metres });
        let Some(speed) =
            classes.weakest().paths.launch_speed(0, s).filter(|&speed| layout.rolling || speed == 0.0)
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

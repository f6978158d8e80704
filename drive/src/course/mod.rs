//! A track as one kind of vehicle drives it.

mod classes;
mod crossings;
mod driven_path;
mod junctions;
mod legs;
mod narrows;
mod options;
mod path_table;
mod run_ups;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use trackspace_core::Track;
use trackspace_core::internal::TrackModel;
use trackspace_race::Checkpoint;

use crate::line::{Corridor, HingeChain, LineError, LinePlanner, Method, RacingLine, Trouble};
use crate::surface::{Ground, SUSPENSION_METRES, Strips};
use crate::vehicle::{Units, Vehicle, to_f64};
pub use classes::Classes;
pub use crossings::{Arm, Braking};
use crossings::{Crossing, crossings};
use driven_path::DrivenPath;
pub use driven_path::{GATE_LEAD, TRAFFIC_CLEARANCE};
pub use junctions::JunctionView;
pub use legs::{Leg, bypassed, road_of};
use narrows::{Narrow, is_narrow, narrow_corridor};
pub use options::CourseOptions;
pub use path_table::{PathKind, PathSample, PathTable};
pub use run_ups::RunUp;

/// Gates, summed over the laps of all routes, up to which the quickest line takes about a second to find.
const MOST_GATES_FOR_TIME: usize = 20_000;
/// Seconds that a route is expected to lose at each place that the vehicle cannot get past.
const IMPASSABLE: f64 = 1e3;

/// What bots know of a track before they drive it: a racing line and its speeds for every route, a path for
/// traffic, and the surface. It never changes, and clones share its data.
#[derive(Clone)]
pub struct Course(Arc<CourseTables>);

pub struct CourseTables {
    pub track: Track,
    pub vehicle: Vehicle,
    pub units: Units,
    pub paths: PathTable,
    pub ground: Ground,
    pub legs: Vec<Leg>,
    pub crossings: Vec<Crossing>,
    pub braking: Braking,
    pub run_ups: Vec<RunUp>,
    /// For each route: its line, the seconds that a lap by it is expected to take, the narrow checkpoints of that
    /// lap, and its own forks and joins.
    pub lines: Vec<RacingLine>,
    pub seconds: Vec<f64>,
    pub narrows: Vec<Vec<Narrow>>,
    pub junctions: Vec<Vec<JunctionView>>,
    /// With the narrow checkpoints only.
    options: CourseOptions,
    /// The latest result of [`Course::adapted`], so that many races with the same rules share one.
    adapted: Mutex<Option<Course>>,
}

/// What a course was built with.
pub fn course_options(course: &Course) -> &CourseOptions {
    &course.0.options
}

impl Course {
    /// With the default [`CourseOptions`].
    ///
    /// # Errors
    /// If the vehicle's limits make no sense.
    pub fn new(track: &Track, vehicle: &Vehicle) -> Result<Self, LineError> {
        Self::with_options(track, vehicle, CourseOptions::default())
    }

    /// With lines of this kind.
    ///
    /// # Errors
    /// If the vehicle's limits make no sense.
    pub fn with_method(track: &Track, vehicle: &Vehicle, method: Method) -> Result<Self, LineError> {
        Self::with_options(track, vehicle, CourseOptions { method: Some(method), ..CourseOptions::default() })
    }

    /// A race whose walls or checkpoints its course does not allow for builds the course again. Giving them here
    /// saves that time.
    ///
    /// # Errors
    /// If the vehicle's limits make no sense, or the margin is negative.
    pub fn with_options(
        track: &Track,
        vehicle: &Vehicle,
        mut options: CourseOptions,
    ) -> Result<Self, LineError> {
        vehicle.check().map_err(LineError::new)?;
        options.checkpoints.retain(is_narrow);
        let (model, margin, units) = (track.model(), options.margin_for(vehicle), Units::of(vehicle));
        let is_small = model.table.gates() * model.routes.len() <= MOST_GATES_FOR_TIME;
        let method = options.method.unwrap_or(if is_small { Method::Time } else { Method::Hinge });
        let (legs, planner) =
            (legs::legs(model), LinePlanner::new(track).vehicle(vehicle.clone()).margin(margin));
        let mut ranges = vec![[0.0, model.length]; model.routes.len()];
        legs.iter().for_each(|leg| leg.routes[1..].iter().for_each(|&route| ranges[route] = leg.range));
        let mut paths = PathTable::new(model, Strips::new(model, ranges.iter().copied()));
        let (mut lines, mut narrows, suspension) = (Vec::new(), Vec::new(), SUSPENSION_METRES * units.length);
        for route in 0..model.routes.len() {
            let mut corridor = Corridor { suspension, ..Corridor::squeezed(track, route, margin)? };
            narrows.push(narrow_corridor(model, &mut corridor, &options.checkpoints, vehicle));
            let mut for_line = corridor.clone();
            lines
                .first()
                .into_iter()
                .for_each(|main| legs::meet_main_line(model, &mut for_line, ranges[route], main));
            // A chain of hinges comes to rest too early where it must bend through checkpoints.
            let method = if method == Method::Hinge && !narrows[route].is_empty() {
                Method::Curvature
            } else {
                method
            };
            let line = planner.solve(&mut HingeChain::new(track, for_line), method, |_| {});
            let driven = DrivenPath::line(&corridor, &line, vehicle);
            paths.fill(
                model,
                route,
                &driven,
                &DrivenPath::middle(track, &corridor, vehicle, &narrows[route], &driven),
            );
            lines.push(planner.finish(&corridor, &line));
        }
        Ok(Self(Arc::new(CourseTables {
            track: track.clone(),
            vehicle: vehicle.clone(),
            units,
            ground: Ground::new(model, suspension),
            crossings: crossings(track, vehicle, &paths),
            braking: Braking::of(track, vehicle),
            run_ups: run_ups::run_ups(model, &paths, vehicle),
            junctions: junctions::junctions(model, &paths, vehicle),
            paths,
            legs,
            seconds: lines.iter().map(|line| expected_seconds(line, vehicle)).collect(),
            lines,
            narrows,
            options,
            adapted: Mutex::default(),
        })))
    }

    /// This course, or one like it that also allows for solid walls and for checkpoints.
    fn adapted(&self, walls: bool, checkpoints: &[Checkpoint]) -> Self {
        let mut options = self.0.options.clone();
        options.walls |= walls && options.margin.is_none();
        let is_new = |checkpoint: &&Checkpoint| {
            is_narrow(checkpoint) && !self.0.options.checkpoints.contains(checkpoint)
        };
        options.checkpoints.extend(checkpoints.iter().filter(is_new));
        if options == self.0.options {
            return self.clone();
        }
        let mut latest = self.0.adapted.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|course| course.0.options != options);
        let build = || Self::with_options(self.track(), self.vehicle(), options).expect("it was built once");
        latest.get_or_insert_with(build).clone()
    }

    #[inline]
    pub(crate) fn tables(&self) -> &CourseTables {
        &self.0
    }

    /// The track.
    pub fn track(&self) -> &Track {
        &self.0.track
    }

    /// The vehicle.
    pub fn vehicle(&self) -> &Vehicle {
        &self.0.vehicle
    }

    /// The racing line of a lap that takes a route, or `None` if there is no such route.
    pub fn line(&self, route: usize) -> Option<&RacingLine> {
        self.0.lines.get(route)
    }

    /// The [`RacingLine::lap_time`] of the main road, less what the quickest branches save.
    pub fn ideal_lap_time(&self) -> f64 {
        let CourseTables { legs, lines, seconds, .. } = &*self.0;
        let saving = |leg: &Leg| {
            let quickest = leg.routes.iter().min_by(|&&a, &&b| seconds[a].total_cmp(&seconds[b]));
            lines[0].lap_time() - lines[quickest.copied().unwrap_or(0)].lap_time()
        };
        lines[0].lap_time() - legs.iter().map(saving).sum::<f64>()
    }
}

impl CourseTables {
    /// A place's *lateral*: its metres to the left of the middle path. `offset` is to the right of the centreline.
    pub fn lateral_of(&self, route: usize, s: f64, offset: f64) -> f64 {
        let (model, middle) =
            (self.track.model(), self.paths.at(PathKind::Middle, route, self.track.model().wrap(s)));
        let spot = model.spot(route, s);
        let apart = model.table.extended_section(spot.cell, spot.t).centre()
            - self.paths.origin
            - to_f64(middle.position);
        let (along, left) = (apart.dot(to_f64(middle.forward)), to_f64(middle.left()));
        apart.dot(left) - f64::from(middle.bend) * along * along / 2.0 - offset
    }
}

fn expected_seconds(line: &RacingLine, vehicle: &Vehicle) -> f64 {
    let is_impassable = |trouble: Trouble| match trouble {
        Trouble::TooSlowForJump | Trouble::TooSteep | Trouble::TooTight => true,
        Trouble::TooSlowForLoop => vehicle.grip_mode == 0.0,
        _ => false,
    };
    line.lap_time()
        + IMPASSABLE * line.trouble_spots().iter().filter(|spot| is_impassable(spot.trouble)).count() as f64
}

/// A course equals its clones.
impl PartialEq for Course {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Course {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Course")
            .field("track", self.track())
            .field("vehicle", self.vehicle())
            .finish_non_exhaustive()
    }
}

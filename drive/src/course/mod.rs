//! A track as one kind of vehicle drives it.

mod crossings;
mod driven_path;
mod legs;
mod path_table;

use std::fmt;
use std::sync::Arc;

use trackspace_core::Track;
use trackspace_core::internal::TrackModel;

use crate::line::{Corridor, HingeChain, LineError, LinePlanner, Method, RacingLine, Trouble};
use crate::surface::{Ground, Strips};
use crate::vehicle::{Handling, Vehicle, to_f64};
pub use crossings::{Arm, Braking};
use crossings::{Crossing, crossings};
use driven_path::DrivenPath;
pub use driven_path::TRAFFIC_CLEARANCE;
pub use legs::{Leg, bypassed};
pub use path_table::{PathKind, PathSample, PathTable};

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
    pub handling: Handling,
    pub paths: PathTable,
    pub ground: Ground,
    pub legs: Vec<Leg>,
    pub crossings: Vec<Crossing>,
    /// For each route: its line, and the seconds that a lap by it is expected to take.
    pub lines: Vec<RacingLine>,
    pub seconds: Vec<f64>,
}

impl Course {
    /// With [`Method::Time`] lines where those take about a second to find, and else with [`Method::Hinge`].
    ///
    /// # Errors
    /// If the vehicle's limits make no sense.
    pub fn new(track: &Track, vehicle: &Vehicle) -> Result<Self, LineError> {
        let is_small = track.model().table.gates() * track.routes().len() <= MOST_GATES_FOR_TIME;
        Self::with_method(track, vehicle, if is_small { Method::Time } else { Method::Hinge })
    }

    /// With lines of this kind. They keep half the vehicle's width from the edges, or less on a narrow road.
    ///
    /// # Errors
    /// If the vehicle's limits make no sense.
    pub fn with_method(track: &Track, vehicle: &Vehicle, method: Method) -> Result<Self, LineError> {
        vehicle.check().map_err(LineError::new)?;
        let (model, margin) = (track.model(), vehicle.width / 2.0);
        let (legs, planner) =
            (legs::legs(model), LinePlanner::new(track).vehicle(vehicle.clone()).margin(margin));
        let mut ranges = vec![[0.0, model.length]; model.routes.len()];
        legs.iter().for_each(|leg| leg.routes[1..].iter().for_each(|&route| ranges[route] = leg.range));
        let (mut paths, mut lines) =
            (PathTable::new(model, Strips::new(model, ranges.into_iter())), Vec::new());
        for route in 0..model.routes.len() {
            let mut chain = HingeChain::new(track, Corridor::squeezed(track, route, margin)?);
            let (line, corridor) = (planner.solve(&mut chain, method, |_| {}), chain.corridor);
            let (driven, middle) =
                (DrivenPath::line(&corridor, &line, vehicle), DrivenPath::middle(track, &corridor, vehicle));
            paths.fill(model, route, &driven, &middle);
            lines.push(planner.finish(&corridor, &line));
        }
        let handling = Handling::new(vehicle);
        Ok(Self(Arc::new(CourseTables {
            track: track.clone(),
            vehicle: vehicle.clone(),
            paths,
            ground: Ground::new(model),
            crossings: crossings(track, vehicle, &handling),
            handling,
            legs,
            seconds: lines.iter().map(|line| expected_seconds(line, vehicle)).collect(),
            lines,
        })))
    }

    pub(crate) fn tables(&self) -> &CourseTables {
        &self.0
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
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

impl fmt::Debug for Course {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Course")
            .field("track", self.track())
            .field("vehicle", self.vehicle())
            .finish_non_exhaustive()
    }
}

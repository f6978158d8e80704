//! Where a car can be set down on the road.
//!
//! Every such place is one that a lookup with no hint finds, so that a log of the race can be timed again.

use trackspace_core::internal::{AxesConversion, TrackModel, unit_or_zero};
use trackspace_race::internal::{RespawnPlace, Suitability, find_respawn};
use trackspace_spatial::{Engine, Locator};

use crate::course::{CourseTables, PathKind};
use crate::road_users::PlacedObstacle;
use crate::vehicle::{OneMotion, RIDE_WIDTHS, to_f64};

/// Metres that a car is put back for a run-up before it gets a flying start instead.
const LONGEST_RUN_UP: f64 = 400.0;
/// Lengths of a car that are kept from an obstacle's ends.
const OBSTACLE_LENGTHS: f64 = 2.0;
/// Metres by which a lookup may miss a place.
const TOLERANCE: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub route: usize,
    pub s: f64,
    /// Metres to the left of the middle path.
    pub lateral: f64,
    pub speed: f64,
}

impl Place {
    /// Some metres to the right of the centreline.
    pub fn on_route(course: &CourseTables, route: usize, s: f64, offset: f64, speed: f64) -> Self {
        let s = course.track.model().wrap(s);
        Self { route, s, lateral: course.lateral_of(route, s, offset), speed }
    }

    /// That of a car there, facing along the road.
    pub fn motion(&self, course: &CourseTables) -> OneMotion {
        let (model, middle) = (course.track.model(), course.paths.at(PathKind::Middle, self.route, self.s));
        let spot = model.spot(self.route, self.s);
        let section = model.table.extended_section(spot.cell, spot.t);
        let (forward, offset) =
            (to_f64(middle.forward), course.lateral_of(self.route, self.s, 0.0) - self.lateral);
        let v = 2.0 * (section.share + offset / section.across().mag()) - 1.0;
        let position = section.point(v, f64::from(RIDE_WIDTHS) * course.vehicle.width);
        OneMotion { position, velocity: forward * self.speed, nose: unit_or_zero(forward) }
    }
}

/// Finds places, with memory that it reuses.
#[derive(Clone, Debug)]
pub struct Placement {
    locator: Locator,
}

impl Placement {
    pub fn new(course: &CourseTables) -> Self {
        let mut locator = Locator::new(&course.track).with_engine(Engine::single_threaded());
        // It takes its memory now, and not in the tick of the first respawn.
        locator.locate(&[[0.0; 3]]);
        Self { locator }
    }

    /// Whether a place is clear of the obstacles, and a lookup finds it.
    pub fn is_usable<'a>(
        &mut self,
        course: &CourseTables,
        mut obstacles: impl Iterator<Item = &'a PlacedObstacle>,
        place: &Place,
    ) -> bool {
        let metres_to = |s: f64| course.track.model().shorter_way(s - place.s).abs();
        let is_in_the_way = |PlacedObstacle { given, .. }: &PlacedObstacle| {
            given.route == place.route
                && metres_to(given.s) < given.size.length() / 2.0 + OBSTACLE_LENGTHS * course.vehicle.length
        };
        if obstacles.any(is_in_the_way) {
            return false;
        }
        let fixes = self.locator.locate(&[course.track.axes().to_world(place.motion(course).position)]);
        usize::from(fixes.route()[0]) == place.route && metres_to(fixes.s()[0]) < TOLERANCE
    }

    /// A place at or behind this one from which a car can drive on.
    pub fn respawn<'a>(
        &mut self,
        course: &CourseTables,
        obstacles: impl Iterator<Item = &'a PlacedObstacle> + Clone,
        route: usize,
        s: f64,
    ) -> Place {
        let (model, step) = (course.track.model(), course.vehicle.length.min(course.track.length() / 100.0));
        let s = if model.closed { s } else { s.clamp(0.0, model.length) };
        let suitability = |route: usize, s: f64| match course.paths.launch_speed(route, s) {
            Some(speed)
                if self.is_usable(course, obstacles.clone(), &Place { route, s, lateral: 0.0, speed }) =>
            {
                if speed == 0.0 {
                    Suitability::Standing
                } else {
                    Suitability::Rolling(speed)
                }
            }
            _ => Suitability::Unfit,
        };
        let found = find_respawn(
            model,
            (route, s),
            step,
            (LONGEST_RUN_UP * course.units.tolerance()).min(model.length / 4.0),
            suitability,
        );
        let RespawnPlace { route, s, speed } = found.unwrap_or(RespawnPlace { route, s, speed: 0.0 });
        Place { route, s, lateral: 0.0, speed }
    }
}

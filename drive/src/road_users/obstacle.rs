//! Things that stand on the road.

use trackspace_core::Track;
use trackspace_core::internal::{AlignedLine, AxesConversion, Lanes, RouteCells, Scalar, TrackModel, V3};
use trackspace_race::CarSize;
use trackspace_spatial::CallError;
use trackspace_spatial::internal::{Body, RoadRank, check_range};
use ultraviolet::DVec3;

use crate::course::CourseTables;
use crate::vehicle::{RIDE_WIDTHS, half_height};

/// A box that stands on the road, square to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Obstacle {
    pub(crate) route: usize,
    pub(crate) s: f64,
    pub(crate) offset: f64,
    pub(crate) size: CarSize,
    pub(crate) group: Option<u32>,
}

impl Obstacle {
    /// On the main road, with its centre at an `s` and some metres to the right of the centreline.
    pub fn new(s: f64, offset: f64, size: CarSize) -> Self {
        Self { route: 0, s, offset, size, group: None }
    }

    /// On a branch.
    pub fn route(self, route: usize) -> Self {
        Self { route, ..self }
    }

    /// In one group's race only. By default it stands in all.
    pub fn group(self, group: u32) -> Self {
        Self { group: Some(group), ..self }
    }

    pub(crate) fn check(&self, track: &Track) -> Result<(), CallError> {
        let (&Self { route, s, offset, .. }, routes) = (self, track.routes());
        check_range("an obstacle's route", "one that the track has", route as f64, route < routes.len())?;
        let (on, [from, to]) = (track.model().unwrap_on(&routes[route], s), routes[route].s_range());
        check_range("an obstacle's s", "on its route", s, (from..=to).contains(&on))?;
        check_range("an obstacle's offset", "within 10 km", offset, offset.abs() <= 1e4)
    }

    pub(crate) fn check_group(&self, groups: u32) -> Result<(), CallError> {
        let group = self.group.unwrap_or(0);
        check_range("an obstacle's group", "one of the simulation's", group.into(), group < groups)
    }

    /// On the road's surface, in the track's axes.
    pub(crate) fn corners(&self, track: &Track) -> [[f64; 3]; 4] {
        let road = track.section_at(track.model().spot(self.route, self.s));
        [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[along, across]| {
            let beside = road.at_offset(self.offset + across * self.size.width(), 0.0);
            [0, 1, 2].map(|axis| beside[axis] + road.forward[axis] * along * self.size.length())
        })
    }
}

/// An obstacle as a course's bots and vehicles meet it.
#[derive(Clone, Copy, Debug)]
pub struct PlacedObstacle {
    pub given: Obstacle,
    pub rank: RoadRank,
    /// Metres to the left of the middle path.
    pub lateral: f32,
    pub half_length: f32,
    pub half_width: f32,
    /// Its [`Body`], which is as high as the vehicles'.
    pub body: AlignedLine,
}

impl PlacedObstacle {
    /// It must have been checked.
    pub fn new(course: &CourseTables, given: Obstacle) -> Self {
        let (Obstacle { route, s, offset, size, .. }, track) = (given, &course.track);
        let section = track.section_at(track.model().spot(route, s));
        let centre = section.at_offset(offset, (RIDE_WIDTHS * course.vehicle.width as f32).into());
        let [centre, forward, right] = [centre, section.forward, section.right]
            .map(|vector| track.axes().to_internal(vector))
            .map(|DVec3 { x, y, z }| V3::new(x, y, z));
        let half =
            V3::new(size.length() as f32 / 2.0, size.width() as f32 / 2.0, half_height(&course.vehicle));
        let mut body = [AlignedLine::default()];
        Body::new(Scalar, centre, [forward, right].map(|axis| Scalar.to_single3(axis)), half, true)
            .store(Scalar, &mut body);
        Self {
            given,
            rank: RoadRank::at(track.model(), route, track.model().wrap(s)),
            lateral: course.lateral_of(route, s, offset) as f32,
            half_length: half.x,
            half_width: half.y,
            body: body[0],
        }
    }
}

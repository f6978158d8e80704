//! Which route each bot takes. A bot chooses one leg ahead, so it never arrives at a fork without a plan.

use trackspace_core::internal::{Random, RouteCells, TrackModel, mix};
use trackspace_spatial::Tracker;
use trackspace_spatial::internal::RoadRank;

use super::data::{BotRace, RouteChoice};
use super::driver::Driver;
use super::state::ObservationsMut;
use crate::course::{CourseTables, Leg, bypassed};
use crate::per_race::PerRace;
use crate::road_users::RoadUsers;

/// Seconds that a bot expects to lose for each car on a route, and by which the worst bot misjudges one.
const DELAY_PER_CAR: f64 = 0.1;
const MISJUDGEMENT: f64 = 1.5;
/// Seconds that missing a checkpoint is worth.
const MISSED_CHECKPOINT: f64 = 1e6;
/// Metres outside its room at which a bot has missed its route.
const MISSED: f32 = 4.0;
/// Metres within which two ends of legs are the same.
const TOLERANCE: f64 = 1e-3;

/// What the choice of a route depends on.
pub struct Routing<'a> {
    pub course: &'a CourseTables,
    pub tracker: &'a Tracker,
    pub road: &'a RoadUsers,
    pub races: &'a PerRace<BotRace>,
}

impl Routing<'_> {
    /// Moves each bot on to its next leg when it gets there, and accepts a route that it has been forced onto.
    /// The columns begin at the row `first`.
    pub fn follow(
        &self,
        first: usize,
        observations: &ObservationsMut<'_>,
        choices: &mut [RouteChoice],
        routes: &mut [u16],
    ) {
        let fixes = self.tracker.fixes();
        for (index, (choice, route)) in choices.iter_mut().zip(routes).enumerate() {
            let (row, [from, to]) = (first + index, choice.leg);
            if !(from..to).contains(&fixes.progress()[row]) && self.tracker.active()[row] {
                *route = self.enter_leg(row, choice);
            }
            if fixes.route()[row] != *route
                && observations.lateral[index].abs() - observations.room[index] > MISSED
                && fixes.left()[row].min(fixes.right()[row]) > 0.0
            {
                *route = fixes.route()[row];
            }
        }
    }

    /// Gives the route for the leg that a bot has come to, and chooses for the one after.
    #[cold]
    fn enter_leg(&self, row: usize, choice: &mut RouteChoice) -> u16 {
        let (leg, range) = self.leg_at(self.tracker.fixes().progress()[row]);
        let was_planned =
            (range[0] - choice.leg[1]).abs() < TOLERANCE && leg.routes.contains(&choice.next.into());
        let route = if was_planned { choice.next } else { self.choose(row, leg, range[0]) };
        let (next, next_range) = self.leg_at(range[1] + TOLERANCE);
        let next = if next_range == range { 0 } else { self.choose(row, next, next_range[0]) };
        *choice = RouteChoice { leg: range, next };
        route
    }

    /// The leg at a progress, and its range as progress. Those at the ends of an open track go on for ever.
    fn leg_at(&self, progress: f64) -> (&Leg, [f64; 2]) {
        let (legs, model) = (&self.course.legs, self.course.track.model());
        let laps = if model.closed {
            ((progress - legs[0].range[0]) / model.length).floor() * model.length
        } else {
            0.0
        };
        let index = legs.partition_point(|leg| leg.range[1] + laps <= progress).min(legs.len() - 1);
        let mut range = legs[index].range.map(|s| s + laps);
        if !model.closed {
            range = [
                if index == 0 { f64::MIN } else { range[0] },
                if index + 1 == legs.len() { f64::MAX } else { range[1] },
            ];
        }
        (&legs[index], range)
    }

    /// The route that a bot expects to be quickest, on a leg that begins at a progress.
    fn choose(&self, row: usize, leg: &Leg, progress: f64) -> u16 {
        let (key, group) = (self.tracker.keys()[row], self.tracker.groups()[row]);
        let race = self.races.of(group);
        let mut random = Random::new(race.seed ^ mix(progress.to_bits()), key);
        let doubt = 1.0 - Driver::new(race.seed, key).skill;
        let expected = |&route: &usize| {
            let seconds = self.course.seconds[route]
                + DELAY_PER_CAR * self.more_cars_than_main_road(group, route)
                + MISSED_CHECKPOINT * self.missed_checkpoints(race, leg, route) as f64;
            (seconds + doubt * random.between(0.0, MISJUDGEMENT), route)
        };
        leg.routes
            .iter()
            .map(expected)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |(_, route)| route as u16)
    }

    /// The cars and obstacles on a route, less those on the part of the main road that it bypasses.
    fn more_cars_than_main_road(&self, group: u32, route: usize) -> f64 {
        if route == 0 || self.road.is_ghost() {
            return 0.0;
        }
        let model = self.course.track.model();
        let cars = |route: usize, range: [f64; 2]| {
            let [from, to] = range.map(|s| RoadRank::at(model, route, s));
            self.road.order().between(group, from, to).len() as f64
        };
        let ([from, to], lap) = (bypassed(model, route), if model.closed { model.length } else { f64::MAX });
        cars(route, model.routes[route].s_range())
            - cars(0, [from, to])
            - cars(0, [0.0, (to - lap).max(-1.0)])
    }

    fn missed_checkpoints(&self, race: &BotRace, leg: &Leg, route: usize) -> usize {
        let (model, [from, to]) = (self.course.track.model(), leg.range);
        let is_missed = |&&(s, wanted): &&(f64, usize)| {
            let is_in_leg = model.wrap(s - from) < to - from && (model.closed || s >= from);
            is_in_leg && self.course.lines[route].at(s).route != wanted
        };
        race.checkpoints.iter().filter(is_missed).count()
    }
}

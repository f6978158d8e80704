//! Which route each bot takes. A bot chooses one leg ahead, so it never arrives at a fork without a plan.

use trackspace_core::internal::{Random, RouteCells, TrackModel, mix};
use trackspace_race::internal::speed_limit_parts;
use trackspace_spatial::Tracker;
use trackspace_spatial::internal::RoadRank;

use super::data::{BotRace, RouteChoice};
use super::driver::Driver;
use super::orders::{BotOrders, Orders};
use super::state::ObservationsMut;
use crate::course::{Classes, CourseTables, Leg, bypassed, road_of};
use crate::per_race::PerRace;
use crate::road_users::RoadUsers;

/// Seconds that a bot expects to lose for each car on a route, and by which the worst bot misjudges one.
const DELAY_PER_CAR: f64 = 0.1;
const MISJUDGEMENT: f64 = 1.5;
/// Seconds that it is worth to keep out of a pit lane, to pass a checkpoint, and to obey an order.
const PIT_LANE: f64 = 1e5;
const MISSED_CHECKPOINT: f64 = 1e6;
const DISOBEYED: f64 = 1e12;
/// Seconds before a fork from which a bot no longer changes its choice.
const LINE_UP: f64 = 2.0;
/// Metres outside its room at which a bot has missed its route.
const MISSED: f32 = 4.0;
/// Metres within which two ends of legs are the same.
const TOLERANCE: f64 = 1e-3;

/// What the choice of a route depends on.
pub struct Routing<'a> {
    pub classes: &'a Classes,
    /// For each row.
    pub class_of: &'a [u8],
    pub tracker: &'a Tracker,
    pub road: &'a RoadUsers,
    pub races: &'a PerRace<BotRace>,
}

impl<'a> Routing<'a> {
    #[inline]
    pub fn course(&self, row: usize) -> &'a CourseTables {
        self.classes.of(self.class_of[row])
    }

    /// Moves each bot on to its next leg when it gets there, and accepts a route that it has been forced onto.
    /// The columns begin at the row `first`.
    pub fn follow(
        &self,
        first: usize,
        observations: &ObservationsMut<'_>,
        orders: &[BotOrders],
        choices: &mut [RouteChoice],
        routes: &mut [u16],
    ) {
        let fixes = self.tracker.fixes();
        for (index, (choice, route)) in choices.iter_mut().zip(routes).enumerate() {
            let (row, [from, to]) = (first + index, choice.leg);
            if !(from..to).contains(&fixes.progress()[row]) && self.tracker.active()[row] {
                *route = self.enter_leg(row, orders.get(index), choice);
            }
            if fixes.route()[row] != *route
                && observations.lateral[index].abs() - observations.room[index]
                    > MISSED * self.course(row).units.width as f32
                && fixes.left()[row].min(fixes.right()[row]) > 0.0
            {
                *route = fixes.route()[row];
            }
        }
    }

    /// Gives the route for the leg that a bot has come to, and chooses for the one after.
    #[cold]
    fn enter_leg(&self, row: usize, orders: Option<&BotOrders>, choice: &mut RouteChoice) -> u16 {
        let (leg, range) = self.leg_at(self.tracker.fixes().progress()[row]);
        let was_planned =
            (range[0] - choice.leg[1]).abs() < TOLERANCE && leg.routes.contains(&choice.next.into());
        let route = if was_planned { choice.next } else { self.choose(row, orders, leg, range[0]) };
        let (next, next_range) = self.leg_at(range[1] + TOLERANCE);
        let next = if next_range == range { 0 } else { self.choose(row, orders, next, next_range[0]) };
        *choice = RouteChoice { leg: range, next };
        route
    }

    /// Follows new orders, on the present leg too if there is still time. The traffic plays no part, since its order
    /// is not known between ticks.
    pub fn choose_again(
        &self,
        row: usize,
        speed: f64,
        orders: &Orders,
        choice: &mut RouteChoice,
        route: &mut u16,
    ) {
        let (course, fixes, race) =
            (self.course(row), self.tracker.fixes(), self.races.of(self.tracker.groups()[row]));
        let ((leg, range), s, present) =
            (self.leg_at(fixes.progress()[row]), fixes.s()[row], usize::from(*route));
        if range != choice.leg {
            // It has yet to choose.
            *choice = RouteChoice::default();
            return;
        }
        let is_in_time = |&other: &usize| {
            let limits =
                race.speed_limits.iter().chain(&orders.speed_limit).map(|&limit| speed_limit_parts(limit));
            let slowest =
                limits.filter(|limit| limit.2 == Some(other)).fold(speed, |least, limit| least.min(limit.0));
            let braking = (speed * speed - slowest * slowest) / (2.0 * course.braking.comfortable);
            let (model, reach) = (course.track.model(), braking.max(LINE_UP * course.units.time * speed));
            [s, s + reach / 2.0, s + reach]
                .into_iter()
                .all(|s| road_of(model, other, s) == road_of(model, present, s))
        };
        let cost = |leg: &Leg, route: usize| self.objections(race, Some(orders), leg, route);
        let better = leg
            .routes
            .iter()
            .copied()
            .filter(is_in_time)
            .filter(|&other| cost(leg, other) < cost(leg, present));
        *route =
            quickest(better.map(|other| (cost(leg, other) + course.seconds[other], other))).unwrap_or(*route);
        let (next, next_range) = self.leg_at(range[1] + TOLERANCE);
        if next_range != range {
            let expected =
                next.routes.iter().map(|&other| (cost(next, other) + course.seconds[other], other));
            choice.next = quickest(expected).unwrap_or(0);
        }
    }

    /// The leg at a progress, and its range as progress. Those at the ends of an open track go on for ever.
    fn leg_at(&self, progress: f64) -> (&Leg, [f64; 2]) {
        let (legs, model) = (&self.classes.first().legs, self.classes.first().track.model());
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
    fn choose(&self, row: usize, orders: Option<&BotOrders>, leg: &Leg, progress: f64) -> u16 {
        let (key, group) = (self.tracker.keys()[row], self.tracker.groups()[row]);
        let race = self.races.of(group);
        let mut random = Random::new(race.seed ^ mix(progress.to_bits()), key);
        let (course, doubt) = (self.course(row), 1.0 - Driver::new(race.seed, key).with(orders).skill);
        let expected = |&route: &usize| {
            let guess = DELAY_PER_CAR * self.more_cars_than_main_road(group, route)
                + doubt * random.between(0.0, MISJUDGEMENT);
            let objections = self.objections(race, orders.map(|own| &own.given), leg, route);
            (course.seconds[route] + guess * course.units.time + objections, route)
        };
        quickest(leg.routes.iter().map(expected)).unwrap_or(0)
    }

    /// The cars and obstacles on a route, less those on the part of the main road that it bypasses.
    fn more_cars_than_main_road(&self, group: u32, route: usize) -> f64 {
        if route == 0 || self.road.is_ghost() {
            return 0.0;
        }
        let model = self.classes.first().track.model();
        let cars = |route: usize, range: [f64; 2]| {
            let [from, to] = range.map(|s| RoadRank::at(model, route, s));
            self.road.order().between(group, from, to).len() as f64
        };
        let ([from, to], lap) = (bypassed(model, route), if model.closed { model.length } else { f64::MAX });
        cars(route, model.routes[route].s_range())
            - cars(0, [from, to])
            - cars(0, [0.0, (to - lap).max(-1.0)])
    }

    /// The seconds that count against a route for the pit lanes that it enters, and the checkpoints and orders that it misses.
    fn objections(&self, race: &BotRace, orders: Option<&Orders>, leg: &Leg, route: usize) -> f64 {
        let (model, [from, to]) = (self.classes.first().track.model(), leg.range);
        let misses = |s: f64, wanted: usize| {
            let is_in_leg = model.wrap(s - from) < to - from && (model.closed || s >= from);
            is_in_leg && road_of(model, route, s) != wanted
        };
        // A lap by a branch also runs along part of those that it forks from and joins.
        let enters = |&other: &usize| {
            let [first, last] = model.routes[other].s_range();
            other == route
                || (other > 0
                    && leg.routes.contains(&other)
                    && [first + TOLERANCE, last - TOLERANCE]
                        .into_iter()
                        .any(|s| road_of(model, route, s) == other))
        };
        let disobeys = orders.is_some_and(|orders| {
            let wanted = || orders.take_routes.iter().filter(|wanted| leg.routes.contains(wanted));
            orders.avoid_routes.iter().any(enters) || (wanted().count() > 0 && !wanted().any(enters))
        });
        let skips_stop = orders.and_then(|orders| orders.stop).is_some_and(|stop| misses(stop.s, stop.route));
        PIT_LANE * race.pit_lanes.iter().filter(|lane| enters(lane)).count() as f64
            + MISSED_CHECKPOINT
                * race.checkpoints.iter().filter(|&&(s, wanted)| misses(s, wanted)).count() as f64
            + DISOBEYED * f64::from(u8::from(disobeys) + 2 * u8::from(skips_stop))
    }
}

/// From the seconds and the number of each route.
fn quickest(routes: impl Iterator<Item = (f64, usize)>) -> Option<u16> {
    routes.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, route)| route as u16)
}

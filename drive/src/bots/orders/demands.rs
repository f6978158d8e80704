//! Turns a bot's orders, its race's rules and its mistakes into what the controller and the traffic stage must keep to.

use trackspace_core::internal::{Model, RouteCells, Scalar, TrackModel};
use trackspace_race::SpeedLimit;
use trackspace_race::internal::speed_limit_parts;

use super::given::{BotOrders, Stop};
use super::mistakes::mistake;
use crate::bots::controller::MotionSource;
use crate::bots::data::RouteChoice;
use crate::bots::driver::Driver;
use crate::bots::routing::Routing;
use crate::bots::state::DemandsMut;
use crate::course::{CourseTables, GATE_LEAD, PathKind, road_of};

/// The share of its comfortable braking with which a bot slows for a limit or a stop. It may be in a bend.
const BRAKING: f64 = 0.8;
/// Seconds by which its speed lags behind a falling limit, and the share of a limit that it keeps to.
const LAG: f64 = 0.35;
const UNDER_LIMIT: f64 = 0.985;
/// Lengths of a car: within which it has reached its stop, by which it may overshoot that, and from which it lines up.
const AT_STOP_LENGTHS: f64 = 0.03;
const OVERSHOOT_LENGTHS: f64 = 3.0;
const LINE_UP_LENGTHS: f64 = 6.0;
/// Seconds before a stop or a narrow checkpoint from which it lines up, likewise.
const LINE_UP: f64 = 3.5;
/// Seconds by which it follows a change of its lateral, and that it takes for each metre to the side before a stop.
const LATERAL_LAG: f64 = 0.8;
const LINE_UP_PER_METRE: f64 = 1.0;
/// The least m/s to which it slows for that.
const CREEP: f64 = 2.0;
/// The m/s under which it stands.
const STANDING: f64 = 0.1;
/// Widths of a car that two cars need between their centres to go through a checkpoint together.
const ABREAST_WIDTHS: f64 = 1.5;

pub struct Demanding<'a, M> {
    pub routing: &'a Routing<'a>,
    pub motion: &'a M,
    pub seconds: f64,
}

/// Where one bot is, and where it is going.
struct Way<'a> {
    course: &'a CourseTables,
    model: &'a Model,
    s: f64,
    offset: f64,
    speed: f64,
    /// The route under it, the one that it follows, and the next that it will from some `s` farther on.
    road: usize,
    route: usize,
    next: Option<(f64, usize)>,
}

impl<M: MotionSource> Demanding<'_, M> {
    /// The columns begin at the row `first`. `orders` and `choices` may be empty.
    pub fn set(
        &self,
        first: usize,
        demands: &mut DemandsMut<'_>,
        orders: &mut [BotOrders],
        choices: &mut [RouteChoice],
        routes: &mut [u16],
    ) {
        let Routing { tracker, races, .. } = self.routing;
        for (index, row) in (first..tracker.rows()).take(routes.len()).enumerate() {
            demands.blank(index);
            let (race, key) = (races.of(tracker.groups()[row]), tracker.keys()[row]);
            if !tracker.active()[row] {
                continue;
            }
            let (way, own) = (self.way(row, routes[index], choices.get(index)), orders.get_mut(index));
            let limits =
                race.speed_limits.iter().chain(own.as_ref().and_then(|own| own.given.speed_limit.as_ref()));
            demands.most_speed[index] =
                limits.map(|&limit| way.allowed_by(limit)).fold(f32::MAX.into(), f64::min) as f32;
            if race.mistakes > 0.0 {
                let skill = Driver::new(race.seed, key).with(own.as_deref()).skill;
                let lengths = tracker.fixes().progress()[row] / way.course.vehicle.length;
                if let Some(mistake) = mistake(race.seed, key, skill, race.mistakes, lengths) {
                    (demands.grip[index], demands.miss[index]) = (mistake.grip as f32, mistake.miss as f32);
                }
            }
            way.line_up_for_checkpoint(demands, index);
            let Some(own) = own else { continue };
            own.given.lane.into_iter().for_each(|offset| way.keep_to(offset, f64::MAX, demands, index));
            if own.given.stop.is_some_and(|stop| way.stop(stop, own, self.seconds, demands, index)) {
                (own.given.stop, own.is_stopping, own.stood) = (None, false, 0.0);
                if let Some(choice) = choices.get_mut(index) {
                    self.routing.choose_again(row, way.speed, &own.given, choice, &mut routes[index]);
                }
            }
        }
    }

    fn way(&self, row: usize, route: u16, choice: Option<&RouteChoice>) -> Way<'_> {
        let (course, fixes) = (self.routing.course(row), self.routing.tracker.fixes());
        let velocity = self.motion.load(Scalar, row).velocity;
        Way {
            course,
            model: course.track.model(),
            s: fixes.s()[row],
            offset: fixes.offset()[row].into(),
            speed: velocity.dot(velocity).sqrt().into(),
            road: fixes.route()[row].into(),
            route: route.into(),
            next: choice.map(|choice| (choice.leg[1] - fixes.progress()[row], choice.next.into())),
        }
    }
}

impl Way<'_> {
    /// The route that will be under it some `s` farther on.
    fn road_after(&self, ahead: f64) -> usize {
        let route = self.next.filter(|next| ahead >= next.0).map_or(self.route, |next| next.1);
        road_of(self.model, route, self.s + ahead)
    }

    /// The speed from which it slows to another in comfort, within some `s`.
    fn braking_to(&self, speed: f64, ahead: f64) -> f64 {
        let metres = ahead * self.model.routes[self.road].metres_per_s().min(1.0);
        let room = (metres - self.speed * LAG * self.course.units.time).max(0.0);
        (speed * speed + 2.0 * BRAKING * self.course.braking.comfortable * room).sqrt()
    }

    fn allowed_by(&self, limit: SpeedLimit) -> f64 {
        let (speed, range, route) = speed_limit_parts(limit);
        let is_inside = |road: usize, s: f64| {
            route.is_none_or(|route| route == road)
                && range.is_none_or(
                    |[from, to]| if from < to { from <= s && s <= to } else { from <= s || s <= to },
                )
        };
        if is_inside(self.road, self.s) || is_inside(self.road_after(0.0), self.s) {
            return UNDER_LIMIT * speed;
        }
        // The zone begins where its range does, or its route, or where the bot comes back to that route.
        let joins = self.model.routes[self.route].join().map(|join| join.s);
        let starts =
            [range.map(|range| range[0]), route.map(|route| self.model.routes[route].s_range()[0]), joins];
        let begins = |&ahead: &f64| {
            ahead >= 0.0 && is_inside(self.road_after(ahead + 1e-3), self.model.wrap(self.s + ahead + 1e-3))
        };
        let ahead = starts.into_iter().flatten().map(|start| self.model.wrap(start - self.s)).filter(begins);
        ahead.map(|ahead| self.braking_to(UNDER_LIMIT * speed, ahead)).fold(f64::INFINITY, f64::min)
    }

    /// Aims for an offset at no more than some `s` ahead, since the bot follows a lateral late.
    fn keep_to(&self, offset: f64, most_ahead: f64, demands: &mut DemandsMut<'_>, index: usize) {
        let ahead = (self.speed * LATERAL_LAG * self.course.units.time).min(most_ahead);
        let lateral = self.course.lateral_of(self.route, self.s + ahead, offset) as f32;
        (demands.right[index], demands.left[index]) = (lateral, lateral);
    }

    fn line_up_for_checkpoint(&self, demands: &mut DemandsMut<'_>, index: usize) {
        let Self { course, model, .. } = self;
        let narrows = &course.narrows[self.route];
        let next = narrows.partition_point(|narrow| narrow.s < self.s);
        let Some(narrow) = narrows.get(next).or(narrows.first().filter(|_| model.closed)) else { return };
        let reach =
            LINE_UP_LENGTHS * course.vehicle.length + (LINE_UP + GATE_LEAD) * course.units.time * self.speed;
        if model.wrap(narrow.s - self.s) < reach {
            let room = course.paths.at(PathKind::Middle, self.route, self.s).on_middle().room;
            // Equal ends would be a lane.
            (demands.right[index], demands.left[index]) = (-room, room + f32::EPSILON);
            demands.single_file[index] =
                u8::from(2.0 * narrow.room < ABREAST_WIDTHS * course.vehicle.width).into();
            demands.miss[index] = 0.0;
        }
    }

    /// Gives whether the stop is over.
    fn stop(
        &self,
        stop: Stop,
        own: &mut BotOrders,
        seconds: f64,
        demands: &mut DemandsMut<'_>,
        index: usize,
    ) -> bool {
        let (course, length) = (self.course, self.course.vehicle.length);
        let overshoot = OVERSHOOT_LENGTHS * length;
        let ahead = self.model.wrap(stop.s - self.s + overshoot) - overshoot;
        let has_room =
            self.speed * self.speed <= 2.0 * course.braking.hardest * (ahead + AT_STOP_LENGTHS * length);
        own.is_stopping =
            (own.is_stopping || has_room) && ahead >= -overshoot && self.road_after(ahead) == stop.route;
        if !own.is_stopping {
            return false;
        }
        let is_there = ahead < AT_STOP_LENGTHS * length || own.stood > 0.0;
        let allowed = if is_there { 0.0 } else { self.braking_to(0.0, ahead) };
        demands.most_speed[index] = demands.most_speed[index].min(allowed as f32);
        let lines_up = ahead < LINE_UP_LENGTHS * length + LINE_UP * course.units.time * self.speed;
        if let Some(offset) = stop.offset.filter(|_| lines_up) {
            self.keep_to(offset, ahead, demands, index);
            // It slows so as to be in line when it gets there, as after it has passed a car in the box before.
            let aside = (offset - self.offset).abs() / course.units.width;
            let seconds = LINE_UP_PER_METRE * aside * course.units.time;
            let in_time = (ahead / seconds).max(CREEP * course.units.speed);
            demands.most_speed[index] = demands.most_speed[index].min(in_time as f32);
            // It waits for a car that is in its place, and goes round any before that.
            demands.until[index] = (ahead - 1.5 * length) as f32;
        }
        let stands = is_there && self.speed < STANDING * course.units.speed;
        own.stood += if stands { seconds } else { 0.0 };
        stands && own.stood >= stop.seconds
    }
}

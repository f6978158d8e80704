//! What bots and cars are told, and what a bot means to do.

use std::mem::MaybeUninit;
use std::ptr::null;

use trackspace::CallError;
use trackspace::drive::{Control, Driver, Intent, Obstacle, Orders, Stop, WheelControl};
use trackspace::race::CarSize;

use crate::race::options::{TrackspaceSpeedLimit, trackspace_speed_limit};
use crate::support::memory::input;
use crate::support::options::{defaults, sized, unless_nan, with};
use crate::support::outcome::{Outcome, TrackspaceResult};

/// What a driver does for one tick.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceControl {
    /// From -1, all of the brakes, to 1, all of the engine.
    pub throttle: f32,
    /// The rate at which the nose should turn, positive to the left.
    pub steer: f32,
    /// The angle to which a bot would turn steered wheels. A simulation ignores it.
    pub steer_angle: f32,
    pub boost: bool,
    /// The grip mode, which holds a car to any surface.
    pub grip: bool,
}

impl From<Control> for TrackspaceControl {
    fn from(Control { throttle, steer, steer_angle, boost, grip, .. }: Control) -> Self {
        Self { throttle, steer, steer_angle, boost, grip }
    }
}

impl From<&TrackspaceControl> for Control {
    fn from(given: &TrackspaceControl) -> Self {
        let mut own = Self::new(given.throttle, given.steer);
        (own.boost, own.grip) = (given.boost, given.grip);
        own
    }
}

/// For the single-track model: a steering angle and a speed to make for.
#[repr(C)]
pub struct TrackspaceWheelControl {
    pub steering: f32,
    pub speed: f32,
    /// The two are instead the rates of those: a steering rate and an acceleration.
    pub rates: bool,
}

impl From<&TrackspaceWheelControl> for WheelControl {
    fn from(given: &TrackspaceWheelControl) -> Self {
        (if given.rates { Self::rates } else { Self::targets })(given.steering, given.speed)
    }
}

/// What one bot is told to do, until it gets other orders. Begin with `trackspace_orders()`, which leaves it free.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceOrders {
    pub size: usize,
    /// Each from 0 to 1, or NaN for its own.
    pub pace: f64,
    pub skill: f64,
    /// The routes that it takes whenever it comes to them, and those that it keeps off.
    pub take_routes: *const usize,
    pub take_count: usize,
    pub avoid_routes: *const usize,
    pub avoid_count: usize,
    /// The metres to the right of the centreline at which it drives, or NaN.
    pub lane: f64,
    /// There is none while its speed is NaN.
    pub speed_limit: TrackspaceSpeedLimit,
    /// Where it stops, or NaN; on which route; how far to the right, or NaN for wherever its path is; and for how long.
    pub stop_s: f64,
    pub stop_route: usize,
    pub stop_offset: f64,
    pub stop_seconds: f64,
}

sized!(TrackspaceOrders);

impl Default for TrackspaceOrders {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            pace: f64::NAN,
            skill: f64::NAN,
            take_routes: null(),
            take_count: 0,
            avoid_routes: null(),
            avoid_count: 0,
            lane: f64::NAN,
            speed_limit: trackspace_speed_limit(f64::NAN),
            stop_s: f64::NAN,
            stop_route: 0,
            stop_offset: f64::NAN,
            stop_seconds: Stop::new(0.0).seconds,
        }
    }
}

impl TrackspaceOrders {
    /// SAFETY: the caller describes its memory truly.
    pub unsafe fn read(&self) -> Outcome<Orders> {
        let mut own = Orders::default();
        [own.pace, own.skill, own.lane] = [self.pace, self.skill, self.lane].map(unless_nan);
        own.speed_limit = unless_nan(self.speed_limit.speed).map(|_| (&self.speed_limit).into());
        let stop = |s| {
            with(
                Stop::new(s).route(self.stop_route).seconds(self.stop_seconds),
                unless_nan(self.stop_offset),
                Stop::offset,
            )
        };
        own.stop = unless_nan(self.stop_s).map(stop);
        // SAFETY: passed on from the caller.
        unsafe {
            own.take_routes = input(self.take_routes, self.take_count, "take_routes")?.to_vec();
            own.avoid_routes = input(self.avoid_routes, self.avoid_count, "avoid_routes")?.to_vec();
        }
        Ok(own)
    }
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_orders(
    options: Option<&mut MaybeUninit<TrackspaceOrders>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}

/// A box that stands on the road, square to it.
#[repr(C)]
pub struct TrackspaceObstacle {
    pub s: f64,
    /// To the right of the centreline.
    pub offset: f64,
    pub length: f64,
    pub width: f64,
    pub route: usize,
    /// With `in_one_group`, only that group has it.
    pub group: u32,
    pub in_one_group: bool,
}

impl TrackspaceObstacle {
    pub fn read(&self) -> Outcome<Obstacle> {
        let own =
            Obstacle::new(self.s, self.offset, CarSize::new(self.length, self.width)?).route(self.route);
        Ok(if self.in_one_group { own.group(self.group) } else { own })
    }
}

/// What a bot is trying to do, and how good it is.
#[repr(C)]
pub struct TrackspaceIntent {
    /// The point that it steers for, and the speed that it wants.
    pub target: [f64; 3],
    pub speed: f64,
    /// Off the racing line, its path's metres to the right of the middle of the road.
    pub lane: f64,
    /// Its own, each from 0 to 1, which hold unless it has other orders.
    pub pace: f64,
    pub skill: f64,
    /// The routes that it takes on this leg of the track and on the next.
    pub route: usize,
    pub next_route: usize,
    pub on_line: bool,
    /// A car or an obstacle holds it to that speed.
    pub held_up: bool,
    /// It makes no headway, or has long been off the road.
    pub stuck: bool,
    /// It was ordered to stop, and that stop is not over.
    pub has_stop: bool,
}

pub fn intent_of(
    row: usize,
    intent: Option<Intent>,
    driver: Option<Driver>,
    orders: Option<Orders>,
) -> Outcome<TrackspaceIntent> {
    let (intent, Driver { pace, skill, .. }) = intent.zip(driver).ok_or(CallError::NoSuchCar(row))?;
    let Intent { target, speed, lane, route, next_route, on_line, held_up, stuck, .. } = intent;
    let has_stop = orders.is_some_and(|orders| orders.stop.is_some());
    Ok(TrackspaceIntent {
        target,
        speed,
        lane,
        pace,
        skill,
        route,
        next_route,
        on_line,
        held_up,
        stuck,
        has_stop,
    })
}

//! How a bot steers.
//!
//! It aims at a target ahead on the arc of its path. It turns its velocity toward that, and holds its nose at the
//! slip angle that gives the force for it. Turning the nose toward the target instead would leave the velocity
//! lagging, and the car weaving.

use trackspace_core::internal::Lanes;

use super::bearing::{Bearing, Planar};
use crate::vehicle::Handling;

/// How far ahead the target is: in seconds, and at least in lengths of the car.
pub const AIM_SECONDS: f32 = 0.9;
pub const AIM_LENGTHS: f32 = 0.6;
/// The velocity turns onto the target within this share of the way there, which damps the approach critically.
const TURN_SHARE: f32 = 0.25;
/// The fastest that a bot closes on its path, in m/s, and the sine of the steepest angle at which it does.
const MOST_DRIFT: f32 = 2.8;
const STEEPEST_AIM: f32 = 0.85;
/// In place of the sine of the angle to the target, for a car that faces backward: more than any real one.
const TURN_ROUND: f32 = 2.0;
/// Below this speed the nose stands in for the velocity.
const WALKING: f32 = 3.0;
/// The share of the way to a bend's centre up to which a car's own arc is taken to be tighter than the path's.
const MOST_INWARD: f32 = 0.5;
/// In m/s²: the grip to spare under which the grip mode goes on, and the least load that is divided by.
const SPARE_GRIP: f32 = 0.1;
const LEAST_LOAD: f32 = 0.1;
/// A turn is too tight when it needs this many times the grip.
const TOO_TIGHT: f32 = 1.05;
/// The cosine of the angle to the road from which a car is not driving along it.
const ASTRAY: f32 = 0.75;
/// How fast an error of the slip angle is mended, in 1/s.
const SLIP_GAIN: f32 = 10.0;
/// A gain is held to this share of the ticks per second, since a higher one would overshoot within a tick.
pub const MOST_GAIN_PER_TICK: f32 = 0.5;
/// The least unit of time for the aim, in ticks, for the same reason.
pub const LEAST_TICKS: f32 = 10.0;

/// Where a bot wants to be.
pub struct Aim<L: Lanes> {
    /// Metres to the left of the middle path if it is off the line, and else of the line.
    pub lateral: L::F32,
    pub beside_line: L::F32,
    /// Of its path.
    pub bend: L::F32,
    pub time_unit: L::F32,
    /// The least lengths of the car to the target.
    pub least_lengths: f32,
    /// Seconds by which the velocity is older than the position.
    pub velocity_age: f32,
}

/// A turn of the velocity, and what it asks of the tyres.
pub struct Turn<L: Lanes> {
    /// In rad/s, to the left.
    pub rate: L::F32,
    pub uses_grip_mode: L::Mask,
    /// With the grip mode, if that is on.
    pub load: L::F32,
    /// The most side force that the tyres have, that which the turn takes, and the signed share which that is.
    pub grip: L::F32,
    pub sideways: L::F32,
    pub grip_share: L::F32,
    /// The part of the load that the turn takes.
    pub sideways_load: L::F32,
    pub is_too_tight: L::Mask,
    pub is_astray: L::Mask,
    /// The sine of the present slip angle.
    pub slip: L::F32,
    /// One over the speed, or over that of walking if it is slower; and the share of that speed which it has.
    pub per_speed: L::F32,
    pub rolling: L::F32,
    pub slip_gain: L::F32,
}

impl<L: Lanes> Turn<L> {
    #[inline(always)]
    pub fn new(
        lanes: L,
        handling: &Handling<'_, L::F32>,
        car: &Bearing<L>,
        aim: &Aim<L>,
        seconds: f32,
    ) -> Self {
        let walking = handling.speed_unit * WALKING;
        let slowness = lanes.max(walking - car.speed, 0.0);
        let per_speed = lanes.reciprocal(lanes.max(car.speed, walking));
        let direction = Planar {
            ahead: (car.velocity.ahead + car.nose.ahead * slowness) * per_speed,
            left: (car.velocity.left + car.nose.left * slowness) * per_speed,
        };
        let bend = wanted_bend(lanes, handling, car, aim, direction, per_speed);

        let (squared, friction) = (car.speed * car.speed, handling.across(lanes, car.speed));
        let wanted = bend * squared + car.weight.left;
        let load = car.load_at_rest + (car.path.dip + handling.downforce) * squared;
        let uses_grip_mode =
            lanes.lt(friction * load, lanes.abs(wanted) + SPARE_GRIP) & lanes.lt(0.0, handling.grip_mode);
        let load = lanes.max(load + lanes.select(uses_grip_mode, handling.grip_mode, 0.0), LEAST_LOAD);
        let grip = friction * load;
        let sideways = lanes.limit(wanted, grip);
        Self {
            rate: bend * lanes.max(car.speed, handling.speed_unit) + (sideways - wanted) * per_speed,
            uses_grip_mode,
            load,
            grip,
            sideways,
            grip_share: sideways / grip,
            sideways_load: sideways / friction,
            is_too_tight: lanes.lt(grip * TOO_TIGHT, lanes.abs(wanted)),
            is_astray: lanes.lt(lanes.min(car.nose.ahead, direction.ahead), ASTRAY),
            slip: slip_of(lanes, direction, car.nose),
            per_speed,
            rolling: car.speed * per_speed,
            slip_gain: lanes.min(handling.per_time_unit * SLIP_GAIN, MOST_GAIN_PER_TICK / seconds),
        }
    }

    /// The rate at which the nose should turn, if the slip angle is too small by this much.
    #[inline(always)]
    pub fn rate_for(&self, missing_slip: L::F32) -> L::F32 {
        self.rate + missing_slip * self.slip_gain * self.rolling
    }
}

/// The curvature that follows the path and also closes on it. `direction` is the unit vector of the car's travel.
#[inline(always)]
fn wanted_bend<L: Lanes>(
    lanes: L,
    handling: &Handling<'_, L::F32>,
    car: &Bearing<L>,
    aim: &Aim<L>,
    direction: Planar<L::F32>,
    per_speed: L::F32,
) -> L::F32 {
    let (bend, middle) = (aim.bend, car.path.on_middle());
    let to_path = lanes.select(car.is_off_line, lanes.limit(aim.lateral, middle.room), aim.beside_line)
        - car.position.left;
    let per_reach = lanes.reciprocal(
        lanes.max(car.speed * AIM_SECONDS * aim.time_unit, handling.half_length * (2.0 * aim.least_lengths)),
    );
    let toward = lanes
        .limit(to_path * per_reach, lanes.min(per_speed * MOST_DRIFT * handling.speed_unit, STEEPEST_AIM));
    let turn_round = lanes.select(lanes.lt(direction.left, 0.0), TURN_ROUND, -TURN_ROUND);
    let miss = lanes.select(
        lanes.lt(direction.ahead, 0.0),
        turn_round,
        toward - direction.left - bend * car.speed * aim.velocity_age,
    );
    // An arc beside the path bends more on the inside, by 1 / (1 - inward), and spirals round it where the road rolls.
    let inward = lanes.clamp(bend * car.position.left, -MOST_INWARD, MOST_INWARD);
    let spiral = lanes.select(car.is_off_line, middle.squared_roll * car.position.left, 0.0);
    bend * (inward * (inward * (inward + 1.0) + 1.0) + 1.0) - spiral + miss * per_reach * (1.0 / TURN_SHARE)
}

/// The sine of the angle from the direction of travel to the nose; 1 or -1 past a right angle.
#[inline(always)]
fn slip_of<L: Lanes>(lanes: L, direction: Planar<L::F32>, nose: Planar<L::F32>) -> L::F32 {
    let sine = direction.ahead * nose.left - direction.left * nose.ahead;
    let is_backward = lanes.lt(direction.ahead * nose.ahead + direction.left * nose.left, 0.0);
    lanes.select(is_backward, lanes.select(lanes.lt(sine, 0.0), -1.0, 1.0), sine)
}

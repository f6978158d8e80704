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
/// How fast a bot learns the slip angle at which other tyres than ours peak, in 1/s, and the most that it may be.
const LEARNING: f32 = 6.0;
const MOST_SLIP: f32 = 0.25;

/// The steering, and what it asks of the tyres.
pub struct Turn<L: Lanes> {
    /// In rad/s, to the left.
    pub steer: L::F32,
    pub uses_grip_mode: L::Mask,
    /// With the grip mode, if that is on.
    pub load: L::F32,
    /// The part of the load that the turn takes.
    pub sideways_load: L::F32,
    /// The drag that comes from the slip.
    pub slip_drag: L::F32,
    pub is_too_tight: L::Mask,
    pub is_astray: L::Mask,
    /// The signed share of the grip that the turn takes, and the sines of the wanted and the present slip angle.
    grip_share: L::F32,
    wanted_slip: L::F32,
    slip: L::F32,
}

impl<L: Lanes> Turn<L> {
    /// `peak_slip` is the sine of the slip angle at which the tyres give all that they have.
    #[inline(always)]
    pub fn new(
        lanes: L,
        handling: &Handling,
        car: &Bearing<L>,
        wanted_lateral: L::F32,
        peak_slip: L::F32,
    ) -> Self {
        let slowness = lanes.max(lanes.splat(WALKING) - car.speed, 0.0);
        let per_speed = lanes.reciprocal(lanes.max(car.speed, WALKING));
        let direction = Planar {
            ahead: (car.velocity.ahead + car.nose.ahead * slowness) * per_speed,
            left: (car.velocity.left + car.nose.left * slowness) * per_speed,
        };
        let bend = wanted_bend(lanes, handling, car, wanted_lateral, direction, per_speed);

        let (squared, friction) = (car.speed * car.speed, handling.across.at(lanes, car.speed));
        let wanted = bend * squared + car.weight.left;
        let load = car.load_at_rest + (car.path.dip + handling.downforce) * squared;
        let uses_grip_mode =
            lanes.lt(friction * load, lanes.abs(wanted) + SPARE_GRIP) & lanes.lt(0.0, handling.grip_mode);
        let load = lanes.max(load + lanes.select(uses_grip_mode, handling.grip_mode, 0.0), LEAST_LOAD);
        let grip = friction * load;
        let sideways = lanes.limit(wanted, grip);

        let grip_share = sideways / grip;
        let (wanted_slip, slip) = (grip_share * peak_slip, slip_of(lanes, direction, car.nose));
        let turning = bend * lanes.max(car.speed, 1.0) + (sideways - wanted) * per_speed;
        Self {
            steer: turning + (wanted_slip - slip) * SLIP_GAIN * (car.speed * per_speed),
            uses_grip_mode,
            load,
            sideways_load: sideways / friction,
            slip_drag: sideways * wanted_slip,
            is_too_tight: lanes.lt(grip * TOO_TIGHT, lanes.abs(wanted)),
            is_astray: lanes.lt(lanes.min(car.nose.ahead, direction.ahead), ASTRAY),
            grip_share,
            wanted_slip,
            slip,
        }
    }

    /// A better guess at the peak slip, from how much the car slips in this turn.
    #[inline(always)]
    pub fn learn_peak_slip(&self, lanes: L, peak_slip: L::F32, speed: L::F32, seconds: f32) -> L::F32 {
        let learnt =
            peak_slip + (self.slip - self.wanted_slip) * self.grip_share * (LEARNING * seconds).min(1.0);
        let is_sound = lanes.within(self.slip, -MOST_SLIP, MOST_SLIP) & lanes.lt(WALKING, speed);
        lanes.select(is_sound, lanes.clamp(learnt, 0.0, MOST_SLIP), peak_slip)
    }
}

/// The curvature that follows the path and also closes on it. `direction` is the unit vector of the car's travel.
#[inline(always)]
fn wanted_bend<L: Lanes>(
    lanes: L,
    handling: &Handling,
    car: &Bearing<L>,
    wanted_lateral: L::F32,
    direction: Planar<L::F32>,
    per_speed: L::F32,
) -> L::F32 {
    let (path, middle) = (&car.path, car.path.on_middle());
    let to_path =
        lanes.select(car.is_off_line, lanes.limit(wanted_lateral, middle.room), 0.0) - car.position.left;
    let per_reach =
        lanes.reciprocal(lanes.max(car.speed * AIM_SECONDS, 2.0 * AIM_LENGTHS * handling.half_length));
    let aim = lanes.limit(to_path * per_reach, lanes.min(per_speed * MOST_DRIFT, STEEPEST_AIM));
    let turn_round = lanes.select(lanes.lt(direction.left, 0.0), TURN_ROUND, -TURN_ROUND);
    let miss = lanes.select(lanes.lt(direction.ahead, 0.0), turn_round, aim - direction.left);
    // An arc beside the path bends more on the inside, by 1 / (1 - inward), and spirals round it where the road rolls.
    let inward = lanes.clamp(path.bend * car.position.left, -MOST_INWARD, MOST_INWARD);
    let spiral = lanes.select(car.is_off_line, middle.squared_roll * car.position.left, 0.0);
    path.bend * (inward * (inward * (inward + 1.0) + 1.0) + 1.0) - spiral
        + miss * per_reach * (1.0 / TURN_SHARE)
}

/// The sine of the angle from the direction of travel to the nose; 1 or -1 past a right angle.
#[inline(always)]
fn slip_of<L: Lanes>(lanes: L, direction: Planar<L::F32>, nose: Planar<L::F32>) -> L::F32 {
    let sine = direction.ahead * nose.left - direction.left * nose.ahead;
    let is_backward = lanes.lt(direction.ahead * nose.ahead + direction.left * nose.left, 0.0);
    lanes.select(is_backward, lanes.select(lanes.lt(sine, 0.0), -1.0, 1.0), sine)
}

//! How a bot chooses its speed, and the throttle that gets it there.

use trackspace_core::internal::Lanes;

use super::bearing::Bearing;
use super::steering::{MOST_GAIN_PER_TICK, Turn};
use crate::vehicle::{GRIP_MODE_DRAG, Handling};

/// Metres either way over which a sample's values are carried on.
pub const SAMPLE_REACH: f32 = 4.0;
/// The share of a sample's squared speed that is left however far its braking is carried on. In a sharp corner the
/// sample can be metres behind.
const LEAST_SQUARED_SHARE: f32 = 0.25;
/// From 0.5 to 3 m beside the line, the speed goes from the line's to that which is safe anywhere.
const BESIDE_PER_METRE: f32 = 0.4;
const BESIDE_ALLOWED: f32 = 0.2;
/// The speed at which a bot turns round, and the share of its speed that it keeps off the road.
const RECOVERY_SPEED: f32 = 4.0;
const VERGE_PACE: f32 = 0.7;
/// How fast an error of the speed is mended, in 1/s, and the m/s by which a bot stays under its profile.
const SPEED_GAIN: f32 = 6.0;
const SPEED_MARGIN: f32 = 0.02;
/// The shares of the grip that the brakes and the engine may always take from a turn. Brakes unload a rear axle.
const BRAKES_IN_TURN: f32 = 0.4;
const AXLE_BRAKES_IN_TURN: f32 = 0.25;
const ENGINE_IN_TURN: f32 = 0.05;
/// The m/s that a bot must be short of its profile and of the traffic to spend boost.
const BOOST_ROOM: f32 = 5.0;

/// What limits one bot's speed, beside its path.
pub struct Limits<L: Lanes> {
    pub top_speed_factor: L::F32,
    pub profile_factor: L::F32,
    /// The speed that the traffic allows.
    pub cap: L::F32,
    /// The speed that orders and rules allow.
    pub most_speed: L::F32,
    pub ceiling: Option<Ceiling<L>>,
    pub is_off_road: L::Mask,
    pub has_axles: bool,
    /// Of a tick.
    pub seconds: f32,
}

/// The squared speed at the path's sample that all of the grip allows, and the acceleration along that. A bot that
/// counts on a share of its grip keeps to that share of both, and so is no slower where only the engine limits it.
pub struct Ceiling<L: Lanes> {
    pub grip: L::F32,
    pub squared: L::F32,
    pub acceleration: L::F32,
}

/// How fast a bot wants to go.
pub struct SpeedGoal<L: Lanes> {
    /// With no traffic.
    pub free_speed: L::F32,
    /// The square of the most that is safe off the line.
    pub off_line_squared: L::F32,
    /// With the traffic.
    acceleration: L::F32,
}

impl<L: Lanes> SpeedGoal<L> {
    #[inline(always)]
    pub fn new(
        lanes: L,
        handling: &Handling<'_, L::F32>,
        car: &Bearing<L>,
        turn: &Turn<L>,
        limits: &Limits<L>,
    ) -> Self {
        let (path, along) = (&car.path, lanes.clamp(car.position.ahead, -SAMPLE_REACH, SAMPLE_REACH));
        let mut squared = carried_on(lanes, path.squared_speed, path.acceleration, along);
        let mut off_line_squared =
            lanes.select(car.is_off_line, squared, path.on_line().squared_speed_of_middle);
        let mut acceleration = path.acceleration;
        if let Some(Ceiling { grip, squared: most, acceleration: change }) = limits.ceiling {
            let (most, more) = (carried_on(lanes, most, change, along) * grip, lanes.max(grip, 1.0));
            let is_lower = lanes.lt(grip, 1.0) & lanes.lt(most, squared);
            squared = lanes.select(is_lower, most, squared * more);
            acceleration = lanes.select(is_lower, change * grip, acceleration * more);
            off_line_squared = off_line_squared * grip;
        }
        let beside =
            lanes.abs(car.position.left) * BESIDE_PER_METRE * handling.per_length_unit - BESIDE_ALLOWED;
        let squared = squared + lanes.min(off_line_squared - squared, 0.0) * lanes.clamp(beside, 0.0, 1.0);
        let factor =
            lanes.select(limits.is_off_road, limits.profile_factor * VERGE_PACE, limits.profile_factor);
        let by_path = lanes.sqrt(lanes.max(squared, 0.0)) * factor;
        let top_speed = limits.top_speed_factor * handling.top_speed;
        let most = lanes.select(turn.is_astray, handling.speed_unit * RECOVERY_SPEED, top_speed);
        let most = lanes.min(most, limits.most_speed);

        let gain = lanes.min(handling.per_time_unit * SPEED_GAIN, MOST_GAIN_PER_TICK / limits.seconds);
        let foreseen = lanes.max(acceleration * factor * factor, -car.speed * gain);
        let to_path_speed = foreseen + (by_path - car.speed - handling.speed_unit * SPEED_MARGIN) * gain;
        let to_limit = (lanes.min(limits.cap, most) - car.speed) * gain;
        Self {
            free_speed: lanes.min(by_path, most),
            off_line_squared,
            acceleration: lanes.min(to_path_speed, to_limit),
        }
    }
}

/// A sample's squared speed, some metres farther on.
#[inline(always)]
fn carried_on<L: Lanes>(lanes: L, squared: L::F32, acceleration: L::F32, along: L::F32) -> L::F32 {
    lanes.max(squared + acceleration * (along + along), squared * LEAST_SQUARED_SHARE)
}

pub struct Pedals<L: Lanes> {
    pub throttle: L::F32,
    /// The acceleration that it asks for, without the boost.
    pub drive: L::F32,
    pub boosts: L::Mask,
}

impl<L: Lanes> Pedals<L> {
    #[inline(always)]
    pub fn new(
        lanes: L,
        handling: &Handling<'_, L::F32>,
        car: &Bearing<L>,
        turn: &Turn<L>,
        limits: &Limits<L>,
        goal: &SpeedGoal<L>,
        slip_drag: L::F32,
    ) -> Self {
        let (friction, engine) = (handling.along(lanes, car.speed), handling.engine(lanes, car.speed));
        let (grip, wanted_speed) = (friction * turn.load, lanes.min(goal.free_speed, limits.cap));
        let drag = car.speed * handling.drag * car.speed
            + lanes.select(turn.uses_grip_mode, handling.grip_mode * GRIP_MODE_DRAG, 0.0);
        let force = goal.acceleration + drag + car.weight.ahead + slip_drag;
        let recovery_speed = handling.speed_unit * RECOVERY_SPEED;
        let must_slow = turn.is_too_tight & lanes.lt(recovery_speed, car.speed);
        let force = lanes.select(must_slow, lanes.min(force, -grip), force);
        let force = lanes.select(lanes.le(wanted_speed, 0.0), -grip, force);
        let squared_sideways = turn.sideways_load * turn.sideways_load;
        let mut spare = lanes.sqrt(lanes.max(turn.load * turn.load - squared_sideways, 0.0));
        if limits.has_axles {
            // As in the speed profile, the axle that loses load must still give its side force.
            spare =
                spare * spare / (spare + handling.load_transfer * 2.0 * squared_sideways / turn.load + 1e-6);
        }
        let spare = friction * spare;
        let force = lanes.max(
            force,
            -lanes.max(spare, grip * if limits.has_axles { AXLE_BRAKES_IN_TURN } else { BRAKES_IN_TURN }),
        );
        let force = lanes.min(force, lanes.max(spare, grip * ENGINE_IN_TURN));

        let full = lanes.select(lanes.lt(force, 0.0), lanes.min(grip, handling.brake), engine);
        // A slow bot spares its engine, but not so much that it stalls on a climb.
        let spared = limits.top_speed_factor * limits.top_speed_factor;
        let most = lanes.select(lanes.lt(car.speed, recovery_speed), 1.0, spared);
        let throttle = lanes.min(lanes.max(force / lanes.max(full, 1e-3), -1.0), most);
        Self {
            throttle,
            drive: throttle * full,
            boosts: lanes.lt(car.speed + handling.speed_unit * BOOST_ROOM, wanted_speed)
                & lanes.lt(engine + handling.boost, force)
                & lanes.lt(0.0, handling.boost),
        }
    }
}

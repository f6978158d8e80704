//! How a bot chooses its speed, and the throttle that gets it there.

use trackspace_core::internal::Lanes;

use super::bearing::Bearing;
use super::steering::Turn;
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
/// The shares of the grip that the brakes and the engine may always take from a turn.
const BRAKES_IN_TURN: f32 = 0.4;
const ENGINE_IN_TURN: f32 = 0.05;
/// The m/s that a bot must be short of its profile and of the traffic to spend boost.
const BOOST_ROOM: f32 = 5.0;

/// What limits one bot's speed, beside its path.
pub struct Limits<L: Lanes> {
    pub top_speed_factor: L::F32,
    pub profile_factor: L::F32,
    /// The speed that the traffic allows.
    pub cap: L::F32,
    pub is_off_road: L::Mask,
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
    pub fn new(lanes: L, handling: &Handling, car: &Bearing<L>, turn: &Turn<L>, limits: &Limits<L>) -> Self {
        let (path, along) = (&car.path, lanes.clamp(car.position.ahead, -SAMPLE_REACH, SAMPLE_REACH));
        let squared = lanes.max(
            path.squared_speed + path.acceleration * (along + along),
            path.squared_speed * LEAST_SQUARED_SHARE,
        );
        let off_line_squared = lanes.select(car.is_off_line, squared, path.on_line().squared_speed_of_middle);
        let beside = lanes.clamp(lanes.abs(car.position.left) * BESIDE_PER_METRE - BESIDE_ALLOWED, 0.0, 1.0);
        let squared = squared + lanes.min(off_line_squared - squared, 0.0) * beside;
        let factor =
            lanes.select(limits.is_off_road, limits.profile_factor * VERGE_PACE, limits.profile_factor);
        let by_path = lanes.sqrt(lanes.max(squared, 0.0)) * factor;
        let ceiling =
            lanes.select(turn.is_astray, RECOVERY_SPEED, limits.top_speed_factor * handling.top_speed);

        let foreseen = lanes.max(path.acceleration * factor * factor, -car.speed * SPEED_GAIN);
        let to_path_speed = foreseen + (by_path - car.speed - SPEED_MARGIN) * SPEED_GAIN;
        let to_limit = (lanes.min(limits.cap, ceiling) - car.speed) * SPEED_GAIN;
        Self {
            free_speed: lanes.min(by_path, ceiling),
            off_line_squared,
            acceleration: lanes.min(to_path_speed, to_limit),
        }
    }
}

pub struct Pedals<L: Lanes> {
    pub throttle: L::F32,
    pub boosts: L::Mask,
}

impl<L: Lanes> Pedals<L> {
    #[inline(always)]
    pub fn new(
        lanes: L,
        handling: &Handling,
        car: &Bearing<L>,
        turn: &Turn<L>,
        limits: &Limits<L>,
        goal: &SpeedGoal<L>,
    ) -> Self {
        let (friction, engine) = (handling.along.at(lanes, car.speed), handling.engine.at(lanes, car.speed));
        let (grip, wanted_speed) = (friction * turn.load, lanes.min(goal.free_speed, limits.cap));
        let drag = car.speed * handling.drag * car.speed
            + lanes.select(turn.uses_grip_mode, GRIP_MODE_DRAG * handling.grip_mode, 0.0);
        let force = goal.acceleration + drag + car.weight.ahead + turn.slip_drag;
        let must_slow = turn.is_too_tight & lanes.lt(RECOVERY_SPEED, car.speed);
        let force = lanes.select(must_slow, lanes.min(force, -grip), force);
        let force = lanes.select(lanes.le(wanted_speed, 0.0), -grip, force);
        let spare = friction
            * lanes.sqrt(lanes.max(turn.load * turn.load - turn.sideways_load * turn.sideways_load, 0.0));
        let force = lanes.max(force, -lanes.max(spare, grip * BRAKES_IN_TURN));
        let force = lanes.min(force, lanes.max(spare, grip * ENGINE_IN_TURN));

        let full = lanes.select(lanes.lt(force, 0.0), lanes.min(grip, handling.brake), engine);
        // A slow bot spares its engine, but not so much that it stalls on a climb.
        let spared = limits.top_speed_factor * limits.top_speed_factor;
        let most = lanes.select(lanes.lt(car.speed, RECOVERY_SPEED), 1.0, spared);
        Self {
            throttle: lanes.min(lanes.max(force / lanes.max(full, 1e-3), -1.0), most),
            boosts: lanes.lt(car.speed + BOOST_ROOM, wanted_speed)
                & lanes.lt(engine + handling.boost, force)
                & lanes.lt(0.0, handling.boost),
        }
    }
}

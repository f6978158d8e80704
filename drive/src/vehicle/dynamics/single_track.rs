//! The single-track model of Althoff and Würsching, "CommonRoad: Vehicle Models" (2020), in the plane of the road.
//!
//! For a given speed, its yaw rate and slip angle follow a linear equation, which is stiff when the car is slow: at
//! 0.1 m/s it settles within a millisecond. An explicit step of 0.01 s would blow up there. So they are integrated
//! by Alexander's implicit method of two stages, which is stable for any step, and costs two 2 by 2 solves.
//!
//! Backward, the tyres' forces change their sign. CommonRoad's equations keep it, and diverge.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use trackspace_core::internal::{Lanes, atan2, sin_cos};

use super::footing::Footing;
use super::{Moved, Step, TINY};
use crate::vehicle::{Axles, GRAVITY, Handling, Kinematics};

/// Seconds. A longer tick is divided.
pub const LONGEST_STEP: f64 = 0.01;
/// The m/s under which the wheels roll without slip.
const KINEMATIC: f32 = 0.1;
/// The share of a step at which the first stage lies, and the weight of the second.
const GAMMA: f32 = 1.0 - FRAC_1_SQRT_2;
/// In rad/s. Linear tyres can spin a car ever faster.
const MOST_YAW_RATE: f32 = 30.0;
/// Only a car that spins up within a stage has a smaller determinant than this.
const LEAST_DETERMINANT: f32 = 0.1;

/// A vector of cars in the plane of the road. Angles and the way are from where their noses pointed as the tick began.
struct State<F> {
    /// Negative backward. The slip angle is then from the tail.
    speed: F,
    /// Of the speed, since the tick began.
    gain: F,
    slip: F,
    yaw: F,
    yaw_rate: F,
    steer_angle: F,
    way: [F; 2],
}

/// What holds through a tick.
struct Conditions<'a, L: Lanes> {
    handling: &'a Handling<'a, L::F32>,
    axles: Axles<L::F32>,
    any_saturates: bool,
    load: L::F32,
    grounded: L::Mask,
    /// The coefficients of friction along and across.
    friction: [L::F32; 2],
    /// Gravity's share along the direction of travel, and to its left.
    weight: [L::F32; 2],
    drag: L::F32,
    boost: L::F32,
    per_mass: L::F32,
    /// The targets within the vehicle's limits, and the rates toward them.
    angle: L::F32,
    angle_rate: L::F32,
    speed: L::F32,
    accel: L::F32,
}

/// What the tyres do in one step.
struct Forces<F> {
    /// Along the direction of travel.
    drive: F,
    /// The side force of each axle, per radian of slip.
    front: F,
    rear: F,
}

impl Step<'_> {
    #[inline(always)]
    pub(super) fn move_single_track<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        handling: &Handling<'_, L::F32>,
        before: &Kinematics<L>,
        footing: &Footing<L>,
    ) -> Moved<L> {
        let (normal, handlings, car) = (footing.normal, self.world.handlings, self.first + row);
        let side = lanes.unit(normal.cross(before.nose));
        let nose = side.cross(normal);
        let (ahead, left) = (before.velocity.dot(nose), before.velocity.dot(side));
        let sign = lanes.select(lanes.lt(ahead, 0.0), -1.0, 1.0);
        let (speed, ahead, left) = (lanes.sqrt(ahead * ahead + left * left), ahead * sign, left * sign);
        let (stands, per_speed) = (lanes.lt(speed, TINY), lanes.reciprocal(lanes.max(speed, TINY)));
        let (cos, sin) = (lanes.select(stands, 1.0, ahead * per_speed), left * per_speed);

        let (axles, controls) =
            (handlings.axles(lanes, &self.vehicles.class[row..]), self.world.wheel_controls);
        let (target, grip_share) = (lanes.load(&controls.speed.padded()[car..]), footing.grip_share);
        let conditions = Conditions {
            handling,
            any_saturates: handlings.any_saturates,
            load: footing.load,
            grounded: footing.grounded,
            friction: [handling.along(lanes, speed) * grip_share, handling.across(lanes, speed) * grip_share],
            weight: [
                (nose.z * cos + side.z * sin) * -GRAVITY as f32,
                (side.z * cos - nose.z * sin) * -GRAVITY as f32,
            ],
            drag: self.drag(lanes, row, handling, footing, speed),
            boost: self.boost(lanes, row, handling),
            per_mass: footing.per_mass,
            angle: lanes.limit(lanes.load(&controls.angle.padded()[car..]), axles.max_angle),
            angle_rate: lanes.min(lanes.load(&controls.angle_rate.padded()[car..]), axles.max_rate),
            speed: lanes.min(lanes.max(target, -axles.reverse_speed), handling.top_speed),
            accel: lanes.load(&controls.accel.padded()[car..]),
            axles: Axles { per_inertia: axles.per_inertia / footing.per_mass, ..axles },
        };
        let slip = atan2(lanes, left, ahead);
        let mut state = State {
            speed: speed * sign,
            gain: lanes.splat(0.0),
            slip,
            yaw: lanes.splat(0.0),
            yaw_rate: lanes.load(&self.vehicles.yaw_rate[row..]),
            steer_angle: lanes.load(&self.vehicles.steer_angle[row..]),
            way: [lanes.splat(0.0); 2],
        };
        let steps = (self.world.seconds / LONGEST_STEP - 1e-6).ceil().max(1.0);
        for _ in 0..steps as usize {
            conditions.advance(lanes, &mut state, (self.world.seconds / steps) as f32);
        }
        lanes.store(state.yaw_rate, &mut self.vehicles.yaw_rate[row..]);
        lanes.store(state.steer_angle, &mut self.vehicles.steer_angle[row..]);

        let rising = normal * footing.velocity.dot(normal);
        let way = nose * state.way[0] + side * state.way[1] + rising * lanes.splat(self.seconds);
        let travel = nose * ahead + side * left;
        let ((yaw_sin, yaw_cos), (slip_sin, slip_cos)) =
            (sin_cos(lanes, state.yaw), sin_cos(lanes, state.slip));
        let (across, nose, side) =
            (side * ahead - nose * left, nose * yaw_cos + side * yaw_sin, side * yaw_cos - nose * yaw_sin);
        let afresh = (nose * slip_cos + side * slip_sin) * state.speed + rising;
        // Made afresh on every tick, the velocity would gather a rounding error of one sign. So only its change is worked out.
        let (sin, cos) = sin_cos(lanes, (state.yaw + (state.slip - slip)) * 0.5);
        let gain = state.gain * per_speed;
        let (longer, turned) = (gain - (gain + sign) * (sin * sin * 2.0), (gain + sign) * (sin * cos * 2.0));
        let changed = before.velocity
            + (travel * longer + across * turned + (rising - normal * before.velocity.dot(normal)));
        Moved { nose, side, velocity: lanes.select3(lanes.lt(KINEMATIC, speed), changed, afresh), way }
    }
}

impl<L: Lanes> Conditions<'_, L> {
    #[inline(always)]
    fn advance(&self, lanes: L, state: &mut State<L::F32>, seconds: f32) {
        let most_turn = self.angle_rate * seconds;
        let turn = lanes.limit(self.angle - state.steer_angle, most_turn);
        // Wheels that reach their target early stay there, which raises their mean angle over the step.
        let early =
            turn * 0.5 * (lanes.splat(1.0) - lanes.abs(turn) / lanes.max(most_turn, f32::MIN_POSITIVE));
        let (angle, mean_angle) = (state.steer_angle + early, state.steer_angle + early + turn * 0.5);

        let outside = self.weight[0] - lanes.limit(state.speed * (1.0 / seconds), self.drag);
        let forces = self.forces(lanes, state, mean_angle, outside, seconds);
        let gain = (forces.drive + outside) * seconds;
        let mean_speed = state.speed + gain * 0.5;
        let sign = lanes.select(lanes.lt(mean_speed, 0.0), -1.0, 1.0);

        let (start, stage) = ([state.yaw_rate, state.slip], GAMMA * seconds);
        let first = self.solve(
            lanes,
            &forces,
            [sign, state.speed + gain * GAMMA, angle + turn * GAMMA],
            start,
            stage,
        );
        let carried = (1.0 - GAMMA) / GAMMA;
        let from = [start[0] + (first[0] - start[0]) * carried, start[1] + (first[1] - start[1]) * carried];
        let mut end = self.solve(lanes, &forces, [sign, state.speed + gain, angle + turn], from, stage);
        let mut mean = [first[0] + (end[0] - first[0]) * GAMMA, first[1] + (end[1] - first[1]) * GAMMA];

        (state.speed, state.steer_angle) = (state.speed + gain, state.steer_angle + turn);
        state.gain = state.gain + gain;
        let rolls = self.grounded & lanes.lt(lanes.abs(mean_speed), KINEMATIC);
        if lanes.bitmask(rolls) != 0 {
            mean = self.rolling(lanes, rolls, mean_speed, mean_angle, mean);
            end = self.rolling(lanes, rolls, state.speed, state.steer_angle, end);
        }
        // The chord of an arc is shorter than the arc.
        let (turned, bend) = (mean[0] * seconds, mean[0] * seconds + (end[1] - start[1]));
        let chord = mean_speed * seconds * (lanes.splat(1.0) - lanes.min(bend * bend, 1.0) * (1.0 / 24.0));
        let (sin, cos) = sin_cos(lanes, state.yaw + turned * 0.5 + mean[1]);
        state.way = [state.way[0] + chord * cos, state.way[1] + chord * sin];
        state.yaw = state.yaw + turned;
        state.yaw_rate = lanes.clamp(end[0], -MOST_YAW_RATE, MOST_YAW_RATE);
        state.slip = lanes.clamp(end[1], -PI, PI);
    }

    /// `outside` is the acceleration from all but the tyres.
    #[inline(always)]
    fn forces(
        &self,
        lanes: L,
        state: &State<L::F32>,
        angle: L::F32,
        outside: L::F32,
        seconds: f32,
    ) -> Forces<L::F32> {
        let Self { handling, axles, .. } = self;
        // The engine's limit is that of the middle of the step.
        let gain =
            lanes.min(handling.engine(lanes, state.speed) * self.per_mass, self.accel) * (0.5 * seconds);
        let engine =
            lanes.min(handling.engine(lanes, state.speed + gain) * self.per_mass, self.accel) + self.boost;
        let wanted = (self.speed - state.speed) * (1.0 / seconds) - outside;
        let drive = lanes.min(lanes.max(wanted, -lanes.min(axles.brake, self.accel)), engine);
        let drive = lanes.select(self.grounded, drive, 0.0);

        let (saturates, grip) = (lanes.lt(0.0, axles.saturates), self.friction[0] * self.load);
        let drive = lanes.select(saturates, lanes.limit(drive, grip), drive);
        let rear_load =
            lanes.min(lanes.max(self.load * axles.rear_share + drive * axles.transfer, 0.0), self.load);
        let (front_grip, rear_grip) =
            ((self.load - rear_load) * self.friction[1], rear_load * self.friction[1]);
        let linear = Forces {
            drive,
            front: front_grip * axles.front_stiffness,
            rear: rear_grip * axles.rear_stiffness,
        };
        if !self.any_saturates {
            return linear;
        }

        // Each axle's two forces are scaled down onto its ellipse of grip.
        let sign = lanes.select(lanes.lt(state.speed, 0.0), -1.0, 1.0);
        let bend = state.yaw_rate * sign / lanes.max(lanes.abs(state.speed), KINEMATIC);
        let (front_slip, rear_slip) =
            (angle - state.slip - axles.front * bend, axles.rear * bend - state.slip);
        let along = drive / lanes.max(grip, TINY);
        let front = within_grip(lanes, saturates, along, front_slip * axles.front_stiffness);
        let rear = within_grip(lanes, saturates, along, rear_slip * axles.rear_stiffness);
        let kept = rear + (front - rear) * (front_grip / lanes.max(front_grip + rear_grip, TINY));
        // A sliding tyre also rubs speed off.
        let sideways = linear.front * front * front_slip + linear.rear * rear * rear_slip;
        let rubbing = lanes.abs(sideways * lanes.clamp(state.slip, -1.0, 1.0)) * (lanes.splat(1.0) - kept);
        Forces {
            drive: drive * kept - lanes.limit(state.speed * (1.0 / seconds), rubbing),
            front: linear.front * front,
            rear: linear.rear * rear,
        }
    }

    /// The yaw rate and slip angle `x` for which `x = from + seconds * dx/dt`.
    #[inline(always)]
    fn solve(
        &self,
        lanes: L,
        forces: &Forces<L::F32>,
        [sign, speed, angle]: [L::F32; 3],
        from: [L::F32; 2],
        seconds: f32,
    ) -> [L::F32; 2] {
        let (axles, per_speed) = (&self.axles, sign / lanes.max(speed * sign, KINEMATIC));
        let (front, rear) = (forces.front * sign * seconds, forces.rear * sign * seconds);
        let (front_moment, rear_moment) = (front * axles.front, rear * axles.rear);
        let restoring = rear_moment - front_moment;
        let damping = (front_moment * axles.front + rear_moment * axles.rear) * axles.per_inertia * per_speed;
        let [[a, b], [c, d]] = [
            [damping + 1.0, -restoring * axles.per_inertia],
            [-restoring * per_speed * per_speed + seconds, (front + rear) * per_speed + 1.0],
        ];
        let rate = from[0] + front_moment * axles.per_inertia * angle;
        let slip = from[1] + (front * angle + self.weight[1] * seconds) * per_speed;
        let scale = lanes.reciprocal(lanes.max(a * d - b * c, LEAST_DETERMINANT));
        [(d * rate - b * slip) * scale, (a * slip - c * rate) * scale]
    }

    /// In the lanes that roll, the yaw rate and the slip angle of wheels that do not slip.
    #[inline(always)]
    fn rolling(
        &self,
        lanes: L,
        rolls: L::Mask,
        speed: L::F32,
        angle: L::F32,
        others: [L::F32; 2],
    ) -> [L::F32; 2] {
        let (sin, cos) = sin_cos(lanes, angle);
        let (ahead, left) = (cos * self.axles.wheelbase, sin * self.axles.rear);
        let rate = speed * sin / lanes.sqrt(ahead * ahead + left * left);
        [lanes.select(rolls, rate, others[0]), lanes.select(rolls, atan2(lanes, left, ahead), others[1])]
    }
}

/// The factor that brings two shares of an axle's grip within all of it.
#[inline(always)]
fn within_grip<L: Lanes>(lanes: L, saturates: L::Mask, along: L::F32, across: L::F32) -> L::F32 {
    let used = lanes.sqrt(lanes.max(along * along + across * across, 1.0));
    lanes.select(saturates, lanes.reciprocal(used), 1.0)
}

//! The wheels' angle for the single-track model, whose equations the bot knows.
//!
//! It works out the front force that brings the yaw rate to the wanted one, given what the rear tyres do now, and then
//! the angle that gives this force. So it holds a car that is unstable under braking, as an F1TENTH car is.

use trackspace_core::internal::{Lanes, atan2};

use super::bearing::Bearing;
use super::pedals::Pedals;
use super::steering::{MOST_GAIN_PER_TICK, Turn};
use super::{Controller, MotionSource};
use crate::vehicle::{Axles, Handling};

/// How fast an error of the yaw rate is mended, in 1/s.
const YAW_GAIN: f32 = 15.0;
/// The share that it takes of the point model's gain on the slip angle, less a share of the tyres' own.
const SLIP_GAIN_SHARE: f32 = 0.5;
const OWN_SLIP_SHARE: f32 = 0.5;
/// Seconds by which the wheels may be behind before the brakes wait for them, and the share of the brakes that never waits.
const BRAKES_WAIT: f32 = 0.15;
const LEAST_BRAKES: f32 = 0.2;
/// The least share of the load that an axle is taken to have.
const LEAST_LOAD_SHARE: f32 = 0.05;

impl<M: MotionSource> Controller<'_, M> {
    /// Sets the wheels' controls, and gives the rate at which the nose should turn.
    #[inline(always)]
    pub(super) fn steer_single_track<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        handling: &Handling<'_, L::F32>,
        car: &Bearing<L>,
        turn: &Turn<L>,
        pedals: &Pedals<L>,
    ) -> L::F32 {
        let axles = self.classes.handlings().axles(lanes, &self.class_of[row..]);
        let [yaw_rate, present] = self.motion.turning(lanes, self.first + row);
        let gain = lanes.min(handling.per_time_unit * YAW_GAIN, MOST_GAIN_PER_TICK / self.seconds);
        let (state, boost) = (
            Yawing { axles: &axles, turn, yaw_rate, gain },
            lanes.select(pedals.boosts, handling.boost, 0.0),
        );

        // Braking unloads the rear at once, but the wheels take time to make up for it. So it waits for them.
        let behind = lanes
            .abs(lanes.limit(state.angle(lanes, pedals.drive + boost).0, axles.max_angle * 2.0) - present);
        let share =
            lanes.clamp(-behind / (axles.max_rate * handling.time_unit * BRAKES_WAIT) + 2.0, 0.0, 1.0);
        let rolls = lanes.lt(turn.rolling, 0.999);
        let drive = lanes.select(
            lanes.lt(pedals.drive, 0.0) & !rolls,
            pedals.drive * lanes.max(share, LEAST_BRAKES),
            pedals.drive,
        );
        let (sliding, wanted_rate) = state.angle(lanes, drive + boost);
        let rolling = atan2(lanes, turn.rate * axles.wheelbase, lanes.max(car.speed, handling.speed_unit));

        if let Some(wheels) = &mut self.wheels {
            lanes.store(
                lanes.limit(lanes.select(rolls, rolling, sliding), axles.max_angle),
                &mut wheels.angle[row..],
            );
            lanes.store(axles.max_rate, &mut wheels.angle_rate[row..]);
            lanes
                .store(lanes.select(lanes.lt(drive, 0.0), 0.0, handling.top_speed), &mut wheels.speed[row..]);
            lanes.store(lanes.abs(drive), &mut wheels.accel[row..]);
        }
        wanted_rate
    }
}

/// A vector of cars in their turns.
struct Yawing<'a, L: Lanes> {
    axles: &'a Axles<L::F32>,
    turn: &'a Turn<L>,
    yaw_rate: L::F32,
    gain: L::F32,
}

impl<L: Lanes> Yawing<'_, L> {
    /// The wheels' angle and the yaw rate that it aims for, under some acceleration.
    #[inline(always)]
    fn angle(&self, lanes: L, drive: L::F32) -> (L::F32, L::F32) {
        let &Self { axles, turn, yaw_rate, gain } = self;
        let rear_share = axles.rear_share + drive * axles.transfer / turn.load;
        let rear_grip = turn.grip * lanes.clamp(rear_share, LEAST_LOAD_SHARE, 1.0 - LEAST_LOAD_SHARE);
        let front_grip = turn.grip - rear_grip;
        let (front, rear) = (front_grip * axles.front_stiffness, rear_grip * axles.rear_stiffness);
        // Tyres that saturate have less side force left when they also drive or brake.
        let (along, saturates) = (drive / turn.grip, lanes.lt(0.0, axles.saturates));
        let spare = lanes.select(saturates, lanes.sqrt(lanes.max(-along * along + 1.0, 0.05)), 1e6);

        let wanted_force = lanes.limit(turn.sideways * axles.rear_share, rear_grip * spare);
        let wanted_slip = wanted_force / rear - axles.rear * turn.rate * turn.per_speed;
        // The slower the car, the more the tyres mend the slip angle by themselves.
        let own_rate = rear / axles.rear_share * turn.per_speed;
        let share = lanes.max(-own_rate * OWN_SLIP_SHARE / turn.slip_gain + SLIP_GAIN_SHARE, 0.0);
        let wanted_rate = turn.rate_for((wanted_slip - turn.slip) * share);
        // The yaw acceleration must be one that the wheels can take back in time.
        let (error, jerk) =
            (wanted_rate - yaw_rate, axles.max_rate * front * axles.front * axles.per_inertia);
        let yawing = lanes.limit(error * gain, lanes.sqrt(jerk * lanes.abs(error)));
        let rear_force =
            lanes.limit(rear * (turn.slip + axles.rear * yaw_rate * turn.per_speed), rear_grip * spare);
        let front_force = lanes
            .limit((yawing / axles.per_inertia + rear_force * axles.rear) / axles.front, front_grip * spare);
        (front_force / front + axles.front * yaw_rate * turn.per_speed - turn.slip, wanted_rate)
    }
}

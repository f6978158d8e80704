//! The wheels' angle for the single-track model, whose equations the bot knows.
//!
//! It works out the front force that brings the yaw rate to the wanted one, given what the rear tyres do now, and then
//! the angle that gives this force. So it holds a car that is unstable under braking, as an F1TENTH car is.

use trackspace_core::internal::{Lanes, atan2};

use super::bearing::Bearing;
use super::pedals::Pedals;
use super::steering::{MOST_GAIN_PER_TICK, Turn};
use super::{Controller, MotionSource, tune};
use crate::vehicle::Handling;

/// How fast an error of the yaw rate is mended, in 1/s.
const YAW_GAIN: f32 = 15.0;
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
        let (yaw_rate, per_speed) = (self.motion.yaw_rate(lanes, self.first + row), turn.per_speed);
        let drive = pedals.drive + lanes.select(pedals.boosts, handling.boost, 0.0);
        let rear_share = axles.rear_share + drive * axles.transfer / turn.load;
        let rear_grip = turn.grip * lanes.clamp(rear_share, LEAST_LOAD_SHARE, 1.0 - LEAST_LOAD_SHARE);
        let (front, rear) =
            ((turn.grip - rear_grip) * axles.front_stiffness, rear_grip * axles.rear_stiffness);

        let wanted_slip = turn.sideways * axles.rear_share / rear - axles.rear * turn.rate * per_speed;
        let wanted_rate = turn.rate_for((wanted_slip - turn.slip) * tune("SLIP", 0.5));
        let saturates = lanes.lt(0.0, axles.saturates);
        let rear_force = rear * (turn.slip + axles.rear * yaw_rate * per_speed);
        let rear_force = lanes.select(saturates, lanes.limit(rear_force, rear_grip), rear_force);
        let gain =
            lanes.min(handling.per_time_unit * tune("YAW", YAW_GAIN), MOST_GAIN_PER_TICK / self.seconds);
        let front_force =
            ((wanted_rate - yaw_rate) * gain / axles.per_inertia + rear_force * axles.rear) / axles.front;
        let front_force =
            lanes.select(saturates, lanes.limit(front_force, turn.grip - rear_grip), front_force);
        let sliding = front_force / front + axles.front * yaw_rate * per_speed - turn.slip;
        let rolling = atan2(lanes, turn.rate * axles.wheelbase, lanes.max(car.speed, handling.speed_unit));
        let angle = lanes.select(lanes.lt(turn.rolling, 0.999), rolling, sliding);

        if let Some(wheels) = &mut self.wheels {
            lanes.store(lanes.limit(angle, axles.max_angle), &mut wheels.angle[row..]);
            lanes.store(axles.max_rate, &mut wheels.angle_rate[row..]);
            lanes.store(
                lanes.select(lanes.lt(pedals.drive, 0.0), 0.0, handling.top_speed),
                &mut wheels.speed[row..],
            );
            lanes.store(lanes.abs(pedals.drive), &mut wheels.accel[row..]);
        }
        wanted_rate
    }
}

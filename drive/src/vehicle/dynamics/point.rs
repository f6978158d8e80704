//! The point model: a point with momentum, and a nose.
//!
//! The tyres give at most their friction times the load: along the nose from the pedals, and across it in proportion
//! to the slip.

use trackspace_core::internal::{Lanes, V3};

use super::footing::Footing;
use super::{Moved, Step, TICK, TINY};
use crate::vehicle::{GRAVITY, Handling, PEAK_SLIP};

/// In rad/s. This and the next are raised for a car that is smaller or grips better than the default one.
const MOST_YAW_RATE: f32 = 3.5;
/// In rad/s² under the vehicle's own weight, and the most weights by which load raises that.
const YAW_ACCELERATION: f32 = 14.0;
const MOST_YAW_WEIGHTS: f32 = 1.5;

/// The share of its rate of turn that a vehicle keeps over some seconds in the air.
pub fn yaw_kept_in_air(seconds: f64) -> f32 {
    libm::pow(0.9, seconds / TICK) as f32
}

impl Step<'_> {
    #[inline(always)]
    pub(super) fn move_point<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        handling: &Handling<'_, L::F32>,
        nose: V3<L::F32>,
        footing: &Footing<L>,
    ) -> Moved<L> {
        let nose = self.turn(lanes, row, handling, nose, footing);
        let side = footing.normal.cross(nose);
        let velocity = self.apply_tyres(lanes, row, handling, [nose, side], footing);
        Moved { nose, side, velocity, way: velocity * lanes.splat(self.seconds) }
    }

    /// The tyres bring the rate of turn toward the one that is steered, so a car that is hit hard spins on.
    #[inline(always)]
    fn turn<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        handling: &Handling<'_, L::F32>,
        nose: V3<L::F32>,
        footing: &Footing<L>,
    ) -> V3<L::F32> {
        let (speed, agility) =
            (lanes.abs(footing.velocity.dot(nose)), lanes.max(handling.per_time_unit, 1.0));
        let radius = lanes.max(handling.radius(lanes, speed), TINY);
        let steer = lanes.load(&self.world.controls.steer.padded()[self.first + row..]);
        let steer = lanes.limit(steer, lanes.min(speed / radius, agility * MOST_YAW_RATE));
        let weights = lanes.min(footing.load * (1.0 / GRAVITY as f32), MOST_YAW_WEIGHTS);
        let rate = lanes.load(&self.vehicles.yaw_rate[row..]);
        let rate = rate * lanes.select(footing.grounded, 1.0, self.yaw_kept_in_air)
            + lanes.limit(steer - rate, weights * (YAW_ACCELERATION * self.seconds) * (agility * agility));
        lanes.store(rate, &mut self.vehicles.yaw_rate[row..]);
        let level = nose - footing.normal * nose.dot(footing.normal);
        lanes.unit(level + footing.normal.cross(nose) * (rate * self.seconds))
    }

    /// The velocity after the tyres and the drag have acted.
    #[inline(always)]
    fn apply_tyres<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        handling: &Handling<'_, L::F32>,
        [nose, side]: [V3<L::F32>; 2],
        footing: &Footing<L>,
    ) -> V3<L::F32> {
        let (velocity, seconds, per_second) = (footing.velocity, self.seconds, self.per_second);
        let speed = lanes.sqrt(velocity.dot(velocity));
        let per_speed = lanes.reciprocal(lanes.max(speed, TINY));
        let load = footing.load * footing.grip_share;
        let (along, across) = (handling.along(lanes, speed) * load, handling.across(lanes, speed) * load);

        let throttle = lanes.load(&self.world.controls.throttle.padded()[self.first + row..]);
        let drag = self.drag(lanes, row, handling, footing, speed);
        let drive = lanes.max(throttle, 0.0) * handling.engine(lanes, speed) * footing.per_mass
            + self.boost(lanes, row, handling);
        let to_top_speed = (handling.top_speed - speed) * per_second + drag;
        let drive = lanes.min(drive, lanes.max(to_top_speed, 0.0));
        // Neither the brakes nor the side force do more than stop the motion that they oppose.
        let brake = lanes.max(-throttle, 0.0) * lanes.min(along, handling.brake);
        let forward = drive + lanes.limit(-velocity.dot(nose) * per_second, brake);
        let stiffness = lanes.min(across * per_speed * (1.0 / PEAK_SLIP), per_second);
        let sideways = lanes.limit(-velocity.dot(side) * stiffness, across);

        // Both are scaled down onto the ellipse of the grip. Its axes are multiplied out, since they can be 0.
        let (most, forward_share, sideways_share) = (along * across, forward * across, sideways * along);
        let used = lanes.sqrt(forward_share * forward_share + sideways_share * sideways_share);
        let scale = most / lanes.max(lanes.max(used, most), 1e-12) * seconds;
        let kept = lanes.max(lanes.splat(1.0) - drag * per_speed * seconds, 0.0);
        velocity * kept + nose * (forward * scale) + side * (sideways * scale)
    }
}

//! A vehicle against the ground.
//!
//! The load is the push that keeps it from sinking into the surface. When that would be negative, it flies.

use trackspace_core::internal::{Lanes, V3};

use super::{Step, VERGE_GRIP, World};
use crate::vehicle::{GRAVITY, Handling, RIDE_WIDTHS};

/// Metres under the surface within which a vehicle is lifted back, and over it within which it keeps contact.
const DEEPEST: f32 = 1.5;
const HIGHEST: f32 = 1.0;
/// The most load that the tyres can use, so that a landing is no brake.
const MOST_LOAD: f32 = 150.0;

pub struct Footing<L: Lanes> {
    pub normal: V3<L::F32>,
    /// With gravity and the ground's push.
    pub velocity: V3<L::F32>,
    /// Metres along the normal that bring it back to its ride height.
    pub lift: L::F32,
    /// 0 in the air.
    pub load: L::F32,
    pub grounded: L::Mask,
    pub on_verge: L::Mask,
    /// The share of its class's friction that the car has here, and its class's mass over its own.
    pub grip_share: L::F32,
    pub per_mass: L::F32,
}

impl Step<'_> {
    #[inline(always)]
    pub(super) fn footing<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        handling: &Handling<'_, L::F32>,
        velocity: V3<L::F32>,
    ) -> Footing<L> {
        let (World { ground, fixes, controls, .. }, car, seconds) =
            (self.world, self.first + row, self.seconds);
        let (left, right) = (lanes.load(&fixes.left[car..]), lanes.load(&fixes.right[car..]));
        let right_of_middle = (lanes.max(left, 0.0) - lanes.max(right, 0.0)) * 0.5;
        let surface = ground.under(lanes, &fixes.route[car..], &fixes.s[car..], right_of_middle);
        let height = lanes.load(&fixes.height[car..]) - handling.half_width * (2.0 * RIDE_WIDTHS);
        let is_near = surface.solid
            & lanes.le(handling.tolerance * -DEEPEST, height)
            & lanes.le(height, handling.tolerance * HIGHEST);

        let pull = velocity.dot(velocity) * handling.downforce
            + lanes.load(&controls.grip.padded()[car..]) * handling.grip_mode;
        let falling = V3::new(velocity.x, velocity.y, velocity.z - GRAVITY as f32 * seconds);
        let pressed = lanes.select(is_near, pull * seconds, 0.0);
        let sinking = pressed - falling.dot(surface.normal);
        let air_time = lanes.load(&self.vehicles.air_time[row..]);
        let touches = is_near & (lanes.le(air_time, 0.0) | lanes.le(height, 0.0));
        let grounded = touches & lanes.le(0.0, sinking);
        let push = lanes.select(grounded, sinking, 0.0);
        lanes.store(lanes.select(grounded, 0.0, air_time + seconds), &mut self.vehicles.air_time[row..]);
        let on_verge = lanes.lt(lanes.min(left, right), 0.0);
        let (mut grip_share, mut per_mass) = (lanes.select(on_verge, VERGE_GRIP, 1.0), lanes.splat(1.0));
        if let Some(friction) =
            self.world.variations.friction.padded().get(car..).filter(|rest| !rest.is_empty())
        {
            grip_share = grip_share * lanes.load(friction);
            per_mass = lanes.load(&self.world.variations.per_mass.padded()[car..]);
        }
        Footing {
            grip_share,
            per_mass,
            normal: surface.normal,
            velocity: falling + surface.normal * (push - pressed),
            lift: lanes.select(grounded | (touches & lanes.lt(height, 0.0)), -height, 0.0),
            load: lanes.min(push * self.per_second, lanes.max(handling.acceleration_unit, 1.0) * MOST_LOAD),
            grounded,
            on_verge,
        }
    }
}

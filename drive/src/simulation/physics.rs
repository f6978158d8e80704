//! Moves vehicles through the world, a vector at a time.
//!
//! A vehicle is a point with momentum and a nose. On the ground, the load is the push that keeps it from sinking
//! into the surface, and the tyres give at most their friction times that: along the nose from the pedals, and
//! across it in proportion to the slip. When the load would be negative, it flies.

use trackspace_core::internal::{AlignedLine, Kernel, Lanes, V3};
use trackspace_spatial::internal::{Body, PaddedFixes};

use super::TICK;
use super::cars::CarsMut;
use crate::bots::Deeds;
use crate::course::Plan;
use crate::handling::{GRIP_MODE_DRAG, Handling, PEAK_SLIP};
use crate::vehicle::GRAVITY;

const SECONDS: f32 = TICK as f32;
/// The height of a vehicle's centre, in its widths.
pub const RIDE_WIDTHS: f32 = 0.25;
/// The half height of its box. Being taller than wide, boxes part sideways rather than climb on each other.
pub const BOX_WIDTHS: f32 = 0.55;
/// Metres under the surface within which it is lifted back, and over it within which it keeps contact.
const CONTACT: [f32; 2] = [-1.5, 1.0];
/// The grip and the drag, in m/s², beside the road.
const VERGE_GRIP: f32 = 0.7;
const VERGE_DRAG: f32 = 1.0;
/// The most load that the tyres can use, so that a landing is no brake.
const MOST_LOAD: f32 = 150.0;
/// In rad/s, and in rad/s² under the vehicle's own weight.
const MOST_YAW: f32 = 3.5;
const YAW_ACCELERATION: f32 = 14.0;
/// Seconds in which an empty tank of boost refills.
const REFILL: f32 = 60.0;
const PREFETCH_ROWS: usize = 32;

/// One piece of a batch.
pub struct Advance<'a> {
    pub plan: &'a Plan,
    pub fixes: PaddedFixes<'a>,
    pub deeds: &'a Deeds,
    /// The row of the batch at which the columns begin.
    pub first: usize,
    pub cars: CarsMut<'a>,
    pub bodies: &'a mut [AlignedLine],
}

/// A vehicle against the ground.
struct Footing<L: Lanes> {
    normal: V3<L::F32>,
    /// With gravity and the ground's push.
    velocity: V3<L::F32>,
    /// Metres along the normal that bring it back to its ride height.
    lift: L::F32,
    /// Per unit of mass; 0 in the air.
    load: L::F32,
    grounded: L::Mask,
    on_verge: L::Mask,
}

impl Kernel for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (handling, axes, rows) = (&self.plan.handling, self.plan.track.axes(), self.cars.yaw.len());
        let half =
            lanes.splat3([handling.half_length, handling.half_width, 2.0 * BOX_WIDTHS * handling.half_width]);
        for row in (0..rows).step_by(L::COUNT) {
            if row + PREFETCH_ROWS < rows {
                let later = self.first + row + PREFETCH_ROWS;
                self.cars.prefetch(row + PREFETCH_ROWS);
                self.plan.ground.prefetch(lanes, &self.fixes.route[later..], &self.fixes.s[later..]);
            }
            let (position, velocity, nose) = self.cars.load(lanes, row, axes);
            let footing = self.footing(lanes, row, velocity);
            let nose = self.turn(lanes, row, nose, &footing);
            let side = footing.normal.cross(nose);
            let velocity = self.grip(lanes, row, handling, [nose, side], &footing);
            let step = velocity * lanes.splat(SECONDS) + footing.normal * footing.lift;
            let position = position + V3::new(lanes.widen(step.x), lanes.widen(step.y), lanes.widen(step.z));
            self.cars.store(lanes, row, axes, (position, velocity, nose));
            if let Some(bodies) = self.bodies.get_mut(row..row + L::COUNT) {
                Body::new(lanes, position, [nose, side], half, lanes.le(half.x, half.x)).store(lanes, bodies);
            }
        }
    }
}

impl Advance<'_> {
    #[inline(always)]
    fn footing<L: Lanes>(&mut self, lanes: L, row: usize, velocity: V3<L::F32>) -> Footing<L> {
        let (handling, fixes, car, zero) =
            (&self.plan.handling, &self.fixes, self.first + row, lanes.splat(0.0));
        let (left, right) = (lanes.load(&fixes.left[car..]), lanes.load(&fixes.right[car..]));
        let aside = (lanes.max(left, zero) - lanes.max(right, zero)) * lanes.splat(0.5);
        let surface = self.plan.ground.under(lanes, &fixes.route[car..], &fixes.s[car..], aside);
        let height = lanes.load(&fixes.height[car..]) - lanes.splat(2.0 * RIDE_WIDTHS * handling.half_width);
        let is_near = surface.solid & lanes.within(height, CONTACT[0], CONTACT[1]);

        let pull = lanes.splat(handling.downforce) * velocity.dot(velocity)
            + lanes.load(&self.deeds.grip.padded()[car..]) * lanes.splat(handling.grip_mode);
        let falling = V3::new(velocity.x, velocity.y, velocity.z - lanes.splat(GRAVITY as f32 * SECONDS));
        let pressed = lanes.select(is_near, pull * lanes.splat(SECONDS), zero);
        let sinking = pressed - falling.dot(surface.normal);
        let flown = lanes.load(&self.cars.flown[row..]);
        let touches = is_near & (lanes.le(flown, zero) | lanes.le(height, zero));
        let grounded = touches & lanes.le(zero, sinking);
        let push = lanes.select(grounded, sinking, zero);
        lanes.store(lanes.select(grounded, zero, flown + lanes.splat(SECONDS)), &mut self.cars.flown[row..]);
        Footing {
            normal: surface.normal,
            velocity: falling + surface.normal * (push - pressed),
            lift: lanes.select(grounded | (touches & lanes.lt(height, zero)), -height, zero),
            load: lanes.min(push * lanes.splat(1.0 / SECONDS), lanes.splat(MOST_LOAD)),
            grounded,
            on_verge: lanes.lt(lanes.min(left, right), zero),
        }
    }

    /// The tyres bring the rate of turn toward the one that is steered, so a car that is hit hard spins on.
    #[inline(always)]
    fn turn<L: Lanes>(&mut self, lanes: L, row: usize, nose: V3<L::F32>, footing: &Footing<L>) -> V3<L::F32> {
        let speed = lanes.abs(footing.velocity.dot(nose));
        let radius = lanes.max(self.plan.handling.radius.at(lanes, speed), lanes.splat(1e-3));
        let most = lanes.min(speed / radius, lanes.splat(MOST_YAW));
        let steer =
            lanes.min(lanes.max(lanes.load(&self.deeds.steer.padded()[self.first + row..]), -most), most);
        let weight = lanes.min(footing.load * lanes.splat(1.0 / GRAVITY as f32), lanes.splat(1.5));
        let (yaw, change) =
            (lanes.load(&self.cars.yaw[row..]), weight * lanes.splat(YAW_ACCELERATION * SECONDS));
        let yaw = yaw * lanes.select(footing.grounded, lanes.splat(1.0), lanes.splat(0.9))
            + lanes.min(lanes.max(steer - yaw, -change), change);
        lanes.store(yaw, &mut self.cars.yaw[row..]);
        let level = nose - footing.normal * nose.dot(footing.normal);
        lanes.unit(level + footing.normal.cross(nose) * (yaw * lanes.splat(SECONDS)))
    }

    /// The velocity after the tyres and the drag have acted.
    #[inline(always)]
    fn grip<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        handling: &Handling,
        [nose, side]: [V3<L::F32>; 2],
        footing: &Footing<L>,
    ) -> V3<L::F32> {
        let (zero, one, per_tick) = (lanes.splat(0.0), lanes.splat(1.0), lanes.splat(1.0 / SECONDS));
        let (car, velocity) = (self.first + row, footing.velocity);
        let (ahead, sideways, speed) =
            (velocity.dot(nose), velocity.dot(side), lanes.sqrt(velocity.dot(velocity)));
        let per_speed = one / lanes.max(speed, lanes.splat(1e-3));
        let load = footing.load * lanes.select(footing.on_verge, lanes.splat(VERGE_GRIP), one);
        let (along, across) =
            (handling.along.at(lanes, speed) * load, handling.across.at(lanes, speed) * load);

        let (tank, throttle) =
            (lanes.load(&self.cars.boost[row..]), lanes.load(&self.deeds.throttle.padded()[car..]));
        let wants_boost = lanes.lt(zero, lanes.load(&self.deeds.boost.padded()[car..]));
        let boosts = wants_boost & lanes.le(lanes.splat(SECONDS), tank);
        let refilled = lanes.min(
            tank + lanes.splat(handling.boost_seconds / REFILL * SECONDS),
            lanes.splat(handling.boost_seconds),
        );
        lanes.store(lanes.select(boosts, tank - lanes.splat(SECONDS), refilled), &mut self.cars.boost[row..]);
        let drag = lanes.splat(handling.drag) * speed * speed
            + lanes.select(footing.on_verge & footing.grounded, lanes.splat(VERGE_DRAG), zero)
            + lanes.load(&self.deeds.grip.padded()[car..]) * lanes.splat(GRIP_MODE_DRAG * handling.grip_mode);
        let drive = lanes.max(throttle, zero) * handling.engine.at(lanes, speed)
            + lanes.select(boosts, lanes.splat(handling.boost), zero);
        let drive =
            lanes.min(drive, lanes.max((lanes.splat(handling.top_speed) - speed) * per_tick + drag, zero));
        // Neither the brakes nor the side force do more than stop the motion that they oppose.
        let brake = lanes.max(-throttle, zero) * lanes.min(along, lanes.splat(handling.brake));
        let forward = drive + lanes.min(lanes.max(-ahead * per_tick, -brake), brake);
        let lateral = -sideways * lanes.min(across * per_speed * lanes.splat(1.0 / PEAK_SLIP), per_tick);
        let lateral = lanes.min(lanes.max(lateral, -across), across);

        let (most, shares) = (along * across, [forward * across, lateral * along]);
        let used = lanes.sqrt(shares[0] * shares[0] + shares[1] * shares[1]);
        let scale = most / lanes.max(lanes.max(used, most), lanes.splat(1e-12)) * lanes.splat(SECONDS);
        let kept = lanes.max(one - drag * per_speed * lanes.splat(SECONDS), zero);
        velocity * kept + nose * (forward * scale) + side * (lateral * scale)
    }
}

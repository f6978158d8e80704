//! Moves vehicles through the world, a vector at a time.
//!
//! A vehicle is a point with momentum and a nose. On the ground, the load is the push that keeps it from sinking
//! into the surface, and the tyres give at most their friction times that: along the nose from the pedals, and
//! across it in proportion to the slip. When the load would be negative, it flies. Forces are per unit of mass.

use trackspace_core::Axes;
use trackspace_core::internal::{AlignedLine, Kernel, Lanes, V3};
use trackspace_spatial::Engine;
use trackspace_spatial::internal::{Body, Dispatch, Items, PaddedFixes};

use super::PARALLEL_FROM;
use super::control::Controls;
use super::handling::{GRIP_MODE_DRAG, Handling, PEAK_SLIP, RIDE_WIDTHS};
use super::motion::{Kinematics, Vehicles, VehiclesMut};
use super::spec::GRAVITY;
use crate::surface::Ground;

/// Seconds per step.
pub const TICK: f64 = 1.0 / 60.0;
const SECONDS: f32 = TICK as f32;
const PER_SECOND: f32 = 1.0 / SECONDS;
/// Metres under the surface within which a vehicle is lifted back, and over it within which it keeps contact.
const DEEPEST: f32 = 1.5;
const HIGHEST: f32 = 1.0;
/// The share of the grip, and the drag in m/s², beside the road.
const VERGE_GRIP: f32 = 0.7;
const VERGE_DRAG: f32 = 1.0;
/// The most load that the tyres can use, so that a landing is no brake.
const MOST_LOAD: f32 = 150.0;
/// In rad/s.
const MOST_YAW_RATE: f32 = 3.5;
/// In rad/s² under the vehicle's own weight, and the most weights by which load raises that.
const YAW_ACCELERATION: f32 = 14.0;
const MOST_YAW_WEIGHTS: f32 = 1.5;
/// The share of its rate of turn that a vehicle keeps over a step in the air.
const YAW_KEPT_IN_AIR: f32 = 0.9;
/// Seconds in which an empty tank of boost refills.
const REFILL: f32 = 60.0;
/// The least speed and radius that are divided by.
const TINY: f32 = 1e-3;
const PREFETCH_ROWS: usize = 32;

/// All that a step reads.
pub struct World<'a> {
    pub handling: &'a Handling,
    pub ground: &'a Ground,
    pub axes: Axes,
    pub fixes: PaddedFixes<'a>,
    pub controls: &'a Controls,
}

/// Moves every vehicle on by a [`TICK`], and writes its box. `boxes` has one line per padded row, or none.
pub fn move_vehicles(engine: &Engine, world: &World<'_>, vehicles: &mut Vehicles, boxes: &mut [AlignedLine]) {
    engine.for_pieces((vehicles.view(), Items(boxes)), PARALLEL_FROM, |first, (vehicles, Items(boxes))| {
        engine.backend().run(Step { world, first, vehicles, boxes });
    });
}

/// One piece of a batch.
struct Step<'a> {
    world: &'a World<'a>,
    /// The row of the batch at which the columns begin.
    first: usize,
    vehicles: VehiclesMut<'a>,
    boxes: &'a mut [AlignedLine],
}

/// A vehicle against the ground.
struct Footing<L: Lanes> {
    normal: V3<L::F32>,
    /// With gravity and the ground's push.
    velocity: V3<L::F32>,
    /// Metres along the normal that bring it back to its ride height.
    lift: L::F32,
    /// 0 in the air.
    load: L::F32,
    grounded: L::Mask,
    on_verge: L::Mask,
}

impl Kernel for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (&World { handling, ground, axes, ref fixes, .. }, rows) = (self.world, self.vehicles.tank.len());
        let half = lanes.splat3([handling.half_length, handling.half_width, handling.half_height]);
        for row in (0..rows).step_by(L::COUNT) {
            if row + PREFETCH_ROWS < rows {
                let later = self.first + row + PREFETCH_ROWS;
                self.vehicles.prefetch(row + PREFETCH_ROWS);
                ground.prefetch(lanes, &fixes.route[later..], &fixes.s[later..]);
            }
            let before = self.vehicles.load(lanes, row, axes);
            let footing = self.footing(lanes, row, before.velocity);
            let nose = self.turn(lanes, row, before.nose, &footing);
            let side = footing.normal.cross(nose);
            let velocity = self.apply_tyres(lanes, row, nose, side, &footing);
            let step = velocity * lanes.splat(SECONDS) + footing.normal * footing.lift;
            let position = before.position + lanes.to_double3(step);
            self.vehicles.store(lanes, row, axes, &Kinematics { position, velocity, nose });
            if let Some(boxes) = self.boxes.get_mut(row..row + L::COUNT) {
                Body::new(lanes, position, [nose, side], half, lanes.le(half.x, half.x)).store(lanes, boxes);
            }
        }
    }
}

impl Step<'_> {
    #[inline(always)]
    fn footing<L: Lanes>(&mut self, lanes: L, row: usize, velocity: V3<L::F32>) -> Footing<L> {
        let (World { handling, ground, fixes, controls, .. }, car) = (self.world, self.first + row);
        let (left, right) = (lanes.load(&fixes.left[car..]), lanes.load(&fixes.right[car..]));
        let right_of_middle = (lanes.max(left, 0.0) - lanes.max(right, 0.0)) * 0.5;
        let surface = ground.under(lanes, &fixes.route[car..], &fixes.s[car..], right_of_middle);
        let height = lanes.load(&fixes.height[car..]) - 2.0 * RIDE_WIDTHS * handling.half_width;
        let is_near = surface.solid & lanes.within(height, -DEEPEST, HIGHEST);

        let pull = velocity.dot(velocity) * handling.downforce
            + lanes.load(&controls.grip.padded()[car..]) * handling.grip_mode;
        let falling = V3::new(velocity.x, velocity.y, velocity.z - GRAVITY as f32 * SECONDS);
        let pressed = lanes.select(is_near, pull * SECONDS, 0.0);
        let sinking = pressed - falling.dot(surface.normal);
        let air_time = lanes.load(&self.vehicles.air_time[row..]);
        let touches = is_near & (lanes.le(air_time, 0.0) | lanes.le(height, 0.0));
        let grounded = touches & lanes.le(0.0, sinking);
        let push = lanes.select(grounded, sinking, 0.0);
        lanes.store(lanes.select(grounded, 0.0, air_time + SECONDS), &mut self.vehicles.air_time[row..]);
        Footing {
            normal: surface.normal,
            velocity: falling + surface.normal * (push - pressed),
            lift: lanes.select(grounded | (touches & lanes.lt(height, 0.0)), -height, 0.0),
            load: lanes.min(push * PER_SECOND, MOST_LOAD),
            grounded,
            on_verge: lanes.lt(lanes.min(left, right), 0.0),
        }
    }

    /// The tyres bring the rate of turn toward the one that is steered, so a car that is hit hard spins on.
    #[inline(always)]
    fn turn<L: Lanes>(&mut self, lanes: L, row: usize, nose: V3<L::F32>, footing: &Footing<L>) -> V3<L::F32> {
        let speed = lanes.abs(footing.velocity.dot(nose));
        let radius = lanes.max(self.world.handling.radius.at(lanes, speed), TINY);
        let steer = lanes.load(&self.world.controls.steer.padded()[self.first + row..]);
        let steer = lanes.limit(steer, lanes.min(speed / radius, MOST_YAW_RATE));
        let weights = lanes.min(footing.load * (1.0 / GRAVITY as f32), MOST_YAW_WEIGHTS);
        let rate = lanes.load(&self.vehicles.yaw_rate[row..]);
        let rate = rate * lanes.select(footing.grounded, 1.0, YAW_KEPT_IN_AIR)
            + lanes.limit(steer - rate, weights * (YAW_ACCELERATION * SECONDS));
        lanes.store(rate, &mut self.vehicles.yaw_rate[row..]);
        let level = nose - footing.normal * nose.dot(footing.normal);
        lanes.unit(level + footing.normal.cross(nose) * (rate * SECONDS))
    }

    /// Spends or refills the tank, and gives the boost's force.
    #[inline(always)]
    fn boost<L: Lanes>(&mut self, lanes: L, row: usize) -> L::F32 {
        let (World { handling, controls, .. }, tank) = (self.world, lanes.load(&self.vehicles.tank[row..]));
        let boosts =
            lanes.lt(0.0, lanes.load(&controls.boost.padded()[self.first + row..])) & lanes.le(SECONDS, tank);
        let refilled = lanes.min(tank + handling.boost_seconds / REFILL * SECONDS, handling.boost_seconds);
        lanes.store(lanes.select(boosts, tank - SECONDS, refilled), &mut self.vehicles.tank[row..]);
        lanes.select(boosts, handling.boost, 0.0)
    }

    /// The velocity after the tyres and the drag have acted.
    #[inline(always)]
    fn apply_tyres<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        nose: V3<L::F32>,
        side: V3<L::F32>,
        footing: &Footing<L>,
    ) -> V3<L::F32> {
        let (World { handling, controls, .. }, car, velocity) =
            (self.world, self.first + row, footing.velocity);
        let speed = lanes.sqrt(velocity.dot(velocity));
        let per_speed = lanes.reciprocal(lanes.max(speed, TINY));
        let load = footing.load * lanes.select(footing.on_verge, VERGE_GRIP, 1.0);
        let (along, across) =
            (handling.along.at(lanes, speed) * load, handling.across.at(lanes, speed) * load);

        let throttle = lanes.load(&controls.throttle.padded()[car..]);
        let drag = speed * handling.drag * speed
            + lanes.select(footing.on_verge & footing.grounded, VERGE_DRAG, 0.0)
            + lanes.load(&controls.grip.padded()[car..]) * (GRIP_MODE_DRAG * handling.grip_mode);
        let drive = lanes.max(throttle, 0.0) * handling.engine.at(lanes, speed) + self.boost(lanes, row);
        let to_top_speed = (lanes.splat(handling.top_speed) - speed) * PER_SECOND + drag;
        let drive = lanes.min(drive, lanes.max(to_top_speed, 0.0));
        // Neither the brakes nor the side force do more than stop the motion that they oppose.
        let brake = lanes.max(-throttle, 0.0) * lanes.min(along, handling.brake);
        let forward = drive + lanes.limit(-velocity.dot(nose) * PER_SECOND, brake);
        let stiffness = lanes.min(across * per_speed * (1.0 / PEAK_SLIP), PER_SECOND);
        let sideways = lanes.limit(-velocity.dot(side) * stiffness, across);

        // Both are scaled down onto the ellipse of the grip. Its axes are multiplied out, since they can be 0.
        let (most, forward_share, sideways_share) = (along * across, forward * across, sideways * along);
        let used = lanes.sqrt(forward_share * forward_share + sideways_share * sideways_share);
        let scale = most / lanes.max(lanes.max(used, most), 1e-12) * SECONDS;
        let kept = lanes.max(lanes.splat(1.0) - drag * per_speed * SECONDS, 0.0);
        velocity * kept + nose * (forward * scale) + side * (sideways * scale)
    }
}

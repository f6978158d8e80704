//! Moves vehicles through the world, a vector at a time. Forces are per unit of mass.
//!
//! Both models stand on the road in the same way (`footing.rs`). They differ in what the tyres do in its plane.

mod footing;
mod point;
mod single_track;

use trackspace_core::Axes;
use trackspace_core::internal::{AlignedLine, Kernel, Lanes, V3};
use trackspace_spatial::Engine;
use trackspace_spatial::internal::{Body, Dispatch, Items, PaddedFixes};

use super::PARALLEL_FROM;
use super::chassis::Model;
use super::control::Controls;
use super::handling::{GRIP_MODE_DRAG, Handling, Handlings};
use super::motion::{Kinematics, Variations, Vehicles, VehiclesMut};
use super::wheel_control::WheelControls;
use crate::surface::Ground;
use footing::Footing;

/// Seconds per tick of the point model, unless the caller chooses others.
pub const TICK: f64 = 1.0 / 60.0;
/// The share of the grip, and the drag in m/s², beside the road.
const VERGE_GRIP: f32 = 0.7;
const VERGE_DRAG: f32 = 1.0;
/// Seconds in which an empty tank of boost refills.
const REFILL: f32 = 60.0;
/// The least speed and radius that are divided by.
const TINY: f32 = 1e-3;
const PREFETCH_ROWS: usize = 32;

/// Seconds per tick, unless the caller chooses others.
pub fn usual_tick(model: Model) -> f64 {
    match model {
        Model::Point => TICK,
        Model::SingleTrack => single_track::LONGEST_STEP,
    }
}

/// All that a step reads.
pub struct World<'a> {
    pub handlings: &'a Handlings,
    pub ground: &'a Ground,
    pub axes: Axes,
    pub fixes: PaddedFixes<'a>,
    pub controls: &'a Controls,
    /// Only the single-track model has any.
    pub wheel_controls: &'a WheelControls,
    /// With no rows if every car is as its class.
    pub variations: &'a Variations,
    pub seconds: f64,
}

/// Moves every vehicle on by a tick, and writes its box. `boxes` has one line per padded row, or none.
pub fn move_vehicles(engine: &Engine, world: &World<'_>, vehicles: &mut Vehicles, boxes: &mut [AlignedLine]) {
    let (seconds, yaw_kept_in_air) = (world.seconds as f32, point::yaw_kept_in_air(world.seconds));
    engine.for_pieces((vehicles.view(), Items(boxes)), PARALLEL_FROM, |first, (vehicles, Items(boxes))| {
        let step = Step { world, seconds, per_second: 1.0 / seconds, yaw_kept_in_air, first, vehicles };
        match world.handlings.model {
            Model::Point => engine.backend().run(Move::<false> { step, boxes }),
            Model::SingleTrack => engine.backend().run(Move::<true> { step, boxes }),
        }
    });
}

/// One piece of a batch.
struct Step<'a> {
    world: &'a World<'a>,
    seconds: f32,
    per_second: f32,
    yaw_kept_in_air: f32,
    /// The row of the batch at which the columns begin.
    first: usize,
    vehicles: VehiclesMut<'a>,
}

/// A vector of cars after their tyres have acted.
struct Moved<L: Lanes> {
    nose: V3<L::F32>,
    side: V3<L::F32>,
    velocity: V3<L::F32>,
    /// In metres.
    way: V3<L::F32>,
}

struct Move<'a, const SINGLE_TRACK: bool> {
    step: Step<'a>,
    boxes: &'a mut [AlignedLine],
}

impl<const SINGLE_TRACK: bool> Kernel for Move<'_, SINGLE_TRACK> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { mut step, boxes } = self;
        let (&World { handlings, ground, axes, ref fixes, .. }, rows) =
            (step.world, step.vehicles.tank.len());
        let mut handling = handlings.splat(lanes, 0);
        for row in (0..rows).step_by(L::COUNT) {
            if row + PREFETCH_ROWS < rows {
                let later = step.first + row + PREFETCH_ROWS;
                step.vehicles.prefetch(row + PREFETCH_ROWS);
                ground.prefetch(lanes, &fixes.route[later..], &fixes.s[later..]);
            }
            if handlings.is_mixed() {
                handling = handlings.load(lanes, &step.vehicles.class[row..]);
            }
            let before = step.vehicles.load(lanes, row, axes);
            let footing = step.footing(lanes, row, &handling, before.velocity);
            let Moved { nose, side, velocity, way } = if SINGLE_TRACK {
                step.move_single_track(lanes, row, &handling, &before, &footing)
            } else {
                step.move_point(lanes, row, &handling, before.nose, &footing)
            };
            let position = before.position + lanes.to_double3(way + footing.normal * footing.lift);
            step.vehicles.store(lanes, row, axes, &Kinematics { position, velocity, nose });
            if let Some(boxes) = boxes.get_mut(row..row + L::COUNT) {
                let half = V3::new(handling.half_length, handling.half_width, handling.half_height);
                Body::new(lanes, position, [nose, side], half, lanes.le(half.x, half.x)).store(lanes, boxes);
            }
        }
    }
}

impl Step<'_> {
    /// Spends or refills the tank, and gives the boost's force.
    #[inline(always)]
    fn boost<L: Lanes>(&mut self, lanes: L, row: usize, handling: &Handling<'_, L::F32>) -> L::F32 {
        let (asked, seconds) =
            (lanes.load(&self.world.controls.boost.padded()[self.first + row..]), self.seconds);
        let tank = lanes.load(&self.vehicles.tank[row..]);
        let boosts = lanes.lt(0.0, asked) & lanes.le(seconds, tank);
        let refilled = lanes.min(tank + handling.boost_seconds / REFILL * seconds, handling.boost_seconds);
        lanes.store(lanes.select(boosts, tank - seconds, refilled), &mut self.vehicles.tank[row..]);
        lanes.select(boosts, handling.boost, 0.0)
    }

    /// The deceleration from the air, the verge and the grip mode.
    #[inline(always)]
    fn drag<L: Lanes>(
        &self,
        lanes: L,
        row: usize,
        handling: &Handling<'_, L::F32>,
        footing: &Footing<L>,
        speed: L::F32,
    ) -> L::F32 {
        speed * handling.drag * speed * footing.per_mass
            + lanes.select(footing.on_verge & footing.grounded, VERGE_DRAG, 0.0)
            + lanes.load(&self.world.controls.grip.padded()[self.first + row..])
                * (handling.grip_mode * GRIP_MODE_DRAG)
    }
}

//! The controller: from a car's state and its path to steering and pedals, a vector of cars at a time.
//!
//! A bot aims at a target ahead on the arc of its path. It turns its velocity toward that, and holds its nose at
//! the slip angle that gives the force for it. Turning the nose toward the target instead would leave the
//! velocity lagging, and the car weaving.

use trackspace_core::Axes;
use trackspace_core::internal::{Kernel, Lanes, MAX_LANES, V3, prefetch};
use trackspace_spatial::Vectors;
use trackspace_spatial::internal::{LoadVectors, PaddedFixes};

use super::mind::{DeedsMut, MindMut};
use crate::course::{LANE_CLEARANCE, Marker, Plan};
use crate::handling::{GRIP_MODE_DRAG, PEAK_SLIP};
use crate::vehicle::GRAVITY;

/// How far ahead the target is: in seconds, and at least in lengths of the car.
pub const AIM_SECONDS: f32 = 0.9;
pub const AIM_LENGTHS: f32 = 0.6;
/// The velocity turns onto the target within this share of the way there, which damps the approach critically.
const TURN_SHARE: f32 = 0.25;
/// The fastest that a bot closes on its path, in m/s.
const MOST_DRIFT: f32 = 2.8;
/// Below this speed the nose stands in for the velocity.
const WALKING: f32 = 3.0;
/// How fast errors of the slip angle and of the speed are mended, in 1/s.
const SLIP_GAIN: f32 = 10.0;
const SPEED_GAIN: f32 = 6.0;
/// How fast a bot learns the slip angle at which other tyres than ours peak, in 1/s, and the most that it may be.
const LEARNING: f32 = 6.0;
const MOST_SLIP: f32 = 0.25;
/// The share of the grip that the brakes may take from a turn.
const TAP: f32 = 0.4;
/// The speed at which a bot turns round, and the share of its speed that it keeps off the road.
const RECOVERY_SPEED: f32 = 4.0;
const VERGE_PACE: f32 = 0.7;
/// The m/s that a bot must be short of its profile and of the traffic to spend boost.
const BOOST_ROOM: f32 = 5.0;
/// Rows between asking for a marker and using it.
const PREFETCH_ROWS: usize = 32;

/// Positions, velocities and unit noses, in the internal axes.
pub type Kinematics<L> = (V3<<L as Lanes>::F64>, V3<<L as Lanes>::F32>, V3<<L as Lanes>::F32>);

/// Where the cars are, and how they move and face.
pub trait States: Sync {
    /// Whether the bots must find out how much the tyres slip.
    const ARE_FOREIGN: bool;

    fn load<L: Lanes>(&self, lanes: L, row: usize) -> Kinematics<L>;

    /// Asks for a group of rows.
    #[inline(always)]
    fn prefetch(&self, _row: usize) {}
}

/// The caller's own physics.
pub struct Given<'a>(pub [Vectors<'a>; 3], pub Axes);

impl States for Given<'_> {
    const ARE_FOREIGN: bool = true;

    #[inline(always)]
    fn load<L: Lanes>(&self, lanes: L, row: usize) -> Kinematics<L> {
        let Self([positions, velocities, headings], axes) = self;
        let heading = lanes.unit(lanes.narrow3(headings.load(lanes, row, *axes)));
        (positions.load(lanes, row, *axes), lanes.narrow3(velocities.load(lanes, row, *axes)), heading)
    }
}

/// One piece of a batch.
pub struct Pilot<'a, S> {
    pub plan: &'a Plan,
    pub fixes: PaddedFixes<'a>,
    pub states: &'a S,
    /// The row of the batch at which the columns begin.
    pub first: usize,
    pub mind: MindMut<'a>,
    pub deeds: DeedsMut<'a>,
    pub seconds: f32,
}

/// A car against its path.
struct Bearing<F> {
    /// Metres ahead of the marker, and to the left of the path.
    along: F,
    lateral: F,
    /// Ahead and to the left.
    velocity: [F; 2],
    nose: [F; 2],
    speed: F,
    /// What the tyres must give to hold it still: ahead, to the left and up.
    weight: [F; 3],
}

/// What the steering asks of the tyres.
struct Turn<L: Lanes> {
    sideways: L::F32,
    slip: L::F32,
    /// With the grip mode, if that is on.
    load: L::F32,
    grips: L::Mask,
    too_tight: L::Mask,
    /// It is not pointing along the road.
    astray: L::Mask,
}

impl<S: States> Kernel for Pilot<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (markers, rows) = (self.plan.guide.markers.as_slice(), self.mind.route.len());
        let mut samples = [0; 2 * PREFETCH_ROWS];
        for ahead in (0..rows + PREFETCH_ROWS).step_by(L::COUNT) {
            if ahead < rows {
                self.mind.prefetch(ahead + MAX_LANES);
                self.deeds.prefetch(ahead);
                self.states.prefetch(self.first + ahead);
                self.find_markers(lanes, ahead, &mut samples[ahead % (2 * PREFETCH_ROWS)..]);
            }
            if let Some(row) = ahead.checked_sub(PREFETCH_ROWS) {
                let samples = &samples[row % (2 * PREFETCH_ROWS)..][..L::COUNT];
                let marker = Marker::from_words(lanes.transpose(|lane| &markers[samples[lane] as usize].0));
                let bearing = self.bearing(lanes, row, &marker);
                let turn = self.steer(lanes, row, &marker, &bearing);
                self.pedal(lanes, row, &marker, &bearing, &turn);
            }
        }
    }
}

impl<S: States> Pilot<'_, S> {
    #[inline(always)]
    fn is_in_lane<L: Lanes>(&self, lanes: L, row: usize) -> L::Mask {
        lanes.lt(lanes.splat(0.0), lanes.load(&self.mind.in_lane[row..]))
    }

    #[inline(always)]
    fn find_markers<L: Lanes>(&self, lanes: L, row: usize, samples: &mut [i32]) {
        const { assert!(PREFETCH_ROWS.is_multiple_of(MAX_LANES)) };
        let guide = &self.plan.guide;
        let sample = guide.strips.locate(lanes, &self.mind.route[row..], &self.fixes.s[self.first + row..]).0;
        let in_lanes = sample + lanes.splat_i32(guide.lanes_offset() as i32);
        lanes.store_i32(lanes.select_i32(self.is_in_lane(lanes, row), in_lanes, sample), samples);
        samples[..L::COUNT].iter().for_each(|&sample| prefetch(&guide.markers, sample as usize));
    }

    #[inline(always)]
    fn bearing<L: Lanes>(&self, lanes: L, row: usize, marker: &Marker<L::F32>) -> Bearing<L::F32> {
        let ((position, velocity, nose), origin) =
            (self.states.load(lanes, self.first + row), self.plan.guide.origin);
        let origin = V3::new(lanes.splat_f64(origin.x), lanes.splat_f64(origin.y), lanes.splat_f64(origin.z));
        let (apart, left) =
            (lanes.narrow3(position - origin) - marker.position, marker.up.cross(marker.forward));
        // The path has turned between the marker and the car.
        let along = apart.dot(marker.forward);
        let turned = lanes.clamp(marker.bend * along, -0.3, 0.3);
        let lateral = apart.dot(left) - turned * along * lanes.splat(0.5);
        let (ahead, left) = (marker.forward + left * turned, left - marker.forward * turned);
        let (velocity, gravity) = ([velocity.dot(ahead), velocity.dot(left)], lanes.splat(GRAVITY as f32));
        Bearing {
            along,
            lateral,
            velocity,
            nose: [nose.dot(ahead), nose.dot(left)],
            speed: lanes.sqrt(velocity[0] * velocity[0] + velocity[1] * velocity[1]),
            weight: [ahead.z * gravity, left.z * gravity, marker.up.z * gravity],
        }
    }

    #[inline(always)]
    fn steer<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        marker: &Marker<L::F32>,
        car: &Bearing<L::F32>,
    ) -> Turn<L> {
        let (handling, zero, one) = (&self.plan.handling, lanes.splat(0.0), lanes.splat(1.0));
        let lane =
            lanes.min(lanes.max(lanes.load(&self.mind.lane[row..]), -marker.of_lanes), marker.of_lanes);
        let to_path = lanes.select(self.is_in_lane(lanes, row), lane, zero) - car.lateral;

        let slowness = lanes.max(lanes.splat(WALKING) - car.speed, zero);
        let course = [car.velocity[0] + car.nose[0] * slowness, car.velocity[1] + car.nose[1] * slowness];
        let per_speed = one / lanes.max(car.speed, lanes.splat(WALKING));
        let [cosine, sine] = [course[0] * per_speed, course[1] * per_speed];
        let per_reach = one
            / lanes.max(
                car.speed * lanes.splat(AIM_SECONDS),
                lanes.splat(2.0 * AIM_LENGTHS * handling.half_length),
            );
        let steepest = lanes.min(per_speed * lanes.splat(MOST_DRIFT), lanes.splat(0.85));
        let aim = lanes.min(lanes.max(to_path * per_reach, -steepest), steepest);
        let turn_round = lanes.select(lanes.lt(sine, zero), lanes.splat(2.0), lanes.splat(-2.0));
        let miss = lanes.select(lanes.lt(cosine, zero), turn_round, aim - sine);
        // A path beside the marked one bends more on the inside, and spirals round it where the road rolls.
        let spiral = lanes.select(self.is_in_lane(lanes, row), marker.twist * car.lateral, zero);
        let inward = lanes.clamp(marker.bend * car.lateral, -0.5, 0.5);
        let bend = marker.bend * (one + inward * (one + inward * (one + inward))) - spiral
            + miss * per_reach * lanes.splat(1.0 / TURN_SHARE);

        let (squared, friction) = (car.speed * car.speed, handling.across.at(lanes, car.speed));
        let wanted = bend * squared + car.weight[1];
        let load = car.weight[2] + (marker.dip + lanes.splat(handling.downforce)) * squared;
        let grips = lanes.lt(friction * load, lanes.abs(wanted) + lanes.splat(0.1))
            & lanes.lt(zero, lanes.splat(handling.grip_mode));
        let load =
            lanes.max(load + lanes.select(grips, lanes.splat(handling.grip_mode), zero), lanes.splat(0.1));
        let grip = friction * load;
        let sideways = lanes.min(lanes.max(wanted, -grip), grip);

        let used = sideways / grip;
        let peak =
            if S::ARE_FOREIGN { lanes.load(&self.mind.peak_slip[row..]) } else { lanes.splat(PEAK_SLIP) };
        let slip = used * peak;
        let slipping = cosine * car.nose[1] - sine * car.nose[0];
        let backward = lanes.lt(cosine * car.nose[0] + sine * car.nose[1], zero);
        let slipping = lanes.select(backward, lanes.select(lanes.lt(slipping, zero), -one, one), slipping);
        if S::ARE_FOREIGN {
            let learnt = peak + (slipping - slip) * used * lanes.splat((LEARNING * self.seconds).min(1.0));
            let is_sound =
                lanes.within(slipping, -MOST_SLIP, MOST_SLIP) & lanes.lt(lanes.splat(WALKING), car.speed);
            lanes.store(
                lanes.select(is_sound, lanes.clamp(learnt, 0.0, MOST_SLIP), peak),
                &mut self.mind.peak_slip[row..],
            );
        }
        let turning = bend * lanes.max(car.speed, one) + (sideways - wanted) * per_speed;
        let steer = turning + (slip - slipping) * lanes.splat(SLIP_GAIN) * (car.speed * per_speed);
        lanes.store(steer, &mut self.deeds.steer[row..]);
        lanes.store(lanes.select(grips, one, zero), &mut self.deeds.grip[row..]);
        Turn {
            sideways: sideways / friction,
            slip: sideways * slip,
            load,
            grips,
            too_tight: lanes.lt(grip * lanes.splat(1.05), lanes.abs(wanted)),
            astray: lanes.lt(lanes.min(car.nose[0], cosine), lanes.splat(0.75)),
        }
    }

    #[inline(always)]
    fn pedal<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        marker: &Marker<L::F32>,
        car: &Bearing<L::F32>,
        turn: &Turn<L>,
    ) {
        let (handling, zero, one) = (&self.plan.handling, lanes.splat(0.0), lanes.splat(1.0));
        let (in_lane, along) = (self.is_in_lane(lanes, row), lanes.clamp(car.along, -4.0, 4.0));
        let (left, right) = (
            lanes.load(&self.fixes.left[self.first + row..]),
            lanes.load(&self.fixes.right[self.first + row..]),
        );
        let (pace, nerve) = (lanes.load(&self.mind.pace[row..]), lanes.load(&self.mind.nerve[row..]));

        // In a sharp corner the marker can be metres behind, and its braking must not be carried on to a stop.
        let profile = lanes.max(
            marker.squared_speed + marker.acceleration * (along + along),
            marker.squared_speed * lanes.splat(0.25),
        );
        // Beside the line, only the lanes' speed is safe.
        let lane_squared = lanes.select(in_lane, profile, marker.of_lanes);
        let beside = lanes.clamp(lanes.abs(car.lateral) * lanes.splat(0.4) - lanes.splat(0.2), 0.0, 1.0);
        let off_road = lanes.lt(lanes.min(left, right), zero);
        let nerve = lanes.select(off_road, nerve * lanes.splat(VERGE_PACE), nerve);
        let target =
            lanes.sqrt(lanes.max(profile + lanes.min(lane_squared - profile, zero) * beside, zero)) * nerve;
        let ceiling =
            lanes.select(turn.astray, lanes.splat(RECOVERY_SPEED), pace * lanes.splat(handling.top_speed));
        let (wish, cap) = (lanes.min(target, ceiling), lanes.load(&self.mind.cap[row..]));
        let (limit, gain) = (lanes.min(cap, ceiling), lanes.splat(SPEED_GAIN));
        let foreseen = lanes.max(marker.acceleration * nerve * nerve, -car.speed * gain);
        let by_profile = foreseen + (target - car.speed - lanes.splat(0.02)) * gain;
        let change = lanes.min(by_profile, (limit - car.speed) * gain);

        let drag = lanes.splat(handling.drag) * car.speed * car.speed
            + lanes.select(turn.grips, lanes.splat(GRIP_MODE_DRAG * handling.grip_mode), zero);
        let (friction, engine) = (handling.along.at(lanes, car.speed), handling.engine.at(lanes, car.speed));
        let spare =
            friction * lanes.sqrt(lanes.max(turn.load * turn.load - turn.sideways * turn.sideways, zero));
        let (grip, force) = (friction * turn.load, change + drag + car.weight[0] + turn.slip);
        let force = lanes.select(
            turn.too_tight & lanes.lt(lanes.splat(RECOVERY_SPEED), car.speed),
            lanes.min(force, -grip),
            force,
        );
        let force = lanes.select(lanes.le(lanes.min(wish, cap), zero), -grip, force);
        let force = lanes.min(
            lanes.max(force, -lanes.max(spare, grip * lanes.splat(TAP))),
            lanes.max(spare, grip * lanes.splat(0.05)),
        );
        let full = lanes.select(lanes.lt(force, zero), lanes.min(grip, lanes.splat(handling.brake)), engine);
        // A slow bot spares its engine, but not so much that it stalls on a climb.
        let most = lanes.select(lanes.lt(car.speed, lanes.splat(RECOVERY_SPEED)), one, pace * pace);
        let throttle = lanes.min(lanes.max(force / lanes.max(full, lanes.splat(1e-3)), -one), most);
        let boosts = lanes.lt(car.speed + lanes.splat(BOOST_ROOM), lanes.min(wish, cap))
            & lanes.lt(engine + lanes.splat(handling.boost), force)
            & lanes.lt(zero, lanes.splat(handling.boost));

        let (stalled, seconds) = (lanes.load(&self.mind.stalled[row..]), lanes.splat(self.seconds));
        let no_headway = lanes.lt(car.velocity[0], lanes.min(wish * lanes.splat(0.25), lanes.splat(0.5)))
            & lanes.lt(zero, wish)
            & lanes.lt(one, cap);
        let rate = lanes.select(no_headway, one, lanes.select(off_road, lanes.splat(0.5), -one));
        lanes.store(lanes.max(stalled + rate * seconds, zero), &mut self.mind.stalled[row..]);

        let slope = lanes.select(in_lane, zero, marker.twist);
        let aside = car.lateral - lanes.select(in_lane, zero, marker.to_other + slope * along);
        let line_room =
            (left + right) * lanes.splat(0.45) - lanes.splat(handling.half_width + LANE_CLEARANCE as f32);
        let deeds = &mut self.deeds;
        lanes.store(throttle, &mut deeds.throttle[row..]);
        lanes.store(lanes.select(boosts, one, zero), &mut deeds.boost[row..]);
        lanes.store(aside, &mut deeds.aside[row..]);
        lanes.store(lanes.select(in_lane, marker.to_other, aside), &mut deeds.line[row..]);
        lanes.store(car.velocity[1] - slope * car.velocity[0], &mut deeds.drift[row..]);
        lanes.store(car.velocity[0], &mut deeds.speed[row..]);
        lanes.store(wish, &mut deeds.wish[row..]);
        lanes.store(lane_squared, &mut deeds.lane_squared[row..]);
        lanes.store(
            lanes.select(in_lane, marker.of_lanes, lanes.max(line_room, zero)),
            &mut deeds.room[row..],
        );
    }
}

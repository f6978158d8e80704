//! Steering someone else's physics.
//!
//! The bot knows only the wheelbase. From tick to tick it measures how its car turns, and learns three things: how
//! much the tyres slip, how much more than the geometry's angle the wheels need, and how much grip there really is.

use trackspace_core::internal::{Lanes, V3, atan2};

use super::bearing::Bearing;
use super::pedals::Pedals;
use super::steering::Turn;
use super::{Controller, MotionSource};
use crate::vehicle::{GRAVITY, Handling};

trackspace_core::columns! {
    pub struct Estimates, EstimatesMut {
        /// The last call's, in the internal axes. The nose is 0 if there was none.
        velocity_x: f32 = 0.0,
        velocity_y: f32 = 0.0,
        velocity_z: f32 = 0.0,
        nose_x: f32 = 0.0,
        nose_y: f32 = 0.0,
        nose_z: f32 = 0.0,
        /// The seconds of that call, and the share of the grip that it asked of the brakes.
        seconds: f32 = 1.0,
        braking: f32 = 0.0,
        /// The slip angle is taken to be `peak_slip` times the share of the grip in use, less `slip_lever` times the
        /// geometry's steering angle. The second is 0.5 for a position midway between the axles.
        peak_slip: f32 = 0.03,
        slip_lever: f32 = 0.3,
        /// The radians that the wheels need beyond the geometry's angle, with all of the grip in use.
        understeer: f32 = 0.0,
        /// The recent share of the grip that the car was asked for and did not give.
        shortfall: f32 = 0.0,
        /// The share of the vehicle's grip that the bot counts on.
        grip: f32 = 0.8,
    }
}

/// How fast each is learnt, in 1/s.
const SLIP_LEARNING: f32 = 4.0;
const UNDERSTEER_LEARNING: f32 = 2.5;
const SHORTFALL_LEARNING: f32 = 3.0;
/// The greatest slip angle that is learnt from, and the ranges of the estimates.
const MOST_SLIP: f32 = 0.25;
const UNDERSTEER: [f32; 2] = [-0.05, 0.2];
const GRIP: [f32; 2] = [0.2, 0.95];
/// The shortfall from which the grip's estimate falls, and the share of that estimate which must be in use for it to rise.
const SLIDING: f32 = 0.12;
const TESTING: f32 = 0.8;
/// How fast it falls per unit of shortfall, and rises, in 1/s.
const GRIP_FALL: f32 = 5.0;
const GRIP_RISE: f32 = 0.01;
/// The radians beyond the expected slip angle from which the rear is sliding out.
const SPINNING: f32 = 0.03;
/// The share of the pedals that it gives up for each radian of that, and the least that it keeps.
const PEDAL_CUT: f32 = 30.0;
const LEAST_PEDAL: f32 = 0.2;
/// The shortfall that a radian of it counts as.
const SPIN_SHORTFALL: f32 = 4.0;
/// The share of what the tyres are giving to which the grip's estimate can fall.
const UNDER_GIVEN: f32 = 0.8;
/// The share of the grip up to which tyres answer in proportion, and the share of the learning that goes on beyond.
const LINEAR_SHARE: f32 = 0.75;
const LEAST_LEARNING: f32 = 0.2;
/// The geometry's steering angle, in radians, from which a bend is too tight to learn the understeer in.
const TIGHT: f32 = 0.03;
/// The gains on the error of the yaw rate: for the geometry, and in 1/s for the tyres' slip.
const GEOMETRY_GAIN: f32 = 0.15;
const YAW_GAIN: f32 = 10.0;

/// What a car did since the last call.
struct Answer<L: Lanes> {
    /// There was a last call, and the car has not been hit or moved since.
    is_known: L::Mask,
    yaw_rate: L::F32,
    /// The signed shares of the grip that the tyres gave, to the left and backward.
    sideways: L::F32,
    braking: L::F32,
}

impl<M: MotionSource> Controller<'_, M> {
    /// Sets the wheels' angle, and gives the rate at which the nose should turn.
    #[inline(always)]
    pub(super) fn steer_foreign<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        handling: &Handling<'_, L::F32>,
        car: &Bearing<L>,
        turn: &Turn<L>,
        pedals: &Pedals<L>,
    ) -> L::F32 {
        let (Some(own), Some(wheels)) = (&mut self.estimates, &mut self.wheels) else { return turn.rate };
        let axles = self.classes.handlings().axles(lanes, &self.class_of[row..]);
        let answer = own.measure(lanes, row, car, turn);
        let learns =
            answer.is_known & lanes.lt(0.999, turn.rolling) & lanes.within(turn.slip, -MOST_SLIP, MOST_SLIP);
        let step = lanes.select(learns, lanes.min(handling.per_time_unit * self.seconds, 0.1), 0.0);
        let per_rate = axles.wheelbase * turn.per_speed;
        let (peak_slip, extra_slip) =
            own.learn_slip(lanes, row, turn, &answer, answer.yaw_rate * per_rate, step);
        let spin = extra_slip - lanes.clamp(extra_slip, -SPINNING, SPINNING);
        // A rear that slides out needs all of its grip, and the load that braking takes from it.
        let kept = lanes.clamp(-lanes.abs(spin) * PEDAL_CUT + 1.0, LEAST_PEDAL, 1.0);
        // The caller's brakes do not know of dips and crests, so -1 is what the tyres have on level road.
        let level = turn.load - car.path.dip * car.speed * car.speed;
        let brakes = lanes
            .min(handling.along(lanes, car.speed) * lanes.max(level, 0.5 * GRAVITY as f32), handling.brake);
        let throttle = lanes.select(
            lanes.lt(pedals.drive, 0.0),
            lanes.max(pedals.drive / brakes, -1.0),
            pedals.throttle,
        );
        lanes.store(throttle * kept, &mut self.controls.throttle[row..]);

        let missing =
            lanes.select(answer.is_known, (turn.grip_share - answer.sideways) * peak_slip - spin, 0.0);
        let wanted_rate = turn.rate_for(missing);
        let error = lanes.select(answer.is_known, wanted_rate - answer.yaw_rate, 0.0);
        let understeer = lanes.load(&own.understeer[row..]);
        let softness = peak_slip * axles.wheelbase / turn.grip * handling.per_time_unit;
        let correction = error * (per_rate * GEOMETRY_GAIN + softness * YAW_GAIN) * turn.rolling;
        let geometry = atan2(lanes, wanted_rate * axles.wheelbase, lanes.max(car.speed, handling.speed_unit));
        // When the rear steps out, the front wheels stay pointed along the way.
        let angle = geometry + understeer * turn.grip_share + correction
            - lanes.select(answer.is_known & lanes.lt(0.999, turn.rolling), extra_slip, 0.0);
        lanes.store(lanes.limit(angle, axles.max_angle), &mut wheels.angle[row..]);

        // A front that is sliding gains nothing by more angle, and in a tight bend the geometry's own errors drown the tyres'.
        let missing_angle = (correction + error * per_rate) * turn.grip_share;
        let trust = lanes.select(lanes.lt(0.0, missing_angle), linear(lanes, answer.sideways), kept * kept)
            / (geometry * geometry * (1.0 / (TIGHT * TIGHT)) + 1.0);
        let understeer = understeer + missing_angle * trust * step * UNDERSTEER_LEARNING;
        lanes.store(lanes.clamp(understeer, UNDERSTEER[0], UNDERSTEER[1]), &mut own.understeer[row..]);
        own.learn_grip(lanes, row, turn, &answer, spin, step);
        lanes.store(lanes.max(-throttle, 0.0) * brakes * kept / turn.grip, &mut own.braking[row..]);
        lanes.store(lanes.splat(self.seconds), &mut own.seconds[row..]);
        wanted_rate
    }
}

impl EstimatesMut<'_> {
    /// For a car that has been moved.
    pub fn forget_motion(&mut self, row: usize) {
        (self.nose_x[row], self.nose_y[row], self.nose_z[row], self.shortfall[row]) = (0.0, 0.0, 0.0, 0.0);
    }

    /// Also keeps the present motion for the next call.
    #[inline(always)]
    fn measure<L: Lanes>(&mut self, lanes: L, row: usize, car: &Bearing<L>, turn: &Turn<L>) -> Answer<L> {
        let velocity =
            exchange(lanes, [self.velocity_x, self.velocity_y, self.velocity_z], row, car.world_velocity);
        let nose = exchange(lanes, [self.nose_x, self.nose_y, self.nose_z], row, car.world_nose);
        let per_second = lanes.reciprocal(lanes.load(&self.seconds[row..]));
        let (change, forward) =
            ((car.world_velocity - velocity) * per_second, lanes.unit(car.world_velocity + velocity));
        let sideways = (change.dot(car.path.up.cross(forward)) + car.weight.left) / turn.grip;
        let braking = -(change.dot(forward) + car.weight.ahead) / turn.grip;
        let is_known =
            lanes.lt(0.5, nose.dot(car.world_nose)) & lanes.lt(lanes.abs(sideways) + lanes.abs(braking), 4.0);
        Answer {
            is_known,
            yaw_rate: lanes.select(is_known, nose.cross(car.world_nose).dot(car.path.up) * per_second, 0.0),
            sideways: lanes.select(is_known, sideways, 0.0),
            braking: lanes.select(is_known, braking, 0.0),
        }
    }

    /// Gives the peak slip, and the radians of slip beyond those expected. `geometry` is the steering angle of the
    /// present yaw rate. Both estimates take one step of normalised least mean squares.
    #[inline(always)]
    fn learn_slip<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        turn: &Turn<L>,
        answer: &Answer<L>,
        geometry: L::F32,
        step: L::F32,
    ) -> (L::F32, L::F32) {
        let (peak_slip, lever) = (lanes.load(&self.peak_slip[row..]), lanes.load(&self.slip_lever[row..]));
        let error = turn.slip - (peak_slip * answer.sideways - lever * geometry);
        // The lever's range is about eight times the peak slip's.
        let (share, turning) = (answer.sideways, geometry * 8.0);
        let gain = lanes.clamp(error, -SPINNING, SPINNING) * (step * linear(lanes, share)) * SLIP_LEARNING
            / (share * share + turning * turning + 0.5);
        lanes.store(lanes.clamp(peak_slip + gain * share, 0.0, MOST_SLIP), &mut self.peak_slip[row..]);
        lanes.store(lanes.clamp(lever - gain * turning * 8.0, 0.0, 1.0), &mut self.slip_lever[row..]);
        (peak_slip, error)
    }

    #[inline(always)]
    fn learn_grip<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        turn: &Turn<L>,
        answer: &Answer<L>,
        spin: L::F32,
        step: L::F32,
    ) {
        let (grip, braking) = (lanes.load(&self.grip[row..]), lanes.load(&self.braking[row..]));
        let asked = lanes.sqrt(turn.grip_share * turn.grip_share + braking * braking);
        let slowing = lanes.select(lanes.lt(0.0, braking), lanes.max(answer.braking, 0.0), 0.0);
        let given = lanes.sqrt(answer.sideways * answer.sideways + slowing * slowing);
        let missing = asked - given + lanes.abs(spin) * SPIN_SHORTFALL;
        let shortfall = lanes.load(&self.shortfall[row..]);
        let shortfall = shortfall + (lanes.clamp(missing, -0.5, 0.5) - shortfall) * step * SHORTFALL_LEARNING;
        lanes.store(shortfall, &mut self.shortfall[row..]);
        let holds = lanes.lt(grip * TESTING, lanes.abs(answer.sideways)) & lanes.lt(shortfall, 0.5 * SLIDING);
        let excess = lanes.max(grip - given * UNDER_GIVEN, 0.0)
            * lanes.select(lanes.lt(grip * TESTING, asked), 1.0, 0.0);
        let fall = lanes.max(shortfall - SLIDING, 0.0) * excess * GRIP_FALL;
        let change = lanes.select(holds, GRIP_RISE, 0.0) - fall;
        lanes.store(lanes.clamp(grip + change * step, GRIP[0], GRIP[1]), &mut self.grip[row..]);
    }
}

/// How much is learnt at a share of the grip. Near the limit, tyres no longer answer in proportion.
#[inline(always)]
fn linear<L: Lanes>(lanes: L, share: L::F32) -> L::F32 {
    lanes.clamp((-lanes.abs(share) + LINEAR_SHARE) * 4.0, LEAST_LEARNING, 1.0)
}

/// Gives the vectors that three columns had, and puts others in their place.
#[inline(always)]
fn exchange<L: Lanes>(lanes: L, [x, y, z]: [&mut [f32]; 3], row: usize, new: V3<L::F32>) -> V3<L::F32> {
    let old = V3::new(lanes.load(&x[row..]), lanes.load(&y[row..]), lanes.load(&z[row..]));
    lanes.store(new.x, &mut x[row..]);
    lanes.store(new.y, &mut y[row..]);
    lanes.store(new.z, &mut z[row..]);
    old
}

//! The controller: from a car's motion and its path to steering and pedals, a vector of cars at a time.

mod bearing;
mod estimates;
mod motion_source;
mod pedals;
mod single_track;
mod steering;

use trackspace_core::internal::{Kernel, Lanes, MAX_LANES, TrackModel, prefetch};
use trackspace_spatial::internal::PaddedFixes;

use super::state::{BotStatesMut, DemandsMut, ObservationsMut};
use crate::course::{Classes, PathKind, PathSample, TRAFFIC_CLEARANCE};
use crate::vehicle::{ControlsMut, Handling, PEAK_SLIP, WheelControlsMut};
use bearing::Bearing;
pub use estimates::{Estimates, EstimatesMut};
pub use motion_source::{GivenMotion, MotionSource};
use pedals::{Ceiling, Limits, Pedals, SAMPLE_REACH, SpeedGoal};
pub use steering::{AIM_LENGTHS, AIM_SECONDS};
use steering::{Aim, Turn};

/// Rows between asking for a sample of the path and using it.
const PREFETCH_ROWS: usize = 32;
/// A bot makes no headway under this share of its free speed, and this many m/s, while the traffic allows the third.
const HEADWAY_SHARE: f32 = 0.25;
const HEADWAY_SPEED: f32 = 0.5;
const CLEAR_ROAD_SPEED: f32 = 1.0;
/// What a second off the road counts toward being stuck.
const OFF_ROAD_STALL: f32 = 0.5;
/// The share of the road's width that a bot on the line expects to either side of the middle path.
const ROOM_SHARE: f32 = 0.45;

/// The radians between a car and the road that the room between cars allows for anyway.
const USUAL_SLIP: f32 = 0.1;
/// How many times farther ahead a bot with steered wheels aims, and at least how many lengths of its car. Its wheels
/// turn its velocity at once, so with a near target it would shimmy.
const WHEELS_AIM: f32 = 1.3;
const WHEELS_AIM_LENGTHS: f32 = 2.0;
/// The share of its estimate of the grip that a bot counts on in traffic.
const OFF_LINE_GRIP: f32 = 0.9;
/// Seconds by which a bot with steered wheels takes each bend early, since its car answers late.
const PREVIEW: f32 = 0.12;

/// One piece of a batch.
pub struct Controller<'a, M> {
    pub classes: &'a Classes,
    pub fixes: PaddedFixes<'a>,
    pub motion: &'a M,
    pub seconds: f32,
    /// The row of the batch at which the columns below begin.
    pub first: usize,
    pub class_of: &'a [u8],
    pub states: BotStatesMut<'a>,
    pub observations: ObservationsMut<'a>,
    pub controls: ControlsMut<'a>,
    pub demands: Option<DemandsMut<'a>>,
    pub wheels: Option<WheelControlsMut<'a>>,
    pub estimates: Option<EstimatesMut<'a>>,
}

impl<M: MotionSource> Kernel for Controller<'_, M> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (classes, rows) = (self.classes, self.states.route.len());
        let (paths, handlings) = (&classes.first().paths, classes.handlings());
        let (samples, mut indices) = (paths.samples.as_slice(), [0; 2 * PREFETCH_ROWS]);
        let mut handling = handlings.splat(lanes, 0);
        for ahead in (0..rows + PREFETCH_ROWS).step_by(L::COUNT) {
            if ahead < rows {
                self.states.prefetch(ahead + MAX_LANES);
                self.observations.prefetch(ahead);
                self.controls.prefetch(ahead);
                self.motion.prefetch(self.first + ahead);
                self.find_samples(lanes, ahead, &mut indices[ahead % (2 * PREFETCH_ROWS)..]);
            }
            if let Some(row) = ahead.checked_sub(PREFETCH_ROWS) {
                let indices = &indices[row % (2 * PREFETCH_ROWS)..][..L::COUNT];
                let path = PathSample::from_words(if handlings.is_mixed() {
                    let class_of = &self.class_of[row..];
                    handling = handlings.load(lanes, class_of);
                    lanes
                        .transpose(|lane| &classes.of(class_of[lane]).paths.samples[indices[lane] as usize].0)
                } else {
                    lanes.transpose(|lane| &samples[indices[lane] as usize].0)
                });
                let motion = self.motion.load(lanes, self.first + row);
                let car = Bearing::new(lanes, &motion, path, paths.origin, self.is_off_line(lanes, row));
                self.control(lanes, row, &handling, &car, indices);
            }
        }
    }
}

impl<M: MotionSource> Controller<'_, M> {
    #[inline(always)]
    fn is_off_line<L: Lanes>(&self, lanes: L, row: usize) -> L::Mask {
        lanes.lt(0.0, lanes.load(&self.states.off_line[row..]))
    }

    /// The samples of the paths that some bots follow, at each one's `s`. All classes have theirs at the same places.
    #[inline(always)]
    fn locate<L: Lanes>(&self, lanes: L, row: usize, s: &[f64], indices: &mut [i32]) {
        let paths = &self.classes.first().paths;
        let on_line = paths.strips.locate(lanes, &self.states.route[row..], s).0;
        let on_middle = on_line + paths.first_of(PathKind::Middle) as i32;
        lanes.store_i32(lanes.select_i32(self.is_off_line(lanes, row), on_middle, on_line), indices);
    }

    #[inline(always)]
    fn find_samples<L: Lanes>(&self, lanes: L, row: usize, indices: &mut [i32]) {
        const { assert!(PREFETCH_ROWS.is_multiple_of(MAX_LANES)) };
        self.locate(lanes, row, &self.fixes.s[self.first + row..], indices);
        let (indices, samples) = (&indices[..L::COUNT], &self.classes.first().paths.samples);
        if self.classes.handlings().is_mixed() {
            for (&index, &class) in indices.iter().zip(&self.class_of[row..]) {
                prefetch(&self.classes.of(class).paths.samples, index as usize);
            }
        } else {
            indices.iter().for_each(|&index| prefetch(samples, index as usize));
        }
    }

    /// The curvature of the paths some metres ahead.
    #[inline(always)]
    fn bend_ahead<L: Lanes>(&self, lanes: L, row: usize, metres: L::F32) -> L::F32 {
        let (mut indices, mut bends) = ([0; MAX_LANES], [0.0; MAX_LANES]);
        let ahead = lanes.load_f64(&self.fixes.s[self.first + row..])
            + lanes.to_double(lanes.clamp(metres, 0.0, 1e4));
        let model = self.classes.first().track.model();
        self.locate(lanes, row, &lanes.to_array_f64(ahead).map(|s| model.wrap(s)), &mut indices);
        for lane in 0..L::COUNT {
            let samples = &self.classes.of(self.class_of[row + lane]).paths.samples;
            bends[lane] = PathSample::from_words(samples[indices[lane] as usize].0).bend;
        }
        lanes.load(&bends)
    }

    /// For bots that count on a share of their grip. The middle path's own speeds are those that its grip allows.
    #[inline(always)]
    fn ceiling<L: Lanes>(
        &self,
        lanes: L,
        row: usize,
        car: &Bearing<L>,
        indices: &[i32],
        grip: L::F32,
    ) -> Ceiling<L> {
        let (mut squared, mut acceleration) = ([0.0; MAX_LANES], [0.0; MAX_LANES]);
        for lane in 0..L::COUNT {
            let ceilings = &self.classes.of(self.class_of[row + lane]).paths.ceilings;
            [squared[lane], acceleration[lane]] =
                ceilings.get(indices[lane] as usize).copied().unwrap_or_default();
        }
        Ceiling {
            grip,
            squared: lanes.select(car.is_off_line, car.path.squared_speed, lanes.load(&squared)),
            acceleration: lanes.select(car.is_off_line, car.path.acceleration, lanes.load(&acceleration)),
        }
    }

    #[inline(always)]
    fn control<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        handling: &Handling<'_, L::F32>,
        car: &Bearing<L>,
        indices: &[i32],
    ) {
        let left = lanes.load(&self.fixes.left[self.first + row..]);
        let right = lanes.load(&self.fixes.right[self.first + row..]);
        let mut limits = Limits {
            top_speed_factor: lanes.load(&self.states.top_speed_factor[row..]),
            profile_factor: lanes.load(&self.states.profile_factor[row..]),
            cap: lanes.load(&self.states.cap[row..]),
            most_speed: lanes.splat(f32::MAX),
            ceiling: None,
            is_off_road: lanes.lt(lanes.min(left, right), 0.0),
            has_axles: self.wheels.is_some(),
            seconds: self.seconds,
        };
        let mut aim = Aim {
            lateral: lanes.load(&self.states.wanted_lateral[row..]),
            beside_line: lanes.splat(0.0),
            bend: car.path.bend,
            least_lengths: if self.wheels.is_some() { WHEELS_AIM_LENGTHS } else { AIM_LENGTHS },
            // The point model's velocity is that of its last chord.
            velocity_age: if self.wheels.is_some() { 0.0 } else { 0.5 * self.seconds },
            time_unit: lanes.max(handling.time_unit, steering::LEAST_TICKS * self.seconds),
        };
        if self.demands.is_some() || M::IS_FOREIGN {
            let mut grip = lanes.splat(1.0);
            if let Some(demands) = &self.demands {
                (limits.most_speed, grip) =
                    (lanes.load(&demands.most_speed[row..]), lanes.load(&demands.grip[row..]));
                aim.beside_line = lanes.load(&demands.miss[row..]) * car.path.to_other;
            }
            if let Some(estimates) = &self.estimates {
                grip = grip
                    * lanes.load(&estimates.grip[row..])
                    * lanes.select(car.is_off_line, OFF_LINE_GRIP, 1.0);
            }
            limits.ceiling = Some(self.ceiling(lanes, row, car, indices, grip));
        }
        if self.wheels.is_some() {
            aim.time_unit = aim.time_unit * WHEELS_AIM;
            aim.bend = self.bend_ahead(lanes, row, car.speed * aim.time_unit * PREVIEW);
        }

        let turn = Turn::new(lanes, handling, car, &aim, self.seconds);
        let goal = SpeedGoal::new(lanes, handling, car, &turn, &limits);
        let slip = if self.wheels.is_some() { lanes.splat(0.0) } else { turn.grip_share * PEAK_SLIP };
        let pedals = Pedals::new(lanes, handling, car, &turn, &limits, &goal, turn.sideways * slip);
        lanes.store(pedals.throttle, &mut self.controls.throttle[row..]);
        lanes.store(lanes.select(pedals.boosts, 1.0, 0.0), &mut self.controls.boost[row..]);
        lanes.store(lanes.select(turn.uses_grip_mode, 1.0, 0.0), &mut self.controls.grip[row..]);
        let steer = if M::IS_FOREIGN {
            self.steer_foreign(lanes, row, handling, car, &turn, &pedals)
        } else if self.wheels.is_some() {
            self.steer_single_track(lanes, row, handling, car, &turn, &pedals)
        } else {
            // The nose turns before the tyres act, which adds to the slip that they see.
            turn.rate_for(slip - turn.slip - turn.rate * self.seconds)
        };
        lanes.store(steer, &mut self.controls.steer[row..]);

        self.count_stall(lanes, row, handling, car, &limits, goal.free_speed);
        self.observe(lanes, row, handling, car, &goal, left + right);
    }

    /// The count falls again while the bot gets on.
    #[inline(always)]
    fn count_stall<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        handling: &Handling<'_, L::F32>,
        car: &Bearing<L>,
        limits: &Limits<L>,
        free_speed: L::F32,
    ) {
        let no_headway = lanes.lt(
            car.velocity.ahead,
            lanes.min(free_speed * HEADWAY_SHARE, handling.speed_unit * HEADWAY_SPEED),
        ) & lanes.lt(0.0, free_speed)
            & lanes.lt(handling.speed_unit * CLEAR_ROAD_SPEED, limits.cap);
        let rate = lanes.select(no_headway, 1.0, lanes.select(limits.is_off_road, OFF_ROAD_STALL, -1.0));
        let stalled = lanes.load(&self.states.stalled[row..]) + rate * self.seconds * handling.per_patience;
        lanes.store(lanes.max(stalled, 0.0), &mut self.states.stalled[row..]);
    }

    /// Measures from the middle path, whichever path the bot follows, so that bots can be compared.
    #[inline(always)]
    fn observe<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        handling: &Handling<'_, L::F32>,
        car: &Bearing<L>,
        goal: &SpeedGoal<L>,
        width: L::F32,
    ) {
        let (path, along) = (&car.path, lanes.clamp(car.position.ahead, -SAMPLE_REACH, SAMPLE_REACH));
        let slope = lanes.select(car.is_off_line, 0.0, path.on_line().slope_of_middle);
        let lateral = car.position.left - lanes.select(car.is_off_line, 0.0, path.to_other + slope * along);
        let guessed_room =
            width * ROOM_SHARE - (handling.half_width + handling.width_unit * TRAFFIC_CLEARANCE as f32);
        let room = lanes.select(car.is_off_line, path.on_middle().room, lanes.max(guessed_room, 0.0));
        let found = &mut self.observations;
        lanes.store(lateral, &mut found.lateral[row..]);
        lanes.store(car.velocity.left - slope * car.velocity.ahead, &mut found.drift[row..]);
        lanes.store(lanes.select(car.is_off_line, path.to_other, lateral), &mut found.line_lateral[row..]);
        let angle = lanes.max(lanes.abs(car.nose.left - slope) - USUAL_SLIP, 0.0);
        lanes.store(angle * handling.half_length, &mut found.swing[row..]);
        lanes.store(car.velocity.ahead, &mut found.speed[row..]);
        lanes.store(goal.free_speed, &mut found.free_speed[row..]);
        lanes.store(goal.off_line_squared, &mut found.off_line_squared[row..]);
        lanes.store(room, &mut found.room[row..]);
    }
}

//! The controller: from a car's motion and its path to steering and pedals, a vector of cars at a time.

mod bearing;
mod motion_source;
mod pedals;
mod steering;

use trackspace_core::internal::{Kernel, Lanes, MAX_LANES, prefetch};
use trackspace_spatial::internal::PaddedFixes;

use super::state::{BotStatesMut, ObservationsMut};
use crate::course::{CourseTables, PathKind, PathSample, TRAFFIC_CLEARANCE};
use crate::vehicle::{ControlsMut, PEAK_SLIP};
use bearing::Bearing;
pub use motion_source::{GivenMotion, MotionSource};
use pedals::{Limits, Pedals, SAMPLE_REACH, SpeedGoal};
use steering::Turn;
pub use steering::{AIM_LENGTHS, AIM_SECONDS};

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

/// One piece of a batch.
pub struct Controller<'a, M> {
    pub course: &'a CourseTables,
    pub fixes: PaddedFixes<'a>,
    pub motion: &'a M,
    pub seconds: f32,
    /// The row of the batch at which the columns below begin.
    pub first: usize,
    pub states: BotStatesMut<'a>,
    pub observations: ObservationsMut<'a>,
    pub controls: ControlsMut<'a>,
}

impl<M: MotionSource> Kernel for Controller<'_, M> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (paths, rows) = (&self.course.paths, self.states.route.len());
        let (samples, mut indices) = (paths.samples.as_slice(), [0; 2 * PREFETCH_ROWS]);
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
                let path = PathSample::from_words(lanes.transpose(|lane| &samples[indices[lane] as usize].0));
                let motion = self.motion.load(lanes, self.first + row);
                self.control(
                    lanes,
                    row,
                    &Bearing::new(lanes, &motion, path, paths.origin, self.is_off_line(lanes, row)),
                );
            }
        }
    }
}

impl<M: MotionSource> Controller<'_, M> {
    #[inline(always)]
    fn is_off_line<L: Lanes>(&self, lanes: L, row: usize) -> L::Mask {
        lanes.lt(0.0, lanes.load(&self.states.off_line[row..]))
    }

    #[inline(always)]
    fn find_samples<L: Lanes>(&self, lanes: L, row: usize, indices: &mut [i32]) {
        const { assert!(PREFETCH_ROWS.is_multiple_of(MAX_LANES)) };
        let paths = &self.course.paths;
        let on_line =
            paths.strips.locate(lanes, &self.states.route[row..], &self.fixes.s[self.first + row..]).0;
        let on_middle = on_line + paths.first_of(PathKind::Middle) as i32;
        lanes.store_i32(lanes.select_i32(self.is_off_line(lanes, row), on_middle, on_line), indices);
        indices[..L::COUNT].iter().for_each(|&index| prefetch(&paths.samples, index as usize));
    }

    #[inline(always)]
    fn control<L: Lanes>(&mut self, lanes: L, row: usize, car: &Bearing<L>) {
        let (handling, states) = (&self.course.handling, &mut self.states);
        let peak_slip =
            if M::IS_FOREIGN { lanes.load(&states.peak_slip[row..]) } else { lanes.splat(PEAK_SLIP) };
        let turn = Turn::new(lanes, handling, car, lanes.load(&states.wanted_lateral[row..]), peak_slip);
        if M::IS_FOREIGN {
            lanes.store(
                turn.learn_peak_slip(lanes, peak_slip, car.speed, self.seconds),
                &mut states.peak_slip[row..],
            );
        }
        lanes.store(turn.steer, &mut self.controls.steer[row..]);
        lanes.store(lanes.select(turn.uses_grip_mode, 1.0, 0.0), &mut self.controls.grip[row..]);

        let left = lanes.load(&self.fixes.left[self.first + row..]);
        let right = lanes.load(&self.fixes.right[self.first + row..]);
        let limits = Limits {
            top_speed_factor: lanes.load(&states.top_speed_factor[row..]),
            profile_factor: lanes.load(&states.profile_factor[row..]),
            cap: lanes.load(&states.cap[row..]),
            is_off_road: lanes.lt(lanes.min(left, right), 0.0),
        };
        let goal = SpeedGoal::new(lanes, handling, car, &turn, &limits);
        let pedals = Pedals::new(lanes, handling, car, &turn, &limits, &goal);
        lanes.store(pedals.throttle, &mut self.controls.throttle[row..]);
        lanes.store(lanes.select(pedals.boosts, 1.0, 0.0), &mut self.controls.boost[row..]);

        self.count_stall(lanes, row, car, &limits, goal.free_speed);
        self.observe(lanes, row, car, &goal, left + right);
    }

    /// The count falls again while the bot gets on.
    #[inline(always)]
    fn count_stall<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        car: &Bearing<L>,
        limits: &Limits<L>,
        free_speed: L::F32,
    ) {
        let no_headway = lanes.lt(car.velocity.ahead, lanes.min(free_speed * HEADWAY_SHARE, HEADWAY_SPEED))
            & lanes.lt(0.0, free_speed)
            & lanes.lt(CLEAR_ROAD_SPEED, limits.cap);
        let rate = lanes.select(no_headway, 1.0, lanes.select(limits.is_off_road, OFF_ROAD_STALL, -1.0));
        let stalled = lanes.load(&self.states.stalled[row..]) + rate * self.seconds;
        lanes.store(lanes.max(stalled, 0.0), &mut self.states.stalled[row..]);
    }

    /// Measures from the middle path, whichever path the bot follows, so that bots can be compared.
    #[inline(always)]
    fn observe<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        car: &Bearing<L>,
        goal: &SpeedGoal<L>,
        width: L::F32,
    ) {
        let (path, along) = (&car.path, lanes.clamp(car.position.ahead, -SAMPLE_REACH, SAMPLE_REACH));
        let slope = lanes.select(car.is_off_line, 0.0, path.on_line().slope_of_middle);
        let lateral = car.position.left - lanes.select(car.is_off_line, 0.0, path.to_other + slope * along);
        let guessed_room = width * ROOM_SHARE - (self.course.handling.half_width + TRAFFIC_CLEARANCE as f32);
        let room = lanes.select(car.is_off_line, path.on_middle().room, lanes.max(guessed_room, 0.0));
        let found = &mut self.observations;
        lanes.store(lateral, &mut found.lateral[row..]);
        lanes.store(car.velocity.left - slope * car.velocity.ahead, &mut found.drift[row..]);
        lanes.store(lanes.select(car.is_off_line, path.to_other, lateral), &mut found.line_lateral[row..]);
        lanes.store(car.velocity.ahead, &mut found.speed[row..]);
        lanes.store(goal.free_speed, &mut found.free_speed[row..]);
        lanes.store(goal.off_line_squared, &mut found.off_line_squared[row..]);
        lanes.store(room, &mut found.room[row..]);
    }
}

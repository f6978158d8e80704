//! The wide path of timing, for cars to which nothing happens.
//!
//! The scalar path can do six things beyond noting a car's latest values. A lane is accepted only if it would do none:
//!
//! | The scalar path would | So the lane must |
//! |---|---|
//! | charge a jump, report a new route, or skip an invalid fix | be on the road, followed, and on its last route |
//! | cross a line or a checkpoint, or check a speed limit | stay short of `wide_until` |
//! | count metres of reversing | not go backwards |
//! | begin a trip off the track | be inside the track limits, which may be narrower than the road |
//! | keep the last speed, for want of time to divide by | have taken some time |
//! | test the step for a cut, and limit what it adds to the gain | gain no more than a cut must |
//!
//! All else that needs a closer look is a lasting state: a car that is waiting, out of the race, on a trip off the
//! track, reversing, or back from a dropout. The scalar path sets its `wide_until` to minus infinity.
//!
//! The two paths round differently. Whether a lane is accepted depends on that car alone, and single rows go through
//! this same code with one lane, so results do not depend on the SIMD level or on which cars share a vector.

use std::ops::Range;

use trackspace_core::internal::{Kernel, Lanes, MAX_LANES, V3, set_bits};
use trackspace_spatial::internal::{LoadVectors, PaddedFixes};
use trackspace_spatial::{Status, Transition, Vectors};

use super::timer::Timer;

const PREFETCH_ROWS: usize = 48;

/// When the positions hold.
#[derive(Clone, Copy)]
pub enum Times {
    /// At this time, for rows of one heat.
    At(f64),
    /// At the time on the clock of each car's heat.
    OfHeats,
}

/// Times the cars of a range of rows.
pub struct TimeRows<'a, 'b> {
    pub timer: &'b mut Timer<'a>,
    pub rows: Range<usize>,
    pub positions: &'b Vectors<'b>,
    /// The index among the positions of the first row.
    pub first_position: usize,
    pub times: Times,
}

/// What a vector of cars is timed by.
struct Clocks<L: Lanes> {
    time: L::F64,
    cut_gain: L::F32,
}

impl Kernel for TimeRows<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (tracker, heats) = (self.timer.tracker, self.timer.heats);
        let fixes = PaddedFixes::of(tracker.fixes());
        let shared_cut_gain = heats.of(self.rows.start).rules.cut_gain as f32;
        for row in self.rows.clone().step_by(L::COUNT) {
            let position = self.first_position + row - self.rows.start;
            if self.rows.len() > PREFETCH_ROWS {
                self.timer.cars.latest.prefetch(row - self.timer.cars.first + PREFETCH_ROWS);
            }
            let clocks = match self.times {
                Times::At(time) => {
                    Clocks { time: lanes.splat_f64(time), cut_gain: lanes.splat(shared_cut_gain) }
                }
                Times::OfHeats => self.gather_clocks(lanes, row),
            };
            let accepted = self.move_cars(lanes, &fixes, row, position, clocks);
            for lane in set_bits(!accepted & ((1 << L::COUNT.min(self.rows.end - row)) - 1)) {
                if tracker.active()[row + lane] {
                    let time =
                        if let Times::At(time) = self.times { time } else { heats.of(row + lane).time };
                    let point = self.positions.get(position + lane, tracker.track().axes());
                    self.timer.time_car(row + lane, point, self.positions.is_flat(), time);
                }
            }
        }
    }
}

impl TimeRows<'_, '_> {
    #[inline(always)]
    fn gather_clocks<L: Lanes>(&self, lanes: L, row: usize) -> Clocks<L> {
        let (mut times, mut cut_gains) = ([0.0; MAX_LANES], [0.0; MAX_LANES]);
        for lane in 0..L::COUNT {
            let heat = self.timer.heats.of(row + lane);
            (times[lane], cut_gains[lane]) = (heat.time, heat.rules.cut_gain as f32);
        }
        Clocks { time: lanes.load_f64(&times), cut_gain: lanes.load(&cut_gains) }
    }

    /// Gives the lanes that it accepts, and leaves the others untouched.
    #[inline(always)]
    fn move_cars<L: Lanes>(
        &mut self,
        lanes: L,
        fixes: &PaddedFixes<'_>,
        row: usize,
        position: usize,
        Clocks { time, cut_gain }: Clocks<L>,
    ) -> u32 {
        let (axes, index) = (self.timer.tracker.track().axes(), row - self.timer.cars.first);
        let latest = &mut self.timer.cars.latest;
        let mut unusual = [0; MAX_LANES];
        let (statuses, transitions) =
            (&fixes.status[row..][..L::COUNT], &fixes.transition[row..][..L::COUNT]);
        let (routes, last_routes) = (&fixes.route[row..][..L::COUNT], &latest.route[index..][..L::COUNT]);
        for lane in 0..L::COUNT {
            let changed = (statuses[lane] != Status::On) | (transitions[lane] != Transition::Followed);
            unusual[lane] = i32::from(changed | (routes[lane] != last_routes[lane]));
        }

        let position = self.positions.load(lanes, position, axes);
        let last = V3::new(
            lanes.load_f64(&latest.x[index..]),
            lanes.load_f64(&latest.y[index..]),
            lanes.load_f64(&latest.z[index..]),
        );
        let mut moved = lanes.to_single3(position - last);
        if self.positions.is_flat() {
            moved.z = lanes.splat(0.0);
        }
        let metres = lanes.load(&fixes.step[row..]) * lanes.load(&latest.metres_per_s[index..]);
        let gained = metres - lanes.sqrt(moved.dot(moved));
        let progress = lanes.load_f64(&fixes.progress[row..]);
        let to_edge = lanes.min(lanes.load(&fixes.left[row..]), lanes.load(&fixes.right[row..]))
            + lanes.load(&latest.allowance[index..]);
        let seconds = lanes.to_single(time - lanes.load_f64(&latest.time[index..]));

        let follows_its_road = lanes.le_i32(lanes.load_i32(&unusual), lanes.splat_i32(0));
        let crosses_nothing =
            lanes.lt(lanes.to_single(progress - lanes.load_f64(&latest.wide_until[index..])), 0.0);
        let goes_forward = lanes.le(0.0, metres);
        let is_inside_limits = lanes.le(0.0, to_edge);
        let takes_time = lanes.lt(0.0, seconds);
        let gains_little = lanes.le(gained, cut_gain);
        let accepted =
            follows_its_road & crosses_nothing & goes_forward & is_inside_limits & takes_time & gains_little;

        let v = lanes.load(&fixes.v[row..]);
        let is_outward = lanes.lt(lanes.abs(lanes.load(&latest.v[index..])), lanes.abs(v));
        let gain = lanes.select(is_outward, lanes.load(&latest.gain[index..]) + gained, 0.0);
        let distance = progress - lanes.load_f64(&latest.unearned[index..]);
        for (column, value) in [
            (&mut latest.distance, distance),
            (&mut latest.time, time),
            (&mut latest.x, position.x),
            (&mut latest.y, position.y),
            (&mut latest.z, position.z),
        ] {
            let column = &mut column[index..];
            lanes.store_f64(lanes.select_f64(accepted, value, lanes.load_f64(column)), column);
        }
        for (column, value) in [
            (&mut latest.v, v),
            (&mut latest.to_edge, to_edge),
            (&mut latest.height, lanes.load(&fixes.height[row..])),
            (&mut latest.gain, gain),
            (&mut latest.speed, metres / seconds),
        ] {
            let column = &mut column[index..];
            lanes.store(lanes.select(accepted, value, lanes.load(column)), column);
        }
        lanes.bitmask(accepted)
    }
}

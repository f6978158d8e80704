//! The wide path of timing: cars that are on the track, going forward, and not near any line.

use trackspace_core::internal::{Kernel, Lanes, MAX_LANES, V3, set_bits};
use trackspace_spatial::internal::{LoadVectors, PaddedFixes};
use trackspace_spatial::{Status, Transition, Vectors};

use super::Steward;

const PREFETCH_ROWS: usize = 48;

/// Times the cars of a range of rows.
pub struct Sweep<'a, 'b> {
    pub steward: &'b mut Steward<'a>,
    pub rows: std::ops::Range<usize>,
    pub positions: &'b Vectors<'b>,
    /// The index among the positions of the first row.
    pub first_position: usize,
    pub time: f64,
}

impl Kernel for Sweep<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let fixes = PaddedFixes::of(self.steward.tracker.fixes());
        for row in self.rows.clone().step_by(L::COUNT) {
            let index = self.first_position + row - self.rows.start;
            if self.rows.len() > PREFETCH_ROWS {
                self.steward.live.prefetch(row + PREFETCH_ROWS);
            }
            let calm = self.move_calm_cars(lanes, &fixes, row, index);
            for lane in set_bits(!calm & ((1 << L::COUNT.min(self.rows.end - row)) - 1)) {
                let position = self.positions.get(index + lane, self.steward.tracker.track().axes());
                self.steward.attend(row + lane, position, self.positions.is_flat(), self.time);
            }
        }
    }
}

impl Sweep<'_, '_> {
    /// Gives the lanes that it moved, and leaves the others untouched.
    #[inline(always)]
    fn move_calm_cars<L: Lanes>(
        &mut self,
        lanes: L,
        fixes: &PaddedFixes<'_>,
        row: usize,
        index: usize,
    ) -> u32 {
        let Steward { tracker, rules, live, .. } = &mut *self.steward;
        let zero = lanes.splat(0.0);
        let mut unusual = [0; MAX_LANES];
        let (statuses, transitions) =
            (&fixes.status[row..][..L::COUNT], &fixes.transition[row..][..L::COUNT]);
        let (routes, last_routes) = (&fixes.route[row..][..L::COUNT], &live.route[row..][..L::COUNT]);
        for lane in 0..L::COUNT {
            let changed = (statuses[lane] != Status::On) | (transitions[lane] != Transition::Followed);
            unusual[lane] = i32::from(changed | (routes[lane] != last_routes[lane]));
        }

        let position = self.positions.load(lanes, index, tracker.track().axes());
        let last = V3::new(
            lanes.load_f64(&live.x[row..]),
            lanes.load_f64(&live.y[row..]),
            lanes.load_f64(&live.z[row..]),
        );
        let moved = position - last;
        let moved = V3::new(
            lanes.narrow(moved.x),
            lanes.narrow(moved.y),
            if self.positions.is_flat() { zero } else { lanes.narrow(moved.z) },
        );
        let metres = lanes.load(&fixes.step[row..]) * lanes.load(&live.stretch[row..]);
        let gained = metres - lanes.sqrt(moved.dot(moved));

        let (progress, height) = (lanes.load_f64(&fixes.progress[row..]), lanes.load(&fixes.height[row..]));
        let to_edge = lanes.min(lanes.load(&fixes.left[row..]), lanes.load(&fixes.right[row..]))
            + lanes.load(&live.allowance[row..]);
        let (time, last_time) = (lanes.splat_f64(self.time), lanes.load_f64(&live.time[row..]));
        let seconds = lanes.narrow(time - last_time);
        let calm = lanes.le_i32(lanes.load_i32(&unusual), lanes.splat_i32(0))
            & lanes.lt(lanes.narrow(progress - lanes.load_f64(&live.watch_from[row..])), zero)
            & lanes.le(zero, metres)
            & lanes.le(zero, to_edge)
            & lanes.lt(zero, seconds)
            & lanes.le(gained, lanes.splat(rules.cut_gain as f32));

        let (v, last_v) = (lanes.load(&fixes.v[row..]), lanes.load(&live.v[row..]));
        let gain = lanes.select(
            lanes.lt(lanes.abs(last_v), lanes.abs(v)),
            lanes.load(&live.gain[row..]) + gained,
            zero,
        );
        let distance = progress - lanes.load_f64(&live.debt[row..]);
        let doubles = [
            (&mut live.distance, distance),
            (&mut live.time, time),
            (&mut live.x, position.x),
            (&mut live.y, position.y),
            (&mut live.z, position.z),
        ];
        for (column, value) in doubles {
            lanes
                .store_f64(lanes.select_f64(calm, value, lanes.load_f64(&column[row..])), &mut column[row..]);
        }
        for (column, value) in [
            (&mut live.v, v),
            (&mut live.to_edge, to_edge),
            (&mut live.height, height),
            (&mut live.gain, gain),
            (&mut live.speed, metres / seconds),
        ] {
            lanes.store(lanes.select(calm, value, lanes.load(&column[row..])), &mut column[row..]);
        }
        lanes.bitmask(calm)
    }
}

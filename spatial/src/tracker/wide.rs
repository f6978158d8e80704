//! The wide path of a tick: test each car's guessed cell, a vector of cars at a time.
//!
//! A lane is accepted only where [`Follower::follow`] is certain to give the same bits. Any other takes
//! that path, with its row untouched.

use trackspace_core::lanes::{Kernel, Lanes, prefetch, set_bits};
use trackspace_core::packed::load_cells;

use super::follow::Follower;
use crate::Vectors;
use crate::resolve::LINE_SNAP;
use crate::resolve::quad::{self, Bracket, Point};

/// Rows between asking for a car's gates and using them.
const PREFETCH_ROWS: usize = 32;
/// Tests of a guessed cell before a lane takes the miss path.
const ROUNDS: usize = 4;

/// One piece of a tick.
pub struct Tick<'a, 'b> {
    pub follower: Follower<'a, 'b>,
    pub positions: &'a Vectors<'a>,
    /// The row of the batch at which the follower's columns begin.
    pub first: usize,
    pub seconds: Seconds<'a>,
}

/// The time since each car's last position.
#[derive(Clone, Copy)]
pub struct Seconds<'a> {
    pub least: f64,
    /// Empty if all have the least.
    pub each: &'a [f64],
}

/// Bounds under which a step is surely neither a teleport nor half a lap.
#[derive(Clone, Copy)]
struct StepLimits {
    /// On the metres along the centreline, plus both positions' distances from it.
    metres: f32,
    metres_per_s: f32,
    s: f32,
}

impl Kernel for Tick<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        if self.positions.is_flat() { self.sweep::<L, true>(lanes) } else { self.sweep::<L, false>(lanes) }
    }
}

impl Tick<'_, '_> {
    #[inline(always)]
    fn sweep<L: Lanes, const FLAT: bool>(&mut self, lanes: L) {
        let model = self.follower.resolver.model;
        let limits = StepLimits {
            metres: (0.999 * self.follower.rules.longest_step(self.seconds.least) - 2.0 * model.bulge - 1e-3)
                as f32,
            metres_per_s: model.most_stretch as f32,
            s: if model.closed { (0.49 * model.length) as f32 } else { f32::MAX },
        };
        let rows = self.follower.history.cell.len().min(self.positions.len() - self.first);
        for row in (0..rows).step_by(L::COUNT) {
            if let Some(guesses) =
                self.follower.history.guess.get(row + PREFETCH_ROWS..row + PREFETCH_ROWS + L::COUNT)
            {
                for &guess in guesses {
                    prefetch(&model.packed, guess as usize);
                    prefetch(&model.packed, (guess + 1) as usize);
                }
            }
            let present = (1 << L::COUNT.min(rows - row)) - 1;
            for lane in set_bits(present & !self.group::<L, FLAT>(lanes, row, limits)) {
                self.miss(row + lane);
            }
        }
    }

    #[inline(never)]
    fn miss(&mut self, row: usize) {
        let seconds = self.seconds.each.get(self.first + row).copied().unwrap_or(self.seconds.least);
        self.follower.follow(row, self.follower.resolver.probe(self.positions, self.first + row), seconds);
    }

    /// Moves on the cars from a row that it can, and gives their lanes.
    #[inline(always)]
    fn group<L: Lanes, const FLAT: bool>(&mut self, lanes: L, row: usize, limits: StepLimits) -> u32 {
        let Follower { resolver, fixes, history, .. } = &mut self.follower;
        let (model, zero) = (resolver.model, lanes.splat_i32(0));
        let mut cell = lanes.load_i32(&history.guess[row..]);
        let warm = lanes.le_i32(zero, cell);
        if lanes.bitmask(warm) == 0 {
            return 0;
        }
        let point = Point::new(lanes, self.positions.load(lanes, self.first + row, model.axes));
        let mut round = 1;
        let (gates, bracket) = loop {
            cell = lanes.clamp_i32(cell, 0, model.packed.len() as i32 - 2);
            let gates = load_cells(lanes, &model.packed, cell);
            let bracket = Bracket::new(lanes, &gates, &point, FLAT);
            let retry = warm & !bracket.inside & lanes.within(bracket.estimate, -64.0, 64.0);
            if lanes.bitmask(retry) == 0 || round == ROUNDS {
                break (gates, bracket);
            }
            cell = lanes.select_i32(retry, cell + quad::whole_cells(lanes, bracket.estimate), cell);
            round += 1;
        };
        let solution = quad::solve(lanes, &gates, &bracket, FLAT);

        // A walk that stays or takes one step forward looks at no other planes than this cell's.
        let last_cell = lanes.load_i32(&history.cell[row..]);
        let (moved, (behind, ahead)) = (cell - last_cell, quad::order(lanes, &gates[0], FLAT));
        let direct = lanes.le_i32(zero, moved) & lanes.le_i32(moved, lanes.splat_i32(1));
        let walked =
            lanes.le_i32(moved, behind) & lanes.le_i32(zero - ahead, moved) & (direct | solution.sure);

        let past_line = solution.s - lanes.splat_f64(if model.closed { model.length } else { f64::INFINITY });
        let clear_of_line = lanes.le(lanes.splat(LINE_SNAP), lanes.abs(lanes.narrow(past_line)));
        let mut s = lanes.unless_negative(past_line, solution.s);
        let laps = lanes.widen(lanes.to_f32(lanes.load_i32(&history.laps[row..])));
        let mut progress = laps * lanes.splat_f64(model.length) + solution.s;
        let last_progress = lanes.load_f64(&fixes.progress[row..]);
        let mut step = lanes.narrow(progress - last_progress);

        let mut lateral = solution.lateral;
        let (last_offset, last_height) = (lanes.load(&fixes.offset[row..]), lanes.load(&fixes.height[row..]));
        let aside = (lanes.abs(lateral.offset) + lanes.abs(lateral.height))
            + (lanes.abs(last_offset) + lanes.abs(last_height));
        let driven = lanes
            .le(lanes.abs(step) * lanes.splat(limits.metres_per_s) + aside, lanes.splat(limits.metres))
            & lanes.le(lanes.abs(step), lanes.splat(limits.s));

        let on = bracket.inside & solution.trusted & lateral.is_on(lanes, resolver.band);
        let accepted = warm & on & walked & driven & clear_of_line;
        let ahead = quad::whole_cells(lanes, solution.t + step / solution.span);
        let mut guess = lanes.clamp_i32(cell + ahead, 0, i32::MAX);
        let lanes_accepted = lanes.bitmask(accepted);
        if lanes_accepted != (1 << L::COUNT) - 1 {
            s = lanes.select_f64(accepted, s, lanes.load_f64(&fixes.s[row..]));
            progress = lanes.select_f64(accepted, progress, last_progress);
            step = lanes.select(accepted, step, lanes.load(&fixes.step[row..]));
            lateral = lateral.or(lanes, accepted, fixes.load_lateral(lanes, row));
            cell = lanes.select_i32(accepted, cell, last_cell);
            guess = lanes.select_i32(accepted, guess, lanes.splat_i32(super::history::PARKED));
        }
        lanes.store_f64(s, &mut fixes.s[row..]);
        lanes.store_f64(progress, &mut fixes.progress[row..]);
        lanes.store(step, &mut fixes.step[row..]);
        fixes.store_lateral(lanes, row, lateral);
        lanes.store_i32(cell, &mut history.cell[row..]);
        lanes.store_i32(guess, &mut history.guess[row..]);
        lanes_accepted
    }
}

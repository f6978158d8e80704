//! The wide path of a tick: test each car's guessed cell, a vector of cars at a time.
//!
//! A lane is accepted only where [`ScalarPath::follow`] is certain to give the same bits. Any other takes
//! that path, with its row untouched.

use trackspace_core::internal::{
    Kernel, Lanes, MAX_LANES, load_cells, prefetch_cell, prefetch_rows, set_bits,
};

use super::history::{LastFix, NO_GUESS};
use super::input::Batch;
use super::lookup_queue::LookupQueue;
use super::scalar::ScalarPath;
use crate::Transition;
use crate::batch::LoadVectors;
use crate::resolve::quad::{self, Cubic, NEWTON_STEPS, Problem, Root, Solution};
use crate::resolve::{LINE_SNAP, Point, WorkTotal};

/// Rows between asking for a car's gates and using them.
const PREFETCH_ROWS: usize = 48;
/// From this many rows the columns are no longer in the nearer caches.
const UNCACHED_ROWS: usize = 4096;
/// The most vectors that take each step together. More than [`MAX_LANES`] rows would spill too many registers.
const BLOCK: usize = 4;

/// One piece of a tick.
pub struct Tick<'a, 'b> {
    pub scalar: ScalarPath<'a, 'b>,
    pub work: &'a WorkTotal,
    pub batch: Batch<'a>,
    pub lookups: LookupQueue,
}

/// Bounds under which a step is surely neither a teleport nor half a lap.
#[derive(Clone, Copy)]
struct StepLimits {
    /// On the metres along the centreline, plus both positions' distances from it.
    metres: f32,
    metres_per_s: f32,
    s: f32,
}

type Solved<L> = (Root<<L as Lanes>::F32>, Solution<L>);

impl Kernel for Tick<'_, '_> {
    type Output = ();

    /// Each step of the kernel is one long chain of dependent operations. Taking a step for a block of vectors
    /// lets the processor overlap them, and the requests for later gates are spread over the steps that take longest.
    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (flat, limits) = (self.batch.positions.is_flat(), self.limits());
        let rows = self.scalar.history.cell.len().min(self.batch.positions.len() - self.batch.first);
        let model = self.scalar.resolver.model;
        // Options, since filling them all would be most of a small batch's work. Copying an optional cubic stalls.
        let mut points: [Option<Point<L::F32>>; BLOCK] = [const { None }; BLOCK];
        let mut problems: [Option<Problem<L>>; BLOCK] = [const { None }; BLOCK];
        let mut cubics = [Cubic::filled(lanes.splat(0.0)); BLOCK];
        let mut solutions: [Option<Solved<L>>; BLOCK] = [const { None }; BLOCK];
        let vectors = BLOCK.min(MAX_LANES / L::COUNT);
        for start in (0..rows).step_by(vectors * L::COUNT) {
            let row = |vector: usize| start + vector * L::COUNT;
            let guesses = &self.scalar.history.guess[start..row(vectors)];
            if guesses.iter().fold(NO_GUESS, |all, &guess| all & guess) == NO_GUESS {
                (start..rows.min(row(vectors))).for_each(|row| self.miss(row, false));
                continue;
            }
            for (vector, point) in points[..vectors].iter_mut().enumerate() {
                let position = self.batch.positions.load(lanes, self.batch.first + row(vector), model.axes);
                *point = Some(Point::new(lanes, position));
            }
            for vector in 0..vectors {
                self.prefetch::<L>(row(vector), 0);
                let Some(point) = &points[vector] else { continue };
                let gates = load_cells(lanes, &model.packed, &self.scalar.history.guess[row(vector)..]);
                problems[vector] = Some(Problem::new(lanes, &gates, point, flat));
                self.prefetch::<L>(row(vector), 1);
            }
            for vector in 0..vectors {
                let (Some(point), Some(problem)) = (&points[vector], &mut problems[vector]) else { continue };
                self.correct(lanes, row(vector), point, problem);
                cubics[vector] = problem.cubic();
                self.prefetch::<L>(row(vector), 2);
            }
            for _ in 0..NEWTON_STEPS {
                for cubic in &mut cubics[..vectors] {
                    cubic.step();
                }
            }
            for vector in 0..vectors {
                self.prefetch_columns(row(vector));
                let Some(problem) = &problems[vector] else { continue };
                let root = cubics[vector].root(lanes);
                solutions[vector] = Some((root, problem.solution(lanes, &root, flat)));
            }
            for vector in 0..vectors {
                self.prefetch::<L>(row(vector), 3);
                let (Some(problem), Some(solved)) = (&problems[vector], &solutions[vector]) else { continue };
                let [accepted, far] = self.accept(lanes, row(vector), problem, solved, limits);
                for lane in set_bits(!accepted & ((1 << L::COUNT.min(rows.saturating_sub(row(vector)))) - 1))
                {
                    self.miss(row(vector) + lane, far >> lane & 1 == 1);
                }
            }
        }
        self.lookups.flush(&mut self.scalar, &self.batch);
        self.work.add(&self.scalar.resolver.work);
    }
}

impl Tick<'_, '_> {
    fn limits(&self) -> StepLimits {
        let model = self.scalar.resolver.model;
        StepLimits {
            metres: (0.999 * self.scalar.rules.longest_step(self.batch.seconds.least)
                - 2.0 * model.bulge
                - 1e-3) as f32,
            metres_per_s: model.most_metres_per_s as f32,
            s: if model.closed { (0.49 * model.length) as f32 } else { f32::MAX },
        }
    }

    /// Asks for the gates of one quarter of a later vector's cars.
    #[inline(always)]
    fn prefetch<L: Lanes>(&self, row: usize, quarter: usize) {
        let later = row + PREFETCH_ROWS;
        if let Some(guesses) = self
            .scalar
            .history
            .guess
            .get(later + quarter * L::COUNT / 4..later + (quarter + 1) * L::COUNT / 4)
        {
            for &guess in guesses {
                prefetch_cell(&self.scalar.resolver.model.packed, guess);
            }
        }
    }

    /// Asks for the rows that the last step will read and write. So many streams outrun the processor's own guesses.
    #[inline(always)]
    fn prefetch_columns(&self, row: usize) {
        let ScalarPath { fixes, history, .. } = &self.scalar;
        if self.batch.positions.len() >= UNCACHED_ROWS && row.is_multiple_of(MAX_LANES) {
            [&fixes.s, &fixes.progress].into_iter().for_each(|column| prefetch_rows(column, row));
            for column in [&fixes.step, &fixes.v, &fixes.offset, &fixes.height, &fixes.left, &fixes.right] {
                prefetch_rows(column, row);
            }
            [&history.cell, &history.laps].into_iter().for_each(|column| prefetch_rows(column, row));
            self.batch.positions.prefetch(self.batch.first + row + PREFETCH_ROWS);
        }
    }

    #[inline(never)]
    fn miss(&mut self, row: usize, is_far: bool) {
        match self.scalar.resolver.probe(self.batch.positions, self.batch.first + row) {
            Some(_) if is_far || matches!(self.scalar.history.last[row], LastFix::Unplaced { .. }) => {
                self.lookups.add(&mut self.scalar, &self.batch, row);
            }
            probe => self.scalar.follow(row, probe, self.batch.seconds_of(row), None),
        }
    }

    /// Guesses again for the cars from a row that are not in their cells.
    #[inline(always)]
    fn correct<L: Lanes>(&mut self, lanes: L, row: usize, point: &Point<L::F32>, problem: &mut Problem<L>) {
        let (ScalarPath { resolver, history, .. }, flat) = (&mut self.scalar, self.batch.positions.is_flat());
        let (guesses, tested) = (&mut history.guess[row..][..L::COUNT], &resolver.work.segments);
        let warm = lanes.le_i32(lanes.splat_i32(0), lanes.load_i32(guesses));
        tested.add(lanes.bitmask(warm).count_ones());
        if lanes.bitmask(warm & !problem.inside) != 0 {
            // Copies, so that the usual case can keep these in registers.
            let (point, mut corrected) = (*point, *problem);
            lanes.apart(
                #[inline(always)]
                || {
                    quad::correct_cells(
                        lanes,
                        resolver.model,
                        guesses,
                        warm,
                        (&point, flat),
                        &mut corrected,
                        tested,
                    )
                },
            );
            *problem = corrected;
        }
    }

    /// Moves on the cars from a row that it can. Gives their lanes, and those of cars far from their guess.
    #[inline(always)]
    fn accept<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        problem: &Problem<L>,
        (root, solution): &Solved<L>,
        limits: StepLimits,
    ) -> [u32; 2] {
        let ScalarPath { resolver, fixes, history, .. } = &mut self.scalar;
        let (model, zero) = (resolver.model, lanes.splat_i32(0));
        let (mut cell, table_s) = (lanes.load_i32(&history.guess[row..]), problem.s(lanes, root));

        // A walk that stays or takes one step forward looks at no other planes than this cell's.
        let last_cell = lanes.load_i32(&history.cell[row..]);
        let (moved, (behind, ahead)) =
            (cell - last_cell, problem.order(lanes, self.batch.positions.is_flat()));
        let direct = lanes.le_i32(zero, moved) & lanes.le_i32(moved, lanes.splat_i32(1));
        let walked =
            lanes.le_i32(moved, behind) & lanes.le_i32(zero - ahead, moved) & (direct | solution.sure);

        let past_line = table_s - (if model.closed { model.length } else { f64::INFINITY });
        let clear_of_line = lanes.le(LINE_SNAP, lanes.abs(lanes.narrow(past_line)));
        let mut s = lanes.unless_negative(past_line, table_s);
        let laps = lanes.widen(lanes.to_f32(lanes.load_i32(&history.laps[row..])));
        let mut progress = laps * model.length + table_s;
        let last_progress = lanes.load_f64(&fixes.progress[row..]);
        let mut step = lanes.narrow(progress - last_progress);

        let mut lateral = solution.lateral;
        let (last_offset, last_height) = (lanes.load(&fixes.offset[row..]), lanes.load(&fixes.height[row..]));
        let off_centre = (lanes.abs(lateral.offset) + lanes.abs(lateral.height))
            + (lanes.abs(last_offset) + lanes.abs(last_height));
        let driven = lanes.le(lanes.abs(step) * limits.metres_per_s + off_centre, limits.metres)
            & lanes.le(lanes.abs(step), limits.s);

        let on = problem.inside & solution.trusted & lateral.is_on(lanes, resolver.band);
        let accepted = lanes.le_i32(zero, cell) & on & walked & driven & clear_of_line;
        let mut guess =
            problem.cells_at(lanes, model, cell, root.t + step * (lanes.splat(1.0) / problem.span));
        let (lanes_accepted, mut far) = (lanes.bitmask(accepted), 0);
        if lanes_accepted != (1 << L::COUNT) - 1 {
            far = lanes.bitmask(lanes.le_i32(zero, cell) & problem.is_far(lanes));
            s = lanes.select_f64(accepted, s, lanes.load_f64(&fixes.s[row..]));
            progress = lanes.select_f64(accepted, progress, last_progress);
            step = lanes.select(accepted, step, lanes.load(&fixes.step[row..]));
            lateral = lateral.or(lanes, accepted, fixes.load_lateral(lanes, row));
            cell = lanes.select_i32(accepted, cell, last_cell);
            guess = lanes.select_i32(accepted, guess, lanes.splat_i32(NO_GUESS));
        }
        lanes.store_f64(s, &mut fixes.s[row..]);
        lanes.store_f64(progress, &mut fixes.progress[row..]);
        lanes.store(step, &mut fixes.step[row..]);
        fixes.store_lateral(lanes, row, lateral);
        lanes.store_i32(cell, &mut history.cell[row..]);
        lanes.store_i32(guess, &mut history.guess[row..]);
        // The scalar path sets this again for its own cars.
        fixes.transition[row..][..L::COUNT].fill(Transition::Followed);
        [lanes_accepted, far]
    }
}

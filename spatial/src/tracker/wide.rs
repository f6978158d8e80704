//! The wide path of a tick: solve each car in its guessed cell, a vector of cars at a time. `accept.rs` says when that
//! result may stand.

use trackspace_core::internal::{
    Clearances, Kernel, Lanes, MAX_LANES, load_cells, prefetch_cell, prefetch_rows, set_bits,
};

use super::accept::{Cars, Solved};
use super::history::{LastFix, NO_GUESS};
use super::input::Batch;
use super::off_road::OffRoad;
use super::queues::{Need, Queues};
use super::scalar::{Known, ScalarPath};
use super::step_limits::StepLimits;
use crate::batch::LoadVectors;
use crate::resolve::quad::{self, Cubic, NEWTON_STEPS, Problem};
use crate::resolve::{Point, WorkTotal};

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
    pub clearances: &'a Clearances,
}

impl Kernel for Tick<'_, '_> {
    type Output = ();

    /// Each step of the kernel is one long chain of dependent operations. Taking a step for a block of vectors
    /// lets the processor overlap them, and the requests for later gates are spread over the steps that take longest.
    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (flat, limits) =
            (self.batch.positions.is_flat(), StepLimits::new(&self.scalar, self.batch.seconds.least));
        let (mut queues, mut off_road) = (Queues::default(), OffRoad::new(self.clearances));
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
                (start..rows.min(row(vectors))).for_each(|row| self.leave_wide_path(&mut queues, row, None));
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
            if off_road.is_in_use && start.is_multiple_of(MAX_LANES) {
                off_road.prefetch(&self.scalar, start + PREFETCH_ROWS);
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
                let mut cars = Cars {
                    scalar: &mut self.scalar,
                    batch: &self.batch,
                    off_road: &mut off_road,
                    row: row(vector),
                };
                let refused = cars.accept(lanes, problem, solved, &limits);
                for lane in
                    set_bits(refused.all & ((1 << L::COUNT.min(rows.saturating_sub(row(vector)))) - 1))
                {
                    self.leave_wide_path(&mut queues, row(vector) + lane, refused.need_of(lane));
                }
            }
        }
        queues.flush(&mut self.scalar, &self.batch);
        self.work.add(&self.scalar.resolver.work);
    }
}

impl Tick<'_, '_> {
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
    fn leave_wide_path(&mut self, queues: &mut Queues, row: usize, need: Option<Need>) {
        let probe = self.scalar.resolver.probe(self.batch.positions, self.batch.first + row);
        let is_new = || matches!(self.scalar.history.last[row], LastFix::Unplaced { .. });
        match (probe, need.or_else(|| is_new().then_some(Need::Lookup))) {
            (Some(probe), Some(need)) => queues.add(need, &mut self.scalar, &self.batch, row, probe),
            _ => self.scalar.follow(row, probe.as_ref(), self.batch.seconds_of(row), &Known::NOTHING),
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
}

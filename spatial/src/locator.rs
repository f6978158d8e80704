//! Cold lookup: coordinates for positions that have no history.

use trackspace_core::Track;
use trackspace_core::lanes::{Kernel, Lanes, MAX_LANES, V3, set_bits};
use trackspace_core::packed::prefetch_cell;

use crate::fixes::FixesMut;
use crate::index::{Index, Query, Stack};
use crate::resolve::quad::{self, Point};
use crate::resolve::{Found, LINE_SNAP, Meter, Resolver, Work};
use crate::{BatchError, Engine, Fix, Fixes, HeightBand, Hint, Status, Transition, Vectors};

/// Rows from which threads pay; see docs/performance.md.
const PARALLEL_FROM: usize = 2048;

/// Resolves independent positions. To follow cars over time, use a [`Tracker`](crate::Tracker).
///
/// A position gets the stretch that it is on. Among several, a [`Hint`] chooses. On none, it gets the nearest.
#[derive(Clone, Debug)]
pub struct Locator {
    track: Track,
    engine: Engine,
    band: HeightBand,
    fixes: Fixes,
    meter: Meter,
}

impl Locator {
    /// A locator with the default engine and height band. The first use of a track builds its index.
    pub fn new(track: &Track) -> Self {
        Index::of(track.model());
        let fixes = Fixes::new(track.length());
        let (engine, band, meter) = (Engine::new(), HeightBand::default(), Meter::default());
        Self { track: track.clone(), engine, band, fixes, meter }
    }

    /// Chooses the SIMD level and the threads.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Sets the heights between which a position is on the road.
    #[must_use]
    pub fn with_band(self, band: HeightBand) -> Self {
        Self { band, ..self }
    }

    /// Resolves a batch, into columns that the next call reuses.
    pub fn locate<'a>(&mut self, positions: impl Into<Vectors<'a>>) -> &Fixes {
        self.run(&positions.into(), &[])
    }

    /// As [`Self::locate`], with one hint per position.
    ///
    /// # Errors
    /// If the counts differ.
    pub fn locate_with_hints<'a>(
        &mut self,
        positions: impl Into<Vectors<'a>>,
        hints: &[Hint],
    ) -> Result<&Fixes, BatchError> {
        let positions = positions.into();
        BatchError::check_length("hints", positions.len(), hints.len())?;
        Ok(self.run(&positions, hints))
    }

    /// Every stretch on which a position is on the road, in order of route and `s`.
    pub fn stretches(&self, position: [f64; 3]) -> Vec<Fix> {
        self.list(&[position])
    }

    /// Every stretch above or below a place, given by its two horizontal components.
    pub fn stretches_in_plan(&self, place: [f64; 2]) -> Vec<Fix> {
        self.list(&[place])
    }

    /// The results of the last batch.
    #[doc(hidden)]
    pub fn last_fixes(&self) -> &Fixes {
        &self.fixes
    }

    /// The work of all batches so far.
    #[doc(hidden)]
    pub fn work(&self) -> Work {
        self.meter.read()
    }

    fn list<'a>(&self, position: impl Into<Vectors<'a>>) -> Vec<Fix> {
        let (resolver, position) = (Resolver::new(&self.track, self.band, &self.engine), position.into());
        let mut stretches: Vec<Found> = Vec::new();
        if let Some(probe) = resolver.probe(&position, 0) {
            resolver.for_each_stretch(&probe, |found| stretches.push(found));
        }
        stretches.sort_by_key(|found| found.cell);
        let mut fixes = Fixes::new(self.track.length());
        fixes.columns.resize(stretches.len());
        for (row, found) in stretches.iter().enumerate() {
            fixes.columns.view().write(row, resolver.model, found, 0.0, Transition::Placed);
        }
        fixes.iter().collect()
    }

    fn run(&mut self, positions: &Vectors<'_>, hints: &[Hint]) -> &Fixes {
        self.fixes.columns.resize(positions.len());
        self.engine.for_pieces(self.fixes.columns.view(), PARALLEL_FROM, |first, fixes| {
            let (resolver, meter) = (Resolver::new(&self.track, self.band, &self.engine), &self.meter);
            resolver.backend.run(Lookup { resolver, meter, positions, hints, first, fixes });
        });
        &self.fixes
    }
}

struct Lookup<'a, 'b> {
    resolver: Resolver<'a>,
    meter: &'a Meter,
    positions: &'a Vectors<'a>,
    hints: &'a [Hint],
    /// The row of the batch at which `fixes` begins.
    first: usize,
    fixes: FixesMut<'b>,
}

/// What the index says about a group of positions.
#[derive(Default)]
struct Candidates {
    guess: [i32; MAX_LANES],
    /// The lowest and highest cell whose box holds the position.
    lowest: [i32; MAX_LANES],
    highest: [i32; MAX_LANES],
    route: [u16; MAX_LANES],
}

impl Kernel for Lookup<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let rows = self.fixes.s.len().min(self.positions.len() - self.first);
        let mut stack = Stack::default();
        for row in (0..rows).step_by(L::COUNT) {
            let count = L::COUNT.min(rows - row);
            let position = self.positions.load(lanes, self.first + row, self.resolver.model.axes);
            let point = Point::new(lanes, position);
            let mut candidates = self.search(lanes, &point, count, &mut stack);
            let solved = self.solve(lanes, row, &point, &mut candidates);
            for lane in 0..count {
                let row = row + lane;
                (self.fixes.route[row], self.fixes.status[row]) = (candidates.route[lane], Status::On);
                self.fixes.transition[row] = Transition::Placed;
            }
            for lane in set_bits(!solved & ((1 << count) - 1)) {
                self.look_up(row + lane);
            }
        }
        self.meter.add(&self.resolver.work);
    }
}

impl Lookup<'_, '_> {
    #[inline(always)]
    fn search<L: Lanes>(
        &self,
        lanes: L,
        point: &Point<L::F32>,
        count: usize,
        stack: &mut Stack,
    ) -> Candidates {
        let Resolver { model, index, band, .. } = self.resolver;
        let mut staged = [[0.0; MAX_LANES]; 3];
        lanes.store(point.high.x, &mut staged[0]);
        lanes.store(point.high.y, &mut staged[1]);
        lanes.store(point.high.z, &mut staged[2]);
        self.resolver.work.lookups.add(count as u32);
        // Lanes past the last row have no candidate.
        let mut candidates = Candidates { highest: [-1; MAX_LANES], ..Candidates::default() };
        let [x, y, z] = &staged;
        for lane in 0..count {
            let point = V3::new(x[lane], y[lane], z[lane]);
            let (mut guess, mut lowest, mut highest, mut route) = (-1, i32::MAX, -1, 0);
            index.search(lanes, &Query::new(point, self.positions.is_flat(), band), stack, |run| {
                (guess, route) = (run.guess(point), run.route);
                (lowest, highest) =
                    (lowest.min(run.cells().start as i32), highest.max(run.cells().end as i32 - 1));
            });
            let guess = guess.max(lowest).min(highest);
            prefetch_cell(&model.packed, guess);
            (candidates.guess[lane], candidates.route[lane]) = (guess, route);
            (candidates.lowest[lane], candidates.highest[lane]) = (lowest, highest);
        }
        candidates
    }

    /// Writes the group, and gives the lanes that are right: on the road in a cell whose order rules out
    /// every other candidate.
    #[inline(always)]
    fn solve<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        point: &Point<L::F32>,
        candidates: &mut Candidates,
    ) -> u32 {
        let (model, flat) = (self.resolver.model, self.positions.is_flat());
        let (lowest, highest) = (lanes.load_i32(&candidates.lowest), lanes.load_i32(&candidates.highest));
        let any = lanes.le_i32(lowest, highest);
        let tested = &self.resolver.work.segments;
        let problem = quad::find_cells(lanes, &model.packed, &mut candidates.guess, any, point, flat, tested);
        let (cell, root) = (lanes.load_i32(&candidates.guess), problem.root(lanes));
        let (s, solution) = (problem.s(lanes, &root), problem.solution(lanes, &root, flat));
        let (behind, ahead) = problem.order(lanes, flat);
        let among = lanes.le_i32(lowest, cell) & lanes.le_i32(cell, highest);
        let alone = lanes.le_i32(cell - behind, lowest) & lanes.le_i32(highest, cell + ahead);

        let lap = if model.closed { model.length } else { f64::INFINITY };
        let past_line = s - lanes.splat_f64(lap);
        let before_line = lanes.le(lanes.narrow(past_line), lanes.splat(-LINE_SNAP));
        // Progress starts within half a lap of the line. The miss path settles what is close to the half.
        let past_half = lanes.narrow(s - lanes.splat_f64(lap / 2.0));
        let progress = lanes.select_f64(lanes.lt(lanes.splat(0.0), past_half), past_line, s);
        lanes.store_f64(s, &mut self.fixes.s[row..]);
        lanes.store_f64(progress, &mut self.fixes.progress[row..]);
        self.fixes.store_lateral(lanes, row, solution.lateral);

        let on = problem.inside
            & solution.trusted
            & solution.sure
            & solution.lateral.is_on(lanes, self.resolver.band);
        lanes.bitmask(
            on & among & alone & before_line & lanes.le(lanes.splat(LINE_SNAP), lanes.abs(past_half)),
        )
    }

    #[inline(never)]
    fn look_up(&mut self, row: usize) {
        self.resolver.work.misses.add(1);
        let hint = self.hints.get(self.first + row).copied().unwrap_or_default();
        match self.resolver.probe(self.positions, self.first + row) {
            Some(probe) => {
                let found = self.resolver.look_up(&probe, &hint);
                self.fixes.write(row, self.resolver.model, &found, 0.0, Transition::Placed);
            }
            None => self.fixes.blank(row),
        }
    }
}

//! Cold lookup: coordinates for positions that have no history.

use trackspace_core::Track;
use trackspace_core::internal::{Frontier, Kernel, Lanes, MAX_LANES, TrackModel, set_bits};

use super::{Found, LINE_SNAP, Point, Probes, Resolver, Stop, Work, WorkTotal};
use crate::batch::{Dispatch, FixesMut, LoadVectors, check_length};
use crate::resolve::CountsWork;
use crate::{CallError, Engine, Fix, Fixes, HeightBand, Hint, Status, Transition, Vectors};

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
    work: WorkTotal,
}

impl Locator {
    /// A locator with the default engine and height band. The first use of a track builds its index.
    pub fn new(track: &Track) -> Self {
        track.model().index();
        let fixes = Fixes::new(track.length());
        let (engine, band, work) = (Engine::new(), HeightBand::default(), WorkTotal::default());
        Self { track: track.clone(), engine, band, fixes, work }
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
    ) -> Result<&Fixes, CallError> {
        let positions = positions.into();
        check_length("hints", positions.len(), hints.len())?;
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
            let (resolver, work) = (Resolver::new(&self.track, self.band, &self.engine), &self.work);
            resolver.backend.run(Lookup { resolver, work, positions, hints, first, fixes, off_road: None });
        });
        &self.fixes
    }
}

impl CountsWork for Locator {
    fn work(&self) -> Work {
        self.work.read()
    }
}

/// The results of a locator's last batch.
pub fn last_fixes(locator: &Locator) -> &Fixes {
    &locator.fixes
}

struct Lookup<'a, 'b> {
    resolver: Resolver<'a>,
    work: &'a WorkTotal,
    positions: &'a Vectors<'a>,
    hints: &'a [Hint],
    /// The row of the batch at which `fixes` begins.
    first: usize,
    fixes: FixesMut<'b>,
    /// Made when first needed, since most batches have no such position.
    off_road: Option<OffRoad>,
}

/// Positions off the road whose cells are known. They wait until a vector of them can be solved together.
#[derive(Default)]
struct OffRoad {
    probes: Probes,
    rows: [usize; MAX_LANES],
    cells: [i32; MAX_LANES],
}

impl Kernel for Lookup<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let rows = self.fixes.s.len().min(self.positions.len() - self.first);
        let (model, mut frontier) = (self.resolver.model, Frontier::default());
        let lap = if model.closed { model.length } else { f64::INFINITY };
        for row in (0..rows).step_by(L::COUNT) {
            let count = L::COUNT.min(rows - row);
            let point = Point::new(lanes, self.positions.load(lanes, self.first + row, model.axes));
            let looked_up =
                self.resolver.look_up_wide(lanes, &point, count, self.positions.is_flat(), &mut frontier);
            // Progress starts within half a lap of the line. The scalar path settles what is close to the half.
            let (s, past_half) = (looked_up.s, lanes.to_single(looked_up.s - (lap / 2.0)));
            let progress = lanes.select_f64(lanes.lt(0.0, past_half), s - lap, s);
            lanes.store_f64(s, &mut self.fixes.s[row..]);
            lanes.store_f64(progress, &mut self.fixes.progress[row..]);
            self.fixes.store_lateral(lanes, row, looked_up.lateral);
            for lane in 0..count {
                let row = row + lane;
                (self.fixes.route[row], self.fixes.status[row]) = (looked_up.routes[lane], Status::On);
                self.fixes.transition[row] = Transition::Placed;
            }
            let solved = lanes.bitmask(looked_up.certain & lanes.le(LINE_SNAP, lanes.abs(past_half)));
            for lane in set_bits(!solved & ((1 << count) - 1)) {
                self.look_up(row + lane, looked_up.clear >> lane & 1 == 1);
            }
        }
        self.flush();
        self.work.add(&self.resolver.work);
    }
}

impl Lookup<'_, '_> {
    /// `is_clear` says that the position is on no road.
    #[inline(never)]
    fn look_up(&mut self, row: usize, is_clear: bool) {
        let resolver = &self.resolver;
        resolver.work.misses.add(1);
        let hint = self.hints.get(self.first + row).copied().unwrap_or_default();
        let Some(probe) = resolver.probe(self.positions, self.first + row) else {
            return self.fixes.blank(row);
        };
        let found = match (is_clear && hint.known_s().is_none()).then(|| resolver.walk_from_nearest(&probe)) {
            Some(Stop::Inside { cell, .. }) => {
                let waiting = self.off_road.get_or_insert_default();
                let place = waiting.probes.push(probe);
                (waiting.rows[place], waiting.cells[place]) = (row, cell as i32);
                return if place + 1 == MAX_LANES { self.flush() } else { resolver.prefetch_exact(cell) };
            }
            Some(stop) => resolver.solve_at(stop, &probe),
            None => resolver.look_up(&probe, &hint),
        };
        self.fixes.write(row, resolver.model, &found, 0.0, Transition::Placed);
    }

    fn flush(&mut self) {
        if self.off_road.is_some() {
            self.resolver.backend.run(SolveOffRoad(self));
        }
    }
}

struct SolveOffRoad<'a, 'b, 'c>(&'c mut Lookup<'a, 'b>);

impl Kernel for SolveOffRoad<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Lookup { resolver, positions, fixes, off_road: Some(OffRoad { probes, rows, cells }), .. } =
            self.0
        else {
            return;
        };
        let waiting = std::mem::take(&mut probes.count);
        for first in (0..waiting).step_by(L::COUNT) {
            let count = L::COUNT.min(waiting - first);
            let solved = resolver.solve_wide(
                lanes,
                probes.load(lanes, first),
                &cells[first..],
                count,
                positions.is_flat(),
            );
            for lane in 0..count {
                let cell = cells[first + lane] as usize;
                let found = resolver.found(
                    cell,
                    resolver.model.table.route[cell],
                    solved.s[lane],
                    solved.lateral(lane),
                );
                fixes.write(rows[first + lane], resolver.model, &found, 0.0, Transition::Placed);
            }
        }
    }
}

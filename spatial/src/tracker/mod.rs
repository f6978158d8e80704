//! The batch tracker: cars that are followed from tick to tick.

mod accept;
mod car;
mod groups;
mod history;
mod input;
mod off_road;
mod queues;
mod roster;
mod rules;
mod saved;
mod scalar;
mod step_limits;
mod wide;

use std::sync::Arc;

use trackspace_core::Track;
use trackspace_core::internal::{Clearances, Digest, Split, TrackModel};

use crate::batch::{Dispatch, FixesMut, check_length, check_range};
use crate::resolve::{CountsWork, Resolver, Work, WorkTotal};
use crate::{CallError, Engine, Fix, Fixes, Hint, Vectors};
pub use car::Car;
pub use groups::TrackerGroups;
use history::{History, HistoryMut, LastFix, NO_GUESS};
use input::{Batch, Seconds};
use roster::Roster;
pub use rules::TrackingRules;
pub use saved::{SavedCar, SavedCars};
pub use scalar::DROPOUT;
use scalar::{Known, ScalarPath};
use wide::Tick;

/// Rows from which threads pay; see docs/performance.md.
const PARALLEL_FROM: usize = 16_384;
/// Rows whose fixes, gates and positions fit in a core's own cache.
const CACHED_ROWS: usize = 3072;

/// Turns the world positions of many cars into track coordinates, tick after tick.
///
/// Each car keeps its own stretch of road, through crossings, under bridges, in the air and off the edge.
/// A car is a **row** in the positions and in every column of the results, and stays there while it lives.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_spatial::{Status, Tracker};
/// let track = Generator::new(TrackKind::Oval).build()?;
/// let mut tracker = Tracker::new(&track, 1);
/// tracker.update(&[track.place(-0.5, 0.0, 0.0)], 1.0 / 60.0)?;
/// let fixes = tracker.update(&[track.place(0.5, 0.0, 0.0)], 1.0 / 60.0)?;
/// assert_eq!(fixes.status(), [Status::On]);
/// assert!((fixes.step()[0] - 1.0).abs() < 1e-4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tracker {
    track: Track,
    engine: Engine,
    rules: TrackingRules,
    clearances: Arc<Clearances>,
    fixes: Fixes,
    history: History,
    roster: Roster,
    work: WorkTotal,
}

impl Tracker {
    /// A tracker that starts with this many cars, in group 0, whose keys are their rows.
    /// The first use of a track builds its index.
    pub fn new(track: &Track, cars: usize) -> Self {
        track.model().index();
        let mut tracker = Self {
            track: track.clone(),
            engine: Engine::new(),
            rules: TrackingRules::default(),
            clearances: track.model().clearances(TrackingRules::default().band.heights()),
            fixes: Fixes::new(track.length()),
            history: History::default(),
            roster: Roster::numbered(cars),
            work: WorkTotal::default(),
        };
        tracker.resize_columns();
        tracker.history.last.padded_mut()[..cars].fill(LastFix::Unplaced { hint: Hint::none(), near: 0.0 });
        tracker
    }

    /// Chooses the SIMD level and the threads.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Sets the height band and the thresholds for relocation.
    ///
    /// # Errors
    /// If a threshold is negative or NaN.
    pub fn with_rules(self, rules: TrackingRules) -> Result<Self, CallError> {
        rules.check()?;
        Ok(Self { rules, clearances: self.track.model().clearances(rules.band.heights()), ..self })
    }

    /// Resolves one position per row, `seconds` after the last. Positions in vacant rows are ignored.
    /// On one thread this allocates nothing.
    ///
    /// # Errors
    /// If there is not one position per row, or the time step is negative or not finite.
    pub fn update<'a>(
        &mut self,
        positions: impl Into<Vectors<'a>>,
        seconds: f64,
    ) -> Result<&Fixes, CallError> {
        let positions = positions.into();
        self.tick(&positions, self.check_tick(&positions, seconds)?);
        Ok(&self.fixes)
    }

    /// Resolves only the listed rows, each with its own position and time step, as for a log or for packets
    /// that arrive apart. Other rows keep their fixes. The list `0, 1, 2 ...` of all rows is as fast as
    /// [`Self::update`]; any other is resolved car by car, in order.
    ///
    /// # Errors
    /// If the three lists differ in length, a row has no car, or a time step is negative or not finite.
    pub fn update_rows<'a>(
        &mut self,
        rows: &[usize],
        positions: impl Into<Vectors<'a>>,
        seconds: &[f64],
    ) -> Result<&Fixes, CallError> {
        let positions = positions.into();
        check_length("positions", rows.len(), positions.len())?;
        check_length("time steps", rows.len(), seconds.len())?;
        rows.iter().try_for_each(|&row| self.roster.check(row))?;
        seconds.iter().copied().try_for_each(check_seconds)?;
        if rows.len() > 2 && rows.iter().copied().eq(0..self.rows()) {
            self.tick(
                &positions,
                Seconds { least: seconds.iter().copied().fold(f64::MAX, f64::min), each: seconds },
            );
        } else {
            let mut scalar = self.scalar();
            for (index, &row) in rows.iter().enumerate() {
                scalar.follow(
                    row,
                    scalar.resolver.probe(&positions, index).as_ref(),
                    seconds[index],
                    &Known::NOTHING,
                );
            }
            let work = scalar.resolver.work;
            self.work.add(&work);
        }
        Ok(&self.fixes)
    }

    /// Adds a car in the lowest vacant row, or else in a new last row, and gives that row.
    ///
    /// # Errors
    /// If its key is taken, or its start is not finite.
    pub fn add(&mut self, car: Car) -> Result<usize, CallError> {
        let unplaced = unplaced(car.start, car.hint)?;
        let row = self.roster.add(car.key, car.group)?;
        self.resize_columns();
        self.history.last.padded_mut()[row] = unplaced;
        Ok(row)
    }

    /// Makes room for this many more rows, so that adding them needs no spare memory.
    pub fn reserve(&mut self, more_rows: usize) {
        self.fixes.columns.reserve(self.rows() + more_rows);
        self.history.reserve(self.rows() + more_rows);
        self.roster.reserve(more_rows);
    }

    /// Removes a car. Its row stays, vacant and [`Invalid`](crate::Status::Invalid), until another is added.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn remove(&mut self, row: usize) -> Result<(), CallError> {
        self.roster.remove(row)?;
        self.fixes.columns.view().blank(row);
        self.history.view().blank(row);
        Ok(())
    }

    /// Says that a car has been moved on purpose. Its next position is looked up afresh, with no step and no
    /// relocation. It keeps its laps: progress changes by the shorter way round.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn reset(&mut self, row: usize, hint: Hint) -> Result<(), CallError> {
        self.roster.check(row)?;
        let near = match self.history.last.values()[row] {
            LastFix::Unplaced { near, .. } => near,
            _ => self.fixes.progress()[row],
        };
        self.await_lookup(row, LastFix::Unplaced { hint, near });
        Ok(())
    }

    /// As [`Self::reset`], but the car's laps are forgotten too: it goes on from about this progress.
    ///
    /// # Errors
    /// If the row has no car, or the progress is not finite.
    pub fn restart(&mut self, row: usize, progress: f64, hint: Hint) -> Result<(), CallError> {
        self.roster.check(row)?;
        self.await_lookup(row, unplaced(Some(progress), hint)?);
        Ok(())
    }

    /// Moves a car on purpose, now: a [`Self::reset`] that does not wait for the next tick.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn teleport(&mut self, row: usize, position: [f64; 3], hint: Hint) -> Result<Fix, CallError> {
        self.reset(row, hint)?;
        Ok(self.update_rows(&[row], &[position], &[0.0])?.at(row))
    }

    /// The latest fix of every row.
    pub fn fixes(&self) -> &Fixes {
        &self.fixes
    }

    /// The number of rows, vacant ones included.
    pub fn rows(&self) -> usize {
        self.roster.keys.len()
    }

    /// The number of cars.
    pub fn cars(&self) -> usize {
        self.roster.cars()
    }

    /// Whether each row has a car.
    pub fn active(&self) -> &[bool] {
        &self.roster.active
    }

    /// The key of each row; without meaning in a vacant one.
    pub fn keys(&self) -> &[u64] {
        &self.roster.keys
    }

    /// The group of each row; without meaning in a vacant one.
    pub fn groups(&self) -> &[u32] {
        &self.roster.groups
    }

    /// The row of the car with a key.
    pub fn row_of(&self, key: u64) -> Option<usize> {
        self.roster.row_of(key)
    }

    /// The track that the cars are on.
    pub fn track(&self) -> &Track {
        &self.track
    }

    /// The SIMD level and the threads in use.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The thresholds in use.
    pub fn rules(&self) -> &TrackingRules {
        &self.rules
    }

    /// A hash of every bit of every car's key and fix, in order of key. It is the same on every processor,
    /// SIMD level and thread count, and however the cars are arranged in rows.
    pub fn digest(&self) -> u64 {
        let mut digest = Digest::default();
        for row in self.roster.rows_by_key() {
            digest.add(self.roster.keys[row]);
            self.fixes.add_to(&mut digest, row);
        }
        digest.value()
    }

    fn check_tick(&self, positions: &Vectors<'_>, seconds: f64) -> Result<Seconds<'static>, CallError> {
        check_length("positions", self.rows(), positions.len())?;
        check_seconds(seconds).map(|()| Seconds { least: seconds, each: &[] })
    }

    fn tick(&mut self, positions: &Vectors<'_>, seconds: Seconds<'_>) {
        let Self { track, engine, rules, clearances, work, fixes, history, .. } = self;
        let columns = (fixes.columns.view(), history.view());
        engine.for_pieces(columns, PARALLEL_FROM, |first, columns| {
            tick_rows(track, engine, rules, clearances, work, columns, Batch { positions, first, seconds });
        });
    }

    fn scalar(&mut self) -> ScalarPath<'_, '_> {
        let resolver = Resolver::new(&self.track, self.rules.band, &self.engine);
        ScalarPath {
            resolver,
            rules: &self.rules,
            fixes: self.fixes.columns.view(),
            history: self.history.view(),
        }
    }

    fn await_lookup(&mut self, row: usize, last: LastFix) {
        let history = self.history.view();
        (history.last[row], history.guess[row]) = (last, NO_GUESS);
    }

    fn resize_columns(&mut self) {
        self.fixes.columns.resize(self.rows());
        self.history.resize(self.rows());
    }
}

impl CountsWork for Tracker {
    fn work(&self) -> Work {
        self.work.read()
    }
}

/// The row that [`Tracker::add`] will give.
pub fn next_row(tracker: &Tracker) -> usize {
    tracker.roster.next_row()
}

/// The cell of each row's last fix, with padding.
#[inline]
pub fn cells_of(tracker: &Tracker) -> &[i32] {
    tracker.history.cell.padded()
}

/// As [`Tracker::update`], for a binding that copies the fixes: `copy` gets each run of rows, with its padding,
/// while that is still in the cache. `copies` has one row per row.
pub fn update_and_copy<C: Split>(
    tracker: &mut Tracker,
    positions: Vectors<'_>,
    seconds: f64,
    copies: C,
    copy: impl Fn(&FixesMut<'_>, C) + Sync,
) -> Result<(), CallError> {
    let seconds = tracker.check_tick(&positions, seconds)?;
    let Tracker { track, engine, rules, clearances, work, fixes, history, .. } = tracker;
    let columns = ((fixes.columns.view(), history.view()), copies);
    engine.for_pieces(columns, PARALLEL_FROM, |start, mut rest| {
        for first in (start..start + rest.rows()).step_by(CACHED_ROWS) {
            let (mut fixes, history, copies);
            let rows = rest.rows().min(CACHED_ROWS);
            (((fixes, history), copies), rest) = rest.split_at(rows);
            let batch = Batch { positions: &positions, first, seconds };
            tick_rows(track, engine, rules, clearances, work, (fixes.reborrow(), history), batch);
            copy(&fixes, copies);
        }
    });
    Ok(())
}

fn tick_rows<'a>(
    track: &Track,
    engine: &Engine,
    rules: &TrackingRules,
    clearances: &Clearances,
    work: &WorkTotal,
    (fixes, history): (FixesMut<'a>, HistoryMut<'a>),
    batch: Batch<'_>,
) {
    let scalar = ScalarPath { resolver: Resolver::new(track, rules.band, engine), rules, fixes, history };
    engine.backend().run(Tick { scalar, work, batch, clearances });
}

fn unplaced(start: Option<f64>, hint: Hint) -> Result<LastFix, CallError> {
    let near = start.unwrap_or(0.0);
    check_range("the starting progress", "finite", near, near.is_finite())?;
    Ok(LastFix::Unplaced { hint: hint.known_s().or(start).map_or(hint, |s| hint.s(s)), near })
}

/// Refuses a time step that no tick can take.
pub fn check_seconds(seconds: f64) -> Result<(), CallError> {
    check_range("the time step", "finite and not negative", seconds, seconds >= 0.0 && seconds.is_finite())
}

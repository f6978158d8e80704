//! Positions to coordinates, with and without history.

use std::cell::OnceCell;

use trackspace::{Engine, Fixes, Locator, Track, Tracker};
use trackspace_spatial::internal::{CountsWork, last_fixes};

use crate::internal::constants::{TICK, WARM_UP_TICKS};
use crate::internal::stopwatch::{Checked, Pass, Stopwatch, for_each_tick};
use crate::internal::workload::Workload;

/// Cars so many that a tick finds nothing in the nearer caches, with or without a warm-up before it.
const KEPT_WARM_FROM: usize = 100_000;

/// Positions on a track, and a way to tell whether their coordinates are right.
pub trait Field {
    fn track(&self) -> &Track;
    fn ticks(&self) -> &[Vec<[f64; 3]>];
    /// `followed` says whether the cars had a history.
    fn check(&self, tick: usize, fixes: &Fixes, followed: bool) -> Checked;
}

impl Field for Workload {
    fn track(&self) -> &Track {
        &self.track
    }

    fn ticks(&self) -> &[Vec<[f64; 3]>] {
        &self.ticks
    }

    fn check(&self, tick: usize, fixes: &Fixes, _: bool) -> Checked {
        self.check(tick, fixes)
    }
}

/// A field whose cars are followed from tick to tick.
pub struct Followed<F> {
    field: F,
    /// A large field's tracker after the warm-up, which takes longer than all the timed ticks together.
    warm: OnceCell<Tracker>,
}

impl<F: Field> Followed<F> {
    pub fn new(field: F) -> Self {
        Self { field, warm: OnceCell::new() }
    }

    pub fn run(&self, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
        let (field, ticks) = (&self.field, self.field.ticks());
        let warm = self.warm.get().filter(|_| !watch.checks(0, ticks.len()));
        let skipped = warm.map_or(0, |_| std::mem::take(&mut watch.warm_up));
        let tracker = warm.cloned().unwrap_or_else(|| Tracker::new(field.track(), ticks[0].len()));
        let mut tracker = tracker.with_engine(engine.clone());
        watch.count(tracker.work());
        for_each_tick(&ticks[skipped..], |index, positions| {
            let tick = skipped + index;
            watch.stage("resolve", positions.len(), || Ok(tracker.update(positions, TICK).map(drop)?))?;
            watch.count(tracker.work());
            if tick + 1 == WARM_UP_TICKS && positions.len() >= KEPT_WARM_FROM {
                self.warm.get_or_init(|| tracker.clone());
            }
            if watch.checks(tick, ticks.len()) { field.check(tick, tracker.fixes(), true) } else { Ok(()) }
        })?;
        Ok(watch.finish(tracker.digest(), tracker))
    }
}

pub fn look_up(field: &impl Field, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
    let (ticks, mut locator) = (field.ticks(), Locator::new(field.track()).with_engine(engine.clone()));
    for_each_tick(ticks, |tick, positions| {
        watch.stage("lookup", positions.len(), || {
            locator.locate(positions);
            Ok(())
        })?;
        watch.count(locator.work());
        if watch.checks(tick, ticks.len()) { field.check(tick, last_fixes(&locator), false) } else { Ok(()) }
    })?;
    Ok(watch.finish(last_fixes(&locator).digest(), locator))
}

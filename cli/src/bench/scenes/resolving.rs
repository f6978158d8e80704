//! Positions to coordinates, with and without history.

use trackspace::{Engine, Fixes, Locator, Track, Tracker};

use crate::bench::stopwatch::{Checked, Pass, Stopwatch, for_each_tick};
use crate::bench::workload::{TICK, Workload};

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

pub fn follow(field: &impl Field, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
    let ticks = field.ticks();
    let mut tracker = Tracker::new(field.track(), ticks[0].len()).with_engine(engine.clone());
    for_each_tick(ticks, |tick, positions| {
        watch.stage("resolve", positions.len(), || Ok(tracker.update(positions, TICK).map(drop)?))?;
        watch.count(tracker.work());
        if watch.checks(tick, ticks.len()) { field.check(tick, tracker.fixes(), true) } else { Ok(()) }
    })?;
    Ok(watch.finish(tracker.digest(), tracker))
}

pub fn look_up(field: &impl Field, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
    let (ticks, mut locator) = (field.ticks(), Locator::new(field.track()).with_engine(engine.clone()));
    for_each_tick(ticks, |tick, positions| {
        watch.stage("lookup", positions.len(), || {
            locator.locate(positions);
            Ok(())
        })?;
        watch.count(locator.work());
        if watch.checks(tick, ticks.len()) { field.check(tick, locator.last_fixes(), false) } else { Ok(()) }
    })?;
    Ok(watch.finish(locator.last_fixes().digest(), locator))
}

//! Track coordinates for many races in one call.

use super::Shards;
use crate::batch::{PerThread, check_length};
use crate::tracker::check_seconds;
use crate::{CallError, Fixes, Tracker, Vectors};

/// Many [`Tracker`]s, each on its own track, that are updated in one call at nearly the cost per car of one large tracker.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_spatial::{Tracker, TrackerBatch};
/// let (oval, eight) = (Generator::new(TrackKind::Oval).build()?, Generator::new(TrackKind::Figure8).build()?);
/// let mut batch = TrackerBatch::new();
/// let [first, second] = [&oval, &eight].map(|track| batch.open(Tracker::new(track, 1)));
/// let fixes = batch.update(&[oval.place(10.0, 0.0, 0.0), eight.place(20.0, 0.0, 0.0)], 1.0 / 60.0)?;
/// assert!((fixes.s()[1] - 20.0).abs() < 1e-4);
/// assert_eq!(batch.cars().rows_of(second), Some(&[1][..]));
/// assert_eq!(batch.close(first)?.cars(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct TrackerBatch {
    shards: Shards<Tracker>,
    /// A shard's positions.
    positions: PerThread<Vec<[f64; 3]>>,
}

impl TrackerBatch {
    crate::batch_methods!(Tracker);

    /// As [`Tracker::update`], with one position per row of the batch. Those of paused races are ignored.
    ///
    /// # Errors
    /// If there is not one position per row, or the time step is negative or not finite.
    pub fn update<'a>(
        &mut self,
        positions: impl Into<Vectors<'a>>,
        seconds: f64,
    ) -> Result<&Fixes, CallError> {
        self.tick(&positions.into(), seconds)?;
        Ok(self.cars().fixes())
    }

    fn tick(&mut self, positions: &Vectors<'_>, seconds: f64) -> Result<(), CallError> {
        check_length("positions", self.cars().rows(), positions.len())?;
        check_seconds(seconds)?;
        self.shards.tick(&mut self.positions, |tracker, rows, buffer| {
            tracker.update(rows.gather(positions, buffer), seconds).expect("the call has been checked");
        });
        Ok(())
    }
}

//! What a batch needs of the type that holds its races.

use trackspace_core::internal::ColumnSet;

use super::Runs;
use crate::tracker::TrackerGroups;
use crate::{Engine, Tracker};

/// A tracker, a race or a simulation. One that stands `alone` has all its cars in group 0.
///
/// A race's `rows` are those in the shard of each of its own rows in turn, vacant ones included. The batch chooses them.
/// The cost of each method depends only on the race that it is about.
pub trait Shard: Clone + Send + Sync {
    /// Its columns over all cars of the batch, beside the fixes.
    type Results: ColumnSet;

    /// The tracker within.
    fn tracker(&self) -> &Tracker;

    /// Changes the SIMD level and the threads.
    fn set_engine(&mut self, engine: Engine);

    /// Whether a race on the same track can be one of this shard's groups.
    fn can_share(&self, alone: &Self) -> bool;

    /// A shard with no rows, which this race can share.
    fn empty_shard(&self) -> Self;

    /// Copies a race in. Its rows are vacant here, or follow the last.
    fn add_group(&mut self, group: u32, alone: &Self, rows: &[usize]);

    /// The race as it would be if it had always stood alone.
    fn copy_group(&self, group: u32, rows: &[usize]) -> Self;

    /// Leaves the race's rows vacant. Its group number may be used again before the next tick.
    fn remove_group(&mut self, group: u32, rows: &[usize]);

    /// Copies its results into the batch's columns. Those that it leaves out keep their blank values.
    fn write_results(&self, runs: &Runs<'_>, to: &<Self::Results as ColumnSet>::Shared<'_>);
}

impl Shard for Tracker {
    type Results = ();

    fn tracker(&self) -> &Tracker {
        self
    }

    fn set_engine(&mut self, engine: Engine) {
        self.replace_engine(engine);
    }

    fn can_share(&self, alone: &Self) -> bool {
        self.rules() == alone.rules()
    }

    fn empty_shard(&self) -> Self {
        self.without_cars()
    }

    fn add_group(&mut self, group: u32, alone: &Self, rows: &[usize]) {
        self.copy_in(group, alone, rows);
    }

    fn copy_group(&self, _: u32, rows: &[usize]) -> Self {
        self.copy_out(rows)
    }

    fn remove_group(&mut self, _: u32, rows: &[usize]) {
        self.vacate(rows);
    }

    fn write_results(&self, _: &Runs<'_>, (): &()) {}
}

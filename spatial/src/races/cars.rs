//! The cars of all races of a batch, whatever its kind.

use std::fmt;
use std::ops::Range;

use trackspace_core::Track;

use super::layout::{Layout, ShardRows};
use crate::{Engine, Fixes, Tracker};

/// The trackers within a batch's shards.
pub trait ShardList: Sync {
    fn slots(&self) -> usize;
    fn shard(&self, slot: usize) -> Option<(&Tracker, &ShardRows)>;
}

/// The cars of all races of a batch. Each has a **row** in the batch's columns, and stays there while its race is open.
#[derive(Clone, Copy)]
pub struct BatchCars<'a> {
    pub(super) engine: &'a Engine,
    pub(super) layout: &'a Layout,
    pub(super) fixes: &'a Fixes,
    pub(super) shards: &'a dyn ShardList,
}

impl<'a> BatchCars<'a> {
    /// The number of rows, vacant ones included.
    pub fn rows(&self) -> usize {
        self.layout.sources.len()
    }

    /// The latest fix of every row, each on its own race's track.
    pub fn fixes(&self) -> &'a Fixes {
        self.fixes
    }

    /// The numbers of the open races, from the lowest.
    pub fn races(&self) -> impl Iterator<Item = usize> + use<'a> {
        self.layout.races.iter().enumerate().filter_map(|(race, entry)| entry.as_ref().map(|_| race))
    }

    /// The batch's row for each of a race's own rows; `None` if it is not open.
    pub fn rows_of(&self, race: usize) -> Option<&'a [usize]> {
        self.layout.race(race).ok().map(|entry| &entry.rows[..])
    }

    /// The track of a race; `None` if it is not open.
    pub fn track(&self, race: usize) -> Option<&'a Track> {
        Some(self.shards.shard(self.layout.race(race).ok()?.shard)?.0.track())
    }

    /// Whether a race is open and paused.
    pub fn is_paused(&self, race: usize) -> bool {
        self.layout.race(race).is_ok_and(|entry| entry.is_paused)
    }

    /// The race of the car in a row; `None` if the row has no car.
    pub fn race_of(&self, row: usize) -> Option<usize> {
        self.car(row).map(|(tracker, rows, row)| rows.race(tracker.groups()[row]))
    }

    /// The key of the car in a row, which is unique within its race; `None` if the row has no car.
    pub fn key_of(&self, row: usize) -> Option<u64> {
        self.car(row).map(|(tracker, _, row)| tracker.keys()[row])
    }

    /// The SIMD level and the threads in use.
    pub fn engine(&self) -> &'a Engine {
        self.engine
    }

    fn car(&self, row: usize) -> Option<(&'a Tracker, &'a ShardRows, usize)> {
        let source = self.layout.sources.get(row)?;
        let (tracker, rows) = self.shards.shard(source.shard as usize)?;
        tracker.active()[source.row as usize].then_some((tracker, rows, source.row as usize))
    }
}

impl fmt::Debug for BatchCars<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("BatchCars").field("rows", &self.rows()).finish_non_exhaustive()
    }
}

/// How a question about all cars of a batch reaches each one's track and neighbours.
pub trait ShardAccess<'a> {
    /// One more than the highest number of a shard.
    fn slots(&self) -> usize;

    /// The tracker of a shard, paused or not, in which each race is a group.
    fn shard(&self, slot: usize) -> Option<(&'a Tracker, &'a ShardRows)>;

    /// Divides some of the batch's rows into runs that follow each other in one tracker, and gives the run's first row there.
    /// A row that no race has is a run of its own, with `None`.
    fn runs(&self, rows: Range<usize>) -> impl Iterator<Item = (Range<usize>, Option<(&'a Tracker, usize)>)>;
}

impl<'a> ShardAccess<'a> for BatchCars<'a> {
    fn slots(&self) -> usize {
        self.shards.slots()
    }

    fn shard(&self, slot: usize) -> Option<(&'a Tracker, &'a ShardRows)> {
        self.shards.shard(slot)
    }

    fn runs(&self, rows: Range<usize>) -> impl Iterator<Item = (Range<usize>, Option<(&'a Tracker, usize)>)> {
        let runs = self.layout.runs(rows);
        runs.map(|(run, first)| {
            (run, self.shard(first.shard as usize).map(|(tracker, _)| (tracker, first.row as usize)))
        })
    }
}

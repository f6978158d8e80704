//! Which rows of a batch belong to which race, and where in the shards they are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use trackspace_core::Axes;

use super::runs::{Run, list_runs};
use crate::batch::LoadVectors;
use crate::{CallError, Vectors};

const NONE: u32 = u32::MAX;

/// Hands out the lowest number that is not in use.
#[derive(Clone, Debug, Default)]
pub struct Numbering {
    free: BinaryHeap<Reverse<u32>>,
    end: usize,
}

impl Numbering {
    pub fn take(&mut self) -> usize {
        self.end += usize::from(self.free.is_empty());
        self.free.pop().map_or(self.end - 1, |Reverse(number)| number as usize)
    }

    pub fn give_back(&mut self, number: usize) {
        self.free.push(Reverse(number as u32));
    }

    pub fn in_use(&self) -> usize {
        self.end - self.free.len()
    }
}

/// Sets an item of a list, which may be the one after its last.
pub fn set_or_push<T>(list: &mut Vec<T>, index: usize, item: T) {
    match list.get_mut(index) {
        Some(slot) => *slot = item,
        None => list.push(item),
    }
}

/// Where a row of the batch is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    pub shard: u32,
    pub row: u32,
}

impl Source {
    pub const VACANT: Self = Self { shard: NONE, row: 0 };
}

/// An open race.
#[derive(Clone, Debug)]
pub struct RaceRows {
    /// The batch's row for each of its own.
    pub rows: Vec<usize>,
    pub shard: usize,
    /// `None` if it stands alone, as a shard of its own.
    pub group: Option<u32>,
    pub is_paused: bool,
}

/// From a shard's rows and groups to the batch's rows and races.
#[derive(Clone, Debug, Default)]
pub struct ShardRows {
    batch_rows: Vec<u32>,
    /// By group. A race that stands alone may have any groups, and is the only item.
    races: Vec<u32>,
    runs: Vec<Run>,
    free_rows: Numbering,
    free_groups: Numbering,
}

impl ShardRows {
    /// The batch's row, for a row that belongs to a race.
    #[inline]
    pub fn batch_row(&self, row: usize) -> usize {
        self.batch_rows[row] as usize
    }

    /// The race of a group.
    #[inline]
    pub fn race(&self, group: u32) -> usize {
        self.races[(group as usize).min(self.races.len() - 1)] as usize
    }

    /// The batch's row for each row in turn; `None` for one that no race has.
    #[inline]
    pub fn batch_rows(&self) -> impl ExactSizeIterator<Item = Option<usize>> + '_ {
        self.batch_rows.iter().map(|&row| (row != NONE).then_some(row as usize))
    }

    /// The shard's part of some vectors that have one per row of the batch, in the frame that they are local to.
    pub fn gather<'a>(&self, all: &Vectors<'_>, buffer: &'a mut Vec<[f64; 3]>) -> Vectors<'a> {
        buffer.clear();
        match all.as_triples() {
            Some(all) => buffer.extend(self.batch_rows().map(|row| row.map_or([0.0; 3], |row| all[row]))),
            None => buffer.extend(
                self.batch_rows().map(|row| row.map_or([0.0; 3], |row| all.get(row, Axes::ZUp).into())),
            ),
        }
        Vectors::interleaved(buffer.as_flattened(), if all.is_flat() { 2 } else { 3 }, 3)
    }

    /// No other shard has any of their rows of the batch.
    pub(super) fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub(super) fn rows_in_use(&self) -> usize {
        self.free_rows.in_use()
    }

    pub(super) fn is_unused(&self) -> bool {
        self.free_groups.in_use() == 0
    }

    /// Gives a race a group and rows, and tells the batch's rows where they are now.
    pub(super) fn add(&mut self, race: usize, entry: &RaceRows, sources: &mut [Source]) -> u32 {
        for &batch_row in &entry.rows {
            let row = self.free_rows.take();
            set_or_push(&mut self.batch_rows, row, batch_row as u32);
            sources[batch_row] = Source { shard: entry.shard as u32, row: row as u32 };
        }
        let group = self.free_groups.take();
        set_or_push(&mut self.races, group, race as u32);
        list_runs(&self.batch_rows, NONE, &mut self.runs);
        group as u32
    }

    pub(super) fn remove(&mut self, group: u32, rows: &[usize]) {
        for &row in rows {
            self.batch_rows[row] = NONE;
            self.free_rows.give_back(row);
        }
        self.free_groups.give_back(group as usize);
        list_runs(&self.batch_rows, NONE, &mut self.runs);
    }
}

/// The rows and races of a batch.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// By row of the batch.
    pub sources: Vec<Source>,
    /// By number; `None` if it is closed.
    pub races: Vec<Option<RaceRows>>,
    pub free_rows: Numbering,
    pub free_races: Numbering,
}

impl Layout {
    pub fn race(&self, race: usize) -> Result<&RaceRows, CallError> {
        self.races.get(race).and_then(Option::as_ref).ok_or(CallError::NoSuchRace(race))
    }

    /// The rows of a race in its shard.
    pub fn shard_rows(&self, race: &RaceRows) -> Vec<usize> {
        race.rows.iter().map(|&row| self.sources[row].row as usize).collect()
    }

    /// Divides some rows into runs. Gives each one's rows and its first source. Each vacant row is a run of its own.
    #[inline]
    pub fn runs(&self, rows: Range<usize>) -> impl Iterator<Item = (Range<usize>, Source)> + '_ {
        let follows = |before: &Source, after: &Source| *after == Source { row: before.row + 1, ..*before };
        self.sources[rows.clone()].chunk_by(follows).scan(rows.start, |first, run| {
            *first += run.len();
            Some((*first - run.len()..*first, run[0]))
        })
    }
}

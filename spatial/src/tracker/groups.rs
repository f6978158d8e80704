//! Moves the cars of one race between a tracker of their own and one that they share with other races.

use super::{History, Roster, Tracker};
use crate::resolve::WorkTotal;
use crate::{Engine, Fixes};

/// In a shared tracker, keys are unique only within a group and the batch hands out the rows. So cars cannot be added
/// to it, removed from it or found by key.
pub trait TrackerGroups {
    fn replace_engine(&mut self, engine: Engine);

    /// One with the same track, engine and rules.
    fn without_cars(&self) -> Self;

    /// Puts each row of `alone` in the row given for it.
    fn copy_in(&mut self, group: u32, alone: &Self, rows: &[usize]);

    /// A tracker of these rows alone, in group 0.
    fn copy_out(&self, rows: &[usize]) -> Self;

    fn vacate(&mut self, rows: &[usize]);
}

impl TrackerGroups for Tracker {
    fn replace_engine(&mut self, engine: Engine) {
        self.engine = engine;
    }

    fn without_cars(&self) -> Self {
        Self {
            track: self.track.clone(),
            engine: self.engine.clone(),
            rules: self.rules,
            clearances: self.clearances.clone(),
            fixes: Fixes::new(self.track.length()),
            history: History::default(),
            roster: Roster::default(),
            work: WorkTotal::default(),
        }
    }

    fn copy_in(&mut self, group: u32, alone: &Self, rows: &[usize]) {
        for (own, &row) in rows.iter().enumerate() {
            self.roster.set_row(row, alone.keys()[own], group, alone.active()[own]);
        }
        self.copy_columns(alone, rows.iter().copied().zip(0..));
    }

    fn copy_out(&self, rows: &[usize]) -> Self {
        let mut alone = self.without_cars();
        alone.roster.reserve(rows.len());
        for &row in rows {
            alone.roster.push(self.keys()[row], 0, self.active()[row]).expect("a group's keys are unique");
        }
        alone.copy_columns(self, rows.iter().copied().enumerate());
        alone
    }

    fn vacate(&mut self, rows: &[usize]) {
        let (mut fixes, mut history) = (self.fixes.columns.view(), self.history.view());
        for &row in rows {
            self.roster.set_row(row, 0, 0, false);
            fixes.blank(row);
            history.blank(row);
        }
    }
}

impl Tracker {
    /// For pairs of a row here and one of the source.
    fn copy_columns(&mut self, source: &Self, rows: impl Iterator<Item = (usize, usize)>) {
        self.resize_columns();
        let (mut fixes, mut history) = (self.fixes.columns.view(), self.history.view());
        for (row, source_row) in rows {
            fixes.copy_row(row, &source.fixes.columns, source_row);
            history.copy_row(row, &source.history, source_row);
        }
    }
}

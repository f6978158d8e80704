//! A set of cells that lie in a few runs.

use std::ops::RangeInclusive;

/// Cells, as runs that may overlap.
#[derive(Debug, Default)]
pub struct CellSet(Vec<RangeInclusive<usize>>);

impl CellSet {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    pub fn contains(&self, cell: usize) -> bool {
        self.0.iter().any(|run| run.contains(&cell))
    }

    /// It lengthens a run if it can.
    #[inline(always)]
    pub fn insert(&mut self, cell: usize) {
        match self.0.iter_mut().find(|run| *run.start() == cell + 1 || run.end() + 1 == cell) {
            Some(run) => *run = cell.min(*run.start())..=cell.max(*run.end()),
            None => self.add_run(cell..=cell),
        }
    }

    #[inline(always)]
    pub fn add_run(&mut self, run: RangeInclusive<usize>) {
        self.0.push(run);
    }

    /// Empties the other.
    pub fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }

    /// A cell may come more than once.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().cloned().flatten()
    }
}

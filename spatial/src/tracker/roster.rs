//! Which car is in which row.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashTable;
use trackspace_core::internal::mix;

use crate::CallError;

/// Keys, groups and the active mask, with the rows that are free again.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub keys: Vec<u64>,
    pub groups: Vec<u32>,
    pub active: Vec<bool>,
    /// The rows of the cars whose key is not their row. Keys are not stored twice.
    renamed: HashTable<u32>,
    free: BinaryHeap<Reverse<u32>>,
    cars: usize,
}

impl Roster {
    /// Cars in group 0 whose keys are their rows.
    pub fn numbered(cars: usize) -> Self {
        Self {
            keys: (0..cars as u64).collect(),
            groups: vec![0; cars],
            active: vec![true; cars],
            cars,
            ..Self::default()
        }
    }

    pub fn cars(&self) -> usize {
        self.cars
    }

    pub fn reserve(&mut self, more_rows: usize) {
        self.keys.reserve_exact(more_rows);
        self.groups.reserve_exact(more_rows);
        self.active.reserve_exact(more_rows);
    }

    pub fn check(&self, row: usize) -> Result<(), CallError> {
        if self.active.get(row) == Some(&true) { Ok(()) } else { Err(CallError::NoSuchCar(row)) }
    }

    pub fn row_of(&self, key: u64) -> Option<usize> {
        let own_row =
            usize::try_from(key).ok().filter(|&row| self.check(row).is_ok() && self.keys[row] == key);
        own_row.or_else(|| {
            self.renamed.find(mix(key), |&row| self.keys[row as usize] == key).map(|&row| row as usize)
        })
    }

    /// The lowest free row, or a new one.
    pub fn next_row(&self) -> usize {
        self.free.peek().map_or(self.keys.len(), |&Reverse(row)| row as usize)
    }

    pub fn add(&mut self, key: u64, group: u32) -> Result<usize, CallError> {
        if self.row_of(key).is_some() {
            return Err(CallError::DuplicateKey(key));
        }
        let row = self.next_row();
        self.free.pop();
        self.set_row(row, key, group, true);
        if key != row as u64 {
            self.renamed.insert_unique(mix(key), row as u32, |&row| mix(self.keys[row as usize]));
        }
        Ok(row)
    }

    /// Writes a row, which may follow the last, and leaves the index of keys and the free rows as they are.
    pub fn set_row(&mut self, row: usize, key: u64, group: u32, active: bool) {
        let rows = self.keys.len().max(row + 1);
        self.keys.resize(rows, 0);
        self.groups.resize(rows, 0);
        self.active.resize(rows, false);
        self.cars = self.cars + usize::from(active) - usize::from(self.active[row]);
        (self.keys[row], self.groups[row], self.active[row]) = (key, group, active);
    }

    pub fn remove(&mut self, row: usize) -> Result<(), CallError> {
        self.check(row)?;
        if let Ok(entry) = self.renamed.find_entry(mix(self.keys[row]), |&other| other as usize == row) {
            entry.remove();
        }
        (self.active[row], self.cars) = (false, self.cars - 1);
        self.free.push(Reverse(row as u32));
        Ok(())
    }

    /// Adds a last row, as it was saved. `None` if its key is taken.
    pub fn push(&mut self, key: u64, group: u32, active: bool) -> Option<()> {
        let free = std::mem::take(&mut self.free);
        let added = if active { self.add(key, group).ok().map(drop) } else { Some(()) };
        self.free = free;
        if !active {
            self.free.push(Reverse(self.keys.len() as u32));
            self.set_row(self.keys.len(), key, group, false);
        }
        added
    }

    /// Like `clone_from`, but it reuses the memory of every part.
    pub fn copy_from(&mut self, source: &Self) {
        self.keys.clone_from(&source.keys);
        self.groups.clone_from(&source.groups);
        self.active.clone_from(&source.active);
        self.free.clone_from(&source.free);
        self.cars = source.cars;
        if !(self.renamed.is_empty() && source.renamed.is_empty()) {
            self.renamed.clear();
            for &row in &source.renamed {
                self.renamed
                    .insert_unique(mix(self.keys[row as usize]), row, |&row| mix(self.keys[row as usize]));
            }
        }
    }

    /// The rows that have a car, in order of key.
    pub fn rows_by_key(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.keys.len()).filter(|&row| self.active[row]).collect();
        rows.sort_unstable_by_key(|&row| self.keys[row]);
        rows
    }
}

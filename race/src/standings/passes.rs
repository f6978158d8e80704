//! Which cars changed places in an update.

use trackspace_spatial::internal::{Entry, Order, Pass};

/// If a race has too many passes to list in linear time, each car is credited only with the one now behind it.
#[derive(Clone, Debug, Default)]
pub struct Passes {
    /// In no particular order.
    pub list: Vec<Pass>,
    /// Each group is a race of its own, whose passes must not depend on how many the others have.
    pub budget_by_group: bool,
    /// Working memory.
    rows: Vec<u32>,
}

impl Passes {
    /// Makes room for a usual tick of so many cars.
    pub fn reserve(&mut self, cars: usize) {
        self.list.reserve((cars + Order::most_passes(0)).saturating_sub(self.list.len()));
    }

    /// `is_complete` says whether the list holds all passes. The places are still those from before the update.
    pub(super) fn keep_within_budget(&mut self, is_complete: bool, entries: &[Entry], places: &[u32]) {
        if !self.budget_by_group {
            if !is_complete {
                self.add_neighbours(entries, places);
            }
        } else if !is_complete || self.a_group_may_be_over_budget(entries) {
            self.list.clear();
            for group in entries.chunk_by(|a, b| a.group == b.group) {
                let first = self.list.len();
                if !self.add_all(group, places) {
                    self.list.truncate(first);
                    self.add_neighbours(group, places);
                }
            }
        }
    }

    /// A group of n cars has at most n (n - 1) / 2 passes, which is within its budget up to some 30 cars.
    fn a_group_may_be_over_budget(&self, entries: &[Entry]) -> bool {
        const SMALL_GROUP: usize = 32;
        const { assert!(SMALL_GROUP * (SMALL_GROUP - 1) / 2 <= Order::most_passes(SMALL_GROUP)) };
        let has_large_group =
            || entries.windows(SMALL_GROUP + 1).any(|cars| cars[0].group == cars[SMALL_GROUP].group);
        self.list.len() > Order::most_passes(SMALL_GROUP) && has_large_group()
    }

    /// Sorts a group back into its old order by insertion. Gives false if that takes too many swaps.
    fn add_all(&mut self, group: &[Entry], places: &[u32]) -> bool {
        let (rows, most) = (&mut self.rows, self.list.len() + Order::most_passes(group.len()));
        rows.clear();
        for passed in group.iter().map(|entry| entry.row).filter(|&row| places[row as usize] > 0) {
            let was_behind = |row: &&u32| places[**row as usize] > places[passed as usize];
            let slot = rows.len() - rows.iter().rev().take_while(was_behind).count();
            self.list.extend(rows[slot..].iter().map(|&passer| Pass { passer, passed }));
            rows.insert(slot, passed);
            if self.list.len() > most {
                return false;
            }
        }
        true
    }

    fn add_neighbours(&mut self, entries: &[Entry], places: &[u32]) {
        let has_passed = |pair: &&[Entry]| {
            let [now_ahead, now_behind] = [pair[0], pair[1]].map(|entry| places[entry.row as usize]);
            pair[0].group == pair[1].group && (1..now_ahead).contains(&now_behind)
        };
        let pass = |pair: &[Entry]| Pass { passer: pair[0].row, passed: pair[1].row };
        self.list.extend(entries.windows(2).filter(has_passed).map(pass));
    }

    /// Where cars were moved one after the other, two may have swapped and swapped back.
    pub(super) fn drop_undone(&mut self) {
        let pair = |pass: &Pass| (pass.passer.min(pass.passed), pass.passer.max(pass.passed));
        self.list.sort_unstable_by_key(pair);
        let mut kept: usize = 0;
        for index in 0..self.list.len() {
            if kept > 0 && pair(&self.list[kept - 1]) == pair(&self.list[index]) {
                kept -= 1;
            } else {
                self.list[kept] = self.list[index];
                kept += 1;
            }
        }
        self.list.truncate(kept);
    }
}

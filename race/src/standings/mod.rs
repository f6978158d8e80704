//! The race order, with each car's place, the passes that changed it, and the gaps in it.

mod gaps;
mod overtakes;
mod passes;
mod rank;

use trackspace_spatial::Engine;
use trackspace_spatial::internal::{Entry, Order, Ranking};

pub use gaps::{Gap, Gaps, record_past};
pub use overtakes::{is_overtake, overtake_of, passing_time};
pub use passes::Passes;
pub use rank::{ByResult, running_rank};

#[derive(Clone, Debug, Default)]
pub struct Standings {
    order: Order,
    /// For each row, its place in its group from 1; 0 if it has none or is marked.
    places: Vec<u32>,
}

impl Standings {
    pub fn resize(&mut self, rows: usize) {
        self.places.resize(rows, 0);
        self.order.grow(rows);
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.order.clone_from(&source.order);
        self.places.clone_from(&source.places);
    }

    pub fn places(&self) -> &[u32] {
        &self.places
    }

    /// A group's cars, first to last.
    pub fn entries(&self, group: u32) -> &[Entry] {
        &self.order.entries()[self.order.range(group, 0..=u64::MAX)]
    }

    /// Says that a car has come, gone or jumped. The next update finds its place afresh, and it passes nobody.
    pub fn mark(&mut self, row: usize) {
        self.order.mark(row);
        self.places[row] = 0;
    }

    pub fn marked(&self) -> impl Iterator<Item = usize> + '_ {
        self.order.marked().iter().map(|&row| row as usize)
    }

    /// Ranks all cars. It replaces the list of passes, if there is one.
    pub fn update(
        &mut self,
        engine: &Engine,
        keys: &[u64],
        ranking: &impl Ranking,
        mut passes: Option<&mut Passes>,
    ) {
        let is_complete =
            self.order.update(engine, keys, ranking, passes.as_mut().map(|passes| &mut passes.list));
        if let Some(passes) = passes {
            passes.keep_within_budget(is_complete, self.order.entries(), &self.places);
        }
        self.order.write_places(engine, &mut self.places);
    }

    /// Ranks only the cars that have `moved` or `jumped`, the latter in order of row. If that would not be quicker
    /// than [`Self::update`], it changes nothing and gives false.
    pub fn update_rows(
        &mut self,
        keys: &[u64],
        ranking: &ByResult<'_>,
        (moved, jumped): (&[usize], &[u32]),
        passes: &mut Passes,
    ) -> bool {
        let rows = moved.iter().copied().chain(jumped.iter().map(|&row| row as usize));
        let index_of = |order: &Order, row: usize, place: u32| {
            order.range(ranking.tracker.groups()[row], 0..=0).start + place as usize - 1
        };
        let has_jumped = |row: u32| jumped.binary_search(&row).is_ok();
        passes.list.clear();
        let is_done = jumped.iter().all(|&row| self.places[row as usize] > 0)
            && self.order.update_rows(keys, ranking, rows, &mut self.places, index_of, |pass| {
                passes.list.extend((!has_jumped(pass.passer) && !has_jumped(pass.passed)).then_some(pass));
            });
        passes.drop_undone();
        is_done
    }
}

//! An order of cars that is kept up from tick to tick.
//!
//! Cars that drove change places with a few neighbours, which an insertion sort finds in linear time. Cars
//! that jumped, came or went are taken out, sorted apart and merged in. If the whole field reorders, it is sorted
//! afresh. The result depends only on the present ranks, so neither on earlier ticks nor on the threads.

use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicUsize, Ordering};

use trackspace_core::internal::make_room;

use super::Entry;
use super::runs::{Merging, RUN, Run, RunsMut, deal_arrivals, join_runs, sort_run};
use crate::Engine;
use crate::batch::{Dispatch, Division, Indices, PerThread, Scatter};

/// Swaps per car after which sorting afresh is quicker, and the swaps that even the smallest order may make.
const SWAPS_PER_CAR: usize = 8;
const SPARE_SWAPS: usize = 256;
/// Cars from which it pays to wake threads.
const PARALLEL_FROM: usize = 16_384;

/// What an order is by.
pub trait Ranking: Sync {
    /// A change of rank beyond this is taken for a jump. A car that jumps passes nobody.
    const JUMP: u64 = u64::MAX;

    /// The entry of a row that was [marked](Order::mark), or `None` if it has no place in the order.
    fn entry(&self, row: usize) -> Option<Entry>;

    /// The present rank of any other entry.
    fn rank(&self, entry: &Entry) -> u64;
}

/// One car that is now before another that it was after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "they are the cars' rows")]
pub struct Pass {
    pub passer: u32,
    pub passed: u32,
}

/// What one thread found in its runs.
#[derive(Debug, Default)]
struct Found {
    jumped: Vec<Entry>,
    passes: Vec<Pass>,
}

/// Cars in order.
#[derive(Debug, Default)]
pub struct Order {
    entries: Vec<Entry>,
    /// The rows that were marked since the last update, as a list and by row.
    marked: Vec<u32>,
    is_marked: Vec<bool>,
    /// The rest is working memory.
    runs: Vec<Run>,
    arrivals: Vec<Entry>,
    merged: Vec<Entry>,
    found: PerThread<Found>,
}

impl Clone for Order {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.entries.clone_from(&source.entries);
        self.marked.clone_from(&source.marked);
        self.is_marked.clone_from(&source.is_marked);
    }
}

impl Order {
    /// The cars, first to last, as of the last update.
    #[inline]
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The indices of one group's entries whose ranks lie in a range.
    pub fn range(&self, group: u32, ranks: RangeInclusive<u64>) -> Range<usize> {
        let [low, high] =
            [*ranks.start(), *ranks.end()].map(|rank| Entry { rank, group, row: 0 }.group_and_rank());
        self.entries.partition_point(|entry| entry.group_and_rank() < low)
            ..self.entries.partition_point(|entry| entry.group_and_rank() <= high)
    }

    /// Allows rows below this number, and makes room for them, so that no update on one thread allocates.
    pub fn grow(&mut self, rows: usize) {
        self.is_marked.resize(rows.max(self.is_marked.len()), false);
        make_room(&mut self.marked, rows);
        make_room(&mut self.runs, rows.div_ceil(RUN).max(1));
        for list in [&mut self.entries, &mut self.arrivals, &mut self.merged, &mut self.found.first().jumped]
        {
            make_room(list, rows);
        }
    }

    /// Says that a row has come, gone, changed its group or jumped. The next update asks for its entry afresh.
    #[inline]
    pub fn mark(&mut self, row: usize) {
        if !std::mem::replace(&mut self.is_marked[row], true) {
            self.marked.push(row as u32);
        }
    }

    /// The rows that were marked since the last update.
    pub fn marked(&self) -> &[u32] {
        &self.marked
    }

    /// The most passes that an update of this many cars lists.
    pub const fn most_passes(cars: usize) -> usize {
        SWAPS_PER_CAR * cars + SPARE_SWAPS
    }

    /// Brings the order up to date where only a few rows have new ranks, in time linear in the places that they
    /// move. `numbers` are the rows' places or indices, which it keeps up, and `index_of` finds a row's entry by its
    /// number. `swapped` hears of each swap; two of the rows may swap and swap back.
    ///
    /// It changes nothing and gives false if any row is marked, or a whole update is quicker.
    pub fn update_rows(
        &mut self,
        keys: &[u64],
        ranking: &impl Ranking,
        rows: impl Iterator<Item = usize> + Clone,
        numbers: &mut [u32],
        index_of: impl Fn(&Self, usize, u32) -> usize,
        mut swapped: impl FnMut(Pass),
    ) -> bool {
        // Looking a row up costs about as much as this many swaps.
        const LOOKUP: usize = 8;
        let mut budget = self.entries.len() + SPARE_SWAPS;
        let fits = |row: usize| {
            let Some(entry) = ranking.entry(row) else { return true };
            let (before, after) = self.entries.split_at(index_of(self, row, numbers[row]));
            let ahead = before.iter().rev().take(budget).take_while(|other| entry.precedes(other, keys));
            let back = after[1..].iter().take(budget).take_while(|other| other.precedes(&entry, keys));
            budget.checked_sub(LOOKUP + ahead.count() + back.count()).map(|left| budget = left).is_some()
        };
        if !(self.marked.is_empty() && rows.clone().all(fits)) {
            return false;
        }
        for entry in rows.filter_map(|row| ranking.entry(row)) {
            let mut index = index_of(self, entry.row as usize, numbers[entry.row as usize]);
            self.entries[index] = entry;
            let mut swap_with_next = |entries: &mut [Entry], first: usize| {
                let Some([passed, passer]) = entries.get_mut(first..first + 2) else { return false };
                let swaps = passer.precedes(passed, keys);
                if swaps {
                    swapped(Pass { passer: passer.row, passed: passed.row });
                    numbers.swap(passer.row as usize, passed.row as usize);
                    std::mem::swap(passer, passed);
                }
                swaps
            };
            while index > 0 && swap_with_next(&mut self.entries, index - 1) {
                index -= 1;
            }
            while swap_with_next(&mut self.entries, index) {
                index += 1;
            }
        }
        true
    }

    /// Brings the order up to date, in time linear in the cars.
    ///
    /// `passes` is replaced, in no particular order, with those among the cars that were not marked and did not
    /// jump. The result is false if there were too many to list; the list is then empty.
    #[inline]
    pub fn update(
        &mut self,
        engine: &Engine,
        keys: &[u64],
        ranking: &impl Ranking,
        mut passes: Option<&mut Vec<Pass>>,
    ) -> bool {
        self.arrivals.clear();
        self.arrivals.extend(self.marked.iter().filter_map(|&row| ranking.entry(row as usize)));
        let limit = Self::most_passes(self.entries.len() + self.arrivals.len());
        // The calling thread's passes go straight into the caller's list, which has the room for them.
        let mut exchange_passes = |found: &mut Found| {
            passes.iter_mut().for_each(|passes| std::mem::swap(*passes, &mut found.passes));
            passes.is_some()
        };
        let wants_passes = exchange_passes(self.found.first());
        self.found.each().for_each(|found| found.passes.clear());
        let mut swaps = self.sort_runs(engine, keys, ranking, limit, wants_passes);
        exchange_passes(self.found.first());
        for found in self.found.each() {
            self.arrivals.append(&mut found.jumped);
            passes.iter_mut().for_each(|passes| passes.append(&mut found.passes));
        }
        if swaps <= limit {
            swaps += join_runs(&mut self.entries, &self.runs, keys, limit - swaps, |passer, passed| {
                passes
                    .iter_mut()
                    .for_each(|passes| passes.push(Pass { passer: passer.row, passed: passed.row }));
            });
        }
        self.marked.drain(..).for_each(|row| self.is_marked[row as usize] = false);
        if swaps > limit {
            self.take_all_as_arrivals();
        }
        self.merge_arrivals(engine, keys);
        let is_complete = swaps <= Self::most_passes(self.entries.len());
        passes.filter(|_| !is_complete).into_iter().for_each(Vec::clear);
        is_complete
    }

    /// Writes for each row in the order its index in [`Self::entries`].
    pub fn write_indices(&self, engine: &Engine, indices: &mut [u32]) {
        let indices = Scatter::new(indices);
        engine.for_pieces(Indices(0..self.entries.len()), PARALLEL_FROM, |first, Indices(range)| {
            let entries = self.entries[range].iter().zip(first as u32..);
            entries.for_each(|(entry, index)| indices.set(entry.row as usize, index));
        });
    }

    /// Writes for each row in the order its place in its group, from 1.
    pub fn write_places(&self, engine: &Engine, places: &mut [u32]) {
        let places = Scatter::new(places);
        engine.for_pieces(Indices(0..self.entries.len()), PARALLEL_FROM, |first, Indices(range)| {
            let mut group = self.entries.get(first).map_or(0, |entry| entry.group);
            let mut place =
                (first - self.entries[..first].partition_point(|entry| entry.group < group)) as u32;
            for entry in &self.entries[range] {
                (place, group) = (if entry.group == group { place + 1 } else { 1 }, entry.group);
                places.set(entry.row as usize, place);
            }
        });
    }

    /// Gives the entries their new ranks, takes out those that are marked or jumped, and sorts each run. Gives
    /// the number of swaps, and leaves runs unsorted once that is over the limit.
    #[inline]
    fn sort_runs<R: Ranking>(
        &mut self,
        engine: &Engine,
        keys: &[u64],
        ranking: &R,
        limit: usize,
        wants_passes: bool,
    ) -> usize {
        let Self { entries, marked, is_marked, runs, found, .. } = self;
        runs.clear();
        runs.resize(entries.len().div_ceil(RUN).max(1), Run::default());
        let (all_swaps, is_marked) =
            (AtomicUsize::new(0), if marked.is_empty() { &[] } else { &is_marked[..] });
        let division = Division::items(PARALLEL_FROM / RUN);
        engine.divide(RunsMut { runs, entries }, division, found, |_, piece, found| {
            let (mut swaps, allowed) = (0, limit.checked_sub(all_swaps.load(Ordering::Relaxed)));
            for (run, entries) in piece.runs.iter_mut().zip(piece.entries.chunks_mut(RUN)) {
                run.len = rerank(entries, ranking, is_marked, &mut found.jumped);
                if allowed.is_some_and(|allowed| swaps <= allowed) {
                    swaps += sort_run(&mut entries[..run.len], keys, |passer, passed| {
                        found
                            .passes
                            .extend(wants_passes.then_some(Pass { passer: passer.row, passed: passed.row }));
                    });
                }
            }
            all_swaps.fetch_add(swaps, Ordering::Relaxed);
        });
        all_swaps.into_inner()
    }

    #[cold]
    fn take_all_as_arrivals(&mut self) {
        for (run, entries) in self.runs.iter_mut().zip(self.entries.chunks(RUN)) {
            self.arrivals.extend_from_slice(&entries[..std::mem::take(&mut run.len)]);
        }
    }

    fn merge_arrivals(&mut self, engine: &Engine, keys: &[u64]) {
        let Self { entries, runs, arrivals, merged, .. } = self;
        let kept: usize = runs.iter().map(|run| run.len).sum();
        if arrivals.is_empty() && kept == entries.len() {
            return;
        }
        arrivals.sort_unstable_by(|a, b| a.compare(b, keys));
        deal_arrivals(entries, runs, arrivals, keys);
        merged.resize(kept + arrivals.len(), Entry::default());
        let division = Division::items(PARALLEL_FROM / RUN);
        engine.divide(
            Merging { runs, merged },
            division,
            &mut PerThread::default(),
            |first, piece, _: &mut ()| {
                piece.merge(&entries[first * RUN..], arrivals, keys);
            },
        );
        std::mem::swap(entries, merged);
    }
}

/// Moves the entries that stay to the front, with their new ranks, and gives their number. Reading the ranks in a
/// loop of their own lets the processor fetch many at once.
#[inline(always)]
fn rerank<R: Ranking>(
    entries: &mut [Entry],
    ranking: &R,
    is_marked: &[bool],
    jumped: &mut Vec<Entry>,
) -> usize {
    let mut kept = 0;
    for index in 0..entries.len() {
        let old = entries[index];
        if is_marked.get(old.row as usize) == Some(&true) {
            continue;
        }
        let new = Entry { rank: ranking.rank(&old), ..old };
        if new.rank.abs_diff(old.rank) > R::JUMP {
            jumped.push(new);
        } else {
            entries[kept] = new;
            kept += 1;
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use trackspace_core::internal::Random;

    use super::*;

    struct Given<'a>(&'a [Option<Entry>]);

    impl Ranking for Given<'_> {
        fn entry(&self, row: usize) -> Option<Entry> {
            self.0[row]
        }

        fn rank(&self, entry: &Entry) -> u64 {
            self.0[entry.row as usize].unwrap().rank
        }
    }

    /// Among the cars that were fewer than `reach` places apart.
    fn passes_by_brute_force(
        before: &[Entry],
        now: &[Option<Entry>],
        keys: &[u64],
        reach: usize,
    ) -> Vec<Pass> {
        let pairs = (0..before.len()).flat_map(|a| (a + 1..before.len().min(a + reach)).map(move |b| (a, b)));
        let entry = |index: usize| now[before[index].row as usize].unwrap();
        let swapped = pairs.filter(|&(a, b)| entry(b).precedes(&entry(a), keys));
        let mut passes: Vec<_> =
            swapped.map(|(a, b)| Pass { passer: before[b].row, passed: before[a].row }).collect();
        passes.sort_unstable();
        passes
    }

    #[test]
    fn it_equals_a_fresh_sort_with_churn_ties_and_shuffles_on_any_threads() {
        for (rows, threads) in [(1, 1), (700, 1), (20_000, 1), (20_000, 5)] {
            let (engine, mut random) = (Engine::new().with_threads(threads).unwrap(), Random::new(7, 0));
            let keys: Vec<u64> = (0..rows).map(|_| random.word()).collect();
            let (mut order, mut cars, mut passes) = (Order::default(), vec![None::<Entry>; rows], Vec::new());
            order.grow(rows);
            for tick in 0..12 {
                let (is_shuffled, mut stayed) = (tick == 5, order.entries().to_vec());
                // On one tick whole runs empty.
                let emptied = if tick == 8 { 0..rows as u64 / 3 } else { 0..0 };
                for (row, car) in cars.iter_mut().enumerate() {
                    let (rank, group) = (random.below(rows) as u64, random.below(3) as u32);
                    if tick == 0 || (tick % 3 > 0 && random.below(50) == 0) {
                        *car = (random.below(9) > 0).then_some(Entry { rank, group, row: row as u32 });
                        order.mark(row);
                    } else if car.take_if(|car| emptied.contains(&car.rank)).is_some() {
                        order.mark(row);
                    } else if let Some(car) = car {
                        car.rank = if is_shuffled { rank } else { car.rank + random.below(12) as u64 };
                    }
                }
                stayed.retain(|entry| !order.is_marked[entry.row as usize]);
                let is_complete = order.update(&engine, &keys, &Given(&cars), Some(&mut passes));
                let mut expected: Vec<Entry> = cars.iter().flatten().copied().collect();
                expected.sort_by_key(|entry| (entry.group, entry.rank, keys[entry.row as usize]));
                assert!(order.entries() == expected && is_complete == (!is_shuffled || rows == 1));
                passes.sort_unstable();
                let reach = if is_complete { 40 } else { 0 };
                assert!(passes == passes_by_brute_force(&stayed, &cars, &keys, reach));

                let mut places = vec![0; rows];
                order.write_places(&engine, &mut places);
                for group in expected.chunk_by(|a, b| a.group == b.group) {
                    assert!(group.iter().zip(1..).all(|(entry, place)| places[entry.row as usize] == place));
                }
            }
        }
    }
}

//! The races of a batch, as shards: opening, merging, changing and ticking them.

use std::collections::HashMap;

use trackspace_core::internal::{ColumnSet, Model, TrackModel};

use super::Shard;
use super::cars::{BatchCars, ShardList};
use super::layout::{Layout, Numbering, RaceRows, ShardRows, Source, set_or_push};
use super::runs::{Run, Runs};
use crate::batch::{Chosen, Dispatch, Division, FixColumns, Indices, PerThread};
use crate::{CallError, Engine, Fixes, Tracker};

/// The most rows of a shared shard: enough to repay a tick's fixed costs, and few enough that a tick's data stays in a
/// core's own cache and that many cores get work. A race with over half as many gains nothing by sharing.
const SHARED_ROWS: usize = 256;
/// A race with this many rows is divided among the threads itself.
const LARGE_ROWS: usize = 8192;
/// The shards that are asked whether they can take a race, before it gets a new one.
const MOST_ASKED: usize = 16;
/// Rows from which it pays to wake threads.
const PARALLEL_FROM: usize = 2048;
/// The runs of a large race from which that pays.
const RUNS: Division = Division::items(8);

#[derive(Clone, Debug)]
struct Slot<S> {
    shard: S,
    rows: ShardRows,
    is_paused: bool,
}

impl<S: Shard> Slot<S> {
    fn is_large(&self) -> bool {
        self.shard.tracker().rows() >= LARGE_ROWS
    }
}

/// What each kind of batch is made of.
#[derive(Clone, Debug)]
pub struct Shards<S: Shard> {
    engine: Engine,
    layout: Layout,
    /// Boxed, because every race has a slot until it is merged, and most stay empty after that.
    slots: Vec<Option<Box<Slot<S>>>>,
    free_slots: Numbering,
    /// By the address of their track, the shared shards that may have room. The likeliest is last.
    with_room: HashMap<usize, Vec<usize>>,
    /// Races that have stood alone since the last tick.
    unmerged: Vec<usize>,
    /// The slots that threads share in this tick.
    small: Vec<usize>,
    fixes: Fixes,
    results: S::Results,
}

impl<S: Shard> Default for Shards<S> {
    fn default() -> Self {
        Self {
            engine: Engine::new(),
            layout: Layout::default(),
            slots: Vec::new(),
            free_slots: Numbering::default(),
            with_room: HashMap::new(),
            unmerged: Vec::new(),
            small: Vec::new(),
            fixes: Fixes::new(0.0),
            results: S::Results::default(),
        }
    }
}

fn track_address(shard: &impl Shard) -> usize {
    std::ptr::from_ref::<Model>(shard.tracker().track().model()).addr()
}

#[allow(missing_docs, reason = "see `batch_methods`")]
impl<S: Shard> Shards<S> {
    pub fn set_engine(&mut self, engine: Engine) {
        self.slots.iter_mut().flatten().for_each(|slot| give_engine(slot, &engine));
        self.engine = engine;
    }

    pub fn open(&mut self, alone: S) -> usize {
        let race = self.layout.free_races.take();
        self.put_alone(race, Vec::new(), false, alone);
        race
    }

    pub fn close(&mut self, race: usize) -> Result<S, CallError> {
        let (entry, alone) = self.take_out(race)?;
        entry.rows.into_iter().for_each(|row| self.free_row(row));
        self.layout.free_races.give_back(race);
        Ok(alone)
    }

    pub fn set_paused(&mut self, race: usize, is_paused: bool) -> Result<(), CallError> {
        if self.layout.race(race)?.is_paused != is_paused {
            let (entry, alone) = self.take_out(race)?;
            self.put_alone(race, entry.rows, is_paused, alone);
        }
        Ok(())
    }

    pub fn copy(&self, race: usize) -> Result<S, CallError> {
        let entry = self.layout.race(race)?;
        let shard = &self.slot(entry.shard).shard;
        let mut alone = entry
            .group
            .map_or_else(|| shard.clone(), |group| shard.copy_group(group, &self.layout.shard_rows(entry)));
        alone.set_engine(self.engine.clone());
        Ok(alone)
    }

    pub fn edit<T>(&mut self, race: usize, change: impl FnOnce(&mut S) -> T) -> Result<T, CallError> {
        let (entry, mut alone) = self.take_out(race)?;
        let outcome = change(&mut alone);
        self.put_alone(race, entry.rows, entry.is_paused, alone);
        Ok(outcome)
    }

    pub fn cars(&self) -> BatchCars<'_> {
        BatchCars { engine: &self.engine, layout: &self.layout, fixes: &self.fixes, shards: &self.slots }
    }

    /// The columns over all cars, beside the fixes.
    pub fn results(&self) -> &S::Results {
        &self.results
    }

    /// The shard of a race, and its group there. A race that stands alone has none, and may use any.
    pub fn shard_of_race(&self, race: usize) -> Result<(&S, &ShardRows, Option<u32>), CallError> {
        let entry = self.layout.race(race)?;
        let slot = self.slot(entry.shard);
        Ok((&slot.shard, &slot.rows, entry.group))
    }

    /// The shard of one of the batch's rows, and the row there.
    pub fn shard_of_row(&self, row: usize) -> Result<(&S, &ShardRows, usize), CallError> {
        let source = self.source(row)?;
        let slot = self.slot(source.shard as usize);
        Ok((&slot.shard, &slot.rows, source.row as usize))
    }

    /// As [`Self::shard_of_row`], for a change that is too frequent for [`Self::edit`] and shows only after the next tick.
    pub fn shard_of_row_mut(&mut self, row: usize) -> Result<(&mut S, usize), CallError> {
        let source = self.source(row)?;
        Ok((&mut self.slot_mut(source.shard as usize).shard, source.row as usize))
    }

    /// The shards that are not paused.
    pub fn running(&self) -> impl Iterator<Item = (&S, &ShardRows)> {
        self.slots.iter().flatten().filter(|slot| !slot.is_paused).map(|slot| (&slot.shard, &slot.rows))
    }

    /// Calls `step` for each shard that is not paused, with the memory of the thread that it runs on, and then brings the
    /// columns over all cars up to date.
    pub fn tick<M: Default + Send>(
        &mut self,
        memory: &mut PerThread<M>,
        step: impl Fn(&mut S, &ShardRows, &mut M) + Sync,
    ) {
        for index in 0..self.unmerged.len() {
            self.merge(self.unmerged[index]);
        }
        self.unmerged.clear();
        let rows = self.layout.sources.len();
        let columns = (self.fixes.columns.share(rows), self.results.share(rows));
        let is_small = |slot: &Slot<S>| !slot.is_paused && !slot.is_large();
        self.small.clear();
        self.small
            .extend((0..self.slots.len()).filter(|&slot| self.slots[slot].as_deref().is_some_and(is_small)));
        let division =
            if rows >= PARALLEL_FROM { Division::uneven_items(2) } else { Division::items(usize::MAX / 4) };
        self.engine.divide(
            Chosen::new(&mut self.slots, &self.small),
            division,
            memory,
            |_, slots, memory| {
                slots.for_each(|slot| {
                    let slot = slot.as_deref_mut().expect("it was chosen");
                    step(&mut slot.shard, &slot.rows, memory);
                    write(&slot.shard, slot.rows.runs(), &columns);
                });
            },
        );
        for slot in self.slots.iter_mut().flatten().filter(|slot| !slot.is_paused && slot.is_large()) {
            step(&mut slot.shard, &slot.rows, memory.first());
            let (shard, runs) = (&slot.shard, slot.rows.runs());
            self.engine.divide(
                Indices(0..runs.len()),
                RUNS,
                &mut PerThread::default(),
                |_, Indices(range), ()| {
                    write(shard, &runs[range], &columns);
                },
            );
        }
    }

    fn source(&self, row: usize) -> Result<Source, CallError> {
        self.layout
            .sources
            .get(row)
            .copied()
            .filter(|&source| source != Source::VACANT)
            .ok_or(CallError::NoSuchCar(row))
    }

    fn slot(&self, slot: usize) -> &Slot<S> {
        self.slots[slot].as_ref().expect("an open race has a shard")
    }

    fn slot_mut(&mut self, slot: usize) -> &mut Slot<S> {
        self.slots[slot].as_mut().expect("an open race has a shard")
    }

    fn remove_slot(&mut self, slot: usize) -> S {
        self.free_slots.give_back(slot);
        self.slots[slot].take().expect("an open race has a shard").shard
    }

    /// Leaves the race's number and rows taken.
    fn take_out(&mut self, race: usize) -> Result<(RaceRows, S), CallError> {
        let entry =
            self.layout.races.get_mut(race).and_then(Option::take).ok_or(CallError::NoSuchRace(race))?;
        let mut alone = match entry.group {
            None => self.remove_slot(entry.shard),
            Some(group) => self.take_group(&entry, group),
        };
        alone.set_engine(self.engine.clone());
        Ok((entry, alone))
    }

    fn take_group(&mut self, entry: &RaceRows, group: u32) -> S {
        let rows = self.layout.shard_rows(entry);
        let slot = self.slot_mut(entry.shard);
        let alone = slot.shard.copy_group(group, &rows);
        slot.shard.remove_group(group, &rows);
        slot.rows.remove(group, &rows);
        let (track, is_unused) = (track_address(&alone), slot.rows.is_unused());
        let with_room = self.with_room.entry(track).or_default();
        with_room.retain(|&slot| slot != entry.shard);
        if !is_unused {
            with_room.push(entry.shard);
        } else if with_room.is_empty() {
            self.with_room.remove(&track);
        }
        if is_unused {
            self.remove_slot(entry.shard);
        }
        alone
    }

    /// Makes a race a shard of its own. It keeps the batch's rows that it has, and gets or loses some if its own have changed.
    fn put_alone(&mut self, race: usize, mut rows: Vec<usize>, is_paused: bool, alone: S) {
        let count = alone.tracker().rows();
        rows.drain(count.min(rows.len())..).for_each(|row| self.free_row(row));
        rows.resize_with(count, || {
            let row = self.layout.free_rows.take();
            set_or_push(&mut self.layout.sources, row, Source::VACANT);
            row
        });
        let entry = RaceRows { rows, shard: self.free_slots.take(), group: None, is_paused };
        let mut slot = Slot { shard: alone, rows: ShardRows::default(), is_paused };
        slot.rows.add(race, &entry, &mut self.layout.sources);
        give_engine(&mut slot, &self.engine);

        let (all, length) = (self.layout.sources.len(), slot.shard.tracker().track().length());
        self.fixes.lengths.resize(all, length);
        // A shard need not write every column, so nothing may be left of what the rows held before.
        self.results.share(all);
        for &row in &entry.rows {
            self.fixes.lengths[row] = length;
            self.results.blank(row);
        }
        write(&slot.shard, slot.rows.runs(), &(self.fixes.columns.share(all), self.results.share(all)));
        set_or_push(&mut self.slots, entry.shard, Some(Box::new(slot)));
        set_or_push(&mut self.layout.races, race, Some(entry));
        if self.unmerged.last() != Some(&race) {
            self.unmerged.push(race);
        }
    }

    fn free_row(&mut self, row: usize) {
        self.layout.sources[row] = Source::VACANT;
        self.layout.free_rows.give_back(row);
        self.fixes.columns.blank(row);
        self.results.blank(row);
    }

    /// Moves a race that stands alone into a shared shard, if it is small, running and of one group.
    fn merge(&mut self, race: usize) {
        let Ok(entry) = self.layout.race(race) else { return };
        let is_small = entry.group.is_none() && !entry.is_paused && entry.rows.len() <= SHARED_ROWS / 2;
        if !is_small || self.slot(entry.shard).shard.tracker().groups().iter().any(|&group| group != 0) {
            return;
        }
        let alone = self.remove_slot(entry.shard);
        let mut entry = self.layout.races[race].take().expect("it is open");
        entry.shard = self.shard_with_room_for(&alone);
        let slot = self.slots[entry.shard].as_mut().expect("it has just been chosen");
        let group = slot.rows.add(race, &entry, &mut self.layout.sources);
        slot.shard.add_group(group, &alone, &self.layout.shard_rows(&entry));
        self.layout.races[race] = Some(RaceRows { group: Some(group), ..entry });
    }

    fn shard_with_room_for(&mut self, alone: &S) -> usize {
        let with_room = self.with_room.entry(track_address(alone)).or_default();
        let can_take = |&slot: &usize| {
            self.slots[slot].as_ref().is_some_and(|slot| {
                slot.rows.rows_in_use() + alone.tracker().rows() <= SHARED_ROWS && slot.shard.can_share(alone)
            })
        };
        with_room.iter().rev().copied().find(can_take).unwrap_or_else(|| {
            let slot = self.free_slots.take();
            let empty = Slot { shard: alone.empty_shard(), rows: ShardRows::default(), is_paused: false };
            set_or_push(&mut self.slots, slot, Some(Box::new(empty)));
            with_room.push(slot);
            with_room.drain(..with_room.len().saturating_sub(MOST_ASKED));
            slot
        })
    }
}

/// A small shard runs on the one thread that takes it.
fn give_engine<S: Shard>(slot: &mut Slot<S>, engine: &Engine) {
    slot.shard.set_engine(if slot.is_large() { engine.clone() } else { engine.on_calling_thread() });
}

type Columns<'a, S> =
    (<FixColumns as ColumnSet>::Shared<'a>, <<S as Shard>::Results as ColumnSet>::Shared<'a>);

/// No other thread may be given any of these runs.
fn write<S: Shard>(shard: &S, runs: &[Run], (fixes, results): &Columns<'_, S>) {
    let (from, runs) = (&shard.tracker().fixes().columns, Runs::new(runs));
    macro_rules! copy {
        ($($column:ident),*) => { $(runs.copy(from.$column.values(), &fixes.$column);)* };
    }
    copy!(s, progress, step, v, offset, height, left, right, route, status, transition);
    shard.write_results(&runs, results);
}

impl<S: Shard> ShardList for Vec<Option<Box<Slot<S>>>> {
    fn slots(&self) -> usize {
        self.len()
    }

    fn shard(&self, slot: usize) -> Option<(&Tracker, &ShardRows)> {
        self.get(slot)?.as_ref().map(|slot| (slot.shard.tracker(), &slot.rows))
    }
}

//! The race order: finishers by time, then running cars by distance, then the cars that dropped out.

use trackspace_spatial::Engine;
use trackspace_spatial::internal::{Entry, Order, Pass, Ranking, rank_of_metres};

use crate::event::SPARE_EVENTS;
use crate::timing::{CarState, Record};

/// The top two bits of a rank are the class, and the rest a number that is offset to be positive.
const CLASS: u32 = 62;
const MIDDLE: i64 = 1 << (CLASS - 1);
const RUNNING: u64 = 1 << CLASS;
/// Units per second. Closer results than that are ties.
const PER_SECOND: f64 = (1_u64 << 27) as f64;

/// Marks a car that does not move by driving on this tick.
const JUMPED: u32 = u32::MAX;

#[inline(always)]
fn fixed(value: f64) -> u64 {
    (MIDDLE + (value as i64).clamp(-MIDDLE, MIDDLE - 1)) as u64
}

#[inline(always)]
pub fn running_rank(distance: f64) -> u64 {
    RUNNING | rank_of_metres(-distance)
}

/// Whoever drops out later stays ahead of those who did so before, so that none of those gains a place.
pub fn rank_of(record: &Record, distance: f64) -> u64 {
    match record.state {
        CarState::Finished => fixed((record.finish_time + record.penalty) * PER_SECOND),
        CarState::Retired | CarState::Disqualified => 2 << CLASS | fixed(-(record.exit_number as f64)),
        CarState::Waiting | CarState::Running => running_rank(distance),
    }
}

#[derive(Clone, Debug, Default)]
pub struct Standings {
    pub order: Order,
    /// For each row, its place in its group from 1; 0 if it has none.
    pub positions: Vec<u32>,
    /// The overtakes of the last update.
    pub passes: Vec<Pass>,
}

impl Standings {
    pub fn resize(&mut self, rows: usize) {
        self.positions.resize(rows, 0);
        self.order.grow(rows);
        self.passes.reserve((rows + SPARE_EVENTS).saturating_sub(self.passes.len()));
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.order.clone_from(&source.order);
        self.positions.clone_from(&source.positions);
    }

    /// The cars in `jumpers`, and those that are marked, overtake nobody.
    pub fn update(
        &mut self,
        engine: &Engine,
        keys: &[u64],
        ranking: &impl Ranking,
        jumpers: &[u32],
        want_passes: bool,
    ) {
        let Self { order, positions, passes } = self;
        for &row in jumpers {
            positions[row as usize] = JUMPED;
            order.mark(row as usize);
        }
        passes.clear();
        let complete = order.update(engine, keys, ranking, want_passes.then_some(passes));
        passes.sort_unstable();
        if !complete && want_passes {
            // Listing every pair would take quadratic time. Each car is credited with the one now behind it.
            let passed = |pair: &&[Entry]| {
                let [now_ahead, now_behind] = [pair[0], pair[1]].map(|entry| positions[entry.row as usize]);
                pair[0].group == pair[1].group && (1..now_ahead).contains(&now_behind) && now_ahead != JUMPED
            };
            passes.clear();
            passes.extend(
                order
                    .entries()
                    .windows(2)
                    .filter(passed)
                    .map(|pair| Pass { passer: pair[0].row, passed: pair[1].row }),
            );
        }
        jumpers.iter().for_each(|&row| positions[row as usize] = 0);
        order.write_places(engine, positions);
    }
}

pub struct ByResult<'a> {
    pub groups: &'a [u32],
    pub records: &'a [Record],
    pub distances: &'a [f64],
}

impl Ranking for ByResult<'_> {
    fn entry(&self, row: usize) -> Option<Entry> {
        let record = self.records.get(row).filter(|record| record.state != CarState::Waiting)?;
        Some(Entry { rank: rank_of(record, self.distances[row]), group: self.groups[row], row: row as u32 })
    }

    #[inline(always)]
    fn rank(&self, entry: &Entry) -> u64 {
        if entry.rank >> CLASS == 1 { running_rank(self.distances[entry.row as usize]) } else { entry.rank }
    }
}

/// Whether a change of order is an overtake, from each car's distance at the start and the end of some time.
/// Cars that start level (within 0.1 mm) are ordered by key, and to leave that order is no overtake.
pub fn is_overtake(passer: [f64; 2], passed: [f64; 2], later_start: f64, from: f64) -> bool {
    passed[0] - passer[0] > 1e-4 || later_start < from
}

/// When one car drew level with another, from each one's distance at the start and the end of some time.
pub fn passing_time(passer: [f64; 2], passed: [f64; 2], [from, to]: [f64; 2]) -> f64 {
    let fraction = (passed[0] - passer[0]) / ((passer[1] - passer[0]) - (passed[1] - passed[0]));
    if fraction < 1.0 { from + (to - from) * fraction.max(0.0) } else { to }
}

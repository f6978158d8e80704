//! A car's result as one number, of which the lowest leads. Its top two bits are a class.

use trackspace_spatial::Tracker;
use trackspace_spatial::internal::{Entry, Ranking, rank_of_metres};

use crate::data::{CarState, Cars, Heats};
use crate::rules::RaceOrder;

const CLASS_SHIFT: u32 = 62;
/// By a time: finishers, or the cars that have a best lap.
const BY_TIME: u64 = 0;
/// Running cars, by distance.
const BY_DISTANCE: u64 = 1;
/// With a flag, finishers can have fewer laps than cars that still run, so both are ranked by laps first.
const BY_LAPS: u64 = 2;
/// Whoever drops out later stays ahead of those who did so before, so that none of those gains a place.
const BY_EXIT: u64 = 3;

/// Closer times than one of these steps are ties.
const STEPS_PER_SECOND: f64 = (1_u64 << 27) as f64;

/// In the class `BY_LAPS` the lowest bits order the cars that have the same laps, in steps of about a microsecond or
/// a micrometre. Above them is one bit for having finished, and then the laps.
const WITHIN_LAP_BITS: u32 = 42;
const WITHIN_LAP_STEPS: f64 = (1_u64 << 20) as f64;
const FINISHED: u64 = 1 << WITHIN_LAP_BITS;
const LAPS_SHIFT: u32 = WITHIN_LAP_BITS + 1;
/// The metres that those bits hold. A longer lap is ranked in coarser steps.
const LONGEST_LAP: f64 = 2e6;

/// A number that may be negative, in this many bits.
#[inline(always)]
fn in_bits(value: f64, bits: u32) -> u64 {
    let middle = 1_i64 << (bits - 1);
    (middle + (value as i64).clamp(-middle, middle - 1)) as u64
}

#[inline(always)]
pub fn running_rank(distance: f64) -> u64 {
    BY_DISTANCE << CLASS_SHIFT | rank_of_metres(-distance)
}

fn rank_by_time(seconds: f64) -> u64 {
    BY_TIME << CLASS_SHIFT | in_bits(seconds * STEPS_PER_SECOND, CLASS_SHIFT)
}

#[inline(always)]
fn rank_by_laps(laps: f64, within_lap: f64) -> u64 {
    let laps = in_bits(-laps, CLASS_SHIFT - LAPS_SHIFT) << LAPS_SHIFT;
    BY_LAPS << CLASS_SHIFT | laps | in_bits(within_lap * WITHIN_LAP_STEPS, WITHIN_LAP_BITS)
}

/// The ranking of a race.
pub struct ByResult<'a> {
    pub tracker: &'a Tracker,
    heats: &'a Heats,
    cars: &'a Cars,
    distances: &'a [f64],
}

impl<'a> ByResult<'a> {
    pub fn new(tracker: &'a Tracker, heats: &'a Heats, cars: &'a Cars) -> Self {
        Self { tracker, heats, cars, distances: cars.latest.distance.values() }
    }

    #[inline(never)]
    fn running_rank_by_laps(&self, row: usize) -> u64 {
        let (distance, length) = (self.distances[row], self.tracker.track().length());
        let laps = (distance / length).floor();
        rank_by_laps(laps, (laps * length - distance) * (LONGEST_LAP / length).min(1.0))
    }

    fn rank_afresh(&self, row: usize) -> Option<u64> {
        let (record, heat) = (&self.cars.records[row], self.heats.of(row));
        let by_best_lap = heat.rules.order == RaceOrder::BestLap;
        let best_lap = by_best_lap.then(|| self.cars.best_lap(row)).flatten();
        let has_flag = heat.rules.has_flag(self.tracker.track());
        Some(match (record.state, best_lap) {
            (CarState::Waiting, _) => return None,
            (CarState::Disqualified, _) | (CarState::Retired, None) => {
                BY_EXIT << CLASS_SHIFT | in_bits(-(record.exit_number as f64), CLASS_SHIFT)
            }
            (_, Some(seconds)) => rank_by_time(seconds),
            _ if by_best_lap => running_rank(self.distances[row]),
            (CarState::Finished, _) if has_flag => {
                let flag = heat.flags.time(self.tracker.groups()[row]).unwrap_or(0.0);
                rank_by_laps(record.laps_behind(&heat.rules).into(), record.result() - flag) | FINISHED
            }
            (CarState::Finished, _) => rank_by_time(record.result()),
            (CarState::Running, _) if has_flag => self.running_rank_by_laps(row),
            (CarState::Running, _) => running_rank(self.distances[row]),
        })
    }
}

impl Ranking for ByResult<'_> {
    fn entry(&self, row: usize) -> Option<Entry> {
        Some(Entry { rank: self.rank_afresh(row)?, group: self.tracker.groups()[row], row: row as u32 })
    }

    /// Only the ranks that follow a distance change without the row being marked.
    #[inline(always)]
    fn rank(&self, entry: &Entry) -> u64 {
        match entry.rank >> CLASS_SHIFT {
            BY_DISTANCE => running_rank(self.distances[entry.row as usize]),
            BY_LAPS if entry.rank & FINISHED == 0 => self.running_rank_by_laps(entry.row as usize),
            _ => entry.rank,
        }
    }
}

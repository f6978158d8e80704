//! How far one car is behind another.

use std::ops::Range;

use trackspace_core::Track;
use trackspace_spatial::Engine;
use trackspace_spatial::internal::{Dispatch, Division, Items, PerThread};

use crate::data::{CarState, Cars, Heats, Moment, Run, Sample};
use crate::rules::RaceOrder;

/// The rows, and the merged races, from which threads pay.
const PARALLEL_ROWS: usize = 16_384;
const PARALLEL_HEATS: usize = 512;

/// How far one car is behind another. In the standings no part of it is negative.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The difference of their distances; 0 in an order by best lap.
    pub metres: f64,
    /// How long ago the other car was where this one is. Between finishers with the same laps it is the difference
    /// of their results, and in an order by best lap that of those laps. `None` if the other car was not there
    /// before, as on the grid.
    pub seconds: Option<f64>,
    /// Whole laps: a car is lapped if its gap to the leader has one.
    pub laps: u32,
}

impl Gap {
    /// As a line of the standings has it. A car that has retired can have come farther than one that is ranked
    /// ahead of it, and one that started earlier can have been everywhere first.
    pub(crate) fn never_negative(self) -> Self {
        // Results closer than this are ties, which may be in either order.
        const TIE: f64 = 1e-5;
        let seconds = self.seconds.filter(|&seconds| seconds > -TIE).map(|seconds| seconds.max(0.0));
        Self { metres: self.metres.max(0.0), seconds, ..self }
    }
}

/// All that gaps are read from.
pub struct Gaps<'a> {
    pub track: &'a Track,
    pub heats: &'a Heats,
    pub cars: &'a Cars,
}

impl Gaps<'_> {
    /// The distance that counts for a car's result, which an extra run does not change.
    pub fn distance(&self, row: usize) -> f64 {
        let is_extra = self.cars.records[row].run == Run::Extra;
        if is_extra { self.track.length() } else { self.cars.latest.distance.values()[row] }
    }

    /// Both rows must have a car, of one heat.
    pub fn between(&self, row: usize, ahead: usize) -> Gap {
        let (own, other, heat) = (&self.cars.records[row], &self.cars.records[ahead], self.heats.of(row));
        if heat.rules.order == RaceOrder::BestLap {
            let best_laps = self.cars.best_lap(row).zip(self.cars.best_lap(ahead));
            return Gap { metres: 0.0, seconds: best_laps.map(|(own, other)| own - other), laps: 0 };
        }
        let metres = self.distance(ahead) - self.distance(row);
        let are_finishers = own.state == CarState::Finished && other.state == CarState::Finished;
        let are_in_the_race =
            [own, other].iter().all(|record| matches!(record.state, CarState::Running | CarState::Finished));
        let seconds = if are_finishers && metres == 0.0 {
            Some(own.result() - other.result())
        } else if are_in_the_race {
            let (own, latest) = (self.latest_moment(row), self.latest_moment(ahead));
            let passed = heat.past.time_at(self.heats.index_of(ahead), own.distance, latest, other.joined);
            passed.map(|passed| own.time - passed).filter(|&seconds| seconds >= 0.0)
        } else {
            None
        };
        // Finishers are whole laps apart, which rounding must not make a little less.
        let laps = metres / self.track.length() + if are_finishers { 0.5 } else { 0.0 };
        Gap { metres, seconds, laps: if self.track.is_closed() { laps as u32 } else { 0 } }
    }

    fn latest_moment(&self, row: usize) -> Moment {
        let (record, latest, distance) =
            (&self.cars.records[row], self.cars.latest.get(row), self.distance(row));
        match record.state {
            CarState::Finished => Moment { time: record.finish_time, distance, rate: 0.0 },
            _ => Moment { time: record.last_seen.unwrap_or(latest.time), distance, rate: latest.rate() },
        }
    }
}

/// Adds a frame to the past of each of these heats that is due one.
pub fn record_past(engine: &Engine, heats: &mut Heats, numbers: Range<usize>, cars: &Cars) {
    if heats.are_merged() {
        let (heats, division) = (Items(&mut heats.all[numbers]), Division::items(PARALLEL_HEATS));
        engine.divide(heats, division, &mut PerThread::default(), |_, Items(heats), _: &mut ()| {
            for heat in heats.iter_mut().filter(|heat| heat.is_open) {
                if let Some(samples) =
                    heat.past.new_frame(heat.time, heat.rules.frames_kept(), heat.rows.len())
                {
                    let take = Sample::taker(&cars.latest, heat.time);
                    samples
                        .iter_mut()
                        .zip(&heat.rows)
                        .for_each(|(sample, &row)| *sample = take(row as usize));
                }
            }
        });
    } else if let [heat] = heats.all.as_mut_slice()
        && let Some(samples) = heat.past.new_frame(heat.time, heat.rules.frames_kept(), cars.records.len())
    {
        let take = Sample::taker(&cars.latest, heat.time);
        engine.for_pieces(Items(samples), PARALLEL_ROWS, |first, Items(samples)| {
            samples.iter_mut().zip(first..).for_each(|(sample, row)| *sample = take(row));
        });
    }
}

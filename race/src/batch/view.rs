//! What can be asked of the races in a batch, whether they stand alone or have bots.

use std::fmt;

use trackspace_spatial::BatchCars;
use trackspace_spatial::internal::{Dispatch, Items, Shard, ShardRows, Shards};

use crate::event::Lap;
use crate::race::{Race, Standing, Timing};
use crate::rules::RaceRules;
use crate::scoring::Score;
use crate::standings::Gap;
use crate::traffic::Traffic;

/// Rows from which threads pay for working out the traffic.
const PARALLEL_TRAFFIC: usize = 4096;

/// A kind of shard that has a race within.
pub trait HasRace: Shard {
    /// That race, in which each of the shard's races is a group.
    fn race(&self) -> &Race;
}

impl HasRace for Race {
    fn race(&self) -> &Race {
        self
    }
}

/// The races within a batch's shards, whatever their kind.
trait RaceList: Sync {
    fn cars(&self) -> BatchCars<'_>;
    /// With the row there.
    fn of_row(&self, row: usize) -> Option<(&Race, &ShardRows, usize)>;
    /// With the group there, if it is merged with others.
    fn of_race(&self, race: usize) -> Option<(&Race, &ShardRows, Option<u32>)>;
}

impl<S: HasRace> RaceList for Shards<S> {
    fn cars(&self) -> BatchCars<'_> {
        Shards::cars(self)
    }

    fn of_row(&self, row: usize) -> Option<(&Race, &ShardRows, usize)> {
        self.shard_of_row(row).ok().map(|(shard, rows, row)| (shard.race(), rows, row))
    }

    fn of_race(&self, race: usize) -> Option<(&Race, &ShardRows, Option<u32>)> {
        self.shard_of_race(race).ok().map(|(shard, rows, group)| (shard.race(), rows, group))
    }
}

/// The results of all races of a batch. It answers as each [`Race`] would, but all rows are those of the batch.
/// The answer is `None` or empty for a row that has no car, and for a race that is not open.
#[derive(Clone, Copy)]
pub struct BatchRaces<'a>(&'a dyn RaceList);

/// The view of a batch's shards.
pub fn batch_races<S: HasRace>(shards: &Shards<S>) -> BatchRaces<'_> {
    BatchRaces(shards)
}

impl<'a> BatchRaces<'a> {
    /// Seconds on a race's clock.
    pub fn time(&self, race: usize) -> Option<f64> {
        self.0.of_race(race).map(|(shard, _, group)| shard.state.heats.all[group.unwrap_or(0) as usize].time)
    }

    /// A race's rules.
    pub fn rules(&self, race: usize) -> Option<&'a RaceRules> {
        self.0
            .of_race(race)
            .map(|(shard, _, group)| &shard.state.heats.all[group.unwrap_or(0) as usize].rules)
    }

    /// As [`Race::standings`] of its group 0.
    pub fn standings(&self, race: usize) -> impl Iterator<Item = Standing> + use<'a> {
        self.0.of_race(race).into_iter().flat_map(|(shard, rows, group)| {
            shard.standings(group.unwrap_or(0)).map(|line| Standing { row: rows.batch_row(line.row), ..line })
        })
    }

    /// As [`Race::timing`].
    pub fn timing(&self, row: usize) -> Option<Timing> {
        self.0.of_row(row).and_then(|(shard, _, row)| shard.timing(row))
    }

    /// As [`Race::laps`].
    pub fn laps(&self, row: usize) -> &'a [Lap] {
        self.0.of_row(row).map_or(&[], |(shard, _, row)| shard.laps(row))
    }

    /// As [`Race::score`].
    pub fn score(&self, row: usize) -> Option<Score> {
        self.0.of_row(row).and_then(|(shard, _, row)| shard.score(row))
    }

    /// As [`Race::gap`]. `None` for cars of different races.
    pub fn gap(&self, row: usize, ahead: usize) -> Option<Gap> {
        let (cars, (shard, _, own), (_, _, other)) =
            (self.0.cars(), self.0.of_row(row)?, self.0.of_row(ahead)?);
        (cars.race_of(row) == cars.race_of(ahead)).then(|| shard.gap(own, other))?
    }

    /// As [`Race::traffic`]. A car meets only those of its own race.
    pub fn traffic(&self, row: usize) -> Option<Traffic> {
        let (shard, rows, row) = self.0.of_row(row)?;
        let mut traffic = shard.traffic(row)?;
        let neighbours = [&mut traffic.ahead, &mut traffic.behind, &mut traffic.left, &mut traffic.right];
        neighbours.into_iter().flatten().for_each(|other| other.row = rows.batch_row(other.row));
        Some(traffic)
    }

    /// The [`Self::traffic`] of every row, empty where there is none. It replaces the vector's contents.
    pub fn traffic_of_all(&self, traffic: &mut Vec<Traffic>) {
        let cars = self.0.cars();
        traffic.resize(cars.rows(), Traffic::default());
        cars.engine().for_pieces(Items(traffic), PARALLEL_TRAFFIC, |first, Items(piece)| {
            piece
                .iter_mut()
                .zip(first..)
                .for_each(|(slot, row)| *slot = self.traffic(row).unwrap_or_default());
        });
    }
}

impl fmt::Debug for BatchRaces<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("BatchRaces").field(&self.0.cars()).finish()
    }
}

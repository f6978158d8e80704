//! All that is known of the bots of one tracker.

use trackspace_core::internal::TrackModel;
use trackspace_race::internal::checkpoint_route;

use super::driver::{Driver, Factors};
use super::options::{BotOptions, RubberBand};
use super::state::{BotStates, Observations};
use crate::course::CourseTables;
use crate::per_race::PerRace;

/// What the bots of one race share.
#[derive(Clone, Debug, Default)]
pub struct BotRace {
    pub seed: u64,
    pub ticks: u64,
    /// The `s` and the route of each checkpoint that lies on one route only.
    pub checkpoints: Vec<(f64, usize)>,
    pub rubber_band: Option<RubberBand>,
    /// The row of the rubber band's car, if it is there.
    pub anchor: Option<usize>,
}

/// The leg that a bot is on, as a range of its progress, and its choice for the one after.
#[derive(Clone, Copy, Debug, Default)]
pub struct RouteChoice {
    pub leg: [f64; 2],
    pub next: u16,
}

#[derive(Clone, Debug)]
pub struct BotData {
    pub races: PerRace<BotRace>,
    pub states: BotStates,
    pub observations: Observations,
    /// Empty on a track without branches.
    pub choices: Vec<RouteChoice>,
    /// Each bot's own, which a rubber band changes; empty without one.
    pub factors: Vec<Factors>,
    has_branches: bool,
    pub has_rubber_band: bool,
}

impl BotData {
    /// With no rows yet.
    pub fn new(course: &CourseTables, options: &BotOptions) -> Self {
        let checkpoints = options.checkpoints.iter().copied().filter_map(checkpoint_route).collect();
        let race = BotRace {
            seed: options.seed,
            checkpoints,
            rubber_band: options.rubber_band,
            ..BotRace::default()
        };
        Self::of_races(
            PerRace::shared(race),
            course.track.model().routes.len() > 1,
            options.rubber_band.is_some(),
        )
    }

    /// With the same columns, but no rows and no races.
    pub fn empty_like(&self, by_group: bool) -> Self {
        Self::of_races(PerRace::empty(by_group), self.has_branches, self.has_rubber_band)
    }

    fn of_races(races: PerRace<BotRace>, has_branches: bool, has_rubber_band: bool) -> Self {
        let (states, observations, choices, factors) = Default::default();
        Self { races, states, observations, choices, factors, has_branches, has_rubber_band }
    }

    /// The source must have the same columns.
    pub fn copy_bot(&mut self, row: usize, source: &Self, source_row: usize) {
        self.states.view().copy_row(row, &source.states, source_row);
        self.observations.view().copy_row(row, &source.observations, source_row);
        self.choices.get_mut(row).into_iter().for_each(|choice| *choice = source.choices[source_row]);
        self.factors.get_mut(row).into_iter().for_each(|own| *own = source.factors[source_row]);
    }

    /// New rows need a [`Self::reset`].
    pub fn resize(&mut self, rows: usize) {
        self.states.resize(rows);
        self.observations.resize(rows);
        self.choices.resize(if self.has_branches { rows } else { 0 }, RouteChoice::default());
        self.factors.resize(if self.has_rubber_band { rows } else { 0 }, Factors::default());
    }

    pub fn driver(&self, group: u32, key: u64) -> Driver {
        Driver::new(self.races.of(group).seed, key)
    }

    /// Gives a row a bot that has not driven yet.
    pub fn reset(&mut self, row: usize, group: u32, key: u64) {
        let (factors, mut states) = (self.driver(group, key).factors(), self.states.view());
        states.blank(row);
        (states.top_speed_factor[row], states.profile_factor[row]) = (factors.top_speed, factors.profile);
        self.observations.view().blank(row);
        self.choices.get_mut(row).into_iter().for_each(|choice| *choice = RouteChoice::default());
        self.factors.get_mut(row).into_iter().for_each(|own| *own = factors);
    }
}

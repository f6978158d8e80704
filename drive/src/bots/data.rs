//! All that is known of the bots of one tracker.

use trackspace_core::internal::TrackModel;
use trackspace_race::SpeedLimit;
use trackspace_race::internal::checkpoint_parts;

use super::driver::{Driver, Factors};
use super::options::{BotOptions, RubberBand};
use super::orders::{BotOrders, Orders};
use super::state::{BotStates, Demands, Observations};
use crate::course::Classes;
use crate::per_race::PerRace;

/// What the bots of one race share.
#[derive(Clone, Debug, Default)]
pub struct BotRace {
    pub seed: u64,
    pub ticks: u64,
    /// The `s` and the route of each checkpoint that lies on one route only.
    pub checkpoints: Vec<(f64, usize)>,
    pub speed_limits: Vec<SpeedLimit>,
    pub pit_lanes: Vec<usize>,
    pub mistakes: f64,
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
    /// Empty until a bot has had any.
    pub orders: Vec<BotOrders>,
    /// With no rows until there are orders, or rules or mistakes that need them.
    pub demands: Demands,
    has_branches: bool,
    pub has_rubber_band: bool,
    pub has_demands: bool,
}

impl BotData {
    /// With no rows yet.
    pub fn new(classes: &Classes, options: &BotOptions) -> Self {
        let (course, parts) = (classes.first(), options.checkpoints.iter().copied().map(checkpoint_parts));
        let race = BotRace {
            seed: options.seed,
            checkpoints: parts.filter_map(|(s, _, route)| Some((s, route?))).collect(),
            speed_limits: options.speed_limits.clone(),
            pit_lanes: options.pit_lanes_on(&course.track),
            mistakes: options.mistakes,
            rubber_band: options.rubber_band,
            ..BotRace::default()
        };
        let has_narrows =
            classes.courses().iter().flat_map(|course| &course.tables().narrows).any(|all| !all.is_empty());
        Self {
            has_branches: course.track.model().routes.len() > 1,
            has_rubber_band: options.rubber_band.is_some(),
            has_demands: has_narrows || options.mistakes > 0.0 || !options.speed_limits.is_empty(),
            ..Self::of_races(PerRace::shared(race))
        }
    }

    /// With the same columns, but no rows and no races.
    pub fn empty_like(&self, by_group: bool) -> Self {
        let Self { has_branches, has_rubber_band, has_demands, .. } = *self;
        Self { has_branches, has_rubber_band, has_demands, ..Self::of_races(PerRace::empty(by_group)) }
    }

    fn of_races(races: PerRace<BotRace>) -> Self {
        let (states, observations, choices, factors, orders, demands) = Default::default();
        let (has_branches, has_rubber_band, has_demands) = Default::default();
        Self {
            races,
            states,
            observations,
            choices,
            factors,
            orders,
            demands,
            has_branches,
            has_rubber_band,
            has_demands,
        }
    }

    /// The source must have the same columns.
    pub fn copy_bot(&mut self, row: usize, source: &Self, source_row: usize) {
        self.states.view().copy_row(row, &source.states, source_row);
        self.observations.view().copy_row(row, &source.observations, source_row);
        self.choices.get_mut(row).into_iter().for_each(|choice| *choice = source.choices[source_row]);
        self.factors.get_mut(row).into_iter().for_each(|own| *own = source.factors[source_row]);
        if self.has_demands {
            self.demands.view().copy_row(row, &source.demands, source_row);
        }
        self.put_orders(row, source.orders.get(source_row).cloned().unwrap_or_default());
    }

    /// New rows need a [`Self::reset`].
    pub fn resize(&mut self, rows: usize) {
        self.states.resize(rows);
        self.observations.resize(rows);
        self.choices.resize(if self.has_branches { rows } else { 0 }, RouteChoice::default());
        self.factors.resize(if self.has_rubber_band { rows } else { 0 }, Factors::default());
        self.orders.resize(if self.orders.is_empty() { 0 } else { rows }, BotOrders::default());
        self.demands.resize(if self.has_demands { rows } else { 0 });
    }

    /// With its orders.
    pub fn driver(&self, row: usize, group: u32, key: u64) -> Driver {
        Driver::new(self.races.of(group).seed, key).with(self.orders.get(row))
    }

    pub fn orders_of(&self, row: usize) -> Orders {
        self.orders.get(row).map(|own| own.given.clone()).unwrap_or_default()
    }

    /// The bot's factors and routes do not follow them yet.
    pub fn put_orders(&mut self, row: usize, orders: BotOrders) {
        if self.orders.is_empty() && orders.given != Orders::default() {
            let rows = self.states.route.values().len();
            self.has_demands = true;
            self.orders.resize(rows, BotOrders::default());
            self.demands.resize(rows);
        }
        self.orders.get_mut(row).into_iter().for_each(|own| own.clone_from(&orders));
    }

    /// Gives a row a bot that has not driven yet. It keeps the row's orders.
    pub fn reset(&mut self, row: usize, group: u32, key: u64) {
        self.states.view().blank(row);
        self.observations.view().blank(row);
        self.choices.get_mut(row).into_iter().for_each(|choice| *choice = RouteChoice::default());
        self.set_factors(row, group, key);
    }

    pub fn set_factors(&mut self, row: usize, group: u32, key: u64) {
        let (factors, states) = (self.driver(row, group, key).factors(), self.states.view());
        (states.top_speed_factor[row], states.profile_factor[row]) = (factors.top_speed, factors.profile);
        self.factors.get_mut(row).into_iter().for_each(|own| *own = factors);
    }
}

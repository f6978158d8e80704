//! How a learning environment is set up.

use std::fmt;
use std::str::FromStr;

use trackspace_core::UnknownName;
use trackspace_core::internal::choose_name;
use trackspace_spatial::internal::check_range;
use trackspace_spatial::{CallError, Engine, Scanner};

/// Numbers in all observations together.
const MOST_NUMBERS: f64 = 4e9;

/// What the body of an agent's car does at walls and other cars.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CrashRule {
    /// Cars bump each other, and there are no walls. An episode ends when the car's centre leaves the road.
    #[default]
    Bump,
    /// An episode ends when the car touches a wall or another car.
    Terminate,
    /// Walls and cars are solid, and the episode goes on.
    Solid,
    /// Cars pass through each other, and there are no walls. An episode ends when the car's centre leaves the road.
    Ignore,
}

impl CrashRule {
    /// The name in Python, such as `terminate`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bump => "bump",
            Self::Terminate => "terminate",
            Self::Solid => "solid",
            Self::Ignore => "ignore",
        }
    }

    pub(super) fn has_walls(self) -> bool {
        matches!(self, Self::Terminate | Self::Solid)
    }
}

impl fmt::Display for CrashRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for CrashRule {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        choose_name(name, &[Self::Bump, Self::Terminate, Self::Solid, Self::Ignore], Self::name)
    }
}

/// When a race whose episode has ended begins again. Unless it is off, the first agent to end ends its whole race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Autoreset {
    /// In the next step, which ignores its actions and gives it no reward.
    #[default]
    NextStep,
    /// At once. [`Environment::final_observations`](crate::Environment::final_observations) has how it ended.
    SameStep,
    /// When you reset it. An agent whose episode has ended leaves the race, and the others go on.
    Off,
}

/// The settings of an [`Environment`](crate::Environment).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EnvironmentOptions {
    /// The separate races; 1 by default.
    pub races: usize,
    /// The learning cars in each; 1 by default.
    pub agents: usize,
    /// The bots in each, which start ahead of the agents; none by default.
    pub opponents: usize,
    /// For how many ticks an action holds; 4 by default.
    pub ticks_per_step: u32,
    /// See [`SimulationOptions::tick`](crate::SimulationOptions::tick).
    pub tick: Option<f64>,
    /// The steps after which an episode is cut off; 1,000 by default.
    pub max_steps: u64,
    /// The laps from its own start after which an episode ends; by default it never does.
    pub laps: Option<u32>,
    /// What walls and cars do.
    pub crash: CrashRule,
    /// When races begin again.
    pub autoreset: Autoreset,
    /// The range of an episode's first speed, as shares of the racing line's there; 0.3 to 0.7 by default.
    pub start_speed: [f64; 2],
    /// The range from which each agent draws its coefficient of friction; by default it has its vehicle's.
    pub friction: Option<[f64; 2]>,
    /// Likewise its mass in kg. A heavier car has the same engine, drag and yaw inertia.
    pub mass: Option<[f64; 2]>,
    /// The metres ahead at which the road's edges are observed; 5, 10, 20, 40, 80 and 160 by default.
    pub distances: Vec<f64>,
    /// Whether the yaw rate and the steering angle are observed; false by default.
    pub turning: bool,
    /// How many of the nearest cars all round are observed; none by default.
    pub neighbours: usize,
    /// Its scan is observed; none by default. Seeds replace that of its noise.
    pub lidar: Option<Scanner>,
    /// The SIMD level and the threads.
    pub engine: Engine,
}

impl Default for EnvironmentOptions {
    fn default() -> Self {
        Self {
            races: 1,
            agents: 1,
            opponents: 0,
            ticks_per_step: 4,
            tick: None,
            max_steps: 1000,
            laps: None,
            crash: CrashRule::default(),
            autoreset: Autoreset::default(),
            start_speed: [0.3, 0.7],
            friction: None,
            mass: None,
            distances: vec![5.0, 10.0, 20.0, 40.0, 80.0, 160.0],
            turning: false,
            neighbours: 0,
            lidar: None,
            engine: Engine::new(),
        }
    }
}

impl EnvironmentOptions {
    pub(super) fn cars_per_race(&self) -> usize {
        self.agents + self.opponents
    }

    pub(super) fn check(&self) -> Result<(), CallError> {
        let counts = [
            ("the number of races", self.races as f64, 1.0),
            ("the number of agents", self.agents as f64, 1.0),
            ("the ticks per step", self.ticks_per_step.into(), 1.0),
            ("the number of laps", self.laps.unwrap_or(1).into(), 1.0),
            ("the number of opponents", self.opponents as f64, 0.0),
            ("the number of neighbours", self.neighbours as f64, 0.0),
        ];
        for (what, count, least) in counts {
            let range = if least > 0.0 { "from 1 to 10 million" } else { "at most 10 million" };
            check_range(what, range, count, (least..=1e7).contains(&count))?;
        }
        check_range("the steps of an episode", "at least 1", 0.0, self.max_steps > 0)?;
        let ranges = [
            ("the starting speed's range", Some(self.start_speed), 0.0..=10.0, "rising, and from 0 to 10"),
            ("the friction's range", self.friction, 1e-3..=1e3, "rising, and from 0.001 to 1000"),
            ("the mass's range", self.mass, 1e-3..=1e9, "rising, and from 0.001 to 1e9"),
        ];
        for (what, ends, allowed, words) in ranges {
            let [low, high] = ends.unwrap_or([1.0; 2]);
            check_range(what, words, low, allowed.contains(&low))?;
            check_range(what, words, high, allowed.contains(&high) && low <= high)?;
        }
        self.distances
            .iter()
            .try_for_each(|&metres| check_range("a distance ahead", "finite", metres, metres.is_finite()))?;
        let numbers = (self.races * self.agents) as f64 * super::Layout::of(self).len() as f64;
        check_range(
            "the size of all observations",
            "at most 4 billion numbers",
            numbers,
            numbers <= MOST_NUMBERS,
        )
    }
}

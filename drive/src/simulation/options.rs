//! How a simulation is set up, and why it may not be.

use trackspace_race::RaceRules;
use trackspace_spatial::internal::check_range;
use trackspace_spatial::{CallError, Engine};

use super::grid::Grid;
use crate::bots::RubberBand;
use crate::course::Course;
use crate::road_users::Obstacle;

/// Cars and copies of obstacles, in all races together.
const MOST_BODIES: f64 = 2e7;
/// Bytes, rounded up: of a car with its race and the bytes of a snapshot; of a car or an obstacle in a road order with its
/// box; and of one sample of a car's past.
const CAR_BYTES: usize = 900;
const ROAD_USER_BYTES: usize = 200;
const GAP_SAMPLE_BYTES: usize = 16;
/// A simulation that needs less than this is not worth asking the system about.
const SURELY_AVAILABLE: usize = 1 << 26;

/// The settings of a [`Simulation`](crate::Simulation).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimulationOptions {
    /// It gives each car's [`Driver`](crate::Driver). 0 by default.
    pub seed: u64,
    /// Cars pass through each other, and any number fit on the grid. Obstacles stay solid. False by default.
    pub ghost: bool,
    /// The track's outline is solid, also for ghosts. False by default: cars may leave the road.
    pub walls: bool,
    /// The share of its closing speed with which a car comes off a wall, from 0 to 1. 0.2 by default.
    pub wall_bounce: f64,
    /// The speed that a car loses along a wall, per unit of the change in its speed toward it. 0.3 by default.
    pub wall_friction: f64,
    /// The number of separate races. Each has the given number of cars, in adjacent rows. 1 by default.
    pub groups: u32,
    /// The laps, and all else that a race has. Bots aim for its checkpoints, and keep to its speed limits.
    /// Finishes and disqualifications are always among the events.
    pub rules: RaceRules,
    /// Things that stand on the road, in every race.
    pub obstacles: Vec<Obstacle>,
    /// Off by default. A car's key is its row.
    pub rubber_band: Option<RubberBand>,
    /// Further classes of vehicle, on the same track and of the same [`Model`](crate::Model). The course's own is class
    /// 0, and these follow. Each race's cars are shared out among them in turn.
    pub classes: Vec<Course>,
    /// Who starts where.
    pub grid: Grid,
    /// From 0, the default, to 1: how often and how badly bots misjudge a braking point or the line.
    pub mistakes: f64,
    /// See [`BotOptions::pit_lanes`](crate::BotOptions::pit_lanes).
    pub pit_lanes: Option<Vec<usize>>,
    /// Seconds per tick, from 0.0001 to 0.1. By default 1/60 for the point model, and 0.01 for the single-track one.
    pub tick: Option<f64>,
    /// The SIMD level and the threads.
    pub engine: Engine,
}

impl Default for SimulationOptions {
    fn default() -> Self {
        Self {
            seed: 0,
            ghost: false,
            walls: false,
            wall_bounce: 0.2,
            wall_friction: 0.3,
            groups: 1,
            rules: RaceRules::default(),
            obstacles: Vec::new(),
            rubber_band: None,
            classes: Vec::new(),
            grid: Grid::default(),
            mistakes: 0.0,
            pit_lanes: None,
            tick: None,
            engine: Engine::new(),
        }
    }
}

impl SimulationOptions {
    /// Gives the number of rows.
    pub(crate) fn check(&self, cars_per_group: usize) -> Result<usize, SimulationError> {
        let rows = cars_per_group.saturating_mul(self.groups as usize);
        let copies = self.obstacle_copies(rows) as f64;
        let (bodies, anchor) = (rows as f64 + copies, self.rubber_band.map_or(0, |band| band.key));
        check_range("the number of groups", "at least 1", 0.0, self.groups > 0)?;
        check_range("the number of cars", "at least 1", rows as f64, rows > 0)?;
        check_range(
            "the number of cars and copies of obstacles",
            "at most 20 million",
            bodies,
            bodies <= MOST_BODIES,
        )?;
        check_range("the rubber band's car", "one of the race's", anchor as f64, anchor < rows as u64)?;
        let tick = self.tick.unwrap_or(0.01);
        check_range("the seconds of a tick", "from 0.0001 to 0.1", tick, (1e-4..=0.1).contains(&tick))?;
        self.obstacles.iter().try_for_each(|obstacle| obstacle.check_group(self.groups))?;
        // Its many columns cannot each fail in good order, so the system is asked once for all of them.
        let (bytes, mut probe) = (memory_needed(cars_per_group, self), Vec::<u8>::new());
        if bytes > SURELY_AVAILABLE && std::hint::black_box(&mut probe).try_reserve_exact(bytes).is_err() {
            return Err(SimulationError::OutOfMemory { cars: rows, bytes });
        }
        Ok(rows)
    }

    fn obstacle_copies(&self, rows: usize) -> usize {
        self.obstacles.len().saturating_mul(if self.ghost { rows } else { self.groups as usize })
    }
}

/// The most bytes that a simulation takes, beside its course.
pub fn memory_needed(cars_per_group: usize, options: &SimulationOptions) -> usize {
    let (rows, rules) = (cars_per_group.saturating_mul(options.groups as usize), &options.rules);
    let orders = usize::from(!options.ghost || !options.obstacles.is_empty()) + usize::from(rules.traffic);
    let past = if rules.standings { rules.gap_samples.saturating_mul(GAP_SAMPLE_BYTES) } else { 0 };
    let cars = rows.saturating_mul(past.saturating_add(CAR_BYTES + orders * ROAD_USER_BYTES));
    cars.saturating_add(options.obstacle_copies(rows).saturating_mul(ROAD_USER_BYTES))
}

/// Why a simulation cannot be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimulationError {
    /// The cars do not all fit on the half lap that the grid may take.
    #[error(
        "the grid of this track holds {capacity} cars, not {cars}; race fewer, as ghosts, or on a longer track"
    )]
    #[non_exhaustive]
    GridFull {
        /// The cars of one race.
        cars: usize,
        /// How many fit.
        capacity: usize,
    },
    /// The system does not give the memory for so many cars.
    #[error("{cars} cars need about {:.1} GB of memory, which is not available", *bytes as f64 / 1e9)]
    #[non_exhaustive]
    OutOfMemory {
        /// The cars of all races.
        cars: usize,
        /// What they need.
        bytes: usize,
    },
    /// An option or a rule is out of range.
    #[error(transparent)]
    Options(#[from] CallError),
}

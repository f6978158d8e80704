//! How a simulation is set up, and why it may not be.

use trackspace_race::RaceRules;
use trackspace_spatial::internal::check_range;
use trackspace_spatial::{CallError, Engine};

use crate::bots::RubberBand;
use crate::road_users::Obstacle;

/// Cars and copies of obstacles, in all races together.
const MOST_BODIES: f64 = 2e7;

/// The settings of a [`Simulation`](crate::Simulation).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimulationOptions {
    /// It gives each car's [`Driver`](crate::Driver). 0 by default.
    pub seed: u64,
    /// Cars pass through each other, and any number fit on the grid. Obstacles stay solid. False by default.
    pub ghost: bool,
    /// The number of separate races. Each has the given number of cars, in adjacent rows. 1 by default.
    pub groups: u32,
    /// The laps, and all else that a race has. Bots take the branches that checkpoints lie on.
    /// Finishes and disqualifications are always among the events.
    pub rules: RaceRules,
    /// Things that stand on the road, in every race.
    pub obstacles: Vec<Obstacle>,
    /// Off by default. A car's key is its row.
    pub rubber_band: Option<RubberBand>,
    /// The SIMD level and the threads.
    pub engine: Engine,
}

impl Default for SimulationOptions {
    fn default() -> Self {
        Self {
            seed: 0,
            ghost: false,
            groups: 1,
            rules: RaceRules::default(),
            obstacles: Vec::new(),
            rubber_band: None,
            engine: Engine::new(),
        }
    }
}

impl SimulationOptions {
    /// Gives the number of rows.
    pub(crate) fn check(&self, cars_per_group: usize) -> Result<usize, SimulationError> {
        let rows = cars_per_group.saturating_mul(self.groups as usize);
        let copies = self.obstacles.len() as f64 * if self.ghost { rows as f64 } else { self.groups.into() };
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
        Ok(rows)
    }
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
    /// An option or a rule is out of range.
    #[error(transparent)]
    Options(#[from] CallError),
}

//! Races for reinforcement learning: actions in; observations, rewards, ends and resets out.

mod episode;
mod observe;
mod options;
mod pool;
mod saved;
mod start;
mod step;

use trackspace_core::Track;
use trackspace_core::internal::Random;
use trackspace_spatial::CallError;
use trackspace_spatial::internal::{Dispatch, check_length, check_range};

use crate::course::{Course, CourseOptions};
use crate::line::{LineError, Method};
use crate::simulation::{Simulation, SimulationError};
use crate::vehicle::{Model, Vehicle};
pub use episode::{End, Episode, Reset, StartPose};
pub use observe::Layout;
pub use options::{Autoreset, CrashRule, EnvironmentOptions};
use pool::Pool;
pub use saved::Pickling;

/// Why an environment cannot be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EnvironmentError {
    /// An option is out of range.
    #[error(transparent)]
    Options(#[from] CallError),
    /// A vehicle's limits make no sense.
    #[error(transparent)]
    Vehicle(#[from] LineError),
    /// The cars of a race do not fit on a track.
    #[error(transparent)]
    Race(#[from] SimulationError),
}

/// Many separate races with learning cars in them, which all take a step in one call.
///
/// Agents are numbered race by race. An action is two numbers. For the point model they are the throttle and the
/// steering, from -1 to 1; full steering is 2 rad/s to the left. For the single-track model they are a target speed in
/// m/s and a target steering angle in radians. The reward is the metres of progress. [`Layout`] describes an observation.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_drive::{Environment, EnvironmentOptions, Reset, Vehicle};
/// let mut options = EnvironmentOptions::default();
/// options.races = 64;
/// let mut environment = Environment::new(&[Generator::new(TrackKind::Oval).build()?], &[Vehicle::default()], options)?;
/// let mut observations = vec![0.0; 64 * environment.layout().len()];
/// let resets: Vec<Reset> = (0..64).map(|race| Reset::new(race, Some(race as u64))).collect();
/// environment.reset(&resets, &mut observations)?;
/// let episodes = environment.step(&[[1.0, 0.0]; 64], &mut observations)?;
/// assert!(episodes.iter().all(|episode| episode.reward > 0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Environment {
    options: EnvironmentOptions,
    layout: Layout,
    /// One for each track.
    pools: Vec<Pool>,
    races: Vec<RaceState>,
    /// One for each agent.
    episodes: Vec<Episode>,
    /// Those as the last step left them, if it then reset any. Else this is empty.
    stepped: Vec<Episode>,
    final_observations: Vec<f32>,
}

#[derive(Clone, Debug)]
struct RaceState {
    random: Random,
    /// Its track and its group there; `None` only while the pools are being replaced.
    place: Option<(usize, usize)>,
    has_ended: bool,
}

impl Environment {
    /// Each episode draws one of the tracks, and one of the vehicles for all cars of its race. All races begin as after
    /// a [`reset`](Self::reset) with their own numbers for seeds.
    ///
    /// # Errors
    /// If a list is empty, the vehicles are of different models, an option is out of range, or a race's cars do not fit on
    /// a track.
    pub fn new(
        tracks: &[Track],
        vehicles: &[Vehicle],
        options: EnvironmentOptions,
    ) -> Result<Self, EnvironmentError> {
        options.check()?;
        check_range("the number of tracks", "at least 1", 0.0, !tracks.is_empty())?;
        check_range("the number of vehicles", "at least 1", 0.0, !vehicles.is_empty())?;
        // With no bots, the line gives only the speeds to start at.
        let method = (options.opponents == 0 && tracks.len() * vehicles.len() > 1).then_some(Method::Hinge);
        let course_options =
            CourseOptions { method, walls: options.crash.has_walls(), ..CourseOptions::default() };
        // Threads take whole pools where there are several.
        let engine =
            if tracks.len() > 1 { options.engine.on_calling_thread() } else { options.engine.clone() };
        let pool = |track: &Track| -> Result<Pool, EnvironmentError> {
            let courses =
                vehicles.iter().map(|vehicle| Course::with_options(track, vehicle, course_options.clone()));
            Ok(Pool::new(courses.collect::<Result<Vec<_>, _>>()?, &options, engine.clone())?)
        };
        let race =
            |race: usize| RaceState { random: Random::new(race as u64, 0), place: None, has_ended: false };
        let episodes = vec![Episode::default(); options.races * options.agents];
        let mut environment = Self {
            layout: Layout::of(&options),
            pools: tracks.iter().map(pool).collect::<Result<_, _>>()?,
            races: (0..options.races).map(race).collect(),
            stepped: Vec::new(),
            episodes,
            final_observations: Vec::new(),
            options,
        };
        (0..environment.races.len()).for_each(|race| environment.begin(&Reset::new(race, None)));
        Ok(environment)
    }

    /// Begins new episodes in some races, and writes every agent's observation. If all races get seeds, all that
    /// follows depends only on those and on the actions.
    ///
    /// # Errors
    /// If there is not one observation per agent, no such race or track, or a pose is missing or not finite. Then nothing
    /// has changed.
    pub fn reset(&mut self, resets: &[Reset], observations: &mut [f32]) -> Result<(), CallError> {
        check_length("observations", self.episodes.len() * self.layout.len(), observations.len())?;
        resets.iter().try_for_each(|reset| self.check_reset(reset))?;
        self.mend_pools();
        self.stepped.clear();
        let mut seeds = vec![None; self.races.len()];
        resets.iter().for_each(|reset| seeds[reset.race] = reset.seed);
        if let Some(seeds) = seeds.into_iter().collect::<Option<Vec<u64>>>() {
            self.renew_pools(seeds[0]);
        }
        resets.iter().for_each(|reset| self.begin(reset));
        self.observe(|_| true, observations);
        Ok(())
    }

    /// Takes one action per agent, writes every agent's observation, and tells how each episode has gone. With
    /// [`Autoreset::SameStep`] an episode that has ended is told as it ended, while its observation is the next one's first.
    ///
    /// # Errors
    /// If there is not one action and one observation per agent, or an action is NaN. Then nothing has changed.
    pub fn step(&mut self, actions: &[[f32; 2]], observations: &mut [f32]) -> Result<&[Episode], CallError> {
        check_length("actions", self.episodes.len(), actions.len())?;
        check_length("observations", self.episodes.len() * self.layout.len(), observations.len())?;
        let wrong = actions.as_flattened().iter().find(|number| number.is_nan());
        check_range("an action", "finite", wrong.map_or(0.0, |&number| number.into()), wrong.is_none())?;
        self.take_step(actions, observations);
        Ok(stepped_episodes(self))
    }

    /// Every agent's episode as it is now.
    pub fn episodes(&self) -> &[Episode] {
        &self.episodes
    }

    /// With [`Autoreset::SameStep`], the last observation of each agent whose episode ended in the last step, in their order.
    pub fn final_observations(&self) -> &[f32] {
        &self.final_observations
    }

    /// Where each part lies in an observation.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The least and the greatest action that makes a difference to any of the vehicles.
    pub fn action_range(&self) -> [[f32; 2]; 2] {
        let vehicles = self.pools[0].simulation.classes().iter().map(Course::vehicle);
        let most = |of: fn(&Vehicle) -> f64| vehicles.clone().map(of).fold(0.0, f64::max) as f32;
        let angle = most(|vehicle| vehicle.chassis.max_steer_angle);
        match self.model() {
            Model::Point => [[-1.0; 2], [1.0; 2]],
            Model::SingleTrack => [
                [-most(|vehicle| vehicle.chassis.reverse_speed), -angle],
                [most(|vehicle| vehicle.top_speed), angle],
            ],
        }
    }

    /// The index of an agent's present track, and its row in that track's [`simulation`](Self::simulation).
    pub fn place_of(&self, agent: usize) -> Option<(usize, usize)> {
        let EnvironmentOptions { agents, opponents, .. } = self.options;
        let (track, group) = self.races.get(agent / agents)?.place?;
        Some((track, group * (agents + opponents) + opponents + agent % agents))
    }

    /// The races on one track. Each is a group, with its opponents in the first rows. A group that no race has is parked.
    pub fn simulation(&self, track: usize) -> Option<&Simulation> {
        self.pools.get(track).map(|pool| &pool.simulation)
    }

    /// To place cars by hand, add obstacles or give orders. A car earns no reward for being moved. Leave its rows as
    /// they are: if you change their number, the next step or reset begins all races afresh.
    pub fn simulation_mut(&mut self, track: usize) -> Option<&mut Simulation> {
        self.pools.get_mut(track).map(|pool| &mut pool.simulation)
    }

    fn model(&self) -> Model {
        self.pools[0].simulation.course().vehicle().model
    }

    fn check_reset(&self, Reset { race, track, poses, .. }: &Reset) -> Result<(), CallError> {
        self.races.get(*race).ok_or(CallError::NoSuchRace(*race))?;
        let track = track.unwrap_or(0);
        check_range("the track", "one of the environment's", track as f64, track < self.pools.len())?;
        check_length("poses", if poses.is_empty() { 0 } else { self.options.agents }, poses.len())?;
        for &StartPose { position: [x, y], heading, speed } in poses {
            for (what, number) in
                [("a pose's position", x), ("a pose's position", y), ("a pose's heading", heading)]
            {
                check_range(what, "within 1e9", number, number.abs() <= 1e9)?;
            }
            check_range("a pose's speed", "from 0 to 1e4", speed, (0.0..=1e4).contains(&speed))?;
        }
        Ok(())
    }
}

/// What the last step gave, until the next reset.
pub fn stepped_episodes(environment: &Environment) -> &[Episode] {
    if environment.stepped.is_empty() { &environment.episodes } else { &environment.stepped }
}

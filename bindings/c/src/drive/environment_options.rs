//! The settings of a learning environment.

use std::mem::MaybeUninit;
use std::sync::LazyLock;

use trackspace::drive::{Autoreset, CrashRule, EnvironmentOptions};
use trackspace::{Engine, Scanner};

use crate::support::engine::engine_of;
use crate::support::memory::{choose, input};
use crate::support::options::{defaults, sized};
use crate::support::outcome::{Outcome, TrackspaceResult};

/// What the body of an agent's car does at walls and other cars.
#[repr(C)]
#[allow(dead_code, reason = "the constants of the header")]
pub enum TrackspaceCrash {
    /// Cars bump each other, and an episode ends when the car's centre leaves the road.
    Bump = 0,
    /// An episode ends when the car touches a wall or another car.
    Terminate = 1,
    /// Walls and cars are solid, and the episode goes on.
    Solid = 2,
    /// Cars pass through each other, and an episode ends when the car's centre leaves the road.
    Ignore = 3,
}

/// When a race whose episode has ended begins again.
#[repr(C)]
#[allow(dead_code, reason = "the constants of the header")]
pub enum TrackspaceAutoreset {
    /// In the next step, which ignores its actions.
    NextStep = 0,
    /// At once; `trackspace_environment_final_observations` has how it ended.
    SameStep = 1,
    /// When you reset it.
    Off = 2,
}

/// The settings of a learning environment. Begin with `trackspace_environment_options()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceEnvironmentOptions<'a> {
    pub size: usize,
    /// The separate races, and the learning cars and the bots in each.
    pub races: usize,
    pub agents: usize,
    pub opponents: usize,
    /// In seconds, or 0 for the vehicle model's usual one. An action holds for `ticks_per_step`.
    pub tick: f64,
    pub ticks_per_step: u32,
    /// An episode ends after these laps, unless they are 0, and is cut off after `max_steps`.
    pub laps: u32,
    pub max_steps: u64,
    /// A `TrackspaceCrash`.
    pub crash: u32,
    /// A `TrackspaceAutoreset`.
    pub autoreset: u32,
    /// The range of an episode's first speed, as shares of the racing line's.
    pub start_speed: [f64; 2],
    /// The ranges from which each agent draws these, or zeros for its vehicle's own.
    pub friction: [f64; 2],
    pub mass: [f64; 2],
    /// The metres ahead at which the road's edges are observed.
    pub distances: *const f64,
    pub distance_count: usize,
    /// How many of the nearest cars are observed.
    pub neighbours: usize,
    /// Unless it is NULL, the scan of a copy of this joins the observation.
    pub lidar: Option<&'a Scanner>,
    pub engine: Option<&'a Engine>,
    /// Whether the yaw rate and the steering angle are observed.
    pub turning: bool,
}

sized!(TrackspaceEnvironmentOptions<'_>);

impl Default for TrackspaceEnvironmentOptions<'_> {
    fn default() -> Self {
        // An array, so that no memory is left allocated when the program ends.
        static DISTANCES: LazyLock<[f64; 6]> =
            LazyLock::new(|| EnvironmentOptions::default().distances.try_into().expect("there are six"));
        let usual = EnvironmentOptions::default();
        Self {
            size: size_of::<Self>(),
            races: usual.races,
            agents: usual.agents,
            opponents: usual.opponents,
            tick: 0.0,
            ticks_per_step: usual.ticks_per_step,
            laps: 0,
            max_steps: usual.max_steps,
            crash: TrackspaceCrash::Bump as u32,
            autoreset: TrackspaceAutoreset::NextStep as u32,
            start_speed: usual.start_speed,
            friction: [0.0; 2],
            mass: [0.0; 2],
            distances: DISTANCES.as_ptr(),
            distance_count: DISTANCES.len(),
            neighbours: usual.neighbours,
            lidar: None,
            engine: None,
            turning: usual.turning,
        }
    }
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_environment_options(
    options: Option<&mut MaybeUninit<TrackspaceEnvironmentOptions>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}

impl TrackspaceEnvironmentOptions<'_> {
    /// # Safety
    /// `distances` points to `distance_count` numbers.
    pub unsafe fn read(&self) -> Outcome<EnvironmentOptions> {
        let (mut own, range) =
            (EnvironmentOptions::default(), |range: [f64; 2]| (range != [0.0; 2]).then_some(range));
        (own.races, own.agents, own.opponents) = (self.races, self.agents, self.opponents);
        (own.tick, own.ticks_per_step) = ((self.tick != 0.0).then_some(self.tick), self.ticks_per_step);
        (own.laps, own.max_steps) = ((self.laps != 0).then_some(self.laps), self.max_steps);
        own.crash = choose(
            self.crash,
            &[CrashRule::Bump, CrashRule::Terminate, CrashRule::Solid, CrashRule::Ignore],
            "crash",
        )?;
        own.autoreset =
            choose(self.autoreset, &[Autoreset::NextStep, Autoreset::SameStep, Autoreset::Off], "autoreset")?;
        (own.start_speed, own.friction, own.mass) =
            (self.start_speed, range(self.friction), range(self.mass));
        // SAFETY: passed on from the caller.
        own.distances = unsafe { input(self.distances, self.distance_count, "distances") }?.to_vec();
        (own.turning, own.neighbours) = (self.turning, self.neighbours);
        (own.lidar, own.engine) = (self.lidar.cloned(), engine_of(self.engine));
        Ok(own)
    }
}

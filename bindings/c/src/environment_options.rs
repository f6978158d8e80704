//! The settings of a learning environment.

use std::sync::LazyLock;

use trackspace::drive::{Autoreset, CrashRule, EnvironmentOptions};
use trackspace::{Beams, Engine, Scanner};

use crate::memory::{choose, input, output};
use crate::outcome::{Failure, Outcome, TrackspaceResult, guard};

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
#[repr(C)]
pub struct TrackspaceEnvironmentOptions {
    /// Of this structure, which later releases may lengthen.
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
    /// A `TrackspaceCrash` and a `TrackspaceAutoreset`.
    pub crash: u32,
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
    /// The beams of the observed scan, or 0; their field of view in radians; and their range and noise in metres.
    pub beams: usize,
    pub field_of_view: f64,
    pub max_range: f64,
    pub noise: f64,
    /// With 1, the default, no thread is started.
    pub threads: usize,
    /// Whether the yaw rate and the steering angle are observed.
    pub turning: bool,
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_environment_options(
    options: *mut TrackspaceEnvironmentOptions,
    size: usize,
) -> TrackspaceResult {
    // An array, so that no memory is left allocated when the program ends.
    static DISTANCES: LazyLock<[f64; 6]> =
        LazyLock::new(|| EnvironmentOptions::default().distances.try_into().expect("there are six"));
    guard(|| {
        let usual = EnvironmentOptions::default();
        check_size(size)?;
        // SAFETY: the caller has room for one of that size.
        unsafe { output(options, 1, 1, "options") }?[0].write(TrackspaceEnvironmentOptions {
            size,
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
            beams: 0,
            field_of_view: 4.7,
            max_range: 30.0,
            noise: 0.0,
            threads: 1,
            turning: usual.turning,
        });
        Ok(())
    })
}

fn check_size(size: usize) -> Outcome {
    let own = size_of::<TrackspaceEnvironmentOptions>();
    if size == own {
        Ok(())
    } else {
        Err(Failure::argument(format!("the options' size must be {own}, but is {size}")))
    }
}

impl TrackspaceEnvironmentOptions {
    /// # Safety
    /// `distances` points to `distance_count` numbers.
    pub unsafe fn read(&self) -> Outcome<EnvironmentOptions> {
        check_size(self.size)?;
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
        (own.turning, own.neighbours, own.engine) =
            (self.turning, self.neighbours, Engine::new().with_threads(self.threads)?);
        if self.beams > 0 {
            own.lidar = Some(
                Scanner::new(Beams::fan(self.beams, self.field_of_view)?, self.max_range)?
                    .with_noise(self.noise, 0)?,
            );
        }
        Ok(own)
    }
}

//! Races for reinforcement learning.

use std::mem::MaybeUninit;

use trackspace::Track;
use trackspace::drive::{End, Environment, Episode, Reset, Simulation, StartPose, Vehicle};

use crate::drive::environment_options::TrackspaceEnvironmentOptions;
use crate::support::memory::{copies, create, fill, input, list, output, put, required, zeroed};
use crate::support::options::or_defaults;
use crate::support::outcome::{Failure, TrackspaceResult, guard};

/// Why an episode has ended.
#[repr(C)]
#[allow(dead_code, reason = "the constants of the header")]
pub enum TrackspaceEnd {
    /// It goes on.
    None = 0,
    OffRoad = 1,
    Wall = 2,
    Car = 3,
    Respawned = 4,
    /// It drove its laps, or came to the end of an open track.
    Finished = 5,
    TimeLimit = 6,
    /// The episode of another agent in its race ended.
    RaceOver = 7,
}

/// One agent's episode, after a step.
#[repr(C)]
pub struct TrackspaceEpisode {
    /// The metres of progress in that step, and in all its steps.
    pub reward: f64,
    pub progress: f64,
    /// The seconds of its latest lap and its quickest, or NaN.
    pub lap_time: f64,
    pub best_lap_time: f64,
    /// What it drew. The track and the vehicle are indices.
    pub friction: f64,
    pub mass: f64,
    pub track: usize,
    pub vehicle: usize,
    pub steps: u64,
    pub laps: u32,
    /// A `TrackspaceEnd`.
    pub end: u32,
    /// It was ended by what the agent did, or else cut off.
    pub terminated: bool,
    pub truncated: bool,
}

impl From<&Episode> for TrackspaceEpisode {
    fn from(
        &Episode {
            reward,
            progress,
            lap_time,
            best_lap_time,
            friction,
            mass,
            track,
            vehicle,
            steps,
            laps,
            end,
            ..
        }: &Episode,
    ) -> Self {
        let [lap_time, best_lap_time] = [lap_time, best_lap_time].map(|time| time.unwrap_or(f64::NAN));
        let truncated = end.is_some_and(End::is_truncation);
        let (end, terminated) = (end.map_or(0, |end| end as u32), end.is_some() && !truncated);
        Self {
            reward,
            progress,
            lap_time,
            best_lap_time,
            friction,
            mass,
            track,
            vehicle,
            steps,
            laps,
            end,
            terminated,
            truncated,
        }
    }
}

/// A new episode for one race. With all else zero, everything is drawn.
#[repr(C)]
pub struct TrackspaceReset {
    pub race: usize,
    /// The race draws from this seed from now on.
    pub seed: u64,
    /// The index of its track.
    pub track: usize,
    /// For each of its agents x, y, heading and speed. The count is of poses, and with 0 they are drawn.
    pub poses: *const f64,
    pub pose_count: usize,
    pub has_seed: bool,
    pub has_track: bool,
}

/// Each episode draws one of the tracks and one of the vehicles. Agents are numbered race by race.
/// The options may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_environment_new(
    tracks: *const Option<&Track>,
    track_count: usize,
    vehicles: *const Option<&Vehicle>,
    vehicle_count: usize,
    options: Option<&TrackspaceEnvironmentOptions>,
    environment: Option<&mut MaybeUninit<Option<Box<Environment>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(environment, "environment", || {
            // SAFETY: the caller passes that many of each.
            let (tracks, vehicles, options) = unsafe {
                (
                    copies(tracks, track_count, "tracks")?,
                    copies(vehicles, vehicle_count, "vehicles")?,
                    or_defaults(options)?.read()?,
                )
            };
            Environment::new(&tracks, &vehicles, options).map_err(Failure::argument)
        })
    })
}

/// Frees an environment.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_environment_free(environment: Option<Box<Environment>>) {
    drop(environment);
}

/// The numbers in one agent's observation. docs/learning.md lists them.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_environment_observation_length(
    environment: Option<&Environment>,
    length: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| put(length, "length", required(environment, "environment")?.layout().len()))
}

fn numbers_in(environment: &Environment) -> usize {
    environment.episodes().len() * environment.layout().len()
}

/// Begins new episodes in some races, and writes every agent's observation. `capacity` counts numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_environment_reset(
    environment: Option<&mut Environment>,
    resets: *const TrackspaceReset,
    count: usize,
    observations: *mut f32,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (environment, mut all) = (required(environment, "environment")?, Vec::new());
        // SAFETY: the caller passes that many resets and poses, and has that much room.
        unsafe {
            for given in input(resets, count, "resets")? {
                let mut reset = Reset::new(given.race, given.has_seed.then_some(given.seed));
                let pose =
                    |&[x, y, heading, speed]: &[f64; 4]| StartPose { position: [x, y], heading, speed };
                reset.poses =
                    input(given.poses.cast(), given.pose_count, "poses")?.iter().map(pose).collect();
                reset.track = given.has_track.then_some(given.track);
                all.push(reset);
            }
            Ok(environment.reset(
                &all,
                zeroed(output(observations, capacity, numbers_in(environment), "observations")?),
            )?)
        }
    })
}

/// Takes two numbers per agent: throttle and steering, or for the single-track model a target speed and steering angle.
/// Writes every agent's observation, and one episode for each of the `agents`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_environment_step(
    environment: Option<&mut Environment>,
    actions: *const f32,
    agents: usize,
    observations: *mut f32,
    capacity: usize,
    episodes: *mut TrackspaceEpisode,
) -> TrackspaceResult {
    guard(|| {
        let environment = required(environment, "environment")?;
        // SAFETY: the caller passes that many actions, and has that much room.
        let (actions, observations, episodes) = unsafe {
            (
                input(actions.cast::<[f32; 2]>(), agents, "actions")?,
                output(observations, capacity, numbers_in(environment), "observations")?,
                output(episodes, agents, agents, "episodes")?,
            )
        };
        fill(episodes, environment.step(actions, zeroed(observations))?.iter().map(Into::into));
        Ok(())
    })
}

/// The last observations of the agents that the last step reset at once, in their order. `count` gets their numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_environment_final_observations(
    environment: Option<&Environment>,
    observations: *mut f32,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let last = required(environment, "environment")?.final_observations();
        // SAFETY: the caller has that much room.
        unsafe { list(last.iter().copied(), last.len(), (observations, capacity, count), "observations") }
    })
}

/// The simulation in which an agent drives now, and its row there. It is part of the environment: do not free it, and ask
/// again after a step or a reset.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_environment_simulation<'a>(
    environment: Option<&'a Environment>,
    agent: usize,
    simulation: Option<&mut MaybeUninit<Option<&'a Simulation>>>,
    row: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let (simulation, environment) =
            (required(simulation, "simulation")?.write(None), required(environment, "environment")?);
        let missing =
            || Failure::argument(format!("there is no agent {agent}, or it has had no episode yet"));
        let (track, place) = environment.place_of(agent).ok_or_else(missing)?;
        *simulation = environment.simulation(track);
        put(row, "row", place)
    })
}

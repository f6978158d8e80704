//! The races that are on one track.
//!
//! They are the groups of one simulation. A race that draws another track leaves its group parked, for the next race
//! that draws this one. So a reset costs one restart for each car, and nothing is ever rebuilt.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};
use trackspace_race::{EventSet, SnapshotError};
use trackspace_spatial::Engine;
use trackspace_spatial::internal::noise_state;

use super::episode::End;
use super::observe::Observer;
use super::options::{CrashRule, EnvironmentOptions};
use crate::course::Course;
use crate::simulation::{Learners, Simulation, SimulationError, SimulationOptions};

#[derive(Clone, Debug)]
pub struct Pool {
    pub simulation: Simulation,
    pub observer: Observer,
    courses: Vec<Course>,
    engine: Engine,
    seed: u64,
    /// The seed of the simulation that is to replace the present one.
    next_seed: Option<u64>,
    /// For each group, the race that has it.
    races: Vec<Option<usize>>,
    free: BinaryHeap<Reverse<usize>>,
    /// For each row: its progress as the step began, and the first thing in the step that ends an episode.
    pub progress: Vec<f64>,
    pub ends: Vec<Option<End>>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedPool {
    seeds: (u64, Option<u64>),
    races: Vec<Option<usize>>,
    simulation: Vec<u8>,
    noise: Option<[u64; 2]>,
}

impl Pool {
    /// With a course for each vehicle, and room for one race.
    pub fn new(
        courses: Vec<Course>,
        options: &EnvironmentOptions,
        engine: Engine,
    ) -> Result<Self, SimulationError> {
        let simulation =
            Simulation::new(&courses[0], options.cars_per_race(), usual_options(&courses, options, &engine))?;
        Ok(Self {
            observer: Observer::new(&simulation, options),
            simulation,
            courses,
            engine,
            races: vec![None],
            free: [Reverse(0)].into(),
            seed: 0,
            next_seed: None,
            progress: Vec::new(),
            ends: Vec::new(),
        })
    }

    /// Drops its races. Its simulation is made anew only when a race draws it, since most of many tracks may not be.
    pub fn renew(&mut self, seed: u64) {
        (self.races, self.free, self.next_seed) = (vec![None], [Reverse(0)].into(), Some(seed));
    }

    /// Whether its simulation has the cars that it is meant to.
    pub fn is_whole(&self, cars: usize) -> bool {
        self.next_seed.is_some()
            || [self.simulation.rows(), self.simulation.cars()] == [self.races.len() * cars; 2]
    }

    pub fn is_idle(&self) -> bool {
        self.free.len() == self.races.len()
    }

    /// Each group that is in use, with its race.
    pub fn races(&self) -> impl Iterator<Item = (usize, usize)> {
        self.races.iter().enumerate().filter_map(|(group, race)| Some((group, (*race)?)))
    }

    /// Gives a race a group, whose cars are then to be placed.
    pub fn take(&mut self, race: usize, options: &EnvironmentOptions) -> usize {
        if let Some(seed) = self.next_seed.take() {
            self.seed = seed;
            self.make_simulation(options);
            self.observer.scanner.iter_mut().for_each(|scanner| scanner.reseed(seed));
        }
        let Reverse(group) = self.free.pop().unwrap_or_else(|| {
            self.add_group(options);
            self.races.push(None);
            Reverse(self.races.len() - 1)
        });
        self.races[group] = Some(race);
        group
    }

    pub fn give_back(&mut self, group: usize, cars: usize) {
        (group * cars..(group + 1) * cars).for_each(|row| self.simulation.park(row));
        self.races[group] = None;
        self.free.push(Reverse(group));
    }

    pub fn simulation_options(&self, options: &EnvironmentOptions) -> SimulationOptions {
        SimulationOptions {
            seed: self.seed,
            groups: self.races.len() as u32,
            ..usual_options(&self.courses, options, &self.engine)
        }
    }

    fn make_simulation(&mut self, options: &EnvironmentOptions) {
        let own = SimulationOptions { groups: 1, ..self.simulation_options(options) };
        self.simulation =
            Simulation::new(&self.courses[0], options.cars_per_race(), own).expect("it was made once");
    }

    fn add_group(&mut self, options: &EnvironmentOptions) {
        self.simulation
            .add_group(options.cars_per_race())
            .expect("the group is new, and its cars' start is sound");
    }

    pub fn saved(&mut self) -> SavedPool {
        SavedPool {
            seeds: (self.seed, self.next_seed),
            races: self.races.clone(),
            simulation: self.simulation.to_bytes(),
            noise: self.observer.scanner.as_mut().map(|scanner| noise_state(scanner).map(|number| *number)),
        }
    }

    pub fn restore(&mut self, saved: SavedPool, options: &EnvironmentOptions) -> Result<(), SnapshotError> {
        ((self.seed, self.next_seed), self.races) = (saved.seeds, saved.races);
        self.free = (0..self.races.len()).filter(|&group| self.races[group].is_none()).map(Reverse).collect();
        if let Some((scanner, noise)) = self.observer.scanner.as_mut().zip(saved.noise) {
            noise_state(scanner).into_iter().zip(noise).for_each(|(number, saved)| *number = saved);
        }
        if self.next_seed.is_some() {
            return Ok(());
        }
        self.make_simulation(options);
        (1..self.races.len()).for_each(|_| self.add_group(options));
        self.simulation.restore_bytes(&saved.simulation)
    }

    /// Runs the ticks of one step.
    pub fn advance(&mut self, options: &EnvironmentOptions) {
        let Self { simulation, progress, ends, .. } = self;
        // It is read now, so that a car which has been placed by hand earns nothing for that.
        simulation.race().tracker().fixes().progress().clone_into(progress);
        ends.clear();
        ends.resize(simulation.rows(), None);
        for ticks_left in (0..options.ticks_per_step).rev() {
            // With no opponents the bots only think, and only their last thought can be asked for.
            simulation.tick_with(options.opponents > 0 || ticks_left == 0);
            simulation.respawned().iter().for_each(|&row| ends[row] = Some(End::Respawned));
            if options.crash == CrashRule::Terminate {
                let crashes = simulation.crashes();
                for (end, (&wall, &car)) in ends.iter_mut().zip(crashes.wall.iter().zip(crashes.car)) {
                    *end = end.or(wall.then_some(End::Wall)).or(car.then_some(End::Car));
                }
            }
        }
    }
}

fn usual_options(courses: &[Course], options: &EnvironmentOptions, engine: &Engine) -> SimulationOptions {
    let mut own = SimulationOptions { engine: engine.clone(), ..SimulationOptions::default() };
    (own.ghost, own.walls) =
        (options.cars_per_race() == 1 || options.crash == CrashRule::Ignore, options.crash.has_walls());
    (own.classes, own.tick) = (courses[1..].to_vec(), options.tick);
    (own.rules.standings, own.rules.events) = (false, EventSet::NONE);
    own
}

//! A whole bot tick of many small races on many tracks, in one batch.

use trackspace::drive::{Course, Method, Simulation, SimulationBatch, SimulationOptions, Vehicle};
use trackspace::{Engine, Generator, TrackKind};
use trackspace_drive::internal::step_batch_in_stages;

use super::race::{GETAWAY, check_racing};
use crate::internal::constants::SEED;
use crate::internal::stopwatch::{Checked, Pass, Stopwatch};

pub const LOBBY_CARS: usize = 12;
const TRACKS: usize = 50;
const KINDS: [TrackKind; 4] = [TrackKind::Endurance, TrackKind::Oval, TrackKind::Figure8, TrackKind::Coaster];
/// Metres.
const SHORTEST: f64 = 3000.0;
const LONGEST: f64 = 5000.0;
/// Races start up to this many ticks apart. Else all would look at the traffic on one tick, which the median leaves out.
const STAGGER: usize = 59;
/// One race in this many is also run alone, to check the batch.
const CHECKED_ONE_IN: usize = 41;

/// Races that have left their grids.
pub struct Lobbies {
    pub(crate) batch: SimulationBatch,
    ticks: usize,
    /// Some races, and the digests that they have after a pass when run alone.
    expected: Vec<(usize, u64)>,
}

/// Of a length and a kind each.
pub fn courses(cars: usize) -> Checked<Vec<Course>> {
    let course = |index: usize| -> Checked<Course> {
        let length = SHORTEST + (LONGEST - SHORTEST) * index as f64 / (TRACKS - 1) as f64;
        let track =
            Generator::new(KINDS[index % KINDS.len()]).length(length).seed(SEED + index as u64).build()?;
        Ok(Course::with_method(&track, &Vehicle::default(), Method::Hinge)?)
    };
    (0..cars.div_ceil(LOBBY_CARS).min(TRACKS)).map(course).collect()
}

impl Lobbies {
    /// The races take the courses in turn. The last may have fewer cars.
    pub fn new(courses: &[Course], cars: usize, ticks: usize) -> Checked<Self> {
        let (mut batch, mut expected) =
            (SimulationBatch::new().with_engine(Engine::single_threaded()), Vec::new());
        for race in 0..cars.div_ceil(LOBBY_CARS) {
            let mut options = SimulationOptions::default();
            (options.seed, options.engine) = (SEED + race as u64, Engine::single_threaded());
            let own_cars = LOBBY_CARS.min(cars - race * LOBBY_CARS);
            let mut alone = Simulation::new(&courses[race % courses.len()], own_cars, options)?;
            (0..race % STAGGER).for_each(|_| _ = alone.step());
            batch.open(alone.clone());
            if race % CHECKED_ONE_IN == 0 {
                (0..GETAWAY + ticks).for_each(|_| _ = alone.step());
                expected.push((race, alone.digest()));
            }
        }
        (0..GETAWAY).for_each(|_| _ = batch.step());
        Ok(Self { batch, ticks, expected })
    }

    pub fn run(&self, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
        let mut batch = self.batch.clone().with_engine(engine.clone());
        for _ in 0..self.ticks {
            watch.tick(batch.cars().rows(), |watch| {
                watch.end_shared_stages(&step_batch_in_stages(&mut batch), engine.threads(), "collect");
                Ok(())
            })?;
        }
        if watch.checks_the_end() {
            check_racing(batch.cars().fixes(), self.batch.cars().fixes().progress(), self.ticks)?;
            for &(race, digest) in &self.expected {
                if batch.copy(race)?.digest() != digest {
                    return Err(format!("race {race} went otherwise than it does alone").into());
                }
            }
        }
        Ok(watch.finish(batch.cars().fixes().digest(), batch))
    }
}

//! A whole tick of a bot race: drive, move, resolve, standings and contacts.

use std::cell::RefCell;

use trackspace::drive::{Course, Simulation, SimulationOptions, Vehicle};
use trackspace::race::CarState;
use trackspace::{Engine, Simd, Status, Track};
use trackspace_drive::internal::step_in_stages;
use trackspace_spatial::internal::CountsWork;
use ultraviolet::DVec3;

use crate::bench::constants::{SEED, TICK};
use crate::bench::stopwatch::{Checked, Pass, Stopwatch};
use crate::bench::workload::leads_to;

/// Ticks from the start until the timing begins: 20 s, in which a car could reach its top speed.
const GETAWAY: usize = 1200;
/// What a field that flows must manage: its mean speed in m/s, and its share on the road.
const LEAST_SPEED: f64 = 10.0;
const LEAST_ON_ROAD: f64 = 0.95;

/// A race that has left its grid.
pub struct UnderWay {
    course: Course,
    cars: usize,
    ticks: usize,
    /// The track is known to suit the bots, and has room enough that they do not jam.
    flows: bool,
    state: Vec<u8>,
    /// That state on each level and number of threads, as a clone is quicker than a restore.
    restored: RefCell<Vec<((Simd, usize), Simulation)>>,
}

impl UnderWay {
    pub fn new(track: &Track, cars: usize, ticks: usize, flows: bool) -> Checked<Self> {
        let course = Course::new(track, &Vehicle::default())?;
        let mut simulation = on_the_grid(&course, cars, &Engine::single_threaded())?;
        // On a short open track, the race must not be over by then.
        let to_finish = track.length() / 2.0 / course.vehicle().top_speed / TICK;
        let getaway = if track.is_closed() { GETAWAY } else { GETAWAY.min(to_finish as usize) };
        (0..getaway).for_each(|_| _ = simulation.step());
        Ok(Self { course, cars, ticks, flows, state: simulation.to_bytes(), restored: RefCell::default() })
    }

    pub fn run(&self, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
        let mut simulation = self.simulation(engine)?;
        let start = simulation.race().tracker().fixes().progress().to_vec();
        for tick in 0..self.ticks {
            let before = watch.checks(tick, self.ticks).then(|| positions(&simulation));
            watch.tick(self.cars, |watch| {
                step_in_stages(&mut simulation, |stage| watch.end_stage(stage));
                Ok(())
            })?;
            watch.count(simulation.race().tracker().work());
            before.map_or(Ok(()), |before| check_tick(&simulation, &before))?;
        }
        if watch.checks_the_end() {
            check_order(&simulation)?;
            self.check_racing(&simulation, &start)?;
        }
        Ok(watch.finish(simulation.digest(), simulation))
    }

    fn simulation(&self, engine: &Engine) -> Checked<Simulation> {
        let (key, mut restored) = ((engine.simd(), engine.threads()), self.restored.borrow_mut());
        if let Some((_, simulation)) = restored.iter().find(|known| known.0 == key) {
            return Ok(simulation.clone());
        }
        let mut simulation = on_the_grid(&self.course, self.cars, engine)?;
        simulation.restore_bytes(&self.state)?;
        restored.push((key, simulation.clone()));
        Ok(simulation)
    }

    /// A field that stood still or had left the road would be timed at other work than racing.
    fn check_racing(&self, simulation: &Simulation, start: &[f64]) -> Checked {
        let (fixes, cars) = (simulation.race().tracker().fixes(), self.cars as f64);
        let metres: f64 = fixes.progress().iter().zip(start).map(|(now, start)| now - start).sum();
        let speed = metres / cars / (self.ticks as f64 * TICK);
        let on_road = fixes.status().iter().filter(|&&status| status == Status::On).count() as f64 / cars;
        if !self.flows || speed >= LEAST_SPEED && on_road >= LEAST_ON_ROAD {
            Ok(())
        } else {
            Err(format!("the field is not racing: {speed:.1} m/s, and {:.0}% on the road", 100.0 * on_road)
                .into())
        }
    }
}

fn on_the_grid(course: &Course, cars: usize, engine: &Engine) -> Checked<Simulation> {
    let mut options = SimulationOptions::default();
    (options.seed, options.engine) = (SEED, engine.clone());
    Ok(Simulation::new(course, cars, options)?)
}

fn positions(simulation: &Simulation) -> Vec<[f64; 3]> {
    let columns = simulation.positions();
    (0..simulation.cars()).map(|row| columns.map(|column| column[row])).collect()
}

/// Coordinates on the road lead back to their cars, and only a respawn moves a car faster than it can go.
fn check_tick(simulation: &Simulation, before: &[[f64; 3]]) -> Checked {
    let (tracker, vehicle) = (simulation.race().tracker(), simulation.course().vehicle());
    // A push out of another car may add to a step.
    let longest = 1.5 * vehicle.top_speed * TICK + vehicle.length;
    for (row, (fix, position)) in tracker.fixes().iter().zip(positions(simulation)).enumerate() {
        let step = (DVec3::from(position) - DVec3::from(before[row])).mag();
        if !(step <= longest || simulation.respawned().contains(&row)) {
            return Err(format!("car {row} moved {step} m in one tick").into());
        }
        if fix.status != Status::Off && !leads_to(tracker.track(), &fix, position) {
            return Err(format!("car {row} is at {position:?}, but got {fix:?}").into());
        }
    }
    Ok(())
}

fn check_order(simulation: &Simulation) -> Checked {
    let race = simulation.race();
    let timings = race.race_order(0).filter_map(|row| race.timing(row));
    let running = timings.filter(|timing| timing.state == CarState::Running);
    let distances: Vec<f64> = running.map(|timing| timing.distance).collect();
    if distances.len() == simulation.running()
        && distances.is_sorted_by(|ahead, behind| ahead > &(behind - 1e-4))
    {
        Ok(())
    } else {
        Err("the race order is wrong".into())
    }
}

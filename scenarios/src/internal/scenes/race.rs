//! A whole tick of a bot race: drive, move, resolve, standings and contacts.

use std::cell::RefCell;

use trackspace::drive::{Course, Simulation, SimulationOptions, Vehicle};
use trackspace::race::CarState;
use trackspace::{Engine, Fixes, Simd, Status, Track};
use trackspace_core::internal::Random;
use trackspace_drive::internal::step_in_stages;
use trackspace_spatial::internal::CountsWork;
use ultraviolet::DVec3;

use crate::internal::constants::{SEED, TICK};
use crate::internal::stopwatch::{Checked, Pass, Stopwatch};
use crate::internal::workload::leads_to;

/// Ticks from the start until the timing begins: 20 s, in which a car could reach its top speed.
pub const GETAWAY: usize = 1200;
/// What a field that flows must manage: its mean speed in m/s, and its share on the road.
const LEAST_SPEED: f64 = 10.0;
const LEAST_ON_ROAD: f64 = 0.95;

/// With churn, one car in this many restarts, leaves or joins on each tick. It is set down at this speed, anywhere
/// on the lap, so that the field stays as dense as a quiet one.
const CHURN_ONE_IN: usize = 100;
const CHURN_SPEED: f64 = 20.0;

/// What a race has beside its bots and its standings.
#[derive(Clone, Copy, PartialEq)]
pub enum Extras {
    None,
    /// It keeps the cars around each car.
    Traffic,
    TrafficAndChurn,
}

/// A race that has left its grid.
pub struct UnderWay {
    course: Course,
    cars: usize,
    ticks: usize,
    extras: Extras,
    /// The track is known to suit the bots, and has room enough that they do not jam.
    flows: bool,
    state: Vec<u8>,
    /// That state on each level and number of threads, as a clone is quicker than a restore.
    restored: RefCell<Vec<((Simd, usize), Simulation)>>,
}

impl UnderWay {
    pub fn new(track: &Track, cars: usize, ticks: usize, extras: Extras, flows: bool) -> Checked<Self> {
        let course = Course::new(track, &Vehicle::default())?;
        let mut simulation = on_the_grid(&course, cars, extras, &Engine::single_threaded())?;
        // On a short open track, the race must not be over by then.
        let to_finish = track.length() / 2.0 / course.vehicle().top_speed / TICK;
        let getaway = if track.is_closed() { GETAWAY } else { GETAWAY.min(to_finish as usize) };
        (0..getaway).for_each(|_| _ = simulation.step());
        Ok(Self {
            course,
            cars,
            ticks,
            extras,
            flows,
            state: simulation.to_bytes(),
            restored: RefCell::default(),
        })
    }

    pub fn run(&self, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
        let mut simulation = self.simulation(engine)?;
        let start = simulation.race().tracker().fixes().progress().to_vec();
        let (mut random, mut moved) = (Random::new(SEED, 0), Vec::new());
        for tick in 0..self.ticks {
            let before = watch.checks(tick, self.ticks).then(|| positions(&simulation));
            watch.tick(self.cars, |watch| {
                if self.extras == Extras::TrafficAndChurn {
                    churn(&mut simulation, &mut random, &mut moved)?;
                    watch.end_stage("churn");
                }
                step_in_stages(&mut simulation, |stage| watch.end_stage(stage));
                Ok(())
            })?;
            watch.count(simulation.race().tracker().work());
            before.map_or(Ok(()), |before| check_tick(&simulation, &before, &moved))?;
        }
        if watch.checks_the_end() {
            check_order(&simulation)?;
            if self.flows && self.extras != Extras::TrafficAndChurn {
                check_racing(simulation.race().tracker().fixes(), &start, self.ticks)?;
            }
        }
        Ok(watch.finish(simulation.digest(), simulation))
    }

    pub(crate) fn simulation(&self, engine: &Engine) -> Checked<Simulation> {
        let (key, mut restored) = ((engine.simd(), engine.threads()), self.restored.borrow_mut());
        if let Some((_, simulation)) = restored.iter().find(|known| known.0 == key) {
            return Ok(simulation.clone());
        }
        let mut simulation = on_the_grid(&self.course, self.cars, self.extras, engine)?;
        simulation.restore_bytes(&self.state)?;
        restored.push((key, simulation.clone()));
        Ok(simulation)
    }
}

/// A field that stood still or had left the road would be timed at other work than racing. `start` is each car's
/// progress some ticks ago.
pub fn check_racing(fixes: &Fixes, start: &[f64], ticks: usize) -> Checked {
    let metres: f64 = fixes.progress().iter().zip(start).map(|(now, start)| now - start).sum();
    let (cars, on_road) =
        (fixes.len() as f64, fixes.status().iter().filter(|&&status| status == Status::On).count());
    let (speed, on_road) = (metres / cars / (ticks as f64 * TICK), on_road as f64 / cars);
    if speed >= LEAST_SPEED && on_road >= LEAST_ON_ROAD {
        Ok(())
    } else {
        Err(format!("the field is not racing: {speed:.1} m/s, and {:.0}% on the road", 100.0 * on_road)
            .into())
    }
}

/// Of the changes, a third are restarts, a third are cars that leave, and a third cars that join. `moved` gets their rows.
fn churn(simulation: &mut Simulation, random: &mut Random, moved: &mut Vec<usize>) -> Checked {
    let (rows, length) = (simulation.rows(), simulation.course().track().length());
    moved.clear();
    for _ in 0..rows.div_ceil(3 * CHURN_ONE_IN) {
        let [restart_at, join_at] = [0; 2].map(|_| random.between(0.0, length));
        let restarted = random.below(rows);
        simulation.restart(restarted, restart_at, 0.0, CHURN_SPEED)?;
        simulation.leave(random.below(rows))?;
        moved.extend([restarted, simulation.join(0, join_at, 0.0, CHURN_SPEED)?]);
    }
    Ok(())
}

fn on_the_grid(course: &Course, cars: usize, extras: Extras, engine: &Engine) -> Checked<Simulation> {
    let mut options = SimulationOptions::default();
    (options.seed, options.engine) = (SEED, engine.clone());
    options.rules.traffic = extras != Extras::None;
    Ok(Simulation::new(course, cars, options)?)
}

fn positions(simulation: &Simulation) -> Vec<[f64; 3]> {
    let columns = simulation.positions();
    (0..simulation.cars()).map(|row| columns.map(|column| column[row])).collect()
}

/// Coordinates on the road lead back to their cars, and only a respawn or churn moves a car faster than it can go.
fn check_tick(simulation: &Simulation, before: &[[f64; 3]], moved: &[usize]) -> Checked {
    let (tracker, vehicle) = (simulation.race().tracker(), simulation.course().vehicle());
    // A push out of another car may add to a step.
    let longest = 1.5 * vehicle.top_speed * TICK + vehicle.length;
    for (row, (fix, position)) in tracker.fixes().iter().zip(positions(simulation)).enumerate() {
        let step = (DVec3::from(position) - DVec3::from(before[row])).mag();
        if !(step <= longest || simulation.respawned().contains(&row) || moved.contains(&row)) {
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

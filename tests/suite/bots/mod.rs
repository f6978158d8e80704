//! Bots, their vehicles and their races.

mod batches;
mod classes;
mod driving;
mod learning;
mod orders;
mod own_physics;
mod physics;
mod repeatability;
mod roster;
mod routes;
mod scale;
mod single_track;
mod traffic;
mod variety;
mod walls;

use trackspace::drive::{Course, Method, Simulation, SimulationOptions, Vehicle};
use trackspace::race::CarState;
use trackspace::{Engine, Generator, Track, TrackKind};

/// Each gives another field of drivers. What holds for one field alone may be luck.
const SEEDS: std::ops::Range<u64> = 0..4;

fn generated(kind: TrackKind, length: f64) -> Track {
    Generator::new(kind).length(length).build().unwrap()
}

fn course_with(track: &Track, change: impl FnOnce(&mut Vehicle)) -> Course {
    let mut vehicle = Vehicle::default();
    change(&mut vehicle);
    Course::with_method(track, &vehicle, Method::Hinge).unwrap()
}

pub fn simulate(course: &Course, cars: usize, change: impl FnOnce(&mut SimulationOptions)) -> Simulation {
    let mut options = SimulationOptions::default();
    options.engine = Engine::single_threaded();
    change(&mut options);
    Simulation::new(course, cars, options).unwrap()
}

fn simulate_on(track: &Track, cars: usize, change: impl FnOnce(&mut SimulationOptions)) -> Simulation {
    simulate(&course_with(track, |_| {}), cars, change)
}

fn run(simulation: &mut Simulation, ticks: usize) {
    (0..ticks).for_each(|_| _ = simulation.step());
}

/// Runs until the race is over, watching each tick, and checks that every car finished.
#[track_caller]
pub fn finish_watching(simulation: &mut Simulation, mut watch: impl FnMut(&Simulation)) {
    while simulation.running() > 0 && simulation.ticks() < 60_000 {
        simulation.step();
        watch(simulation);
    }
    assert!(simulation.race().standings(0).all(|standing| standing.timing.state == CarState::Finished));
}

#[track_caller]
pub fn finish(mut simulation: Simulation) -> Simulation {
    finish_watching(&mut simulation, |_| {});
    simulation
}

pub fn off_track_share(simulation: &Simulation) -> f64 {
    simulation.totals().off_track_ticks as f64 / simulation.totals().car_ticks as f64
}

/// Of the pairs in which the clearly better bot started behind, the share that it finished ahead.
pub fn share_passed(simulation: &Simulation) -> f64 {
    let (places, driver) = (simulation.race().places(), |row: usize| simulation.driver(row).unwrap());
    let is_better = |&(front, back): &(usize, usize)| {
        driver(back).pace > driver(front).pace + 0.25 && driver(back).skill > driver(front).skill + 0.25
    };
    let pairs: Vec<_> = (0..places.len())
        .flat_map(|back| (0..back).map(move |front| (front, back)))
        .filter(is_better)
        .collect();
    pairs.iter().filter(|&&(front, back)| places[back] < places[front]).count() as f64 / pairs.len() as f64
}

fn speed(simulation: &Simulation, row: usize) -> f64 {
    crate::shapes::distance(simulation.body(row).unwrap().velocity, [0.0; 3])
}

fn fix(simulation: &Simulation, row: usize) -> trackspace::Fix {
    simulation.race().tracker().fixes().get(row).unwrap()
}

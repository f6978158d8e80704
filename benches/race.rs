//! A whole tick of a bot race against the minimal walk, on two threads, with churn and as many lobbies: `cargo bench --bench race`.

mod common;
#[path = "common/suite.rs"]
mod suite;
#[path = "resolve/walk.rs"]
mod walk;

use std::time::Instant;

use trackspace::drive::{Course, Model, Simulation, SimulationOptions, Vehicle};
use trackspace::{Engine, Generator, TrackKind};
use trackspace_drive::internal::step_in_stages;
use trackspace_scenarios::internal::constants::{STANDARD_CARS, STANDARD_LENGTH};
use trackspace_scenarios::internal::scenario::{Scenario, Setting};
use trackspace_scenarios::internal::workload::Workload;

use common::{Contest, Contestant};
use suite::{ours, ours_in};

const LOBBIES_CARS: usize = 6000;

/// The part of a tick that moves the cars, five seconds into the standard race.
fn moving(name: &str, model: Model, tick: Option<f64>) -> Contestant<'static> {
    let (mut vehicle, mut options) = (Vehicle::default(), SimulationOptions::default());
    (vehicle.model, options.tick, options.engine) = (model, tick, Engine::single_threaded());
    let course = Course::new(&Generator::new(TrackKind::Endurance).build().unwrap(), &vehicle).unwrap();
    let mut simulation = Simulation::new(&course, STANDARD_CARS, options).unwrap();
    while simulation.race().time() < 5.0 {
        simulation.step();
    }
    let mut time_one = move |_| {
        let (mut driven, mut moving) = (Instant::now(), Default::default());
        step_in_stages(&mut simulation, |stage| match stage {
            "drive" => driven = Instant::now(),
            "move" => moving = driven.elapsed(),
            _ => {}
        });
        assert_eq!(simulation.totals().respawns, 0);
        moving
    };
    Contestant::new(name, STANDARD_CARS, move || (0..30).map(&mut time_one).collect())
}

fn main() {
    let standard = &Workload::standard(STANDARD_CARS, STANDARD_LENGTH).unwrap();
    let mut contest = Contest::default();
    contest.add(walk::contestant::<false>("minimal walk", standard));
    let threads = |count| Engine::new().with_threads(count).unwrap();
    // The standard track's grid does not hold so many.
    let large = Setting { cars: Some(100_000), length: Some(1_000_000.0), ..Setting::default() };
    for (suffix, count) in [("", 1), (", 2 threads", 2)] {
        contest.add(ours(&format!("whole tick{suffix}"), Scenario::Race, STANDARD_CARS, threads(count)));
        contest.add(ours_in(&format!("100,000 cars{suffix}"), Scenario::Race, large.clone(), threads(count)));
        contest.add(ours(&format!("lobbies{suffix}"), Scenario::Lobbies, LOBBIES_CARS, threads(count)));
    }
    contest.add(ours("one race of 6,000", Scenario::Race, LOBBIES_CARS, threads(1)));
    contest.add(ours("with traffic", Scenario::RaceTraffic, STANDARD_CARS, threads(1)));
    contest.add(ours("with traffic and churn", Scenario::Churn, STANDARD_CARS, threads(1)));

    contest.add(moving("move, point", Model::Point, None));
    contest.add(moving("move, single-track", Model::SingleTrack, None));
    contest.add(moving("move, single-track at 60 Hz", Model::SingleTrack, Some(1.0 / 60.0)));

    contest.ratio("move, single-track", "move, point");
    contest.ratio("move, single-track at 60 Hz", "move, point");
    contest.ratio("whole tick", "minimal walk");
    contest.ratio("100,000 cars", "whole tick");
    contest.ratio("lobbies", "one race of 6,000");
    contest.ratio("with traffic and churn", "with traffic");
    for name in ["whole tick", "100,000 cars", "lobbies"] {
        contest.ratio(name, &format!("{name}, 2 threads"));
    }
    contest.run("race", "car");
}

//! Choosing between branches.

use trackspace::race::{Checkpoint, EventKind};

use super::*;
use crate::shapes::*;

/// A road along x that makes two detours to the left. Route 1 goes straight past the first; route 2 makes a
/// longer one beside the second.
fn two_forks() -> Track {
    let bulge = |x: f64, from: f64, depth: f64| {
        depth * (std::f64::consts::PI * ((x - from) / 400.0).clamp(0.0, 1.0)).sin().powi(2)
    };
    let along = |from: u32, to: u32| (from..=to).step_by(4).map(f64::from);
    line(along(0, 2200).map(|x| [x, bulge(x, 400.0, 150.0) + bulge(x, 1400.0, 20.0), 0.0]), 10.0)
        .branch(branch(along(380, 820).map(|x| [x, 0.0, 0.0]), 10.0))
        .branch(branch(along(1380, 1820).map(|x| [x, bulge(x, 1400.0, -150.0), 0.0]), 10.0))
        .build()
        .unwrap()
}

/// The routes that car 0 was on, and its lowest speed once it was away.
fn routes_taken(simulation: &mut Simulation) -> (Vec<usize>, f64) {
    let (mut routes, mut slowest) = (vec![0], f64::MAX);
    finish_watching(simulation, |simulation| {
        routes.push(fix(simulation, 0).route);
        slowest = if (100.0..2200.0).contains(&fix(simulation, 0).s) {
            slowest.min(speed(simulation, 0))
        } else {
            slowest
        };
        assert!(simulation.race().events().iter().all(|event| event.kind != EventKind::GateMissed));
    });
    routes.dedup();
    (routes, slowest)
}

#[test]
fn a_bot_takes_the_quicker_way_at_each_fork_without_a_pause() {
    let mut simulation = simulate_on(&two_forks(), 1, |_| {});
    let (routes, slowest) = routes_taken(&mut simulation);
    assert!(routes == [0, 1, 0] && slowest > 25.0, "{routes:?} {slowest}");
    let (course, time) = (simulation.course(), simulation.race().timing(0).unwrap().finish_time.unwrap());
    assert_eq!(course.ideal_lap_time(), course.line(1).unwrap().lap_time());
    assert!(
        time < 1.02 * course.ideal_lap_time()
            && course.ideal_lap_time() < course.line(0).unwrap().lap_time() - 3.0
    );
}

#[test]
fn checkpoints_bind_the_choice_which_is_made_a_leg_ahead() {
    let track = two_forks();
    let middle = |route: usize| {
        (track.routes()[route].fork().unwrap().s + track.routes()[route].join().unwrap().s) / 2.0
    };
    let checkpoints = vec![Checkpoint::new(middle(1)).route(0), Checkpoint::new(middle(2)).route(2)];
    let mut simulation = simulate_on(&track, 1, |options| options.rules.checkpoints = checkpoints);
    simulation.step();
    assert_eq!(simulation.intent(0).map(|intent| [intent.route, intent.next_route]), Some([0, 2]));
    assert_eq!(routes_taken(&mut simulation).0, [0, 2, 0]);
}

#[test]
fn a_branch_across_the_start_line_is_driven_on_every_lap() {
    let mut simulation = simulate_on(&ring_with_pit_lane(), 6, |options| {
        (options.rules.laps, options.rules.checkpoints) = (Some(3), vec![Checkpoint::new(990.0).route(1)]);
    });
    let mut laps_on_the_branch = 0;
    finish_watching(&mut simulation, |simulation| {
        laps_on_the_branch += simulation
            .race()
            .events()
            .iter()
            .filter(|event| event.kind == EventKind::Lap && event.route == 1)
            .count();
    });
    assert_eq!((laps_on_the_branch, simulation.totals().respawns), (18, 0));
}

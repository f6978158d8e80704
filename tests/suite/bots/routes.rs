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

#[test]
fn a_bot_takes_and_avoids_the_routes_that_it_is_told_to() {
    let mut simulation = simulate_on(&two_forks(), 1, |_| {});
    run(&mut simulation, 30);
    let given =
        super::orders::orders(|orders| (orders.avoid_routes, orders.take_routes) = (vec![1], vec![2]));
    simulation.set_orders(0, &given).unwrap();
    assert_eq!(routes_taken(&mut simulation).0, [0, 2, 0]);
}

#[test]
fn a_pit_lane_is_not_entered_unasked_even_if_it_is_quicker() {
    let routes = [None, Some(vec![1])].map(|pit_lanes| {
        routes_taken(&mut simulate_on(&two_forks(), 1, |options| options.pit_lanes = pit_lanes)).0
    });
    assert_eq!(routes, [vec![0, 1, 0], vec![0]]);
}

#[test]
fn two_streams_merge_at_a_join_without_touching() {
    let along = |from: u32, to: u32| (from..=to).step_by(4).map(f64::from);
    let aside = |x: f64| 25.0 * (std::f64::consts::PI * (x - 500.0) / 500.0).sin().powi(2);
    let track = line(along(0, 1600).map(|x| [x, 0.0, 0.0]), 8.0)
        .branch(branch(along(500, 1000).map(|x| [x, aside(x), 0.0]), 8.0))
        .build()
        .unwrap();
    let (course, mut on_branch) = (course_with(&track, |_| {}), 0);
    for seed in 0..8 {
        let mut simulation = simulate(&course, 16, |options| options.seed = seed);
        for row in 0..16 {
            simulation
                .set_orders(row, &super::orders::orders(|orders| orders.take_routes = vec![row % 2]))
                .unwrap();
        }
        finish_watching(&mut simulation, |now| on_branch += usize::from(fix(now, 1).route == 1));
        assert_eq!((simulation.totals().contacts, simulation.totals().respawns), (0, 0), "seed {seed}");
    }
    assert!(on_branch > 1000);
}

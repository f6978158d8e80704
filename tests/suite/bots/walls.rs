//! Solid walls, and crashes per car.

use trackspace::drive::{Control, Obstacle, Simulation, SimulationOptions};
use trackspace::race::{Detail, EventKind};
use trackspace::{Engine, Generator, Simd, Track, TrackKind};

use super::{course_with, finish, finish_watching, fix, generated, run, simulate, simulate_on, speed};
use crate::shapes::*;

/// One car on a fast vehicle, which coasts straight on.
fn coasting(track: &Track, start: [f64; 3], change: impl FnOnce(&mut SimulationOptions)) -> Simulation {
    let mut simulation = simulate(&course_with(track, |vehicle| vehicle.top_speed = 260.0), 1, |options| {
        options.walls = true;
        change(options);
    });
    simulation.restart(0, start[0], start[1], start[2]).unwrap();
    simulation.set_control(0, Some(Control::default())).unwrap();
    simulation
}

/// A straight that turns left by a right angle, so that a coasting car meets the wall at x = 105 head on.
fn corner() -> Track {
    let gate = |left: [f64; 2], right: [f64; 2]| {
        trackspace::Gate::new([left[0], left[1], 0.0], [right[0], right[1], 0.0])
    };
    let gates = [
        gate([0.0, 5.0], [0.0, -5.0]),
        gate([90.0, 5.0], [90.0, -5.0]),
        gate([95.0, 5.0], [105.0, -5.0]),
        gate([95.0, 10.0], [105.0, 10.0]),
        gate([95.0, 300.0], [105.0, 300.0]),
    ];
    trackspace::TrackBuilder::from_gates(gates).closed(false).build().unwrap()
}

/// Runs until the car touches a wall. Gives its velocity on the tick before, and the speed in the event.
fn until_wall(simulation: &mut Simulation) -> (Point, f64) {
    for _ in 0..600 {
        let before = simulation.body(0).unwrap().velocity;
        if let Some(event) = simulation.step().iter().find(|event| event.kind == EventKind::Wall) {
            let Detail::Wall { is_left: false, speed, .. } = event.detail else { panic!("{event:?}") };
            return (before, speed);
        }
    }
    panic!("no wall was hit");
}

#[test]
fn a_car_bounces_off_a_wall_and_friction_slows_it_along_one() {
    for bounce in [0.0, 0.5] {
        let mut simulation = coasting(&corner(), [60.0, 0.0, 30.0], |options| options.wall_bounce = bounce);
        let (before, closing) = until_wall(&mut simulation);
        let (body, crashes) = (simulation.body(0).unwrap(), simulation.crashes());
        near(closing, before[0], 0.1);
        near(body.velocity[0], -bounce * closing, 1e-3);
        let (vehicle, [forward, sideways, _]) = (simulation.course().vehicle(), body.heading);
        near(
            body.position[0],
            105.0 - (vehicle.length * forward + vehicle.width * sideways.abs()) / 2.0,
            1e-3,
        );
        assert!(
            crashes.wall[0]
                && !crashes.car[0]
                && crashes.speed[0] == closing as f32
                && simulation.totals().wall_hits == 1
        );
    }
    for friction in [0.0, 0.4] {
        let mut simulation = coasting(&r50(), [0.0, 0.0, 30.0], |options| {
            (options.wall_bounce, options.wall_friction) = (0.0, friction)
        });
        let (before, closing) = until_wall(&mut simulation);
        let along = (distance(before, [0.0; 3]).powi(2) - closing * closing).sqrt();
        near(speed(&simulation, 0), along - friction * closing, 0.1);
        assert!(closing > 5.0 && simulation.body(0).unwrap().yaw_rate > 0.0);
    }
}

#[test]
fn nothing_tunnels_at_250_metres_a_second_even_through_a_thin_wall() {
    // The legs of the hairpin are 1 cm apart.
    let bend = fractions(12)
        .map(|t| std::f64::consts::PI * t)
        .map(|angle| [100.0 + 4.005 * angle.sin(), 4.005 - 4.005 * angle.cos(), 0.0]);
    let legs = |y: f64| fractions(50).take(50).map(move |t| [100.0 * t, y, 0.0]);
    let tight = line(legs(0.0).chain(bend).chain(legs(8.01).collect::<Vec<_>>().into_iter().rev()), 8.0)
        .closed(false)
        .build()
        .unwrap();
    for (track, start) in
        [(corner(), 60.0), (r50(), 0.0), (tight, 50.0), (ring_with_pit_lane(), 880.0), (eight(2.0), 500.0)]
    {
        let road = crate::walls::brute_force::Road::new(&track);
        for attempt in 0..12 {
            let mut simulation =
                coasting(&track, [start + 0.37 * f64::from(attempt), 0.0, 250.0], |options| {
                    options.wall_bounce = 0.8
                });
            let mut control = Control::default();
            control.steer = 0.6 * f64::from(attempt - 6) as f32;
            simulation.set_control(0, Some(control)).unwrap();
            for _ in 0..40 {
                simulation.step();
                let [x, y, _] = simulation.body(0).unwrap().position;
                if !track.is_closed() && x < 5.0 {
                    break;
                }
                assert!(
                    road.holds([x, y].into()) && speed(&simulation, 0) < 251.0,
                    "{track:?} {attempt}: {x} {y}"
                );
                assert!(track.routes().len() > 1 || track.is_closed() || fix(&simulation, 0).v.abs() < 1.0);
            }
            assert!(simulation.totals().wall_hits > 0);
        }
    }
}

#[test]
fn a_bot_that_is_stuck_against_a_wall_gets_free() {
    let mut simulation = coasting(&corner(), [80.0, 0.0, 15.0], |options| options.wall_bounce = 0.0);
    until_wall(&mut simulation);
    simulation.set_control(0, None).unwrap();
    run(&mut simulation, 60 * 15);
    assert!(fix(&simulation, 0).s > 140.0, "{:?}", simulation.body(0));
}

#[test]
fn bots_race_between_solid_walls_alike_on_every_engine_and_after_a_restore() {
    let track = generated(TrackKind::Figure8, 1500.0);
    let start = |engine: Engine| {
        let mut simulation = simulate_on(&track, 20, |options| {
            (options.walls, options.engine, options.rules.laps) = (true, engine, Some(2))
        });
        simulation.restart(3, 200.0, 2.0, 90.0).unwrap();
        simulation
    };
    let mut simulation = start(Engine::single_threaded());
    while !simulation.crashes().wall[3] && simulation.ticks() < 600 {
        simulation.step();
    }
    let mut restored = start(Engine::single_threaded());
    restored.restore_bytes(&simulation.to_bytes()).unwrap();
    assert!(restored.crashes() == simulation.crashes() && restored.totals().wall_hits == 1);
    assert!(
        simulate_on(&track, 20, |options| options.rules.laps = Some(2))
            .restore_bytes(&simulation.to_bytes())
            .is_err()
    );
    // The racing line touches the edges, so bots brush the walls.
    finish_watching(&mut simulation, |now| {
        let crashes = now.crashes();
        assert!(
            crashes
                .wall
                .iter()
                .zip(crashes.speed)
                .all(|(&wall, &speed)| !wall || speed < 2.0 || now.ticks() < 120)
        );
    });
    assert_eq!(finish(restored).digest(), simulation.digest());
    for level in Simd::available() {
        assert_eq!(finish(start(Engine::new().with_simd(level).unwrap())).digest(), simulation.digest());
    }
    assert_eq!(simulation.totals().respawns, 0);
}

#[test]
fn each_car_is_told_what_it_touched_and_how_hard() {
    let track = straight(2000.0);
    let mut simulation = simulate_on(&track, 4, |options| {
        options.obstacles = vec![Obstacle::new(1030.0, 0.0, Default::default())]
    });
    for (row, (progress, speed)) in
        [(500.0, 20.0), (520.0, 0.0), (1000.0, 30.0), (1500.0, 10.0)].into_iter().enumerate()
    {
        simulation.restart(row, progress, 0.0, speed).unwrap();
        simulation.set_control(row, Some(Control::default())).unwrap();
    }
    let mut told = Vec::new();
    for _ in 0..120 {
        for event in simulation.step().to_vec().into_iter().filter(|event| event.kind == EventKind::Contact) {
            let (crashes, row) = (simulation.crashes(), event.row);
            let (other, closing) = match event.detail {
                Detail::Contact { row, speed, .. } => (row, speed),
                Detail::Obstacle { index, speed, .. } => (100 + index, speed),
                _ => panic!("{event:?}"),
            };
            assert_eq!(
                (crashes.car[row], crashes.obstacle[row], crashes.wall[row]),
                (other < 100, other == 100, false)
            );
            assert!(crashes.speed[row] == closing as f32 && event.time == simulation.race().time());
            near(closing, speed(&simulation, if other < 100 { 0 } else { 2 }), 1e-3);
            told.push((row, other));
        }
        assert!(!simulation.crashes().car[3] && simulation.crashes().speed[3] == 0.0);
    }
    told.sort_unstable();
    assert_eq!((told, simulation.totals().contacts), (vec![(0, 1), (1, 0), (2, 100)], 2));
    assert!(!simulation.crashes().car.contains(&true) && simulation.crashes().speed == [0.0; 4]);
}

#[test]
fn a_car_that_stands_beside_a_wall_stays_there() {
    let track = Generator::new(TrackKind::Circuit).length(900.0).build().unwrap();
    let course = course_with(&track, |_| {});
    let mut simulation = simulate(&course, 1, |options| (options.walls, options.groups) = (true, 300));
    for row in 0..300 {
        simulation.restart(row, 3.0 * row as f64, [-4.9, 4.9][row % 2], 0.0).unwrap();
        simulation.set_control(row, Some(Control::new(-1.0, 0.0))).unwrap();
    }
    for _ in 0..60 {
        simulation.step();
    }
    for (row, &s) in simulation.race().tracker().fixes().s().iter().enumerate().skip(1) {
        assert!(
            (s - 3.0 * row as f64).abs() < 1.0 && simulation.positions()[0][row].is_finite(),
            "{row} is at {s}"
        );
    }
}

//! The vehicle against closed forms, driven by hand.

use trackspace::drive::{Control, Obstacle};
use trackspace::race::CarSize;

use super::*;
use crate::shapes::*;

fn by_hand(course: &Course, speed: f64, control: Control) -> Simulation {
    let mut simulation = simulate(course, 1, |_| {});
    simulation.restart(0, 100.0, 0.0, speed).unwrap();
    simulation.set_control(0, Some(control)).unwrap();
    simulation
}

#[test]
fn engine_brakes_and_drag_have_their_closed_forms() {
    let course = course_with(&straight(5000.0), |_| {});
    let mut launch = by_hand(&course, 0.0, Control::new(1.0, 0.0));
    run(&mut launch, 240);
    near(speed(&launch, 0), 20.0, 1e-3);
    near(fix(&launch, 0).s, 140.0, 0.2);
    run(&mut launch, 900);
    near(speed(&launch, 0), 70.0, 1e-3);

    let mut stop = by_hand(&course, 60.0, Control::new(-1.0, 0.0));
    run(&mut stop, 400);
    near(fix(&stop, 0).s, 100.0 + 60.0 * 60.0 / 24.0, 0.6);
    near(speed(&stop, 0), 0.0, 1e-4);

    let mut coast =
        by_hand(&course_with(&straight(5000.0), |vehicle| vehicle.drag = 1e-3), 50.0, Control::default());
    run(&mut coast, 600);
    near(speed(&coast, 0), 50.0 / (1.0 + 1e-3 * 50.0 * 10.0), 0.02);
}

#[test]
fn the_boost_runs_out() {
    let mut control = Control::new(0.0, 0.0);
    control.boost = true;
    let mut simulation = by_hand(&course_with(&straight(5000.0), |_| {}), 0.0, control);
    run(&mut simulation, 600);
    // Five seconds from the tank, and a twelfth of the time since from its refilling.
    near(speed(&simulation, 0), 3.0 * (5.0 + 5.0 / 13.0), 0.1);
}

#[test]
fn no_control_gets_more_than_the_friction_circle() {
    let plain = line([[0.0; 3], [3000.0, 0.0, 0.0]], 800.0).build().unwrap();
    let (course, mut most) = (course_with(&plain, |_| {}), 0.0_f64);
    for (throttle, steer) in [(1.0, 0.5), (-1.0, -3.0), (0.0, 1.0), (-0.5, 0.2)] {
        let mut simulation = by_hand(&course, 50.0, Control::new(throttle, steer));
        for _ in 0..120 {
            let before = simulation.body(0).unwrap().velocity;
            simulation.step();
            most = most.max(60.0 * distance(simulation.body(0).unwrap().velocity, before));
        }
        assert!(fix(&simulation, 0).offset * f64::from(steer) < 0.0, "steering is positive to the left");
    }
    near(most, 12.0, 0.01);
}

/// A ramp of 4 in 15, a gap 40 long from its lip, and level road.
pub fn jump(gap: f64) -> Track {
    let points = [
        [0.0, 0.0, 0.0],
        [300.0, 0.0, 0.0],
        [315.0, 0.0, 1.0],
        [330.0, 0.0, 4.0],
        [345.0, 0.0, 8.0],
        [345.0 + gap, 0.0, 8.0],
        [1500.0, 0.0, 8.0],
    ];
    let track = line(points, 12.0).build().unwrap();
    let lip = locate(&track, points[4]).s;
    track.with_gap(0, lip, lip + gap).unwrap()
}

#[test]
fn a_car_flies_a_parabola_over_a_gap() {
    let (mut simulation, mut flight) =
        (by_hand(&course_with(&jump(40.0), |_| {}), 36.0, Control::default()), Vec::new());
    for _ in 0..600 {
        simulation.step();
        flight.extend(simulation.body(0).filter(|body| body.airborne && body.position[0] > 345.0));
    }
    let (launch, top) = (flight[0], flight.iter().map(|body| body.position[2]).fold(0.0, f64::max));
    near(launch.velocity[2] / launch.velocity[0], 4.0 / 15.0, 0.02);
    near(top - launch.position[2], launch.velocity[2].powi(2) / (2.0 * 9.81), 0.08);
    near(speed(&simulation, 0), launch.velocity[0], 0.05);
    assert!(fix(&simulation, 0).s > 400.0 && simulation.totals().respawns == 0);
    near(fix(&simulation, 0).height, 0.5, 1e-3);
}

#[test]
fn cars_that_touch_share_their_momentum_unless_they_are_ghosts() {
    for ghost in [false, true] {
        let mut simulation = simulate_on(&straight(5000.0), 2, |options| options.ghost = ghost);
        for (row, s, speed) in [(0, 100.0, 20.0), (1, 120.0, 0.0)] {
            simulation.restart(row, s, 0.0, speed).unwrap();
            simulation.set_control(row, Some(Control::default())).unwrap();
        }
        run(&mut simulation, 180);
        near_point(
            [speed(&simulation, 0), speed(&simulation, 1), 0.0],
            if ghost { [20.0, 0.0, 0.0] } else { [8.0, 12.0, 0.0] },
            1e-3,
        );
        assert_eq!(simulation.totals().contacts, u64::from(!ghost));
    }
}

#[test]
fn an_obstacle_stops_even_a_ghost() {
    let mut simulation = simulate_on(&straight(5000.0), 3, |options| {
        (options.ghost, options.obstacles) =
            (true, vec![Obstacle::new(150.0, 0.0, CarSize::new(2.0, 3.0).unwrap())]);
    });
    simulation.restart(1, 100.0, 0.0, 20.0).unwrap();
    simulation.set_control(1, Some(Control::new(0.2, 0.0))).unwrap();
    run(&mut simulation, 900);
    assert!((135.0..146.8).contains(&fix(&simulation, 1).s), "{:?}", fix(&simulation, 1));
    assert!(fix(&simulation, 0).s > 200.0 && fix(&simulation, 2).s > 200.0);
}

#[test]
fn mistakes_are_refused() {
    let course = course_with(&ring(), |_| {});
    let mut simulation = simulate(&course, 2, |_| {});
    assert!(simulation.set_control(2, None).is_err() && simulation.respawn(2).is_err());
    assert!(simulation.set_control(0, Some(Control::new(f32::NAN, 0.0))).is_err());
    assert!(simulation.restart(0, f64::NAN, 0.0, 0.0).is_err() && simulation.body(2).is_none());
    let error = |cars: usize, change: fn(&mut SimulationOptions)| {
        let mut options = SimulationOptions::default();
        change(&mut options);
        Simulation::new(&course, cars, options).unwrap_err().to_string()
    };
    assert!(error(0, |_| {}).contains("at least 1") && error(usize::MAX, |_| {}).contains("at most"));
    assert!(error(5000, |_| {}).contains("longer track"));
    assert!(
        error(1, |options| options.obstacles = vec![Obstacle::new(f64::NAN, 0.0, CarSize::default())])
            .contains("obstacle's s")
    );
    let mut vehicle = Vehicle::default();
    vehicle.width = 0.0;
    assert!(Course::new(&ring(), &vehicle).unwrap_err().to_string().contains("width"));
}

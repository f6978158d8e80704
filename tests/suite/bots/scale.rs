//! Vehicles and roads that are far from the default ones.

use trackspace::drive::CourseOptions;

use super::*;
use crate::shapes::*;

/// A circuit with bends from 12 to 150 m in radius at scale 1, 12 m wide.
pub fn twisty(scale: f64) -> Track {
    let point = |turn: f64| {
        let angle = std::f64::consts::TAU * turn;
        on_circle(scale * (160.0 + 45.0 * (3.0 * angle).sin() + 18.0 * (7.0 * angle).cos()), angle)
    };
    line(fractions(400).take(400).map(point), 12.0 * scale).closed(true).build().unwrap()
}

fn vehicle(scale: f64, [grip, accel, top_speed]: [f64; 3]) -> Vehicle {
    let mut vehicle = Vehicle::default();
    (vehicle.length, vehicle.width, vehicle.boost, vehicle.grip_mode) = (4.5 * scale, 2.0 * scale, 0.0, 0.0);
    (vehicle.grip, vehicle.accel, vehicle.top_speed) = (grip, accel, top_speed);
    vehicle
}

#[test]
fn at_any_scale_a_lone_bot_is_quick_and_clean_and_four_touch_no_wall() {
    let cases = [
        (twisty(0.04), vehicle(0.04, [10.0, 8.0, 12.0])),
        (twisty(0.15), vehicle(0.15, [10.29, 9.51, 20.0])),
        (twisty(1.0), vehicle(1.0, [4.0, 2.0, 30.0])),
        (twisty(6.0), vehicle(6.0, [12.0, 5.0, 150.0])),
        (Generator::new(TrackKind::Oval).build().unwrap(), vehicle(1.0, [60.0, 40.0, 250.0])),
    ];
    for (track, vehicle) in cases {
        let course = Course::new(&track, &vehicle).unwrap();
        let alone = finish(simulate(&course, 1, |options| options.rules.laps = Some(2)));
        let ratio = alone.race().laps(0)[1].seconds / course.ideal_lap_time();
        assert!((1.0..1.05).contains(&ratio) && alone.totals().off_track_ticks == 0, "{ratio} {vehicle:?}");
        let four =
            finish(simulate(&course, 4, |options| (options.rules.laps, options.walls) = (Some(2), true)));
        assert_eq!((four.totals().wall_hits, four.totals().respawns), (0, 0), "{vehicle:?}");
    }
}

#[test]
fn the_line_and_the_bot_keep_a_margin() {
    let mut options = CourseOptions::default();
    options.margin = Some(3.0);
    let course = Course::with_options(&twisty(1.0), &Vehicle::default(), options.clone()).unwrap();
    let (mut simulation, mut nearest) =
        (simulate(&course, 1, |options| options.rules.laps = Some(2)), f64::MAX);
    finish_watching(&mut simulation, |now| nearest = nearest.min(fix(now, 0).left.min(fix(now, 0).right)));
    near(nearest, 3.0, 0.35);
    options.margin = Some(-1.0);
    assert!(
        Course::with_options(&ring(), &Vehicle::default(), options)
            .unwrap_err()
            .to_string()
            .contains("margin")
    );
}

#[test]
fn the_time_step_is_the_callers() {
    let course = course_with(&twisty(1.0), |_| {});
    for tick in [0.004, 0.05] {
        let simulation = finish(simulate(&course, 1, |options| {
            (options.tick, options.rules.laps) = (Some(tick), Some(2))
        }));
        near(simulation.race().time(), tick * simulation.ticks() as f64, 1e-6);
        near(simulation.race().laps(0)[1].seconds / course.ideal_lap_time(), 1.025, 0.025);
    }
    let mut options = SimulationOptions::default();
    options.tick = Some(0.0);
    assert!(Simulation::new(&course, 1, options).unwrap_err().to_string().contains("tick"));
}

#[test]
fn on_a_wide_road_a_bot_sees_the_car_in_its_way_beyond_many_that_are_not() {
    let road = line([[0.0; 3], [3000.0, 0.0, 0.0]], 150.0).build().unwrap();
    let mut simulation = simulate_on(&road, 32, |_| {});
    for row in 1..32 {
        let (s, offset) = if row == 1 { (1000.0, 0.0) } else { (990.0, 12.0 + 2.0 * row as f64) };
        simulation.restart(row, s, if row % 2 == 0 { offset } else { -offset }, 0.0).unwrap();
        simulation.set_control(row, Some(trackspace::drive::Control::new(-1.0, 0.0))).unwrap();
    }
    simulation.restart(0, 100.0, 0.0, 60.0).unwrap();
    let slowest =
        (0..1000).map(|_| (simulation.step().len(), speed(&simulation, 0)).1).fold(f64::MAX, f64::min);
    assert!(
        fix(&simulation, 0).s > 1050.0 && slowest > 50.0 && simulation.totals().contacts == 0,
        "{slowest}"
    );
}

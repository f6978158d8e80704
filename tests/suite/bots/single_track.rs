//! The single-track model against closed forms. The Python tests compare it with CommonRoad's own code.

use trackspace::Simd;
use trackspace::drive::{Control, Model, WheelControl};

use super::scale::twisty;
use super::*;
use crate::shapes::*;

const WHEELBASE: f64 = 0.3302;
const GRIP: f64 = 1.0489 * 9.81;

fn f1tenth(vehicle: &mut Vehicle) {
    *vehicle = Vehicle::preset("f1tenth").unwrap();
}

/// On a plane that rises by `slope` along x.
fn by_hand(slope: f64, speed: f64, control: WheelControl, change: impl FnOnce(&mut Vehicle)) -> Simulation {
    let plane = line([[0.0; 3], [600.0, 0.0, 600.0 * slope]], 400.0).build().unwrap();
    let course = course_with(&plane, |vehicle| (f1tenth(vehicle), change(vehicle)).1);
    let mut simulation = simulate(&course, 1, |_| {});
    simulation.restart(0, 200.0, 0.0, speed).unwrap();
    simulation.set_wheel_control(0, control).unwrap();
    simulation
}

#[test]
fn a_steady_turn_has_the_yaw_rate_of_the_understeer_gradient() {
    for (speed, angle) in [(0.3, 0.1), (3.0, 0.2), (12.0, 0.04), (-2.0, 0.1)] {
        let mut simulation = by_hand(0.0, 0.0, WheelControl::targets(0.0, speed as f32), |_| {});
        run(&mut simulation, 200);
        simulation.set_wheel_control(0, WheelControl::targets(angle as f32, speed as f32)).unwrap();
        run(&mut simulation, 500);
        // Backward, a car that understeers oversteers.
        let gradient = (1.0 / 4.718 - 1.0 / 5.4562) / GRIP * speed * f64::abs(speed);
        near(simulation.body(0).unwrap().yaw_rate, speed * angle / (WHEELBASE + gradient), 1e-4);
        near(simulation.body(0).unwrap().steer_angle, angle, 1e-6);
    }
}

#[test]
fn the_limits_hold() {
    let mut simulation = by_hand(0.0, 0.0, WheelControl::rates(0.0, 50.0), |_| {});
    run(&mut simulation, 200);
    // Constant acceleration up to 7.319 m/s, and constant power from there.
    near(speed(&simulation, 0), (7.319_f64.powi(2) + 2.0 * 9.51 * 7.319 * (2.0 - 7.319 / 9.51)).sqrt(), 1e-3);
    run(&mut simulation, 200);
    near(speed(&simulation, 0), 20.0, 1e-4);
    simulation.set_wheel_control(0, WheelControl::rates(0.0, -50.0)).unwrap();
    run(&mut simulation, 300);
    near(simulation.body(0).unwrap().velocity[0], -5.0, 1e-4);
    simulation.set_wheel_control(0, WheelControl::rates(-9.0, 0.0)).unwrap();
    let angles =
        [10, 10].map(|ticks| (run(&mut simulation, ticks), simulation.body(0).unwrap().steer_angle).1);
    near_point([angles[0], angles[1], 0.0], [-0.32, -0.4189, 0.0], 1e-5);
}

#[test]
fn it_rolls_down_a_slope_and_its_brakes_hold_it() {
    let mut rolling = by_hand(0.1, 0.0, WheelControl::rates(0.0, 0.0), |_| {});
    run(&mut rolling, 300);
    near(fix(&rolling, 0).s, 200.0 - 0.5 * 9.81 * 0.1 / 1.01_f64.sqrt() * 9.0, 0.01);
    rolling.set_control(0, Some(Control::new(-1.0, 0.0))).unwrap();
    let places = [100, 300].map(|ticks| (run(&mut rolling, ticks), fix(&rolling, 0).s).1);
    near(places[0], places[1], 1e-3);
}

#[test]
fn tyres_that_saturate_give_no_more_than_their_friction() {
    let most = [false, true].map(|saturate| {
        let mut simulation = by_hand(0.0, 12.0, WheelControl::targets(0.3, 12.0), |vehicle| {
            vehicle.chassis.saturate = saturate
        });
        let change = |_| {
            let before = simulation.body(0).unwrap().velocity;
            simulation.step();
            100.0 * distance(simulation.body(0).unwrap().velocity, before)
        };
        (0..150).map(change).fold(0.0, f64::max)
    });
    assert!(most[0] > 3.0 * GRIP && (0.9 * GRIP..1.05 * GRIP).contains(&most[1]), "{most:?}");
}

#[test]
fn bots_drive_it_with_the_same_bits_everywhere_and_after_a_restore() {
    let full_size =
        |vehicle: &mut Vehicle| (vehicle.model, vehicle.chassis.saturate) = (Model::SingleTrack, true);
    let coaster = generated(TrackKind::Coaster, 3000.0);
    for course in [
        course_with(&twisty(0.16), f1tenth),
        course_with(&twisty(1.0), full_size),
        course_with(&coaster, full_size),
    ] {
        let alone = finish(simulate(&course, 1, |options| options.rules.laps = Some(2)));
        let ratio = alone.race().laps(0)[1].seconds / course.ideal_lap_time();
        assert!(
            (0.99..1.1).contains(&ratio) && alone.totals().off_track_ticks == 0,
            "{ratio} {:?}",
            alone.totals()
        );

        let field = |level| {
            simulate(&course, 19, |options| {
                (options.walls, options.engine) = (true, Engine::new().with_simd(level).unwrap())
            })
        };
        let mut digests = Simd::available().map(|level| {
            let (mut first, mut second) = (field(level), field(level));
            first.set_wheel_control(4, WheelControl::rates(0.05, 3.0)).unwrap();
            run(&mut first, 300);
            second.restore_bytes(&first.to_bytes()).unwrap();
            let both =
                [first, second].map(|mut simulation| (run(&mut simulation, 500), simulation.digest()).1);
            assert_eq!(both[0], both[1]);
            both[0]
        });
        let first = digests.next();
        assert!(digests.all(|digest| Some(digest) == first));
    }
}

#[test]
fn wrong_wheels_are_refused() {
    let mut point = simulate_on(&r50(), 1, |_| {});
    assert!(
        point
            .set_wheel_control(0, WheelControl::targets(0.0, 1.0))
            .unwrap_err()
            .to_string()
            .contains("single-track")
    );
    let mut car = by_hand(0.0, 0.0, WheelControl::rates(0.0, 0.0), |_| {});
    assert!(car.set_wheel_control(0, WheelControl::rates(f32::NAN, 1.0)).is_err());
    let mut vehicle = Vehicle::default();
    vehicle.chassis.front_axle = Some(3.0);
    assert!(
        Course::new(&r50(), &vehicle).unwrap_err().to_string().contains("front axle")
            && Vehicle::preset("f1").is_none()
    );
}

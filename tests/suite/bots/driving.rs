//! One bot, alone.

use trackspace::Axes;
use trackspace::drive::Control;

use super::physics::jump;
use super::*;
use crate::shapes::*;

/// The greatest distance from the centreline in each swing.
fn swings(offsets: &[f64]) -> Vec<f64> {
    offsets
        .chunk_by(|a, b| a * b > 0.0)
        .map(|swing| swing.iter().fold(0.0_f64, |most, offset| most.max(offset.abs())))
        .collect()
}

/// The offsets of a car that starts 3 off its line at 60 m/s.
fn from_beside_the_line(mut steer: impl FnMut(&Simulation) -> Option<Control>) -> Vec<f64> {
    let mut simulation =
        simulate(&course_with(&straight(5000.0), |vehicle| vehicle.top_speed = 60.0), 1, |options| {
            options.ghost = true
        });
    simulation.restart(0, 500.0, 3.0, 60.0).unwrap();
    let tick = |_| {
        let control = steer(&simulation);
        simulation.set_control(0, control).unwrap();
        simulation.step();
        fix(&simulation, 0).offset
    };
    (0..900).map(tick).collect()
}

#[test]
fn h5_each_swing_is_smaller_than_the_one_before() {
    let offsets = from_beside_the_line(|_| None);
    let swings = swings(&offsets);
    assert!(swings.windows(2).all(|pair| pair[1] < pair[0] || pair[1] < 1e-3), "{swings:?}");
    assert!(
        swings.get(1).is_none_or(|&overshoot| overshoot < 0.05)
            && offsets[300..].iter().all(|offset| offset.abs() < 0.02)
    );
}

#[test]
fn steering_the_nose_weaves_at_speed() {
    // The same target and the same rate of turn toward it, but from the nose in place of the velocity.
    let by_nose = from_beside_the_line(|simulation| {
        let (body, reach) = (simulation.body(0).unwrap(), 0.9 * speed(simulation, 0));
        let miss = (-body.position[1]).atan2(reach) - body.heading[1].atan2(body.heading[0]);
        Some(Control::new(1.0, (miss * speed(simulation, 0) / (0.25 * reach)) as f32))
    });
    let by_velocity = from_beside_the_line(|_| None);
    let overshoot = |offsets: &[f64]| swings(offsets).get(1).copied().unwrap_or(0.0);
    let settling = |offsets: &[f64]| offsets.iter().rposition(|offset| offset.abs() > 0.05).unwrap();
    assert!(
        overshoot(&by_nose) > 0.2 && overshoot(&by_nose) > 10.0 * overshoot(&by_velocity),
        "{:?}",
        swings(&by_nose)
    );
    assert!(settling(&by_nose) > settling(&by_velocity) * 5 / 4);
}

#[test]
fn the_best_bot_laps_near_the_ideal_on_every_kind_of_track_and_axes() {
    let kinds = [
        (TrackKind::Oval, 1500.0, Axes::ZUp),
        (TrackKind::Figure8, 700.0, Axes::YUp),
        (TrackKind::Coaster, 5000.0, Axes::YUpLeft),
        (TrackKind::Endurance, 4000.0, Axes::ZUpLeft),
    ];
    for (kind, length, axes) in kinds {
        let track = Generator::new(kind).length(length).axes(axes).build().unwrap();
        let simulation = finish(simulate_on(&track, 1, |options| options.rules.laps = Some(2)));
        let (lap, totals) = (simulation.race().laps(0)[1], simulation.totals());
        assert!(
            (1.0..1.05).contains(&(lap.seconds / simulation.course().ideal_lap_time())),
            "{kind:?}: {lap:?}"
        );
        assert!(lap.clean && totals.off_track_ticks + totals.respawns == 0, "{kind:?}: {totals:?}");
        let ([x, y, z], body) = (simulation.positions(), simulation.body(0).unwrap());
        assert_eq!([x[0], y[0], z[0]], body.position);
        near_point(body.position, track.place(fix(&simulation, 0).s, fix(&simulation, 0).v, 0.5), 0.05);
    }
}

#[test]
fn tables_drag_and_downforce_are_driven_too() {
    let course = course_with(&generated(TrackKind::Endurance, 4000.0), |vehicle| {
        (vehicle.drag, vehicle.downforce, vehicle.brake, vehicle.grip_mode) = (6e-4, 2e-3, 9.0, 0.0);
        vehicle.grip_by_speed = vec![[0.0, 11.0, 13.0], [60.0, 9.0, 10.0]];
        vehicle.accel_by_speed = vec![[10.0, 8.0], [40.0, 5.0], [70.0, 3.0]];
        vehicle.radius_by_speed = vec![[0.0, 5.0], [70.0, 60.0]];
    });
    let simulation = finish(simulate(&course, 1, |options| options.rules.laps = Some(2)));
    assert!((1.0..1.05).contains(&(simulation.race().laps(0)[1].seconds / course.ideal_lap_time())));
    assert_eq!(simulation.totals().off_track_ticks, 0);
}

#[test]
fn a_bend_that_is_too_tight_gets_the_grip_mode_or_the_brakes() {
    let mut widest = Vec::new();
    for grip_mode in [20.0, 0.0] {
        let mut simulation =
            simulate(&course_with(&r50(), |vehicle| vehicle.grip_mode = grip_mode), 1, |_| {});
        simulation.restart(0, 0.0, 2.0, 31.0).unwrap();
        simulation.step();
        let control = simulation.body(0).unwrap().control;
        assert!(control.throttle < 0.0 && control.grip == (grip_mode > 0.0) && !control.boost, "{control:?}");
        widest.push(
            (0..600).map(|_| (simulation.step().len(), fix(&simulation, 0).offset).1).fold(0.0, f64::max),
        );
        assert!(fix(&simulation, 0).v.abs() < 1.0 && simulation.totals().respawns == 0);
    }
    assert!(widest[0] < 5.0 && widest[1] > widest[0] + 1.0, "{widest:?}");
}

#[test]
fn the_grip_mode_holds_a_slow_car_on_walls_and_upside_down() {
    let corkscrew = Generator::new(TrackKind::Coaster).build().unwrap();
    let trouble = [30.0, 0.0].map(|grip_mode| {
        let course = course_with(&corkscrew, |vehicle| {
            (vehicle.top_speed, vehicle.accel, vehicle.grip_mode) = (15.0, 11.0, grip_mode)
        });
        let mut simulation = simulate(&course, 1, |options| options.rules.laps = Some(1));
        while simulation.running() > 0 && simulation.totals().respawns == 0 {
            simulation.step();
        }
        simulation.totals().respawns + simulation.totals().off_track_ticks
    });
    assert!(trouble[0] == 0 && trouble[1] > 0, "{trouble:?}");
}

#[test]
fn boost_is_spent_only_under_the_profile() {
    let (mut simulation, mut boosted) =
        (simulate_on(&generated(TrackKind::Endurance, 4000.0), 1, |options| options.ghost = true), 0);
    for _ in 0..6000 {
        let (before, profile) =
            (speed(&simulation, 0), simulation.course().line(0).unwrap().at(fix(&simulation, 0).s).speed);
        simulation.step();
        if simulation.body(0).unwrap().control.boost {
            assert!(before < profile - 4.0);
            boosted += 1;
        }
    }
    assert!(boosted > 100);
}

#[test]
fn a_bot_recovers_from_a_spin_and_from_the_grass() {
    for (offset, spin) in [(0.0, 50), (0.0, 110), (15.0, 0)] {
        let mut simulation = simulate_on(&ring(), 1, |_| {});
        simulation.restart(0, 100.0, offset, 12.0).unwrap();
        simulation.set_control(0, Some(Control::new(0.0, 3.0))).unwrap();
        run(&mut simulation, spin);
        simulation.set_control(0, None).unwrap();
        run(&mut simulation, 900);
        assert!(
            fix(&simulation, 0).v.abs() < 1.0 && fix(&simulation, 0).step > 0.5,
            "{offset} {spin}: {:?}",
            fix(&simulation, 0)
        );
        assert_eq!(simulation.totals().respawns, 0, "{offset} {spin}");
    }
}

#[test]
fn a_car_that_falls_into_a_gap_respawns_with_a_run_up() {
    let mut simulation = simulate_on(&jump(40.0), 1, |_| {});
    simulation.restart(0, 335.0, 0.0, 3.0).unwrap();
    let mut respawned_at = Vec::new();
    finish_watching(&mut simulation, |simulation| {
        respawned_at.extend(simulation.respawned().iter().map(|&row| fix(simulation, row).s))
    });
    assert!(matches!(respawned_at[..], [s] if s < 260.0), "{respawned_at:?}");
    run(&mut simulation, 900);
    near(speed(&simulation, 0), 0.0, 1e-3);
}

#[test]
fn a_bot_that_cannot_get_past_retires() {
    let mut simulation = simulate_on(&jump(600.0), 2, |_| {});
    run(&mut simulation, 30_000);
    assert_eq!((simulation.running(), simulation.race().timing(0).unwrap().state), (0, CarState::Retired));
}

//! Bots among others.

use trackspace::Generator;
use trackspace::drive::{Control, Obstacle, RubberBand};
use trackspace::race::CarSize;

use super::*;
use crate::shapes::*;

#[test]
fn faster_bots_get_past_slower_ones_cleanly() {
    let course = course_with(&generated(TrackKind::Endurance, 4000.0), |_| {});
    let mut shares = Vec::new();
    for seed in SEEDS {
        let simulation =
            finish(simulate(&course, 20, |options| (options.seed, options.rules.laps) = (seed, Some(3))));
        let (passed, totals) = (share_passed(&simulation), simulation.totals());
        assert!(passed > 0.6 && off_track_share(&simulation) < 0.002, "seed {seed}: {passed} {totals:?}");
        assert!(totals.respawns == 0 && totals.contacts < 20, "seed {seed}: {totals:?}");
        shares.push(passed);
    }
    // A field has only a dozen such pairs, so one field's share is coarse.
    assert!(shares[0] > 0.8 && shares.iter().sum::<f64>() > 0.8 * shares.len() as f64, "{shares:?}");
}

#[test]
fn a_full_grid_gets_away_without_a_pile_up() {
    let course = course_with(&generated(TrackKind::Endurance, 4000.0), |_| {});
    let Err(trackspace::drive::SimulationError::GridFull { capacity, .. }) =
        Simulation::new(&course, 5000, Default::default())
    else {
        panic!("5,000 cars fit on 2 km");
    };
    let mut simulation = simulate(&course, capacity, |_| {});
    let grid = simulation.race().distances().to_vec();
    assert!(capacity > 600 && grid.iter().all(|distance| (-2000.0..0.0).contains(distance)));
    run(&mut simulation, 3600);
    assert!(grid.iter().zip(simulation.race().distances()).all(|(start, now)| now - start > 100.0));
    assert!(
        simulation.totals().contacts < capacity as u64 / 20 && simulation.totals().respawns == 0,
        "{:?}",
        simulation.totals()
    );
}

#[test]
fn a_bot_passes_on_the_side_with_room_and_returns() {
    for side in [-1.0, 1.0] {
        let mut simulation = simulate_on(&straight(3000.0), 2, |_| {});
        simulation.restart(1, 900.0, 1.2 * side, 0.0).unwrap();
        simulation.set_control(1, Some(Control::new(-1.0, 0.0))).unwrap();
        simulation.restart(0, 100.0, 0.0, 60.0).unwrap();
        while fix(&simulation, 0).s < 900.0 {
            simulation.step();
        }
        assert!(
            fix(&simulation, 0).offset * side < -1.0
                && speed(&simulation, 0) > 50.0
                && !simulation.intent(0).unwrap().on_line
        );
        run(&mut simulation, 400);
        assert!(
            fix(&simulation, 0).offset.abs() < 0.1
                && simulation.intent(0).unwrap().on_line
                && simulation.totals().contacts == 0
        );
    }
}

#[test]
fn a_field_threads_a_slalom_of_obstacles_also_across_the_line() {
    let block = |(s, offset): (f64, f64)| Obstacle::new(s, offset, CarSize::new(2.0, 5.0).unwrap());
    for (seed, ghost) in SEEDS.flat_map(|seed| [(seed, false), (seed, true)]) {
        let simulation = finish(simulate_on(&ring(), 12, |options| {
            options.obstacles =
                [(20.0, -2.5), (300.0, 2.5), (360.0, -2.5), (420.0, 2.5), (985.0, 2.5)].map(block).to_vec();
            (options.seed, options.ghost, options.rules.laps) = (seed, ghost, Some(2));
        }));
        assert!(
            simulation.totals().contacts <= 3 && simulation.totals().respawns == 0,
            "{:?}",
            simulation.totals()
        );
        assert!(off_track_share(&simulation) < 0.01);
    }
}

#[test]
fn a_bot_waits_at_a_blocked_road_and_edges_round_a_car_that_stopped_in_front() {
    let wall = Obstacle::new(600.0, 0.0, CarSize::new(1.0, 10.0).unwrap());
    let mut simulation = simulate_on(&straight(1000.0), 2, |options| options.obstacles = vec![wall]);
    simulation.restart(1, 107.0, 0.0, 0.0).unwrap();
    simulation.set_control(1, Some(Control::new(-1.0, 0.0))).unwrap();
    simulation.restart(0, 100.0, 0.0, 0.0).unwrap();
    run(&mut simulation, 3600);
    assert!(
        (580.0..597.0).contains(&fix(&simulation, 0).s) && speed(&simulation, 0) < 0.01,
        "{:?}",
        fix(&simulation, 0)
    );
    assert_eq!((simulation.totals().contacts, simulation.totals().respawns), (0, 0));
}

#[test]
fn bots_give_way_at_a_flat_crossing() {
    let course = course_with(&generated(TrackKind::Figure8, 900.0), |_| {});
    for seed in SEEDS {
        let totals =
            finish(simulate(&course, 24, |options| (options.seed, options.rules.laps) = (seed, Some(4))))
                .totals();
        assert!(totals.contacts <= 3 && totals.respawns == 0, "seed {seed}: {totals:?}");
    }
}

#[test]
fn a_rubber_band_keeps_the_field_near_the_chosen_car() {
    let spread = [None, Some(RubberBand::new(5))].map(|band| {
        let mut simulation = simulate_on(&generated(TrackKind::Oval, 2500.0), 12, |options| {
            (options.ghost, options.rubber_band) = (true, band)
        });
        run(&mut simulation, 18_000);
        let apart =
            simulation.race().distances().iter().map(|distance| distance - simulation.race().distances()[5]);
        [apart.clone().fold(0.0, f64::min), apart.fold(0.0, f64::max)]
    });
    assert!(spread[1][0] > spread[0][0] / 2.0 && spread[1][1] < spread[0][1] / 2.0, "{spread:?}");
}

#[test]
fn races_in_other_groups_change_nothing() {
    let course = course_with(&generated(TrackKind::Figure8, 900.0), |_| {});
    let [mut alone, mut among] = [1, 5].map(|groups| simulate(&course, 9, |options| options.groups = groups));
    among.set_control(20, Some(Control::new(1.0, 1.0))).unwrap();
    run(&mut alone, 2500);
    run(&mut among, 2500);
    assert!((0..9).all(|row| alone.body(row) == among.body(row)) && among.cars() == 45);
}

#[test]
fn neither_a_short_loop_nor_a_sharp_corner_nor_a_parked_car_locks_a_crossing() {
    let triangle = line([[0.0; 3], [100.0, 0.0, 0.0], [50.0, 80.0, 0.0]], 10.0).closed(true).build().unwrap();
    for seed in SEEDS {
        finish(simulate_on(&triangle, 20, |options| (options.seed, options.rules.laps) = (seed, Some(2))));
    }
    let lone =
        finish(simulate_on(&generated(TrackKind::Figure8, 200.0), 1, |options| options.rules.laps = Some(2)));
    assert!(lone.race().laps(0)[1].seconds < 1.1 * lone.course().ideal_lap_time());

    let track = generated(TrackKind::Figure8, 600.0);
    let mut simulation = simulate_on(&track, 4, |options| options.rules.laps = Some(1));
    simulation.restart(3, trackspace::overlaps(&track)[0].upper.from_s - 4.0, 4.0, 0.0).unwrap();
    simulation.set_control(3, Some(Control::new(-1.0, 0.0))).unwrap();
    run(&mut simulation, 6000);
    assert_eq!(simulation.running(), 1);
}

#[test]
fn a_field_gets_through_a_gate_that_has_room_for_one() {
    let post = |offset: f64| Obstacle::new(60.0, offset, CarSize::new(2.0, 4.0).unwrap());
    for seed in SEEDS {
        finish(simulate_on(&ring(), 20, |options| {
            (options.seed, options.obstacles, options.rules.laps) =
                (seed, vec![post(-4.0), post(4.0)], Some(1));
        }));
    }
}

#[test]
fn a_dense_field_waits_for_room_before_each_loop() {
    let simulation = finish(simulate_on(&generated(TrackKind::Coaster, 5000.0), 130, |options| {
        options.rules.laps = Some(1)
    }));
    assert!(
        simulation.totals().respawns <= 2 && simulation.totals().contacts < 130,
        "{:?}",
        simulation.totals()
    );
}

#[test]
fn a_parked_car_before_a_loop_holds_nobody_up_for_long() {
    let mut simulation =
        simulate_on(&generated(TrackKind::Coaster, 5000.0), 6, |options| options.rules.laps = Some(1));
    simulation.restart(5, 135.0, -3.5, 0.0).unwrap();
    simulation.set_control(5, Some(Control::new(-1.0, 0.0))).unwrap();
    run(&mut simulation, 12_000);
    assert_eq!(simulation.running(), 1);
}

#[test]
fn a_field_gets_round_a_coaster_that_is_hardly_wider_than_a_car_and_a_snapshot_keeps_the_run_ups() {
    let course =
        course_with(&Generator::new(TrackKind::Coaster).length(500.0).seed(2).build().unwrap(), |_| {});
    let [mut simulation, mut restored] =
        [0; 2].map(|_| simulate(&course, 12, |options| options.rules.laps = Some(2)));
    while simulation.totals().respawns < 3 && simulation.running() > 0 {
        simulation.step();
    }
    assert!(simulation.running() > 0, "nobody failed a run-up");
    restored.restore_bytes(&simulation.to_bytes()).unwrap();
    assert_eq!(finish(simulation).digest(), finish(restored).digest());
}

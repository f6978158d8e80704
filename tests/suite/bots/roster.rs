//! Cars that join, leave and restart.

use trackspace::CallError;
use trackspace::drive::{Control, Obstacle};
use trackspace::race::{CarSize, SnapshotError};

use super::*;
use crate::shapes::*;

#[test]
fn a_car_that_joins_takes_the_lowest_vacant_row_and_races() {
    let mut simulation = simulate_on(&ring(), 15, |options| {
        (options.rules.laps, options.obstacles) =
            (Some(1), vec![Obstacle::new(500.0, 0.0, CarSize::default())]);
    });
    run(&mut simulation, 100);
    [9, 2].into_iter().for_each(|row| simulation.leave(row).unwrap());
    run(&mut simulation, 100);
    assert_eq!((simulation.cars(), simulation.rows(), simulation.running()), (13, 15, 13));
    assert!(simulation.positions()[0][2].is_nan() && simulation.body(2).is_none());
    assert_eq!([simulation.leave(2), simulation.respawn(2)], [0; 2].map(|_| Err(CallError::NoSuchCar(2))));
    assert!(simulation.join(1, 0.0, 0.0, 0.0).is_err() && simulation.join(0, f64::NAN, 0.0, 0.0).is_err());

    // A restart keeps its row, although a lower one is vacant.
    simulation.restart(12, 300.0, 0.0, 5.0).unwrap();
    near(fix(&simulation, 12).s, 300.0, 0.01);
    let rows = [150.0, 200.0, 250.0, 350.0].map(|progress| simulation.join(0, progress, 1.0, 10.0).unwrap());
    assert_eq!(rows, [2, 9, 15, 16]);
    near(fix(&simulation, 16).offset, 1.0, 0.01);
    let simulation = finish(simulation);
    assert_eq!((simulation.race().standings(0).count(), simulation.totals().respawns), (17, 0));
}

#[test]
fn a_car_that_has_left_is_in_nobodys_way_and_one_that_joins_hits_nobody() {
    let [mut alone, mut pair] = [1, 2].map(|cars| simulate_on(&straight(2000.0), cars, |_| {}));
    pair.restart(1, 300.0, 0.0, 0.0).unwrap();
    pair.set_control(1, Some(Control::new(-1.0, 0.0))).unwrap();
    for simulation in [&mut alone, &mut pair] {
        simulation.restart(0, 100.0, 0.0, 0.0).unwrap();
    }
    pair.leave(1).unwrap();
    [&mut alone, &mut pair].into_iter().for_each(|simulation| run(simulation, 900));
    assert_eq!(alone.body(0), pair.body(0));

    let row = pair.join(0, fix(&pair, 0).progress, fix(&pair, 0).offset, 0.0).unwrap();
    run(&mut pair, 300);
    assert!(pair.totals().contacts == 0 && speed(&pair, row) > 10.0);
}

#[test]
fn a_snapshot_takes_back_a_join_and_a_leave_and_knows_its_obstacles() {
    let course = course_with(&ring_with_pit_lane(), |_| {});
    let with = |obstacle: Obstacle| simulate(&course, 16, |options| options.obstacles = vec![obstacle]);
    let block = |width: f64| Obstacle::new(60.0, 0.0, CarSize::new(2.0, width).unwrap());
    let mut simulation = with(block(2.0));
    run(&mut simulation, 200);
    let (before, mut unchanged) = (simulation.to_bytes(), simulation.clone());
    simulation.join(0, 100.0, 0.0, 0.0).unwrap();
    simulation.leave(3).unwrap();
    run(&mut simulation, 200);

    let mut elsewhere = with(block(2.0));
    elsewhere.restore_bytes(&simulation.to_bytes()).unwrap();
    [&mut simulation, &mut elsewhere].into_iter().for_each(|simulation| run(simulation, 600));
    assert_eq!((elsewhere.digest(), elsewhere.rows(), elsewhere.cars()), (simulation.digest(), 17, 16));

    simulation.restore_bytes(&before).unwrap();
    [&mut simulation, &mut unchanged].into_iter().for_each(|simulation| run(simulation, 600));
    assert_eq!((simulation.digest(), simulation.rows()), (unchanged.digest(), 16));
    assert_eq!(with(block(3.0)).restore_bytes(&before), Err(SnapshotError::OtherSimulation));
}

#[test]
fn a_snapshot_with_a_nan_under_a_good_checksum_is_refused() {
    let mut simulation = simulate_on(&ring(), 2, |_| {});
    simulation.set_control(1, Some(Control::new(0.625, 0.375))).unwrap();
    run(&mut simulation, 30);
    let (saved, body) = (simulation.to_bytes(), simulation.body(0).unwrap());
    for value in [0.625, 0.375, body.velocity[0] as f32, body.boost as f32] {
        let mut bytes = saved[..saved.len() - 4].to_vec();
        let at = bytes.windows(4).rposition(|word| word == value.to_le_bytes()).unwrap();
        bytes[at..at + 4].copy_from_slice(&f32::NAN.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        assert_eq!(simulation.restore_bytes(&bytes), Err(SnapshotError::Damaged), "{value}");
    }
    assert_eq!(simulation.to_bytes(), saved);
}

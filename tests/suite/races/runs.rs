//! Several runs over an open course.

use trackspace::race::EventKind::*;
use trackspace::race::{CarState, Checkpoint, Cuts, RaceOrder};
use trackspace::{Hint, Track};

use super::{kinds, logged, lone, race_with, round_ring};
use crate::shapes::*;

/// The first 700 m of the ring.
fn arc() -> Track {
    line((0..=700).map(|s| on_ring(s.into(), 0.0)), 10.0).closed(false).build().unwrap()
}

fn along(from: i32, to: i32, offset: f64) -> impl Iterator<Item = Point> {
    (0..=(to - from).abs())
        .map(move |step| [f64::from(from + step * (to - from).signum()) + 0.25, offset, 0.0])
}

#[test]
fn a_car_that_drives_round_to_the_start_is_timed_again_in_a_log() {
    for step in [1, 13] {
        let lapping = |speed: f64| {
            round_ring(-30, 2900, 0.0)
                .zip(0..)
                .step_by(step)
                .map(|(at, metres)| (f64::from(metres) / speed, at))
                .collect()
        };
        let result =
            logged(&arc(), &[lapping(20.0), lapping(25.0)], |rules| rules.order = RaceOrder::BestLap);
        for (row, seconds) in [(0, 35.0), (1, 28.0)] {
            let laps = result.race.laps(row);
            assert_eq!(
                laps.iter().map(|lap| (lap.number, lap.clean, lap.partial)).collect::<Vec<_>>(),
                [1, 2, 3].map(|number| (number, true, false))
            );
            laps.iter().for_each(|lap| near(lap.seconds, seconds, 5e-3));
        }
        assert_eq!(kinds(&result.events).iter().filter(|&&kind| kind == Finish).count(), 2);
        assert_eq!(
            result.standings.iter().map(|line| (line.row, line.timing.laps)).collect::<Vec<_>>(),
            [(1, 3), (0, 3)]
        );
        assert_eq!(logged(&arc(), &[lapping(20.0)], |rules| rules.laps = Some(1)).race.laps(0).len(), 1);
    }
}

#[test]
fn a_run_begins_after_driving_back_after_a_reset_and_after_an_abandoned_one() {
    let mut race = race_with(&straight(200.0), 1, |rules| rules.several_runs = true);
    lone(&mut race, along(-5, 205, 0.0).chain(along(204, -5, 0.0)).chain(along(-4, 100, 0.0)));
    let first = race.timing(0).unwrap();
    assert_eq!(
        (first.state, first.laps, first.distance),
        (CarState::Finished, 1, race.tracker().track().length())
    );
    lone(&mut race, along(99, -5, 0.0).chain(along(-4, 205, 0.0)));
    race.reset(0, Hint::none()).unwrap();
    lone(&mut race, along(0, 205, 0.0));
    assert_eq!((race.laps(0).len(), race.timing(0).unwrap().finish_time), (3, first.finish_time));
    race.laps(0).iter().for_each(|lap| near(lap.seconds * 60.0, 200.0, 0.26));
    assert!(race.laps(0).iter().all(|lap| lap.clean));

    let mut released = race_with(&arc(), 1, |_| {});
    lone(&mut released, round_ring(-5, 1900, 0.0));
    assert_eq!(released.laps(0).len(), 1);
}

#[test]
fn a_void_run_must_be_driven_again_from_the_start() {
    let slalom = vec![Checkpoint::new(100.0).between(-1.0, 0.0)];
    let mut race =
        race_with(&straight(200.0), 1, |rules| (rules.cuts, rules.checkpoints) = (Cuts::Void, slalom));
    assert_eq!(kinds(&lone(&mut race, along(-5, 450, -2.0))), [GateMissed, VoidLap]);
    assert_eq!(race.timing(0).map(|timing| (timing.state, timing.laps)), Some((CarState::Running, 0)));
    assert_eq!(kinds(&lone(&mut race, along(449, -5, 0.0).chain(along(-4, 205, 2.0)))), [Lap, Finish]);
    near(race.laps(0)[0].seconds * 60.0, 200.0, 1e-3);
}

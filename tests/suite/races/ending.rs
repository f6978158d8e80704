//! The chequered flag, timed races, the order by best lap, and gaps in a result.

use trackspace::race::{CarSize, CarState, EventKind, LogTimer, Race, RaceOrder, RaceRules, Standing};
use trackspace::{Car, Tracker};

use super::{logged, race_with, run};
use crate::shapes::*;

/// Cars that start 10 m before the line, each at its own speed, at 4 Hz.
fn tick_at(speeds: &[f64], tick: i32) -> Vec<Point> {
    speeds.iter().map(|speed| on_ring(speed * f64::from(tick) / 4.0 - 10.0, 0.0)).collect()
}

fn samples(speeds: &[f64], ticks: i32, clock: f64) -> Vec<Vec<(f64, Point)>> {
    let of_car = |car: usize| {
        (0..ticks).map(|tick| (clock + f64::from(tick) / 4.0, tick_at(speeds, tick)[car])).collect()
    };
    (0..speeds.len()).map(of_car).collect()
}

/// Checks a live race and its log against the rows and laps that are expected, in order.
fn check(speeds: &[f64], change: impl Fn(&mut RaceRules), expected: &[(usize, u32)]) {
    let mut race = race_with(&ring(), speeds.len(), &change);
    let events = run(&mut race, 0.25, (0..800).map(|tick| tick_at(speeds, tick)));
    let log = logged(&ring(), &samples(speeds, 800, 1.7e9), &change);
    for (standings, events, clock) in
        [(race.standings(0).collect(), events, 0.0), (log.standings, log.events, 1.7e9)]
    {
        let standings: Vec<Standing> = standings;
        assert_eq!(standings.iter().map(|line| (line.row, line.timing.laps)).collect::<Vec<_>>(), expected);
        for Standing { row, timing, to_leader, .. } in standings {
            let finish = timing.finish_time.unwrap();
            near(finish - clock, (1000.0 * f64::from(timing.laps) + 10.0) / speeds[row], 1e-4);
            assert_eq!(
                (timing.remaining, to_leader.map_or(0, |gap| gap.laps)),
                (0.0, expected[0].1 - timing.laps)
            );
            let last = events.iter().rfind(|event| event.row == row).unwrap();
            assert_eq!((last.kind, last.time), (EventKind::Finish, finish));
        }
    }
}

#[test]
fn after_the_winner_each_car_finishes_at_its_next_crossing() {
    // The winner crosses at 100.125 s. In that same tick car 0 crosses just before it, and car 3 just after.
    let speeds = [3010.0 / 100.05, 37.0, 4010.0 / 100.125, 3010.0 / 100.2, 8.0];
    check(
        &speeds,
        |rules| (rules.laps, rules.flag) = (Some(4), true),
        &[(2, 4), (1, 4), (0, 4), (3, 3), (4, 1)],
    );
}

#[test]
fn a_timed_race_ends_when_the_leader_crosses_after_its_time() {
    // Car 1 is the first to cross after 60 s, but it is a lap down.
    check(&[40.0, 32.0, 20.0], |rules| rules.duration = Some(60.0), &[(0, 3), (1, 3), (2, 2)]);
    check(
        &[40.0, 32.0, 20.0],
        |rules| (rules.duration, rules.laps) = (Some(60.0), Some(1)),
        &[(0, 1), (1, 1), (2, 1)],
    );
}

#[test]
fn a_leader_that_has_stopped_for_good_does_not_hold_up_a_timed_race() {
    let speeds = [90.0, 20.0];
    let mut race = race_with(&ring(), 2, |rules| rules.duration = Some(60.0));
    run(&mut race, 0.25, (0..200).map(|tick| tick_at(&speeds, tick)));
    race.retire(0).unwrap();
    run(&mut race, 0.25, (200..800).map(|tick| tick_at(&speeds, tick)));
    let mut cars = samples(&speeds, 800, 0.0);
    cars[0].truncate(200);
    for race in [race, logged(&ring(), &cars, |rules| rules.duration = Some(60.0)).race] {
        near(race.timing(1).unwrap().finish_time.unwrap(), 100.5, 1e-4);
    }
}

#[test]
fn a_car_that_still_runs_is_ahead_of_a_finisher_with_fewer_laps() {
    let mut race = race_with(&ring(), 3, |rules| (rules.laps, rules.flag) = (Some(2), true));
    run(&mut race, 0.25, (0..220).map(|tick| tick_at(&[40.0, 19.0, 30.0], tick)));
    assert_eq!((race.places(), race.timing(1).unwrap().state), (&[1, 3, 2][..], CarState::Finished));
}

#[test]
fn each_group_has_its_own_flag_until_all_its_cars_have_left() {
    let mut race = race_with(&ring(), 0, |rules| (rules.laps, rules.flag) = (Some(2), true));
    let join = |race: &mut Race, key: u64, group: u32| {
        race.join(Car::new(key).group(group), CarSize::default()).unwrap()
    };
    for (key, group) in [(0, 7), (1, 7), (2, 3)] {
        join(&mut race, key, group);
    }
    let speeds = [80.0, 20.0, 20.0];
    run(&mut race, 0.25, (0..120).map(|tick| tick_at(&speeds, tick)));
    race.leave(0).unwrap();
    run(&mut race, 0.25, (120..240).map(|tick| tick_at(&speeds, tick)));
    assert_eq!([1, 2].map(|row| race.timing(row).unwrap().state), [CarState::Finished, CarState::Running]);
    race.leave(1).unwrap();
    let row = join(&mut race, 5, 7);
    run(&mut race, 0.25, (0..80).map(|tick| tick_at(&speeds, tick)));
    assert_eq!(race.timing(row).map(|timing| (timing.laps, timing.state)), Some((1, CarState::Running)));
}

#[test]
fn a_flag_that_is_known_late_still_ends_the_races_of_those_who_crossed_after_it() {
    let mut race = race_with(&ring(), 2, |rules| (rules.laps, rules.flag) = (Some(2), true));
    let cars = samples(&[40.0, 19.0], 220, 0.0);
    for row in [1, 0] {
        cars[row]
            .iter()
            .for_each(|&(time, position)| _ = race.update_rows_at(&[row], &[position], &[time]).unwrap());
    }
    near(race.timing(1).unwrap().finish_time.unwrap(), 1010.0 / 19.0, 1e-4);
}

#[test]
fn the_order_by_best_lap_ignores_distance_and_laps_that_are_not_clean() {
    let mut race = race_with(&ring(), 4, |rules| rules.order = RaceOrder::BestLap);
    let at = |tick: i32| {
        let time = f64::from(tick) / 4.0;
        let sprint = 50.0 * time.min(21.0) + (time - 21.0).max(0.0);
        [
            on_ring(40.0 * time - 10.0, 0.0),
            on_ring(sprint - 10.0, 0.0),
            on_ring(60.0 * time - 10.0, 6.0),
            on_ring(time, 0.0),
        ]
    };
    let events = run(&mut race, 0.25, (0..240).map(at));
    race.retire(1).unwrap();
    assert!(race.places() == [2, 1, 3, 4] && events.iter().all(|event| event.kind != EventKind::Overtake));
    let gaps: Vec<_> = race.standings(0).map(|line| line.to_leader.and_then(|gap| gap.seconds)).collect();
    near(gaps[1].unwrap(), 5.0, 1e-4);
    assert_eq!(gaps[2..], [None; 2]);
}

#[test]
fn no_gap_is_negative_after_a_staggered_start_or_a_retirement() {
    let mut timer =
        LogTimer::new(Tracker::new(&ring(), 0), RaceRules::default(), CarSize::default()).unwrap();
    for (car, (start, ticks)) in [(0.0, 100), (60.0, 120), (30.0, 200)].into_iter().enumerate() {
        samples(&[40.0], ticks, start)[0]
            .iter()
            .for_each(|&(time, at)| timer.add(car, time, &[at], false).unwrap());
    }
    timer.retire(2).unwrap();
    let standings = timer.finish().standings;
    assert_eq!(standings.iter().map(|line| line.row).collect::<Vec<_>>(), [1, 0, 2]);
    assert_eq!(standings[2].timing.state, CarState::Retired);
    for gap in standings.iter().flat_map(|line| [line.to_next, line.to_leader]).flatten() {
        assert!(gap.metres >= 0.0 && gap.seconds.is_none_or(|seconds| seconds >= 0.0), "{gap:?}");
    }
}

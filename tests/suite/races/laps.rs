//! Laps, sectors and finishes.

use trackspace::race::EventKind::*;
use trackspace::race::{CarSize, CarState, Detail, Race, RaceRules};
use trackspace::{Car, Hint, Tracker};

use super::{kinds, lone, race_with, round_ring, run};
use crate::shapes::*;

#[test]
fn the_line_gives_no_lap_for_free() {
    let rocking = [on_ring(999.5, 0.0), on_ring(0.5, 0.0)].repeat(100);
    let there_and_back = round_ring(0, -1000, 0.0).chain(round_ring(-1000, 5, 0.0)).collect();
    for path in [rocking, round_ring(-18, 900, 0.0).collect(), there_and_back] {
        let mut race = race_with(&ring(), 1, |_| {});
        assert!(!kinds(&lone(&mut race, path)).contains(&Lap) && race.laps(0).is_empty());
    }
    let mut race = race_with(&ring(), 1, |_| {});
    lone(&mut race, round_ring(0, 999, 0.0).chain([on_ring(999.99999, 0.0)]));
    assert_eq!(race.timing(0).unwrap().laps, 0);
    assert_eq!(kinds(&lone(&mut race, [on_ring(999.5, 0.0), on_ring(0.5, 0.0)].repeat(100))), [Lap]);
}

#[test]
fn lap_and_sector_times_do_not_depend_on_the_rate() {
    for rate in [20.0, 60.0, 240.0] {
        let mut race =
            race_with(&ring(), 1, |rules| (rules.laps, rules.sectors) = (Some(2), vec![250.0, 700.0]));
        let events = run(
            &mut race,
            1.0 / rate,
            (0..45 * rate as i32).map(|tick| [on_ring(47.0 * f64::from(tick) / rate - 10.0, 2.0)]),
        );
        assert_eq!(kinds(&events), [Sector, Sector, Sector, Lap, Sector, Sector, Sector, Lap, Finish]);
        race.laps(0).iter().for_each(|lap| near(lap.seconds, 21.2766, 1e-4));
        let Detail::Sector { lap: 2, sector: 2, seconds, .. } = events[5].detail else {
            panic!("{:?}", events[5])
        };
        near(seconds, 450.0 / 47.0, 1e-5);
        let timing = race.timing(0).unwrap();
        near(timing.finish_time.unwrap(), 2010.0 / 47.0, 1e-5);
        assert_eq!(
            (timing.state, timing.remaining, timing.best_lap.is_some()),
            (CarState::Finished, 0.0, true)
        );
    }
}

#[test]
fn parking_on_the_line_counts_once() {
    let mut race = race_with(&ring(), 1, |_| {});
    let events = lone(&mut race, round_ring(0, 1000, 0.0).chain([on_ring(0.0, 0.0); 100]));
    assert_eq!(kinds(&events), [Lap]);
    near(events[0].time, 1000.0 / 60.0, 1e-6);
    assert_eq!(kinds(race.update(&[on_ring(0.0, 0.0)], 0.0).unwrap()), []);
}

#[test]
fn a_photo_finish_is_decided_inside_the_tick_and_stays() {
    let mut race = race_with(&ring(), 0, |rules| rules.laps = Some(1));
    [2, 1]
        .into_iter()
        .for_each(|key| assert!(race.join(Car::new(key).start(990.0), CarSize::default()).is_ok()));
    let at =
        |tick: i32| [on_ring(999.9 + 0.5 * f64::from(tick), 2.0), on_ring(999.7 + f64::from(tick), -2.0)];
    let events = run(&mut race, TICK, (0..100).map(at));
    assert_eq!((kinds(&events), race.places()), (vec![Lap, Finish, Lap, Finish], &[1, 2][..]));
    near(events[1].time, 0.003_333, 1e-6);
    near(events[3].time, 0.005, 1e-6);
    near(race.gap(1, 0).unwrap().seconds.unwrap(), 0.001_667, 1e-6);
    assert!(race.laps(0)[0].partial && race.timing(0).unwrap().best_lap.is_none());
}

#[test]
fn a_stage_is_timed_from_its_start_to_its_end() {
    let mut race = race_with(&straight(100.0), 2, |_| {});
    let events = run(
        &mut race,
        1.0,
        (0..=11).map(|tick| {
            [[10.0 * f64::from(tick) - 10.0, 0.0, 0.0], [20.0 * f64::from(tick) - 15.0, 1.0, 0.0]]
        }),
    );
    assert_eq!(kinds(&events), [Overtake, Lap, Finish, Lap, Finish]);
    near_point([events[0].time, race.laps(1)[0].seconds, race.laps(0)[0].seconds], [0.5, 5.0, 10.0], 1e-4);
    assert!(race.laps(0)[0].clean);
}

#[test]
fn a_dropout_is_bridged() {
    let mut race = race_with(&ring(), 1, |_| {});
    lone(&mut race, round_ring(0, 900, 0.0).chain([[f64::NAN; 3]; 199]).chain(round_ring(1100, 1101, 0.0)));
    near(race.laps(0)[0].seconds, 1000.0 / 60.0, 1e-5);
}

#[test]
fn a_dropout_of_over_half_a_lap_loses_none_but_spoils_them() {
    for unseen in [600, 1000] {
        let mut race = race_with(&ring(), 1, |_| {});
        let path = round_ring(0, 700, 0.0).chain(vec![[f64::NAN; 3]; unseen as usize - 1]).chain(round_ring(
            700 + unseen,
            3001,
            0.0,
        ));
        assert_eq!(kinds(&lone(&mut race, path)), [Lap; 3]);
        race.laps(0).iter().for_each(|lap| near(lap.seconds, 1000.0 / 60.0, 1e-4));
        assert_eq!(race.laps(0).iter().map(|lap| lap.clean).collect::<Vec<_>>(), [false, false, true]);
    }
}

#[test]
fn only_a_short_reset_forward_counts() {
    for (from, to, distance, laps) in [(300, 600, 300.0, 0), (985, 20, 1020.0, 1)] {
        let mut race = race_with(&ring(), 1, |_| {});
        lone(&mut race, round_ring(0, from, 0.0));
        race.reset(0, Hint::none()).unwrap();
        lone(&mut race, round_ring(to, to, 0.0));
        near(race.distances()[0], distance, 1e-4);
        assert_eq!(race.laps(0).len(), laps);
    }
}

#[test]
fn a_pit_stop_across_the_line_is_one_clean_lap() {
    let track = ring_with_pit_lane();
    let lane = fractions(750).skip(1).map(|t| track.section_on(1, 900.0 + 200.0 * t).unwrap().centre);
    let mut race = race_with(&track, 1, |_| {});
    let events = lone(&mut race, round_ring(0, 900, 0.0).chain(lane).chain(round_ring(101, 200, 0.0)));
    assert_eq!((kinds(&events), events[1].route, race.laps(0)[0].clean), (vec![Route, Lap, Route], 1, true));
    near(events[1].time - 15.0, 6.25, 1e-4);
    near(events[2].time - 15.0, 12.5, 1e-3);
}

#[test]
fn a_teleport_earns_nothing() {
    let mut hopping = race_with(&ring(), 1, |_| {});
    let events = lone(&mut hopping, (0..20).map(|hop| on_ring(300.0 * f64::from(hop), 0.0)));
    assert_eq!(kinds(&events), [Teleport; 19]);
    near(hopping.timing(0).unwrap().distance, 0.0, 1e-4);

    let mut skipping = race_with(&ring(), 1, |_| {});
    assert_eq!(
        kinds(&lone(&mut skipping, round_ring(0, 300, 0.0).chain(round_ring(700, 1399, 0.0)))),
        [Teleport]
    );
    assert_eq!(kinds(&lone(&mut skipping, round_ring(1400, 1402, 0.0))), [Lap]);
    assert!(!skipping.laps(0)[0].clean);

    let mut glitching = race_with(&ring(), 1, |_| {});
    lone(
        &mut glitching,
        round_ring(0, 799, 0.0).chain([on_ring(100.0, 0.0)]).chain(round_ring(801, 1001, 0.0)),
    );
    near(glitching.laps(0)[0].seconds, 1000.0 / 60.0, 1e-5);
}

#[test]
fn a_reset_keeps_the_laps_and_makes_no_event() {
    for (from, distance) in [(1300, 1100.0), (1700, 1100.0)] {
        let mut race = race_with(&ring(), 17, |_| {});
        let field = |s: i32| (0..17).map(|car| on_ring(f64::from(s - 2 * car), 0.0)).collect::<Vec<_>>();
        run(&mut race, TICK, (0..from).map(field));
        let (mut plain, mut moved) = (race.clone(), field(from));
        moved[0] = on_ring(100.0, 0.0);
        race.reset(0, Hint::none()).unwrap();
        assert_eq!(
            (race.update(&moved, TICK).unwrap(), plain.update(&field(from), TICK).unwrap()),
            (&[][..], &[][..])
        );
        let timing = race.timing(0).unwrap();
        near(timing.distance, distance, 1e-4);
        assert!(
            timing.laps == 1
                && !timing.clean
                && race.places()[0] == 17
                && (1..17).all(|car| race.timing(car) == plain.timing(car))
        );
    }
}

#[test]
fn rules_and_calls_are_checked() {
    let changes: [fn(&mut RaceRules); 4] = [
        |rules| rules.laps = Some(0),
        |rules| rules.sectors = vec![500.0, 400.0],
        |rules| rules.cut_gain = f64::NAN,
        |rules| rules.gap_samples = 2,
    ];
    for change in changes {
        let mut rules = RaceRules::default();
        change(&mut rules);
        assert!(Race::new(Tracker::new(&ring(), 0), rules).is_err());
    }
    let mut race = race_with(&ring(), 2, |_| {});
    race.update_rows_at(&[1], &[on_ring(5.0, 0.0)], &[3.0]).unwrap();
    let (digest, two) = (race.digest(), [on_ring(6.0, 0.0); 2]);
    assert!(
        race.update_rows_at(&[0, 1], &two, &[4.0, 2.0]).is_err()
            && race.update_rows_at(&[0, 0], &two, &[4.0; 2]).is_err()
    );
    assert!(
        race.update_rows_at(&[0, 2], &two, &[4.0; 2]).is_err()
            && race.retire(2).is_err()
            && race.respawn(2).is_err()
    );
    assert_eq!(race.digest(), digest);
}

#[test]
fn a_refused_sample_does_not_reset_its_car() {
    let tracker = trackspace::Tracker::new(&ring(), 0);
    let mut timer = trackspace::race::LogTimer::new(tracker, Default::default(), Default::default()).unwrap();
    for step in 0..=101 {
        let position = [on_ring(10.0 * f64::from(step) - 5.0, 0.0)];
        timer.add(0, f64::from(step), &position, false).unwrap();
        assert!(
            timer.add(0, -1.0, &position, true).is_err() && timer.add(1, f64::NAN, &position, true).is_err()
        );
    }
    let result = timer.finish();
    assert!(result.race.laps(0)[0].clean && result.standings.len() == 1);
}

//! Void and penalised laps, time penalties and speed limits.

use trackspace::Hint;
use trackspace::race::EventKind::*;
use trackspace::race::{CarState, Checkpoint, Cuts, Detail, Event, Race, RaceRules, SpeedLimit};

use super::{kinds, lone, race_with, round_ring, run};
use crate::shapes::*;

fn one_lap(cuts: Cuts) -> Race {
    race_with(&ring(), 1, |rules| (rules.laps, rules.cuts) = (Some(1), cuts))
}

/// Round the ring, but in a straight line between two places. Gives the metres gained too.
fn with_chord(from: i32, to: i32, end: i32) -> (Vec<Point>, f64) {
    let ends = [from, to].map(|s| on_ring(s.into(), 0.0));
    let chord = distance(ends[0], ends[1]);
    let steps = chord.round() as i32;
    let along = |step: i32| {
        [0, 1, 2]
            .map(|axis| ends[0][axis] + (ends[1][axis] - ends[0][axis]) * f64::from(step) / f64::from(steps))
    };
    let path = round_ring(-5, from, 0.0).chain((1..steps).map(along)).chain(round_ring(to, end, 0.0));
    (path.collect(), f64::from(to - from) - chord)
}

#[test]
fn a_lap_with_a_cut_is_void_and_must_be_driven_again() {
    let (mut race, (path, _)) = (one_lap(Cuts::Void), with_chord(300, 550, 1010));
    assert_eq!(kinds(&lone(&mut race, path)), [OffTrack, Rejoin, Cut, VoidLap]);
    let timing = race.timing(0).unwrap();
    assert_eq!((timing.state, timing.laps, race.laps(0).len()), (CarState::Running, 0, 0));
    near(timing.distance, 10.0, 1e-3);
    assert_eq!(kinds(&lone(&mut race, round_ring(1011, 2001, 0.0))), [Lap, Finish]);
    near(race.laps(0)[0].seconds, 1000.0 / 60.0, 1e-5);
    assert!(race.laps(0)[0].clean && race.laps(0)[0].number == 1);
}

#[test]
fn a_penalty_is_twice_the_time_that_the_skipped_metres_take() {
    let (mut race, (path, gained)) = (one_lap(Cuts::Penalty), with_chord(300, 550, 1010));
    assert_eq!(kinds(&lone(&mut race, path)), [OffTrack, Rejoin, Cut, Lap, Finish, Penalty]);
    near(race.timing(0).unwrap().penalty, 2.0 * gained / 60.0, 0.01);
}

#[test]
fn a_cut_across_the_finish_line_does_not_escape() {
    for (cuts, state) in [(Cuts::Void, CarState::Running), (Cuts::Penalty, CarState::Finished)] {
        let mut race = one_lap(cuts);
        let events = lone(&mut race, with_chord(800, 1050, 1060).0);
        let timing = race.timing(0).unwrap();
        assert!(
            kinds(&events).contains(&Cut)
                && timing.state == state
                && (timing.penalty > 0.5) == (cuts == Cuts::Penalty)
        );
    }
}

#[test]
fn only_a_reset_forward_is_a_shortcut() {
    for (to, skipped) in [(381, 80.0), (601, 300.0), (301, 0.0), (250, 0.0)] {
        let [mut voided, mut penalised] = [Cuts::Void, Cuts::Penalty].map(one_lap);
        for race in [&mut voided, &mut penalised] {
            lone(race, round_ring(-5, 300, 0.0));
            race.reset(0, Hint::none()).unwrap();
            lone(race, round_ring(to, 1400, 0.0));
        }
        assert_eq!(voided.laps(0).len(), usize::from(skipped == 0.0));
        near(penalised.timing(0).unwrap().penalty, 2.0 * skipped / 60.0, 0.02);
    }
}

#[test]
fn a_reset_does_not_wipe_out_a_cut_and_a_respawn_does() {
    for (respawns, laps) in [(false, 0), (true, 1)] {
        let (mut race, (path, _)) = (one_lap(Cuts::Void), with_chord(300, 550, 550));
        lone(&mut race, path[..path.len() - 20].to_vec());
        let s = if respawns {
            race.respawn(0).unwrap().s
        } else {
            race.reset(0, Hint::none()).map(|()| race.tracker().fixes().s()[0]).unwrap()
        };
        lone(&mut race, round_ring(s as i32, 1010, 0.0));
        assert_eq!(race.laps(0).len(), laps);
    }
}

#[test]
fn teleports_and_missed_checkpoints_are_shortcuts_and_running_wide_is_not() {
    let teleport = || round_ring(-5, 300, 0.0).chain(round_ring(501, 1300, 0.0)).collect();
    let wide = || {
        round_ring(-5, 300, 0.0).chain(round_ring(301, 320, 6.0)).chain(round_ring(321, 1300, 0.0)).collect()
    };
    let slalom = vec![Checkpoint::new(100.5).between(0.5, 1.0), Checkpoint::new(200.5).between(-1.0, -0.5)];
    let cases: [(Vec<Point>, _, _); 3] =
        [(teleport(), vec![], 400.0 / 60.0), (wide(), slalom, 10.0), (wide(), vec![], 0.0)];
    for (path, checkpoints, penalty) in cases {
        let [voided, penalised] = [Cuts::Void, Cuts::Penalty].map(|cuts| {
            let mut race =
                race_with(&ring(), 1, |rules| (rules.cuts, rules.checkpoints) = (cuts, checkpoints.clone()));
            lone(&mut race, path.clone());
            race.timing(0).unwrap()
        });
        assert_eq!((voided.laps, penalised.laps), (u32::from(penalty == 0.0), 1));
        near(penalised.penalty, penalty, 0.02);
    }
}

#[test]
fn a_time_penalty_reorders_the_finishers_and_can_be_taken_back() {
    let mut race = race_with(&ring(), 2, |rules| rules.laps = Some(1));
    race.add_penalty(1, 0.25).unwrap();
    run(&mut race, TICK, (0..1100).map(|s| [s, s - 60].map(|s| on_ring(s.into(), 0.0))));
    race.add_penalty(0, 2.0).unwrap();
    assert_eq!((race.places(), race.timing(0).unwrap().penalty), (&[2, 1][..], 2.0));
    near(race.standings(0).last().unwrap().to_leader.unwrap().seconds.unwrap(), 0.75, 1e-5);
    assert!([-2.5, f64::NAN, f64::INFINITY].iter().all(|&seconds| race.add_penalty(0, seconds).is_err()));
    race.add_penalty(0, -2.0).unwrap();
    assert!(race.places() == [1, 2] && race.add_penalty(2, 1.0).is_err());
}

fn speeding(events: &[Event]) -> Vec<(usize, f64)> {
    let found = |event: &Event| match event.detail {
        Detail::Speeding { limit, speed, .. } => Some((limit, speed.round())),
        _ => None,
    };
    events.iter().filter_map(found).collect()
}

#[test]
fn a_speed_limit_is_broken_once_a_visit_at_any_rate() {
    let limits = vec![
        SpeedLimit::new(50.0).between(300.0, 320.0).penalty(3.0),
        SpeedLimit::new(60.0).between(500.0, 600.0),
        SpeedLimit::new(59.0).between(950.0, 40.0),
    ];
    for step in [1, 7, 60] {
        let mut race = race_with(&ring(), 1, |rules| rules.speed_limits = limits.clone());
        let events = run(
            &mut race,
            f64::from(step) * TICK,
            (110..1900).step_by(step as usize).map(|s| [on_ring(s.into(), 0.0)]),
        );
        assert_eq!(speeding(&events), [(1, 60.0), (3, 60.0), (1, 60.0)], "{step}");
        near(race.timing(0).unwrap().penalty, 6.0, 0.0);
    }
}

#[test]
fn braking_at_the_line_of_a_pit_lane_is_in_time_and_the_main_road_has_no_limit() {
    let track = ring_with_pit_lane();
    for (samples, expected) in [(750, vec![]), (500, vec![(1, 30.0)])] {
        let lane = fractions(samples).skip(1).map(|t| track.section_on(1, 900.0 + 200.0 * t).unwrap().centre);
        let mut race =
            race_with(&track, 1, |rules| rules.speed_limits = vec![SpeedLimit::new(22.0).route(1)]);
        let events = lone(&mut race, round_ring(0, 900, 0.0).chain(lane).chain(round_ring(101, 1200, 0.0)));
        assert_eq!(speeding(&events), expected);
    }
}

#[test]
fn the_new_rules_are_checked() {
    let changes: [fn(&mut RaceRules); 7] = [
        |rules| rules.duration = Some(0.0),
        |rules| rules.duration = Some(f64::NAN),
        |rules| rules.speed_limits = vec![SpeedLimit::new(-1.0)],
        |rules| rules.speed_limits = vec![SpeedLimit::new(1.0).route(1)],
        |rules| rules.speed_limits = vec![SpeedLimit::new(1.0).between(60.0, 50.0)],
        |rules| rules.speed_limits = vec![SpeedLimit::new(1.0).between(60.0, 500.0)],
        |rules| rules.speed_limits = vec![SpeedLimit::new(1.0); 33],
    ];
    for change in changes {
        let mut rules = RaceRules::default();
        change(&mut rules);
        assert!(Race::new(trackspace::Tracker::new(&straight(100.0), 0), rules).is_err());
    }
}

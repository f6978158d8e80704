//! Track limits, cuts, checkpoints and respawns.

use std::f64::consts::PI;

use trackspace::Car;
use trackspace::race::EventKind::*;
use trackspace::race::{CarSize, Checkpoint, Detail, TrackLimits};

use super::{kinds, lone, race_with, round_ring, run};
use crate::shapes::*;

#[test]
fn a_lap_counts_beside_or_above_the_line_but_is_not_clean() {
    for (offset, height) in [(9.0, 0.0), (0.0, 8.0)] {
        let astray = round_ring(990, 1010, offset).map(|[x, y, _]| [x, y, height]);
        let mut race = race_with(&ring(), 1, |_| {});
        let events =
            lone(&mut race, round_ring(0, 989, 0.0).chain(astray).chain(round_ring(1011, 3001, 0.0)));
        assert_eq!(kinds(&events), [OffTrack, Lap, Rejoin, Lap, Lap]);
        assert_eq!(race.laps(0).iter().map(|lap| lap.clean).collect::<Vec<_>>(), [false, false, true]);
        near(events[0].time * 60.0, 989.0 + 5.0 / (offset + height), 1e-3);
    }
}

#[test]
fn a_cut_says_what_it_gained() {
    let arc = |from: f64| fractions(100).map(move |t| on_circle(50.0, from + 0.5 * t));
    let chord = glide(&[on_circle(50.0, 0.5), on_circle(50.0, 0.5 + PI / 2.0)]);
    for (middle, expected) in [(chord, vec![OffTrack, Rejoin, Cut]), (vec![], vec![Cut])] {
        let mut race = race_with(&r50(), 1, |_| {});
        let events = lone(&mut race, arc(0.0).chain(middle).chain(arc(0.5 + PI / 2.0)));
        assert_eq!(kinds(&events), expected);
        let Detail::Cut { gained, .. } = events[events.len() - 1].detail else { panic!() };
        near(gained, 7.829, 2e-3);
        assert!(!race.timing(0).unwrap().clean);
    }
}

#[test]
fn hopping_across_a_hairpin_is_a_cut() {
    let mut race = race_with(&hairpin(), 1, |_| {});
    let mut events =
        lone(&mut race, glide(&[[10.0, 0.0, 0.0], [50.0, 0.0, 0.0], [50.0, 12.0, 0.0], [30.0, 12.0, 0.0]]));
    events.extend(race.flush());
    let Detail::Cut { gained, .. } = events[2].detail else { panic!("{events:?}") };
    near(gained, 118.85 - 12.0, 0.01);
}

#[test]
fn the_inside_line_a_slow_log_and_running_wide_are_no_cuts() {
    let mut race = race_with(&r50(), 1, |rules| rules.events = [Cut].into_iter().collect());
    let inside = fractions(600).map(|t| on_circle(45.5, 6.0 * t));
    let wide = fractions(600).map(|t| on_circle(45.5 + 14.0 * (PI * t).sin(), 6.0 + 2.0 * t));
    assert_eq!(lone(&mut race, inside.chain(wide)), []);
    assert_eq!(run(&mut race, 1.0, (0..20).map(|tick| [on_circle(50.0, 9.0 + 1.5 * f64::from(tick))])), []);
}

#[test]
fn clipping_an_apex_is_no_cut() {
    let mut race = race_with(&r50(), 1, |_| {});
    let events = lone(
        &mut race,
        fractions(600)
            .map(|t| on_circle(54.0 - 9.03 * (1.0 - (2.0 * t - 1.0).abs()), 3.0 * t))
            .chain([on_circle(54.5, 3.01)]),
    );
    assert_eq!(kinds(&events), [OffTrack, Rejoin]);
    assert_eq!(race.flush(), []);
}

#[test]
fn track_limits_can_count_the_cars_width() {
    for (limits, edge) in
        [(TrackLimits::Centre, 5.0), (TrackLimits::AnyPart, 3.5), (TrackLimits::WholeCar, 6.5)]
    {
        let mut race = race_with(&straight(1000.0), 0, |rules| rules.limits = limits);
        race.join(Car::new(0), CarSize::new(5.0, 3.0).unwrap()).unwrap();
        let events =
            run(&mut race, 1.0, (0..12).map(|tick| [[10.0 * f64::from(tick), 0.8 * f64::from(tick), 0.0]]));
        assert_eq!(kinds(&events), [OffTrack]);
        near(events[0].time * 0.8, edge, 1e-5);
    }
}

#[test]
fn a_jump_is_clean() {
    let track = line([[0.0; 3], [400.0, 0.0, 0.0]], 10.0).gap(0, 200.0, 240.0).build().unwrap();
    let flight = |time: f64| [200.0 + 30.0 * time, 0.0, (8.0 * time - 9.81 * time * time / 2.0).max(0.0)];
    let mut race = race_with(&track, 1, |_| {});
    assert_eq!(
        kinds(&lone(&mut race, (-400..410).map(|tick| flight(f64::from(tick) * TICK)))),
        [Lap, Finish]
    );
    assert!(race.laps(0)[0].clean);
}

#[test]
fn going_the_wrong_way_is_reported_once() {
    let mut race = race_with(&ring(), 1, |_| {});
    let path = [(0, 100), (99, 95), (96, 150), (149, 100), (101, 104), (103, 50), (51, 80), (79, 60)];
    let events = lone(&mut race, path.into_iter().flat_map(|(from, to)| round_ring(from, to, 0.0)));
    assert_eq!(kinds(&events), [WrongWay, WrongWay]);
    near(events[0].time * 60.0, 170.0, 1e-3);
}

#[test]
fn a_slalom_reports_its_misses_on_every_lap() {
    let gates = vec![
        Checkpoint::new(100.5).between(-1.0, 0.0),
        Checkpoint::new(200.5).between(0.0, 1.0),
        Checkpoint::new(600.0),
    ];
    let mut race = race_with(&ring(), 1, |rules| rules.checkpoints = gates);
    let path =
        round_ring(0, 1150, -2.0).chain(round_ring(1151, 2500, 2.0)).chain(round_ring(2700, 2701, 2.0));
    let events = lone(&mut race, path);
    let missed = |event: &trackspace::race::Event| {
        if let Detail::GateMissed { gate, .. } = event.detail { Some(gate) } else { None }
    };
    assert_eq!(events.iter().filter_map(missed).collect::<Vec<_>>(), [2, 1, 3]);
    near(events[0].time * 60.0, 200.5, 1e-3);
    assert_eq!([race.laps(0)[0].clean, race.laps(0)[1].clean], [false, true]);
}

//! The two rules of precision.

use std::f64::consts::TAU;

use trackspace::race::{CarState, ClassicBand, ClassicRule, EventKind, Score, Scorer, Scoring};
use trackspace::{Track, Tracker};

use super::{kinds, lone, race_with};
use crate::shapes::*;

fn score(track: &Track, scoring: Scoring, path: impl IntoIterator<Item = Point>) -> Score {
    let (mut tracker, mut scorer) = (Tracker::new(track, 1), Scorer::new(track, scoring).unwrap());
    path.into_iter().zip(0..).for_each(|(point, tick)| {
        scorer.update(tracker.update(&[point], TICK).unwrap(), f64::from(tick) * TICK)
    });
    scorer.score(0)
}

fn fair(path: impl IntoIterator<Item = Point>) -> Score {
    score(&straight(1000.0), Scoring::default(), path)
}

fn weave(step: f64) -> impl Iterator<Item = Point> + Clone {
    (0..=(1000.0 / step).ceil() as i32)
        .map(move |tick| step * f64::from(tick))
        .map(|s| [s, 2.0 * (TAU * s / 100.0).sin(), 0.0])
}

#[test]
fn the_fair_score_does_not_depend_on_the_step() {
    // Beyond 1 m the mean excess of |2 sin| is 2 (sqrt 3) / pi - 2 / 3.
    let precision = 100.0 * (1.0 - (4.0 * 3_f64.sqrt() / TAU - 2.0 / 3.0) / 29.0);
    for step in [0.05, 0.5, 1.0, 2.5, 4.0, 5.0, 5.5, 6.0] {
        let score = fair(weave(step));
        near(score.mean_offset, 1.273, 0.005);
        near_point([score.precision, score.distance, 0.0], [precision, 1000.0, 0.0], 0.02);
    }
}

#[test]
fn parking_repeating_and_jumping_change_nothing() {
    let path: Vec<Point> = weave(0.5).collect();
    let parked = path[..100].iter().chain([&path[100]; 500]).chain(&path[100..]);
    let twice = path[..110].iter().chain(path[90..110].iter().rev()).chain(&path[90..]);
    let expected = fair(path.clone());
    for found in
        [fair(parked.copied()), fair(twice.copied()), fair(path.iter().map(|&[x, y, _]| [x, y, 40.0]))]
    {
        near_point(
            [found.points, found.mean_offset, found.distance],
            [expected.points, expected.mean_offset, 1000.0],
            1e-3,
        );
    }
}

#[test]
fn skipping_and_straying_are_paid_for() {
    let along = |from: f64, to: f64, y: f64| glide(&[[from, y, 0.0], [to, y, 0.0]]);
    let skipped = fair([along(0.0, 300.0, 0.0), along(700.0, 1020.0, 0.0)].concat());
    near_point([skipped.points, skipped.precision, skipped.mean_offset], [600.0, 60.0, 12.0], 1e-3);
    let glitched =
        fair([along(0.0, 300.0, 0.0), vec![[950.0, 0.0, 0.0]], along(300.5, 1000.0, 0.0)].concat());
    near(glitched.points, 999.5, 1e-3);
    let verdicts =
        [(500.0, 30.0), (99.0, 40.0), (101.0, 30.1)].map(|(to, y)| fair(along(0.0, to, y)).disqualified);
    assert_eq!((verdicts, fair([[5.0; 3]; 9]).precision), ([false, false, true], 0.0));

    let mut race = race_with(&straight(1000.0), 1, |rules| rules.scoring = Some(Scoring::default()));
    assert_eq!(kinds(&lone(&mut race, along(0.0, 1010.0, 35.0))), [EventKind::Disqualified]);
    assert_eq!(race.timing(0).unwrap().state, CarState::Disqualified);
}

#[test]
fn the_classic_rule_prefers_thirty_metres_off() {
    let track = line((0..=600).map(|point| [5.0 * f64::from(point), 0.0, 0.0]), 10.0).build().unwrap();
    let classic = |y: f64, z: f64| {
        score(
            &track,
            Scoring::Classic(ClassicRule::default()),
            (0..5900).map(|tick| [0.5 * f64::from(tick), y, z]),
        )
    };
    let scores = [0.0, 30.0, 40.0, 64.0].map(|y| classic(y, 0.0));
    near_point([0, 1, 2].map(|index| scores[index].mean_square.unwrap()), [1164.0, 1051.0, 1602.0], 15.0);
    assert_eq!(
        scores.map(|score| score.band.unwrap()),
        [ClassicBand::Perfect, ClassicBand::Perfect, ClassicBand::Good, ClassicBand::Bad]
    );
    assert!(scores[3].disqualified && scores[3].points == 0.0 && scores[3].precision == 0.0);
    // An award falls on every 31st tick.
    near(scores[2].points, f64::from(5899 / 31) * (4000.0 - 1602.0) / 10.0, 20.0);
    near(scores[2].precision, (4000.0 - 1602.0) / 30.0, 0.05);
    near(classic(0.0, 25.0).mean_square.unwrap(), scores[0].mean_square.unwrap(), 1e-3);
    assert!(classic(58.0, 0.0).points < 0.0);
}

#[test]
fn the_classic_cursor_wraps_on_a_circuit() {
    for (radius, most) in [(160.0, 1250.0), (8.0, 300.0)] {
        let track = line(circle_points(radius, (radius * TAU / 5.0) as usize), 4.0).build().unwrap();
        let path = (0..6000).map(|tick| track.place(0.5 * f64::from(tick), 0.0, 0.0));
        assert!(score(&track, Scoring::Classic(ClassicRule::default()), path).mean_square.unwrap() < most);
    }
}

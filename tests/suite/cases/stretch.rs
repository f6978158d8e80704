//! The right stretch of road.

use trackspace::{HeightBand, Hint, Locator, Status, Tracker, TrackingRules, Transition};

use crate::shapes::*;

#[test]
fn a_car_that_drifts_off_a_hairpin_leg_keeps_that_leg() {
    let fix = last(&drive(&hairpin(), glide(&[[30.0, 0.0, 0.0], [50.0, 7.0, 0.0]])));
    near(fix.s, 50.0, 1e-3);
    near(fix.offset, -7.0, 1e-3);
    assert_eq!((fix.status, fix.relocated), (Status::Off, false));
    near(locate(&hairpin(), [50.0, 7.0, 0.0]).s, 168.85, 1e-3);
}

#[test]
fn a_car_that_follows_the_other_leg_is_relocated_after_one_and_a_half_widths() {
    let path = glide(&[[30.0, 0.0, 0.0], [50.0, 7.0, 0.0], [50.0, 11.0, 0.0], [20.0, 11.0, 0.0]]);
    let fixes = drive(&hairpin(), path.clone());
    assert_eq!(relocations(&fixes), 1);
    let moved = fixes.iter().position(|fix| fix.relocated).unwrap();
    near(path[moved][0], 38.0, 0.26);
    assert_eq!((fixes[moved - 1].status, fixes[moved].transition), (Status::Off, Transition::Strayed));
    near(last(&fixes).s, 198.85, 1e-3);
    near(last(&fixes).offset, -1.0, 1e-3);
}

#[test]
fn rocking_on_another_stretch_travels_nowhere() {
    let mut through = vec![[50.0, 0.0, 0.0]];
    through.extend([[50.0, 11.0, 0.0], [42.0, 11.0, 0.0]].repeat(10));
    assert_eq!(relocations(&drive(&hairpin(), glide(&through))), 0);
}

#[test]
fn a_slow_log_is_followed_round_a_hairpin() {
    let track = hairpin();
    for (start, step) in [(0.0, 30.0), (7.0, 30.0), (20.0, 45.0), (11.0, 22.0)] {
        let stations: Vec<f64> =
            (0..).map(|tick| start + step * f64::from(tick)).take_while(|&s| s < 218.0).collect();
        let fixes =
            drive_with(&mut Tracker::new(&track, 1), 1.0, stations.iter().map(|&s| track.place(s, 0.0, 0.0)));
        assert_eq!(relocations(&fixes), 0);
        fixes.iter().zip(stations).for_each(|(fix, s)| near(fix.s, s, 1e-3));
    }
}

#[test]
fn a_dropout_round_a_hairpin_is_bridged() {
    let path = [[29.0, 0.0, 0.0], [30.0, 0.0, 0.0]]
        .into_iter()
        .chain([[f64::NAN; 3]; 300])
        .chain([[30.0, 12.0, 0.0]]);
    let fix = last(&drive(&hairpin(), path));
    assert_eq!((fix.status, fix.relocated), (Status::On, false));
    near(fix.step, 158.85, 1e-3);
}

#[test]
fn a_flat_crossing_makes_no_lap() {
    let track = eight(0.1);
    near(track.length(), 536.991, 1e-3);
    let path: Vec<Point> =
        fractions(500).map(|t| on_eight(10.0 + t * (EIGHT_LENGTH / 2.0 - 10.0), -2.0)).collect();
    near_point(path[500], [-1.414, -1.414, 0.0], 1e-3);
    let fixes = drive(&track, path);
    near(last(&fixes).s, 268.496, 1e-3);
    near(last(&fixes).progress, 268.496, 1e-3);
    assert!(fixes.iter().all(|fix| fix.status == Status::On && !fix.relocated));
}

#[test]
fn a_hint_settles_a_crossing() {
    let mut locator = Locator::new(&eight(0.1));
    let (point, hint) = (on_eight(EIGHT_LENGTH / 2.0, -2.0), Hint::none());
    let hints = [hint.s(250.0), hint.heading([-1.0, 1.0, 0.0]), hint.s(20.0), hint.heading([3.0, 2.0, 0.0])];
    let fixes = locator.locate_with_hints(&[point; 4], &hints).unwrap();
    let expected = [268.496, 268.496, 534.991, 534.991];
    fixes.s().iter().zip(expected).for_each(|(&s, expected)| near(s, expected, 1e-3));
    let stretches = locator.stretches(point);
    assert_eq!(stretches.len(), 2);
    near(stretches[0].offset, -2.0, 1e-3);
    near(stretches[1].offset, 0.0, 1e-3);
}

#[test]
fn running_wide_through_a_crossing_is_no_relocation() {
    for step in [0.5, 90.0] {
        let stations = (-2..=2).flat_map(|k| {
            (0..(45.0 / step) as i32 + 1).map(move |j| 90.0 * f64::from(k) + step * f64::from(j))
        });
        let stations: Vec<f64> = stations.map(|s| EIGHT_LENGTH / 2.0 + s).collect();
        let fixes =
            drive_with(&mut Tracker::new(&eight(0.1), 1), 1.0, stations.iter().map(|&s| on_eight(s, 6.0)));
        assert!(fixes.iter().all(|fix| fix.status == Status::Off && !fix.relocated));
        fixes.iter().zip(stations).for_each(|(fix, s)| near(fix.s, s, 0.01));
    }
}

#[test]
fn a_car_in_the_air_keeps_its_deck() {
    let track = helix(0.1);
    for band in [HeightBand::default(), HeightBand::new(-3.0, 5.0).unwrap()] {
        let mut rules = TrackingRules::default();
        rules.band = band;
        let mut tracker = Tracker::new(&track, 1).with_rules(rules).unwrap();
        let fix = last(&drive_with(&mut tracker, TICK, glide(&[[30.0, 0.0, 6.0], [30.0, 0.0, 10.0]])));
        near(fix.s, 188.718, 1e-3);
        near(fix.height, 3.998, 1e-3);
        assert_eq!(fix.status, Status::On);
        let decks = Locator::new(&track).with_band(band).stretches([30.0, 0.0, 10.0]);
        assert_eq!(decks.len(), if band.low() < -2.0 { 2 } else { 1 });
    }
}

#[test]
fn a_car_that_falls_to_the_deck_below_is_found_there() {
    let fall = glide(&[on_helix(helix_turn() + 20.0), on_helix(20.0)]);
    let fixes = drive(&helix(0.1), fall.into_iter().chain(fractions(100).map(|t| on_helix(20.0 + 40.0 * t))));
    assert_eq!(relocations(&fixes), 1);
    near(last(&fixes).s, 60.0, 1e-3);
    assert_eq!(last(&fixes).status, Status::On);
}

#[test]
fn a_fast_car_at_one_hertz_is_followed() {
    for start in [10.0, 33.0, 61.0, 88.496] {
        let stations =
            |end: f64| (0..).map(move |tick| start + 90.0 * f64::from(tick)).take_while(move |&s| s < end);
        let on_eight =
            drive_with(&mut Tracker::new(&eight(0.5), 1), 1.0, stations(2000.0).map(|s| on_eight(s, 0.0)));
        let on_helix = drive_with(&mut Tracker::new(&helix(0.5), 1), 1.0, stations(565.0).map(on_helix));
        for fixes in [on_eight, on_helix] {
            assert!(fixes.iter().all(|fix| fix.status == Status::On && !fix.relocated));
            fixes.iter().zip(stations(2000.0)).for_each(|(fix, s)| near(fix.progress, s, 0.02));
        }
    }
}

//! The start line.

use trackspace::{Car, Tracker};

use crate::shapes::*;

#[test]
fn rocking_across_the_line_makes_no_lap() {
    let fixes = drive(&ring(), [on_ring(999.5, 0.0), on_ring(0.5, 0.0)].repeat(100));
    for (index, fix) in fixes.iter().enumerate().skip(1) {
        let sign = if index % 2 == 1 { 1.0 } else { -1.0 };
        near(fix.step, sign, 1e-4);
        near(fix.progress, sign / 2.0, 1e-4);
    }
}

#[test]
fn a_grid_behind_the_line_has_negative_progress() {
    let mut tracker = Tracker::new(&ring(), 2);
    let fixes = tracker.update(&[on_ring(990.0, 2.0), on_ring(982.0, -2.0)], TICK).unwrap();
    near(fixes.progress()[0], -10.0, 1e-4);
    near(fixes.progress()[1], -18.0, 1e-4);
    near(tracker.update(&[on_ring(5.0, 0.0); 2], TICK).unwrap().progress()[1], 5.0, 1e-4);
    near(locate(&ring(), on_ring(499.0, 0.0)).progress, 499.0, 1e-4);
    near(locate(&ring(), on_ring(501.0, 0.0)).progress, -499.0, 1e-4);
}

#[test]
fn a_lap_backwards_and_one_forwards_cancel() {
    let fixes = drive(&ring(), (-1000..=1000).map(|step: i32| on_ring(f64::from(step.abs() - 1000), 1.0)));
    near(fixes[1000].progress, -1000.0, 1e-4);
    near(last(&fixes).progress, 0.0, 1e-4);
}

#[test]
fn s_stays_under_the_length_and_agrees_with_the_lap() {
    let track = ring();
    for short in [1e-5, 3e-6, 1e-6, 1e-9, 1e-13, 0.0] {
        let fix = last(&drive(&track, (0..=100).map(|step| on_ring(10.0 * f64::from(step) - short, 0.0))));
        assert!(fix.s < track.length() && fix.u < 1.0);
        near((fix.progress / track.length()).floor() * track.length() + fix.s, fix.progress, 1e-9);
        assert!(short < 1e-5 || fix.progress < track.length());
    }
    assert_eq!(locate(&track, on_ring(0.0, 3.0)).s, 0.0);
}

#[test]
fn a_centimetre_shows_after_a_thousand_laps() {
    let track = line(circle_points(ring_radius(), 500), 10.0).build().unwrap();
    let lap: Vec<Point> =
        fractions(20).skip(1).map(|t| track.place(t * track.length() + 3.0, 0.0, 0.0)).collect();
    let mut tracker = Tracker::new(&track, 1);
    let before = last(&drive_with(&mut tracker, TICK, lap.repeat(1000)));
    let after = last(&drive_with(&mut tracker, TICK, [track.place(3.01, 0.0, 0.0)]));
    near(before.progress, 1000.0 * track.length() + 3.0, 1e-4);
    near(after.progress - before.progress, 0.01, 1e-5);
}

#[test]
fn an_explicit_start_chooses_the_lap() {
    let mut tracker = Tracker::new(&ring(), 0);
    tracker.add(Car::new(1).start(700.0)).unwrap();
    tracker.add(Car::new(2).start(5010.0)).unwrap();
    let fixes = tracker.update(&[on_ring(690.0, 0.0), on_ring(990.0, 0.0)], TICK).unwrap();
    near(fixes.progress()[0], 690.0, 1e-4);
    near(fixes.progress()[1], 4990.0, 1e-4);
}

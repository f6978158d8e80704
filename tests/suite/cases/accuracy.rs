//! Accuracy, frames and ends.

use std::f64::consts::TAU;

use trackspace::{Axes, CentrePoint, Status, TrackBuilder, Tracker};

use crate::shapes::*;

#[test]
fn very_uneven_segments() {
    let track = line([0.0, 0.01, 7.0, 10_000.0].map(|x| [x, 0.0, 0.0]), 10.0).build().unwrap();
    assert_eq!((track.segments(), track.is_closed(), track.warnings().len()), (3, false, 0));
    for x in [0.004, 3.0, 5000.0, 9_999.123_456] {
        let fix = locate(&track, [x, 2.0, 0.0]);
        near(fix.s, x, 2e-5);
        near(fix.offset, -2.0, 1e-5);
    }
}

#[test]
fn no_stall_or_jump_at_a_gate() {
    let track = line(circle_points(50.0, 64), 10.0).build().unwrap();
    for radius in [46.0, 54.0] {
        let fixes = drive(&track, fractions(20_000).map(|turn| on_circle(radius, TAU * turn)));
        fixes[1..].iter().for_each(|fix| near(fix.step, track.length() / 20_000.0, 1e-4));
    }
}

#[test]
fn the_road_continues_straight_past_its_ends() {
    let track = straight(100.0);
    let (before, after) = (locate(&track, [-3.0, 4.0, 0.0]), locate(&track, [103.0, 0.0, 0.0]));
    assert_eq!((before.s, before.offset, before.status), (-3.0, -4.0, Status::Off));
    assert_eq!((after.s, after.u, after.remaining, after.status), (103.0, 1.03, -3.0, Status::Off));
    assert_eq!([0.0, 100.0].map(|x| locate(&track, [x, 5.0, 0.0]).status), [Status::On; 2]);
    near_point(track.place(-3.0, -0.8, 0.0), [-3.0, 4.0, 0.0], 1e-12);
}

#[test]
fn banking_raises_the_left_edge() {
    let points =
        [0.0, 100.0].map(|x| CentrePoint::new([x, 0.0, 0.0], 10.0).with_banking(30_f64.to_radians()));
    let fix = locate(&TrackBuilder::from_centreline(points).build().unwrap(), [20.0, 3.2141, 2.4330]);
    near_point([fix.s, fix.offset, fix.height], [20.0, -4.0, 0.5], 1e-4);
    near_point([fix.v, fix.left, fix.right], [-0.8, 1.0, 9.0], 1e-4);
}

#[test]
fn offset_counts_from_an_uneven_centre() {
    let points = [0.0, 100.0].map(|x| CentrePoint::with_sides([x, 0.0, 0.0], 2.0, 6.0));
    let fix = locate(&TrackBuilder::from_centreline(points).build().unwrap(), [20.0, -1.0, 0.0]);
    near_point([fix.offset, fix.left, fix.right], [1.0, 3.0, 5.0], 1e-6);
    near(fix.v, -0.25, 1e-6);
}

#[test]
fn height_is_positive_inside_a_loop() {
    let point = |turn: f64| {
        let (sin, cos) = (TAU * turn).sin_cos();
        CentrePoint::new([10.0 * sin, 12.0 * turn, 10.0 - 10.0 * cos], 10.0).with_up([-sin, 0.0, cos])
    };
    let track = TrackBuilder::from_centreline(fractions(640).map(point)).build().unwrap();
    near(track.length(), 63.968, 1e-3);
    assert!(!track.is_closed() && track.warnings().is_empty());
    let fix = locate(&track, [0.0, 6.0, 19.5]);
    near_point([fix.s, fix.offset, fix.height], [31.984, 0.0, 0.5], 1e-3);
}

#[test]
fn a_bare_helix_stays_level() {
    helix(0.1).gates(0).for_each(|gate| near(gate.left[2], gate.right[2], 1e-12));
}

#[test]
fn all_four_axis_conventions() {
    let cases = [
        (Axes::YUpLeft, [0.0, 0.0, 100.0], [3.0, 0.5, 10.0], 3.0),
        (Axes::YUp, [0.0, 0.0, 100.0], [3.0, 0.5, 10.0], -3.0),
        (Axes::ZUp, [100.0, 0.0, 0.0], [10.0, 3.0, 0.5], -3.0),
        (Axes::ZUpLeft, [100.0, 0.0, 0.0], [10.0, 3.0, 0.5], 3.0),
    ];
    for (axes, end, car, offset) in cases {
        let track = line([[0.0; 3], end], 10.0).axes(axes).build().unwrap();
        let fix = last(&drive(&track, [car; 3]));
        near_point([fix.s, fix.offset, fix.height], [10.0, offset, 0.5], 1e-5);
        near_point(track.section(10.0).at_offset(offset, 0.5), car, 1e-9);
        let in_plan = if axes.is_y_up() { [car[0], car[2]] } else { [car[0], car[1]] };
        let mut tracker = Tracker::new(&track, 1);
        for _ in 0..3 {
            let fix = tracker.update(&[in_plan], TICK).unwrap().get(0).unwrap();
            near_point([fix.s, fix.offset, fix.height], [10.0, offset, 0.0], 1e-5);
        }
    }
}

#[test]
fn far_from_the_origin() {
    let shift = |[x, y, z]: Point| [x + 500_000.0, y + 5_000_000.0, z];
    let path = || fractions(300).map(|turn| on_circle(46.0 + 8.0 * turn, TAU * turn + 0.1));
    let shifted = line(circle_points(50.0, 3142).into_iter().map(shift), 10.0).build().unwrap();
    for (home, away) in drive(&r50(), path()).iter().zip(drive(&shifted, path().map(shift))) {
        near_point(
            [away.progress, away.offset, away.height],
            [home.progress, home.offset, home.height],
            1e-5,
        );
    }
}

#[test]
fn hopeless_positions_get_finite_coordinates() {
    let track = r50();
    for point in [[0.0; 3], [1e7, 0.0, 0.0], [0.0, 0.0, 1e7], [-1e300, f64::MAX, 1e-300]] {
        let fixes = drive(&track, glide(&[[50.0, 0.0, 0.0], [0.0; 3]]).into_iter().chain([point; 3]));
        for fix in [locate(&track, point), last(&fixes)] {
            assert!(
                [fix.v, fix.offset, fix.height, fix.left, fix.right, fix.progress]
                    .iter()
                    .all(|value| value.is_finite())
            );
            assert!(fix.status == Status::Off && (0.0..track.length()).contains(&fix.s), "{fix:?}");
        }
    }
    near(locate(&track, [0.0; 3]).offset, -50.0, 1e-3);
}

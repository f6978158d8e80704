//! Dirty data, and awkward sizes.

use trackspace::{CentrePoint, Engine, Gate, Locator, Simd, Status, TrackBuilder, Tracker, WarningKind};

use crate::shapes::*;

#[test]
fn a_repeated_point_is_dropped_with_a_warning() {
    let builder = line([[0.0; 3], [0.0; 3], [30.0, 40.0, 0.0]], 10.0);
    let track = builder.clone().build().unwrap();
    assert_eq!((track.length(), track.warnings()[0].kind), (50.0, WarningKind::RepeatedPoint));
    assert_eq!(builder.strict(true).build().unwrap_err().gate(), Some(1));
}

#[test]
fn a_repeated_closing_point_changes_nothing() {
    let points = circle_points(50.0, 64);
    let plain = line(points.clone(), 10.0).build().unwrap();
    let repeated = line(points.iter().copied().chain([points[0]]), 10.0).strict(true).build().unwrap();
    assert_eq!((repeated.length(), repeated.segments(), repeated.is_closed()), (plain.length(), 64, true));
}

#[test]
fn a_bad_point_is_named() {
    let good = |x: f64| CentrePoint::new([x, 0.0, 0.0], 10.0);
    let bad_points = [
        (CentrePoint::new([f64::NAN, 0.0, 0.0], 10.0), "not finite"),
        (CentrePoint::new([1e200, 0.0, 0.0], 10.0), "from the origin"),
        (CentrePoint::with_sides([20.0, 0.0, 0.0], 5.0, -1.0), "negative"),
        (CentrePoint::new([20.0, 0.0, 0.0], 0.0), "no width"),
        (good(20.0).with_banking(f64::INFINITY), "banking"),
        (good(20.0).with_up([0.0; 3]), "no direction"),
        (good(20.0).with_up([1.0, 0.0, 0.0]), "along its up vector"),
    ];
    for (bad, cause) in bad_points {
        let error =
            TrackBuilder::from_centreline([good(0.0), good(10.0), bad, good(30.0)]).build().unwrap_err();
        assert!(error.to_string().starts_with("gate 2: ") && error.cause().contains(cause), "{error}");
    }
}

#[test]
fn a_bad_gate_is_named() {
    let good = |x: f64| Gate::new([x, 5.0, 0.0], [x, -5.0, 0.0]);
    let bad_gates = [
        (Gate::new([10.0, 5.0, 0.0], [10.0, 5.0, 0.0]), "no width"),
        (good(10.0).with_centre([12.0, 0.0, 0.0]), "centre point"),
        (good(10.0).with_up([0.0, 1.0, 0.0]), "along the gate"),
    ];
    for (bad, cause) in bad_gates {
        let error = TrackBuilder::from_gates([good(0.0), bad, good(20.0)]).build().unwrap_err();
        assert!(error.gate() == Some(1) && error.cause().contains(cause), "{error}");
    }
}

#[test]
fn too_few_points_and_too_much_road_are_refused() {
    for count in 0..3 {
        assert!(line(vec![[1.0; 3]; count], 10.0).build().unwrap_err().cause().contains("at least 2"));
    }
    assert!(
        line([[0.0; 3], [9.0, 0.0, 0.0]], 10.0)
            .closed(true)
            .build()
            .unwrap_err()
            .cause()
            .contains("at least 3")
    );
    assert!(line([[0.0; 3], [9e8, 0.0, 0.0]], 10.0).build().unwrap_err().cause().contains("limit"));
}

#[test]
fn an_invalid_car_keeps_its_coordinates_and_disturbs_no_other() {
    let track = ring();
    let (mut with, mut without) = (Tracker::new(&track, 17), Tracker::new(&track, 16));
    for tick in 0..20 {
        let mut positions: Vec<Point> = (0..16).map(|car| on_ring(f64::from(50 * car + tick), 1.0)).collect();
        without.update(&positions, TICK).unwrap();
        let lost = (5..10).contains(&tick);
        positions.insert(
            3,
            if lost {
                [[f64::NAN, 0.0, 0.0], [0.0, 0.0, f64::INFINITY]][tick as usize % 2]
            } else {
                on_ring(tick.into(), 0.0)
            },
        );
        let mut fixes: Vec<_> = with.update(&positions, TICK).unwrap().iter().collect();
        let fix = fixes.remove(3);
        assert_eq!(fix.status, if lost { Status::Invalid } else { Status::On });
        near(fix.progress, if lost { 4.0 } else { tick.into() }, 1e-4);
        assert!(!fix.relocated && fixes.into_iter().eq(without.fixes().iter()));
    }
}

#[test]
fn every_batch_size_at_every_level() {
    let track = line(circle_points(ring_radius(), 400), 10.0).build().unwrap();
    for level in Simd::available() {
        let engine = Engine::new().with_simd(level).unwrap();
        for cars in [0, 1, 7, 8, 9, 15, 16, 17, 63, 64, 65, 65_537] {
            let mut tracker = Tracker::new(&track, cars).with_engine(engine.clone());
            let s = |car: usize, tick: usize| (car % 977) as f64 + 0.3 + tick as f64;
            let positions =
                |tick: usize| (0..cars).map(|car| track.place(s(car, tick), 0.4, 0.2)).collect::<Vec<_>>();
            (0..4).for_each(|tick| assert_eq!(tracker.update(&positions(tick), TICK).unwrap().len(), cars));
            let mut locator = Locator::new(&track).with_engine(engine.clone());
            assert_eq!(locator.locate(&positions(3)).s(), tracker.fixes().s());
            tracker.fixes().iter().enumerate().for_each(|(car, fix)| near(fix.s, s(car, 3), 1e-5));
        }
    }
}

#[test]
fn every_small_number_of_segments() {
    for segments in 1..=40 {
        let open =
            line(fractions(segments).map(|t| on_circle(200.0, t)), 10.0).closed(false).build().unwrap();
        let closed = (segments >= 3).then(|| line(circle_points(60.0, segments), 10.0).build().unwrap());
        assert!(closed.as_ref().is_none_or(|track| track.is_closed()));
        for track in closed.into_iter().chain([open]) {
            assert_eq!((track.segments(), track.warnings()), (segments, &[][..]));
            assert_drivable(&track, 1.3);
        }
    }
}

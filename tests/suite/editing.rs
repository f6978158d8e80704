//! Splines, smoothing, resampling, reversing and moving the start line.

use std::f64::consts::TAU;

use trackspace::{CentrePoint, Track, TrackBuilder};
use trackspace_core::internal::Random;

use crate::shapes::*;

#[test]
fn a_spline_passes_through_its_points_within_the_tolerance() {
    let control = |index: usize| {
        let odd = (index % 2) as f64;
        CentrePoint::new(circle_points(100.0, 12)[index], 8.0 + 4.0 * odd).with_banking(-0.3 * odd)
    };
    let sweep = |tolerance: f64| {
        TrackBuilder::from_centreline((0..12).map(control)).spline(tolerance).strict(true).build().unwrap()
    };
    let (coarse, fine) = (sweep(0.05), sweep(1e-4));
    assert!(coarse.is_closed() && coarse.segments() * 10 < fine.segments());
    near(fine.length(), TAU * 100.0, 0.2);
    near_point([fine.ranges().width[0], fine.ranges().width[1], 0.0], [8.0, 12.0, 0.0], 1e-9);
    let at_control = fine.section(locate(&fine, control(3).position).s);
    near_point(at_control.centre, control(3).position, 1e-4);
    near(at_control.right[2], 0.3_f64.sin(), 1e-4);
    for (t, v) in fractions(500).flat_map(|t| [-1.0, 0.0, 1.0].map(|v| (t, v))) {
        let fix = locate(&fine, coarse.place(t * coarse.length(), v, 0.0));
        assert!(((fix.v - v) * (fix.left + fix.right) / 2.0).hypot(fix.height) < 0.05);
    }
    assert!(line(circle_points(9.0, 5), 1.0).spline(0.0).build().is_err());
}

#[test]
fn a_spline_carries_up_vectors_through_a_loop() {
    let control = |t: f64| {
        let (sin, cos) = (TAU * t).sin_cos();
        CentrePoint::new([30.0 * sin, 14.0 * t, 30.0 - 30.0 * cos], 10.0).with_up([-sin, 0.0, cos])
    };
    let track = TrackBuilder::from_centreline(fractions(8).map(control))
        .closed(false)
        .spline(0.01)
        .strict(true)
        .build()
        .unwrap();
    near(locate(&track, [0.0, 7.0, 59.0]).height, 1.0, 0.01);
    near_point(track.place(track.length(), 0.0, 0.0), [0.0, 14.0, 0.0], 1e-9);
}

#[test]
fn smoothing_recovers_the_curvature_and_keeps_the_size() {
    let random = &mut Random::new(8, 0);
    let noisy = circle_points(50.0, 628)
        .into_iter()
        .map(|[x, y, z]| [x + random.between(-0.035, 0.035), y + random.between(-0.035, 0.035), z]);
    let track = line(noisy, 10.0).build().unwrap().smoothed(15.0).unwrap();
    fractions(1000).for_each(|t| near(track.section(t * track.length()).curvature, 0.02, 0.002));
    near(track.length(), TAU * 50.0, 0.02);
    near(hairpin().smoothed(2.0).unwrap().length(), hairpin().length(), 0.01);
    assert_eq!(straight(100.0).smoothed(5.0).unwrap().length(), 100.0);
}

fn eventful() -> Track {
    ring_with_pit_lane().with_gap(0, 200.0, 240.0).unwrap().with_gap(1, 10.0, 20.0).unwrap()
}

#[track_caller]
fn assert_events(track: &Track, junctions: [f64; 2], gaps: [[f64; 2]; 2], tolerance: f64) {
    let lane = &track.routes()[1];
    near_point(
        [lane.fork().unwrap().s, lane.join().unwrap().s, lane.length()],
        [junctions[0], junctions[1], 250.0],
        tolerance,
    );
    for (route, [from, to]) in gaps.into_iter().enumerate() {
        let [[found_from, found_to]] = track.gaps(route)[..] else { panic!("{:?}", track.gaps(route)) };
        near_point([found_from, found_to, 0.0], [from, to, 0.0], tolerance);
    }
    assert!(track.warnings().is_empty(), "{:?}", track.warnings());
}

#[test]
fn reversing_mirrors_s_and_offset() {
    let track = eventful().reversed().unwrap();
    assert_events(&track, [900.0, 100.0], [[760.0, 800.0], [980.0, 990.0]], 1e-3);
    let fix = locate(&track, on_ring(300.0, 2.0));
    near_point([fix.s, fix.offset, fix.height], [700.0, -2.0, 0.0], 1e-4);
    near(locate(&hairpin().reversed().unwrap(), [30.0, 12.0, 0.0]).s, 30.0, 1e-4);
}

#[test]
fn moving_the_start_line_shifts_everything() {
    let track = eventful().with_start_at(150.03).unwrap();
    assert_events(&track, [749.97, 949.97], [[49.97, 89.97], [859.97, 869.97]], 1e-3);
    near(locate(&track, on_ring(300.0, 2.0)).s, 149.97, 1e-4);
    assert_eq!(ring().with_start_at(-100.0).unwrap().segments(), 10_000);
    assert!(straight(10.0).with_start_at(1.0).is_err());
}

#[test]
fn resampling_spaces_the_gates_evenly() {
    let track = ring().resampled(4.0).unwrap();
    let centres: Vec<Point> = track.gates(0).map(|gate| gate.centre.unwrap()).collect();
    assert_eq!(centres.len(), 250);
    centres.windows(2).for_each(|pair| near(distance(pair[0], pair[1]), 4.0, 1e-3));
    assert_events(&eventful().resampled(2.0).unwrap(), [900.0, 100.0], [[200.0, 240.0], [10.0, 20.0]], 0.05);
    assert!([0.0, f64::NAN, 1e-9].iter().all(|&spacing| ring().resampled(spacing).is_err()));
}

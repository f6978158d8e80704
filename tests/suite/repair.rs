//! Repairs: each makes the least change, is reported, and leaves a road that can be driven.

use std::f64::consts::{PI, TAU};

use proptest::prelude::*;
use trackspace::{CentrePoint, Gate, Track, TrackBuilder, WarningKind};
use trackspace_core::internal::Random;

use crate::shapes::*;

fn kinds(track: &Track) -> Vec<WarningKind> {
    let mut kinds: Vec<WarningKind> = track.warnings().iter().map(|warning| warning.kind).collect();
    kinds.dedup();
    kinds
}

fn along_x(count: i32) -> Vec<Point> {
    (0..count).map(|index| [5.0 * f64::from(index), 0.0, 0.0]).collect()
}

/// The position and heading along a left bend of radius 4 between two straights of 40.
fn on_tight_bend(angle: f64, s: f64) -> (Point, f64) {
    let heading = ((s - 40.0) / 4.0).clamp(0.0, angle);
    let straight = s - 40.0 - 4.0 * heading;
    (
        [
            4.0 * heading.sin() + straight * heading.cos(),
            4.0 - 4.0 * heading.cos() + straight * heading.sin(),
            0.0,
        ],
        heading,
    )
}

#[test]
fn a_folded_bend_keeps_its_outline() {
    for (angle, spacing) in [30.0, 90.0, 135.0, 170.0, 180.0]
        .into_iter()
        .flat_map(|degrees: f64| [0.1, 0.5, 2.0].map(|spacing| (degrees.to_radians(), spacing)))
    {
        let length = 80.0 + 4.0 * angle;
        let centres: Vec<Point> =
            fractions((length / spacing) as usize).map(|t| on_tight_bend(angle, t * length).0).collect();
        let builder = line(centres.clone(), 12.0).closed(false);
        let track = builder.clone().build().unwrap();
        assert!(
            kinds(&track) == [WarningKind::Fold] || (spacing > angle && kinds(&track).is_empty()),
            "{angle} {spacing}"
        );
        near(track.length(), centres.windows(2).map(|pair| distance(pair[0], pair[1])).sum(), 1e-9);
        assert_drivable(&track, 0.05);
        if let [warning] = track.warnings() {
            assert!(
                (10.0..=41.0).contains(&warning.from_s)
                    && (39.0 + 4.0 * angle..=length - 10.0).contains(&warning.to_s)
            );
            assert!(builder.strict(true).build().unwrap_err().cause().contains("folded"));
        }

        // A narrow road along the same line has the gates' first directions.
        let original = line(centres, 0.12).closed(false).strict(true).build().unwrap();
        let road: Vec<_> = fractions(20_000).map(|t| track.section(t * track.length())).collect();
        for (t, v) in fractions(150).flat_map(|t| [-100.0, -85.0, -67.0, 100.0].map(|v| (t, v))) {
            let point = original.place(25.0 + t * (length - 50.0), v, 0.0);
            let to_gate = |section: &trackspace::RoadSection| {
                let share = trackspace_core::internal::nearest_fraction(
                    section.left_edge.into(),
                    section.right_edge.into(),
                    point.into(),
                );
                distance(point, section.at_v(2.0 * share - 1.0, 0.0))
            };
            let miss = if locate(&track, point).status == trackspace::Status::On {
                0.0
            } else {
                road.iter().map(to_gate).fold(f64::MAX, f64::min)
            };
            assert!(
                miss < 0.05,
                "{point:?} is {miss} from the road, with a bend of {angle} sampled every {spacing}"
            );
        }
    }
}

#[test]
fn a_circle_tighter_than_its_road_is_narrowed() {
    let track = line(circle_points(4.0, 250), 12.0).build().unwrap();
    assert_eq!(kinds(&track), [WarningKind::Fold]);
    near_point([track.section(3.0).width_left, track.section(3.0).width_right, 0.0], [4.0, 6.0, 0.0], 0.05);
    assert_drivable(&track, 0.05);
}

#[test]
fn noise_in_a_line_is_cut_out() {
    let with = |index: usize, extra: &[Point]| {
        let mut points = along_x(40);
        points.splice(index..index, extra.iter().copied());
        points
    };
    let cases = [
        (with(11, &[[50.0, 0.0, 3.0]]), WarningKind::VerticalStep),
        (with(11, &[[52.0, 400.0, 0.0]]), WarningKind::Spike),
        (with(11, &[[52.0, 0.0, -90.0]]), WarningKind::Spike),
        (with(11, &[[56.0, 0.0, 0.0], [53.0, 0.0, 0.0]]), WarningKind::Reversal),
    ];
    for (points, kind) in cases {
        let track = line(points.clone(), 10.0).build().unwrap();
        assert_eq!(kinds(&track), [kind]);
        near(track.length(), 195.0, 1e-9);
        assert!(track.warnings()[0].from_s >= 45.0 && track.warnings()[0].to_s <= 60.0);
        assert!(line(points, 10.0).strict(true).build().is_err());
    }
}

#[test]
fn an_out_and_back_course_keeps_its_length() {
    let track = line(along_x(200).into_iter().chain(along_x(199).into_iter().rev()), 10.0)
        .closed(false)
        .build()
        .unwrap();
    assert!(kinds(&track).contains(&WarningKind::UTurn));
    near(track.length(), 1990.0, 5.0);
    assert_drivable(&track, 0.2);
}

#[test]
fn a_lap_that_runs_past_its_start_is_welded() {
    for laps in [1.04, 1.6, 2.0, 3.3] {
        let track = line(fractions(600).map(|t| on_circle(100.0 + 0.05 * laps * t, laps * TAU * t)), 10.0)
            .build()
            .unwrap();
        assert_eq!((track.is_closed(), kinds(&track)), (true, vec![WarningKind::Seam]));
        near(track.length(), TAU * 100.0, 1.0);
    }
}

#[test]
fn swapped_sides_are_exchanged() {
    let gate = |index: i32, swapped: bool, up: bool| {
        let (x, y) = (5.0 * f64::from(index), if swapped { -5.0 } else { 5.0 });
        let gate = Gate::new([x, y, 0.0], [x, -y, 0.0]);
        if up { gate.with_up([0.0, 0.0, 1.0]) } else { gate }
    };
    for (range, up) in
        [0..20, 0..3, 7..8, 4..20].into_iter().flat_map(|range| [(range.clone(), false), (range, true)])
    {
        let track = TrackBuilder::from_gates((0..20).map(|index| gate(index, range.contains(&index), up)))
            .build()
            .unwrap();
        let [warning] = track.warnings() else { panic!("{:?}", track.warnings()) };
        assert_eq!(
            (warning.kind, warning.from_s, warning.to_s),
            (WarningKind::SwappedSides, 5.0 * f64::from(range.start), 5.0 * f64::from(range.end - 1))
        );
        assert!(track.gates(0).all(|gate| gate.left[1] == 5.0 && gate.up == Some([0.0, 0.0, 1.0])));
    }
}

#[test]
fn a_loop_of_bare_gates_is_not_taken_for_a_swap() {
    let gate = |t: f64| {
        let (x, z) = (20.0 * (TAU * t).sin(), 20.0 - 20.0 * (TAU * t).cos());
        Gate::new([x, 12.0 * t + 5.0, z], [x, 12.0 * t - 5.0, z])
    };
    let track = TrackBuilder::from_gates(fractions(40).map(gate)).strict(true).build().unwrap();
    assert!(track.section(track.length() / 2.0).up[2] < -0.99);
}

#[test]
fn suspicious_order_is_reported() {
    let mut jumping = along_x(40);
    jumping[20..].iter_mut().for_each(|point| point[0] += 3000.0);
    let track = line(jumping, 10.0).strict(true).build().unwrap();
    assert_eq!(
        (kinds(&track), track.warnings()[0].from_s, track.warnings()[0].to_s),
        (vec![WarningKind::Jump], 95.0, 3100.0)
    );

    let (mut points, random) = (circle_points(500.0, 300), &mut Random::new(1, 0));
    (1..300).for_each(|index| points.swap(index, random.below(index + 1)));
    assert!(kinds(&line(points, 10.0).build().unwrap()).contains(&WarningKind::Shuffled));
}

#[test]
fn the_guess_of_open_or_closed() {
    let square = [[0.0; 3], [100.0, 0.0, 0.0], [100.0, 100.0, 0.0], [0.0, 100.0, 0.0]];
    let rectangle = glide(&[square[0], square[1], square[2], square[3], [0.0, 0.25, 0.0]]);
    let closed = |points: &[Point]| line(points.to_vec(), 10.0).build().unwrap().is_closed();
    assert!(closed(&square) && closed(&rectangle) && closed(&circle_points(50.0, 64)[..63]));
    assert!(!closed(&square[..3]) && !closed(&circle_points(50.0, 64)[..50]) && !closed(&along_x(3)));
    let one_turn: Vec<Point> = fractions(200).map(|t| on_helix(1.05 * t * helix_turn())).collect();
    assert!(!closed(&one_turn) && !hairpin().is_closed() && !helix(1.0).is_closed());
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_noisy_trace_is_drivable_after_repair(seed: u64, spacing in 0.5..12.0, noise in 0.0..1.5_f64, width in 2.0..14.0) {
        let random = &mut Random::new(seed, 0);
        let (mut x, mut y, mut heading) = (0.0, 0.0, 0.0_f64);
        let point = |index: i32| {
            heading = (heading + random.between(-0.5, 0.5)).clamp(-PI / 2.5, PI / 2.5);
            (x, y) = (x + spacing * heading.cos(), y + spacing * heading.sin());
            let position = [x, y, 0.05 * spacing * f64::from(index)].map(|value: f64| ((value + random.between(-noise, noise)) * 2.0).round() / 2.0);
            CentrePoint::new(position, width)
        };
        assert_drivable(&TrackBuilder::from_centreline((0..80).map(point)).closed(false).build().unwrap(), 0.1);
    }

    #[test]
    fn any_gates_give_a_track_or_an_error(seed: u64, count in 0..30_usize, closed: Option<bool>) {
        let random = &mut Random::new(seed, 0);
        let mut point = || [0; 3].map(|_| random.below(7) as f64 * 3.0);
        let gates: Vec<Gate> = (0..count).map(|_| Gate::new(point(), point())).collect();
        let builder = closed.into_iter().fold(TrackBuilder::from_gates(gates), TrackBuilder::closed);
        match builder.build() {
            Ok(track) => drive(&track, (0..50).map(|_| point())).iter().for_each(|fix| assert!((fix.progress + fix.offset + fix.height).is_finite())),
            Err(error) => assert!(error.gate().is_none_or(|gate| gate < count)),
        }
    }
}

#[test]
fn a_noisy_ring_far_wider_than_its_radius_is_narrowed() {
    let rounded =
        circle_points(100.0, 10_000).into_iter().map(|point| point.map(|x| (x * 1e3).round() / 1e3));
    let track = line(rounded, 1000.0).build().unwrap();
    near(track.length(), std::f64::consts::TAU * 100.0, 0.1);
    assert!(track.warnings().iter().all(|warning| warning.kind == WarningKind::Fold));
}

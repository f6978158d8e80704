//! From track coordinates to the world, against closed forms.

use std::f64::consts::{PI, TAU};

use trackspace::{Axes, CallError, Coordinates, Generator, Placer, TrackKind, Vectors};
use trackspace_core::internal::Random;

use crate::shapes::*;

#[test]
fn the_frame_of_a_circle() {
    let track = r50();
    let s = [0.0, 40.0, -70.0, 1000.0];
    let mut frames = Vec::new();
    Placer::new(&track)
        .frames(Coordinates::new(&s).offset(&[2.0; 4]).height(&[0.5_f32; 4]), &mut frames)
        .unwrap();
    for (frame, s) in frames.iter().zip(s) {
        let angle = TAU * s / track.length();
        let [x, y, _] = on_circle(52.0, angle);
        near_point(frame.position, [x, y, 0.5], 1e-4);
        near_point(frame.forward, on_circle(1.0, angle + PI / 2.0), 1e-5);
        near_point(frame.right, on_circle(1.0, angle), 1e-5);
        near_point(frame.up, [0.0, 0.0, 1.0], 1e-6);
        near_point([frame.width_left, frame.width_right, frame.curvature], [5.0, 5.0, 0.02], 1e-5);
    }
}

#[test]
fn batches_agree_with_single_points() {
    let coaster = Generator::new(TrackKind::Coaster).axes(Axes::YUpLeft).build().unwrap();
    for track in [coaster, helix(7.0), straight(5000.0), ring_with_pit_lane()] {
        let random = &mut Random::new(4, 0);
        let mut column =
            |low: f64, high: f64| (0..501).map(|_| random.between(low, high)).collect::<Vec<_>>();
        let (s, v, height) = (column(-300.0, track.length() + 300.0), column(-2.0, 2.0), column(-3.0, 8.0));
        let routes: Vec<u16> = (0..501).map(|row| row % track.routes().len() as u16).collect();
        let (at, placer) = (Coordinates::new(&s).v(&v).height(&height).route(&routes), Placer::new(&track));
        let (mut positions, mut frames) = (Vec::new(), Vec::new());
        placer.place(at, &mut positions).unwrap();
        placer.frames(at, &mut frames).unwrap();
        for (row, frame) in frames.iter().enumerate() {
            let section = track.section_on(routes[row].into(), s[row]).unwrap();
            assert_eq!(frame.position, positions[row]);
            near_point(frame.position, section.at_v(v[row], height[row]), 1e-5);
            near_point(frame.forward, section.forward, 1e-6);
            near_point(frame.right, section.right, 1e-6);
            near_point(frame.up, section.up, 1e-6);
            near(frame.curvature, section.curvature, 1e-7);
        }
    }
}

#[test]
fn curvature_is_positive_to_the_left_in_all_axes() {
    for axes in [Axes::ZUp, Axes::YUp, Axes::ZUpLeft, Axes::YUpLeft] {
        let track = Generator::new(TrackKind::Oval).axes(axes).build().unwrap();
        let (here, ahead) = (track.section(600.0), track.section(620.0));
        assert!(
            here.curvature > 0.0
                && distance(ahead.centre, here.left_edge) < distance(ahead.centre, here.right_edge)
        );
    }
}

#[test]
fn the_road_ahead_in_the_cars_frame() {
    let track = r50();
    let s = [20.0, track.length() - 4.0];
    let headings = s.map(|s| on_circle(3.0, s / 50.0 + PI / 2.0));
    let (placer, mut samples) = (Placer::new(&track), Vec::new());
    placer.look_ahead(Coordinates::new(&s), &headings, None, &[10.0, 50.0], &mut samples).unwrap();
    for car in samples.chunks(2) {
        near_point(car[0].centre, [9.933, 0.997, 0.0], 1e-3);
        near_point(car[1].centre, [42.074, 22.985, 0.0], 1e-3);
        near_point(car[1].left_edge, [45.0 * 1_f64.sin(), 50.0 - 45.0 * 1_f64.cos(), 0.0], 1e-3);
        near_point(car[1].right_edge, [55.0 * 1_f64.sin(), 50.0 - 55.0 * 1_f64.cos(), 0.0], 1e-3);
        near(car[1].curvature, 0.02, 1e-5);
    }
    let on_its_roof = Some(Vectors::from(&[[0.0, 0.0, -1.0]; 2]));
    placer
        .look_ahead(Coordinates::new(&s).height(&[1.0; 2]), &headings, on_its_roof, &[10.0], &mut samples)
        .unwrap();
    near_point(samples[1].centre, [9.933, -0.997, 1.0], 1e-3);
}

#[test]
fn progress_grows_faster_on_the_inside() {
    let (placer, mut motions) = (Placer::new(&r50()), Vec::new());
    let at = Coordinates::new(&[0.0; 3]).offset(&[-5.0, 5.0, 0.0]);
    let velocities = [[0.0, 20.0, 0.0], [0.0, 20.0, 0.0], [3.0, -4.0, 2.0]];
    placer.motion(at, &velocities, &[[-1.0, 1.0], [1.0, 0.0], [0.0, 0.0]], &mut motions).unwrap();
    near(motions[0].progress_rate, 22.222, 1e-3);
    near(motions[1].progress_rate, 18.182, 1e-3);
    near_point([motions[2].along, motions[2].across, motions[2].vertical], [-4.0, 3.0, 2.0], 1e-5);
    near_point([0, 1, 2].map(|car| motions[car].heading_error), [PI / 4.0, -PI / 2.0, 0.0], 1e-5);
    near(
        last(&drive(
            &r50(),
            fractions(300).map(|t| [51.0 + 3.0 * (TAU * t).cos(), 3.0 * (TAU * t).sin(), 0.0]),
        ))
        .progress,
        0.0,
        1e-5,
    );
}

#[test]
fn the_progress_rate_is_the_derivative_of_s() {
    let track = Generator::new(TrackKind::Coaster).build().unwrap();
    let s: Vec<f64> = (0..2400).map(|segment| 2.0 * f64::from(segment) + 1.0).collect();
    let velocity = |&s: &f64| {
        let [from, to] = [-0.01, 0.01].map(|time| track.place(s + 7.0 * time, 0.5 + 0.2 * time, 2.0 - time));
        [0, 1, 2].map(|axis| (to[axis] - from[axis]) / 0.02)
    };
    let (velocities, mut motions): (Vec<Point>, _) = (s.iter().map(velocity).collect(), Vec::new());
    Placer::new(&track)
        .motion(
            Coordinates::new(&s).v(&[0.5; 2400]).height(&[2.0; 2400]),
            &velocities,
            &velocities,
            &mut motions,
        )
        .unwrap();
    motions.iter().for_each(|motion| near(motion.progress_rate, 7.0, 1e-3));
}

#[test]
fn a_bad_row_spoils_only_itself_and_a_bad_call_nothing() {
    for track in [ring_with_pit_lane(), straight(100.0)] {
        let (placer, mut positions) = (Placer::new(&track), Vec::new());
        let routes = [track.routes().len() as u16 - 1; 3];
        placer
            .place(Coordinates::new(&[f64::NAN, 50.0, f64::INFINITY]).route(&routes), &mut positions)
            .unwrap();
        assert_eq!(
            positions.iter().map(|point| point[0].is_finite()).collect::<Vec<_>>(),
            [false, true, false]
        );
        assert!(placer.place(Coordinates::new(&[1.0]).route(&[2]), &mut positions).is_err());
        assert!(placer.place(Coordinates::new(&[1.0]).v(&[0.0; 2]), &mut positions).is_err());
        assert_eq!(positions.len(), 3);
    }
}

#[test]
fn samples_follow_the_road_over_the_line_and_past_the_ends() {
    for track in [ring_with_pit_lane(), helix(7.0)] {
        let random = &mut Random::new(5, 0);
        let s: Vec<f64> = (0..333).map(|_| random.between(-3.0, 4.0) * track.length()).collect();
        let (distances, mut samples) = ([0.0, -40.0, 7.5, 2.5 * track.length()], Vec::new());
        let (headings, ups) = (vec![[1.0, 0.0, 0.0]; 333], vec![[0.0, 0.0, 1.0]; 333]);
        Placer::new(&track)
            .look_ahead(Coordinates::new(&s), &headings, Some((&ups).into()), &distances, &mut samples)
            .unwrap();
        for (&s, samples) in s.iter().zip(samples.chunks(4)) {
            for (sample, metres) in samples.iter().zip(distances) {
                let (car, road) = (track.section(s).centre, track.section(s + metres));
                near_point(sample.left_edge, [0, 1, 2].map(|axis| road.left_edge[axis] - car[axis]), 1e-3);
                near(sample.curvature, road.curvature, 1e-7);
            }
        }
    }
}

#[test]
fn more_samples_than_fit_in_memory_are_refused() {
    let (s, headings, mut samples) = (vec![0.0; 1 << 21], vec![[1.0_f32, 0.0]; 1 << 21], Vec::new());
    let refused = Placer::new(&r50()).look_ahead(Coordinates::new(&s), &headings, None, &s, &mut samples);
    assert!(matches!(refused, Err(CallError::OutOfMemory { .. })) && samples.is_empty());
}

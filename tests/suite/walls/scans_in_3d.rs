//! Scans on hills, banks, decks and loops, in other axes and on a moving frame.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use trackspace::{
    Axes, Beams, Boxes, CentrePoint, Generator, Pose, Scan, Scanner, Track, TrackBuilder, TrackKind, Tracker,
    Vectors,
};
use ultraviolet::{DVec2, DVec3};

use super::brute_force::{Segment, check_scan};
use super::scans::run;
use super::{CAR, Field};
use crate::shapes::*;

/// Checks a car's scan against the edges of the main road within some metres of it, projected into its plane.
#[track_caller]
fn check_projected(track: &Track, field: &Field, car: usize, metres: f64, scanner: &Scanner, ranges: &[f32]) {
    let own = field.tracker.fixes().s()[car];
    let up = DVec3::from(track.section(own).up);
    let left = up.cross(field.headings[car].into()).normalized();
    let project = |point: Point| {
        let apart = DVec3::from(point) - DVec3::from(field.positions[car]);
        DVec2::new(apart.dot(left.cross(up)), apart.dot(left))
    };
    let gates: Vec<_> = track.gates(0).chain(track.gates(0).take(track.is_closed().into())).collect();
    let (mut s, mut walls) = (0.0, Vec::<Segment>::new());
    for pair in gates.windows(2) {
        let apart = f64::abs(s - own);
        if apart.min(if track.is_closed() { track.length() - apart } else { apart }) < metres {
            walls.extend([
                [pair[0].left, pair[1].left].map(project),
                [pair[0].right, pair[1].right].map(project),
            ]);
        }
        s += distance(pair[0].centre.unwrap(), pair[1].centre.unwrap());
    }
    assert_eq!(check_scan(&walls, DVec2::zero(), [1.0, 0.0, 0.0], scanner, ranges), 0);
}

#[test]
fn hills_and_banks_hide_nothing() {
    for kind in [TrackKind::Oval, TrackKind::Endurance] {
        let track = Generator::new(kind).length(6000.0).build().unwrap();
        let (field, mut scanner) =
            (Field::strewn(&track, 150, 1.3, 2), Scanner::new(Beams::fan(181, 5.0).unwrap(), 30.0).unwrap());
        for (car, ranges) in run(&mut scanner, field.scan()).0.chunks(181).enumerate() {
            check_projected(&track, &field, car, 120.0, &scanner, ranges);
        }
    }
}

#[test]
fn other_decks_of_a_helix_are_never_seen_on_the_road_or_off_it() {
    let track = helix(1.0);
    let places = [-0.9, 0.0, 0.9, 1.5, -1.5].map(|v| (0, [1.5 * helix_turn(), v, 0.3]));
    let (field, mut scanner) =
        (Field::new(&track, places), Scanner::new(Beams::fan(200, 1.4).unwrap(), 200.0).unwrap());
    for (car, ranges) in run(&mut scanner, field.scan()).0.chunks(200).enumerate() {
        check_projected(&track, &field, car, 0.45 * helix_turn(), &scanner, ranges);
    }
}

#[test]
fn only_the_boxes_on_a_cars_own_deck_are_seen() {
    let (track, own) = (helix(1.0), 1.5 * helix_turn());
    let mut scanner = Scanner::new(Beams::fan(41, 1.0).unwrap(), 100.0).unwrap();
    let field = Field::new(
        &track,
        [0.0, 12.0, 6.0 + helix_turn(), 6.0 - helix_turn()].map(|ahead| (0, [own + ahead, 0.0, 0.0])),
    );
    let boxes_seen = |hits: Vec<i32>| {
        let mut boxes: Vec<i32> = hits.into_iter().filter(|&hit| hit >= 0).collect();
        boxes.dedup();
        boxes
    };
    assert_eq!(boxes_seen(run(&mut scanner, field.scan().boxes(field.boxes()).rows(&[0])).1), [1]);
    let obstacles = Boxes::new(&field.positions[1..], &field.rotations[1..], &[CAR]).unwrap();
    assert_eq!(boxes_seen(run(&mut scanner, field.scan().obstacles(obstacles).rows(&[0])).1), [4]);
    // A box whose centre is behind the sensor, where no beam goes, still reaches into the fan.
    let field = Field::new(&track, [(0, [own, 0.0, 0.0]), (0, [own - 1.5, -0.42, 0.0])]);
    let mut scanner = Scanner::new(Beams::fan(41, 3.0).unwrap(), 100.0).unwrap();
    assert_eq!(boxes_seen(run(&mut scanner, field.scan().boxes(field.boxes()).rows(&[0])).1), [1]);
}

#[test]
fn road_that_tilts_over_sixty_degrees_ends_the_beam() {
    let point = |angle: f64| {
        let (sin, cos) = angle.sin_cos();
        CentrePoint::new([10.0 * sin, 0.0, 10.0 - 10.0 * cos], 8.0).with_up([-sin, 0.0, cos])
    };
    let track = TrackBuilder::from_centreline(fractions(100).map(|t| point(t * 1.5 * PI)))
        .closed(false)
        .build()
        .unwrap();
    // On the upright part of the loop, and upside down.
    let field = Field::new(&track, [5.0 * PI, 10.0 * PI].map(|s| (0, [s, 0.0, 0.0])));
    let (ranges, hits) = run(&mut Scanner::new(Beams::fan(5, TAU).unwrap(), 50.0).unwrap(), field.scan());
    for (beam, (&found, &hit)) in ranges.iter().zip(&hits).enumerate() {
        let (expected, code) = if beam % 5 % 2 == 1 {
            (4.0, Scanner::WALL)
        } else {
            (10.0 * (PI / 3.0).sin(), Scanner::STEEP_ROAD)
        };
        near(found, expected, 0.01);
        assert_eq!(hit, code);
    }
}

#[test]
fn a_scan_is_the_same_in_all_axes_and_on_a_moving_frame() {
    let mut scanner = Scanner::new(Beams::fan(90, 4.0).unwrap(), 60.0).unwrap().with_mount(1.0, 0.5).unwrap();
    let pose = Pose::from_axis_angle([3e5, -2.0, 7e4], [1.0, -2.0, 0.5], 2.0).unwrap();
    let mut expected = Vec::new();
    for axes in [Axes::ZUp, Axes::YUp, Axes::ZUpLeft, Axes::YUpLeft] {
        let track = Generator::new(TrackKind::Oval).axes(axes).build().unwrap();
        let field = Field::strewn(&track, 150, 0.9, 4);
        let (ranges, hits) = run(&mut scanner, field.scan().boxes(field.boxes()));
        assert!(hits.iter().any(|&hit| hit >= 0));

        let positions: Vec<Point> = field.positions.iter().map(|&point| pose.point_to_world(point)).collect();
        let turn =
            |vector: Point| (DVec3::from(pose.point_to_world(vector)) - DVec3::from(pose.position())).into();
        let headings: Vec<Point> = field.headings.iter().map(|&heading| turn(heading)).collect();
        let rotation = |car: usize| {
            let up = turn(track.section(field.tracker.fixes().s()[car]).up);
            Pose::from_x_and_z([0.0; 3], headings[car], up).unwrap().rotation().map(|part| part as f32)
        };
        let (rotations, mounted) =
            ((0..150).map(rotation).collect::<Vec<_>>(), Vectors::from(&positions).local_to(&pose).unwrap());
        let scan = Scan::new(&field.tracker, mounted, &headings)
            .boxes(Boxes::new(mounted, &rotations, &[CAR]).unwrap());
        expected = if expected.is_empty() { ranges.clone() } else { expected };
        for found in [ranges, run(&mut scanner, scan).0] {
            found.iter().zip(&expected).for_each(|(&found, &expected)| near(found, expected.into(), 1e-3));
        }
    }
}

#[test]
fn positions_and_headings_without_height_lie_on_the_road() {
    let points = fractions(10).map(|t| CentrePoint::new([100.0 * t, 0.0, 30.0 * t], 10.0).with_banking(0.4));
    let track = TrackBuilder::from_centreline(points).build().unwrap();
    let (mut scanner, road) =
        (Scanner::new(Beams::fan(7, FRAC_PI_2).unwrap(), 40.0).unwrap(), track.section(50.0));
    let (position, heading) =
        (road.at_v(0.3, 0.0), Point::from(DVec3::from(road.forward) + DVec3::from(road.right)));
    let mut tracker = Tracker::new(&track, 1);
    tracker.update(&[position], TICK).unwrap();
    let whole = run(&mut scanner, Scan::new(&tracker, &[position], &[heading])).0;
    let in_plan =
        run(&mut scanner, Scan::new(&tracker, &[[position[0], position[1]]], &[[heading[0], heading[1]]])).0;
    near(whole[0], 3.5, 1e-4);
    whole.iter().zip(&in_plan).for_each(|(&a, &b)| near(b, a.into(), 1e-3));
}

//! Where the walls stand.

use trackspace::{Branch, Gate, Generator, Track, TrackBuilder, TrackKind, WallSide, outline};

use super::brute_force::{Road, Segment, distance_to, outline_segments};
use super::tangle;
use crate::shapes::*;

fn length(segments: &[Segment]) -> f64 {
    segments.iter().map(|&[from, to]| (to - from).mag()).sum()
}

/// A figure of eight whose second pass is this much higher than its first.
fn bridged_eight(rise: f64) -> Track {
    let point = |t: f64| {
        let [x, y, _] = on_eight(t * EIGHT_LENGTH, 0.0);
        [x, y, rise * (std::f64::consts::PI * t).sin().powi(2)]
    };
    line(fractions(500).take(500).map(point), 10.0).build().unwrap()
}

#[test]
fn a_ring_has_two_closed_walls_and_an_open_road_has_open_ends() {
    let walls = outline(&r50());
    assert_eq!(
        walls.iter().map(|wall| (wall.route, wall.side)).collect::<Vec<_>>(),
        [(0, WallSide::Left), (0, WallSide::Right)]
    );
    for (wall, radius) in walls.iter().zip([45.0, 55.0]) {
        assert!(wall.points.len() == 3143 && wall.points[0] == wall.points[3142] && wall.points[1][1] > 0.0);
        wall.points.iter().for_each(|&point| near(distance(point, [0.0; 3]), radius, 1e-9));
        wall.ups.iter().for_each(|&up| near_point(up, [0.0, 0.0, 1.0], 1e-12));
    }
    near(length(&outline_segments(&straight(100.0))), 200.0, 1e-9);
}

#[test]
fn a_level_crossing_is_open_and_an_overpass_is_not() {
    // Each of the four edges loses the other road's width.
    for (rise, lost, walls) in [(0.0, 40.0, 4), (0.5, 40.0, 4), (2.0, 0.0, 2), (6.0, 0.0, 2)] {
        let track = bridged_eight(rise);
        near(length(&outline_segments(&track)), 2.0 * EIGHT_LENGTH - lost, 0.1);
        assert_eq!(outline(&track).len(), walls, "{rise}");
    }
    for track in [helix(1.0), Generator::new(TrackKind::Coaster).build().unwrap()] {
        assert_eq!(outline(&track).len(), 2);
    }
}

#[test]
fn there_is_no_wall_along_a_gap() {
    let track = straight(100.0).with_gap(0, 40.0, 55.0).unwrap();
    assert_eq!(outline(&track).len(), 4);
    near(length(&outline_segments(&track)), 170.0, 1e-9);
}

#[test]
fn roads_side_by_side_have_no_wall_between_them_and_roads_that_coincide_keep_theirs() {
    let strip = |[from, to]: [f64; 2], [left, right]: [f64; 2]| {
        fractions(7)
            .map(move |t| from + (to - from) * t)
            .map(move |x| Gate::new([x, left, 0.0], [x, right, 0.0]))
    };
    let with = |lane: Branch| {
        TrackBuilder::from_gates(strip([0.0, 100.0], [5.0, -5.0])).closed(false).branch(lane).build().unwrap()
    };
    // The lane covers the road's right metre, and 3 m beside it. Its ends are walls where they stick out.
    let track = with(Branch::from_gates(strip([30.0, 60.0], [-2.0, -8.0])));
    near(length(&outline_segments(&track)), 206.0, 1e-9);
    assert_eq!(outline(&track).iter().filter(|wall| wall.side == WallSide::End).count(), 2);
    let walls = outline_segments(&with(Branch::from_gates(strip([30.0, 60.0], [0.0, -5.0]))));
    assert!(walls.iter().all(|[from, to]| from.y.abs() == 5.0 && from.y == to.y));
    assert!(
        fractions(200).all(|t| walls.iter().any(|&wall| distance_to(wall, [100.0 * t, -5.0].into()) < 1e-9))
    );

    // An out-and-back whose legs share their inner edge.
    let back = strip([100.0, 0.0], [5.0, 15.0]);
    let turn = [Gate::new([100.0, 5.0, 0.0], [110.0, 5.0, 0.0])];
    let track = TrackBuilder::from_gates(strip([0.0, 100.0], [5.0, -5.0]).chain(turn).chain(back))
        .closed(false)
        .build()
        .unwrap();
    assert!(outline(&track).iter().all(|wall| wall.side == WallSide::Right), "{:?}", outline(&track));
}

#[test]
fn the_outline_of_a_tangle_is_that_of_the_union_of_its_quads() {
    for track in (0..12).map(tangle) {
        let (found, expected) = (outline_segments(&track), Road::new(&track).walls());
        near(length(&found), length(&expected), 0.01);
        for &[from, to] in &expected {
            assert!(found.iter().any(|&wall| distance_to(wall, (from + to) * 0.5) < 1e-3), "{from:?} {to:?}");
        }
    }
}

//! Boxes against the walls.

use std::f64::consts::FRAC_PI_2;

use trackspace::{Axes, Boxes, Contacts, EdgeContact, Generator, Pose, Track, TrackKind, Vectors};
use ultraviolet::{DVec2, DVec3};

use super::brute_force::{Road, Segment, cast, distance_to, flat, sides_of};
use super::{CAR, Field, engines, tangle};
use crate::shapes::*;

fn contacts(field: &Field) -> Vec<EdgeContact> {
    Contacts::new().with_edges(&field.tracker, &field.boxes()).unwrap().to_vec()
}

/// Whether a wall crosses a box's sides, or lies within them.
fn meets(sides: &[Segment; 4], walls: &[Segment]) -> bool {
    let crosses = |&[from, to]: &Segment| {
        cast(walls, from, (to - from).y.atan2((to - from).x), (to - from).mag()).1.is_some()
    };
    let is_inside = |point: DVec2| sides.iter().all(|&[from, to]| (point - from).dot(to - from) > 0.0);
    sides.iter().any(crosses) || walls.iter().any(|wall| is_inside(wall[0]))
}

#[test]
fn on_a_straight_the_depth_is_that_of_the_farthest_corner_however_far_out() {
    let finely = line(fractions(1000).map(|t| [100.0 * t, 0.0, 0.0]), 10.0).build().unwrap();
    for track in [straight(100.0), finely] {
        for turn in [0.0, 0.02, 0.6, FRAC_PI_2, -2.5] {
            for v in [0.5, 0.75, -0.9, 1.0, 1.15, -1.3, 1.6, -40.0] {
                let found = contacts(&Field::new(&track, [(0, [50.0, v, turn])]));
                let depth = 5.0 * v.abs() - 5.0 + 2.0 * turn.sin().abs() + turn.cos().abs();
                assert_eq!(found.len(), usize::from(depth > 0.0), "{turn} {v}");
                let Some(contact) = found.first() else { continue };
                assert_eq!(contact.is_left, v < 0.0);
                near(contact.depth, depth, 1e-4);
                near_point(contact.normal, [0.0, v.signum(), 0.0], 1e-6);
                near_point([contact.point[1], contact.point[2], 0.0], [-5.0 * v.signum(), 0.3, 0.0], 1e-9);
                if turn == 0.6 && v == 0.75 {
                    near(contact.point[0], 50.0 - 2.0 * turn.cos() + turn.sin(), 1e-5);
                }
            }
        }
    }
    let narrow = line([[0.0; 3], [100.0, 0.0, 0.0]], 3.0).build().unwrap();
    let both = contacts(&Field::new(&narrow, [(0, [50.0, 0.0, FRAC_PI_2])]));
    assert!(
        both.len() == 2 && both[0].is_left && both.iter().all(|contact| (contact.depth - 0.5).abs() < 1e-5)
    );
}

#[test]
fn a_pit_entry_a_crossing_a_gap_and_an_open_end_have_no_wall() {
    let along_the_lane = fractions(400).map(|t| (1, [900.0 + 200.0 * t, 0.3, 0.0]));
    assert_eq!(contacts(&Field::new(&ring_with_pit_lane(), along_the_lane)), []);
    // The second car has turned into the other road, and still has its own stretch.
    let mut field = Field::new(&eight(1.0), [(0, [0.0, 1.0, 0.3]), (0, [0.0, 0.0, FRAC_PI_2])]);
    field.positions[1] = on_eight(0.0, 9.0);
    assert!(field.tracker.update(&field.positions, TICK).unwrap().v()[1] > 1.5);
    assert_eq!(contacts(&field), []);
    let track = straight(100.0).with_gap(0, 40.0, 60.0).unwrap();
    let places = [[50.0, 1.0, 0.0], [50.0, 3.0, 0.0], [-1.0, 0.0, 0.0], [110.0, 2.0, 0.0]];
    assert_eq!(contacts(&Field::new(&track, places.map(|place| (0, place)))), []);
}

#[test]
fn the_nose_of_a_fork_pushes_a_car_back() {
    let lane = branch([[20.0, 0.0, 0.0], [120.0, -20.0, 0.0], [180.0, 0.0, 0.0]], 10.0);
    let track = line([[0.0; 3], [200.0, 0.0, 0.0]], 10.0).branch(lane).build().unwrap();
    let nose = trackspace::outline(&track)
        .into_iter()
        .find(|wall| wall.route == 1 && wall.side == trackspace::WallSide::Left)
        .unwrap()
        .points[0];
    let found = contacts(&Field::new(&track, [(0, [nose[0] - 1.8, 0.98, 0.0])]));
    assert!(!found.is_empty());
    for contact in found {
        near(contact.depth, 0.2, 1e-4);
        near_point(contact.normal, [-1.0, 0.0, 0.0], 1e-5);
        near_point(contact.point, [nose[0], -5.0, 0.3], 1e-5);
    }
}

#[test]
fn a_box_has_a_contact_just_when_it_is_not_wholly_on_the_road() {
    let (mut touching, mut cleared) = (0, 0);
    for track in (0..8).map(tangle) {
        let (road, field) = (Road::new(&track), Field::strewn(&track, 400, 1.4, 8));
        let (walls, found) = (road.walls(), contacts(&field));
        for (row, &centre) in field.positions.iter().enumerate() {
            let near_walls: Vec<Segment> =
                walls.iter().copied().filter(|&wall| distance_to(wall, flat(centre)) < 9.0).collect();
            let is_clear = |shift: DVec2| {
                let centre = [centre[0] + shift.x, centre[1] + shift.y, 0.0];
                road.holds(flat(centre)) && !meets(&sides_of(centre, field.headings[row], CAR), &near_walls)
            };
            let own: Vec<_> = found.iter().filter(|contact| contact.row == row).collect();
            assert_eq!(
                own.is_empty(),
                is_clear(DVec2::zero()),
                "{centre:?} {:?}: {own:?}",
                field.headings[row]
            );
            for contact in &own {
                assert!(near_walls.iter().any(|&wall| distance_to(wall, flat(contact.point)) < 1e-3));
            }
            // A shallow contact is just ended by its own move, unless that leads into another wall.
            if let [contact] = own[..]
                && (0.02..0.3).contains(&contact.depth)
            {
                let shift =
                    |extra: f64| flat(contact.normal.map(f64::from)) * (f64::from(contact.depth) + extra);
                assert!(!is_clear(shift(-0.01)), "{centre:?}: {contact:?}");
                (touching, cleared) = (touching + 1, cleared + usize::from(is_clear(shift(0.01))));
            }
        }
    }
    assert!(touching > 100 && cleared * 100 >= touching * 95, "{cleared} of {touching}");
}

#[test]
fn contacts_follow_banks_and_loops_in_all_axes_on_any_engine_and_frame() {
    let pose = Pose::from_axis_angle([1e5, 2.0, 3.0], [1.0, 2.0, -0.5], 1.0).unwrap();
    for axes in [Axes::ZUp, Axes::YUpLeft] {
        let track: Track = Generator::new(TrackKind::Coaster).axes(axes).build().unwrap();
        // The road is 12 m wide, so every third car is 0.4 m into the right wall, and the others are 0.5 m clear.
        let place = |car: usize| (0, [car as f64 * 0.25, [0.9, 0.75, -0.75][car % 3], 0.0]);
        let mut field = Field::new(&track, (0..18_000).map(place));
        let found = contacts(&field);
        assert!(found.iter().map(|contact| contact.row).eq((0..18_000).step_by(3)));
        for contact in &found {
            near(contact.depth, 0.4, 0.25);
            let right = track.section(contact.row as f64 * 0.25).right;
            assert!(DVec3::from(contact.normal.map(f64::from)).dot(right.into()) < -0.97 && !contact.is_left);
        }
        for engine in engines() {
            field.tracker = field.tracker.with_engine(engine);
            assert_eq!(contacts(&field), found);
        }
        let turn =
            |vector: Point| (DVec3::from(pose.point_to_world(vector)) - DVec3::from(pose.position())).into();
        let centres: Vec<Point> = field.positions.iter().map(|&point| pose.point_to_world(point)).collect();
        let rotation = |car: usize| {
            Pose::from_x_and_z([0.0; 3], turn(field.headings[car]), turn(track.section(car as f64 * 0.25).up))
        };
        let rotations: Vec<[f32; 4]> =
            (0..18_000).map(|car| rotation(car).unwrap().rotation().map(|part| part as f32)).collect();
        let (boxes, mut detector) = (
            Boxes::new(Vectors::from(&centres).local_to(&pose).unwrap(), &rotations, &[CAR]).unwrap(),
            Contacts::new(),
        );
        let mounted = detector.with_edges(&field.tracker, &boxes).unwrap();
        assert_eq!(mounted.len(), found.len());
        for (mounted, fixed) in mounted.iter().zip(&found) {
            near(mounted.depth, fixed.depth.into(), 1e-4);
            near_point(mounted.normal, turn(fixed.normal.map(f64::from)), 0.05);
            near_point(mounted.point, pose.point_to_world(fixed.point), 4.0);
        }
    }
}

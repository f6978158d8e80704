//! Contacts, against all pairs by parry.

use parry3d_f64::math::{Pose as ParryPose, Rotation, Vector};
use parry3d_f64::query::sat;
use parry3d_f64::shape::Cuboid;
use trackspace::{Boxes, Car, Contacts, Engine, Pose, Track, Tracker};
use trackspace_core::internal::Random;

use super::levels;
use crate::shapes::*;

struct Scene {
    centres: Vec<Point>,
    rotations: Vec<[f32; 4]>,
    halves: Vec<[f32; 3]>,
}

impl Scene {
    /// Cars around a range of `s`, tilted by up to `tilt` and strewn by up to `spread` metres.
    fn new(track: &Track, [from, to]: [f64; 2], tilt: f64, spread: f64, random: &mut Random) -> Self {
        let mut scene = Self { centres: Vec::new(), rotations: Vec::new(), halves: Vec::new() };
        for car in 0..330 {
            let road = track.section_on(car % track.routes().len(), random.between(from, to)).unwrap();
            let centre = road.at_v(random.between(-1.2, 1.2), random.between(0.0, 2.0));
            let mut jog = |vector: Point, by: f64| vector.map(|part| part + random.between(-by, by));
            let pose =
                Pose::from_x_and_z(jog(centre, spread), jog(road.forward, tilt), jog(road.up, tilt / 50.0))
                    .unwrap();
            scene.centres.push(pose.position());
            scene.rotations.push(pose.rotation().map(|part| 3.0 * part as f32));
            let scale = if car % 60 == 0 { 9.0 } else { random.between(0.3, 1.5) as f32 };
            scene.halves.push([2.2 * scale, 0.9 * scale, 0.6 * scale]);
        }
        scene
    }

    /// The greatest separation along any axis, which is minus the depth.
    fn separation(&self, a: usize, b: usize, shift: [f32; 3]) -> f64 {
        let pose = |row: usize| {
            ParryPose::from_parts(
                self.centres[row].into(),
                Rotation::from_array(self.rotations[row].map(f64::from)).normalize(),
            )
        };
        let [first, second] = [a, b].map(|row| Cuboid::new(self.halves[row].map(f64::from).into()));
        let mut moved = pose(b);
        moved.translation += Vector::from(shift.map(f64::from));
        let relative = pose(a).inverse() * moved;
        let faces = sat::cuboid_cuboid_find_local_separating_normal_oneway(&first, &second, &relative).0;
        let other_faces =
            sat::cuboid_cuboid_find_local_separating_normal_oneway(&second, &first, &relative.inverse()).0;
        faces
            .max(other_faces)
            .max(sat::cuboid_cuboid_find_local_separating_edge_twoway(&first, &second, &relative).0)
    }
}

#[test]
fn contacts_equal_all_pairs() {
    let random = &mut Random::new(6, 0);
    let far_out = line([[5e5, 5e6, 0.0], [5e5 + 300.0, 5e6 + 400.0, 0.0]], 10.0).build().unwrap();
    let scenes = [
        ("packed grid across the line", ring(), [-60.0, 60.0], 0.2, 0.0),
        ("figure eight", eight(1.0), [0.0, EIGHT_LENGTH], 2.0, 0.0),
        ("stacked decks", helix(1.0), [0.0, 565.0], 0.5, 2.0),
        ("fork", ring_with_pit_lane(), [870.0, 1130.0], 0.5, 0.0),
        ("parallel edges", far_out.clone(), [0.0, 200.0], 0.0, 0.0),
        ("nearly parallel edges", far_out, [0.0, 200.0], 0.003, 0.0),
        ("far off the road", straight(1.0), [200.0, 230.0], 9.0, 25.0),
    ];
    let mut detector = Contacts::new();
    for (name, track, range, tilt, spread) in scenes.iter().flat_map(|scene| [scene; 2]) {
        let mut scene = Scene::new(track, *range, *tilt, *spread, random);
        scene.centres.iter_mut().filter(|_| *spread > 10.0).for_each(|centre| centre[1] += 60.0);
        (scene.centres[7], scene.rotations[8], scene.halves[9]) = ([f64::NAN; 3], [0.0; 4], [-1.0; 3]);
        let (boxes, group) =
            (Boxes::new(&scene.centres, &scene.rotations, &scene.halves).unwrap(), |row: usize| row % 7 / 5);
        let mut results = levels().map(|engine| {
            let mut tracker = Tracker::new(track, 0).with_engine(engine);
            (0..330).for_each(|row| {
                assert!(tracker.add(Car::new(1000 - row as u64).group(group(row) as u32)).is_ok())
            });
            tracker.remove(10).unwrap();
            tracker.update(&scene.centres, TICK).unwrap();
            detector.between_cars(&tracker, &boxes).unwrap().to_vec()
        });
        let found = results.next().unwrap();
        assert!(results.all(|other| other == found) && found.len() > 50, "{name}");
        assert!(found.is_sorted_by(|a, b| a.rows > b.rows));
        let is_box = |row: &usize| !(7..=10).contains(row);
        assert!(found.iter().all(
            |contact| contact.rows.iter().all(is_box) && group(contact.rows[0]) == group(contact.rows[1])
        ));
        for (a, b) in (0..330)
            .filter(is_box)
            .flat_map(|a| (0..a).filter(is_box).map(move |b| (a, b)))
            .filter(|&(a, b)| group(a) == group(b))
        {
            let separation = scene.separation(a, b, [0.0; 3]);
            match found.iter().find(|contact| contact.rows == [a, b]) {
                None => assert!(separation > -1e-4, "{name}: {a} and {b} overlap by {separation}"),
                Some(contact) => {
                    near(contact.depth, -separation, 1e-4);
                    near(scene.separation(a, b, contact.normal.map(|part| part * contact.depth)), 0.0, 1e-4);
                }
            }
        }
    }
}

#[test]
fn boxes_against_the_edges_of_a_bend() {
    let track = line(circle_points(20.0, 1257), 10.0).build().unwrap();
    // At the start line a car faces +y: over the inner edge by its side, inside, over the outer one by its
    // corners, wholly outside, and high in the air.
    let centres = [[15.8, 0.0, 0.5], [20.0, 0.0, 0.5], [23.95, 0.0, 0.5], [27.0, 0.0, 0.5], [15.8, 0.0, 9.0]];
    let (rotations, mut tracker, mut detector) =
        ([[0.0, 0.0, 1.0, 1.0]; 5], Tracker::new(&track, 5), Contacts::new());
    tracker.update(&centres, TICK).unwrap();
    let boxes = Boxes::new(&centres, &rotations, &[[2.0, 1.0, 0.5]]).unwrap();
    let [inner, outer, outside] = detector.with_edges(&tracker, &boxes).unwrap() else {
        panic!("not three contacts")
    };
    assert_eq!((inner.row, inner.is_left, outer.row, outer.is_left), (0, true, 2, false));
    near_point([inner.depth, outer.depth, outside.depth], [0.2, 24.95_f64.hypot(2.0) - 25.0, 3.0], 1e-3);
    near_point(inner.normal, [1.0, 0.0, 0.0], 0.02);
    assert!(
        Boxes::new(&centres, &rotations[1..], &[[1.0; 3]]).is_err()
            && detector.between_cars(&Tracker::new(&track, 4), &boxes).is_err()
    );
}

#[test]
fn a_steady_search_allocates_nothing_at_any_size() {
    for cars in [0, 1, 2, 16, 17, 257, 4097] {
        let (centres, rotations) = (
            (0..cars).map(|car| [3.0 * car as f64, 0.0, 0.0]).collect::<Vec<_>>(),
            vec![[0.0, 0.0, 0.0, 1.0]; cars],
        );
        let mut tracker = Tracker::new(&straight(15_000.0), cars).with_engine(Engine::single_threaded());
        tracker.update(&centres, TICK).unwrap();
        let (boxes, mut detector) =
            (Boxes::new(&centres, &rotations, &[[2.0, 1.0, 0.5]]).unwrap(), Contacts::new());
        let mut search =
            || assert_eq!(detector.between_cars(&tracker, &boxes).unwrap().len(), cars.saturating_sub(1));
        search();
        assert_eq!(allocation_counter::measure(search).count_total, 0);
    }
}

/// Boxes that are square to the axes touch exactly if they overlap on all three.
#[test]
fn a_large_changing_field_is_complete_even_when_its_fixes_mislead() {
    let (track, random, mut detector) = (eight(1.0), &mut Random::new(7, 0), Contacts::new());
    let (rotations, half) = (vec![[0.0, 0.0, 0.0, 1.0]; 4500], [0.25, 0.125, 0.125]);
    let mut tracker = Tracker::new(&track, 0);
    (0..4500).for_each(|key| _ = tracker.add(Car::new(key).group(u32::from(key % 50 == 0))));
    for (round, engine) in levels().enumerate() {
        let mut strew = || -> Vec<Point> {
            (0..4500)
                .map(|_| track.place(random.between(0.0, EIGHT_LENGTH), random.between(-1.0, 1.0), 0.0))
                .collect()
        };
        let (seen, other) = (strew(), strew());
        let centres = if round % 2 == 0 { &seen } else { &other };
        tracker = tracker.with_engine(engine);
        (round..4500).step_by(7).for_each(|row| tracker.remove(row).unwrap());
        (0..600).for_each(|key| {
            _ = tracker.add(Car::new(10_000 * (9 - round as u64) - key).group(key as u32 % 2))
        });
        tracker.update(&seen, TICK).unwrap();
        let found =
            detector.between_cars(&tracker, &Boxes::new(centres, &rotations, &[half]).unwrap()).unwrap();
        let (keys, groups, active) = (tracker.keys(), tracker.groups(), tracker.active());
        let touch = |&[a, b]: &[usize; 2]| {
            (0..3).all(|axis| (centres[a][axis] - centres[b][axis]).abs() <= 2.0 * f64::from(half[axis]))
                && (keys[a] < keys[b] && groups[a] == groups[b] && active[a] && active[b])
        };
        let mut expected: Vec<_> =
            (0..4500).flat_map(|a| (0..4500).map(move |b| [a, b])).filter(touch).collect();
        expected.sort_by_key(|pair| pair.map(|row| keys[row]));
        assert!(
            expected.len() > 300 && found.iter().map(|contact| contact.rows).eq(expected),
            "round {round}"
        );
    }
}

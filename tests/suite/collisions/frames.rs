//! Poses, against hand-derived values and Rodrigues' formula.

use std::f64::consts::PI;

use trackspace::{Engine, Pose, Status, Tracker, Vectors};
use trackspace_core::internal::Random;
use ultraviolet::DVec3;

use super::levels;
use crate::shapes::*;

#[test]
fn a_quarter_turn_by_hand() {
    let pose = Pose::new([10.0, 20.0, 30.0], [0.0, 0.0, 3.0, 3.0])
        .unwrap()
        .moving([1.0, 0.0, 0.0], [0.0, 0.0, 2.0])
        .unwrap();
    let (engine, out) = (&Engine::new(), &mut Vec::new());
    pose.points_to_world(engine, &[[1.0, 2.0, 3.0]], out);
    near_point(out[0], [8.0, 21.0, 33.0], 1e-12);
    pose.points_to_local(engine, &[[11.0, 22.0, 33.0]], out);
    near_point(out[0], [2.0, -1.0, 3.0], 1e-12);
    pose.directions_to_world(engine, &[[1.0_f32, 0.0, 0.0]], out);
    near_point(out[0], [0.0, 1.0, 0.0], 1e-12);
    pose.directions_to_local(engine, &[[1.0, 0.0, 0.0]], out);
    near_point(out[0], [0.0, -1.0, 0.0], 1e-12);
    // The local point lies 5 m along world y, where the spin carries it at 10 m/s toward -x.
    pose.velocities_to_world(engine, &[[5.0, 0.0, 0.0]], &[[3.0, 0.0, 0.0]], out).unwrap();
    near_point(out[0], [-9.0, 3.0, 0.0], 1e-12);
    pose.velocities_to_local(engine, &[[10.0, 25.0, 30.0]], &[[0.0; 3]], out).unwrap();
    near_point(out[0], [0.0, -9.0, 0.0], 1e-12);
}

#[test]
fn rotations_match_rodrigues_at_every_level() {
    let random = &mut Random::new(1, 0);
    for _ in 0..50 {
        let mut vector = || DVec3::from([0; 3].map(|_| random.between(-9.0, 9.0)));
        let (origin, axis, points) = (vector(), vector(), [0; 21].map(|_| Point::from(vector())));
        let (angle, unit) = (random.between(-PI, PI), axis.normalized());
        let turned = |v: DVec3, angle: f64| {
            v * angle.cos() + unit.cross(v) * angle.sin() + unit * (unit.dot(v) * (1.0 - angle.cos()))
        };
        let pose = Pose::from_axis_angle(origin.into(), axis.into(), angle).unwrap();
        let from_axes = Pose::from_x_and_z(
            origin.into(),
            turned(DVec3::unit_x(), angle).into(),
            turned(DVec3::new(0.3, 0.0, 2.0), angle).into(),
        )
        .unwrap();
        for engine in levels() {
            let (mut world, mut local) = (Vec::new(), Vec::new());
            pose.points_to_world(&engine, &points, &mut world);
            pose.points_to_local(&engine, &points, &mut local);
            for (index, point) in points.into_iter().enumerate() {
                near_point(world[index], (origin + turned(point.into(), angle)).into(), 1e-12);
                near_point(local[index], turned(DVec3::from(point) - origin, -angle).into(), 1e-12);
                near_point(from_axes.point_to_world(point), world[index], 1e-12);
                assert_eq!(
                    [world[index], local[index]],
                    [pose.point_to_world(point), pose.point_to_local(point)]
                );
            }
        }
    }
    assert!(
        Pose::new([0.0; 3], [0.0; 4]).is_err() && Pose::from_axis_angle([0.0; 3], [0.0; 3], 1.0).is_err()
    );
    assert!(
        Pose::new([f64::NAN; 3], [1.0; 4]).is_err()
            && Pose::from_x_and_z([0.0; 3], [1.0; 3], [2.0; 3]).is_err()
    );
}

#[test]
fn cars_at_rest_on_a_spinning_track_keep_their_coordinates() {
    let track = trackspace::Generator::new(trackspace::TrackKind::Oval)
        .axes(trackspace::Axes::YUpLeft)
        .build()
        .unwrap();
    let local: Vec<Point> = (0..21).map(|car| track.place(100.0 * f64::from(car) + 1.0, 0.5, 0.3)).collect();
    let digests = levels().map(|engine| {
        let mut tracker = Tracker::new(&track, 21).with_engine(engine);
        for time in fractions(100) {
            let pose = Pose::from_axis_angle([3e7 * time, 5.0, -1e6], [1.0, -2.0, 0.5], 40.0 * time).unwrap();
            let world: Vec<Point> = local.iter().map(|&point| pose.point_to_world(point)).collect();
            for (fix, car) in
                tracker.update(Vectors::from(&world).local_to(&pose).unwrap(), TICK).unwrap().iter().zip(0..)
            {
                assert!(fix.status == Status::On && !fix.relocated);
                near_point([fix.s, fix.v, fix.height], [100.0 * f64::from(car) + 1.0, 0.5, 0.3], 1e-5);
            }
        }
        tracker.digest()
    });
    assert!(digests.collect::<Vec<_>>().windows(2).all(|pair| pair[0] == pair[1]));
    assert!(Vectors::from(&[[1.0, 2.0]]).local_to(&Pose::default()).is_err());
}

//! Heightfields, against closed forms and parry's ray casts.

use parry3d_f64::math::Vector;
use parry3d_f64::query::{Ray, RayCast};
use parry3d_f64::shape::TriMesh;
use trackspace::{Boxes, Ground, Heightfield, HeightfieldError, Pose};
use trackspace_core::internal::Random;
use ultraviolet::DVec3;

use super::body::{RADIUS, rough_mesh};
use super::levels;
use crate::shapes::*;

/// Random ones, and those of the poles, seams and corners.
fn directions(count: usize) -> Vec<DVec3> {
    let random = &mut Random::new(2, 0);
    let special = (0..27)
        .filter(|&index| index != 13)
        .map(|index| [index % 3, index / 3 % 3, index / 9].map(|part| f64::from(part - 1)));
    special
        .chain((0..count).map(|_| [0; 3].map(|_| random.between(-1.0, 1.0))))
        .map(|direction| DVec3::from(direction).normalized())
        .collect()
}

fn pose() -> Pose {
    Pose::from_axis_angle([4e6, -1e5, 7.0], [1.0, 2.0, 3.0], 2.0).unwrap()
}

fn under(field: &Heightfield, local: impl Iterator<Item = DVec3>) -> Vec<Ground> {
    let (points, mut grounds): (Vec<Point>, _) =
        (local.map(|point| pose().point_to_world(point.into())).collect(), Vec::new());
    field.under_points(&pose(), &points, &mut grounds);
    grounds
}

#[test]
fn a_sphere_and_an_ellipsoid() {
    for (axes, resolution) in [([1000.0; 3], 2), ([1000.0, 800.0, 600.0], 32), ([1000.0, 800.0, 600.0], 256)]
    {
        let radius = |direction: DVec3| 1.0 / (direction / DVec3::from(axes)).mag();
        let field = Heightfield::from_fn(resolution, |direction| radius(direction.into())).unwrap();
        let bound =
            5e-4 + if resolution == 2 { 0.0 } else { 2.0 * 1000.0 / (resolution * resolution) as f64 };
        for altitude in [-30.0, 4.0] {
            let at = |field: &Heightfield| {
                under(
                    field,
                    directions(3000).into_iter().map(|direction| direction * (radius(direction) + altitude)),
                )
            };
            assert!(levels().all(|engine| at(&field.clone().with_engine(engine)) == at(&field)));
            for (ground, direction) in at(&field).iter().zip(directions(3000)) {
                near(ground.altitude, altitude, bound);
                let normal = (direction / DVec3::from(axes) / DVec3::from(axes)).normalized();
                let in_world =
                    DVec3::from(pose().point_to_world(normal.into())) - DVec3::from(pose().position());
                near_point(ground.normal, in_world.into(), 0.5 / resolution as f64);
                assert_eq!(ground.hit, altitude < 0.0);
            }
        }
    }
}

#[test]
fn a_rough_mesh_and_its_bare_points() {
    let (vertices, triangles) = rough_mesh(100);
    let mesh =
        TriMesh::new(vertices.iter().map(|&vertex| vertex.into()).collect(), triangles.clone()).unwrap();
    let cast = |direction: &DVec3| {
        mesh.cast_local_ray(&Ray::new(Vector::ZERO, Point::from(*direction).into()), f64::MAX, false).unwrap()
    };
    let directions = directions(3000).split_off(26);
    let worst = |field: Heightfield| {
        under(&field, directions.iter().map(|direction| *direction * cast(direction)))
            .iter()
            .map(|ground| f64::from(ground.altitude.abs()))
            .fold(0.0, f64::max)
    };
    for resolution in [32, 128, 256] {
        let error = worst(Heightfield::from_mesh(&vertices, &triangles, resolution).unwrap());
        assert!(error <= 0.25 * RADIUS / resolution as f64, "{error} at {resolution}");
    }
    let error = worst(Heightfield::from_points(&vertices, 64).unwrap());
    assert!(error <= 0.5 * RADIUS * std::f64::consts::PI / 100.0, "{error}");
}

#[test]
fn there_is_no_step_at_a_seam_and_the_centre_is_defined() {
    let field = Heightfield::asteroid(RADIUS, 0.4, 1, 16).unwrap();
    for direction in directions(0) {
        let around = under(&field, directions(20).into_iter().map(|aside| direction * RADIUS + aside * 1e-3));
        for ground in &around {
            near(ground.altitude, around[0].altitude.into(), 5e-3);
            near_point(ground.normal, around[0].normal.map(f64::from), 1e-4);
        }
    }
    let mut grounds = Vec::new();
    field.under_points(&Pose::default(), &[[0.0; 3], [f64::NAN; 3], [1e300; 3]], &mut grounds);
    near(grounds[0].altitude, -field.radius([1.0, 0.0, 0.0]), 1e-3);
    assert_eq!(
        grounds.iter().map(|ground| (ground.hit, ground.altitude.is_finite())).collect::<Vec<_>>(),
        [(true, true), (false, false), (false, false)]
    );
}

const OCTAHEDRON: [[u32; 3]; 8] =
    [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [0, 2, 5], [2, 1, 5], [1, 3, 5], [3, 0, 5]];

fn tips() -> Vec<Point> {
    (0..6)
        .map(|tip| [0, 1, 2].map(|axis| if axis == tip / 2 { [100.0, -100.0][tip % 2] } else { 0.0 }))
        .collect()
}

#[test]
fn spheres_boxes_and_the_map_on_an_octahedron() {
    let (field, mut grounds) = (Heightfield::from_mesh(&tips(), &OCTAHEDRON, 256).unwrap(), Vec::new());
    // The face is the plane x + y + z = 100, so this centre is sqrt 3 from it, though more along its ray.
    field.under_spheres(&Pose::default(), &[[70.0, 20.0, 13.0]; 2], &[1.7, 1.8], &mut grounds).unwrap();
    near(grounds[0].clearance, 3_f64.sqrt() - 1.7, 2e-3);
    assert_eq!([grounds[0].hit, grounds[1].hit], [false, true]);
    field.under_boxes(
        &Pose::default(),
        &Boxes::new(
            &[[70.0, 20.0, 13.0]; 2],
            &[[0.0, 0.0, 0.0, 1.0]; 2],
            &[[1.0, 1.0, 0.9], [1.0, 1.0, 1.1]],
        )
        .unwrap(),
        &mut grounds,
    );
    near_point(
        [grounds[0].clearance, grounds[1].clearance, 0.0],
        [0.1 / 3_f64.sqrt(), -0.1 / 3_f64.sqrt(), 0.0],
        3e-3,
    );

    let map = Heightfield::from_fn(64, |[x, y, z]| 10.0 + x + 2.0 * y + 3.0 * z)
        .unwrap()
        .to_latitude_longitude(2, 4);
    let corner = 3.0 * 0.5_f64.sqrt();
    near_point(
        [map[0], map[2], map[5]],
        [10.0 - 1.5 + corner, 10.0 + 1.5 + corner, 10.0 - 0.5 - corner],
        2e-3,
    );
}

#[test]
fn bad_bodies_are_reported() {
    let shifted: Vec<Point> = tips().into_iter().map(|[x, y, z]| [x + 150.0, y, z + 1.0]).collect();
    let (mut folded, triangles) = rough_mesh(20);
    folded[300] = folded[303];
    for (vertices, triangles) in [(&shifted, &OCTAHEDRON[..]), (&folded, &triangles)] {
        assert!(matches!(
            Heightfield::from_mesh(vertices, triangles, 16),
            Err(HeightfieldError::NotStarShaped { .. })
        ));
    }
    assert!(matches!(
        Heightfield::from_mesh(&tips(), &OCTAHEDRON[1..], 16),
        Err(HeightfieldError::Hole { .. })
    ));
    assert_eq!(
        Heightfield::from_mesh(&tips()[..5], &OCTAHEDRON, 16).unwrap_err(),
        HeightfieldError::BadTriangle(4)
    );
    let aside: Vec<_> =
        directions(200).iter().map(|&toward| (toward + DVec3::unit_x() * 3.0).into()).collect();
    assert!(matches!(Heightfield::from_points(&aside, 16), Err(HeightfieldError::Hole { .. })));
    assert_eq!(Heightfield::from_points(&[[1.0; 3]; 99], 16).unwrap_err(), HeightfieldError::TooFewPoints);
    assert!(
        Heightfield::asteroid(-1.0, 0.1, 0, 16).is_err()
            && Heightfield::asteroid(1.0, 0.1, 0, 1 << 20).is_err()
    );
}

//! Ray casts, against closed forms and parry.

use parry3d_f64::query::{Ray, RayCast};
use parry3d_f64::shape::TriMesh;
use trackspace::{
    Axes, Gate, Generator, HeightBand, Pose, RayHit, Raycaster, TrackBuilder, TrackKind, Vectors, outline,
};
use trackspace_core::internal::Random;
use ultraviolet::DVec3;

use super::{engines, tangle};
use crate::shapes::*;

const DOWN: Point = [0.0, 0.0, -1.0];

fn cast(caster: &Raycaster, origins: &[Point], directions: &[Point], max_distance: f64) -> Vec<RayHit> {
    let mut hits = vec![RayHit::default(); 3];
    caster.cast(origins, directions, max_distance, &mut hits).unwrap();
    hits
}

fn any_vector(random: &mut Random, size: f64) -> DVec3 {
    [0; 3].map(|_| random.between(-size, size)).into()
}

#[test]
fn a_twisted_quad_is_the_saddle_that_its_corners_span() {
    // z = x y / 20, for x from 0 to 20 and y from -5 to 5.
    let gates =
        [Gate::new([0.0, 5.0, 0.0], [0.0, -5.0, 0.0]), Gate::new([20.0, 5.0, 5.0], [20.0, -5.0, -5.0])];
    let (caster, random) =
        (Raycaster::new(&TrackBuilder::from_gates(gates).build().unwrap()), &mut Random::new(1, 0));
    let origins: Vec<Point> = (0..4000)
        .map(|_| (any_vector(random, 9.0) * DVec3::new(1.0, 1.0, 0.3) + DVec3::unit_x() * 10.0).into())
        .collect();
    let directions: Vec<Point> = (0..4000)
        .map(|_| (any_vector(random, 1.0) * DVec3::new(1.0, 1.0, 0.3)).normalized().into())
        .collect();
    let mut twice = 0;
    for ((hit, &[x, y, z]), &[dx, dy, dz]) in
        cast(&caster, &origins, &directions, f64::INFINITY).iter().zip(&origins).zip(&directions)
    {
        let (a, b, c) = (dx * dy, x * dy + y * dx - 20.0 * dz, x * y - 20.0 * z);
        let roots = [-1.0, 1.0].map(|sign| (-b + sign * (b * b - 4.0 * a * c).sqrt()) / (2.0 * a));
        let on_quad = roots
            .into_iter()
            .filter(|&t| t >= 0.0 && (x + t * dx - 10.0).abs() <= 10.0 && (y + t * dy).abs() <= 5.0);
        twice += usize::from(on_quad.clone().count() == 2);
        let Some(t) = on_quad.reduce(f64::min) else {
            assert!(hit.distance == f64::INFINITY && !hit.is_hit() && hit.s.is_nan());
            continue;
        };
        let normal = DVec3::new(-(y + t * dy), -(x + t * dx), 20.0).normalized();
        near(hit.distance, t, 1e-7);
        near_point([hit.s, hit.v.into(), hit.height.into()], [x + t * dx, -(y + t * dy) / 5.0, 0.0], 1e-6);
        near_point(hit.normal, (normal * -normal.dot([dx, dy, dz].into()).signum()).into(), 1e-6);
    }
    assert!(twice > 10);
}

#[test]
fn flat_quads_and_their_walls_agree_with_parry() {
    for (track, band) in
        [(tangle(2), HeightBand::default()), (tangle(5), HeightBand::new(-3.0, 12.0).unwrap())]
    {
        let mut quads: Vec<[Point; 4]> = Vec::new();
        for route in 0..2 {
            let gates: Vec<Gate> = track.gates(route).chain(track.gates(0).take(1 - route)).collect();
            quads.extend(
                gates.windows(2).map(|pair| [pair[0].left, pair[0].right, pair[1].right, pair[1].left]),
            );
        }
        let (road, at) = (quads.len(), |[x, y, _]: Point, z: f64| [x, y, z]);
        for wall in outline(&track) {
            let panel = |ends: &[Point]| {
                [
                    at(ends[0], band.low()),
                    at(ends[1], band.low()),
                    at(ends[1], band.high()),
                    at(ends[0], band.high()),
                ]
            };
            quads.extend(wall.points.windows(2).map(panel));
        }
        let random = &mut Random::new(3, 0);
        let mut origin = || {
            DVec3::from(track.place(random.between(0.0, track.length()), 0.0, 3.0)) + any_vector(random, 12.0)
        };
        let origins: Vec<Point> = (0..3000).map(|_| origin().into()).collect();
        let directions: Vec<Point> =
            (0..3000).map(|_| (any_vector(random, 5.0) * DVec3::new(1.0, 1.0, 0.4)).into()).collect();
        for (caster, quads) in
            [(Raycaster::new(&track), &quads[..road]), (Raycaster::new(&track).with_walls(band), &quads[..])]
        {
            let triangles = (0..quads.len() as u32)
                .flat_map(|quad| [[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|k| 4 * quad + k)));
            let mesh = TriMesh::new(
                quads.as_flattened().iter().map(|&point| point.into()).collect(),
                triangles.collect(),
            )
            .unwrap();
            for max_distance in [6.0, 40.0, f64::INFINITY] {
                let hits = cast(&caster, &origins, &directions, max_distance);
                assert!(hits.iter().filter(|hit| hit.is_hit()).count() > 50);
                for ((hit, &origin), &direction) in hits.iter().zip(&origins).zip(&directions) {
                    let ray =
                        Ray::new(origin.into(), Point::from(DVec3::from(direction).normalized()).into());
                    let theirs = mesh.cast_local_ray_and_get_normal(&ray, max_distance.min(1e9), false);
                    assert_eq!(hit.is_hit(), theirs.is_some(), "{ray:?}: {hit:?}");
                    let Some(theirs) = theirs else { continue };
                    near(hit.distance, theirs.time_of_impact, 1e-5);
                    near_point(hit.normal, theirs.normal.into(), 1e-4);
                    assert_eq!(hit.is_wall, theirs.normal.z.abs() < 0.5);
                    let placed = track
                        .section_on(hit.route.into(), hit.s)
                        .unwrap()
                        .at_v(hit.v.into(), hit.height.into());
                    near_point(placed, ray.point_at(hit.distance).into(), 1e-4);
                }
            }
        }
    }
}

#[test]
fn no_ray_slips_through_a_gate_or_past_an_edge() {
    let (track, random) =
        (Generator::new(TrackKind::Coaster).axes(Axes::YUpLeft).build().unwrap(), &mut Random::new(5, 0));
    let (mut origins, mut directions, mut ups) = (Vec::<Point>::new(), Vec::<Point>::new(), Vec::new());
    for gate in track.gates(0) {
        for share in [0.0, 1.0, 0.5, random.between(0.0, 1.0)] {
            let up = DVec3::from(gate.up.unwrap());
            let back = (up + any_vector(random, 0.4)).normalized();
            origins.push(
                (DVec3::from(gate.left) * (1.0 - share) + DVec3::from(gate.right) * share + back * 0.7)
                    .into(),
            );
            directions.push((-back).into());
            ups.push(up);
        }
    }
    let results: Vec<_> = engines()
        .map(|engine| cast(&Raycaster::new(&track).with_engine(engine), &origins, &directions, 1.0))
        .collect();
    for (hit, &up) in results[0].iter().zip(&ups) {
        near(hit.distance, 0.7, 1e-9);
        assert!(DVec3::from(hit.normal.map(f64::from)).dot(up) > 0.8 && hit.s < track.length());
    }
    // Long rays take another way to the same bits.
    assert!(results.iter().all(|hits| *hits == cast(&Raycaster::new(&track), &origins, &directions, 1e6)));
}

#[test]
fn the_nearest_deck_is_met_from_any_distance_and_a_gap_has_no_surface() {
    let (track, s) = (helix(0.05), 1.5 * helix_turn());
    let [x, y, z] = on_helix(s);
    let origins = [[x, y, z + 2.0], [x, y, z - 2.0], [x, y, 1e7], [x, y, z + 2.0]];
    let hits = cast(&Raycaster::new(&track), &origins, &[DOWN, DOWN, DOWN, [0.0, 0.0, 9.0]], f64::INFINITY);
    for (hit, (distance, deck, side)) in
        hits.iter().zip([(2.0, 0.0, 1.0), (4.0, -1.0, 1.0), (1e7 - z - 6.0, 1.0, 1.0), (4.0, 1.0, -1.0)])
    {
        near_point(
            [hit.distance, hit.s, hit.normal[2].into()],
            [distance, s + deck * helix_turn(), side],
            2e-3,
        );
    }
    let caster =
        Raycaster::new(&straight(100.0).with_gap(0, 40.0, 60.0).unwrap()).with_walls(HeightBand::default());
    let origins = [[39.0, 0.0, 1.0], [50.0, 0.0, 1.0], [-1.0, 0.0, 1.0], [20.0, 0.0, 0.0], [20.0, 0.0, 2.5]];
    let distances = |direction| {
        cast(&caster, &origins, &[direction], 2.0_f64.max(9.0 * direction[1]))
            .iter()
            .map(|hit| hit.distance)
            .collect::<Vec<_>>()
    };
    assert_eq!(distances(DOWN), [1.0, f64::INFINITY, f64::INFINITY, 0.0, f64::INFINITY]);
    assert_eq!(distances([0.0, 1.0, 0.0]), [5.0, f64::INFINITY, f64::INFINITY, 5.0, 5.0]);
}

#[test]
fn on_a_mounted_track_directions_and_normals_stay_in_the_world() {
    let track = Generator::new(TrackKind::Oval).axes(Axes::YUp).build().unwrap();
    let pose = Pose::from_axis_angle([1e6, 2.0, 3.0], [1.0, 2.0, -0.5], 1.0).unwrap();
    let places: Vec<f64> = fractions(40).map(|t| 1.0 + 2400.0 * t).collect();
    let at = |height: f64| {
        places.iter().map(|&s| pose.point_to_world(track.place(s, 0.5, height))).collect::<Vec<_>>()
    };
    let (origins, mut hits) = (at(0.6), Vec::new());
    let downs: Vec<Point> = at(-0.4)
        .iter()
        .zip(&origins)
        .map(|(&to, &from)| (DVec3::from(to) - DVec3::from(from)).into())
        .collect();
    Raycaster::new(&track)
        .cast(Vectors::from(&origins).local_to(&pose).unwrap(), &downs, 1.0, &mut hits)
        .unwrap();
    for ((hit, s), down) in hits.iter().zip(places).zip(downs) {
        near_point([hit.distance, hit.s, hit.v.into()], [0.6, s, 0.5], 1e-6);
        near_point(hit.normal, down.map(|part| -part), 0.02);
    }
}

#[test]
fn a_bad_ray_marks_itself_and_a_bad_call_is_refused() {
    let (caster, good) = (Raycaster::new(&straight(100.0)), [5.0, 0.0, 1.0]);
    let origins = [good, [f64::NAN; 3], good, good, [1e300; 3], good];
    let hits = cast(&caster, &origins, &[DOWN, DOWN, [0.0; 3], [f64::INFINITY; 3], DOWN, DOWN], 2.0);
    assert!(
        hits[0].distance == 1.0 && hits[0] == hits[5] && hits[1..5].iter().all(|hit| hit.distance.is_nan())
    );
    assert!(cast(&caster, &[], &[], 1.0).is_empty());
    let out = &mut Vec::new();
    assert!(
        caster.cast(&origins, &[DOWN; 2], 1.0, out).is_err()
            && caster.cast(&[[5.0, 0.0]], &[DOWN], 1.0, out).is_err()
    );
    assert!(
        caster.cast(&[good], &[DOWN], -1.0, out).is_err()
            && caster.cast(&[good], &[DOWN], f64::NAN, out).is_err()
    );
}

//! Contacts and altitudes against parry on the same scenes: `cargo bench --bench collisions`.

#[path = "../tests/suite/collisions/body.rs"]
mod body;
mod common;

use std::hint::black_box;
use std::time::{Duration, Instant};

use parry3d_f64::math::{Pose as ParryPose, Rotation, Vector};
use parry3d_f64::partitioning::{Bvh, BvhWorkspace};
use parry3d_f64::query::{Ray, RayCast, details};
use parry3d_f64::shape::{Cuboid, TriMesh};
use trackspace::{Boxes, Contacts, Engine, Heightfield, Pose, Simd, Tracker};
use trackspace_core::internal::Random;
use trackspace_scenarios::internal::constants::{STANDARD_CARS, STANDARD_LENGTH, TICK, WARM_UP_TICKS};
use trackspace_scenarios::internal::scenes::collisions::{HALF_SIZE, rotations};
use trackspace_scenarios::internal::workload::Workload;

use common::{Contest, Contestant};

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed(), result)
}

/// The batches of altitudes that are asked of a body after it has been prepared: one second's.
const BATCHES: usize = 60;

/// The time and the number of contacts of each tick. The search needs the tracker's tick, so that is timed too.
fn our_contacts(workload: &Workload, rotations: &[Vec<[f32; 4]>]) -> Vec<(Duration, usize)> {
    let mut tracker = Tracker::new(&workload.track, workload.cars()).with_engine(Engine::single_threaded());
    let mut contacts = Contacts::new();
    let tick = |(positions, rotations): (&Vec<[f64; 3]>, &Vec<[f32; 4]>)| {
        timed(|| {
            tracker.update(positions, TICK).unwrap();
            contacts
                .between_cars(&tracker, &Boxes::new(positions, rotations, &[HALF_SIZE]).unwrap())
                .unwrap()
                .len()
        })
    };
    workload.ticks.iter().zip(rotations).map(tick).collect()
}

/// parry's tree is kept and refitted from tick to tick, as a physics engine does. Its pairs are only tested,
/// with no normal or depth.
fn parry_contacts(workload: &Workload, rotations: &[Vec<[f32; 4]>]) -> Vec<(Duration, usize)> {
    let (shape, mut tree, mut workspace) =
        (Cuboid::new(HALF_SIZE.map(f64::from).into()), Bvh::new(), BvhWorkspace::default());
    let mut poses = Vec::new();
    let tick = |(positions, rotations): (&Vec<[f64; 3]>, &Vec<[f32; 4]>)| {
        timed(|| {
            let pose = |(&position, rotation): (&[f64; 3], &[f32; 4])| {
                ParryPose::from_parts(position.into(), Rotation::from_array(rotation.map(f64::from)))
            };
            poses.clear();
            poses.extend(positions.iter().zip(rotations).map(pose));
            if tree.is_empty() {
                tree =
                    Bvh::from_iter(Default::default(), poses.iter().map(|pose| shape.aabb(pose)).enumerate());
            }
            poses
                .iter()
                .zip(0..)
                .for_each(|(pose, car)| _ = tree.insert_or_update_partially(shape.aabb(pose), car, 0.0));
            tree.refit(&mut workspace);
            let mut count = 0;
            tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
                count += usize::from(details::intersection_test_cuboid_cuboid(
                    &poses[a as usize].inv_mul(&poses[b as usize]),
                    &shape,
                    &shape,
                ));
            });
            count
        })
    };
    workload.ticks.iter().zip(rotations).map(tick).collect()
}

fn main() {
    let workload = &Workload::on(Workload::standard(1, STANDARD_LENGTH).unwrap().track, STANDARD_CARS, 24);
    let rotations = &(0..workload.ticks.len()).map(|tick| rotations(workload, tick)).collect::<Vec<_>>();
    for ((_, ours), (_, theirs)) in
        our_contacts(workload, rotations).into_iter().zip(parry_contacts(workload, rotations))
    {
        assert!(ours > 500 && ours.abs_diff(theirs) <= 2, "{ours} contacts against parry's {theirs}");
    }
    let (vertices, triangles) = &body::rough_mesh(159);
    let bake =
        || Heightfield::from_mesh(vertices, triangles, 256).unwrap().with_engine(Engine::single_threaded());
    let build =
        || TriMesh::new(vertices.iter().map(|&vertex| vertex.into()).collect(), triangles.clone()).unwrap();
    let (field, mesh) = (&bake(), &build());
    let scalar_field = &field.clone().with_engine(Engine::single_threaded().with_simd(Simd::Scalar).unwrap());
    let random = &mut Random::new(1, 0);
    let point = |_| {
        (Vector::from([0; 3].map(|_| random.between(-1.0, 1.0))).normalize() * (1.4 * body::RADIUS)).into()
    };
    let points: &Vec<[f64; 3]> = &(0..STANDARD_CARS).map(point).collect();
    let cast = |mesh: &TriMesh, &point: &[f64; 3]| {
        mesh.cast_local_ray(&Ray::new(point.into(), -Vector::from(point).normalize()), f64::MAX, false)
            .unwrap()
    };
    let mut grounds = Vec::new();
    field.under_points(&Pose::default(), points, &mut grounds);
    let errors = grounds
        .iter()
        .zip(points)
        .map(|(ground, point)| (f64::from(ground.altitude) - cast(mesh, point)).abs());
    let worst = errors.fold(0.0, f64::max);
    assert!(worst < 1.0);
    println!(
        "The field's altitudes are within {worst:.2} m of the ray casts, on a body of radius {} m.",
        body::RADIUS
    );
    let sizes = [(40, 32), (160, 128)].map(|(rings, side)| (body::rough_mesh(rings), side));

    let mut contest = Contest::default();
    let warm =
        |ticks: Vec<(Duration, usize)>| ticks.into_iter().skip(WARM_UP_TICKS).map(|tick| tick.0).collect();
    contest.add(Contestant::new("contacts", STANDARD_CARS, move || warm(our_contacts(workload, rotations))));
    contest.add(Contestant::new("parry's contacts", STANDARD_CARS, move || {
        warm(parry_contacts(workload, rotations))
    }));
    for (name, field) in [("altitudes", field), ("altitudes, one at a time", scalar_field)] {
        let mut grounds = Vec::new();
        contest.add(Contestant::new(name, STANDARD_CARS, move || {
            (0..9).map(|_| timed(|| field.under_points(&Pose::default(), points, &mut grounds)).0).collect()
        }));
    }
    // A field gives approximate answers from work done beforehand, so against exact ray casts that work must count.
    contest.add(Contestant::new("baking, and a second of altitudes", BATCHES * STANDARD_CARS, || {
        let work = || {
            let field = bake();
            (0..BATCHES).for_each(|_| field.under_points(&Pose::default(), points, black_box(&mut grounds)));
        };
        vec![timed(work).0]
    }));
    contest.add(Contestant::new("parry's tree, and a second of ray casts", BATCHES * STANDARD_CARS, || {
        let work = || {
            let mesh = build();
            (0..BATCHES).flat_map(|_| black_box(points)).map(|point| cast(&mesh, point)).sum::<f64>()
        };
        vec![timed(work).0]
    }));
    for ((vertices, triangles), side) in &sizes {
        let items = vertices.len() + 6 * side * side;
        contest.add(Contestant::new(&format!("field of {side} from a mesh"), items, move || {
            vec![timed(|| Heightfield::from_mesh(vertices, triangles, *side).unwrap()).0]
        }));
        contest.add(Contestant::new(&format!("field of {side} from points"), items, move || {
            vec![timed(|| Heightfield::from_points(vertices, *side).unwrap()).0]
        }));
    }
    contest.ratio("parry's contacts", "contacts");
    contest.ratio("altitudes, one at a time", "altitudes");
    contest.ratio("parry's tree, and a second of ray casts", "baking, and a second of altitudes");
    contest.ratio("field of 128 from a mesh", "field of 32 from a mesh");
    contest.ratio("field of 128 from points", "field of 32 from points");
    contest.run("collisions", "car, point or cell");
}

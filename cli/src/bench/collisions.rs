//! The scenes of the `contacts` and `terrain` scenarios.

use std::time::{Duration, Instant};

use trackspace::{Boxes, Contact, Contacts, Engine, Heightfield, Pose, Tracker};
use trackspace_core::random::{Digest, Random};
use ultraviolet::DVec3;

use super::scenarios::Pass;
use super::workload::{TICK, WARM_UP_TICKS, Workload};

pub const HALF_SIZE: [f32; 3] = [2.25, 1.0, 0.6];
/// Ticks of the workload that these scenarios use.
const TICKS: usize = 24;
/// The half axes of the ellipsoid that is the terrain.
const BODY: [f64; 3] = [1000.0, 800.0, 600.0];
const RESOLUTION: usize = 128;

/// Each car's rotation on a tick: facing along the road.
pub fn rotations(workload: &Workload, tick: usize) -> Vec<[f32; 4]> {
    let rotation = |car: usize| {
        let road = workload.track.section(workload.truth(tick, car)[0]);
        Pose::from_x_and_z([0.0; 3], road.forward, road.up)
            .unwrap_or_default()
            .rotation()
            .map(|part| part as f32)
    };
    (0..workload.cars()).map(rotation).collect()
}

/// Times the search for contacts alone; the tracker's tick is the `resolve` scenario.
pub fn contacts(workload: &Workload, engine: &Engine) -> Result<Pass, Box<dyn std::error::Error>> {
    let mut tracker = Tracker::new(&workload.track, workload.cars()).with_engine(engine.clone());
    let (mut contacts, mut times, mut digest) = (Contacts::new(), Vec::new(), Digest::default());
    let all_rotations: Vec<_> =
        (0..TICKS.min(workload.ticks.len())).map(|tick| rotations(workload, tick)).collect();
    for (tick, (positions, rotations)) in workload.ticks.iter().zip(&all_rotations).enumerate() {
        tracker.update(positions, TICK)?;
        let (boxes, start) = (Boxes::new(positions, rotations, &[HALF_SIZE])?, Instant::now());
        let found = contacts.between_cars(&tracker, &boxes)?;
        times.push(start.elapsed());
        if tick + 1 == all_rotations.len() {
            check_contacts(positions, found)?;
            let words = |contact: &Contact| {
                [contact.rows[0] as u64, contact.rows[1] as u64, contact.depth.to_bits().into()]
            };
            found.iter().flat_map(words).for_each(|word| digest.add(word));
        }
    }
    Ok(Pass { ticks: times.split_off(WARM_UP_TICKS), digest: digest.value() })
}

/// Cars touch if their inner spheres do, and only if their outer ones do.
fn check_contacts(positions: &[[f64; 3]], found: &[Contact]) -> Result<(), &'static str> {
    let apart = |a: usize, b: usize| (DVec3::from(positions[a]) - DVec3::from(positions[b])).mag();
    let (inner, outer) =
        (2.0 * f64::from(HALF_SIZE[2]) - 1e-4, 2.0 * DVec3::from(HALF_SIZE.map(f64::from)).mag());
    let mut by_x: Vec<usize> = (0..positions.len()).collect();
    by_x.sort_by(|&a, &b| positions[a][0].total_cmp(&positions[b][0]));
    let is_complete = by_x.iter().enumerate().all(|(index, &a)| {
        let near = by_x[index + 1..].iter().take_while(|&&b| positions[b][0] - positions[a][0] < inner);
        near.filter(|&&b| apart(a, b) < inner)
            .all(|&b| found.binary_search_by_key(&[a.min(b), a.max(b)], |contact| contact.rows).is_ok())
    });
    let is_sound = found.iter().all(|contact| apart(contact.rows[0], contact.rows[1]) <= outer);
    if is_complete && is_sound {
        Ok(())
    } else {
        Err("a contact is missing, or is between cars that are apart")
    }
}

fn ellipsoid(direction: [f64; 3]) -> f64 {
    1.0 / (DVec3::from(direction) / DVec3::from(BODY)).mag()
}

/// Points up to 20 m above and below a spinning ellipsoid, in every direction.
pub fn terrain(cars: usize, engine: &Engine) -> Result<Pass, Box<dyn std::error::Error>> {
    let (field, random) =
        (Heightfield::from_fn(RESOLUTION, ellipsoid)?.with_engine(engine.clone()), &mut Random::new(1, 0));
    let mut place = |_| {
        (DVec3::from([0; 3].map(|_| random.between(-1.0, 1.0))).normalized(), random.between(-20.0, 20.0))
    };
    let places: Vec<(DVec3, f64)> = (0..cars).map(&mut place).collect();
    let local: Vec<[f64; 3]> = places
        .iter()
        .map(|&(direction, altitude)| (direction * (ellipsoid(direction.into()) + altitude)).into())
        .collect();
    let (mut points, mut grounds, mut ticks, mut digest) =
        (Vec::new(), Vec::new(), Vec::<Duration>::new(), Digest::default());
    for time in (0..TICKS).map(|tick| tick as f64 * TICK) {
        let pose = Pose::from_axis_angle([5e4 + 300.0 * time, 2e4, 0.0], [1.0, 2.0, 3.0], 1.0 + time)?;
        pose.points_to_world(engine, &local, &mut points);
        let start = Instant::now();
        field.under_points(&pose, &points, &mut grounds);
        ticks.push(start.elapsed());
    }
    let bound = 2.0 * BODY[0] / (RESOLUTION * RESOLUTION) as f64;
    if !grounds
        .iter()
        .zip(&places)
        .all(|(ground, &(_, altitude))| (f64::from(ground.altitude) - altitude).abs() <= bound)
    {
        return Err("an altitude is outside the error bound".into());
    }
    grounds.iter().for_each(|ground| digest.add(ground.altitude.to_bits().into()));
    Ok(Pass { ticks: ticks.split_off(WARM_UP_TICKS), digest: digest.value() })
}

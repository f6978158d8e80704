//! Contacts between the cars' boxes.

use std::collections::HashMap;

use trackspace::{Boxes, Contact, Contacts, Engine, Pose, RoadSection, Tracker};
use trackspace_core::internal::Digest;
use ultraviolet::DVec3;

use crate::internal::constants::TICK;
use crate::internal::stopwatch::{Checked, Pass, Stopwatch, for_each_tick};
use crate::internal::workload::Workload;

pub const HALF_SIZE: [f32; 3] = [2.25, 1.0, 0.6];
/// Metres of overlap or of gap within which either answer is right.
const TOLERANCE: f64 = 1e-3;

/// Each car's rotation on a tick: facing along the road.
pub fn rotations(workload: &Workload, tick: usize) -> Vec<[f32; 4]> {
    (0..workload.cars())
        .map(|car| facing_along(&workload.track.section(workload.truth(tick, car)[0])))
        .collect()
}

pub fn facing_along(road: &RoadSection) -> [f32; 4] {
    Pose::from_x_and_z([0.0; 3], road.forward, road.up).unwrap_or_default().rotation().map(|part| part as f32)
}

/// Times the search for contacts alone; the tracker's tick is the `resolve` scenario.
pub fn run(
    workload: &Workload,
    rotations: &[Vec<[f32; 4]>],
    engine: &Engine,
    mut watch: Stopwatch,
) -> Checked<Pass> {
    let mut tracker = Tracker::new(&workload.track, workload.cars()).with_engine(engine.clone());
    let (mut contacts, mut found, last) = (Contacts::new(), Vec::new(), workload.ticks.len() - 1);
    for_each_tick(&workload.ticks, |tick, positions| {
        tracker.update(positions, TICK)?;
        watch.tick(positions.len(), |watch| {
            let boxes = Boxes::new(positions, &rotations[tick], &[HALF_SIZE])?;
            let touching = contacts.between_cars(&tracker, &boxes)?;
            watch.end_stage("contacts");
            found.extend_from_slice(if tick == last { touching } else { &[] });
            Ok(())
        })
    })?;
    if watch.checks_the_end() {
        check_contacts(&workload.ticks[last], &rotations[last], &found)?;
    }
    let mut digest = Digest::default();
    add_contacts(&mut digest, &found);
    Ok(watch.finish(digest.value(), contacts))
}

pub fn add_contacts(digest: &mut Digest, contacts: &[Contact]) {
    for Contact { rows, depth, .. } in contacts {
        [rows[0] as u64, rows[1] as u64, depth.to_bits().into()]
            .into_iter()
            .for_each(|word| digest.add(word));
    }
}

/// Compares the contacts with those of a plain search: a hash grid, and all 15 separating axes in f64.
pub fn check_contacts(positions: &[[f64; 3]], rotations: &[[f32; 4]], found: &[Contact]) -> Checked {
    let axes: Vec<[DVec3; 3]> = rotations.iter().map(axes_of).collect();
    let depth = |[a, b]: [usize; 2]| {
        overlap(DVec3::from(positions[b]) - DVec3::from(positions[a]), [&axes[a], &axes[b]])
    };
    if let Some(Contact { rows, .. }) = found.iter().find(|contact| depth(contact.rows) < -TOLERANCE) {
        return Err(format!("the cars {rows:?} are apart, but have a contact").into());
    }
    let reach = 2.0 * DVec3::from(HALF_SIZE.map(f64::from)).mag();
    let cube = |position: [f64; 3]| position.map(|metres| (metres / (2.0 * reach)).floor() as i64);
    let mut cubes: HashMap<[i64; 3], Vec<usize>> = HashMap::new();
    for (car, &position) in positions.iter().enumerate() {
        let [x, y, z] = cube(position.map(|metres| metres - reach));
        let near =
            (0..8).filter_map(|corner| cubes.get(&[x + corner % 2, y + corner / 2 % 2, z + corner / 4]));
        for rows in near.flatten().map(|&other| [other, car]) {
            let is_near = (DVec3::from(positions[rows[0]]) - DVec3::from(position)).mag() <= reach;
            if is_near
                && found.binary_search_by_key(&rows, |contact| contact.rows).is_err()
                && depth(rows) > TOLERANCE
            {
                return Err(format!("the cars {rows:?} overlap, but have no contact").into());
            }
        }
        cubes.entry(cube(position)).or_default().push(car);
    }
    Ok(())
}

fn axes_of(rotation: &[f32; 4]) -> [DVec3; 3] {
    let [x, y, z, w] = rotation.map(f64::from);
    let vector = DVec3::new(x, y, z);
    [DVec3::unit_x(), DVec3::unit_y(), DVec3::unit_z()]
        .map(|axis| axis + vector.cross(vector.cross(axis) + axis * w) * 2.0)
}

/// The least overlap of two cars along any separating axis; negative if they are apart.
fn overlap(apart: DVec3, [first, second]: [&[DVec3; 3]; 2]) -> f64 {
    let crosses =
        first.iter().flat_map(|a| second.map(|b| a.cross(b))).filter(|cross| cross.mag_sq() > 1e-12);
    let along = |direction: DVec3| {
        let halves = first.iter().chain(second).zip(HALF_SIZE.into_iter().cycle());
        let radii: f64 = halves.map(|(axis, half)| axis.dot(direction).abs() * f64::from(half)).sum();
        (radii - apart.dot(direction).abs()) / direction.mag()
    };
    first.iter().chain(second).copied().chain(crosses).map(along).fold(f64::INFINITY, f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::internal::motion::Motion;
    use crate::internal::tracks::endurance;

    #[test]
    fn the_check_finds_a_missing_contact_and_a_false_one() {
        let workload = Workload::new(endurance(3000.0).unwrap(), Motion::Grid, 200, 1).unwrap();
        let (positions, rotations) = (&workload.ticks[0], &rotations(&workload, 0));
        let (mut tracker, mut contacts) = (Tracker::new(&workload.track, 200), Contacts::new());
        tracker.update(positions, TICK).unwrap();
        let boxes = Boxes::new(positions, rotations, &[HALF_SIZE]).unwrap();
        let found = contacts.between_cars(&tracker, &boxes).unwrap();
        let check =
            |positions, found| check_contacts(positions, rotations, found).map_err(|why| why.to_string());
        assert!(found.len() > 40 && check(positions, found).is_ok(), "{}", found.len());
        assert!(check(positions, &found[10..]).unwrap_err().contains("no contact"));
        let spread: Vec<[f64; 3]> = positions.iter().map(|position| position.map(|x| 1.5 * x)).collect();
        assert!(check(&spread, found).unwrap_err().contains("are apart"));
    }
}

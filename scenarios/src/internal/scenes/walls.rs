//! Contacts between the cars' boxes and the walls.

use trackspace::{Boxes, Contacts, EdgeContact, Engine, Tracker};
use trackspace_core::internal::Digest;

use super::collisions::{HALF_SIZE, rotations};
use crate::internal::constants::TICK;
use crate::internal::stopwatch::{Checked, Pass, Stopwatch, for_each_tick};
use crate::internal::workload::Workload;

/// One car in so many is this many metres into the right wall.
const TOUCHING: usize = 100;
const DEPTH: f64 = 0.3;
/// The metres from its own side to the edge that every other car keeps. They let it take the tightest bend.
const CLEARANCE: f64 = 0.2;

pub struct NearWalls {
    workload: Workload,
    rotations: Vec<Vec<[f32; 4]>>,
}

impl NearWalls {
    pub fn new(mut workload: Workload) -> Self {
        for tick in 0..workload.ticks.len() {
            for car in 0..workload.cars() {
                let [s, v, height] = workload.truth(tick, car);
                let road = workload.track.section(s);
                let v_at = |gap: f64| {
                    (1.0 - 2.0 * (f64::from(HALF_SIZE[1]) + gap) / (road.width_left + road.width_right))
                        .max(0.0)
                };
                let v = if car % TOUCHING == 0 {
                    v_at(-DEPTH)
                } else {
                    v.clamp(-v_at(CLEARANCE), v_at(CLEARANCE))
                };
                workload.ticks[tick][car] = road.at_v(v, height);
            }
        }
        Self {
            rotations: (0..workload.ticks.len()).map(|tick| rotations(&workload, tick)).collect(),
            workload,
        }
    }

    /// Times the search alone; the tracker's tick is the `resolve` scenario.
    pub fn run(&self, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
        let Self { workload, rotations } = self;
        let mut tracker = Tracker::new(&workload.track, workload.cars()).with_engine(engine.clone());
        let (mut contacts, mut found) = (Contacts::new(), Vec::<EdgeContact>::new());
        for_each_tick(&workload.ticks, |tick, positions| {
            tracker.update(positions, TICK)?;
            watch.tick(positions.len(), |watch| {
                let touching =
                    contacts.with_edges(&tracker, &Boxes::new(positions, &rotations[tick], &[HALF_SIZE])?)?;
                watch.end_stage("walls");
                touching.clone_into(&mut found);
                Ok(())
            })
        })?;
        if !workload.ambiguous {
            check(&found, workload.cars())?;
        }
        let mut digest = Digest::default();
        found
            .iter()
            .for_each(|contact| digest.add((contact.row as u64) << 32 | u64::from(contact.depth.to_bits())));
        Ok(watch.finish(digest.value(), contacts))
    }
}

/// A bend takes a box farther into its outer wall, by less than the clearance.
fn check(found: &[EdgeContact], cars: usize) -> Checked {
    if let Some(contact) = found.iter().find(|contact| {
        contact.row % TOUCHING != 0 || contact.is_left || (f64::from(contact.depth) - DEPTH).abs() > CLEARANCE
    }) {
        return Err(format!("this contact is wrong: {contact:?}").into());
    }
    let expected = cars.div_ceil(TOUCHING);
    if found.len() == expected {
        Ok(())
    } else {
        Err(format!("{expected} cars touch a wall, but {} were found", found.len()).into())
    }
}

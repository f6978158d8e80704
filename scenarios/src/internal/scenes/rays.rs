//! A ray down from each of every car's four wheels: what a suspension asks.

use trackspace::{Engine, Raycaster, Track};
use trackspace_core::internal::Digest;
use ultraviolet::DVec3;

use crate::internal::stopwatch::{Checked, Pass, Stopwatch};
use crate::internal::workload::Workload;

/// Metres: the length of a ray, the height of its origin, and the error that is allowed.
pub const RAY_LENGTH: f64 = 1.0;
const HEIGHT: f64 = 0.4;
const TOLERANCE: f64 = 1e-6;
/// Each wheel's metres ahead of the car, and its `v` to the right of it: 0.8 m on a road of 12.
const WHEELS: [[f64; 2]; 4] = [[1.4, -0.13], [1.4, 0.13], [-1.4, -0.13], [-1.4, 0.13]];

pub struct Wheels {
    pub track: Track,
    /// On each tick, the rays' origins and their directions.
    pub ticks: Vec<[Vec<[f64; 3]>; 2]>,
    /// A ray may meet another road first, or a gap.
    ambiguous: bool,
}

impl Wheels {
    pub fn new(workload: &Workload) -> Self {
        let ray = |[s, v, _]: [f64; 3], [ahead, aside]: [f64; 2]| {
            let [ground, origin] = [0.0, HEIGHT]
                .map(|height| workload.track.place(s + ahead, (v + aside).clamp(-0.99, 0.99), height));
            (origin, <[f64; 3]>::from((DVec3::from(ground) - DVec3::from(origin)) / HEIGHT))
        };
        let rays = |tick: usize| {
            let cars = (0..workload.cars()).map(|car| workload.truth(tick, car));
            let (origins, directions) = cars.flat_map(|car| WHEELS.map(|wheel| ray(car, wheel))).unzip();
            [origins, directions]
        };
        Self {
            track: workload.track.clone(),
            ticks: (0..workload.ticks.len()).map(rays).collect(),
            ambiguous: workload.ambiguous,
        }
    }

    pub fn run(&self, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
        let (caster, mut hits) = (Raycaster::new(&self.track).with_engine(engine.clone()), Vec::new());
        for [origins, directions] in &self.ticks {
            watch.stage("rays", origins.len() / WHEELS.len(), || {
                Ok(caster.cast(origins, directions, RAY_LENGTH, &mut hits)?)
            })?;
        }
        let mut digest = Digest::default();
        for (ray, hit) in hits.iter().enumerate() {
            let is_right =
                (hit.distance - HEIGHT).abs() <= TOLERANCE || self.ambiguous && hit.distance >= 0.0;
            if !is_right {
                return Err(format!("ray {ray} starts {HEIGHT} m above the road, but got {hit:?}").into());
            }
            digest.add(hit.distance.to_bits());
        }
        Ok(watch.finish(digest.value(), hits))
    }
}

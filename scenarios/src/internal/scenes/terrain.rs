//! Altitudes over a spinning body.

use trackspace::{Engine, Heightfield, Pose};
use trackspace_core::internal::{Digest, Random};
use ultraviolet::DVec3;

use crate::internal::constants::{SEED, TICK};
use crate::internal::stopwatch::{Checked, Pass, Stopwatch};

/// The half axes of the ellipsoid that is the terrain.
const BODY: [f64; 3] = [1000.0, 800.0, 600.0];
const RESOLUTION: usize = 128;

fn ellipsoid(direction: [f64; 3]) -> f64 {
    1.0 / (DVec3::from(direction) / DVec3::from(BODY)).mag()
}

pub fn body() -> Checked<Heightfield> {
    Ok(Heightfield::from_fn(RESOLUTION, ellipsoid)?)
}

/// Points up to 20 m above and below the body, in every direction, that turn with it.
pub struct Orbit {
    body: Heightfield,
    local: Vec<[f64; 3]>,
    altitudes: Vec<f64>,
    ticks: usize,
}

impl Orbit {
    pub fn new(body: Heightfield, points: usize, ticks: usize) -> Self {
        let mut random = Random::new(SEED, 0);
        let place = |_| -> ([f64; 3], f64) {
            let direction = DVec3::from([0; 3].map(|_| random.between(-1.0, 1.0))).normalized();
            let altitude = random.between(-20.0, 20.0);
            ((direction * (ellipsoid(direction.into()) + altitude)).into(), altitude)
        };
        let (local, altitudes) = (0..points).map(place).unzip();
        Self { body, local, altitudes, ticks }
    }

    pub fn run(&self, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
        let (body, mut points, mut grounds) = (self.body.clone().with_engine(engine.clone()), vec![], vec![]);
        let bound = 2.0 * BODY[0] / (RESOLUTION * RESOLUTION) as f64;
        for tick in 0..self.ticks {
            let time = tick as f64 * TICK;
            let pose = Pose::from_axis_angle([5e4 + 300.0 * time, 2e4, 0.0], [1.0, 2.0, 3.0], 1.0 + time)?;
            pose.points_to_world(engine, &self.local, &mut points);
            watch.stage("altitudes", points.len(), || {
                body.under_points(&pose, &points, &mut grounds);
                Ok(())
            })?;
            let mut errors =
                grounds.iter().zip(&self.altitudes).map(|(ground, truth)| f64::from(ground.altitude) - truth);
            if watch.checks(tick, self.ticks) && !errors.all(|error| error.abs() <= bound) {
                return Err(format!("an altitude on tick {tick} is outside the error bound").into());
            }
        }
        let mut digest = Digest::default();
        grounds.iter().for_each(|ground| digest.add(ground.altitude.to_bits().into()));
        Ok(watch.finish(digest.value(), grounds))
    }
}

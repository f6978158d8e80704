//! The road ahead of every car, in the car's own frame: what a bot or a learning agent observes.

use trackspace::{Engine, Fixes, LookAhead};
use trackspace_core::internal::{AxesConversion, Digest};
use ultraviolet::DVec3;

use super::placing::time_placer;
use crate::internal::stopwatch::{Checked, Pass, Stopwatch};
use crate::internal::workload::Workload;

/// Metres ahead.
const DISTANCES: [f64; 8] = [5.0, 10.0, 20.0, 40.0, 70.0, 100.0, 150.0, 200.0];
/// Metres within which a point is right.
const TOLERANCE: f64 = 1e-3;

pub struct Observers {
    workload: Workload,
    /// On each tick, the cars' headings and their up vectors.
    frames: Vec<[Vec<[f32; 3]>; 2]>,
}

impl Observers {
    pub fn new(workload: Workload) -> Self {
        let frames = |tick: usize| -> [Vec<[f32; 3]>; 2] {
            let roads = (0..workload.cars()).map(|car| workload.track.section(workload.truth(tick, car)[0]));
            let to_f32 = |vector: [f64; 3]| vector.map(|part| part as f32);
            let (headings, ups) = roads.map(|road| (to_f32(road.forward), to_f32(road.up))).unzip();
            [headings, ups]
        };
        Self { frames: (0..workload.ticks.len()).map(frames).collect(), workload }
    }

    pub fn run(&self, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
        let mut samples = Vec::new();
        let fixes =
            time_placer(&self.workload, engine, (&mut watch, "look-ahead"), |tick, placer, fixes| {
                let [headings, ups] = &self.frames[tick];
                Ok(placer.look_ahead(fixes, headings, Some(ups.into()), &DISTANCES, &mut samples)?)
            })?;
        if watch.checks_the_end() {
            self.check(&fixes, &samples)?;
        }
        let mut digest = Digest::default();
        for sample in &samples {
            let points = [sample.centre, sample.left_edge, sample.right_edge];
            points.as_flattened().iter().for_each(|part| digest.add(part.to_bits().into()));
            digest.add(sample.curvature.to_bits().into());
        }
        Ok(watch.finish(digest.value(), samples))
    }

    /// Compares the last tick's samples on the main road with the track's own sections, in f64.
    fn check(&self, fixes: &Fixes, samples: &[LookAhead]) -> Checked {
        let (workload, last) = (&self.workload, self.frames.len() - 1);
        let to_f64 = |vector: [f32; 3]| DVec3::from(vector.map(f64::from));
        for (car, fix) in fixes.iter().enumerate().filter(|(_, fix)| fix.route == 0) {
            let axes = workload.track.axes();
            let [forward, up] =
                self.frames[last].each_ref().map(|all| axes.to_internal(to_f64(all[car]).into()));
            let (left, origin) = (up.cross(forward), axes.to_internal(workload.ticks[last][car]));
            for (sample, metres) in samples[car * DISTANCES.len()..].iter().zip(DISTANCES) {
                let road = workload.track.section(fix.s + metres);
                let is_right = |found: [f32; 3], truth: [f64; 3]| {
                    let local = [forward, left, up].map(|axis| (axes.to_internal(truth) - origin).dot(axis));
                    (to_f64(found) - DVec3::from(local)).mag() <= TOLERANCE
                };
                if !(is_right(sample.centre, road.centre)
                    && is_right(sample.left_edge, road.left_edge)
                    && is_right(sample.right_edge, road.right_edge))
                {
                    return Err(format!("the road {metres} m ahead of car {car} is not {sample:?}").into());
                }
            }
        }
        Ok(())
    }
}

//! The outline, scans, ray casts and wall contacts.

mod batches;
pub mod brute_force;
mod contacts;
mod outline;
mod rays;
mod scans;
mod scans_in_3d;

use std::f64::consts::TAU;

use trackspace::{CentrePoint, Engine, Hint, Pose, Simd, Track, TrackBuilder, Tracker};
use trackspace_core::internal::Random;
use ultraviolet::DVec3;

use crate::shapes::*;

pub const CAR: [f32; 3] = [2.0, 1.0, 0.5];

/// Every SIMD level on one thread, and the widest on three.
fn engines() -> impl Iterator<Item = Engine> {
    let levels = Simd::available().map(|level| Engine::single_threaded().with_simd(level).unwrap());
    levels.chain([Engine::new().with_threads(3).unwrap()])
}

/// Cars that have had their first fix.
pub struct Field {
    pub tracker: Tracker,
    pub positions: Vec<Point>,
    pub headings: Vec<Point>,
    pub rotations: Vec<[f32; 4]>,
}

impl Field {
    /// Each car's route, and its `s`, `v` and radians to the left of the driving direction.
    pub fn new(track: &Track, cars: impl IntoIterator<Item = (usize, Point)>) -> Self {
        let (mut positions, mut headings, mut rotations, mut hints) = (vec![], vec![], vec![], vec![]);
        for (route, [s, v, turn]) in cars {
            let road = track.section_on(route, s).unwrap();
            let heading =
                (DVec3::from(road.forward) * turn.cos() - DVec3::from(road.right) * turn.sin()).into();
            positions.push(road.at_v(v, 0.03 * (road.width_left + road.width_right)));
            headings.push(heading);
            rotations.push(
                Pose::from_x_and_z([0.0; 3], heading, road.up).unwrap().rotation().map(|part| part as f32),
            );
            hints.push(Hint::none().s(s).route(route));
        }
        let mut tracker = Tracker::new(track, positions.len());
        hints.into_iter().enumerate().for_each(|(row, hint)| tracker.reset(row, hint).unwrap());
        tracker.update(&positions, TICK).unwrap();
        Self { tracker, positions, headings, rotations }
    }

    /// On all routes, with `v` up to this size. Every other car faces along the road, and the rest any way.
    pub fn strewn(track: &Track, count: usize, most_v: f64, seed: u64) -> Self {
        let random = &mut Random::new(seed, 0);
        let car = |car: usize| {
            let route = random.below(2) * random.below(track.routes().len());
            let ends = track.routes()[route].fork().zip(track.routes()[route].join());
            let [from, to] = ends.map_or([0.0, track.length()], |(fork, join)| [fork.s, join.s]);
            let s = random.between(from, if to < from { to + track.length() } else { to });
            (route, [s, random.between(-most_v, most_v), random.between(-3.2, 3.2) * [0.02, 1.0][car % 2]])
        };
        Self::new(track, (0..count).map(car))
    }
}

/// A flat circuit that may cross and fold itself, with uneven widths and gates, and a branch.
fn tangle(seed: u64) -> Track {
    let random = &mut Random::new(seed, 1);
    let waves: Vec<Point> = (2..6)
        .map(|k| [f64::from(k), random.between(0.0, 110.0 / f64::from(k)), random.between(0.0, TAU)])
        .collect();
    let (step, shift) = (random.between(0.004, 0.05), [0.0, 5e6][random.below(2)]);
    let on_curve = |angle: f64| -> DVec3 {
        let wobble = waves.iter().map(|&[k, size, phase]| {
            DVec3::from(on_circle(size, phase + angle * k * (1.0 - 2.0 * (k % 2.0))))
        });
        DVec3::from(on_circle(100.0, angle)) + wobble.sum::<DVec3>() + DVec3::new(shift, -shift, 0.0)
    };
    let angles = std::iter::successors(Some(0.0), |angle| Some(angle + step * random.between(0.5, 1.5)));
    let point = |angle: f64| {
        CentrePoint::with_sides(on_curve(angle).into(), 5.0 + (7.0 * angle).sin(), 4.0 + (11.0 * angle).cos())
    };
    let road = TrackBuilder::from_centreline(angles.take_while(|&angle| angle < TAU - step / 2.0).map(point))
        .closed(true);
    let (from, to) = (on_curve(1.0), on_curve(2.5));
    road.branch(branch(fractions(20).map(|t| (from + (to - from) * t).into()), 6.0)).build().unwrap()
}

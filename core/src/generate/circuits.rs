//! The two simple shapes: an oval and a figure eight.

use std::f64::consts::{PI, TAU};

use ultraviolet::DVec3;

use super::sketch::{Sketch, Stroke, direction};
use crate::support::random::Random;

/// Shorter laps are scale models of one this long.
const SMALLEST: f64 = 400.0;

/// Anticlockwise, with the start line in the middle of a straight.
pub fn oval(length: f64, random: &mut Random) -> Sketch {
    let length = length.max(SMALLEST);
    let radius = length * random.between(0.45, 0.65) / TAU;
    let half_straight = (length - TAU * radius) / 4.0;
    let banking = random.between(9.0, 24.0).to_radians();
    let mut sketch = Sketch::default();
    sketch.strokes.push(Stroke::level(DVec3::zero()));
    sketch.arc(DVec3::new(half_straight, 0.0, 0.0), 0.0, PI, radius, banking);
    sketch.arc(DVec3::new(-half_straight, 2.0 * radius, 0.0), PI, PI, radius, banking);
    sketch
}

/// Two circles of different sizes, joined by tangents that cross at the origin. The lap starts
/// at the first circle, so that a car on the start line is on only one stretch.
pub fn figure8(length: f64, random: &mut Random) -> Sketch {
    let half_angle = random.between(35.0, 50.0).to_radians();
    let sweep = PI + 2.0 * half_angle;
    let tangent_per_radius = 1.0 / libm::tan(half_angle);
    let radii = length.max(SMALLEST) / (sweep + 2.0 * tangent_per_radius);
    let first = radii * random.between(0.42, 0.58);
    let banking = random.between(3.0, 10.0).to_radians();
    let mut sketch = Sketch::default();
    for (heading, angle, radius) in [(half_angle, -sweep, first), (PI - half_angle, sweep, radii - first)] {
        sketch.arc(direction(heading) * (radius * tangent_per_radius), heading, angle, radius, banking);
    }
    sketch
}

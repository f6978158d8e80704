//! A densely drawn closed curve, which is then cut into equal segments and scaled to an exact length.

use std::f64::consts::{FRAC_PI_2, TAU};

use ultraviolet::DVec3;

use crate::description::AxesConversion;
use crate::support::math::{UP, ease, lerp, turn_about, unit_or_zero};
use crate::support::polyline::{distances, forwards};
use crate::{Axes, CentrePoint};

pub const WIDTH: f64 = 12.0;
const SPACING: f64 = 2.0;
/// Metres between the points of a curved piece of the sketch.
const DRAWING_STEP: f64 = 0.25;
/// Sketches leave room for a full-width road down to this scale.
const FULL_SIZE_SCALE: f64 = 0.75;

/// A point of the curve.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub position: DVec3,
    /// Roughly the road's up vector, before banking.
    pub up: DVec3,
    /// Radians; positive raises the left edge.
    pub banking: f64,
}

impl Stroke {
    pub fn level(position: DVec3) -> Self {
        Self { position, up: UP, banking: 0.0 }
    }

    pub fn banked(self, banking: f64) -> Self {
        Self { banking, ..self }
    }
}

/// The horizontal unit vector at an angle from the x axis.
pub fn direction(angle: f64) -> DVec3 {
    let (sin, cos) = libm::sincos(angle);
    DVec3::new(cos, sin, 0.0)
}

/// A sine wave of height along the lap.
pub struct Hills {
    pub height: f64,
    /// A whole number, so that the lap closes.
    pub per_lap: f64,
    /// In waves.
    pub phase: f64,
}

#[derive(Default)]
pub struct Sketch {
    pub strokes: Vec<Stroke>,
    pub hills: Vec<Hills>,
}

impl Sketch {
    /// Draws a piece of about this length from 0 to 1. Straight lines join the pieces.
    pub fn draw(&mut self, length: f64, piece: impl Fn(f64) -> Stroke) {
        let steps = (length / DRAWING_STEP).ceil().clamp(1.0, 20_000.0) as usize;
        self.strokes.extend((0..=steps).map(|step| piece(step as f64 / steps as f64)));
    }

    /// Draws a level arc from a point and heading; a positive angle turns left. The banking rises to its
    /// full value over the first quarter and falls over the last. Gives the end point.
    pub fn arc(&mut self, start: DVec3, heading: f64, angle: f64, radius: f64, banking: f64) -> DVec3 {
        let inward = angle.signum() * FRAC_PI_2;
        let centre = start + direction(heading + inward) * radius;
        let at = |t: f64| centre - direction(heading + inward + angle * t) * radius;
        let roll = |t: f64| -angle.signum() * banking * ease(4.0 * t.min(1.0 - t));
        self.draw(angle.abs() * radius, |t| Stroke::level(at(t)).banked(roll(t)));
        at(1.0)
    }

    /// Draws the arc at the middle point, with a smaller radius if the sides are too short for the one wanted. `banking`
    /// is given its angle and its radius.
    pub fn round_corner(
        &mut self,
        [before, here, after]: [DVec3; 3],
        radius: f64,
        banking: impl FnOnce(f64, f64) -> f64,
    ) {
        let (arriving, leaving) = (here - before, after - here);
        let angle = turn_about(UP, arriving, leaving);
        let tangent_per_radius = libm::tan(angle.abs() / 2.0);
        let radius = radius.min(0.49 * arriving.mag().min(leaving.mag()) / tangent_per_radius);
        let start = here - unit_or_zero(arriving) * (radius * tangent_per_radius);
        self.arc(start, libm::atan2(arriving.y, arriving.x), angle, radius, banking(angle, radius));
    }

    fn hills_at(&self, fraction: f64) -> f64 {
        self.hills
            .iter()
            .map(|hill| hill.height * libm::sin(TAU * (hill.per_lap * fraction + hill.phase)))
            .sum()
    }

    /// The result is `enlargement` times a track of this length.
    pub fn finish(self, length: f64, enlargement: f64, axes: Axes) -> Vec<CentrePoint> {
        let positions: Vec<DVec3> = self.strokes.iter().map(|stroke| stroke.position).collect();
        let along = distances(&positions, true);
        let drawn = along[along.len() - 1];
        let size = (length / drawn / FULL_SIZE_SCALE).min(1.0);
        let count = (length / (SPACING * size)).round() as usize;
        let mut index = 0;
        let sample = |gate: usize| {
            let fraction = gate as f64 / count as f64;
            while along[index + 1] <= fraction * drawn {
                index += 1;
            }
            let (from, to) = (self.strokes[index], self.strokes[(index + 1) % positions.len()]);
            let t = (fraction * drawn - along[index]) / (along[index + 1] - along[index]);
            let position = lerp(from.position, to.position, t) + UP * self.hills_at(fraction);
            Stroke { position, up: lerp(from.up, to.up, t), banking: lerp(from.banking, to.banking, t) }
        };
        let samples: Vec<Stroke> = (0..count).map(sample).collect();
        let centres: Vec<DVec3> = samples.iter().map(|stroke| stroke.position).collect();
        let scale = length / distances(&centres, true)[count];
        let point = |(stroke, forward): (&Stroke, DVec3)| {
            let right = unit_or_zero(forward.cross(stroke.up));
            let (sin, cos) = libm::sincos(stroke.banking);
            let up = right.cross(forward) * cos + right * sin;
            CentrePoint::new(axes.to_world(stroke.position * scale * enlargement), WIDTH * size * enlargement)
                .with_up(axes.to_world(up))
        };
        samples.iter().zip(forwards(&centres, true)).map(point).collect()
    }
}

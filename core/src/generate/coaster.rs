//! A stunt circuit: a regular polygon with one feature on each side and a wall ride at each corner.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use ultraviolet::DVec3;

use super::sketch::{Sketch, Stroke, direction};
use crate::support::math::{UP, ease};
use crate::support::random::Random;

/// Metres of one side, and of the arc that follows it.
const SIDE: f64 = 520.0;
const CORNER: f64 = 300.0;
/// About how long the road along a side and its corner is.
const ROAD_PER_SIDE: f64 = 1_000.0;
/// Metres of level road at each end of a side.
const RUN_UP: f64 = 60.0;

/// Each draws along the x axis, from `RUN_UP` to `SIDE - RUN_UP`.
const FEATURES: [fn(&mut Sketch, &mut Random); 4] = [vertical_loop, corkscrew, stacked_decks, camelback];

pub fn sketch(length: f64, random: &mut Random) -> Sketch {
    let sides = ((length / ROAD_PER_SIDE).round() as usize).max(3);
    let turn = TAU / sides as f64;
    let mut sketch = Sketch::default();
    let mut start = DVec3::zero();
    for side in 0..sides {
        let heading = side as f64 * turn;
        let (forward, left) = (direction(heading), direction(heading + FRAC_PI_2));
        let turned = |local: DVec3| forward * local.x + left * local.y + UP * local.z;
        let mut feature = Sketch::default();
        feature.strokes.push(Stroke::level(DVec3::zero()));
        FEATURES[if side < FEATURES.len() { side } else { random.below(FEATURES.len()) }](
            &mut feature,
            random,
        );
        sketch.strokes.extend(feature.strokes.into_iter().map(|stroke| Stroke {
            position: start + turned(stroke.position),
            up: turned(stroke.up),
            ..stroke
        }));
        let banking = if side % 2 == 0 { FRAC_PI_2 } else { random.between(0.3, 1.0) };
        start = sketch.arc(start + forward * SIDE, heading, turn, CORNER / turn, banking);
    }
    sketch
}

/// The road steps aside before the loop and back after it, so that its entry and exit pass each other.
fn vertical_loop(sketch: &mut Sketch, random: &mut Random) {
    const ASIDE: f64 = 11.0;
    let (radius, approach) = (random.between(22.0, 32.0), SIDE / 2.0 - RUN_UP);
    sketch.draw(approach, |t| Stroke::level(DVec3::new(RUN_UP + approach * t, -ASIDE * ease(t), 0.0)));
    sketch.draw(TAU * radius, |t| {
        let (sin, cos) = libm::sincos(TAU * t);
        let position =
            DVec3::new(SIDE / 2.0 + radius * sin, ASIDE * (2.0 * ease(t) - 1.0), radius * (1.0 - cos));
        Stroke { position, up: DVec3::new(-sin, 0.0, cos), banking: 0.0 }
    });
    sketch
        .draw(approach, |t| Stroke::level(DVec3::new(SIDE / 2.0 + approach * t, ASIDE * ease(1.0 - t), 0.0)));
}

fn corkscrew(sketch: &mut Sketch, random: &mut Random) {
    let (radius, length) = (random.between(9.0, 14.0), random.between(240.0, 340.0));
    let hand = if random.below(2) == 0 { 1.0 } else { -1.0 };
    sketch.draw(length, |t| {
        let (sin, cos) = libm::sincos(hand * TAU * ease(t));
        let position = DVec3::new(RUN_UP + length * t, radius * sin, radius * (1.0 - cos));
        Stroke { position, up: DVec3::new(0.0, -sin, cos), banking: 0.0 }
    });
}

/// Two turns of a helix on the outside of the circuit, then a ramp back down.
fn stacked_decks(sketch: &mut Sketch, random: &mut Random) {
    let (radius, top, ramp) = (random.between(38.0, 50.0), random.between(18.0, 24.0), SIDE - 2.0 * RUN_UP);
    sketch.draw(2.0 * TAU * radius, |t| {
        let (sin, cos) = libm::sincos(2.0 * TAU * t);
        Stroke::level(DVec3::new(RUN_UP + radius * sin, radius * (cos - 1.0), top * ease(t)))
    });
    sketch.draw(ramp, |t| Stroke::level(DVec3::new(RUN_UP + ramp * t, 0.0, top * ease(1.0 - t))));
}

fn camelback(sketch: &mut Sketch, random: &mut Random) {
    let (height, length) = (random.between(6.0, 14.0), SIDE - 2.0 * RUN_UP);
    sketch.draw(length, |t| {
        let rise = libm::sin(2.0 * PI * t);
        Stroke::level(DVec3::new(RUN_UP + length * t, 0.0, height * rise * rise))
    });
}

//! A long road circuit: sections laid around a ring as a polygon, whose corners are then rounded.

use std::f64::consts::{PI, TAU};

use ultraviolet::DVec3;

use super::sketch::{Hills, Sketch, Stroke, direction};
use crate::support::random::Random;

/// Metres of the ring that one section takes.
const SECTION: f64 = 750.0;
/// About how long the road through a section is.
const ROAD_PER_SECTION: f64 = 950.0;
const FEWEST_SECTIONS: usize = 4;

/// A corner in a section: metres along the ring, metres outward from it, and the radius wanted.
type Corner = [f64; 3];

pub fn sketch(length: f64, random: &mut Random) -> Sketch {
    let sections = ((length / ROAD_PER_SECTION).round() as usize).max(FEWEST_SECTIONS);
    let ring = sections as f64 * SECTION / TAU;
    // A slow wave in the ring keeps the outline of a long lap from being a circle.
    let (lobes, phase) = ((2 + random.below(3)) as f64, random.between(0.0, TAU));
    let mut corners: Vec<(DVec3, f64)> = Vec::new();
    for section in 0..sections {
        // Every lap starts on a straight and has each kind of section.
        let kind = if section < FEWEST_SECTIONS { section } else { random.below(FEWEST_SECTIONS) };
        corners.extend(section_corners(kind, random).into_iter().map(|[along, outward, radius]| {
            let angle = (section as f64 * SECTION + along) / ring;
            let base = ring * (1.0 + 0.06 * libm::sin(lobes * angle + phase));
            (direction(angle) * (base + outward), radius)
        }));
    }
    let mut sketch = Sketch::default();
    sketch.strokes.push(Stroke::level((corners[0].0 + corners[1].0) / 2.0));
    for index in 1..=corners.len() {
        let [before, here, after] = [index - 1, index, index + 1].map(|index| corners[index % corners.len()]);
        // Short arcs bank less, so that the road never twists abruptly.
        sketch.round_corner([before.0, here.0, after.0], here.1, |angle, radius| {
            random.between(2.0, 12.0).to_radians() * (angle.abs() * radius / (60.0 * PI)).min(1.0)
        });
    }
    let drawn = sections as f64 * ROAD_PER_SECTION;
    for (wavelength, slope) in [(9_000.0, 0.03), (2_300.0, 0.03), (700.0, 0.02)] {
        let per_lap = (drawn / wavelength * random.between(0.8, 1.2)).ceil();
        sketch.hills.push(Hills {
            height: slope * drawn / per_lap / TAU,
            per_lap,
            phase: random.between(0.0, 1.0),
        });
    }
    sketch
}

fn section_corners(kind: usize, random: &mut Random) -> Vec<Corner> {
    let mut between = |low: f64, high: f64| random.between(low, high);
    match kind {
        // A straight.
        0 => vec![[40.0, between(0.0, 60.0), 250.0], [SECTION - 40.0, between(0.0, 60.0), 250.0]],
        // A hairpin at the end of two parallel legs.
        1 => {
            let (start, apart, depth) = (between(250.0, 400.0), between(44.0, 70.0), between(220.0, 380.0));
            let (entry, exit) = (between(40.0, 90.0), between(40.0, 90.0));
            vec![
                [start, 0.0, entry],
                [start, depth, 30.0],
                [start + apart, depth, 30.0],
                [start + apart, 0.0, exit],
            ]
        }
        // Esses.
        2 => (0..4)
            .map(|bend| {
                let side = if bend % 2 == 0 { 1.0 } else { -1.0 };
                [110.0 + 175.0 * f64::from(bend), side * between(25.0, 60.0), between(60.0, 160.0)]
            })
            .collect(),
        // A fast sweep.
        _ => vec![
            [80.0, 0.0, 300.0],
            [between(300.0, 450.0), between(120.0, 260.0), between(150.0, 400.0)],
            [SECTION - 80.0, 0.0, 300.0],
        ],
    }
}

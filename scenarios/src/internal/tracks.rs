//! The tracks of the scenarios. A change to one needs a new version of each scenario that uses it.

use std::f64::consts::{FRAC_PI_2, TAU};

use trackspace::{CentrePoint, Gate, Generator, Track, TrackBuilder, TrackError, TrackKind};
use trackspace_core::internal::{Random, unit_or_zero};
use ultraviolet::DVec3;

use super::constants::SEED;

/// Metres from which a track has room for its features at their real size.
pub const FULL_SIZE: f64 = 2000.0;

/// Metres: a full-size circuit, and its model at F1TENTH's scale, with that series' width and spacing of gates.
pub const CIRCUIT_LENGTH: f64 = 5800.0;
pub const MODEL_LENGTH: f64 = CIRCUIT_LENGTH / MODEL_SCALE;
const MODEL_SCALE: f64 = 13.0;
const MODEL_WIDTH: f64 = 2.2;
const MODEL_SPACING: f64 = 5.0 / MODEL_SCALE;

/// The radius of a loop or a deck, and the metres from one to the next.
const COIL_RADIUS: f64 = 25.0;
const COIL_PITCH: f64 = 16.0;
/// On a smaller ring, neighbouring turns would meet on its inside.
const LEAST_RING_RADIUS: f64 = 200.0;
/// Metres. Drawn evenly on a log scale they average 2 m, so the gate table is as large as the standard one.
const UNEVEN_SEGMENTS: [f64; 2] = [0.02, 13.0];

pub fn endurance(length: f64) -> Result<Track, TrackError> {
    Generator::new(TrackKind::Endurance).length(length).seed(SEED).build()
}

/// A flat, wide scale model of the endurance road. Its inner edges fold in the hairpins, as F1TENTH's do.
pub fn model_circuit(length: f64) -> Result<Track, TrackError> {
    let (road, gates) = (endurance(length * MODEL_SCALE)?, ((length / MODEL_SPACING) as usize).max(64));
    let point = |gate: usize| {
        let [x, y, _] = road.place(road.length() * gate as f64 / gates as f64, 0.0, 0.0);
        CentrePoint::new([x / MODEL_SCALE, y / MODEL_SCALE, 0.0], MODEL_WIDTH)
    };
    TrackBuilder::from_centreline((0..gates).map(point)).closed(true).build()
}

/// A road with no straight or lone metre: a coil wound round an upright ring. It makes vertical loops where the
/// ring runs level, stacked decks where it climbs or falls, and twists from one to the other between.
pub fn decks(length: f64) -> Result<Track, TrackError> {
    let turn = TAU * COIL_RADIUS;
    let ring = (length / libm::hypot(turn, COIL_PITCH) * COIL_PITCH).max(TAU * LEAST_RING_RADIUS);
    let (turns, gates) = (((length * length - ring * ring).sqrt() / turn).round(), (length / 2.0) as usize);
    let point = |gate: usize| {
        let fraction = gate as f64 / gates as f64;
        let ((rise, run), (sin, cos)) = (libm::sincos(TAU * fraction), libm::sincos(TAU * turns * fraction));
        let (axis, outward) = (DVec3::new(run, 0.0, rise), DVec3::new(rise, 0.0, -run));
        let spoke = outward * cos + DVec3::unit_y() * sin;
        let (deck, looped) = libm::sincos(FRAC_PI_2 * rise);
        (outward * (ring / TAU) + spoke * COIL_RADIUS, axis * deck - spoke * looped)
    };
    let points: Vec<(DVec3, DVec3)> = (0..gates).map(point).collect();
    let centre = |(gate, &(position, up)): (usize, &(DVec3, DVec3))| {
        let forward = unit_or_zero(points[(gate + 1) % gates].0 - points[(gate + gates - 1) % gates].0);
        CentrePoint::new(position.into(), 12.0).with_up((up - forward * up.dot(forward)).into())
    };
    TrackBuilder::from_centreline(points.iter().enumerate().map(centre)).closed(true).build()
}

/// The endurance road, with each segment's length drawn afresh.
pub fn uneven(length: f64) -> Result<Track, TrackError> {
    let (road, mut random) = (endurance(length)?, Random::new(SEED, 0));
    let [least, most] = UNEVEN_SEGMENTS.map(libm::log);
    let places = std::iter::successors(Some(0.0), |s| Some(s + libm::exp(random.between(least, most))));
    let gate = |s: f64| {
        let section = road.section(s);
        Gate::new(section.left_edge, section.right_edge).with_up(section.up)
    };
    let gates = places.take_while(|&s| s < road.length() - UNEVEN_SEGMENTS[0]).map(gate);
    TrackBuilder::from_gates(gates).closed(true).build()
}

#[cfg(test)]
mod tests {
    use trackspace::Locator;

    use super::*;

    #[test]
    fn the_decks_turn_over_and_lie_above_each_other() {
        let track = decks(20_000.0).unwrap();
        assert!(track.warnings().is_empty() && (track.length() / 20_000.0 - 1.0).abs() < 0.01);
        assert!(track.gates(0).any(|gate| gate.up.unwrap()[2] < -0.99));
        let [x, y, _] = track.place(5000.0, 0.0, 0.0);
        assert!(Locator::new(&track).stretches_in_plan([x, y]).len() >= 5);
    }

    #[test]
    fn uneven_segments_span_their_range_and_average_two_metres() {
        let track = uneven(20_000.0).unwrap();
        let centres: Vec<DVec3> = track.gates(0).map(|gate| gate.centre.unwrap().into()).collect();
        let lengths = || centres.windows(2).map(|pair| (pair[1] - pair[0]).mag());
        assert!(lengths().any(|metres| metres < 0.025) && lengths().any(|metres| metres > 12.0));
        assert!((track.length() / track.segments() as f64 - 2.0).abs() < 0.1, "{:?}", track.warnings());
    }
}

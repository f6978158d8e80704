//! The circuit that an outing laps, and its start line.

use trackspace_core::internal::{distances, lerp, nearest_fraction, plan, unit_or_zero};
use ultraviolet::DVec3;

use super::average::average;
use super::laps::{Lap, laps_by_gate, merit, neatness};
use super::path::Path;

/// The gates that are tried when a circuit is wanted, and when it is only suspected.
const GATES: usize = 64;
const GATES_FOR_A_GUESS: usize = 12;
/// How far laps may lie apart, in units of the grain, and what a find counts for. The second is for poor receivers.
const REACHES: [(f64, f64); 2] = [(1.5, 1.0), (4.0, 0.8)];
/// A stretch that comes again higher or lower by over this share of the grain is another deck.
const SAME_DECK: f64 = 0.2;
/// Grains between the place where the outing joins the circuit and the start line, if there is room.
const RUN_UP: f64 = 10.0;

pub struct Circuit {
    /// The first is on the start line.
    pub points: Vec<DVec3>,
    pub laps: usize,
    /// Whether the start line is one of those that were offered.
    pub has_own_line: bool,
}

/// The size of what is mere detail: a road's width, or less on a very small circuit.
fn grain(points: &[DVec3], width: f64) -> f64 {
    let corner = |pick: fn(DVec3, DVec3) -> DVec3| points.iter().copied().reduce(pick).unwrap_or_default();
    let extent = plan(corner(DVec3::max_by_component) - corner(DVec3::min_by_component)).mag();
    width.min(extent / 15.0)
}

fn even_path(points: &[DVec3], times: &[f64], grain: f64) -> Option<Path> {
    let path = (grain > 1e-6 && grain.is_finite()).then(|| Path::new(points, times, grain / 3.0));
    path.filter(|path| path.points.len() > 12 && path.along[path.along.len() - 1].is_finite())
}

/// The length of a lap, if most of a line is driven more than once.
pub fn repeated_lap(points: &[DVec3], times: &[f64], width: f64) -> Option<f64> {
    let grain = grain(points, width);
    let path = even_path(points, times, grain)?;
    let is_level = |lap: &Lap| {
        lap.end.time > lap.start.time || (lap.end.point.z - lap.start.point.z).abs() < SAME_DECK * grain
    };
    let found: Vec<Vec<Lap>> =
        laps_by_gate(&path, GATES_FOR_A_GUESS, grain).filter(|laps| laps.iter().any(is_level)).collect();
    let best = found.iter().max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
    (2 * found.len() >= GATES_FOR_A_GUESS).then(|| best[0].length())
}

/// `lines` are candidates for the start line, the best first: its two ends, or a point on it and one after it.
pub fn find_circuit(points: &[DVec3], times: &[f64], lines: &[[DVec3; 2]], width: f64) -> Option<Circuit> {
    let grain = grain(points, width);
    let path = even_path(points, times, grain)?;
    let tries = REACHES.into_iter().flat_map(|(reach, worth)| {
        let reach = reach * grain;
        laps_by_gate(&path, GATES, reach)
            .map(move |laps| (worth * merit(&laps) * neatness(&laps, reach), laps, reach))
    });
    let (_, laps, reach) = tries.filter(|(merit, ..)| *merit > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let ring = Ring::new(average(&path, &laps, grain / 3.0, reach));
    let own_line = lines.iter().find_map(|&line| ring.crossed_by(line, 2.0 * reach));
    let start = own_line.or_else(|| ring.after_joining(&path, grain)).unwrap_or(0.0);
    Some(Circuit { points: ring.starting_at(start)?, laps: laps.len(), has_own_line: own_line.is_some() })
}

struct Ring {
    points: Vec<DVec3>,
    /// Ends with the whole length.
    along: Vec<f64>,
}

/// The nearest place on a ring.
struct Nearest {
    along: f64,
    distance: f64,
    heading: DVec3,
}

impl Ring {
    fn new(points: Vec<DVec3>) -> Self {
        Self { along: distances(&points, true), points }
    }

    fn length(&self) -> f64 {
        self.along[self.points.len()]
    }

    fn step(&self, index: usize) -> [DVec3; 2] {
        [self.points[index], self.points[(index + 1) % self.points.len()]]
    }

    fn nearest(&self, point: DVec3) -> Option<Nearest> {
        let on_step = |index: usize| {
            let [from, to] = self.step(index).map(plan);
            let t = nearest_fraction(from, to, plan(point));
            (index, t, (lerp(from, to, t) - plan(point)).mag_sq())
        };
        let (index, t, squared) = (0..self.points.len()).map(on_step).min_by(|a, b| a.2.total_cmp(&b.2))?;
        let ([from, to], along) = (self.step(index), lerp(self.along[index], self.along[index + 1], t));
        Some(Nearest { along, distance: squared.sqrt(), heading: unit_or_zero(plan(to - from)) })
    }

    fn crossed_by(&self, [first, second]: [DVec3; 2], reach: f64) -> Option<f64> {
        let middle = self.nearest((first + second) / 2.0)?;
        let is_across = unit_or_zero(plan(second - first)).dot(middle.heading).abs() < 0.7;
        let place = if is_across { middle } else { self.nearest(first)? };
        (place.distance <= reach).then_some(place.along)
    }

    /// A start line that gives the outing as many whole laps as it can have, each with a flying start.
    fn after_joining(&self, path: &Path, grain: f64) -> Option<f64> {
        let on_ring = |index: usize| {
            let place = self.nearest(path.points[index]).filter(|place| place.distance < grain / 2.0)?;
            (path.heading(path.along[index], grain).dot(place.heading) > 0.8).then_some(place.along)
        };
        // The search is bounded, in case a long drive to the circuit was recorded too.
        let stride = (path.points.len() * self.points.len()).div_ceil(100_000_000);
        let mut places = (0..path.points.len()).step_by(stride).filter_map(on_ring);
        let (joins, leaves) = (places.next()?, places.next_back()?);
        Some(joins + ((leaves - joins).rem_euclid(self.length()) / 2.0).min(RUN_UP * grain))
    }

    /// With the same number of points, evenly spaced.
    fn starting_at(&self, start: f64) -> Option<Vec<DVec3>> {
        let count = self.points.len();
        let point = |number: usize| {
            let along = (start + self.length() * number as f64 / count as f64).rem_euclid(self.length());
            let index = self.along.partition_point(|&before| before <= along).clamp(1, count) - 1;
            let [from, to] = self.step(index);
            let t = (along - self.along[index]) / (self.along[index + 1] - self.along[index]);
            t.is_finite().then(|| lerp(from, to, t))
        };
        (0..count).map(point).collect()
    }
}

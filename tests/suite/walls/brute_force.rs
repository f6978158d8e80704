//! Slow, independent answers on flat tracks with z up: every edge against every quad, and every beam against every wall.

use trackspace::{Beams, Scan, Scanner, Track, outline};
use ultraviolet::DVec2;

use super::Field;
use crate::shapes::Point;

pub type Segment = [DVec2; 2];

pub fn flat([x, y, _]: Point) -> DVec2 {
    DVec2::new(x, y)
}

fn cross(a: DVec2, b: DVec2) -> f64 {
    a.x * b.y - a.y * b.x
}

pub fn distance_to([from, to]: Segment, point: DVec2) -> f64 {
    let fraction = (point - from).dot(to - from) / (to - from).mag_sq().max(1e-300);
    (from + (to - from) * fraction.clamp(0.0, 1.0) - point).mag()
}

/// The fractions of both segments at which their lines meet.
fn meeting([a, b]: Segment, [c, d]: Segment) -> [f64; 2] {
    [cross(c - a, d - c), cross(c - a, b - a)].map(|area| area / cross(b - a, d - c))
}

/// The road as quads, each anticlockwise from the right end of its first gate.
pub struct Road {
    quads: Vec<[DVec2; 4]>,
    edges: Vec<Segment>,
}

impl Road {
    /// For a track without gaps.
    pub fn new(track: &Track) -> Self {
        let (mut quads, mut edges) = (Vec::new(), Vec::new());
        for route in 0..track.routes().len() {
            let closing = track.gates(0).take(usize::from(route == 0 && track.is_closed()));
            let gates: Vec<Segment> =
                track.gates(route).chain(closing).map(|gate| [gate.right, gate.left].map(flat)).collect();
            for pair in gates.windows(2) {
                quads.push([pair[0][0], pair[1][0], pair[1][1], pair[0][1]]);
                edges.extend([[pair[0][0], pair[1][0]], [pair[1][1], pair[0][1]]]);
            }
            edges.extend(
                [[gates[0][1], gates[0][0]], gates[gates.len() - 1]].into_iter().filter(|_| route > 0),
            );
        }
        Self { quads, edges }
    }

    pub fn holds(&self, point: DVec2) -> bool {
        self.quads.iter().any(|quad| (0..4).all(|k| cross(quad[k] - point, quad[(k + 1) % 4] - point) >= 0.0))
    }

    /// Cuts each edge wherever another meets it, and keeps the pieces that have no road just outside them.
    pub fn walls(&self) -> Vec<Segment> {
        let mut walls = Vec::new();
        for &[from, to] in self.edges.iter().filter(|[from, to]| from != to) {
            let meetings = self.edges.iter().map(|&other| meeting([from, to], other));
            let inside = meetings
                .filter(|[own, other]| (1e-7..1.0 - 1e-7).contains(own) && (0.0..=1.0).contains(other));
            let mut cuts: Vec<f64> = inside.map(|[own, _]| own).chain([0.0, 1.0]).collect();
            cuts.sort_by(f64::total_cmp);
            let outward = DVec2::new(to.y - from.y, from.x - to.x).normalized() * 1e-7;
            let pieces = cuts.windows(2).map(|pair| [pair[0], pair[1]].map(|t| from + (to - from) * t));
            walls.extend(pieces.filter(|&[a, b]| !self.holds((a + b) * 0.5 + outward)));
        }
        walls
    }
}

/// The library's outline.
pub fn outline_segments(track: &Track) -> Vec<Segment> {
    let segments =
        |points: Vec<Point>| points.windows(2).map(|pair| [flat(pair[0]), flat(pair[1])]).collect::<Vec<_>>();
    outline(track).into_iter().flat_map(|wall| segments(wall.points)).collect()
}

/// The sides of an upright box.
pub fn sides_of(centre: Point, heading: Point, [length, width, _]: [f32; 3]) -> [Segment; 4] {
    let forward = flat(heading).normalized();
    let (ahead, left) = (forward * f64::from(length), DVec2::new(-forward.y, forward.x) * f64::from(width));
    let corners = [ahead + left, left - ahead, -ahead - left, ahead - left].map(|arm| flat(centre) + arm);
    [0, 1, 2, 3].map(|k| [corners[k], corners[(k + 1) % 4]])
}

/// The distance to the first segment along a beam, and that segment's index.
pub fn cast(segments: &[Segment], origin: DVec2, angle: f64, max_range: f64) -> (f64, Option<usize>) {
    let mut nearest = (max_range, None);
    let direction = DVec2::new(angle.cos(), angle.sin());
    for (index, segment) in segments.iter().enumerate() {
        let [distance, fraction] = meeting([DVec2::zero(), direction], segment.map(|end| end - origin));
        if (0.0..=1.0).contains(&fraction) && (0.0..nearest.0).contains(&distance) {
            nearest = (distance, Some(index));
        }
    }
    nearest
}

/// Checks one car's ranges to a millimetre. Gives the number that differ, all of which pass within 0.2 mm of a corner.
#[track_caller]
pub fn check_scan(
    segments: &[Segment],
    origin: DVec2,
    heading: Point,
    scanner: &Scanner,
    ranges: &[f32],
) -> usize {
    let near: Vec<Segment> =
        segments.iter().copied().filter(|&wall| distance_to(wall, origin) <= scanner.max_range()).collect();
    let mut grazing = 0;
    for (beam, (angle, &found)) in scanner.beams().angles().iter().zip(ranges).enumerate() {
        let angle = heading[1].atan2(heading[0]) + angle;
        let expected = cast(&near, origin, angle, scanner.max_range()).0;
        let is_right = (f64::from(found) - expected).abs() <= 1e-3;
        if !is_right {
            let path = [origin, origin + DVec2::new(angle.cos(), angle.sin()) * expected.max(found.into())];
            let grazes = near.as_flattened().iter().any(|&corner| distance_to(path, corner) < 2e-4);
            assert!(grazes, "beam {beam} from {origin:?}, heading {heading:?}: {found} is not {expected}");
            grazing += 1;
        }
    }
    grazing
}

/// Scans from strewn cars, some of them off the road, and checks every beam.
#[track_caller]
pub fn check_track(track: &Track, cars: usize, fans: &[(usize, f64, f64)]) {
    let (walls, field) = (Road::new(track).walls(), Field::strewn(track, cars, 1.25, 3));
    for &(count, fov, max_range) in fans {
        let (mut scanner, mut ranges) =
            (Scanner::new(Beams::fan(count, fov).unwrap(), max_range).unwrap(), Vec::new());
        scanner.scan(Scan::new(&field.tracker, &field.positions, &field.headings), &mut ranges).unwrap();
        let check = |(car, ranges)| {
            check_scan(&walls, flat(field.positions[car]), field.headings[car], &scanner, ranges)
        };
        let grazing: usize = ranges.chunks(count).enumerate().map(check).sum();
        assert!(
            grazing <= 1 + ranges.len() / 100_000,
            "{grazing} of {} beams differ at corners",
            ranges.len()
        );
    }
}

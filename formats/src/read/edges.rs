//! Pairs two edges of a road into gates.
//!
//! A front moves along both edges, always taking the step that keeps it shortest. Smoothed, its path says
//! which place on one edge faces which on the other, and there is a gate at each point of either edge.

use trackspace_core::internal::{
    AxesConversion, angle_between, distances, forwards, lerp, looks_closed, nearest_fraction, overrun,
    unit_or_zero,
};
use trackspace_core::limits::{MAX_COORDINATE, MIN_DISTANCE};
use trackspace_core::{Axes, Gate};
use ultraviolet::DVec3;

use crate::error::{FormatError, Result};

/// Steps of the front per road width.
const STEPS_PER_WIDTH: f64 = 16.0;
/// Steps on each side over which its path is averaged.
const SMOOTHING: usize = 24;
/// Road widths over which the edges of a circuit may be missing at its start line.
const START_GAP_WIDTHS: f64 = 5.0;
const MOST_STEPS: f64 = 4e6;
/// A gate closer to another than this share of its own edge's spacing adds nothing.
const CLOSEST: f64 = 0.2;

/// What it means if both edges have the same number of points.
#[derive(Clone, Copy, PartialEq)]
pub enum Counts {
    /// They are the two ends of each gate, as in a mesh.
    Paired,
    /// Nothing, as in a mesh that fills the space between two curves.
    Unpaired,
    /// Perhaps nothing.
    Incidental,
}

/// A line with distances along it. A ring ends with its first point again.
struct Edge {
    points: Vec<DVec3>,
    along: Vec<f64>,
}

impl Edge {
    fn new(points: Vec<DVec3>) -> Self {
        Self { along: distances(&points, false), points }
    }

    fn length(&self) -> f64 {
        self.along[self.along.len() - 1]
    }

    fn at(&self, distance: f64) -> DVec3 {
        let index = self.along.partition_point(|&start| start <= distance).clamp(1, self.along.len() - 1) - 1;
        let t = (distance - self.along[index]) / (self.along[index + 1] - self.along[index]);
        lerp(self.points[index], self.points[index + 1], if t > 0.0 { t.min(1.0) } else { 0.0 })
    }
}

/// The nearest place on a line, among the segments whose unit direction `fits` if there are any: its
/// segment, the fraction of that, and the distance.
fn nearest(points: &[DVec3], point: DVec3, fits: impl Fn(DVec3) -> bool) -> (usize, f64, f64) {
    let measure = |(index, pair): (usize, &[DVec3])| {
        let t = nearest_fraction(pair[0], pair[1], point);
        (!fits(unit_or_zero(pair[1] - pair[0])), (index, t, (lerp(pair[0], pair[1], t) - point).mag()))
    };
    let best =
        points.windows(2).enumerate().map(measure).min_by(|a, b| a.0.cmp(&b.0).then(a.1.2.total_cmp(&b.1.2)));
    best.map_or((0, 0.0, 0.0), |(_, place)| place)
}

/// The gates between two edges, in the direction of the first and from its first point. A circuit's gates
/// end with the first again.
pub fn pair(
    edges: [Vec<[f64; 3]>; 2],
    closed: Option<bool>,
    counts: Counts,
    axes: Axes,
) -> Result<Vec<Gate>> {
    let [mut first, mut second] =
        edges.map(|edge| edge.into_iter().map(|point| axes.to_internal(point)).collect::<Vec<_>>());
    for edge in [&mut first, &mut second] {
        if counts == Counts::Incidental {
            edge.dedup_by(|point, kept| (*point - *kept).mag() < MIN_DISTANCE);
        }
        if edge.len() < 2 || !edge.iter().flat_map(DVec3::as_array).all(|x| x.abs() <= MAX_COORDINATE) {
            return Err(FormatError::new(
                "each edge needs two or more distinct points, within 1e9 m of the origin",
            ));
        }
    }
    let width = align_direction(&first, &mut second);
    if width < MIN_DISTANCE {
        return Err(FormatError::new("the two edges are the same line"));
    }
    let is_ring = |edge: &[DVec3]| looks_closed(edge, width) || has_start_gap(edge, width);
    if closed.unwrap_or_else(|| is_ring(&first) && is_ring(&second)) {
        for ring in [&mut first, &mut second].into_iter().filter(|_| counts == Counts::Incidental) {
            ring.truncate(overrun(ring, width).unwrap_or(ring.len()));
        }
        close_rings(&mut first, &mut second, counts);
    } else if counts == Counts::Incidental {
        for _ in 0..2 {
            trim_overhang(&mut first, second[0], width);
            trim_overhang(&mut second, first[0], width);
            first.reverse();
            second.reverse();
        }
    }
    let (first, second) = (Edge::new(first), Edge::new(second));
    let mut pairs: Vec<[DVec3; 2]> = first.points.iter().zip(&second.points).map(|(&a, &b)| [a, b]).collect();
    let same_count = first.points.len() == second.points.len() && counts != Counts::Unpaired;
    if !(same_count && counts == Counts::Paired) {
        let facing = facing_points(&first, &second, width);
        let mean_width = |pairs: &[[DVec3; 2]]| {
            pairs.iter().map(|[a, b]| (*a - *b).mag()).sum::<f64>() / pairs.len() as f64
        };
        if !(same_count && mean_width(&pairs) <= 1.02 * mean_width(&facing)) {
            pairs = facing;
        }
    }
    let middles: Vec<DVec3> = pairs.iter().map(|[a, b]| (*a + *b) / 2.0).collect();
    let upward: f64 =
        pairs.iter().zip(forwards(&middles, false)).map(|([a, b], forward)| (*b - *a).cross(forward).z).sum();
    let gate = |[a, b]: [[f64; 3]; 2]| if upward >= 0.0 { Gate::new(a, b) } else { Gate::new(b, a) };
    Ok(pairs.into_iter().map(|pair| gate(pair.map(|point| axes.to_world(point)))).collect())
}

/// Whether an edge runs straight on to its start across a short gap, as cones do at the start line.
fn has_start_gap(edge: &[DVec3], width: f64) -> bool {
    let (last, length) = (edge.len() - 1, distances(edge, false)[edge.len() - 1]);
    let gap = edge[0] - edge[last];
    let turn = angle_between(edge[last] - edge[last - 1], gap).max(angle_between(gap, edge[1] - edge[0]));
    gap.mag() <= (START_GAP_WIDTHS * width).min(length / 10.0) && turn < 0.8
}

/// Reverses the second edge if it runs against the first, and gives the usual distance between them.
fn align_direction(first: &[DVec3], second: &mut [DVec3]) -> f64 {
    let (mut agreement, mut widths) = (0.0, Vec::new());
    for pair in first.windows(2).step_by(first.len().div_ceil(32)) {
        let (index, _, distance) = nearest(second, (pair[0] + pair[1]) / 2.0, |_| true);
        agreement += unit_or_zero(pair[1] - pair[0]).dot(unit_or_zero(second[index + 1] - second[index]));
        widths.push(distance);
    }
    if agreement < 0.0 {
        second.reverse();
    }
    widths.sort_by(f64::total_cmp);
    widths[widths.len() / 2]
}

/// Cuts off what an edge has before the place opposite the other's start, if that is more than a road's width.
fn trim_overhang(edge: &mut Vec<DVec3>, other_start: DVec3, width: f64) {
    let (index, t, distance) = nearest(&edge[..edge.len() / 2 + 1], other_start, |_| true);
    let opposite = lerp(edge[index], edge[index + 1], t);
    if (edge[0] - other_start).mag() > 2.0 * distance.max(width)
        && (edge[edge.len() - 1] - opposite).mag() > width
    {
        edge.splice(..=index, [opposite]);
    }
}

/// Makes both edges end where they begin, and the second begin opposite the first.
fn close_rings(first: &mut Vec<DVec3>, second: &mut Vec<DVec3>, counts: Counts) {
    for ring in [&mut *first, &mut *second] {
        if (ring[0] - ring[ring.len() - 1]).mag() >= MIN_DISTANCE {
            ring.push(ring[0]);
        }
    }
    // At a crossing the nearest part of the other edge may belong to the other road.
    let heading = unit_or_zero(first[1] - first[0]);
    let (index, t, _) = nearest(second, first[0], |direction| direction.dot(heading) > 0.7);
    let opposite = lerp(second[index], second[index + 1], t);
    let same_count = first.len() == second.len() && counts != Counts::Unpaired;
    second.pop();
    let count = second.len();
    if same_count && (counts == Counts::Paired || t.min(1.0 - t) < CLOSEST) {
        let total =
            |shift: usize| (0..count).map(|k| (first[k] - second[(k + shift) % count]).mag()).sum::<f64>();
        let shifts = (index + 2 * count - 2..=index + 2 * count + 3).map(|shift| shift % count);
        let best = shifts.min_by(|&a, &b| total(a).total_cmp(&total(b)));
        second.rotate_left(best.unwrap_or(index));
    } else if counts == Counts::Unpaired && t.min(1.0 - t) < CLOSEST {
        second.rotate_left((index + usize::from(t > 0.5)) % count);
    } else {
        second.rotate_left((index + 1) % count);
        second.insert(0, opposite);
    }
    second.push(second[0]);
}

fn facing_points(first: &Edge, second: &Edge, width: f64) -> Vec<[DVec3; 2]> {
    let total = first.length() + second.length();
    let step = (width / STEPS_PER_WIDTH).max(total / MOST_STEPS);
    // Each place of the front is named by the sum of its two distances, which always grows.
    let (mut a, mut b) = (0.0, 0.0);
    let mut path = vec![[0.0, 0.0]];
    while a < first.length() || b < second.length() {
        let (next_a, next_b) = ((a + step).min(first.length()), (b + step).min(second.length()));
        let shorter_by_first =
            (first.at(next_a) - second.at(b)).mag_sq() <= (first.at(a) - second.at(next_b)).mag_sq();
        if next_b == b || (next_a > a && shorter_by_first) {
            a = next_a
        } else {
            b = next_b
        }
        path.push([a, b]);
    }
    // The front leans by up to a step either way. Sliding its ends sets it square to the road.
    let inner = 1..path.len() - 1;
    for [a, b] in &mut path[inner] {
        let heading = unit_or_zero(
            first.at(*a + step) - first.at(*a - step) + second.at(*b + step) - second.at(*b - step),
        );
        let slide = (second.at(*b) - first.at(*a)).dot(heading).clamp(-step, step) / 2.0;
        (*a, *b) = ((*a + slide).clamp(0.0, first.length()), (*b - slide).clamp(0.0, second.length()));
    }
    let smoothed = |index: usize| {
        let reach = SMOOTHING.min(index).min(path.len() - 1 - index);
        let window = &path[index - reach..=index + reach];
        [0, 1].map(|edge| window.iter().map(|place| place[edge]).sum::<f64>() / window.len() as f64)
    };
    let path: Vec<[f64; 2]> = (0..path.len()).map(smoothed).collect();

    // Each point of an edge, with the distances along both and the room that it needs.
    let mut stations: Vec<([f64; 2], f64)> = Vec::new();
    for (side, edge) in [first, second].into_iter().enumerate() {
        stations.extend(edge.along.windows(3).map(|along| {
            let index = path.partition_point(|place| place[side] < along[1]).clamp(1, path.len() - 1);
            let (before, after) = (path[index - 1], path[index]);
            let t = ((along[1] - before[side]) / (after[side] - before[side]).max(f64::MIN_POSITIVE))
                .clamp(0.0, 1.0);
            let spacing = (along[1] - along[0]).min(along[2] - along[1]).min(width);
            ([0, 1].map(|edge| lerp(before[edge], after[edge], t)), 2.0 * CLOSEST * spacing)
        }));
    }
    stations.retain(|&([a, b], room)| a + b > room && a + b < total - room);
    stations.sort_by(|(a, _), (b, _)| (a[0] + a[1]).total_cmp(&(b[0] + b[1])));
    stations.dedup_by(|([a, b], room), ([kept_a, kept_b], _)| (*a + *b) - (*kept_a + *kept_b) < *room);
    let places = stations.into_iter().map(|(place, _)| place);
    let ends = [[0.0, 0.0], [first.length(), second.length()]];
    [ends[0]].into_iter().chain(places).chain([ends[1]]).map(|[a, b]| [first.at(a), second.at(b)]).collect()
}

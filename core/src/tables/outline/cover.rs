//! Which parts of an edge lie on another piece of road at the same level.
//!
//! A cell is convex, so it is the space inside four upright planes, and an edge is clipped by each in turn
//! (Cyrus and Beck, 1978). Neighbouring cells share a plane, so the parts that they cover meet exactly.

use ultraviolet::DVec3;

use super::edge::Edge;
use crate::limits::MIN_DISTANCE;
use crate::simd::{Backend, V3};
use crate::support::math::{lerp, unit_or_zero};
use crate::tables::{GateTable, Index, Query, Route, RouteCells};

/// Two roads are at the same level within this share of the wider one's width, and within these metres at most.
const LEVEL_WIDTHS: f64 = 0.125;
const LEVEL_METRES: f64 = 1.0;
/// The least cosine of the angle between two roads that are at the same level.
const LEAST_ALIGNMENT: f64 = 0.5;
/// Edges that are within this share of the width of each other lie on the same line.
const TOUCHING_WIDTHS: f64 = 2e-5;
/// The same for the end of a branch, which the builder lets miss the road by half as much.
const LOOSE_WIDTHS: f64 = 0.01;

/// The metres by which a surface may lie above or below a road of this width, and be at its level.
#[inline]
pub fn level_tolerance(width: f64) -> f64 {
    (LEVEL_WIDTHS * width).min(LEVEL_METRES)
}

/// A range of fractions of an edge, and the cell that it lies on.
pub type Cover = ([f64; 2], u32);

/// An edge whose covers are sought.
pub struct CoveredEdge<'a> {
    table: &'a GateTable,
    routes: &'a [Route],
    cell: usize,
    edge: Edge,
    ends: [DVec3; 2],
    up: DVec3,
    width: f64,
}

impl<'a> CoveredEdge<'a> {
    pub fn new(table: &'a GateTable, routes: &'a [Route], cell: usize, edge: Edge) -> Self {
        let (up, width) = (mean_up(table, cell), table.gate(cell).across().mag());
        Self { table, routes, cell, edge, ends: edge.ends(table, cell), up, width }
    }

    /// The fraction of the edge under which a part of it is only rounding.
    pub fn least_fraction(&self) -> f64 {
        (TOUCHING_WIDTHS * self.width / (self.ends[1] - self.ends[0]).mag()).min(0.2)
    }

    /// Replaces the list by the edge's covers, in order of their starts.
    pub fn find_covers(&self, index: &Index, covers: &mut Vec<Cover>) {
        let [from, to] = self.ends;
        let reach = (to - from).mag() / 2.0 + LOOSE_WIDTHS * self.width;
        covers.clear();
        index.for_each_run_at(Backend::widest(), query_around((from + to) * 0.5, reach), &mut |run| {
            for other in run.cells().filter(|&other| self.may_lie_on(other)) {
                covers.extend(self.part_on(other).map(|range| (range, other as u32)));
            }
        });
        covers.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]).then(a.1.cmp(&b.1)));
    }

    /// A gap has no surface to lie on, but a branch may begin or end in one.
    fn may_lie_on(&self, other: usize) -> bool {
        let is_adjacent = other.abs_diff(self.cell) <= 1;
        !is_adjacent && (self.edge.is_gate() || !self.table.gap[other])
    }

    fn part_on(&self, other: usize) -> Option<[f64; 2]> {
        let mut range = [0.0, 1.0];
        for boundary in [Edge::Start, Edge::End, Edge::Left, Edge::Right] {
            let (origin, inward) = inward_plane(self.table, other, boundary);
            let depths = self.ends.map(|end| (end - origin).dot(inward));
            let widths = if self.is_junction(other, boundary) { LOOSE_WIDTHS } else { TOUCHING_WIDTHS };
            if depths.iter().all(|depth| depth.abs() <= widths * self.width) {
                // Along the other's boundary: it is open if the roads lie side by side, but not if they coincide.
                let outward = (self.ends[1] - self.ends[0]).cross(self.up);
                (outward.dot(inward) >= 0.0).then_some(())?;
            } else {
                range = clipped(range, depths)?;
            }
        }
        (self.up.dot(mean_up(self.table, other)) >= LEAST_ALIGNMENT).then_some(())?;
        let tolerance = level_tolerance(self.width.max(self.table.gate(other).across().mag()));
        let heights = range.map(|t| height_over(self.table, other, lerp(self.ends[0], self.ends[1], t)));
        let level = clipped([0.0, 1.0], heights.map(|height| tolerance - height))?;
        let level = clipped(level, heights.map(|height| tolerance + height))?;
        Some(level.map(|t| lerp(range[0], range[1], t)))
    }

    /// Whether one of the two is the end of a route, and the other the side of a road.
    fn is_junction(&self, other: usize, boundary: Edge) -> bool {
        let cells = self.routes[usize::from(self.table.route[other])].cells();
        let is_end = boundary == Edge::Start && other == cells.start
            || boundary == Edge::End && other + 1 == cells.end;
        if self.edge.is_gate() { !boundary.is_gate() } else { is_end && self.table.route[other] > 0 }
    }
}

/// A cell whose surface lies at a point: between its edges, and at its level. Of several, the first.
pub fn road_under(table: &GateTable, index: &Index, backend: Backend, point: DVec3) -> Option<usize> {
    let holds = |&cell: &usize| {
        let is_inside = |edge: Edge| {
            let (origin, inward) = inward_plane(table, cell, edge);
            (point - origin).dot(inward) >= 0.0
        };
        [Edge::Start, Edge::End, Edge::Left, Edge::Right].into_iter().all(is_inside)
            && !table.gap[cell]
            && height_over(table, cell, point).abs() <= level_tolerance(table.gate(cell).across().mag())
    };
    let mut found = None;
    index.for_each_run_at(backend, query_around(point, 0.0), &mut |run| {
        found = run.cells().find(holds).into_iter().chain(found).min();
    });
    found
}

fn query_around(point: DVec3, reach: f64) -> Query {
    Query::around(V3::new(point.x as f32, point.y as f32, point.z as f32), false, reach as f32)
}

pub fn mean_up(table: &GateTable, cell: usize) -> DVec3 {
    unit_or_zero(table.up[cell] + table.up[cell + 1])
}

/// A point and the unit normal of the upright plane through an edge. The tip of a triangular cell has the normal zero.
pub fn inward_plane(table: &GateTable, cell: usize, edge: Edge) -> (DVec3, DVec3) {
    let ([from, to], [first, second]) = (edge.ends(table, cell), edge.gates(cell));
    let has_length = edge.is_gate() || (to - from).mag_sq() > MIN_DISTANCE * MIN_DISTANCE;
    let inward =
        if has_length { (table.up[first] + table.up[second]).cross(to - from) } else { DVec3::zero() };
    (if edge == Edge::End { to } else { from }, unit_or_zero(inward))
}

fn height_over(table: &GateTable, cell: usize, point: DVec3) -> f64 {
    (point - table.gate(cell).nearest_point(&table.gate(cell + 1), point).1).dot(mean_up(table, cell))
}

/// The part of a range where a linear function with these values at 0 and 1 is not negative.
fn clipped([mut from, mut to]: [f64; 2], [first, last]: [f64; 2]) -> Option<[f64; 2]> {
    match (first < 0.0, last < 0.0) {
        (true, true) => return None,
        (true, false) => from = from.max(first / (first - last)),
        (false, true) => to = to.min(first / (first - last)),
        (false, false) => {}
    }
    (from < to).then_some([from, to])
}

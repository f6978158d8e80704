//! The walls that a beam may meet once it is off the road: from a car that is, past an open end, or over a gap.
//!
//! On a flat track those are all walls in range. Otherwise they belong to the road that is connected to the car's own
//! stretch within the range, up to where that passes over or under a part of itself that is nearer along the road.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use trackspace_core::internal::{Backend, Edge, Query, RouteCells, V3, level_tolerance, nearest_fraction};
use ultraviolet::{DVec2, DVec3};

use super::canvas::{STEEP_ROAD, Segments, WALL};
use super::view::{STEEPEST, View};
use crate::collide::cell_set::CellSet;
use crate::collide::plane::{cross, leftward};

/// Working memory.
#[derive(Debug, Default)]
pub struct Surroundings {
    /// Cells to take, with the bits of their metres along the road, which order as those do.
    waiting: BinaryHeap<Reverse<(u64, usize)>>,
    cells: CellSet,
    taken: Vec<Shape>,
}

/// A cell in the scan's plane.
#[derive(Clone, Copy, Debug)]
struct Shape {
    /// Anticlockwise from the right end of its first gate.
    corners: [DVec2; 4],
    /// Of a circle that holds it.
    centre: DVec2,
    radius: f64,
    /// The least and the greatest height of its corners over the plane.
    heights: [f64; 2],
}

impl Shape {
    fn new(view: &View<'_>, cell: usize) -> Self {
        let points = Edge::ALL.map(|edge| edge.ends(&view.model.table, cell)[0]);
        let corners = points.map(|point| view.plane.point(point));
        let centre = corners.into_iter().sum::<DVec2>() * 0.25;
        let radius = corners.iter().map(|&corner| (corner - centre).mag_sq()).fold(0.0, f64::max).sqrt();
        let heights = points.iter().map(|&point| (point - view.plane.origin).dot(view.plane.up));
        let heights =
            heights.fold([f64::MAX, f64::MIN], |[low, high], height| [low.min(height), high.max(height)]);
        Self { corners, centre, radius, heights }
    }

    fn is_in_range(&self, max_range: f64) -> bool {
        let lift = |corner: usize| DVec3::from(self.corners[corner % 4]);
        let reaches = |edge: usize| {
            let (from, to) = (lift(edge), lift(edge + 1));
            (from + (to - from) * nearest_fraction(from, to, DVec3::zero())).mag_sq() <= max_range * max_range
        };
        self.centre.mag_sq() <= max_range * max_range
            || (0..4).any(reaches)
            || (0..4).all(|edge| cross(self.corners[edge], self.corners[(edge + 1) % 4]) >= 0.0)
    }

    fn is_stacked_on(&self, other: &Self, tolerance: f64) -> bool {
        let reach = self.radius + other.radius;
        (self.heights[0] > other.heights[1] + tolerance || other.heights[0] > self.heights[1] + tolerance)
            && (self.centre - other.centre).mag_sq() < reach * reach
            && !self.has_an_edge_that_excludes(other)
            && !other.has_an_edge_that_excludes(self)
    }

    fn has_an_edge_that_excludes(&self, other: &Self) -> bool {
        (0..4).any(|edge| {
            let inward = leftward(self.corners[(edge + 1) % 4] - self.corners[edge]);
            other.corners.iter().all(|&corner| (corner - self.corners[edge]).dot(inward) < 0.0)
        })
    }
}

impl Surroundings {
    /// Lists the walls. On a track that is not flat it adds the cells that they belong to to `seen`.
    #[inline(never)]
    pub fn list(
        &mut self,
        view: &View<'_>,
        backend: Backend,
        cell: usize,
        walls: &mut Segments,
        seen: &mut CellSet,
    ) {
        if view.outline.is_flat {
            list_in_range(view, backend, cell, walls);
        } else {
            self.list_connected(view, cell, walls);
            seen.append(&mut self.cells);
        }
    }

    fn list_connected(&mut self, view: &View<'_>, own: usize, walls: &mut Segments) {
        let (model, table) = (view.model, &view.model.table);
        // The direction of the road turns by more than a right angle before it can pass over itself.
        let mut has_turned = false;
        self.taken.clear();
        self.waiting.push(Reverse((0, own)));
        while let Some(Reverse((bits, cell))) = self.waiting.pop() {
            if self.cells.contains(cell) {
                continue;
            }
            let shape = Shape::new(view, cell);
            if cell != own && !shape.is_in_range(view.max_range) {
                continue;
            }
            let is_steep = [cell, cell + 1].map(|gate| view.alignment(gate) < STEEPEST);
            if cell != own && is_steep != [false; 2] {
                let gate = if is_steep[0] { [1, 2] } else { [3, 0] };
                walls.push(shape.corners[gate[0]], shape.corners[gate[1]], STEEP_ROAD);
                continue;
            }
            has_turned |=
                table.route[cell] != table.route[own] || table.forward[cell].dot(table.forward[own]) < 0.0;
            let tolerance = level_tolerance(table.gate(cell).across().mag());
            if has_turned && self.taken.iter().any(|other| shape.is_stacked_on(other, tolerance)) {
                continue;
            }
            self.taken.push(shape);
            self.cells.insert(cell);
            list_walls(view, cell, walls);

            let metres = f64::from_bits(bits)
                + (table.s[cell + 1] - table.s[cell]) * model.route_of(cell).metres_per_s();
            let along = [true, false].into_iter().filter_map(|forward| model.next_cell(cell, forward));
            let next = along.chain(view.outline.openings(cell));
            self.waiting.extend(next.map(|next| Reverse((metres.to_bits(), next))));
        }
    }
}

fn list_in_range(view: &View<'_>, backend: Backend, own: usize, walls: &mut Segments) {
    // The sensor may be far above the road.
    let (plane, road) = (&view.plane, view.model.table.left[own]);
    let ground = plane.origin - plane.up * (plane.origin - road).dot(plane.up);
    let query = Query::around(
        V3::new(ground.x as f32, ground.y as f32, ground.z as f32),
        false,
        view.max_range as f32,
    );
    view.model.index().for_each_run_at(backend, query, &mut |run| {
        run.cells().for_each(|cell| list_walls(view, cell, walls))
    });
}

#[inline(always)]
fn list_walls(view: &View<'_>, cell: usize, walls: &mut Segments) {
    for part in view.outline.walls(cell) {
        let [from, to] = part.ends(&view.model.table, cell);
        walls.push(view.plane.point(from), view.plane.point(to), WALL);
    }
}

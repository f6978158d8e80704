//! The walls near a point, on its own stretch of road and on those that this opens on to.

use trackspace_core::internal::{Beyond, Edge, Model};
use ultraviolet::DVec2;

use crate::collide::cell_set::CellSet;
use crate::collide::plane::{Plane, cross, leftward};

/// The cells taken in one direction from one place. Only the inside of a bend has more gates' planes nearby.
const MOST_CELLS: usize = 4096;

/// A piece of wall in a plane. The road is on its left.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub from: DVec2,
    pub to: DVec2,
    pub edge: Edge,
}

impl Segment {
    /// Its nearest point to another.
    #[inline]
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        let step = self.to - self.from;
        let fraction = (point - self.from).dot(step) / step.mag_sq();
        self.from + step * if fraction > 0.0 { fraction.min(1.0) } else { 0.0 }
    }

    /// Toward the road, and as long as the segment.
    #[inline]
    pub fn inward(&self) -> DVec2 {
        leftward(self.to - self.from)
    }
}

/// The walls round the origin of a plane.
#[derive(Debug, Default)]
pub struct NearWalls {
    pub segments: Vec<Segment>,
    /// Whether the origin lies between the edges of one of the cells.
    pub is_on_road: bool,
    taken: CellSet,
    seeds: Vec<usize>,
}

impl NearWalls {
    /// Takes the cells from one on whose gates are within `reach` of the origin. Walls are cut at a height over the road.
    pub fn gather(&mut self, model: &Model, plane: &Plane, cell: usize, height: f64, reach: f64) {
        self.segments.clear();
        self.taken.clear();
        self.is_on_road = false;
        self.seeds.push(cell);
        let gate = |gate: usize| {
            let lift = model.table.up[gate] * height;
            [plane.point(model.table.right[gate] + lift), plane.point(model.table.left[gate] + lift)]
        };
        // The gate is seen anticlockwise from the side that the walk comes from.
        let is_in_reach = |from: DVec2, to: DVec2| {
            let area = cross(from, to);
            area <= 0.0 || area * area < reach * reach * (to - from).mag_sq()
        };
        while let Some(seed) = self.seeds.pop() {
            if self.taken.contains(seed) {
                continue;
            }
            let gates = [gate(seed), gate(seed + 1)];
            self.take(model, seed, gates, reach);
            for forward in [true, false] {
                let (mut cell, mut last) = (seed, gates[usize::from(forward)]);
                for _ in 0..MOST_CELLS {
                    if !is_in_reach(last[usize::from(!forward)], last[usize::from(forward)]) {
                        break;
                    }
                    match model.next_cell(cell, forward) {
                        Some(next) if !self.taken.contains(next) => cell = next,
                        _ => break,
                    }
                    let next = gate(cell + usize::from(forward));
                    self.take(model, cell, if forward { [last, next] } else { [next, last] }, reach);
                    last = next;
                }
            }
        }
    }

    #[inline(always)]
    fn take(
        &mut self,
        model: &Model,
        cell: usize,
        [[right, left], [next_right, next_left]]: [[DVec2; 2]; 2],
        reach: f64,
    ) {
        self.taken.insert(cell);
        let corners = [right, next_right, next_left, left, right];
        self.is_on_road |=
            corners.windows(2).fold(true, |inside, ends| inside & (cross(ends[0], ends[1]) >= 0.0));
        for part in model.outline().parts(cell) {
            let (from, to) = (corners[part.edge as usize], corners[part.edge as usize + 1]);
            let [start, end] = part.range;
            let segment = Segment {
                from: from + (to - from) * start,
                to: to + (from - to) * (1.0 - end),
                edge: part.edge,
            };
            match part.beyond {
                Beyond::Wall if from != to => self.segments.push(segment),
                Beyond::Road(other) if segment.nearest(DVec2::zero()).mag_sq() <= reach * reach => {
                    self.seeds.push(other as usize)
                }
                _ => {}
            }
        }
    }
}

//! Follows the road from a cell, gate by gate, to the cell that holds a position. This walk defines
//! which stretch a car is on.

use trackspace_core::internal::{GateLanes, RouteCells, Scalar};

use super::quad::{Plane, Problem};
use super::{Found, Probe, Resolver};

impl Resolver<'_> {
    #[inline(always)]
    pub fn gate(&self, index: usize) -> GateLanes<f32> {
        GateLanes::from_words(self.model.packed[index].0)
    }

    /// Whether the position is on or past the plane of a gate.
    #[inline(always)]
    pub(super) fn is_past(&self, index: usize, probe: &Probe) -> bool {
        Plane::new(Scalar, &self.gate(index), &probe.split, probe.flat).ahead >= 0.0
    }

    /// The coordinates of a position that is past a cell's first gate and not past its second.
    #[inline]
    pub(super) fn solve(&self, cell: usize, route: u16, probe: &Probe) -> Found {
        let problem = Problem::new(Scalar, &[self.gate(cell), self.gate(cell + 1)], &probe.split, probe.flat);
        let root = problem.root(Scalar);
        let solution = problem.solution(Scalar, &root, probe.flat);
        if solution.trusted {
            self.found(cell, route, problem.s(Scalar, &root), solution.lateral)
        } else {
            self.solve_exactly(cell, probe)
        }
    }

    /// Walks forward while the position is past the next gate, or else back while it is before the last.
    /// It goes round a circuit at most once, and leaves a branch at its ends.
    pub fn walk(&self, mut cell: usize, mut route: u16, probe: &Probe) -> Found {
        let model = self.model;
        loop {
            let current = &model.routes[usize::from(route)];
            let (cells, origin) = (current.cells(), cell);
            self.work.segments.add(1);
            let forward = self.is_past(cell + 1, probe);
            let mut moving = forward || !self.is_past(cell, probe);
            let (edge, other_edge) =
                if forward { (cells.end - 1, cells.start) } else { (cells.start, cells.end - 1) };
            while moving && (cell != edge || (model.closed && route == 0)) {
                cell = match (cell == edge, forward) {
                    (true, _) => other_edge,
                    (false, true) => cell + 1,
                    (false, false) => cell - 1,
                };
                if cell == origin {
                    return self.solve_nearest(origin, probe);
                }
                self.work.segments.add(1);
                moving = self.is_past(cell + usize::from(forward), probe) == forward;
            }
            if !moving {
                return self.solve(cell, route, probe);
            }
            // Junctions lead to lower route numbers, so this ends.
            let Some(junction) = (if forward { current.join() } else { current.fork() }) else {
                return self.solve_past_end(cell, f64::from(u8::from(forward)), probe);
            };
            cell = model.spot(junction.route, junction.s).cell;
            route = model.table.route[cell];
        }
    }
}

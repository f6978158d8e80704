//! Follows the road from a cell, gate by gate, to the cell that holds a position. This walk defines
//! which stretch a car is on.

use trackspace_core::internal::{GateLanes, RouteCells, Scalar};

use super::quad::{Plane, Problem};
use super::{Found, Probe, Resolver};

/// Where a walk ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// Between the gates of a cell.
    Inside { cell: usize, route: u16 },
    /// Before the first cell of an open track, or after its last.
    PastEnd { cell: usize, is_last: bool },
    /// Back where it began, since no gate plane of the circuit passes the position.
    Nowhere { cell: usize },
}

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

    /// The coordinates on the stretch that a walk from a cell reaches.
    pub fn walk(&self, cell: usize, route: u16, probe: &Probe) -> Found {
        self.solve_at(self.walk_to_stop(cell, route, probe), probe)
    }

    #[inline]
    pub fn solve_at(&self, stop: Stop, probe: &Probe) -> Found {
        match stop {
            Stop::Inside { cell, route } => self.solve(cell, route, probe),
            Stop::PastEnd { cell, is_last } => self.solve_past_end(cell, f64::from(u8::from(is_last)), probe),
            Stop::Nowhere { cell } => self.solve_nearest(cell, probe),
        }
    }

    /// Walks forward while the position is past the next gate, or else back while it is before the last.
    /// It goes round a circuit at most once, and leaves a branch at its ends.
    #[inline]
    pub fn walk_to_stop(&self, mut cell: usize, mut route: u16, probe: &Probe) -> Stop {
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
                    return Stop::Nowhere { cell };
                }
                self.work.segments.add(1);
                moving = self.is_past(cell + usize::from(forward), probe) == forward;
            }
            if !moving {
                return Stop::Inside { cell, route };
            }
            // Junctions lead to lower route numbers, so this ends.
            let Some(junction) = (if forward { current.join() } else { current.fork() }) else {
                return Stop::PastEnd { cell, is_last: forward };
            };
            cell = model.spot(junction.route, junction.s).cell;
            route = model.table.route[cell];
        }
    }
}

//! The scalar path in f64, for what the f32 kernel does not trust itself with: positions far from the road or near
//! a fold, past an open end, or with no solution at all.

use trackspace_core::internal::{RouteCells, Scalar, Section};

use super::exact_quad::{ExactSection, root};
use super::{Found, ON_TOLERANCE, Probe, Resolver};

impl Resolver<'_> {
    /// The coordinates of a position that lies between the gates of a cell.
    #[cold]
    pub(super) fn solve_exactly(&self, cell: usize, probe: &Probe) -> Found {
        self.project(cell, root(Scalar, &self.exact_gates(cell), probe.as_lane(), probe.flat, true), probe)
    }

    /// The coordinates on the straight continuation before (`t = 0`) or after (`t = 1`) an open track.
    pub(super) fn solve_past_end(&self, cell: usize, t: f64, probe: &Probe) -> Found {
        let table = &self.model.table;
        let index = cell + t as usize;
        let (gate, forward) = (self.gates_as_seen(cell, probe)[t as usize], table.forward[index]);
        let beyond = (probe.exact - gate.middle()).dot(gate.normal()) / forward.dot(gate.normal());
        let beyond = if beyond.is_finite() { beyond } else { 0.0 };
        let at_gate = Probe { exact: probe.exact - forward * beyond, ..*probe };
        let lateral = self.exact_gates(cell)[t as usize].lateral(Scalar, at_gate.as_lane(), probe.flat);
        let found = self.found(cell, 0, table.s[index] + beyond, lateral);
        Found { on: found.on && beyond.abs() <= f64::from(ON_TOLERANCE), ..found }
    }

    /// The nearest coordinates around a cell, for a position that no gate plane of its circuit passes.
    #[cold]
    pub(super) fn solve_nearest(&self, mut cell: usize, probe: &Probe) -> Found {
        let cells = self.model.route_of(cell).cells();
        let mut best = self.nearest_in(cell, probe);
        for step in [1, cells.len() - 1] {
            loop {
                let next = cells.start + (cell - cells.start + step) % cells.len();
                self.work.segments.add(1);
                let nearest = self.nearest_in(next, probe);
                if nearest.1 >= best.1 {
                    break;
                }
                (cell, best) = (next, nearest);
            }
        }
        Found { on: false, ..self.project(cell, best.0, probe) }
    }

    /// The `t` at which a cell is nearest, and the squared distance there.
    pub(super) fn nearest_in(&self, cell: usize, probe: &Probe) -> (f64, f64) {
        let [start, end] = self.gates_as_seen(cell, probe);
        start.nearest(&end, probe.exact)
    }

    fn gates_as_seen(&self, cell: usize, probe: &Probe) -> [Section; 2] {
        let gates = [self.model.table.gate(cell), self.model.table.gate(cell + 1)];
        if probe.flat { gates.map(|gate| gate.flattened()) } else { gates }
    }

    fn exact_gates(&self, cell: usize) -> [ExactSection<Scalar>; 2] {
        [cell, cell + 1].map(|gate| ExactSection::of_gates(Scalar, &self.model.table, |_| gate))
    }

    fn project(&self, cell: usize, t: f64, probe: &Probe) -> Found {
        let [start, end] = self.exact_gates(cell);
        let section = start.blend(&end, t);
        self.found(
            cell,
            self.model.table.route[cell],
            section.s,
            section.lateral(Scalar, probe.as_lane(), probe.flat),
        )
    }
}

//! The f64 solver, for what the f32 kernel does not trust itself with: positions far from the road or near
//! a fold, past an open end, or with no solution at all.

use trackspace_core::internal::{RouteCells, Section, lerp, plan};

use super::{Found, Lateral, ON_TOLERANCE, Probe, Resolver};

/// Bisection alone reaches the last bit of `t` in fewer steps.
const MOST_STEPS: usize = 64;

impl Resolver<'_> {
    /// The coordinates of a position that lies between the gates of a cell.
    #[cold]
    pub(super) fn solve_exactly(&self, cell: usize, probe: &Probe) -> Found {
        let [start, end] = self.gates_as_seen(cell, probe);
        let ahead = |t: f64| {
            let section = start.blend(&end, t);
            (probe.exact - section.middle()).dot(section.normal())
        };
        self.project(cell, root(ahead), probe)
    }

    /// The coordinates on the straight continuation before (`t = 0`) or after (`t = 1`) an open track.
    pub(super) fn solve_past_end(&self, cell: usize, t: f64, probe: &Probe) -> Found {
        let table = &self.model.table;
        let index = cell + t as usize;
        let (gate, forward) = (self.gates_as_seen(cell, probe)[t as usize], table.forward[index]);
        let beyond = (probe.exact - gate.middle()).dot(gate.normal()) / forward.dot(gate.normal());
        let beyond = if beyond.is_finite() { beyond } else { 0.0 };
        let lateral = lateral(&table.gate(index), &Probe { exact: probe.exact - forward * beyond, ..*probe });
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

    fn project(&self, cell: usize, t: f64, probe: &Probe) -> Found {
        let table = &self.model.table;
        let s = lerp(table.s[cell], table.s[cell + 1], t);
        self.found(cell, table.route[cell], s, lateral(&table.section(cell, t), probe))
    }
}

/// Where a function falls through zero between 0 and 1, or the end that is nearer to doing so.
/// It takes secant steps while they stay inside the bracket, and halves it when they do not settle.
fn root(function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = ((0.0, function(0.0)), (1.0, function(1.0)));
    if low.1 <= 0.0 || high.1 >= 0.0 {
        return if low.1.abs() <= high.1.abs() { 0.0 } else { 1.0 };
    }
    let close_enough = 1e-12 * (low.1 - high.1);
    let (mut older, mut newer) = (low, high);
    for step in 0..MOST_STEPS {
        let secant = newer.0 - newer.1 * (newer.0 - older.0) / (newer.1 - older.1);
        let t = if step < 8 && low.0 < secant && secant < high.0 { secant } else { (low.0 + high.0) / 2.0 };
        (older, newer) = (newer, (t, function(t)));
        if newer.1.abs() <= close_enough || high.0 - low.0 < 1e-12 {
            break;
        }
        *(if newer.1 > 0.0 { &mut low } else { &mut high }) = newer;
    }
    newer.0
}

/// The coordinates of the position's projection into the plane of a cross-section. Always finite.
fn lateral(section: &Section, probe: &Probe) -> Lateral<f32> {
    let seen = if probe.flat { section.flattened() } else { *section };
    let to_point = probe.exact - section.middle();
    let (to_point, across, up) = (if probe.flat { plan(to_point) } else { to_point }, seen.across(), seen.up);
    let determinant = seen.normal().mag_sq();
    let sideways = (to_point.dot(across) * up.mag_sq() - to_point.dot(up) * across.dot(up)) / determinant;
    let upward = (to_point.dot(up) * across.mag_sq() - to_point.dot(across) * across.dot(up)) / determinant;
    // A wall seen from above has no width to measure against, and nothing is on it.
    let (sideways, upward) = if determinant > 1e-24 { (sideways, upward) } else { (1.0, 0.0) };
    let width = section.across().mag();
    let narrow = |value: f64| value.clamp(f64::from(f32::MIN), f64::from(f32::MAX)) as f32;
    Lateral {
        v: narrow(2.0 * sideways),
        offset: narrow((sideways + 0.5 - section.share) * width),
        height: if probe.flat { 0.0 } else { narrow(upward * up.mag()) },
        left: narrow((0.5 + sideways) * width),
        right: narrow((0.5 - sideways) * width),
    }
}

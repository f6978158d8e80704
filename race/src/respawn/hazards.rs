//! The parts of a track that a car can only take at speed, as far as the road alone tells: gaps, and steep parts
//! such as loops, walls and ramps.

use trackspace_core::internal::{Model, RouteCells, unit_or_zero};

/// A car cannot start on road that is tilted by over 40 degrees, or climbs by over 25. These are a cosine and a sine.
const LEAST_UP: f64 = 0.766;
const STEEPEST_CLIMB: f64 = 0.423;
/// A steep part needs one more run-up for each of these metres that it climbs. To hold the ceiling of a loop that is
/// `h` high a car needs `v² = 2.5 g h`, which takes `2.5 h` metres at half a `g`; the default run-up is 50 m.
const CLIMB_PER_RUN_UP: f64 = 20.0;
/// Metres by which a run-up may be short: more than the tracker's error.
const TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Gap,
    Steep,
}

#[derive(Clone, Copy, Debug)]
struct Hazard {
    kind: Kind,
    /// As the gate table counts `s`. Across the start line, the end is past the track's length.
    range: [f64; 2],
    /// Where it begins, and at its highest.
    heights: [f64; 2],
}

/// By route, in order of `s`.
#[derive(Clone, Debug)]
pub struct Hazards(Vec<Vec<Hazard>>);

fn kind_of(model: &Model, cell: usize) -> Option<Kind> {
    let table = &model.table;
    let is_steep = |gate: usize| {
        unit_or_zero(table.up[gate]).z < LEAST_UP || unit_or_zero(table.forward[gate]).z > STEEPEST_CLIMB
    };
    if table.gap[cell] {
        Some(Kind::Gap)
    } else {
        (is_steep(cell) || is_steep(cell + 1)).then_some(Kind::Steep)
    }
}

fn hazards_of(model: &Model, route: usize) -> Vec<Hazard> {
    let (table, mut hazards) = (&model.table, Vec::<Hazard>::new());
    let height = |gate: usize| (table.left[gate].z + table.right[gate].z) / 2.0;
    for cell in model.routes[route].cells() {
        let Some(kind) = kind_of(model, cell) else { continue };
        let (range, top) = ([table.s[cell], table.s[cell + 1]], height(cell).max(height(cell + 1)));
        match hazards.last_mut().filter(|last| last.kind == kind && last.range[1] == range[0]) {
            Some(last) => (last.range[1], last.heights[1]) = (range[1], last.heights[1].max(top)),
            None => hazards.push(Hazard { kind, range, heights: [height(cell), top] }),
        }
    }
    if let [first, .., last] = hazards.as_mut_slice()
        && route == 0
        && model.closed
        && (first.kind, first.range[0], last.range[1]) == (last.kind, 0.0, model.length)
    {
        (last.range[1], last.heights[1]) =
            (model.length + first.range[1], last.heights[1].max(first.heights[1]));
        hazards.remove(0);
    }
    hazards
}

impl Hazards {
    pub fn new(model: &Model) -> Self {
        let mut routes: Vec<_> = (0..model.routes.len()).map(|route| hazards_of(model, route)).collect();
        // A track with no level road at all is for vehicles that cling to it.
        if model.routes[0].cells().all(|cell| kind_of(model, cell).is_some()) {
            routes.iter_mut().for_each(|hazards| hazards.retain(|hazard| hazard.kind == Kind::Gap));
        }
        Self(routes)
    }

    /// The metres that a place must move back to be out of the hazard that it is in, and to have a run-up to those
    /// ahead of it. `None` if it need not move.
    pub fn lacking_run_up(
        &self,
        model: &Model,
        (mut route, mut s): (usize, f64),
        run_up: f64,
    ) -> Option<f64> {
        let (mut before_route, mut most) = (0.0, None::<f64>);
        loop {
            let current = &model.routes[route];
            let (here, wraps) = (model.unwrap_on(current, s), route == 0 && model.closed);
            for hazard in &self.0[route] {
                let [from, to] = hazard.range;
                let into = if wraps { model.wrap(here - from) } else { here - from };
                let ahead = match into < to - from {
                    true => -into,
                    false if wraps => model.length - into,
                    false => continue,
                };
                let climb =
                    if hazard.kind == Kind::Steep { hazard.heights[1] - hazard.heights[0] } else { 0.0 };
                let needed = (run_up * (1.0 + climb / CLIMB_PER_RUN_UP)).max(2.0 * TOLERANCE);
                let lacking = needed - before_route - ahead * current.metres_per_s();
                // A branch that joins inside a hazard needs its run-up before the join.
                let lacking = if before_route > 0.0 { lacking.min(needed - before_route) } else { lacking };
                if lacking > TOLERANCE {
                    most = Some(most.map_or(lacking, |most| most.max(lacking)));
                }
            }
            let Some(join) = current.join() else { return most };
            before_route += current.length() - current.scale().metres_at(here);
            (route, s) = (join.route, join.s);
        }
    }
}

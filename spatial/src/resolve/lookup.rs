//! Finds a position that has no history, through the index.

use trackspace_core::internal::{AxesConversion, Query, RouteCells, Run, lerp, unit_or_zero};

use super::{Found, Probe, Resolver};
use crate::Hint;

/// What makes a stretch a worse choice, in metres of height: lying at the edge rather than the middle,
/// being a branch, running square to the hinted heading, and not being the hinted route.
const EDGE_COST: f64 = 0.01;
const BRANCH_COST: f64 = 0.25;
const HEADING_COST: f64 = 100.0;
const ROUTE_COST: f64 = 1000.0;

impl Resolver<'_> {
    /// Calls `visit` for every stretch on which the position is on the road.
    pub fn for_each_stretch(&self, probe: &Probe, visit: impl FnMut(Found)) {
        self.for_each_stretch_in(self.query(probe.split.high, probe.flat), probe, visit);
    }

    /// As [`Self::for_each_stretch`], among the runs that meet a box.
    pub fn for_each_stretch_in(&self, query: Query, probe: &Probe, mut visit: impl FnMut(Found)) {
        self.work.lookups.add(1);
        self.index.for_each_run_at(self.backend, query, &mut |run: &Run| {
            self.work.segments.add(run.cells().len() as u32);
            let open_road = (run.route == 0 && !self.model.closed).then(|| self.model.routes[0].cells());
            let mut past_start = self.is_past(run.cells().start, probe);
            for cell in run.cells() {
                let past_end = self.is_past(cell + 1, probe);
                let found = match (past_start, past_end, &open_road) {
                    (true, false, _) => Some(self.solve(cell, run.route, probe)),
                    (false, false, Some(road)) if cell == road.start => {
                        Some(self.solve_past_end(cell, 0.0, probe))
                    }
                    (_, true, Some(road)) if cell + 1 == road.end => {
                        Some(self.solve_past_end(cell, 1.0, probe))
                    }
                    _ => None,
                };
                found.filter(|found| found.on).map(&mut visit);
                past_start = past_end;
            }
        });
    }

    /// The best stretch that the position is on, or else the coordinates on the nearest.
    pub fn look_up(&self, probe: &Probe, hint: &Hint) -> Found {
        let mut best = Best::default();
        self.for_each_stretch(probe, |found| best.offer(self.cost(&found, hint), found));
        best.found().unwrap_or_else(|| self.look_up_off_road(probe, hint))
    }

    /// How badly a stretch fits a position and its hint.
    pub fn cost(&self, found: &Found, hint: &Hint) -> f64 {
        let (model, lateral) = (self.model, found.lateral);
        let mut cost = f64::from(lateral.height.abs()) + EDGE_COST * f64::from(lateral.v.abs());
        cost += hint.known_s().map_or(0.0, |s| model.shorter_way(found.s - s).abs());
        cost += match hint.known_route() {
            Some(route) => ROUTE_COST * f64::from(u8::from(route != found.route)),
            None => BRANCH_COST * f64::from(found.route.min(1)),
        };
        if let Some(heading) = hint.known_heading() {
            let t = model.table.fraction(found.cell, found.s).clamp(0.0, 1.0);
            let forward =
                unit_or_zero(lerp(model.table.forward[found.cell], model.table.forward[found.cell + 1], t));
            cost += HEADING_COST * (1.0 - forward.dot(model.axes.to_internal(heading)));
        }
        cost
    }

    /// The hinted stretch wins if it is at most a road's width farther away than the nearest.
    fn look_up_off_road(&self, probe: &Probe, hint: &Hint) -> Found {
        let model = self.model;
        let from = |cell: usize| self.walk(cell, model.table.route[cell], probe);
        let nearest = self.solve_at(self.walk_from_nearest(probe), probe);
        let route = hint.known_route().map(usize::from).filter(|&route| route < model.routes.len());
        let hinted = hint.known_s().map(|s| from(model.spot(route.unwrap_or(0), s).cell));
        hinted
            .filter(|hinted| hinted.distance_from_road() <= nearest.distance_from_road() + hinted.width())
            .unwrap_or(nearest)
    }
}

/// The cheapest of the stretches offered; of equals, the one in the lowest cell.
#[derive(Default)]
pub struct Best(Option<(f64, Found)>);

impl Best {
    pub fn offer(&mut self, cost: f64, found: Found) {
        if self.0.is_none_or(|(least, best)| (cost, found.cell) < (least, best.cell)) {
            self.0 = Some((cost, found));
        }
    }

    pub fn found(&self) -> Option<Found> {
        self.0.map(|(_, found)| found)
    }
}

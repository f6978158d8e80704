//! Forks and joins: where a car may change route, and how its progress stays smooth as it does.
//!
//! Where two roads share ground, their gates are at an angle, so one place has a different `s` on each. `s` has
//! to step when a car changes over. Its progress does not: it makes up the difference over the next metres.

use trackspace_core::Junction;
use trackspace_core::internal::{Model, RouteCells, Spot, unit_or_zero};
use ultraviolet::DVec3;

use super::{Found, Probe, Resolver};

/// Road widths of verge that may lie between two roads that count as one surface.
const VERGE_WIDTHS: f64 = 0.25;
/// Steps of half a road width over which two routes are followed.
const MOST_STEPS: usize = 512;

/// The share by which progress runs faster or slower than `s` while it catches up.
const CATCHING_UP: f64 = 0.5;
/// The least progress for each metre that a car drives forward through a junction.
const LEAST_PACE: f64 = 0.25;
/// Road widths of a step in `s` that are made up for. A larger one is real, as at the end of a road that leads back.
const LARGEST_STEP_WIDTHS: f64 = 2.0;
/// Metres by which progress and `s` can differ through rounding.
const ROUNDING: f64 = 1e-4;
/// The cosine of the angle within which a car is driving along a road.
const ALONG: f64 = 0.7;
/// Road widths from a junction within which a car may be turning into a branch, or out of one.
const JUNCTION_WIDTHS: f64 = 1.0;

/// A car's last fix.
pub struct Before {
    pub cell: usize,
    pub s: f64,
    pub progress: f64,
}

/// A car's step.
pub struct Motion {
    pub before: Before,
    pub moved: DVec3,
}

impl Motion {
    /// The metres of the step along the road in a cell.
    fn along(&self, model: &Model, cell: usize) -> f64 {
        self.moved.dot(unit_or_zero(model.table.forward[cell] + model.table.forward[cell + 1]))
    }

    /// The metres of the step along the other road of a near junction, if it runs that way. Where two roads meet at a
    /// sharp angle, a car that turns from one into the other crosses the one that it is counted on a little backward.
    fn along_other_road(&self, model: &Model, cell: usize, s: f64, width: f64) -> Option<f64> {
        let own = usize::from(model.table.route[cell]);
        let ends = model.routes.iter().enumerate().filter_map(|(branch, route)| {
            Some([
                (branch, route.fork()?, route.cells().start),
                (branch, route.join()?, route.cells().end - 1),
            ])
        });
        let other_cell = |(branch, junction, end): (usize, Junction, usize)| {
            if model.shorter_way(s - junction.s).abs() > JUNCTION_WIDTHS * width {
                None
            } else if branch == own {
                Some(model.spot(junction.route, junction.s).cell)
            } else {
                (junction.route == own).then_some(end)
            }
        };
        let mut along = ends.flatten().filter_map(other_cell).map(|other| self.along(model, other));
        along.find(|&metres| metres > ALONG * self.moved.mag())
    }

    /// The progress nearest to the one that goes with the new `s`, among those that the step can explain.
    pub fn smooth_progress(&self, model: &Model, cell: usize, s: f64, progress: f64) -> f64 {
        let (before, table) = (&self.before, &model.table);
        let width = table.gate(cell).across().mag().max(table.gate(before.cell).across().mag());
        let advance = model.shorter_way(s - before.s);
        let steps = if table.route[cell] != table.route[before.cell] {
            let [old, new] = [before.cell, cell].map(|cell| self.along(model, cell));
            let along = if old.abs() > new.abs() && new < ALONG * self.moved.mag() { old } else { new };
            let [old, new] = [before.cell, cell].map(|cell| 1.0 / model.route_of(cell).metres_per_s());
            // A long step may have cut a bend, and hides a jump anyway.
            let longest = Some(self.moved.mag()).filter(|&metres| metres <= width).unwrap_or(f64::INFINITY);
            let least = LEAST_PACE * along * old.min(new).min(1.0);
            [least, ((1.0 + CATCHING_UP) * longest * old.max(new).max(1.0)).copysign(along)]
        } else if advance < -ROUNDING
            && let Some(along) = self.along_other_road(model, cell, s, width)
        {
            [LEAST_PACE * along, along]
        } else if model.shorter_way(before.progress - before.s).abs() > ROUNDING {
            [1.0 - CATCHING_UP, 1.0 + CATCHING_UP].map(|pace| pace * advance)
        } else {
            return progress;
        };
        let [least, most] =
            [steps[0].min(steps[1]), steps[0].max(steps[1])].map(|step| before.progress + step);
        let smooth = progress.max(least).min(most);
        if (ROUNDING..=LARGEST_STEP_WIDTHS * width).contains(&(smooth - progress).abs()) {
            smooth
        } else {
            progress
        }
    }
}

impl Resolver<'_> {
    /// Whether two stretches run side by side from here all the way to a junction, ahead or behind.
    /// A long `step` may have crossed that much more ground between them.
    pub fn share_a_junction(&self, own: &Found, other: &Found, step: f64, flat: bool) -> bool {
        [-1.0, 1.0].into_iter().any(|direction| self.converge(own, other, direction, step, flat))
    }

    fn converge(&self, own: &Found, other: &Found, direction: f64, step: f64, flat: bool) -> bool {
        let model = self.model;
        let (mut route, mut s, mut beside) = (usize::from(other.route), other.s, *own);
        for _ in 0..MOST_STEPS {
            let Spot { cell, t } = model.spot(route, s);
            let section = model.table.extended_section(cell, t);
            let Some(probe) = Probe::new(section.middle(), flat) else { return false };
            let width = section.across().mag();
            beside = self.walk(beside.cell, beside.route, &probe);
            if beside.route == model.table.route[cell] {
                return model.shorter_way(beside.s - s).abs() <= width;
            }
            if beside.distance_from_road() > width / 2.0 + VERGE_WIDTHS * width.max(beside.width()) + step {
                return false;
            }
            (route, s) = model.advance(route, s, direction * width / 2.0);
        }
        false
    }
}

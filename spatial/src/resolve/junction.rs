//! Tells a fork or a join, where a car may change route, from two routes that merely cross.

use trackspace_core::internal::Spot;

use super::{Found, Probe, Resolver};

/// Sections widths of verge that may lie between two roads that count as one surface.
const VERGE_WIDTHS: f64 = 0.25;
/// Steps of half a road width over which two routes are followed.
const MOST_STEPS: usize = 512;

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

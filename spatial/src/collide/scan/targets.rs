//! The boxes that scans can see: the other cars of a race, and obstacles.

use trackspace_core::internal::{Model, TrackModel, level_tolerance, unit_or_zero};
use ultraviolet::DVec3;

use super::canvas::Segments;
use super::view::View;
use crate::collide::boxes::Cuboid;
use crate::collide::cell_set::CellSet;
use crate::collide::plane::{Footprint, Sides, cross};
use crate::{Boxes, Fixes, Status, Tracker};

/// The company of the obstacles, which is none of the cars'.
const EVERYONE: u64 = u64::MAX;
/// Sides are longer by this factor, so that no beam passes between two at a corner.
const OVERLAP: f64 = 1.0 + 1e-9;

/// A box, and the road that it stands on.
#[derive(Clone, Copy, Debug)]
struct Target {
    cuboid: Cuboid,
    radius: f64,
    /// Its cell and its height there, if it is within that road's height band.
    footing: Option<(usize, f32)>,
    /// What the beams that meet it report.
    code: i32,
}

/// Where to find a target: they are sorted by company, and then along their track's longest axis.
#[derive(Clone, Copy, Debug)]
struct Entry {
    company: u64,
    place: f64,
    target: usize,
}

/// The boxes of one call.
#[derive(Clone, Debug, Default)]
pub struct Targets {
    all: Vec<Target>,
    sorted: Vec<Entry>,
    largest_radius: f64,
    has_obstacles: bool,
}

impl Targets {
    pub fn clear(&mut self) {
        self.all.clear();
        self.sorted.clear();
        (self.largest_radius, self.has_obstacles) = (0.0, false);
    }

    /// Adds the box in a row, which only the cars of one company see, or with none all. `fix` is where it is.
    #[inline(always)]
    pub fn add(
        &mut self,
        tracker: &Tracker,
        (boxes, row): (&Boxes<'_>, usize),
        (fixes, fix): (&Fixes, usize),
        company: Option<u64>,
        code: usize,
    ) {
        let model = tracker.track().model();
        let Some(cuboid) = boxes.cuboid(row, model.axes) else { return };
        let (radius, height) = (cuboid.radius(), fixes.height()[fix]);
        let has_footing = !model.outline().is_flat
            && fixes.status()[fix] != Status::Invalid
            && tracker.rules().band.contains(height);
        let footing =
            has_footing.then(|| (model.spot(fixes.route()[fix].into(), fixes.s()[fix]).cell, height));
        let place = cuboid.centre[model.gate_columns().longest_axis];
        self.sorted.push(Entry { company: company.unwrap_or(EVERYONE), place, target: self.all.len() });
        self.all.push(Target { cuboid, radius, footing, code: code as i32 });
        self.largest_radius = self.largest_radius.max(radius);
        self.has_obstacles |= company.is_none();
    }

    pub fn sort(&mut self) {
        self.sorted.sort_unstable_by(|a, b| {
            (a.company.cmp(&b.company)).then(a.place.total_cmp(&b.place)).then(a.target.cmp(&b.target))
        });
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Lists the sides that a car can see of the boxes of its company, and of the obstacles.
    #[inline(never)]
    pub fn list(&self, view: &View<'_>, row: usize, company: u64, seen: &CellSet, sides: &mut Segments) {
        // Road that is seen is no steeper than 60 degrees, so in space it is at most twice as far as in the plane.
        let reach =
            view.max_range * if view.outline.is_flat { 1.01 } else { 2.0 } + 2.0 * self.largest_radius;
        let place = view.plane.origin[view.columns.longest_axis];
        for company in [company, EVERYONE].into_iter().take(1 + usize::from(self.has_obstacles)) {
            let first = self.sorted.partition_point(|entry| {
                (entry.company < company) | (entry.company == company) & (entry.place < place - reach)
            });
            let near = self.sorted[first..]
                .iter()
                .take_while(|entry| entry.company == company && entry.place <= place + reach);
            for target in
                near.map(|entry| &self.all[entry.target]).filter(|target| target.code as usize != row)
            {
                let range = view.max_range + target.radius;
                if view.plane.point(target.cuboid.centre).mag_sq() <= range * range
                    && (view.outline.is_flat || target.stands_on(view.model, seen))
                {
                    list_sides(&Footprint::new(&target.cuboid, &view.plane), target.code, sides);
                }
            }
        }
    }
}

impl Target {
    /// Whether it stands on these cells, or reaches on to one from their level. A box on another deck does not.
    fn stands_on(&self, model: &Model, seen: &CellSet) -> bool {
        let table = &model.table;
        let (ground, slack) = match self.footing {
            Some((cell, _)) if seen.contains(cell) => return true,
            Some((cell, height)) => {
                (self.cuboid.centre - unit_or_zero(table.up[cell]) * f64::from(height), 0.0)
            }
            None => (self.cuboid.centre, self.radius),
        };
        seen.iter().any(|cell| {
            let (start, end) = (table.gate(cell), table.gate(cell + 1));
            // Twice the sum of three squares is no less than the square of the distance to the farthest corner.
            let size = [start.across(), end.across(), end.middle() - start.middle()]
                .iter()
                .map(DVec3::mag_sq)
                .sum::<f64>();
            (ground - start.middle()).mag_sq() <= 4.0 * (size + self.radius * self.radius) && {
                let apart = ground - start.nearest_point(&end, ground).1;
                let tolerance = level_tolerance(start.across().mag());
                apart.dot(unit_or_zero(start.up)).abs() <= tolerance + slack
                    && apart.mag() <= tolerance + 2.0 * self.radius
            }
        })
    }
}

/// The sides that face the sensor, or all of them if it is inside.
#[inline(always)]
fn list_sides(footprint: &Footprint, code: i32, segments: &mut Segments) {
    let mut push = |middle, half| segments.push(middle - half * OVERLAP, middle + half * OVERLAP, code);
    let (centre, mut is_inside) = (footprint.centre, true);
    for Sides { offset, half } in (0..footprint.arms().len()).map(|arm| footprint.sides(arm)) {
        let side = cross(centre, half);
        if side.abs() > cross(offset, half) {
            push(centre - offset * side.signum(), half);
            is_inside = false;
        }
    }
    for Sides { offset, half } in
        (0..footprint.arms().len()).filter(|_| is_inside).map(|arm| footprint.sides(arm))
    {
        push(centre + offset, half);
        push(centre - offset, half);
    }
}

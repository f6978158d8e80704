//! Boxes against the road's edges.
//!
//! Between two gates an edge is straight, so a box reaches farthest over it at a corner, or where one of its
//! own edges passes through a gate's plane. Those points are resolved on the car's stretch.

use trackspace_core::internal::{AxesConversion, RouteCells, Scalar, V3, lerp, unit_or_zero};
use ultraviolet::DVec3;

use crate::resolve::{Found, Probe, Resolver};
use crate::{Boxes, Status, Tracker};

/// Gates under one box that are tested; denser ones are sampled evenly.
const MOST_GATES: usize = 16;

/// A box that lies across an edge of the road.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EdgeContact {
    /// The car's row.
    pub row: usize,
    /// Whether it is the left edge.
    pub is_left: bool,
    /// The unit world direction along the gate, back toward the road.
    pub normal: [f32; 3],
    /// Metres along the gate by which the box is past the edge.
    pub depth: f32,
}

pub fn find(tracker: &Tracker, boxes: &Boxes<'_>, row: usize, contacts: &mut Vec<EdgeContact>) -> Option<()> {
    let fixes = tracker.fixes();
    let (_, _, [a, b, c]) = boxes.get(row).filter(|_| fixes.status()[row] != Status::Invalid)?;
    // Twice the radius allows for slanted gates and edges.
    let reach = 2.0 * (a * a + b * b + c * c).sqrt();
    if fixes.left()[row].abs().min(fixes.right()[row].abs()) > reach {
        return None;
    }
    let resolver = Resolver::new(tracker.track(), tracker.rules().band, tracker.engine());
    let (model, route) = (resolver.model, usize::from(fixes.route()[row]));
    let (cell, corners) = (
        model.spot(route, fixes.s()[row]).cell,
        boxes.corners(row)?.map(|corner| model.axes.to_internal(corner)),
    );
    let resolve =
        |point: DVec3| Some(resolver.walk(cell, model.table.route[cell], &Probe::new(point, false)?));
    let mut found = [resolve(corners[0])?; 8];
    for (found, &corner) in found.iter_mut().zip(&corners) {
        *found = resolve(corner)?;
    }
    let height = |found: &Found| f64::from(found.lateral.height);
    if found.iter().all(|found| height(found) < resolver.band.low())
        || found.iter().all(|found| height(found) > resolver.band.high())
    {
        return None;
    }

    let margin = |found: &Found, side: usize| [found.lateral.left, found.lateral.right][side];
    let mut deepest = [found[0]; 2];
    let mut offer = |point: Found| {
        (0..2).for_each(|side| {
            deepest[side] =
                if margin(&point, side) < margin(&deepest[side], side) { point } else { deepest[side] }
        })
    };
    found.into_iter().for_each(&mut offer);
    for (from, to) in
        (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit))).filter(|(from, to)| from != to)
    {
        let cells = model.route_of(found[from].cell).cells();
        let (low, high) = (found[from].cell.min(found[to].cell), found[from].cell.max(found[to].cell));
        // The shorter way between two cells of a circuit may be across its start line.
        let wraps = model.closed && found[from].route == 0 && 2 * (high - low) > cells.len();
        let (first, count) = if wraps { (high, cells.len() - (high - low)) } else { (low, high - low) };
        let count = if found[from].route == found[to].route { count } else { 0 };
        for step in (1..=count).step_by(count.div_ceil(MOST_GATES).max(1)) {
            let gate = model.table.gate(cells.start + (first - cells.start + step) % cells.len());
            let [start, end] =
                [corners[from], corners[to]].map(|corner| (corner - gate.left).dot(gate.normal()));
            resolve(lerp(corners[from], corners[to], (start / (start - end)).clamp(0.0, 1.0)))
                .map(&mut offer);
        }
    }
    for (side, point) in deepest.into_iter().enumerate() {
        if margin(&point, side) < 0.0 && found.iter().any(|corner| margin(corner, side) > 0.0) {
            let section = model.table.extended_section(point.cell, model.table.fraction(point.cell, point.s));
            let [x, y, z] =
                model.axes.to_world(unit_or_zero(section.across()) * if side == 0 { 1.0 } else { -1.0 });
            let normal =
                boxes.centres.frame().map_or(V3::new(x, y, z), |pose| pose.turn(Scalar, V3::new(x, y, z)));
            let normal = [normal.x, normal.y, normal.z].map(|part| part as f32);
            contacts.push(EdgeContact { row, is_left: side == 0, normal, depth: -margin(&point, side) });
        }
    }
    Some(())
}

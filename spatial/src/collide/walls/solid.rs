//! Keeps a moving box on the road's side of the walls, however far it goes in a tick.

use trackspace_core::internal::{Backend, Model, Spot, TrackModel, unit_or_zero};
use ultraviolet::{DVec2, DVec3};

use super::touch::{Touch, WallTest, is_on_left, plane_at};
use crate::batch::Dispatch;
use crate::collide::boxes::Cuboid;
use crate::collide::plane::cross;
use crate::{HeightBand, Tracker};

/// A push off one wall may lead into another, as in a corner.
const MOST_PUSHES: usize = 3;
/// The share of its way to a wall that a centre goes, so that it stays on the road's side.
const SHORT_OF_WALL: f64 = 0.999;
/// Metres of depth that need no further push.
const SETTLED: f64 = 1e-4;
/// The gates that are passed in search of a point's cell.
const MOST_GATES: usize = 4096;

/// A box that the walls have stopped.
#[derive(Clone, Copy, Debug)]
pub struct Stopped {
    /// Where its centre ends up.
    pub centre: DVec3,
    /// Its first contact on the left and on the right. There is at least one.
    pub touches: [Option<Touch>; 2],
}

impl WallTest {
    /// For a car's box that has moved here from its last fix. `None` if it met no wall. A car that was beyond the
    /// walls already, having flown over one or been put there, is left alone.
    pub fn stop(&mut self, tracker: &Tracker, row: usize, cuboid: &Cuboid) -> Option<Stopped> {
        let (model, fixes, band, backend) =
            (tracker.track().model(), tracker.fixes(), tracker.rules().band, tracker.engine().backend());
        let mut spot = model.spot(fixes.route()[row].into(), fixes.s()[row]);
        let mut centre = model
            .table
            .extended_section(spot.cell, spot.t)
            .point(fixes.v()[row].into(), fixes.height()[row].into());
        let (mut target, mut first, mut crossed) = (cuboid.centre, [None; 2], [None; 2]);
        for push in 0..=MOST_PUSHES {
            let crossing = self.first_crossing(model, backend, band, spot, [centre, target]);
            centre = crossing.map_or(target, |(_, touch)| centre + (touch.point - centre) * SHORT_OF_WALL);
            crossing.into_iter().for_each(|(side, touch)| crossed[side] = Some(touch));
            spot = spot_near(model, spot.cell, centre);
            if push == MOST_PUSHES {
                break;
            }
            let touches = self.touches(model, backend, band, spot, &Cuboid { centre, ..*cuboid });
            if !self.near.is_on_road
                || touches.iter().flatten().all(|touch| touch.depth < SETTLED && push > 0)
            {
                break;
            }
            first = [0, 1].map(|side| first[side].or(touches[side]));
            target = centre + touches.iter().flatten().map(|touch| touch.normal * touch.depth).sum::<DVec3>();
        }
        let touches = if first.iter().any(Option::is_some) { first } else { crossed };
        touches.iter().any(Option::is_some).then_some(Stopped { centre, touches })
    }

    /// Where a point's move first passes through a wall from the road, and the side of that wall.
    fn first_crossing(
        &mut self,
        model: &Model,
        backend: Backend,
        band: HeightBand,
        spot: Spot,
        [from, to]: [DVec3; 2],
    ) -> Option<(usize, Touch)> {
        let (plane, height) = plane_at(model, spot, from)
            .filter(|&(_, height)| (band.low()..=band.high()).contains(&height))?;
        let step = plane.point(to);
        self.gather(model, backend, &plane, spot.cell, height, step.mag());
        let meetings = self.near.segments.iter().filter_map(|wall| {
            let (area, side) = (cross(wall.from, wall.to), |end: DVec2| cross(step, end));
            let fraction = area / (side(wall.to) - side(wall.from));
            // A point that stands still, or moves along the wall, has no finite fraction.
            (area >= 0.0 && side(wall.from) <= 0.0 && side(wall.to) >= 0.0 && (0.0..=1.0).contains(&fraction))
                .then_some((fraction, wall))
        });
        let (fraction, wall) =
            meetings.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| self.near.is_on_road)?;
        let touch = Touch {
            point: from + (to - from) * fraction,
            normal: unit_or_zero(plane.lift(wall.inward())),
            depth: 0.0,
        };
        Some((usize::from(!is_on_left(wall)), touch))
    }
}

/// About the spot of a point, found by passing gates from a cell on its route.
fn spot_near(model: &Model, mut cell: usize, point: DVec3) -> Spot {
    let ahead = |gate: usize| (point - model.table.left[gate]).dot(model.table.gate(gate).normal());
    let forward = ahead(cell + 1) > 0.0;
    for _ in 0..MOST_GATES {
        let is_beyond = if forward { ahead(cell + 1) > 0.0 } else { ahead(cell) < 0.0 };
        match model.next_cell(cell, forward) {
            Some(next) if is_beyond => cell = next,
            _ => break,
        }
    }
    let t = ahead(cell) / (ahead(cell) - ahead(cell + 1));
    Spot { cell, t: if t > 0.0 { t.min(1.0) } else { 0.0 } }
}

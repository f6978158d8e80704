//! What happens to cars that touch.

use serde::{Deserialize, Serialize};
use trackspace_core::internal::{AlignedLine, AxesConversion, Lanes, Scalar, TrackModel, V3, unit_or_zero};
use trackspace_spatial::Contact;
use trackspace_spatial::internal::Body;
use ultraviolet::DVec3;

use super::physics::{BOX_WIDTHS, RIDE_WIDTHS};
use super::{Simulation, TICK};
use crate::Obstacle;
use crate::course::Plan;

/// The share of their closing speed with which cars part.
const BOUNCE: f64 = 0.2;
/// The share of their overlap that is undone in a tick, and at most how many metres.
const PARTING: [f64; 2] = [0.5, 0.15];
/// Seconds that a respawned car stays a ghost after it last lay in another.
const CLEARING: f64 = 0.25;

/// A contact that the next tick begins with. It is stored in snapshots.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bump {
    pub rows: [u32; 2],
    pub normal: [f32; 3],
    pub depth: f32,
}

/// The line of an obstacle's body.
pub fn body_of(plan: &Plan, &Obstacle { route, s, offset, size }: &Obstacle) -> AlignedLine {
    let (track, width) = (&plan.track, plan.vehicle.width as f32);
    let section = track.section_at(track.model().spot(route, s));
    let [centre, forward, right] =
        [section.at_offset(offset, (RIDE_WIDTHS * width).into()), section.forward, section.right]
            .map(|vector| track.axes().to_internal(vector))
            .map(|DVec3 { x, y, z }| V3::new(x, y, z));
    let (half, mut line) = (
        V3::new(size.length() as f32 / 2.0, size.width() as f32 / 2.0, BOX_WIDTHS * width),
        [AlignedLine::default()],
    );
    Body::new(Scalar, centre, [forward, right].map(|axis| Scalar.narrow3(axis)), half, true)
        .store(Scalar, &mut line);
    line[0]
}

impl Simulation {
    /// Keeps the contacts that were found for the next tick, and counts those that are new.
    pub(super) fn note_bumps(&mut self) {
        let (now, marshal) = (self.race.time(), &mut self.marshal);
        std::mem::swap(&mut self.bumps, &mut self.last_bumps);
        self.bumps.clear();
        let mut earlier = self.last_bumps.iter().map(|bump| bump.rows).peekable();
        for &Contact { rows, normal, depth, .. } in
            self.search.contacts().iter().filter(|contact| contact.rows[0] < self.crew.present.len())
        {
            let mut is_solid = true;
            for row in rows.into_iter().filter(|_| rows[1] < self.crew.present.len()) {
                if marshal[row].ghost_until > now {
                    (marshal[row].ghost_until, is_solid) =
                        (marshal[row].ghost_until.max(now + CLEARING), false);
                }
            }
            if is_solid {
                let rows = rows.map(|row| row as u32);
                while earlier.next_if(|&pair| pair < rows).is_some() {}
                self.totals.contacts += u64::from(earlier.peek() != Some(&rows));
                self.bumps.push(Bump { rows, normal, depth });
            }
        }
    }

    /// Pushes the cars of each contact apart, as equal masses. An obstacle does not move.
    pub(super) fn part_cars(&mut self) {
        let (plan, cars, rows) = (&*self.crew.course.0, &mut self.cars, self.crew.present.len());
        let (axes, vehicle, fixes) = (plan.track.axes(), &plan.vehicle, self.race.tracker().fixes());
        let inertia = (vehicle.length * vehicle.length + vehicle.width * vehicle.width) / 12.0;
        for bump in &self.bumps {
            let ([first, second], normal) =
                (bump.rows.map(|row| row as usize), DVec3::from(bump.normal.map(f64::from)));
            let (a, b) = (cars.get(first, axes), (second < rows).then(|| cars.get(second, axes)));
            // They are taken to touch midway between their centres, which turns both the same way.
            let up = plan.ground.under(Scalar, &fixes.route()[first..], &fixes.s()[first..], 0.0).normal;
            let lever = b.map_or(0.0, |b| {
                ((b[0] - a[0]) * 0.5).cross(normal).dot(unit_or_zero(crate::bots::wide(up)))
            });
            let (closing, movers) =
                ((a[1] - b.map_or(DVec3::zero(), |b| b[1])).dot(normal), if b.is_some() { 2.0 } else { 1.0 });
            let impulse = (1.0 + BOUNCE) * closing.max(0.0) / (movers * (1.0 + lever * lever / inertia));
            let shift =
                (f64::from(bump.depth) * PARTING[0]).min(PARTING[1] + closing.max(0.0) * TICK) / movers;
            for (row, [position, velocity, nose], sign) in
                [(first, a, -1.0)].into_iter().chain(b.map(|b| (second, b, 1.0)))
            {
                cars.set(
                    row,
                    axes,
                    [position + normal * (sign * shift), velocity + normal * (sign * impulse), nose],
                );
                cars.yaw.padded_mut()[row] -= (impulse * lever / inertia) as f32;
            }
        }
    }
}

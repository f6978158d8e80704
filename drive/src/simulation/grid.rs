//! Where cars are put on the road: the starting grid, and the places for respawns.
//!
//! Every such place is one that a lookup with no hint finds, so that a log of the race can be timed again. For
//! the same reason a circuit's grid lies within the half lap behind the line.

use trackspace_core::internal::{AxesConversion, TrackModel, unit_or_zero};
use trackspace_spatial::{Engine, Locator};
use ultraviolet::DVec3;

use super::physics::RIDE_WIDTHS;
use crate::Obstacle;
use crate::bots::wide;
use crate::course::Plan;

/// Widths of a car between the lanes of a grid.
const PITCH: f64 = 1.38;
/// Lengths of a car between its rows. A large field has as much room as there is, so that it can get going.
const SPACINGS: [f64; 7] = [1.8, 7.0, 5.0, 4.0, 3.3, 2.6, 1.8];
/// The most cars that start two abreast.
const SMALL_FIELD: usize = 48;
/// Metres that a car is put back for a run-up before it gets a flying start instead.
const LONGEST_RUN_UP: f64 = 400.0;

/// A place for a car.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub route: usize,
    pub s: f64,
    /// Metres to the left of the middle of the lanes.
    pub lane: f64,
    pub speed: f64,
}

/// Tests places.
#[derive(Clone, Debug)]
pub struct Surveyor {
    locator: Locator,
    obstacles: Vec<Obstacle>,
}

impl Slot {
    /// On the main road, some metres to the right of the centreline.
    pub fn at_offset(plan: &Plan, s: f64, offset: f64, speed: f64) -> Self {
        let s = plan.track.model().wrap(s);
        Self { route: 0, s, lane: plan.lane_of(0, s, offset), speed }
    }

    /// A car's position, velocity and nose there, in the internal axes.
    pub fn pose(&self, plan: &Plan) -> [DVec3; 3] {
        let (model, marker) = (plan.track.model(), plan.guide.marker(self.route, self.s, true));
        let spot = model.spot(self.route, self.s);
        let section = model.table.extended_section(spot.cell, spot.t);
        let (forward, offset) = (wide(marker.forward), plan.lane_of(self.route, self.s, 0.0) - self.lane);
        let v = 2.0 * (section.share + offset / section.across().mag()) - 1.0;
        let position = section.point(v, f64::from(RIDE_WIDTHS) * plan.vehicle.width);
        [position, forward * self.speed, unit_or_zero(forward)]
    }
}

impl Surveyor {
    pub fn new(plan: &Plan, obstacles: &[Obstacle]) -> Self {
        let mut locator = Locator::new(&plan.track).with_engine(Engine::single_threaded());
        locator.locate(&[[0.0; 3]]);
        Self { locator, obstacles: obstacles.to_vec() }
    }

    fn is_plain(&mut self, plan: &Plan, slot: &Slot) -> bool {
        let is_in_the_way = |obstacle: &Obstacle| {
            let apart = plan.track.model().shorter_way(obstacle.s - slot.s).abs();
            obstacle.route == slot.route && apart < obstacle.size.length() / 2.0 + 2.0 * plan.vehicle.length
        };
        if self.obstacles.iter().any(is_in_the_way) {
            return false;
        }
        let fixes = self.locator.locate(&[plan.track.axes().to_world(slot.pose(plan)[0])]);
        usize::from(fixes.route()[0]) == slot.route
            && plan.track.model().shorter_way(fixes.s()[0] - slot.s).abs() < 0.01
    }

    /// Places for this many cars from the front, or for as many as fit.
    pub fn grid(&mut self, plan: &Plan, cars: usize) -> Vec<Slot> {
        let mut slots = Vec::new();
        for (index, spacing) in SPACINGS.into_iter().enumerate().skip(usize::from(cars > SMALL_FIELD)) {
            slots = self.lay_out(
                plan,
                cars,
                if index == 0 { 2 } else { usize::MAX },
                spacing * plan.vehicle.length,
                false,
            );
            if slots.len() == cars {
                break;
            }
        }
        if slots.is_empty() {
            slots = self.lay_out(plan, cars, 1, SPACINGS[0] * plan.vehicle.length, true);
        }
        if slots.is_empty() {
            slots.push(Slot { route: 0, s: 0.0, lane: 0.0, speed: 0.0 });
        }
        // The grid of an open track stands on the road, with its last row on the line.
        if !plan.track.is_closed() {
            slots.reverse();
        }
        slots
    }

    /// With `rolling`, places where a car cannot start from rest are used too.
    fn lay_out(
        &mut self,
        plan: &Plan,
        cars: usize,
        most_abreast: usize,
        spacing: f64,
        rolling: bool,
    ) -> Vec<Slot> {
        let (model, pitch, mut slots) = (plan.track.model(), PITCH * plan.vehicle.width, Vec::new());
        let rows = (0..).map(|row| {
            f64::from(row) * spacing
                + if model.closed { plan.vehicle.length.min(model.length / 8.0) } else { 0.0 }
        });
        for metres in rows.take_while(|&metres| metres < 0.499 * model.length) {
            let s = model.wrap(if model.closed { -metres } else { metres });
            let Some(speed) = launch_speed(plan, 0, s).filter(|&speed| rolling || speed == 0.0) else {
                continue;
            };
            let room = f64::from(plan.guide.marker(0, s, true).of_lanes);
            let abreast = ((2.0 * room / pitch) as usize + 1).min(most_abreast).min(cars);
            let apart = (2.0 * room / (abreast.max(2) - 1) as f64).min(1.5 * pitch);
            for lane in (0..abreast).map(|lane| ((abreast - 1) as f64 / 2.0 - lane as f64) * apart) {
                let slot = Slot { route: 0, s, lane, speed };
                if self.is_plain(plan, &slot) {
                    slots.push(slot);
                }
                if slots.len() == cars {
                    return slots;
                }
            }
        }
        slots
    }

    /// A place at or behind this one from which a car can drive on.
    pub fn respawn(&mut self, plan: &Plan, route: usize, s: f64) -> Slot {
        let (model, step) = (plan.track.model(), plan.vehicle.length.min(plan.track.length() / 100.0));
        let s = if model.closed { s } else { s.clamp(0.0, model.length) };
        let behind = (0..)
            .map(|steps| f64::from(steps) * step)
            .take_while(|&metres| metres <= LONGEST_RUN_UP.min(model.length / 4.0));
        let mut rolling = None;
        for (route, s) in behind.map(|metres| model.advance(route, s, -metres)) {
            let s = s.max(0.0);
            let slot = launch_speed(plan, route, s).map(|speed| Slot { route, s, lane: 0.0, speed });
            match slot.filter(|slot| self.is_plain(plan, slot)) {
                Some(slot) if slot.speed == 0.0 => return slot,
                found => rolling = found.or(rolling),
            }
        }
        rolling.unwrap_or(Slot { route, s, lane: 0.0, speed: 0.0 })
    }
}

/// 0 where a car can start from rest, else the lanes' speed; `None` over a gap.
pub fn launch_speed(plan: &Plan, route: usize, s: f64) -> Option<f64> {
    match plan.guide.needs[plan.guide.strips.sample(route, s)] {
        0.0 => Some(0.0),
        f32::INFINITY => None,
        _ => Some(plan.guide.marker(route, s, true).squared_speed.sqrt().into()),
    }
}

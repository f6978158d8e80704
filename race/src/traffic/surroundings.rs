//! Works out the traffic around one car.

use trackspace_core::internal::Model;
use trackspace_spatial::Fixes;

use super::neighbours::{Advice, Neighbour, Side, Traffic};
use super::order::{TrafficOrder, metres_of, route_of};
use crate::data::{Cars, Heats};

/// Cars each way in the road order that are checked for being alongside. It bounds the work in a pile-up.
const MOST_SCANNED: usize = 32;

/// All that traffic is read from.
pub struct Surroundings<'a> {
    pub model: &'a Model,
    pub fixes: &'a Fixes,
    pub heats: &'a Heats,
    pub cars: &'a Cars,
    pub order: &'a TrafficOrder,
    /// No car is longer. It only says how far to look.
    pub longest_car: f32,
}

impl Surroundings<'_> {
    /// `None` if the row has no car with a position.
    pub fn of(&self, row: usize) -> Option<Traffic> {
        let index = self.order.index_of(row)?;
        let [ahead, behind] = [true, false].map(|forward| {
            let next = self.order.next(self.model, index, forward)?;
            Some(self.neighbour(
                row,
                self.order.entries()[next.index].row as usize,
                next.metres as f32,
                forward,
            ))
        });
        let [left, right] = self.alongside(row, row);
        Some(Traffic { ahead, behind, left, right, advice: ahead.map(|ahead| self.advice(row, &ahead)) })
    }

    /// For another car that is some metres ahead, or else behind.
    fn neighbour(&self, row: usize, other: usize, metres: f32, is_ahead: bool) -> Neighbour {
        let (speeds, offsets, records) =
            (self.cars.latest.speed.values(), self.fixes.offset(), &self.cars.records);
        let direction = if is_ahead { 1.0 } else { -1.0 };
        let closing_speed = direction * (speeds[row] - speeds[other]);
        let clearance = metres - (records[row].size.length + records[other].size.length) / 2.0;
        let time_to_contact = match (clearance > 0.0, closing_speed > 0.0) {
            (false, _) => 0.0,
            (true, true) => clearance / closing_speed,
            (true, false) => f32::INFINITY,
        };
        let across = offsets[other] - offsets[row];
        Neighbour { row: other, distance: direction * metres, across, closing_speed, time_to_contact }
    }

    /// The nearest cars on the left and the right that overlap a car lengthwise, apart from `ignored`.
    fn alongside(&self, row: usize, ignored: usize) -> [Option<Neighbour>; 2] {
        let mut sides: [Option<Neighbour>; 2] = [None; 2];
        let Some(start) = self.order.index_of(row) else { return sides };
        let (model, entries) = (self.model, self.order.entries());
        let (own, reach) = (entries[start], (self.cars.records[row].size.length + self.longest_car) / 2.0);
        for forward in [true, false] {
            let mut index = start;
            for _ in 0..MOST_SCANNED {
                let Some(next) = self.order.next(model, index, forward).filter(|next| next.index != start)
                else {
                    break;
                };
                index = next.index;
                let other = entries[index];
                let ahead = metres_of(model, other.rank) - metres_of(model, own.rank);
                let apart = if forward { ahead } else { -ahead };
                let metres = if apart < 0.0 { apart + model.length } else { apart } as f32;
                if metres >= reach || route_of(other.rank) != route_of(own.rank) {
                    break;
                }
                let found = self.neighbour(row, other.row as usize, metres, forward);
                let side = &mut sides[usize::from(found.across >= 0.0)];
                if found.time_to_contact == 0.0
                    && found.row != ignored
                    && side.is_none_or(|best| found.across.abs() < best.across.abs())
                {
                    *side = Some(found);
                }
            }
        }
        sides
    }

    fn advice(&self, row: usize, ahead: &Neighbour) -> Advice {
        let (fixes, records) = (self.fixes, &self.cars.records);
        let half = |row: usize| records[row].size.width / 2.0;
        let (left, right, [on_left, on_right]) =
            (fixes.left()[ahead.row], fixes.right()[ahead.row], self.alongside(ahead.row, row));
        let free = |to_edge: f32, beside: Option<Neighbour>| {
            let to_obstacle =
                beside.map_or(to_edge, |beside| to_edge.min(beside.across.abs() - half(beside.row)));
            (to_obstacle - half(ahead.row)).min(left + right).max(0.0)
        };
        let (free_left, free_right) = (free(left, on_left), free(right, on_right));
        let needed = records[row].size.width + self.heats.of(row).rules.passing_margin as f32;
        let (fits_left, fits_right) = (free_left >= needed, free_right >= needed);
        let prefers_left =
            if (free_left - free_right).abs() < 1e-3 { ahead.across > 0.0 } else { free_left > free_right };
        let side = if fits_left && (prefers_left || !fits_right) {
            Some(Side::Left)
        } else {
            fits_right.then_some(Side::Right)
        };
        Advice { free_left, free_right, fits_left, fits_right, side }
    }
}

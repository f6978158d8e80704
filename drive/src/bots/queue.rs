//! Lines the bots whose turn it is up in columns, in road order and with the cars around them.
//!
//! A bot looks at the traffic about fifteen times a second, so each tick only a share of them does.

use trackspace_core::internal::{Backend, MAX_LANES, Model, RouteCells};
use trackspace_spatial::internal::{Entry, RoadOrder, RoadRank, metres_of_rank};

use super::mind::{DeedsMut, MindMut};
use super::traffic::{AHEAD, BEHIND, Judge};
use crate::handling::Handling;

/// Slots in a batch, which stays in the nearest cache.
const BATCH: usize = 256;
pub const SLOTS: usize = BEHIND + BATCH + MAX_LANES + AHEAD;
/// Cars on a route from which they take turns among themselves, rather than with other groups.
const CROWD: usize = 128;
/// Marks a slot that is only there to be seen.
const BYSTANDER: u32 = u32::MAX;
/// The gap after the last of a line of cars.
const NO_CAR: f32 = 1e15;

/// An obstacle as the bots see it: metres to the left of the middle of the lanes, and its half size.
#[derive(Clone, Copy, Debug)]
pub struct Hazard {
    pub aside: f32,
    pub half_length: f32,
    pub half_width: f32,
}

/// One car per slot. See [`DeedsMut`] and [`MindMut`] for most columns.
#[derive(Clone, Debug)]
pub struct Queue {
    /// Metres to the next slot.
    pub gap: [f32; SLOTS],
    pub half_length: [f32; SLOTS],
    pub half_width: [f32; SLOTS],
    /// 1 for an obstacle.
    pub fixed: [f32; SLOTS],
    /// The sum of pace and nerve; 0 for an obstacle.
    pub rating: [f32; SLOTS],
    pub aside: [f32; SLOTS],
    pub drift: [f32; SLOTS],
    pub speed: [f32; SLOTS],
    pub wish: [f32; SLOTS],
    pub lane_squared: [f32; SLOTS],
    pub room: [f32; SLOTS],
    pub line: [f32; SLOTS],
    pub in_lane: [f32; SLOTS],
    pub lane: [f32; SLOTS],
    pub waited: [f32; SLOTS],
    pub cap: [f32; SLOTS],
    rows: [u32; SLOTS],
    len: usize,
}

impl Default for Queue {
    fn default() -> Self {
        let zeros = [0.0; SLOTS];
        Self {
            gap: [NO_CAR; SLOTS],
            half_length: zeros,
            half_width: zeros,
            fixed: zeros,
            rating: zeros,
            aside: zeros,
            drift: zeros,
            speed: zeros,
            wish: zeros,
            lane_squared: zeros,
            room: zeros,
            line: zeros,
            in_lane: zeros,
            lane: zeros,
            waited: zeros,
            cap: zeros,
            rows: [BYSTANDER; SLOTS],
            len: BEHIND,
        }
    }
}

/// One tick's look at the traffic.
pub struct Lookout<'a> {
    pub backend: Backend,
    pub model: &'a Model,
    pub handling: &'a Handling,
    pub order: &'a RoadOrder,
    /// The rows from `cars` on are these, over and over.
    pub hazards: &'a [Hazard],
    pub cars: usize,
    pub deeds: DeedsMut<'a>,
    pub mind: MindMut<'a>,
    pub queue: &'a mut Queue,
    /// This tick's turn, of how many, and the seconds that they all take.
    pub turn: usize,
    pub turns: usize,
    pub seconds: f32,
}

impl<'a> Lookout<'a> {
    pub fn run(mut self) {
        let mut rest = self.order.entries();
        while let Some(&first) = rest.first() {
            let is_alike = |entry: &Entry| {
                entry.group == first.group && RoadRank(entry.rank).route() == RoadRank(first.rank).route()
            };
            let reach = (0..)
                .map(|power| 1 << power)
                .find(|&step| !rest.get(step).is_some_and(is_alike))
                .unwrap_or(0);
            let line;
            (line, rest) = rest.split_at(rest[..reach.min(rest.len())].partition_point(is_alike));
            let share = if line.len() >= CROWD {
                line.len() * self.turn / self.turns..line.len() * (self.turn + 1) / self.turns
            } else {
                0..if first.group as usize % self.turns == self.turn { line.len() } else { 0 }
            };
            for start in share
                .clone()
                .step_by(BATCH - AHEAD - BEHIND)
                .filter(|_| RoadRank(first.rank).route().is_some())
            {
                self.line_up(line, start..(start + BATCH - AHEAD - BEHIND).min(share.end));
            }
        }
        self.judge();
    }

    /// Adds some of one group's cars on one route, and those before and after them.
    fn line_up(&mut self, line: &'a [Entry], own: std::ops::Range<usize>) {
        if self.queue.len + own.len() + AHEAD > BATCH {
            self.judge();
        }
        let (model, route) = (self.model, RoadRank(line[0].rank).route().unwrap_or(0));
        let (is_ring, stretch) = (model.closed && route == 0, model.routes[route].metres_per_s());
        let metres = |entry: &Entry| metres_of_rank(entry.rank) * stretch;
        let lapped = line
            [line.len() - if is_ring { BEHIND.saturating_sub(own.start).min(line.len()) } else { 0 }..]
            .iter();
        let behind =
            line[own.start.saturating_sub(BEHIND)..own.start].iter().map(|entry| (entry, metres(entry)));
        let mut last = f64::NEG_INFINITY;
        for (entry, along) in lapped.map(|entry| (entry, metres(entry) - model.length)).chain(behind) {
            self.push(entry.row, along - std::mem::replace(&mut last, along), false);
        }
        for entry in &line[own.clone()] {
            self.push(entry.row, metres(entry) - std::mem::replace(&mut last, metres(entry)), true);
        }
        // Past the end of a route lie its own start, or the road that it joins.
        let (beyond, shift) = match model.routes[route].join() {
            Some(join) => {
                let from = RoadRank::at(model, join.route, join.s);
                let range = self.order.onward_from(line[0].group, from);
                (&self.order.entries()[range], (model.routes[route].s_range()[1] - from.s()) * stretch)
            }
            None => (if is_ring { line } else { &[] }, model.length),
        };
        let ahead = line[own.end..].iter().map(|entry| (entry, metres(entry)));
        for (entry, along) in
            ahead.chain(beyond.iter().map(|entry| (entry, metres(entry) + shift))).take(AHEAD)
        {
            self.push(entry.row, along - std::mem::replace(&mut last, along), false);
        }
    }

    #[inline(always)]
    fn push(&mut self, row: u32, gap: f64, is_own: bool) {
        let Self { queue, deeds, mind, handling, .. } = self;
        let (slot, car) = (queue.len.clamp(1, SLOTS - 1), row as usize);
        queue.len += 1;
        (queue.gap[slot - 1], queue.gap[slot], queue.rows[slot]) =
            ((gap as f32).min(NO_CAR), NO_CAR, BYSTANDER);
        if car >= self.cars {
            let Hazard { aside, half_length, half_width } =
                self.hazards[(car - self.cars) % self.hazards.len()];
            (queue.half_length[slot], queue.half_width[slot], queue.fixed[slot]) =
                (half_length, half_width, 1.0);
            (queue.aside[slot], queue.drift[slot], queue.speed[slot], queue.rating[slot]) =
                (aside, 0.0, 0.0, 0.0);
            return;
        }
        (queue.half_length[slot], queue.half_width[slot], queue.fixed[slot]) =
            (handling.half_length, handling.half_width, 0.0);
        (queue.aside[slot], queue.drift[slot], queue.speed[slot]) =
            (deeds.aside[car], deeds.drift[car], deeds.speed[car]);
        queue.rating[slot] = mind.pace[car] + mind.nerve[car];
        if is_own {
            (queue.wish[slot], queue.lane_squared[slot], queue.room[slot]) =
                (deeds.wish[car], deeds.lane_squared[car], deeds.room[car]);
            (queue.in_lane[slot], queue.lane[slot], queue.waited[slot]) =
                (mind.in_lane[car], mind.lane[car], mind.waited[car]);
            (queue.line[slot], queue.rows[slot]) = (deeds.line[car], row);
        }
    }

    /// Decides for the queue's own cars, and empties it.
    fn judge(&mut self) {
        let Self { queue, mind, .. } = self;
        let slots = BEHIND..std::mem::replace(&mut queue.len, BEHIND);
        self.backend.run(Judge {
            queue,
            slots: slots.clone(),
            handling: self.handling,
            seconds: self.seconds,
        });
        for slot in slots.filter(|&slot| queue.rows[slot] != BYSTANDER) {
            let car = queue.rows[slot] as usize;
            (mind.in_lane[car], mind.lane[car]) = (queue.in_lane[slot], queue.lane[slot]);
            (mind.waited[car], mind.cap[car]) = (queue.waited[slot], queue.cap[slot]);
        }
    }
}

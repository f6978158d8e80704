//! Brings the bots whose turn it is into slots, with the cars around them, and writes back what they decide.
//!
//! A bot looks at the traffic about fifteen times a second, so on each tick only a share of them does. A *queue* is
//! the cars and obstacles of one traffic group on one route.

use std::ops::Range;

use trackspace_core::internal::{RouteCells, TrackModel};
use trackspace_spatial::internal::{Dispatch, Entry, Indices, RoadRank, Scatter};

use super::decide::Decide;
use super::field::{Field, spans};
use super::look_closely::{CloseLook, Seen};
use super::rejoin::can_take_up_line;
use super::slots::{AHEAD, BATCH, BEHIND, NO_CAR, SLOTS, Slots};
use crate::bots::state::BotStates;
use crate::vehicle::PARALLEL_FROM;

/// Seconds between a bot's looks, and the most ticks.
const REACTION: f64 = 1.0 / 15.0;
const MOST_TURNS: f64 = 16.0;
/// Cars in a queue from which they take turns among themselves, rather than with other queues.
const CROWD: usize = 128;
/// In place of the row, for a slot that is only there to be seen.
const BYSTANDER: u32 = u32::MAX;

/// The bots' columns that are used here.
#[derive(Clone, Copy)]
struct BotColumns<'a> {
    route: &'a [u16],
    lateral: &'a [f32],
    drift: &'a [f32],
    swing: &'a [f32],
    speed: &'a [f32],
    free_speed: &'a [f32],
    off_line_squared: &'a [f32],
    room: &'a [f32],
    line_lateral: &'a [f32],
    top_speed_factor: &'a [f32],
    profile_factor: &'a [f32],
    off_line: Scatter<'a, f32>,
    wanted_lateral: Scatter<'a, f32>,
    waited: Scatter<'a, f32>,
    cap: Scatter<'a, f32>,
}

/// Lets the bots whose turn it is look at the traffic. A tick takes `seconds`.
pub fn choose_speeds_and_laterals(field: &Field<'_>, seconds: f64, states: &mut BotStates) {
    let (entries, states) = (field.road.order().entries(), states.view());
    let quickest =
        field.classes.courses().iter().map(|course| course.tables().units.time).fold(f64::MAX, f64::min);
    let close_look = CloseLook::new(field, states.route);
    let turns = (REACTION * quickest / seconds).round().clamp(1.0, MOST_TURNS) as u32;
    let bots = BotColumns {
        route: states.route,
        lateral: field.observations.lateral.padded(),
        drift: field.observations.drift.padded(),
        swing: field.observations.swing.padded(),
        speed: field.observations.speed.padded(),
        free_speed: field.observations.free_speed.padded(),
        off_line_squared: field.observations.off_line_squared.padded(),
        room: field.observations.room.padded(),
        line_lateral: field.observations.line_lateral.padded(),
        top_speed_factor: states.top_speed_factor,
        profile_factor: states.profile_factor,
        off_line: Scatter::new(states.off_line),
        wanted_lateral: Scatter::new(states.wanted_lateral),
        waited: Scatter::new(states.waited),
        cap: Scatter::new(states.cap),
    };
    field.tracker.engine().for_pieces(Indices(0..entries.len()), PARALLEL_FROM, |_, Indices(piece)| {
        let seconds = (f64::from(turns) * seconds) as f32;
        let (handling, is_mixed) = (*field.classes.handlings().of(0), field.classes.handlings().is_mixed());
        let size = (!is_mixed).then_some([handling.half_length, handling.half_width]);
        let mut gather =
            Gather { field, bots, seconds, size, slots: Slots::EMPTY, rows: [BYSTANDER; SLOTS], len: BEHIND };
        for span in spans(entries, piece.clone(), |entry| (entry.group, RoadRank(entry.rank).route())) {
            let queue = &entries[span.clone()];
            // Cars that are far from the road are in nobody's way.
            let Some(route) = RoadRank(queue[0].rank).route() else { continue };
            let turn = whose_turn(field, queue, turns);
            // Each piece of a queue takes its part of the work, wherever in the queue that lies.
            let scaled = |index: usize| match index.saturating_sub(span.start) {
                0 => turn.start,
                before if before >= span.len() => turn.end,
                before => turn.start + (before as u64 * turn.len() as u64 / span.len() as u64) as usize,
            };
            let (from, to) = (scaled(piece.start), scaled(piece.end));
            let mut first = from;
            if let Some(close_look) = &close_look {
                for index in (from..to).filter(|&index| close_look.is_needed(&queue[index], route)) {
                    gather.add(queue, route, std::mem::replace(&mut first, index + 1)..index);
                    gather.add_seen(close_look.around(queue, route, index).as_slice(), queue[index].row);
                }
            }
            gather.add(queue, route, first..to);
        }
        gather.decide();
    });
}

/// The part of a queue that looks at the traffic on this tick.
#[inline]
fn whose_turn(field: &Field<'_>, queue: &[Entry], turns: u32) -> Range<usize> {
    let (group, number) = field.road.identify(field.tracker, queue[0].group);
    let (turn, turns) = ((field.races.of(group).ticks % u64::from(turns)) as usize, turns as usize);
    if queue.len() >= CROWD {
        queue.len() * turn / turns..queue.len() * (turn + 1) / turns
    } else {
        0..if number as usize % turns == turn { queue.len() } else { 0 }
    }
}

struct Gather<'a> {
    field: &'a Field<'a>,
    bots: BotColumns<'a>,
    /// Since these bots last looked.
    seconds: f32,
    /// Half the length and width of every car, unless there are several classes.
    size: Option<[f32; 2]>,
    slots: Slots,
    rows: [u32; SLOTS],
    len: usize,
}

impl Gather<'_> {
    /// Adds some cars of a queue, and those before and after them.
    fn add(&mut self, queue: &[Entry], route: usize, own: Range<usize>) {
        const MOST: usize = BATCH - AHEAD - BEHIND;
        own.clone()
            .step_by(MOST)
            .for_each(|start| self.add_few(queue, route, start..(start + MOST).min(own.end)));
    }

    /// Adds one bot with the neighbours that it has picked, last first.
    fn add_seen(&mut self, all: &[Seen], own: u32) {
        if self.len + all.len() > BATCH {
            self.decide();
        }
        let mut last = f64::NEG_INFINITY;
        for seen in all {
            self.push(seen.row, seen.metres - std::mem::replace(&mut last, seen.metres), seen.row == own);
            (self.slots.lateral[self.len - 1], self.slots.drift[self.len - 1]) = (seen.lateral, seen.drift);
        }
    }

    fn add_few(&mut self, queue: &[Entry], route: usize, own: Range<usize>) {
        if self.len + own.len() + AHEAD > BATCH {
            self.decide();
        }
        let (model, order) = (self.field.tracker.track().model(), self.field.road.order());
        let (is_ring, metres_per_s) = (model.closed && route == 0, model.routes[route].metres_per_s());
        let metres = |entry: &Entry| RoadRank(entry.rank).s() * metres_per_s;
        let mut last = f64::NEG_INFINITY;
        let mut gap_to = |along: f64| along - std::mem::replace(&mut last, along);

        let lapped = if is_ring { BEHIND.saturating_sub(own.start).min(queue.len()) } else { 0 };
        for entry in &queue[queue.len() - lapped..] {
            self.push(entry.row, gap_to(metres(entry) - model.length), false);
        }
        for entry in &queue[own.start.saturating_sub(BEHIND)..own.start] {
            self.push(entry.row, gap_to(metres(entry)), false);
        }
        for entry in &queue[own.clone()] {
            self.push(entry.row, gap_to(metres(entry)), true);
        }
        let ahead = &queue[own.end..queue.len().min(own.end + AHEAD)];
        for entry in ahead {
            self.push(entry.row, gap_to(metres(entry)), false);
        }
        // Past the end of a route lie its own start, or the road that it joins.
        let (beyond, shift) = match model.routes[route].join() {
            Some(join) => {
                let from = RoadRank::at(model, join.route, join.s);
                let shift = (model.routes[route].s_range()[1] - from.s()) * metres_per_s;
                (&order.entries()[order.onward_from(queue[0].group, from)], shift)
            }
            None => (if is_ring { queue } else { &[] }, model.length),
        };
        for entry in beyond.iter().take(AHEAD - ahead.len()) {
            self.push(entry.row, gap_to(metres(entry) + shift), false);
        }
    }

    /// `gap` is from the slot before.
    #[inline(always)]
    fn push(&mut self, row: u32, gap: f64, decides: bool) {
        let Self { field, bots, size, slots, rows, len, .. } = self;
        // The clamp changes nothing, but spares a check of the bounds for each column.
        let (slot, car) = ((*len).clamp(1, SLOTS - 1), row as usize);
        *len += 1;
        (slots.gap[slot - 1], slots.gap[slot], rows[slot]) = ((gap as f32).min(NO_CAR), NO_CAR, BYSTANDER);
        if let Some((_, obstacle)) = field.road.obstacle_in(car) {
            (slots.half_length[slot], slots.half_width[slot]) = (obstacle.half_length, obstacle.half_width);
            (slots.is_obstacle[slot], slots.rating[slot]) = (1.0, 0.0);
            (slots.lateral[slot], slots.drift[slot], slots.speed[slot]) = (obstacle.lateral, 0.0, 0.0);
            return;
        }
        slots.is_obstacle[slot] = 0.0;
        slots.rating[slot] = bots.top_speed_factor[car] + bots.profile_factor[car];
        [slots.half_length[slot], slots.half_width[slot]] = size.unwrap_or_else(|| {
            let (class, course) = (field.class_of[car], field.classes.of(field.class_of[car]));
            (slots.class[slot], slots.braking_time[slot]) = (class, 1.0 / course.braking.comfortable as f32);
            slots.rating[slot] += field.classes.rating(class);
            [course.vehicle.length as f32 / 2.0, course.vehicle.width as f32 / 2.0]
        });
        slots.half_width[slot] += bots.swing[car];
        slots.lateral[slot] = bots.lateral[car];
        slots.drift[slot] = bots.drift[car];
        slots.speed[slot] = bots.speed[car];
        if decides {
            rows[slot] = row;
            slots.free_speed[slot] = bots.free_speed[car];
            slots.off_line_squared[slot] = bots.off_line_squared[car];
            slots.room[slot] = bots.room[car];
            slots.line_lateral[slot] = bots.line_lateral[car];
            slots.off_line[slot] = bots.off_line.get(car);
            slots.wanted_lateral[slot] = bots.wanted_lateral.get(car);
            slots.waited[slot] = bots.waited.get(car);
            if let Some(demands) = field.demands {
                (slots.right[slot], slots.left[slot]) =
                    (demands.right.values()[car], demands.left.values()[car]);
                (slots.until[slot], slots.single_file[slot]) =
                    (demands.until.values()[car], demands.single_file.values()[car]);
            }
        }
    }

    /// Lets the bots in the slots decide, and empties those.
    fn decide(&mut self) {
        let Self { field, bots, seconds, slots, rows, len, .. } = self;
        let filled = BEHIND..std::mem::replace(len, BEHIND);
        let (handlings, has_demands) = (field.classes.handlings(), field.demands.is_some());
        let decide = Decide { slots, range: filled.clone(), handlings, has_demands, seconds: *seconds };
        field.tracker.engine().backend().run(decide);
        for slot in filled.filter(|&slot| rows[slot] != BYSTANDER) {
            let car = rows[slot] as usize;
            let rejoins = slots.off_line[slot] < bots.off_line.get(car);
            let stays_off = rejoins
                && !can_take_up_line(field, car, bots.route[car], slots.speed[slot], slots.drift[slot]);
            bots.off_line.set(car, if stays_off { 1.0 } else { slots.off_line[slot] });
            bots.wanted_lateral.set(car, slots.wanted_lateral[slot]);
            bots.waited.set(car, slots.waited[slot]);
            bots.cap.set(car, slots.cap[slot]);
        }
    }
}

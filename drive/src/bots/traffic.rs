//! What a bot makes of the cars and obstacles around it: how fast it may go, and in which lane.
//!
//! Its speed is one from which it could fall in behind whatever is in its way, as in Gipps's model of car
//! following (1981). Whatever it could not safely get in front of or behind bounds its lane.

use std::ops::Range;

use trackspace_core::internal::{Kernel, Lanes};

use super::queue::Queue;
use crate::handling::Handling;
use crate::vehicle::GRAVITY;

/// Neighbours in the road order that a bot sees.
pub const AHEAD: usize = 8;
pub const BEHIND: usize = 4;
/// The share of its grip and brakes that it counts on, since it may be turning too.
const BRAKING: f32 = 0.5;
/// Seconds behind a car at which it follows, and at which it pulls out.
const HEADWAY: f32 = 0.25;
const PULL_OUT: f32 = 1.0;
/// Lengths of a car that it leaves when it stops: behind a car, and before an obstacle that it must steer round.
pub const STOP_LENGTHS: [f32; 2] = [0.5, 2.0];
/// Widths of a car that it leaves at its side, and within which something is in its way.
const SIDE_WIDTHS: f32 = 0.35;
pub const WAY_WIDTHS: f32 = 0.1;
/// Widths of a car from the racing line within which it takes that up again.
const REJOIN_WIDTHS: f32 = 0.3;
/// Seconds of a car's drift that count as part of its width.
const DRIFT_SECONDS: f32 = 0.5;
/// The m/s by which it drops back from a car that is too near, and must be faster to pass one.
const DROP_BACK: f32 = 3.0;
const PASSING_EDGE: f32 = 1.0;
/// The m/s that the lanes must allow beyond its own for it to begin a pass.
const SPEED_TO_SPARE: f32 = 8.0;
/// How much better a bot must be for another to let it by, and the m/s by which that one slows: in all, and at a time.
const RATING_EDGE: f32 = 0.01;
const LIFT: [f32; 2] = [5.0, 0.5];
/// Slower than this it passes a car only after it has stood for some seconds, so that a grid leaves in lanes.
const ROLLING: f32 = 10.0;
const PATIENCE: f32 = 2.5;
/// The speed at which it edges round what has stopped it.
const CREEP: f32 = 1.5;

/// The squared speed of a bot with nothing ahead. It is under any that an empty slot gives, so those never matter.
const UNLIMITED: f32 = 1e8;

pub struct Judge<'a> {
    pub queue: &'a mut Queue,
    pub slots: Range<usize>,
    pub handling: &'a Handling,
    /// Since these bots last looked.
    pub seconds: f32,
}

/// A car or an obstacle across the road.
#[derive(Clone, Copy)]
struct Span<F> {
    aside: F,
    half_width: F,
    /// Its right and left sides, now or soon.
    sides: [F; 2],
    speed: F,
}

/// What a bot has seen so far.
struct View<L: Lanes> {
    own: Span<L::F32>,
    /// The range of lanes that it may move within.
    free: [L::F32; 2],
    /// The squared speed that is safe behind everything in its lane, and behind everything at all.
    safe: [L::F32; 2],
    /// Something makes the racing line unwise, or even impossible.
    busy: L::Mask,
    flanked: L::Mask,
    /// The first thing that holds it up: whether there is one, its sides, its distance, and whether it is fixed.
    blocked: L::Mask,
    blocker: [L::F32; 4],
}

impl Kernel for Judge<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        for slot in self.slots.clone().step_by(L::COUNT) {
            let (zero, most, room) =
                (lanes.splat(0.0), lanes.splat(UNLIMITED), lanes.load(&self.queue.room[slot..]));
            let never = lanes.lt(zero, zero);
            let mut view = View {
                own: self.span(lanes, slot),
                free: [-room, room],
                safe: [most; 2],
                busy: never,
                flanked: never,
                blocked: never,
                blocker: [zero; 4],
            };
            let grip = self.handling.along.at(lanes, view.own.speed) * lanes.splat(GRAVITY as f32);
            let braking = lanes.min(grip, lanes.splat(self.handling.brake)) * lanes.splat(2.0 * BRAKING);
            self.look_ahead(lanes, slot, braking, &mut view);
            self.look_behind(lanes, slot, braking, &mut view);
            self.decide(lanes, slot, &view);
        }
    }
}

impl Judge<'_> {
    #[inline(always)]
    fn span<L: Lanes>(&self, lanes: L, slot: usize) -> Span<L::F32> {
        let (aside, half_width) =
            (lanes.load(&self.queue.aside[slot..]), lanes.load(&self.queue.half_width[slot..]));
        let soon = aside + lanes.load(&self.queue.drift[slot..]) * lanes.splat(DRIFT_SECONDS);
        let sides = [lanes.min(aside, soon) - half_width, lanes.max(aside, soon) + half_width];
        Span {
            aside,
            half_width,
            sides,
            speed: lanes.max(lanes.load(&self.queue.speed[slot..]), lanes.splat(0.0)),
        }
    }

    /// Keeps the bot on its own side of another in the lanes of the mask, unless they are in line. Gives those lanes.
    #[inline(always)]
    fn keep_clear<L: Lanes>(
        &self,
        lanes: L,
        view: &mut View<L>,
        other: &Span<L::F32>,
        mask: L::Mask,
    ) -> L::Mask {
        let (apart, half_width) = (other.aside - view.own.aside, self.handling.half_width);
        let mask = mask & lanes.lt(other.half_width + lanes.splat(0.6 * half_width), lanes.abs(apart));
        let (is_left, space) =
            (lanes.lt(lanes.splat(0.0), apart), lanes.splat(half_width * (1.0 + 2.0 * SIDE_WIDTHS)));
        view.free = [
            lanes.select(mask & !is_left, lanes.max(view.free[0], other.sides[1] + space), view.free[0]),
            lanes.select(mask & is_left, lanes.min(view.free[1], other.sides[0] - space), view.free[1]),
        ];
        view.busy = view.busy | mask;
        mask
    }

    #[inline(always)]
    fn look_ahead<L: Lanes>(&self, lanes: L, slot: usize, braking: L::F32, view: &mut View<L>) {
        let (queue, length, speed) = (&*self.queue, 2.0 * self.handling.half_length, view.own.speed);
        let (zero, wish) = (lanes.splat(0.0), lanes.load(&queue.wish[slot..]));
        let margin = lanes.splat(2.0 * WAY_WIDTHS * self.handling.half_width);
        let way = [view.own.sides[0] - margin, view.own.sides[1] + margin];
        let (eager, calm) =
            (lanes.min(wish, speed + lanes.splat(5.0)), lanes.max(speed - lanes.splat(1.0), zero));
        // A move is worth making where the lanes have speed to spare, which is not before a bend.
        let spare =
            lanes.min(speed + lanes.splat(SPEED_TO_SPARE), lanes.splat(0.99 * self.handling.top_speed));
        let lane_squared = lanes.load(&queue.lane_squared[slot..]);
        let has_time = lanes.le(spare * spare, lane_squared);
        let mut distance = lanes.splat(-self.handling.half_length);
        for other_slot in slot + 1..slot + 1 + AHEAD {
            distance = distance + lanes.load(&queue.gap[other_slot - 1..]);
            let (other, fixed) = (self.span(lanes, other_slot), lanes.load(&queue.fixed[other_slot..]));
            let clearance = distance - lanes.load(&queue.half_length[other_slot..]);
            let stop = lanes.splat(length * STOP_LENGTHS[0])
                + fixed * lanes.splat(length * (STOP_LENGTHS[1] - STOP_LENGTHS[0]));
            let reach = other.speed * other.speed + braking * (clearance - stop);
            let (safe, early) = (
                reach - braking * speed * lanes.splat(HEADWAY),
                reach - braking * speed * lanes.splat(PULL_OUT),
            );
            let slower = lanes.max(other.speed - lanes.splat(DROP_BACK), zero);
            let limit = lanes.max(safe, slower * slower);
            let in_way = lanes.lt(other.sides[0], way[1]) & lanes.lt(way[0], other.sides[1]);
            view.safe = [
                lanes.select(in_way, lanes.min(view.safe[0], limit), view.safe[0]),
                lanes.min(view.safe[1], limit),
            ];
            if other_slot == slot + AHEAD {
                // There may be more behind the last that it sees, in any lane.
                let unseen = other.speed + lanes.splat(DROP_BACK);
                view.safe[0] =
                    lanes.min(view.safe[0], unseen * unseen + braking * lanes.max(clearance + stop, zero));
            }

            let alongside = lanes.lt(clearance, lanes.splat(0.3 * length));
            let closing = lanes.lt(other.speed, calm) & lanes.lt(early, calm * calm);
            let beside =
                self.keep_clear(lanes, view, &other, alongside | closing | lanes.lt(safe, calm * calm));
            view.flanked = view.flanked | (beside & alongside);
            let holds_up = lanes.lt(other.speed + lanes.splat(PASSING_EDGE), wish)
                & lanes.lt(early, eager * eager)
                & (has_time | lanes.lt(other.speed * other.speed * lanes.splat(1.5), lane_squared));
            let is_first = holds_up & in_way & !view.blocked;
            for (kept, value) in
                view.blocker.iter_mut().zip([other.sides[0], other.sides[1], clearance, fixed])
            {
                *kept = lanes.select(is_first, value, *kept);
            }
            (view.blocked, view.busy) = (view.blocked | is_first, view.busy | holds_up);
        }
    }

    #[inline(always)]
    fn look_behind<L: Lanes>(&self, lanes: L, slot: usize, braking: L::F32, view: &mut View<L>) {
        let (queue, length) = (&*self.queue, 2.0 * self.handling.half_length);
        let (rating, quicker) = (lanes.load(&queue.rating[slot..]), view.own.speed + lanes.splat(LIFT[0]));
        let is_free =
            lanes.lt(quicker * quicker, view.safe[1]) & lanes.lt(lanes.splat(2.0 * ROLLING), view.own.speed);
        let mut distance = lanes.splat(-self.handling.half_length);
        for other_slot in (slot - BEHIND..slot).rev() {
            distance = distance + lanes.load(&queue.gap[other_slot..]);
            let other = self.span(lanes, other_slot);
            let clearance = distance - lanes.load(&queue.half_length[other_slot..]);
            let safe = view.own.speed * view.own.speed
                + braking * (clearance - other.speed * lanes.splat(0.6 * HEADWAY));
            let alongside = lanes.lt(clearance, lanes.splat(0.3 * length));
            let beside =
                self.keep_clear(lanes, view, &other, alongside | lanes.lt(safe, other.speed * other.speed));
            view.flanked = view.flanked | (beside & alongside);
            // It lifts for a better bot that has pulled out to pass, unless it is in a queue itself.
            let is_better =
                lanes.lt(rating + lanes.splat(RATING_EDGE), lanes.load(&queue.rating[other_slot..]));
            let is_out =
                lanes.lt(other.half_width + view.own.half_width, lanes.abs(other.aside - view.own.aside));
            let lifts =
                is_free & is_better & is_out & lanes.lt(clearance, other.speed * lanes.splat(0.5 * PULL_OUT));
            let lifted = lanes.max(other.speed - lanes.splat(LIFT[0]), view.own.speed - lanes.splat(LIFT[1]));

            for safe in &mut view.safe {
                *safe = lanes.select(lifts, lanes.min(*safe, lifted * lifted), *safe);
            }
        }
    }

    #[inline(always)]
    fn decide<L: Lanes>(&mut self, lanes: L, slot: usize, view: &View<L>) {
        let (queue, own, zero, one) = (&mut *self.queue, view.own, lanes.splat(0.0), lanes.splat(1.0));
        let (was_in_lane, room) =
            (lanes.lt(zero, lanes.load(&queue.in_lane[slot..])), lanes.load(&queue.room[slot..]));
        // It leaves the line only at a speed that the lanes allow, unless it must.
        let slow_enough = lanes.le(own.speed * own.speed, lanes.load(&queue.lane_squared[slot..]));
        // It goes back by the lanes, since a path alongside the line could lead off the road.
        let line = lanes.min(lanes.max(lanes.load(&queue.line[slot..]), -room), room);
        let is_apart = lanes
            .lt(lanes.splat(REJOIN_WIDTHS * 2.0 * self.handling.half_width), lanes.abs(line - own.aside));
        let in_lane = view.flanked | (view.busy & slow_enough) | (was_in_lane & (view.busy | is_apart));
        let lane = lanes.select(
            was_in_lane,
            lanes.select(view.busy, lanes.load(&queue.lane[slot..]), line),
            (own.sides[0] + own.sides[1]) * lanes.splat(0.5),
        );

        let waited = lanes.load(&queue.waited[slot..]) + lanes.splat(self.seconds);
        let waited = lanes.select(lanes.lt(own.speed, lanes.splat(2.0 * CREEP)), waited, zero);
        let [right_side, left_side, clearance, fixed] = view.blocker;
        let space = lanes.splat(self.handling.half_width * (1.0 + 2.0 * SIDE_WIDTHS));
        let (right, left, give) =
            (right_side - space, left_side + space, lanes.splat(0.2 * self.handling.half_width));
        let fits = [lanes.le(view.free[0], right + give), lanes.le(left - give, view.free[1])];
        let goes_left = fits[1] & (!fits[0] | lanes.lt(left - lane, lane - right));
        let is_stuck = lanes.lt(lanes.splat(PATIENCE), waited);
        let passes = view.blocked
            & (fits[0] | fits[1])
            & (lanes.lt(lanes.splat(ROLLING), own.speed) | is_stuck | lanes.lt(zero, fixed));
        let lane = lanes.select(passes, lanes.select(goes_left, left, right), lane);
        let squeezed = (view.free[0] + view.free[1]) * lanes.splat(0.5);
        let lane =
            lanes.min(lanes.max(lane, lanes.min(view.free[0], squeezed)), lanes.max(view.free[1], squeezed));

        let cap = lanes.sqrt(lanes.select(in_lane, view.safe[0], view.safe[1]));
        let has_room = lanes.lt(lanes.splat(-0.6 * self.handling.half_length), clearance)
            | lanes.lt(left_side, own.aside - own.half_width)
            | lanes.lt(own.aside + own.half_width, right_side);
        let creeps = passes & is_stuck & (has_room | lanes.lt(lanes.splat(4.0 * PATIENCE), waited));
        lanes.store(lanes.select(creeps, lanes.max(cap, lanes.splat(CREEP)), cap), &mut queue.cap[slot..]);
        lanes.store(lanes.min(lanes.max(lane, -room), room), &mut queue.lane[slot..]);
        lanes.store(lanes.select(in_lane, one, zero), &mut queue.in_lane[slot..]);
        lanes.store(waited, &mut queue.waited[slot..]);
    }
}

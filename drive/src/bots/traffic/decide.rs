//! What a bot makes of the cars and obstacles around it: how fast it may go, and where across the road.
//!
//! Its speed is one from which it could fall in behind whatever is in its way, as in Gipps's model of car
//! following (1981). Whatever it could not safely get in front of or behind bounds its lateral.

use std::ops::Range;

use trackspace_core::internal::{Kernel, Lanes};

use super::slots::{AHEAD, BEHIND, Slots};
use crate::vehicle::{GRAVITY, Handling, Handlings};

/// The share of its grip and brakes that it counts on, since it may be turning too.
const BRAKING: f32 = 0.5;
/// Seconds behind a car at which it follows, and at which it pulls out.
const HEADWAY: f32 = 0.25;
const PULL_OUT: f32 = 1.0;
/// The share of that headway which it leaves a car that it moves in front of.
const CUT_IN_SHARE: f32 = 0.6;
/// Lengths of a car that it leaves when it stops: behind a car, and before an obstacle that it must steer round.
const CAR_STOP_LENGTHS: f32 = 0.5;
pub const OBSTACLE_STOP_LENGTHS: f32 = 2.0;
/// Lengths of a car between nose and tail under which two cars are alongside.
const ALONGSIDE_LENGTHS: f32 = 0.3;
/// Widths of a car that it leaves at its side, and within which something is in its way.
const SIDE_WIDTHS: f32 = 0.35;
pub const WAY_WIDTHS: f32 = 0.1;
/// Widths of a car from its centre to another's side under which they are in line.
const IN_LINE_WIDTHS: f32 = 0.3;
/// Widths of a car by which an opening may be too narrow for it to try.
const SQUEEZE_WIDTHS: f32 = 0.1;
/// Widths of a car from the racing line within which it takes that up again.
const REJOIN_WIDTHS: f32 = 0.3;
/// Seconds of a car's drift that count as part of its width.
pub const DRIFT_SECONDS: f32 = 0.5;
/// The m/s by which it drops back from a car that is too near, and must be faster to pass one.
const DROP_BACK: f32 = 3.0;
const PASSING_EDGE: f32 = 1.0;
/// The m/s that it would gladly gain, and that it would not mind losing, before it reaches a car.
const GLADLY_FASTER: f32 = 5.0;
const HARDLY_SLOWER: f32 = 1.0;
/// To begin a pass, leaving the line must allow these m/s beyond its own speed (or nearly the top speed), or else
/// this many times the other's squared speed.
const SPEED_TO_SPARE: f32 = 8.0;
const NEARLY_TOP_SPEED: f32 = 0.99;
const MUCH_FASTER_SQUARED: f32 = 1.5;
/// How much better a bot must be for another to let it by, and the m/s by which that one slows: in all, and at a time.
const RATING_EDGE: f32 = 0.01;
const LIFT: f32 = 5.0;
const LIFT_STEP: f32 = 0.5;
/// Slower than this it passes a car only after it has stood for some seconds, so that a grid leaves in its rows.
const ROLLING: f32 = 10.0;
const PATIENCE: f32 = 2.5;
/// The speed at which it edges round what has stopped it, and the seconds after which it does so even with no room.
const CREEP: f32 = 1.5;
const LAST_PATIENCE: f32 = 10.0;

/// The share of the squared speed that is safe off the line to which it slows, so that it can leave the line.
const UNDER_SAFE: f32 = 0.85;

/// The squared speed of a bot with nothing ahead. It is under any that an empty slot gives, so those never matter.
const UNLIMITED: f32 = 1e8;

/// Sets `cap`, `wanted_lateral`, `off_line` and `waited` in a range of slots.
pub struct Decide<'a> {
    pub slots: &'a mut Slots,
    pub range: Range<usize>,
    pub handlings: &'a Handlings,
    pub has_demands: bool,
    /// Since these bots last looked.
    pub seconds: f32,
}

/// A range of laterals. Right is the lower.
#[derive(Clone, Copy)]
struct Sides<F> {
    right: F,
    left: F,
}

/// A car or an obstacle across the road.
#[derive(Clone, Copy)]
struct Extent<F> {
    lateral: F,
    half_width: F,
    /// Now or soon.
    sides: Sides<F>,
    speed: F,
}

/// The first thing that holds a bot up.
struct Blocker<L: Lanes> {
    exists: L::Mask,
    sides: Sides<L::F32>,
    /// Metres from nose to tail.
    clearance: L::F32,
    is_obstacle: L::F32,
}

/// What a bot has seen so far.
struct View<'a, L: Lanes> {
    handling: &'a Handling<'a, L::F32>,
    own: Extent<L::F32>,
    /// Twice its deceleration: the squared speed that it can lose per metre.
    braking: L::F32,
    /// The laterals that it may move within.
    free: Sides<L::F32>,
    /// The squared speed that is safe behind everything in its way, and behind everything at all.
    safe_in_way: L::F32,
    safe_anywhere: L::F32,
    /// Something makes the racing line unwise, or even impossible.
    busy: L::Mask,
    flanked: L::Mask,
    blocker: Blocker<L>,
    /// Something that stands holds it up, short of where its demands end.
    obstructed: L::Mask,
}

impl<L: Lanes> View<'_, L> {
    #[inline(always)]
    fn lengths(&self, count: f32) -> L::F32 {
        self.handling.half_length * (2.0 * count)
    }

    #[inline(always)]
    fn widths(&self, count: f32) -> L::F32 {
        self.handling.half_width * (2.0 * count)
    }

    #[inline(always)]
    fn speed(&self, metres_per_second: f32) -> L::F32 {
        self.handling.speed_unit * metres_per_second
    }

    #[inline(always)]
    fn time(&self, seconds: f32) -> L::F32 {
        self.handling.time_unit * seconds
    }

    /// From a bot's centre to the side of something that it passes.
    #[inline(always)]
    fn passing_distance(&self) -> L::F32 {
        self.handling.half_width * (1.0 + 2.0 * SIDE_WIDTHS)
    }
}

impl Kernel for Decide<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let mut handling = self.handlings.splat(lanes, 0);
        for slot in self.range.clone().step_by(L::COUNT) {
            if self.handlings.is_mixed() {
                handling = self.handlings.load(lanes, &self.slots.class[slot..]);
            }
            let (zero, unlimited, room) =
                (lanes.splat(0.0), lanes.splat(UNLIMITED), lanes.load(&self.slots.room[slot..]));
            let (own, never) = (self.extent(lanes, slot, &handling), lanes.lt(zero, zero));
            let grip = handling.along(lanes, own.speed) * GRAVITY as f32;
            let mut view = View {
                handling: &handling,
                obstructed: never,
                own,
                braking: lanes.min(grip, handling.brake) * (2.0 * BRAKING),
                free: Sides { right: -room, left: room },
                safe_in_way: unlimited,
                safe_anywhere: unlimited,
                busy: never,
                flanked: never,
                blocker: Blocker {
                    exists: never,
                    sides: Sides { right: zero, left: zero },
                    clearance: zero,
                    is_obstacle: zero,
                },
            };
            self.look_ahead(lanes, slot, &mut view);
            self.look_behind(lanes, slot, &mut view);
            self.decide(lanes, slot, &view);
        }
    }
}

impl Decide<'_> {
    #[inline(always)]
    fn extent<L: Lanes>(&self, lanes: L, slot: usize, viewer: &Handling<'_, L::F32>) -> Extent<L::F32> {
        let (lateral, half_width) =
            (lanes.load(&self.slots.lateral[slot..]), lanes.load(&self.slots.half_width[slot..]));
        let soon = lateral + lanes.load(&self.slots.drift[slot..]) * (viewer.time_unit * DRIFT_SECONDS);
        Extent {
            lateral,
            half_width,
            sides: Sides {
                right: lanes.min(lateral, soon) - half_width,
                left: lanes.max(lateral, soon) + half_width,
            },
            speed: lanes.max(lanes.load(&self.slots.speed[slot..]), 0.0),
        }
    }

    /// Keeps the bot on its own side of another that is alongside or too near, unless they are in line.
    #[inline(always)]
    fn keep_clear<L: Lanes>(
        &self,
        lanes: L,
        view: &mut View<'_, L>,
        other: &Extent<L::F32>,
        clearance: L::F32,
        too_near: L::Mask,
    ) {
        let (apart, alongside) =
            (other.lateral - view.own.lateral, lanes.lt(clearance, view.lengths(ALONGSIDE_LENGTHS)));
        let bounds = (alongside | too_near)
            & lanes.lt(other.half_width + view.widths(IN_LINE_WIDTHS), lanes.abs(apart));
        let (is_left, Sides { right, left }) = (lanes.lt(0.0, apart), view.free);
        view.free = Sides {
            right: lanes.select(
                bounds & !is_left,
                lanes.max(right, other.sides.left + view.passing_distance()),
                right,
            ),
            left: lanes.select(
                bounds & is_left,
                lanes.min(left, other.sides.right - view.passing_distance()),
                left,
            ),
        };
        (view.busy, view.flanked) = (view.busy | bounds, view.flanked | (bounds & alongside));
    }

    #[inline(always)]
    fn look_ahead<L: Lanes>(&self, lanes: L, slot: usize, view: &mut View<'_, L>) {
        let (slots, speed, braking) = (&*self.slots, view.own.speed, view.braking);
        let (free_speed, margin) = (lanes.load(&slots.free_speed[slot..]), view.widths(WAY_WIDTHS));
        let way = Sides { right: view.own.sides.right - margin, left: view.own.sides.left + margin };
        let (faster, slower) = (
            lanes.min(free_speed, speed + view.speed(GLADLY_FASTER)),
            lanes.max(speed - view.speed(HARDLY_SLOWER), 0.0),
        );
        // A move is worth making where there is speed to spare off the line, which is not before a bend.
        let spare = lanes.min(speed + view.speed(SPEED_TO_SPARE), view.handling.top_speed * NEARLY_TOP_SPEED);
        let off_line_squared = lanes.load(&slots.off_line_squared[slot..]);
        let has_time = lanes.le(spare * spare, off_line_squared);
        let needed = if self.has_demands { self.needed_way(lanes, slot, view, way) } else { way };
        let mut distance = -view.handling.half_length;
        for other_slot in slot + 1..slot + 1 + AHEAD {
            distance = distance + lanes.load(&slots.gap[other_slot - 1..]);
            let (other, is_obstacle) =
                (self.extent(lanes, other_slot, view.handling), lanes.load(&slots.is_obstacle[other_slot..]));
            let clearance = distance - lanes.load(&slots.half_length[other_slot..]);
            let stop = is_obstacle * view.lengths(OBSTACLE_STOP_LENGTHS - CAR_STOP_LENGTHS)
                + view.lengths(CAR_STOP_LENGTHS);
            // The squared speeds from which it could fall in behind: at once, after its headway, and with time to pull out.
            let mut its_way = other.speed * other.speed;
            if self.handlings.is_mixed() {
                // A car with better brakes stops sooner.
                let ratio = braking * lanes.load(&slots.braking_time[other_slot..]) * 0.5;
                its_way = its_way * lanes.min(ratio, 1.0);
            }
            let at_once = its_way + braking * (clearance - stop);
            let (safe, early) = (
                at_once - braking * speed * view.time(HEADWAY),
                at_once - braking * speed * view.time(PULL_OUT),
            );
            let dropping_back = lanes.max(other.speed - view.speed(DROP_BACK), 0.0);
            let limit = lanes.max(safe, dropping_back * dropping_back);
            let in_way = lanes.lt(other.sides.right, way.left) & lanes.lt(way.right, other.sides.left);
            view.safe_in_way = lanes.select(in_way, lanes.min(view.safe_in_way, limit), view.safe_in_way);
            view.safe_anywhere = lanes.min(view.safe_anywhere, limit);
            let moves = lanes.lt(view.speed(CREEP), other.speed);
            if self.has_demands {
                let is_ahead = moves
                    & lanes.lt(other.sides.right, needed.left)
                    & lanes.lt(needed.right, other.sides.left);
                view.safe_in_way =
                    lanes.select(is_ahead, lanes.min(view.safe_in_way, limit), view.safe_in_way);
            }
            if other_slot == slot + AHEAD {
                // There may be more beyond the last that it sees, anywhere across the road.
                let unseen = other.speed + view.speed(DROP_BACK);
                view.safe_in_way =
                    lanes.min(view.safe_in_way, unseen * unseen + braking * lanes.max(clearance + stop, 0.0));
            }

            let is_closing = lanes.lt(other.speed, slower) & lanes.lt(early, slower * slower);
            self.keep_clear(lanes, view, &other, clearance, is_closing | lanes.lt(safe, slower * slower));
            let holds_up = lanes.lt(other.speed + view.speed(PASSING_EDGE), free_speed)
                & lanes.lt(early, faster * faster)
                & (has_time | lanes.lt(other.speed * other.speed * MUCH_FASTER_SQUARED, off_line_squared));
            let (first, is_first) = (&view.blocker, holds_up & in_way & !view.blocker.exists);
            view.blocker = Blocker {
                exists: first.exists | is_first,
                sides: Sides {
                    right: lanes.select(is_first, other.sides.right, first.sides.right),
                    left: lanes.select(is_first, other.sides.left, first.sides.left),
                },
                clearance: lanes.select(is_first, clearance, first.clearance),
                is_obstacle: lanes.select(is_first, is_obstacle, first.is_obstacle),
            };
            view.busy = view.busy | holds_up;
            if self.has_demands {
                let is_before_end = lanes.lt(clearance, lanes.load(&slots.until[slot..]));
                view.obstructed = view.obstructed | (holds_up & !moves & is_before_end);
            }
        }
    }

    /// The laterals in which it must fall in behind any moving car, to get to those that are demanded of it.
    #[inline(always)]
    fn needed_way<L: Lanes>(
        &self,
        lanes: L,
        slot: usize,
        view: &View<'_, L>,
        way: Sides<L::F32>,
    ) -> Sides<L::F32> {
        let (target, half) = (self.demanded(lanes, slot, view.own.lateral), view.widths(0.5 + SIDE_WIDTHS));
        let must_move = lanes.lt(view.widths(WAY_WIDTHS), lanes.abs(target - view.own.lateral));
        let wider = lanes.select(lanes.lt(0.0, lanes.load(&self.slots.single_file[slot..])), UNLIMITED, 0.0);
        Sides {
            right: lanes.select(must_move, lanes.min(way.right, target - half), way.right) - wider,
            left: lanes.select(must_move, lanes.max(way.left, target + half), way.left) + wider,
        }
    }

    /// The nearest lateral that its demands allow.
    #[inline(always)]
    fn demanded<L: Lanes>(&self, lanes: L, slot: usize, lateral: L::F32) -> L::F32 {
        lanes.min(
            lanes.max(lateral, lanes.load(&self.slots.right[slot..])),
            lanes.load(&self.slots.left[slot..]),
        )
    }

    #[inline(always)]
    fn look_behind<L: Lanes>(&self, lanes: L, slot: usize, view: &mut View<'_, L>) {
        let (slots, own) = (&*self.slots, view.own);
        let (rating, quicker) = (lanes.load(&slots.rating[slot..]), own.speed + view.speed(LIFT));
        let is_free =
            lanes.lt(quicker * quicker, view.safe_anywhere) & lanes.lt(view.speed(2.0 * ROLLING), own.speed);
        let mut distance = -view.handling.half_length;
        for other_slot in (slot - BEHIND..slot).rev() {
            distance = distance + lanes.load(&slots.gap[other_slot..]);
            let other = self.extent(lanes, other_slot, view.handling);
            let clearance = distance - lanes.load(&slots.half_length[other_slot..]);
            let safe = own.speed * own.speed
                + view.braking * (clearance - other.speed * view.time(CUT_IN_SHARE * HEADWAY));
            self.keep_clear(lanes, view, &other, clearance, lanes.lt(safe, other.speed * other.speed));

            // It lifts for a better bot that has pulled out to pass, unless it is held up itself.
            let is_better = lanes.lt(rating + RATING_EDGE, lanes.load(&slots.rating[other_slot..]));
            let is_out = lanes.lt(other.half_width + own.half_width, lanes.abs(other.lateral - own.lateral));
            let lifts =
                is_free & is_better & is_out & lanes.lt(clearance, other.speed * view.time(0.5 * PULL_OUT));
            let lifted = lanes.max(other.speed - view.speed(LIFT), own.speed - view.speed(LIFT_STEP));
            view.safe_in_way =
                lanes.select(lifts, lanes.min(view.safe_in_way, lifted * lifted), view.safe_in_way);
            view.safe_anywhere =
                lanes.select(lifts, lanes.min(view.safe_anywhere, lifted * lifted), view.safe_anywhere);
        }
    }

    #[inline(always)]
    fn decide<L: Lanes>(&mut self, lanes: L, slot: usize, view: &View<'_, L>) {
        let (own, blocker, room) = (view.own, &view.blocker, lanes.load(&self.slots.room[slot..]));
        let waited = lanes.load(&self.slots.waited[slot..]) + view.handling.per_patience * self.seconds;
        let waited = lanes.select(lanes.lt(own.speed, view.speed(2.0 * CREEP)), waited, 0.0);
        let is_stuck = lanes.lt(PATIENCE, waited);

        let (mut off_line, lateral) = self.choose_path(lanes, slot, view);
        let (fits, passing_lateral) = self.way_past(lanes, view, lateral);
        let passes = blocker.exists
            & fits
            & (lanes.lt(view.speed(ROLLING), own.speed) | is_stuck | lanes.lt(0.0, blocker.is_obstacle));
        let (mut lateral, mut most_squared) =
            (lanes.select(passes, passing_lateral, lateral), lanes.splat(UNLIMITED));
        if self.has_demands {
            lateral = lanes.select(view.obstructed, lateral, self.demanded(lanes, slot, lateral));
            // For a lane it leaves the line, once it is slow enough. The line itself goes through checkpoints.
            let has_lane =
                lanes.le(lanes.load(&self.slots.left[slot..]), lanes.load(&self.slots.right[slot..]));
            let safe = lanes.load(&self.slots.off_line_squared[slot..]);
            off_line = off_line | (has_lane & lanes.le(own.speed * own.speed, safe));
            off_line = off_line | (has_lane & lanes.lt(0.0, lanes.load(&self.slots.off_line[slot..])));
            most_squared = lanes.select(has_lane & !off_line, safe * UNDER_SAFE, most_squared);
        }
        // Between two cars that leave it no room, it keeps to the middle.
        let middle = (view.free.right + view.free.left) * 0.5;
        let lateral = lanes
            .min(lanes.max(lateral, lanes.min(view.free.right, middle)), lanes.max(view.free.left, middle));

        let cap =
            lanes.sqrt(lanes.min(lanes.select(off_line, view.safe_in_way, view.safe_anywhere), most_squared));
        let has_room = lanes.lt(-view.lengths(ALONGSIDE_LENGTHS), blocker.clearance)
            | lanes.lt(blocker.sides.left, own.lateral - own.half_width)
            | lanes.lt(own.lateral + own.half_width, blocker.sides.right);
        let creeps = passes & is_stuck & (has_room | lanes.lt(LAST_PATIENCE, waited));
        lanes
            .store(lanes.select(creeps, lanes.max(cap, view.speed(CREEP)), cap), &mut self.slots.cap[slot..]);
        lanes.store(lanes.limit(lateral, room), &mut self.slots.wanted_lateral[slot..]);
        lanes.store(lanes.select(off_line, 1.0, 0.0), &mut self.slots.off_line[slot..]);
        lanes.store(waited, &mut self.slots.waited[slot..]);
    }

    /// Whether the bot is to be off the line, and its lateral unless it passes something.
    #[inline(always)]
    fn choose_path<L: Lanes>(&self, lanes: L, slot: usize, view: &View<'_, L>) -> (L::Mask, L::F32) {
        let (slots, own) = (&*self.slots, view.own);
        let was_off_line = lanes.lt(0.0, lanes.load(&slots.off_line[slot..]));
        // It leaves the line only at a speed that is safe there, unless it must.
        let is_slow_enough = lanes.le(own.speed * own.speed, lanes.load(&slots.off_line_squared[slot..]));
        // It goes back within its room, since a path alongside the line could lead off the road.
        let line = lanes.limit(lanes.load(&slots.line_lateral[slot..]), lanes.load(&slots.room[slot..]));
        let is_apart = lanes.lt(view.widths(REJOIN_WIDTHS), lanes.abs(line - own.lateral));
        let off_line = view.flanked | (view.busy & is_slow_enough) | (was_off_line & (view.busy | is_apart));
        let kept = lanes.select(view.busy, lanes.load(&slots.wanted_lateral[slot..]), line);
        (off_line, lanes.select(was_off_line, kept, (own.sides.right + own.sides.left) * 0.5))
    }

    /// Whether the bot fits past its blocker, and the nearer lateral at which it does.
    #[inline(always)]
    fn way_past<L: Lanes>(&self, lanes: L, view: &View<'_, L>, lateral: L::F32) -> (L::Mask, L::F32) {
        let (sides, squeeze) = (view.blocker.sides, view.widths(SQUEEZE_WIDTHS));
        let (right, left) = (sides.right - view.passing_distance(), sides.left + view.passing_distance());
        let (fits_right, fits_left) =
            (lanes.le(view.free.right, right + squeeze), lanes.le(left - squeeze, view.free.left));
        let goes_left = fits_left & (!fits_right | lanes.lt(left - lateral, lateral - right));
        (fits_right | fits_left, lanes.select(goes_left, left, right))
    }
}

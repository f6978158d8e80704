//! Giving way where the road crosses itself on the level.
//!
//! Each car near a crossing has a span of time in which it may be in it. If the spans of two cars on different
//! arms overlap, the one that can still stop brakes for the entry. If both can, that on the second arm does.

use trackspace_core::internal::{RouteCells, TrackModel};
use trackspace_spatial::internal::{Dispatch, Entry, Indices, Scatter};

use super::field::{Field, backward_within, spans};
use crate::bots::state::BotStates;
use crate::course::{Arm, Braking};
use crate::vehicle::PARALLEL_FROM;

/// Cars on each arm that are looked at, nearest first.
const MOST_CARS: usize = 32;
/// Seconds between one car's leaving and the next one's entry.
const SPARE: f64 = 0.3;
/// A car is expected to leave no later than at this share of its speed, and this acceleration.
const SLOW_SHARE: f64 = 0.85;
const SLOW_ACCELERATION: f64 = 1.5;
/// The m/s under which a car stands, and the seconds for which a bot gives way to such a car.
const STANDING: f32 = 0.5;
const PATIENCE: f32 = 10.0;

#[derive(Clone, Copy, Default)]
struct Approach {
    row: usize,
    s: f64,
    /// Seconds until it can enter at the soonest, and until it is likely to have left.
    enters: f64,
    leaves: f64,
    can_stop: bool,
    /// The speed from which it stops at the entry in comfort.
    giving_way: f32,
}

/// Lowers the caps of the cars that must give way.
pub fn give_way_at_crossings(field: &Field<'_>, states: &mut BotStates) {
    if field.road.is_ghost() || field.classes.longest().crossings.is_empty() {
        return;
    }
    let (entries, speeds, states) =
        (field.road.order().entries(), field.observations.speed.values(), states.view());
    let (waited, caps) = (&*states.waited, Scatter::new(states.cap));
    field.tracker.engine().for_pieces(Indices(0..entries.len()), PARALLEL_FROM, |first, Indices(piece)| {
        let [mut on_first, mut on_second] = [[Approach::default(); MOST_CARS]; 2];
        // A group belongs to the piece that it begins in.
        for group in spans(entries, piece, |entry| entry.group).filter(|group| group.start >= first) {
            for [first_arm, second_arm] in &field.classes.longest().crossings {
                let on_first =
                    approaches(field, &entries[group.clone()], [first_arm, second_arm], &mut on_first);
                if on_first.is_empty() {
                    continue;
                }
                for b in approaches(field, &entries[group.clone()], [second_arm, first_arm], &mut on_second) {
                    for car in on_first
                        .iter()
                        .filter(|a| first_arm != second_arm || a.s > b.s)
                        .filter_map(|a| who_gives_way(a, b, speeds, waited))
                    {
                        caps.set(car.row, caps.get(car.row).min(car.giving_way));
                    }
                }
            }
        }
    });
}

/// Of a car on the first arm and one on the second. On a short loop they may be the same car.
fn who_gives_way<'a>(
    a: &'a Approach,
    b: &'a Approach,
    speeds: &[f32],
    waited: &[f32],
) -> Option<&'a Approach> {
    let may_meet = a.row != b.row && a.enters < b.leaves + SPARE && b.enters < a.leaves + SPARE;
    let [later, other] = if b.can_stop || (!a.can_stop && a.enters <= b.enters) { [b, a] } else { [a, b] };
    // A car that waits at the entry holds nobody up, and one that stands in the way not for long.
    let is_ignored =
        speeds[other.row] < STANDING && ((other.can_stop && later.can_stop) || waited[later.row] > PATIENCE);
    (may_meet && later.enters > 0.0 && !is_ignored).then_some(later)
}

/// The cars of a group that are in an arm or coming to it.
fn approaches<'a>(
    field: &Field<'_>,
    group: &[Entry],
    [arm, other]: [&Arm; 2],
    room: &'a mut [Approach],
) -> &'a [Approach] {
    let (model, speeds) = (field.tracker.track().model(), field.observations.speed.values());
    let horizon =
        field.classes.courses().iter().map(|course| course.tables().braking.horizon).fold(0.0, f64::max);
    // Those that have the other arm still before them are not coming to this one yet.
    let from_other =
        Some(model.wrap(arm.entry - other.entry)).filter(|&s| arm.route == other.route && s > 0.0);
    let horizon = from_other.map_or(horizon, |s| s.min(horizon));
    let near = backward_within(model, group, arm.route, [arm.entry - horizon, arm.exit]);
    let approach = |(row, s): (usize, f64)| {
        let course = field.classes.of(field.class_of[row]);
        let Braking { comfortable, hardest, power, .. } = course.braking;
        let speed = f64::from(speeds[row]).max(0.0);
        let [to_entry, to_exit] =
            [arm.entry, arm.exit].map(|end| (end - s) * model.routes[arm.route].metres_per_s());
        Approach {
            row,
            s,
            enters: seconds(to_entry, speed, power),
            leaves: seconds(to_exit, SLOW_SHARE * speed, SLOW_ACCELERATION.min(0.3 * power))
                .max(to_exit.min(arm.exit - arm.entry) / arm.slowest),
            can_stop: speed * speed < 2.0 * hardest * to_entry,
            giving_way: (2.0 * comfortable * (to_entry - course.vehicle.length)).max(0.0).sqrt() as f32,
        }
    };
    let cars = near.filter(|&(row, _)| row < speeds.len()).map(approach);
    let count = cars.zip(room.iter_mut()).map(|(car, slot)| *slot = car).count();
    &room[..count]
}

/// The time for some metres from a speed, at an acceleration.
fn seconds(metres: f64, speed: f64, acceleration: f64) -> f64 {
    ((speed * speed + 2.0 * acceleration * metres.max(0.0)).sqrt() - speed) / acceleration
}

//! Waiting for room before a loop, a climb or a jump.
//!
//! A car that is held up in one falls off or stalls. So it enters only if it can get through without slowing: the road
//! beyond has a place for it to stop, and the car ahead is well away. Otherwise it waits at the last place from which
//! it can start at rest.

use trackspace_core::internal::{RouteCells, TrackModel};
use trackspace_spatial::internal::{Dispatch, Entry, Indices, Scatter};

use super::field::{Field, backward_within, spans};
use crate::bots::state::BotStates;
use crate::course::RunUp;
use crate::vehicle::PARALLEL_FROM;

/// Lengths of a car that each one takes of the road when it stands in a queue.
const QUEUE_LENGTHS: f64 = 2.0;
/// Seconds for which a car past the exit is trusted to keep moving.
const TRUST: f64 = 4.0;
/// Lengths of a car, and seconds, that a slow car leaves to the one before as it enters.
const GAP_LENGTHS: f64 = 2.0;
const HEADWAY: f64 = 0.6;
/// Two cars that have this many times the speed that they need may race into it side by side.
const FAST: f64 = 1.1;
/// Seconds after which a car that stands for no such reason counts as parked, and is left to the other rules.
const PARKED: f32 = 5.0;

/// Lowers the caps of the cars that must wait. They do not lose their patience meanwhile, and push past each other.
pub fn wait_before_run_ups(field: &Field<'_>, states: &mut BotStates) {
    let run_ups = &field.classes.weakest().run_ups;
    if field.road.is_ghost() || run_ups.is_empty() {
        return;
    }
    let (entries, states) = (field.road.order().entries(), states.view());
    let (caps, waited) = (Scatter::new(states.cap), Scatter::new(states.waited));
    field.tracker.engine().for_pieces(Indices(0..entries.len()), PARALLEL_FROM, |first, Indices(piece)| {
        // A group belongs to the piece that it begins in.
        for group in
            spans(entries, piece, |entry| entry.group).filter(|group| group.start >= first && group.len() > 1)
        {
            run_ups.iter().for_each(|run_up| admit(field, &entries[group.clone()], run_up, caps, waited));
        }
    });
}

fn admit(
    field: &Field<'_>,
    group: &[Entry],
    run_up: &RunUp,
    caps: Scatter<'_, f32>,
    waited: Scatter<'_, f32>,
) {
    let (weakest, speeds) = (field.classes.weakest(), field.observations.speed.values());
    let (model, length, braking) =
        (weakest.track.model(), field.classes.longest().vehicle.length, weakest.braking);
    let within = |from: f64, to: f64| {
        let all = backward_within(model, group, run_up.route, [from, to]);
        let cars = all.filter(move |&(row, _)| row < speeds.len() && waited.get(row) < PARKED);
        cars.map(|(row, s)| (row, s, f64::from(speeds[row]).max(0.0)))
    };
    let mut coming = within(run_up.last_exit.max(run_up.entry - braking.horizon), run_up.entry).peekable();
    if coming.peek().is_none() {
        return;
    }

    // The place behind which the next car must be able to stop, if all before it do.
    let (pitch, reach) = (QUEUE_LENGTHS * length, run_up.next_entry.min(run_up.exit + braking.horizon));
    let (mut last, mut queue_end) = (None, if reach == run_up.next_entry { reach } else { f64::INFINITY });
    for (_, s, speed) in within(run_up.entry, reach) {
        let own_stop = s + speed * (speed / (2.0 * braking.comfortable) + TRUST * weakest.units.time);
        queue_end = (queue_end - pitch).min(if s < run_up.exit { f64::INFINITY } else { own_stop });
        last = Some((s, speed));
    }
    // One car may always go through an empty run-up, so that a full circuit does not lock.
    let (mut is_empty, mut is_held) = (last.is_none_or(|(s, _)| s > run_up.exit + 2.0 * pitch), false);
    for (row, s, speed) in coming {
        let course = field.classes.of(field.class_of[row]);
        let to_entry = (run_up.entry - s) * model.routes[run_up.route].metres_per_s();
        queue_end -= pitch;
        let is_spaced = last.is_none_or(|(ahead, its_speed)| {
            its_speed.min(speed) > FAST * run_up.speed
                || ahead - s > GAP_LENGTHS * length + HEADWAY * course.units.time * its_speed
        });
        let may_enter = is_spaced && (is_empty || queue_end > run_up.exit);
        if !may_enter && speed * speed < 2.0 * course.braking.hardest * to_entry {
            let allowed = (2.0 * course.braking.comfortable * (to_entry - length)).max(0.0).sqrt();
            caps.set(row, caps.get(row).min(allowed as f32));
            is_held |= to_entry < 2.0 * pitch;
        }
        if is_held {
            waited.set(row, 0.0);
        }
        (last, is_empty) = (Some((s, speed)), false);
    }
}

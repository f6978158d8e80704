//! Waiting for room before a loop, a climb or a jump.
//!
//! A car that is held up in one falls off or stalls. So it enters only if it can get through without slowing: the road
//! beyond has a place for it to stop, and the car ahead is well away. Otherwise it waits at the last place from which
//! it can start at rest.

use trackspace_core::internal::{RouteCells, TrackModel};
use trackspace_spatial::internal::{Dispatch, Entry, Indices, Scatter};

use super::field::{Field, backward_within, spans};
use crate::bots::controller::tune;
use crate::bots::state::BotStates;
use crate::course::RunUp;
use crate::vehicle::PARALLEL_FROM;

/// Lengths of a car that each one takes of the road when it stands in a queue.
const QUEUE_LENGTHS: f64 = 2.0;
/// The waiting cars that are looked at, nearest first. The others are held up by those.
const MOST_WAITING: usize = 16;

/// Lowers the caps of the cars that must wait.
pub fn wait_before_run_ups(field: &Field<'_>, states: &mut BotStates) {
    let run_ups = &field.classes.weakest().run_ups;
    if field.road.is_ghost() || run_ups.is_empty() {
        return;
    }
    let (entries, caps) = (field.road.order().entries(), Scatter::new(states.cap.padded_mut()));
    field.tracker.engine().for_pieces(Indices(0..entries.len()), PARALLEL_FROM, |first, Indices(piece)| {
        // A group belongs to the piece that it begins in.
        for group in
            spans(entries, piece, |entry| entry.group).filter(|group| group.start >= first && group.len() > 1)
        {
            run_ups.iter().for_each(|run_up| admit(field, &entries[group.clone()], run_up, caps));
        }
    });
}

fn admit(field: &Field<'_>, group: &[Entry], run_up: &RunUp, caps: Scatter<'_, f32>) {
    let (weakest, speeds) = (field.classes.weakest(), field.observations.speed.values());
    let (model, length) = (weakest.track.model(), field.classes.longest().vehicle.length);
    let within = |from: f64, to: f64| {
        let cars =
            backward_within(model, group, run_up.route, [from, to]).filter(|&(row, _)| row < speeds.len());
        cars.map(|(row, s)| (row, s, f64::from(speeds[row]).max(0.0)))
    };
    let mut waiting =
        within(run_up.entry - weakest.braking.horizon, run_up.entry).take(MOST_WAITING).peekable();
    let needed = |s: f64| weakest.paths.needed_speed(run_up.route, model.wrap(s));

    // Each car in it, or just past it, may have to stop behind the one before.
    let (mut last, mut stop_line) = (None, f64::INFINITY);
    let reach = run_up.next_entry.min(run_up.exit + tune("REACH", 1.0) as f64 * weakest.braking.horizon);
    if reach == run_up.next_entry && waiting.peek().is_some() {
        stop_line = run_up.next_entry;
    }
    let pitch = QUEUE_LENGTHS * length * tune("PITCH", 1.0) as f64;
    for (row, s, speed) in within(run_up.entry, reach) {
        if s < run_up.exit {
            // Keeping its distance would cost it the speed that it needs.
            let is_clear =
                last.is_none_or(|(ahead, its_speed): (f64, f64)| ahead - s > 1.5 * length && its_speed > 1.0);
            if is_clear && tune("FLOOR", 1.0) > 0.0 {
                caps.set(row, caps.get(row).max(needed(s).min(1e4) as f32));
            }
            stop_line -= pitch;
        } else {
            stop_line = (stop_line - pitch).min(
                s + speed * speed / (2.0 * weakest.braking.comfortable) + speed * tune("CREDIT", 4.0) as f64,
            );
        }
        last = Some((s, speed));
    }
    let mut is_empty = last.is_none_or(|(s, _)| s > run_up.exit + 2.0 * pitch);
    for (row, s, speed) in waiting {
        let course = field.classes.of(field.class_of[row]);
        let to_entry = (run_up.entry - s) * model.routes[run_up.route].metres_per_s();
        stop_line -= pitch;
        let has_room = stop_line > run_up.exit + tune("CLEAR", 0.0) as f64 * length || is_empty;
        let is_spaced = last.is_none_or(|(ahead, its_speed)| {
            let gap = ahead - s;
            its_speed.min(speed) > run_up.speed * tune("FAST", 1.1) as f64
                || ahead > run_up.exit
                || gap
                    > tune("GAP", 2.0) as f64 * length
                        + tune("HEADWAY", 1.0) as f64 * course.units.time * its_speed
        });
        let can_stop = speed * speed < 2.0 * course.braking.hardest * to_entry;
        if can_stop && !(has_room && is_spaced) {
            let allowed = (2.0 * course.braking.comfortable * (to_entry - length)).max(0.0).sqrt();
            caps.set(row, caps.get(row).min(allowed as f32));
        }
        (last, is_empty) = (Some((s, speed)), false);
    }
}

//! The chequered flag.
//!
//! A car that crosses the line under a flag that fell on an earlier tick finishes there and then. The flag may also
//! fall earlier in the same tick, or be known late because the winner's position came late. So once all cars have
//! been timed, those that have crossed the line since a new flag's time finish at that crossing after all.

use trackspace_spatial::Tracker;

use super::found::{Found, LapEnd};
use super::timer::Timer;
use crate::data::{CarState, Cars, Heats};

/// Lowers the flags that the tick's ends of laps call for. Each tick in which one falls goes through its heat once.
pub fn lower_flags(tracker: &Tracker, heats: &mut Heats, cars: &mut Cars, found: &mut Found) {
    let mut ends = std::mem::take(&mut found.lap_ends);
    let group = |end: &LapEnd| tracker.groups()[end.row];
    ends.sort_unstable_by(|a, b| group(a).cmp(&group(b)).then(a.time.total_cmp(&b.time)));
    let mut last_group = None;
    ends.retain(|end| {
        let wins = last_group != Some(group(end)) && (end.is_last || is_leader(tracker, heats, cars, end));
        if wins {
            last_group = Some(group(end));
        }
        wins
    });
    ends.iter().for_each(|end| heats.of_mut(end.row).flags.set(group(end), end.time));

    // A heat has either one group or all of them, so its winners are next to each other.
    let mut rest = ends.as_slice();
    while let Some(first) = rest.first() {
        let (heat, winners);
        heat = heats.number_of(first.row);
        (winners, rest) = rest.split_at(rest.partition_point(|end| heats.number_of(end.row) == heat));
        let mut flags = std::mem::take(&mut heats.all[heat].flags);
        let mut timer = Timer { tracker, heats, cars: cars.view(), found };
        for row in heats.rows(heat, tracker.rows()).filter(|&row| tracker.active()[row]) {
            if let Ok(index) = winners.binary_search_by_key(&tracker.groups()[row], group) {
                flags.add_car(tracker.groups()[row]);
                show_flag(&mut timer, row, winners[index].time);
            }
        }
        heats.all[heat].flags = flags;
    }
    if !ends.is_empty() {
        found.events.retain(|event| {
            let record = &cars.records[event.row];
            record.state != CarState::Finished || event.time <= record.finish_time
        });
    }
    ends.clear();
    found.lap_ends = ends;
}

/// Whether no running car of the group had completed this lap before.
fn is_leader(tracker: &Tracker, heats: &Heats, cars: &Cars, end: &LapEnd) -> bool {
    let (heat, groups) = (heats.number_of(end.row), tracker.groups());
    let is_ahead = |other: usize| {
        let record = &cars.records[other];
        let laps = record.laps_behind(&heats.all[heat].rules);
        record.state == CarState::Running
            && (laps > end.laps || (laps == end.laps && record.lap_start < end.time))
    };
    !heats
        .rows(heat, groups.len())
        .filter(|&row| row != end.row && groups[row] == groups[end.row])
        .any(is_ahead)
}

fn show_flag(timer: &mut Timer<'_>, row: usize, flag: f64) {
    timer.with_car(row, |car| {
        let crossed = car.record.lap_start;
        let has_crossed =
            crossed >= flag && crossed > car.record.joined && car.record.laps_behind(car.rules) > 0;
        match car.record.state {
            CarState::Running if has_crossed => {
                car.finish(crossed);
                car.record.scored = car.heat.scoring.is_some();
            }
            // Their ranks count from the flag's time.
            CarState::Finished => car.note_jump(),
            _ => {}
        }
    });
}

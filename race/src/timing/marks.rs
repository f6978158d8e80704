//! The lines that a car crosses: the start line and the ends of sectors, together called marks, and the
//! checkpoints. Each counts once, the first time that the car reaches it.

use trackspace_core::internal::lerp;
use trackspace_spatial::Transition;

use super::limits::Spoilt;
use super::record::{CarState, Lap};
use super::steward::{Move, Steward};
use crate::{Detail, EventKind};

/// Metres short of an open track's end at which a car has finished, as the tracker counts it on the road.
const END_TOLERANCE: f64 = 5e-5;
/// A car that joins no farther past the line than this drives a whole first lap.
const START_TOLERANCE: f64 = 0.5;
/// Lines that one move can cross; a car that is flung farther crosses the rest on later ticks.
const MOST_CROSSINGS: usize = 1 << 16;

impl Steward<'_> {
    fn marks_per_lap(&self) -> i64 {
        self.rules.sectors.len() as i64 + 1
    }

    /// The distance of a mark. Mark 0 is the first crossing of the start line.
    fn mark(&self, mark: i64) -> f64 {
        let (track, sector) = (self.tracker.track(), mark.rem_euclid(self.marks_per_lap()) as usize);
        let distance = mark.div_euclid(self.marks_per_lap()) as f64 * track.length();
        match sector.checked_sub(1) {
            Some(sector) => distance + self.rules.sectors[sector],
            None if mark > 0 && !track.is_closed() => distance - END_TOLERANCE,
            None => distance,
        }
    }

    /// The progress of a checkpoint. Checkpoints stand still, whatever a car's debt.
    fn gate(&self, gate: i64) -> f64 {
        let (track, count) = (self.tracker.track(), self.rules.checkpoints.len() as i64);
        if count == 0 || (gate >= count && !track.is_closed()) {
            return f64::INFINITY;
        }
        gate.div_euclid(count) as f64 * track.length()
            + self.rules.checkpoints[gate.rem_euclid(count) as usize].s
    }

    /// The progress of the nearest line ahead.
    pub(super) fn next_line(&self, row: usize) -> f64 {
        (self.mark(self.records[row].next_mark) + self.live.debt[row] - 1e-6)
            .min(self.gate(self.records[row].next_gate))
    }

    pub(super) fn end_of_lap(&self, row: usize) -> f64 {
        self.mark((self.records[row].laps_done(self.rules) as i64 + 1) * self.marks_per_lap())
    }

    /// A car that joins has passed all that lies behind it, except the finish.
    pub(super) fn first_marks(&mut self, step: &Move) {
        let (track, progress) = (self.tracker.track(), step.fix.progress);
        let last_lap = if track.is_closed() {
            self.rules.laps.map_or(f64::MAX, |laps| f64::from(laps - 1))
        } else {
            0.0
        };
        let lap = (progress / track.length()).floor().clamp(0.0, last_lap);
        let s = progress - lap * track.length();
        let marks = i64::from(s >= 0.0) + self.rules.sectors.partition_point(|&end| end <= s) as i64;
        let (next_mark, record) = (lap as i64 * self.marks_per_lap() + marks, &mut self.records[step.row]);
        let gates = &self.rules.checkpoints;
        record.next_gate = lap as i64 * gates.len() as i64 + gates.partition_point(|gate| gate.s < s) as i64;
        (record.next_mark, record.lap_partial) = (next_mark, s > START_TOLERANCE);
    }

    /// `before` is the car's distance at the start of the move.
    pub(super) fn pass_marks(&mut self, step: &Move, before: f64, spoilt: Spoilt) {
        let (row, distance) = (step.row, [before, self.live.distance[step.row]]);
        // The fraction of the move at which the current lap began.
        let mut lap_from = 0.0;
        for _ in 0..MOST_CROSSINGS {
            let (mark, gate) =
                (self.mark(self.records[row].next_mark), self.gate(self.records[row].next_gate));
            let at_mark = (mark <= distance[1]).then(|| step.fraction(distance, mark));
            let at_gate = (gate <= step.progress[1]).then(|| step.fraction(step.progress, gate));
            match (at_mark, at_gate) {
                (_, Some(fraction)) if at_mark.is_none_or(|other| fraction <= other) => {
                    self.pass_gate(step, fraction)
                }
                (Some(fraction), _) => {
                    self.records[row].lap_spoilt |=
                        spoilt.is_some_and(|[from, to]| from <= fraction && to >= lap_from);
                    if self.pass_mark(step, step.time_at(fraction)) {
                        lap_from = fraction;
                    }
                }
                _ => break,
            }
            if self.records[row].state == CarState::Finished {
                return;
            }
        }
        self.records[row].lap_spoilt |= spoilt.is_some_and(|[_, to]| to >= lap_from);
    }

    fn pass_gate(&mut self, step: &Move, fraction: f64) {
        let record = &mut self.records[step.row];
        let index = record.next_gate.rem_euclid(self.rules.checkpoints.len() as i64) as usize;
        let (gate, v) = (self.rules.checkpoints[index], lerp(step.v[0], step.v[1], fraction));
        let through = step.fix.transition == Transition::Followed
            && (gate.v[0] - 1e-5..=gate.v[1] + 1e-5).contains(&v)
            && gate.route.is_none_or(|route| route == step.fix.route || route == step.last_route);
        record.next_gate += 1;
        if !through {
            record.lap_spoilt = true;
            self.log.add(
                self.tracker,
                step.row,
                step.time_at(fraction),
                EventKind::GateMissed,
                Detail::GateMissed { gate: index + 1 },
            );
        }
    }

    /// Gives whether the mark was the line, so that a lap begins.
    fn pass_mark(&mut self, step: &Move, time: f64) -> bool {
        let (row, per_lap) = (step.row, self.marks_per_lap());
        let record = &mut self.records[row];
        let (mark, number) = (record.next_mark, record.laps_done(self.rules).saturating_add(1));
        let seconds = time - std::mem::replace(&mut record.sector_start, time);
        record.next_mark += 1;
        if mark > 0 && per_lap > 1 {
            let sector = (mark - 1).rem_euclid(per_lap) as usize + 1;
            self.log.add(
                self.tracker,
                row,
                time,
                EventKind::Sector,
                Detail::Sector { lap: number, sector, seconds },
            );
        }
        if mark % per_lap != 0 {
            return false;
        }
        let (clean, partial) =
            (!std::mem::take(&mut record.lap_spoilt), std::mem::take(&mut record.lap_partial));
        let lap =
            Lap { number, seconds: time - std::mem::replace(&mut record.lap_start, time), clean, partial };
        if mark > 0 {
            self.laps[row].push(lap);
            self.log.add(self.tracker, row, time, EventKind::Lap, Detail::Lap(lap));
            if self.rules.laps == Some(number) || !self.tracker.track().is_closed() {
                (record.state, record.finish_time) = (CarState::Finished, time);
                self.live.distance[row] = f64::from(number) * self.tracker.track().length();
                self.end_trip(row, time);
                self.log.add(self.tracker, row, time, EventKind::Finish, Detail::None);
            }
        }
        true
    }
}

impl super::Record {
    pub fn laps_done(&self, rules: &crate::RaceRules) -> u32 {
        ((self.next_mark - 1) / (rules.sectors.len() as i64 + 1)).clamp(0, u32::MAX.into()) as u32
    }
}

//! What a car crosses: the lines, which are the start line and the ends of sectors, and the checkpoints. Each counts
//! once, the first time that the car reaches it.

use trackspace_core::internal::lerp;
use trackspace_spatial::Transition;

use super::found::LapEnd;
use super::limits::Spoilt;
use super::step::Step;
use super::timer::CarTimer;
use crate::data::{CarState, Run};
use crate::event::{Detail, EventKind, Lap};
use crate::rules::RaceOrder;

/// Metres short of an open track's end at which a car has finished, as the tracker counts it on the road.
const END_TOLERANCE: f64 = 5e-5;
/// A car that joins no farther past the line than this drives a whole first lap.
pub const START_TOLERANCE: f64 = 0.5;
/// Lines that one step can cross; a car that is flung farther crosses the rest on later ticks.
const MOST_CROSSINGS: usize = 1 << 16;

impl CarTimer<'_> {
    /// The distance of a line. Line 0 is the first crossing of the start line.
    fn line(&self, line: i64) -> f64 {
        let per_lap = self.rules.lines_per_lap();
        let distance = line.div_euclid(per_lap) as f64 * self.track.length();
        match (line.rem_euclid(per_lap) as usize).checked_sub(1) {
            Some(sector) => distance + self.rules.sectors[sector],
            None if line > 0 && !self.track.is_closed() => distance - END_TOLERANCE,
            None => distance,
        }
    }

    /// The progress of the next checkpoint. Unlike the lines, checkpoints do not move on when a car teleports.
    fn next_checkpoint(&self) -> f64 {
        let (number, count) = (self.record.next_checkpoint, self.rules.checkpoints.len() as i64);
        if count == 0 || (number >= count && !self.track.is_closed()) {
            return f64::INFINITY;
        }
        number.div_euclid(count) as f64 * self.track.length()
            + self.rules.checkpoints[number.rem_euclid(count) as usize].s
    }

    /// The progress of the nearest line or checkpoint ahead.
    pub fn next_crossing(&self) -> f64 {
        (self.line(self.record.next_line) + self.latest.unearned - 1e-6).min(self.next_checkpoint())
    }

    /// The distance at which the present lap ends.
    pub fn end_of_lap(&self) -> f64 {
        self.line((i64::from(self.record.laps_behind(self.rules)) + 1) * self.rules.lines_per_lap())
    }

    /// A car that joins has passed all that lies behind it, except the finish.
    pub fn find_first_lines(&mut self, progress: f64) {
        let (rules, length) = (self.rules, self.track.length());
        let last_lap = if self.track.is_closed() {
            rules.laps.map_or(f64::MAX, |laps| f64::from(laps - 1))
        } else {
            0.0
        };
        let lap = (progress / length).floor().clamp(0.0, last_lap);
        let s = progress - lap * length;
        let lines = i64::from(s >= 0.0) + rules.sectors.partition_point(|&end| end <= s) as i64;
        let checkpoints = rules.checkpoints.partition_point(|checkpoint| checkpoint.s < s) as i64;
        self.record.next_line = lap as i64 * rules.lines_per_lap() + lines;
        self.record.next_checkpoint = lap as i64 * rules.checkpoints.len() as i64 + checkpoints;
        self.record.lap_partial = s > START_TOLERANCE;
        if let Some(shortcuts) = self.shortcuts() {
            shortcuts.joined_at = s.clamp(0.0, length) as f32;
        }
    }

    /// `before` is the car's distance at the start of the step.
    pub fn cross_lines(&mut self, step: &Step, before: f64, spoilt: Spoilt) {
        let mut distances = [before, self.latest.distance];
        // The fraction of the step at which the present lap began.
        let mut lap_from = 0.0;
        for _ in 0..MOST_CROSSINGS {
            let (line, checkpoint) = (self.line(self.record.next_line), self.next_checkpoint());
            let at_line = (line <= distances[1]).then(|| step.fraction(distances, line));
            let at_checkpoint =
                (checkpoint <= step.progress[1]).then(|| step.fraction(step.progress, checkpoint));
            match (at_line, at_checkpoint) {
                (_, Some(fraction)) if at_line.is_none_or(|other| fraction <= other) => {
                    self.cross_checkpoint(step, fraction)
                }
                (Some(fraction), _) => {
                    self.record.lap_spoilt |=
                        spoilt.is_some_and(|[from, to]| from <= fraction && to >= lap_from);
                    if self.cross_line(step.time_at(fraction)) {
                        lap_from = fraction;
                    }
                    // A void lap has taken its length away.
                    distances = [distances[0] - (distances[1] - self.latest.distance), self.latest.distance];
                }
                _ => break,
            }
            if !self.record.is_timed() {
                return;
            }
        }
        self.record.lap_spoilt |= spoilt.is_some_and(|[_, to]| to >= lap_from);
    }

    fn cross_checkpoint(&mut self, step: &Step, fraction: f64) {
        let index = self.record.next_checkpoint.rem_euclid(self.rules.checkpoints.len() as i64) as usize;
        let (checkpoint, v) = (self.rules.checkpoints[index], lerp(step.v[0], step.v[1], fraction));
        let through = step.fix.transition == Transition::Followed
            && (checkpoint.v[0] - 1e-5..=checkpoint.v[1] + 1e-5).contains(&v)
            && checkpoint.route.is_none_or(|route| route == step.fix.route || route == step.last_route);
        self.record.next_checkpoint += 1;
        if !through {
            self.record.lap_spoilt = true;
            self.note_missed_checkpoint();
            self.report(
                step.time_at(fraction),
                EventKind::GateMissed,
                Detail::GateMissed { gate: index + 1 },
            );
        }
    }

    /// Gives whether it was the start line, so that a lap begins.
    fn cross_line(&mut self, time: f64) -> bool {
        let (line, per_lap) = (self.record.next_line, self.rules.lines_per_lap());
        let done =
            if self.track.is_closed() { self.record.laps_behind(self.rules) } else { self.laps.len() as u32 };
        let number = done.saturating_add(1);
        let seconds = time - std::mem::replace(&mut self.record.sector_start, time);
        self.record.next_line += 1;
        if line > 0 && per_lap > 1 {
            let sector = (line - 1).rem_euclid(per_lap) as usize + 1;
            self.report(time, EventKind::Sector, Detail::Sector { lap: number, sector, seconds });
        }
        if line % per_lap != 0 {
            return false;
        }
        let lap = Lap {
            number,
            seconds: time - std::mem::replace(&mut self.record.lap_start, time),
            clean: !std::mem::take(&mut self.record.lap_spoilt),
            partial: std::mem::take(&mut self.record.lap_partial),
        };
        if line > 0 {
            self.end_lap(time, lap);
        }
        true
    }

    fn end_lap(&mut self, time: f64, lap: Lap) {
        let counts = self.settle_shortcuts(time, lap.seconds);
        if counts {
            self.laps.push(lap);
            self.report(time, EventKind::Lap, Detail::Lap(lap));
        } else {
            self.take_lap_away();
            self.report(time, EventKind::VoidLap, Detail::Lap(Lap { clean: false, ..lap }));
        }
        if self.rules.order == RaceOrder::BestLap {
            self.note_jump();
        }
        if !self.track.is_closed() {
            return self.end_run(time, counts);
        }
        let is_last = counts && self.rules.laps == Some(lap.number);
        let is_flagged =
            self.heat.flags.time(self.tracker.groups()[self.row]).is_some_and(|flag| flag <= time);
        let is_time_up = counts && self.rules.duration.is_some_and(|duration| time >= duration);
        if (is_last || is_time_up) && !is_flagged && self.rules.has_flag(self.track) {
            self.found.lap_ends.push(LapEnd { row: self.row, time, laps: lap.number, is_last });
        }
        if is_last || is_flagged {
            self.finish(time);
        }
    }

    fn take_lap_away(&mut self) {
        let length = self.track.length();
        self.record.next_line -= self.rules.lines_per_lap();
        self.record.forfeited += length;
        self.latest.unearned += length;
        self.latest.distance -= length;
        self.note_jump();
    }

    fn end_run(&mut self, time: f64, counts: bool) {
        if self.record.run == Run::Extra {
            (self.record.run, self.latest.distance) = (Run::Ordinary, self.track.length());
            self.end_trip(time);
        } else if counts {
            self.finish(time);
        } else {
            (self.record.run, self.latest.distance) = (Run::Void, 0.0);
        }
    }

    /// Ends the car's race with the laps that it has.
    pub fn finish(&mut self, time: f64) {
        (self.record.state, self.record.finish_time) = (CarState::Finished, time);
        self.latest.distance = f64::from(self.record.laps_behind(self.rules)) * self.track.length();
        self.latest.wide_until = f64::NEG_INFINITY;
        self.end_trip(time);
        self.report(time, EventKind::Finish, Detail::None);
        self.note_jump();
    }
}

//! One car's tick, when something may have happened to it.

use trackspace_core::internal::{RouteCells, TrackModel, lerp, plan};
use trackspace_spatial::internal::DROPOUT;
use trackspace_spatial::{Fix, Status, Tracker, Transition};
use ultraviolet::DVec3;

use super::record::{CarState, Lap, LiveMut, Record, Trip};
use crate::event::EventLog;
use crate::{Detail, EventKind, RaceRules};

/// The most laps that a dropout may hide, and the share of a lap within which they must fit the car's last speed.
const MOST_LAPS_UNSEEN: f64 = 2.0;
const LAP_FIT: f64 = 0.2;

/// All that timing reads and writes in a tick.
pub struct Steward<'a> {
    pub tracker: &'a Tracker,
    pub rules: &'a RaceRules,
    pub live: LiveMut<'a>,
    pub records: &'a mut [Record],
    pub laps: &'a mut [Vec<Lap>],
    pub log: &'a mut EventLog,
    /// Gets the rows whose place in the race did not change by driving.
    pub jumpers: &'a mut Vec<u32>,
    /// Gets the rows that have their first fix.
    pub newcomers: &'a mut Vec<u32>,
}

/// A car's move from its last fix to its new one. Each pair is before and after.
pub struct Move {
    pub row: usize,
    pub fix: Fix,
    pub times: [f64; 2],
    pub progress: [f64; 2],
    pub v: [f64; 2],
    /// Metres inside the track limits at the side, below and above.
    pub slacks: [[f64; 2]; 3],
    pub last_route: usize,
    /// In the world, as the crow flies.
    pub driven: f64,
    /// The progress that its last speed would have made.
    pub expected: f64,
}

impl Move {
    /// Whether the car covered the road between its fixes, on it or beside it.
    pub fn is_driven(&self) -> bool {
        matches!(self.fix.transition, Transition::Followed | Transition::Strayed)
    }

    /// The fraction of the move at which a pair has a value; 1 if the car did not drive.
    pub fn fraction(&self, [before, after]: [f64; 2], value: f64) -> f64 {
        let fraction = (value - before) / (after - before);
        if self.is_driven() && fraction < 1.0 { fraction.max(0.0) } else { 1.0 }
    }

    pub fn time_at(&self, fraction: f64) -> f64 {
        if fraction < 1.0 { lerp(self.times[0], self.times[1], fraction) } else { self.times[1] }
    }
}

impl Steward<'_> {
    #[inline(never)]
    pub fn attend(&mut self, row: usize, position: DVec3, flat: bool, time: f64) {
        let last_time = std::mem::replace(&mut self.live.time[row], time);
        let Some(fix) = self.tracker.fixes().get(row).filter(|fix| fix.status != Status::Invalid) else {
            if self.records[row].state != CarState::Waiting {
                self.records[row].last_seen.get_or_insert(last_time);
            }
            self.live.watch_from[row] = f64::NEG_INFINITY;
            return;
        };
        let (live, band) = (&mut self.live, self.tracker.rules().band);
        let to_edge = fix.left.min(fix.right) + f64::from(live.allowance[row]);
        let last_seen = self.records[row].last_seen.take().unwrap_or(last_time);
        let heights = [f64::from(live.height[row]), fix.height];
        let moved = position - DVec3::new(live.x[row], live.y[row], live.z[row]);
        let step = Move {
            row,
            fix,
            times: [last_seen, time],
            progress: [live.distance[row] + live.debt[row], fix.progress],
            v: [f64::from(live.v[row]), fix.v],
            slacks: [
                [f64::from(live.to_edge[row]), to_edge],
                heights.map(|height| height - band.low()),
                heights.map(|height| band.high() - height),
            ],
            last_route: usize::from(live.route[row]),
            expected: f64::from(live.speed[row] / live.stretch[row]) * (time - last_seen),
            driven: if flat { plan(moved) } else { moved }.mag(),
        };
        let stretch = self.tracker.track().routes()[fix.route].metres_per_s();
        if fix.transition != Transition::Followed {
            live.speed[row] = if step.is_driven() { live.speed[row] } else { 0.0 };
        } else if time > step.times[0] {
            live.speed[row] = (fix.step * stretch / (time - step.times[0])) as f32;
        }
        (live.x[row], live.y[row], live.z[row]) = (position.x, position.y, position.z);
        (live.v[row], live.to_edge[row], live.height[row]) =
            (fix.v as f32, to_edge as f32, fix.height as f32);
        (live.route[row], live.stretch[row]) = (fix.route as u16, stretch as f32);

        match self.records[row].state {
            CarState::Waiting => self.start(&step),
            CarState::Running => self.judge(&step),
            _ => return,
        }
        let record = &self.records[row];
        let is_calm =
            record.state == CarState::Running && record.trip == Trip::None && record.reversed == 0.0;
        self.live.watch_from[row] = if is_calm { self.next_line(row) } else { f64::NEG_INFINITY };
    }

    fn start(&mut self, step: &Move) {
        let (row, time) = (step.row, step.times[1]);
        self.live.distance[row] = step.fix.progress;
        let record = &mut self.records[row];
        (record.state, record.joined, record.lap_start, record.sector_start) =
            (CarState::Running, time, time, time);
        self.first_marks(step);
        self.start_trip_if_off(step);
        self.newcomers.push(row as u32);
    }

    fn judge(&mut self, step: &Move) {
        let (row, before) = (step.row, self.live.distance[step.row]);
        if !step.is_driven() {
            self.charge_jump(step);
        }
        let lost_sight = self.bridge_dropout(step);
        self.live.distance[row] = step.fix.progress - self.live.debt[row];
        let first_event = self.log.events.len();
        self.note_route(step);
        if !lost_sight {
            self.note_direction(step);
        }
        let spoilt = self.judge_limits(step).or(lost_sight.then_some([0.0, 1.0]));
        self.pass_marks(step, before, spoilt);

        let Record { state, finish_time, .. } = self.records[row];
        if state == CarState::Finished {
            for index in (first_event..self.log.events.len()).rev() {
                if self.log.events[index].time > finish_time {
                    self.log.events.swap_remove(index);
                }
            }
        }
        if state == CarState::Finished || step.fix.transition != Transition::Followed {
            self.jumpers.push(row as u32);
        }
    }

    /// A jump forward earns nothing, unless it is a reset no longer than a step may be. A longer reset that would
    /// complete the lap counts as going back.
    fn charge_jump(&mut self, step: &Move) {
        let (row, jump) = (step.row, step.progress[1] - step.progress[0]);
        let (track, lap_end) = (self.tracker.track(), self.end_of_lap(row));
        let record = &mut self.records[row];
        if step.fix.transition == Transition::Teleported {
            // A glitch out and back leaves only what the car drove meanwhile, which is its due.
            let drivable = 2.0 * self.tracker.rules().teleport_speed * (step.times[1] - step.times[0]);
            let cancels = record.jumped * jump < 0.0 && (record.jumped + jump).abs() <= drivable;
            record.jumped = if cancels { 0.0 } else { record.jumped + jump };
            self.log.add(self.tracker, row, step.times[1], EventKind::Teleport, Detail::Teleport { jump });
        } else if jump > self.tracker.rules().teleport_distance {
            let completes_lap = track.is_closed() && step.fix.progress - self.live.debt[row] >= lap_end;
            record.forfeited += if completes_lap { track.length() } else { jump };
        }
        (record.reversed, record.wrong_way) = (0.0, false);
        self.live.debt[row] = record.jumped.max(0.0) + record.forfeited;
    }

    /// After a dropout of over half a lap, the shorter way round may be the wrong one. The car gets the laps that
    /// its last speed points to, if they fit; the laps are not clean either way. Gives whether this was one.
    fn bridge_dropout(&mut self, step: &Move) -> bool {
        let (track, row) = (self.tracker.track(), step.row);
        let is_long = step.times[1] - step.times[0] >= DROPOUT && step.expected > track.length() / 2.0;
        if !(is_long && track.is_closed() && step.fix.transition == Transition::Followed) {
            return false;
        }
        let missing = (step.expected - step.fix.step) / track.length();
        let laps = missing.round();
        if (1.0..=MOST_LAPS_UNSEEN).contains(&laps) && (missing - laps).abs() <= LAP_FIT {
            self.records[row].forfeited -= laps * track.length();
            self.records[row].next_gate -= laps as i64 * self.rules.checkpoints.len() as i64;
            self.live.debt[row] -= laps * track.length();
            self.live.speed[row] =
                ((step.fix.step + laps * track.length()) / (step.times[1] - step.times[0])) as f32;
        }
        true
    }

    fn note_route(&mut self, step: &Move) {
        if step.fix.route == step.last_route || step.fix.transition == Transition::Placed {
            return;
        }
        // A car that runs off the end of a branch changes over exactly there.
        let track = self.tracker.track();
        let left = &track.routes()[step.last_route];
        let end = (if step.fix.step < 0.0 { left.fork() } else { left.join() })
            .filter(|end| end.route == step.fix.route);
        let at_end = end.map(|end| step.progress[1] - track.model().shorter_way(step.fix.s - end.s));
        let time = step.time_at(at_end.map_or(1.0, |progress| step.fraction(step.progress, progress)));
        self.log.add(self.tracker, step.row, time, EventKind::Route, Detail::Route { from: step.last_route });
    }

    /// After the event, the car must go as far forward again before there can be another.
    fn note_direction(&mut self, step: &Move) {
        // Off the road, a car may be going the right way along another stretch.
        if step.fix.transition != Transition::Followed || step.fix.status != Status::On {
            return;
        }
        let (record, limit) = (&mut self.records[step.row], self.rules.wrong_way_distance);
        let reversed =
            [record.reversed, record.reversed - step.fix.step * f64::from(self.live.stretch[step.row])];
        if reversed[1] > limit && !record.wrong_way {
            self.log.add(
                self.tracker,
                step.row,
                step.time_at(step.fraction(reversed, limit)),
                EventKind::WrongWay,
                Detail::None,
            );
        }
        record.wrong_way = reversed[1] > limit || (record.wrong_way && reversed[1] > 0.0);
        record.reversed = reversed[1].clamp(0.0, limit.max(f64::MIN_POSITIVE));
    }
}

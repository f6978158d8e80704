//! One car's tick, when something may have happened to it.

use trackspace_core::internal::{RouteCells, TrackModel, plan};
use trackspace_spatial::internal::DROPOUT;
use trackspace_spatial::{Fix, Status, Transition};

use super::found::Reading;
use super::step::Step;
use super::timer::CarTimer;
use crate::data::{CarState, Trip};
use crate::event::{Detail, EventKind};

/// The most laps that a dropout may hide, and the share of a lap within which they must fit the car's last speed.
const MOST_LAPS_UNSEEN: f64 = 2.0;
const LAP_FIT: f64 = 0.2;
/// A longer step is taken as this many metres, so that sums of steps stay numbers.
const LONGEST_STEP: f64 = 1e30;

impl CarTimer<'_> {
    pub fn follow(&mut self, now: Reading) {
        let Some(step) = self.take_step(now) else { return };
        if !std::mem::replace(&mut self.record.has_position, true) {
            self.record.joined = now.time;
            self.found.placed.push(self.row as u32);
        }
        if self.record.state == CarState::Waiting {
            self.record.state = CarState::Running;
            self.begin(&step);
        } else if self.record.is_timed() {
            self.apply_rules(&step);
        }
        self.latest.wide_until = self.wide_until(&step.fix);
    }

    /// Moves the latest values on to the tracker's fix. `None` if that is invalid.
    pub fn take_step(&mut self, now: Reading) -> Option<Step> {
        let (latest, Reading { position, is_flat, time }) = (&mut self.latest, now);
        let last_time = std::mem::replace(&mut latest.time, time);
        let Some(fix) = self.tracker.fixes().get(self.row).filter(|fix| fix.status != Status::Invalid) else {
            if self.record.state != CarState::Waiting {
                self.record.last_seen.get_or_insert(last_time);
            }
            latest.wide_until = f64::NEG_INFINITY;
            return None;
        };
        let (band, last_seen) =
            (self.tracker.rules().band, self.record.last_seen.take().unwrap_or(last_time));
        let to_edge = fix.left.min(fix.right) + f64::from(latest.allowance);
        let (heights, moved) = ([f64::from(latest.height), fix.height], position - latest.position());
        let step = Step {
            fix,
            times: [last_seen, time],
            progress: [latest.distance + latest.unearned, fix.progress],
            v: [f64::from(latest.v), fix.v],
            slacks: [
                [f64::from(latest.to_edge), to_edge],
                heights.map(|height| height - band.low()),
                heights.map(|height| band.high() - height),
            ],
            last_route: usize::from(latest.route),
            expected: latest.rate() * (time - last_seen),
            driven: if is_flat { plan(moved) } else { moved }.mag().min(LONGEST_STEP),
        };
        let metres_per_s = self.track.routes()[fix.route].metres_per_s();
        if !step.is_driven() {
            latest.speed = 0.0;
        } else if fix.transition == Transition::Followed && time > last_seen {
            latest.speed = (fix.step * metres_per_s / step.seconds()) as f32;
        }
        (latest.x, latest.y, latest.z) = (position.x, position.y, position.z);
        (latest.v, latest.to_edge, latest.height) = (fix.v as f32, to_edge as f32, fix.height as f32);
        (latest.route, latest.metres_per_s) = (fix.route as u16, metres_per_s as f32);
        Some(step)
    }

    /// Starts the car's timing where it is.
    pub fn begin(&mut self, step: &Step) {
        self.latest.distance = step.fix.progress;
        (self.record.lap_start, self.record.sector_start) = (step.times[1], step.times[1]);
        self.find_first_lines(step.fix.progress);
        self.start_trip_if_off(step);
        self.note_jump();
    }

    /// The progress short of which no rule needs to look at the car, as long as it drives on along the road.
    fn wide_until(&self, fix: &Fix) -> f64 {
        let record = &self.record;
        if record.is_timed()
            && record.trip == Trip::None
            && record.reversed == 0.0
            && !self.may_start_run(fix)
        {
            self.next_crossing().min(self.next_speed_limit(fix))
        } else {
            f64::NEG_INFINITY
        }
    }

    fn apply_rules(&mut self, step: &Step) {
        let (before, first_event) = (self.latest.distance, self.found.events.len());
        self.forget_shortcuts_before_the_start();
        if !step.is_driven() {
            self.charge_jump(step);
        }
        let lost_sight = self.bridge_dropout(step);
        self.latest.distance = step.fix.progress - self.latest.unearned;
        self.note_route(step);
        if !lost_sight {
            self.note_direction(step);
        }
        self.check_speed(step);
        let spoilt = self.check_track_limits(step).or(lost_sight.then_some([0.0, 1.0]));
        self.cross_lines(step, before, spoilt);

        if !self.record.is_timed() {
            // The rest of the step came after the end of the car's last lap.
            let (events, end) = (&mut self.found.events, self.record.lap_start);
            events.extract_if(first_event.., |event| event.time > end).for_each(drop);
        }
        if step.fix.transition != Transition::Followed {
            self.note_jump();
        }
    }

    /// A jump forward earns nothing, unless it is a reset no longer than a step may be. A longer reset that would
    /// complete the lap counts as going back.
    fn charge_jump(&mut self, step: &Step) {
        let (jump, tracking) = (step.jump(), self.tracker.rules());
        let is_teleport = step.fix.transition == Transition::Teleported;
        let is_earned = !is_teleport && jump <= tracking.teleport_distance;
        if is_teleport {
            // A glitch out and back leaves only what the car drove meanwhile, which is its due.
            let (jumped, drivable) = (self.record.jumped, 2.0 * tracking.teleport_speed * step.seconds());
            let cancels = jumped * jump < 0.0 && (jumped + jump).abs() <= drivable;
            self.record.jumped = if cancels { 0.0 } else { jumped + jump };
            self.report(step.times[1], EventKind::Teleport, Detail::Teleport { jump });
        } else if !is_earned {
            let completes_lap =
                self.track.is_closed() && step.fix.progress - self.latest.unearned >= self.end_of_lap();
            self.record.forfeited += if completes_lap { self.track.length() } else { jump };
        }
        self.note_skip(step, is_earned);
        (self.record.reversed, self.record.wrong_way) = (0.0, false);
        self.latest.unearned = self.record.jumped.max(0.0) + self.record.forfeited;
    }

    /// After a dropout of over half a lap, the shorter way round may be the wrong one. The car gets the laps that
    /// its last speed points to, if they fit; the laps are not clean either way. Gives whether this was one.
    fn bridge_dropout(&mut self, step: &Step) -> bool {
        let length = self.track.length();
        let is_long = step.seconds() >= DROPOUT && step.expected > length / 2.0;
        if !(is_long && self.track.is_closed() && step.fix.transition == Transition::Followed) {
            return false;
        }
        let missing = (step.expected - step.fix.step) / length;
        let laps = missing.round();
        if (1.0..=MOST_LAPS_UNSEEN).contains(&laps) && (missing - laps).abs() <= LAP_FIT {
            self.record.forfeited -= laps * length;
            self.record.next_checkpoint -= laps as i64 * self.rules.checkpoints.len() as i64;
            self.latest.unearned -= laps * length;
            self.latest.speed = ((step.fix.step + laps * length) / step.seconds()) as f32;
        }
        true
    }

    fn note_route(&mut self, step: &Step) {
        if step.fix.route == step.last_route || step.fix.transition == Transition::Placed {
            return;
        }
        // A car that runs off the end of a branch changes over exactly there.
        let left = &self.track.routes()[step.last_route];
        let end = (if step.fix.step < 0.0 { left.fork() } else { left.join() })
            .filter(|end| end.route == step.fix.route);
        let at_end = end.map(|end| step.progress[1] - self.track.model().shorter_way(step.fix.s - end.s));
        let time = step.time_at(at_end.map_or(1.0, |progress| step.fraction(step.progress, progress)));
        self.report(time, EventKind::Route, Detail::Route { from: step.last_route });
    }

    /// After the event, the car must go as far forward again before there can be another.
    fn note_direction(&mut self, step: &Step) {
        // Off the road, a car may be going the right way along another stretch.
        if step.fix.transition != Transition::Followed || step.fix.status != Status::On {
            return;
        }
        let (before, limit) = (self.record.reversed, self.rules.wrong_way_distance);
        let reversed = before - step.fix.step * f64::from(self.latest.metres_per_s);
        if reversed > limit && !self.record.wrong_way {
            self.report(
                step.time_at(step.fraction([before, reversed], limit)),
                EventKind::WrongWay,
                Detail::None,
            );
        }
        self.record.wrong_way = reversed > limit || (self.record.wrong_way && reversed > 0.0);
        self.record.reversed = reversed.clamp(0.0, limit.max(f64::MIN_POSITIVE));
    }
}

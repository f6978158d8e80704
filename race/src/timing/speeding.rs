//! Speed limits.
//!
//! A car's speed is known only as the mean over a step. A step that begins or ends outside a limit's zone may have
//! been fast only there, so it is not judged. But a zone that is shorter than two steps may hold no whole step, and then
//! the one that leaves it is judged, or a slow log would never be.

use trackspace_core::Track;
use trackspace_core::internal::TrackModel;
use trackspace_spatial::Fix;

use super::step::Step;
use super::timer::CarTimer;
use crate::event::{Detail, EventKind};
use crate::rules::SpeedLimit;

/// Positions in single precision make a speed wrong by up to about this factor.
const TOLERANCE: f64 = 1.001;

impl SpeedLimit {
    fn is_on(&self, route: usize) -> bool {
        self.route.is_none_or(|own| own == route)
    }

    fn length(&self, track: &Track) -> f64 {
        self.range.map_or(
            f64::INFINITY,
            |[from, to]| if from < to { to - from } else { track.length() - from + to },
        )
    }

    /// The progress that a car at `s` must make to be in the zone, if it stays on its route: 0 if it is there.
    fn way_to_zone(&self, track: &Track, route: usize, s: f64) -> f64 {
        match self.range {
            _ if !self.is_on(route) => f64::INFINITY,
            None => 0.0,
            Some([from, to]) if (from <= s && s <= to) || (from > to && (from <= s || s <= to)) => 0.0,
            Some([from, _]) if s < from || track.is_closed() => track.model().wrap(from - s),
            Some(_) => f64::INFINITY,
        }
    }
}

impl CarTimer<'_> {
    /// The progress at which the car is next in a zone; minus infinity if it is in one. A change of route is not
    /// foreseen, since it takes the scalar path anyway.
    pub fn next_speed_limit(&self, fix: &Fix) -> f64 {
        let to_zones =
            self.rules.speed_limits.iter().map(|limit| limit.way_to_zone(self.track, fix.route, fix.s));
        match to_zones.fold(f64::INFINITY, f64::min) {
            0.0 => f64::NEG_INFINITY,
            ahead => fix.progress + ahead,
        }
    }

    pub fn check_speed(&mut self, step: &Step) {
        let (fix, rules) = (&step.fix, self.rules);
        for (index, limit) in rules.speed_limits.iter().enumerate() {
            let to_zone =
                limit.way_to_zone(self.track, step.last_route, self.track.model().wrap(fix.s - fix.step));
            let is_inside = limit.way_to_zone(self.track, fix.route, fix.s) == 0.0;
            let leaves_short_zone = !is_inside
                && to_zone < fix.step
                && limit.is_on(fix.route)
                && limit.length(self.track) < 2.0 * fix.step;
            let is_judged = ((is_inside && to_zone == 0.0) || leaves_short_zone)
                && step.is_driven()
                && step.seconds() > 0.0;
            let (speed, bit) = (step.driven / step.seconds(), 1 << index);
            if is_judged && speed > limit.speed * TOLERANCE && self.record.offences.speeding & bit == 0 {
                self.record.offences.speeding |= bit;
                let time = step.time_at(if leaves_short_zone { to_zone / fix.step } else { 0.0 });
                self.report(time, EventKind::Speeding, Detail::Speeding { limit: index + 1, speed });
                self.add_penalty(time, limit.penalty);
            }
            if !is_inside {
                self.record.offences.speeding &= !bit;
            }
        }
    }
}

//! Track limits and cuts.
//!
//! A trip off the track begins where the car starts to move toward the edge, and ends where it stops moving
//! away from it again. What it gained is the road's metres between those places less the metres it drove.
//! It is a cut only if the part beyond the limits gained too, since any racing line gains on its way to an apex.

use trackspace_core::internal::TrackModel;
use trackspace_spatial::Transition;

use super::step::Step;
use super::timer::CarTimer;
use crate::data::Trip;
use crate::event::{Detail, EventKind};

/// The trip of a car that is back on the track ends after this many seconds at the latest.
const LONGEST_RETURN: f64 = 3.0;

/// The fractions of a step between which the car spoilt its lap.
pub type Spoilt = Option<[f64; 2]>;

impl CarTimer<'_> {
    /// A car that is put down off the track has no event for it.
    pub fn start_trip_if_off(&mut self, step: &Step) {
        let is_off = step.ends_off_track();
        self.record.trip = if is_off { Trip::Off(step.fix.route as u16, step.fix.s) } else { Trip::None };
        self.record.lap_spoilt |= is_off;
        (self.latest.gain, self.record.gain_off_track) = (0.0, 0.0);
    }

    pub fn check_track_limits(&mut self, step: &Step) -> Spoilt {
        if step.fix.transition == Transition::Placed {
            self.start_trip_if_off(step);
            return Some([0.0, 1.0]);
        }
        let metres = step.fix.step * f64::from(self.latest.metres_per_s);
        let gained = if step.is_driven() { metres - step.driven } else { 0.0 };
        let (mut spoilt, cut_gain) = (self.follow_trip(step), self.rules.cut_gain);
        if self.record.trip != Trip::None {
            self.latest.gain += gained as f32;
            self.record.gain_off_track += spoilt.map_or(0.0, |[from, to]| gained * (to - from));
        } else if gained > cut_gain && step.driven > self.tracker.rules().teleport_speed * step.seconds() {
            // Between the samples of a slow log a car may have followed the bend; at this speed it cannot have.
            self.note_cut(step.times[1], gained);
            (self.latest.gain, spoilt) = (0.0, Some([0.0, 1.0]));
        } else {
            let is_outward = step.v[1].abs() > step.v[0].abs();
            self.latest.gain = if is_outward { self.latest.gain + gained.min(cut_gain) as f32 } else { 0.0 };
        }
        if step.fix.transition == Transition::Followed { spoilt } else { Some([0.0, 1.0]) }
    }

    /// Gives the part of the step that was off the track.
    fn follow_trip(&mut self, step: &Step) -> Spoilt {
        let crossing = step.limit_crossing();
        let is_inward = step.v[1].abs() < step.v[0].abs() && step.v[0] * step.v[1] > -1e-4;
        match (self.record.trip, step.ends_off_track()) {
            (Trip::Off(..), true) => Some([0.0, 1.0]),
            (Trip::Off(..), false) => {
                self.record.trip = Trip::Returning(step.time_at(crossing));
                self.report(step.time_at(crossing), EventKind::Rejoin, Detail::None);
                Some([0.0, crossing])
            }
            (_, true) => {
                let back = if step.is_driven() { (1.0 - crossing) * step.fix.step } else { step.jump() };
                let route = if step.is_driven() { step.fix.route } else { step.last_route };
                self.record.trip = Trip::Off(route as u16, self.track.model().wrap(step.fix.s - back));
                self.report(step.time_at(crossing), EventKind::OffTrack, Detail::None);
                Some([crossing, 1.0])
            }
            (Trip::Returning(since), false) if !is_inward || step.times[1] - since > LONGEST_RETURN => {
                self.end_trip(step.times[0]);
                None
            }
            _ => None,
        }
    }

    /// Ends the trip of a car that is back on the track.
    pub fn end_trip(&mut self, time: f64) {
        if let Trip::Returning(_) = self.record.trip {
            self.take_gain_if_cut(time);
            (self.record.trip, self.latest.gain, self.record.gain_off_track) = (Trip::None, 0.0, 0.0);
        }
    }

    /// If the present trip has gained enough so far, notes the cut and counts its gain afresh.
    pub fn take_gain_if_cut(&mut self, time: f64) {
        let gained = f64::from(self.latest.gain);
        if self.record.trip != Trip::None && gained.min(self.record.gain_off_track) > self.rules.cut_gain {
            self.note_cut(time, gained);
            (self.latest.gain, self.record.gain_off_track) = (0.0, 0.0);
        }
    }
}

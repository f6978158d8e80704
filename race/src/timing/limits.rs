//! Track limits and cuts.
//!
//! A trip off the track begins where the car starts to move toward the edge, and ends where it stops moving
//! away from it again. What it gained is the road's metres between those places less the metres it drove.
//! It is a cut only if the part beyond the limits gained too, since any racing line gains on its way to an apex.

use trackspace_core::internal::TrackModel;
use trackspace_spatial::Transition;

use super::record::Trip;
use super::steward::{Move, Steward};
use crate::{Detail, EventKind};

/// Metres past a limit that are still rounding, as in the tracker.
const TOLERANCE: f64 = 5e-5;
/// A car that is back on the track is judged after this many seconds at the latest.
const LONGEST_RETURN: f64 = 3.0;

/// The fractions of a move between which the car spoilt its lap.
pub type Spoilt = Option<[f64; 2]>;

impl Move {
    fn is_off(&self) -> bool {
        self.slacks.iter().any(|slack| slack[1] < -TOLERANCE)
    }

    /// The fraction at which the car passed its first limit outward, or else its last one inward.
    fn crossing(&self) -> f64 {
        let passed = |end: usize| {
            self.slacks
                .iter()
                .filter(move |slack| slack[end] < -TOLERANCE)
                .map(|&slack| self.fraction(slack, 0.0))
        };
        passed(1).reduce(f64::min).or(passed(0).reduce(f64::max)).unwrap_or(1.0)
    }
}

impl Steward<'_> {
    /// A car that is put down off the track has no event for it.
    pub(super) fn start_trip_if_off(&mut self, step: &Move) {
        let is_off = step.is_off();
        self.records[step.row].trip =
            if is_off { Trip::Off(step.fix.route as u16, step.fix.s) } else { Trip::None };
        self.records[step.row].lap_spoilt |= is_off;
        (self.live.gain[step.row], self.records[step.row].gain_off_track) = (0.0, 0.0);
    }

    pub(super) fn judge_limits(&mut self, step: &Move) -> Spoilt {
        let (row, trip, is_off) = (step.row, self.records[step.row].trip, step.is_off());
        if step.fix.transition == Transition::Placed {
            self.start_trip_if_off(step);
            return Some([0.0, 1.0]);
        }
        let metres = step.fix.step * f64::from(self.live.stretch[row]);
        let gained = if step.is_driven() { metres - step.driven } else { 0.0 };
        let crossing = step.crossing();
        let is_inward = step.v[1].abs() < step.v[0].abs() && step.v[0] * step.v[1] > -1e-4;
        let mut spoilt = match (trip, is_off) {
            (Trip::Off(..), true) => Some([0.0, 1.0]),
            (Trip::Off(..), false) => {
                self.records[row].trip = Trip::Returning(step.time_at(crossing));
                self.log.add(self.tracker, row, step.time_at(crossing), EventKind::Rejoin, Detail::None);
                Some([0.0, crossing])
            }
            (_, true) => {
                let back = if step.is_driven() {
                    (1.0 - crossing) * step.fix.step
                } else {
                    step.progress[1] - step.progress[0]
                };
                let route = if step.is_driven() { step.fix.route } else { step.last_route };
                self.records[row].trip =
                    Trip::Off(route as u16, self.tracker.track().model().wrap(step.fix.s - back));
                self.log.add(self.tracker, row, step.time_at(crossing), EventKind::OffTrack, Detail::None);
                Some([crossing, 1.0])
            }
            (Trip::Returning(since), false) if !is_inward || step.times[1] - since > LONGEST_RETURN => {
                self.end_trip(row, step.times[0]);
                None
            }
            _ => None,
        };
        if self.records[row].trip != Trip::None {
            self.live.gain[row] += gained as f32;
            self.records[row].gain_off_track += spoilt.map_or(0.0, |[from, to]| gained * (to - from));
        } else if gained > self.rules.cut_gain
            && step.driven > self.tracker.rules().teleport_speed * (step.times[1] - step.times[0])
        {
            // Between the samples of a slow log a car may have followed the bend; at this speed it cannot have.
            self.log.add(self.tracker, row, step.times[1], EventKind::Cut, Detail::Cut { gained });
            (self.live.gain[row], spoilt) = (0.0, Some([0.0, 1.0]));
        } else {
            let is_outward = step.v[1].abs() > step.v[0].abs();
            self.live.gain[row] =
                if is_outward { self.live.gain[row] + gained.min(self.rules.cut_gain) as f32 } else { 0.0 };
        }
        if step.fix.transition == Transition::Followed { spoilt } else { Some([0.0, 1.0]) }
    }

    /// Judges the trip of a car that is back on the track.
    pub fn end_trip(&mut self, row: usize, time: f64) {
        if let Trip::Returning(_) = self.records[row].trip {
            let gained = f64::from(std::mem::take(&mut self.live.gain[row]));
            self.records[row].trip = Trip::None;
            if gained.min(std::mem::take(&mut self.records[row].gain_off_track)) > self.rules.cut_gain {
                self.log.add(self.tracker, row, time, EventKind::Cut, Detail::Cut { gained });
            }
        }
    }
}

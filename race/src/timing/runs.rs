//! New runs over an open track.
//!
//! On its way back to the start a car is off the road, and the tracker keeps it by the finish until it has driven some
//! way along the course again. So a new run is recognised from the positions alone: the car passes forward through
//! the first gate, or is put down on it. The tracker is then told.

use trackspace_core::internal::{AxesConversion, Section, TrackModel, lerp, unit_or_zero};
use trackspace_spatial::{Fix, Hint, Status, Tracker, Transition, Vectors};
use ultraviolet::DVec3;

use super::found::{Found, Reading, RunStart};
use super::lines::START_TOLERANCE;
use super::timer::{CarTimer, Timer};
use crate::data::{CarState, Cars, Heats, Offences, Run};

/// The `|v|` up to which a car passes the start, with room for the error of a GPS receiver.
const WIDEST_START: f64 = 1.5;
/// After this many seconds without a position, a car that is on the start line may have been standing there.
const PAUSE: f64 = 5.0;
/// Metres of progress within which a car is at the start.
const AT_START: f64 = 2.0 * START_TOLERANCE;

impl CarTimer<'_> {
    /// Whether the car's next step could begin a new run even though it is on the road.
    pub fn may_start_run(&self, fix: &Fix) -> bool {
        self.rules.has_new_runs(self.track) && fix.progress < AT_START
    }

    /// Where and when a new run begins in the step to `now`, if one does.
    pub fn run_start(&self, now: Reading) -> Option<RunStart> {
        let fix = self.fix_that_may_start_run()?;
        let table = &self.track.model().table;
        let gate =
            Section { left: table.left[0], right: table.right[0], up: table.up[0], share: table.share[0] };
        let gate = if now.is_flat { gate.flattened() } else { gate };
        let (last, last_time) = (self.latest.position(), self.record.last_seen.unwrap_or(self.latest.time));
        let [before, after] =
            [last, now.position].map(|point| (point - gate.left).dot(unit_or_zero(gate.normal())));
        let is_driven = matches!(fix.transition, Transition::Followed | Transition::Strayed);
        let at_start = if after.abs() <= START_TOLERANCE && (!is_driven || now.time - last_time > PAUSE) {
            now
        } else if is_driven && before < 0.0 && after >= 0.0 {
            let fraction = before / (before - after);
            let time = lerp(last_time, now.time, fraction).min(now.time);
            Reading { position: lerp(last, now.position, fraction), time, ..now }
        } else {
            return None;
        };
        self.is_in(&gate, at_start).then_some(RunStart { row: self.row, at_start, now })
    }

    /// `None` for a car that has yet to start its first run, or is on its way along the course, which may pass its
    /// own start.
    fn fix_that_may_start_run(&self) -> Option<Fix> {
        let may_run = match self.record.state {
            _ if !self.rules.has_new_runs(self.track) => false,
            CarState::Running => self.record.next_line > 0,
            CarState::Finished => self.rules.several_runs,
            _ => false,
        };
        let fix = may_run.then(|| self.tracker.fixes().get(self.row))??;
        let is_on_its_way = self.record.is_timed()
            && fix.transition == Transition::Followed
            && fix.v.abs() <= WIDEST_START
            && self.latest.distance + self.latest.unearned > AT_START;
        (fix.status != Status::Invalid && !is_on_its_way).then_some(fix)
    }

    fn is_in(&self, gate: &Section, reading: Reading) -> bool {
        let (from_middle, band) = (reading.position - gate.middle(), self.tracker.rules().band);
        let v = 2.0 * from_middle.dot(gate.across()) / gate.across().mag_sq();
        let height = if reading.is_flat { 0.0 } else { from_middle.dot(unit_or_zero(gate.up)) };
        v.abs() <= WIDEST_START && (band.low()..=band.high()).contains(&height)
    }

    fn begin_run(&mut self, at_start: Reading) {
        let (speed, record) = (self.latest.speed, &mut *self.record);
        record.run = if record.state == CarState::Finished { Run::Extra } else { Run::Ordinary };
        record.offences = Offences { seconds: record.offences.seconds, ..Offences::default() };
        (record.jumped, record.forfeited, record.reversed) = (0.0, 0.0, 0.0);
        (record.lap_spoilt, record.wrong_way, self.latest.unearned) = (false, false, 0.0);
        if let Some(step) = self.take_step(at_start) {
            self.begin(&step);
            // Rounding may put the start of the run a hair before the line.
            (self.record.next_line, self.latest.speed) = (self.record.next_line.max(1), speed);
        }
    }
}

/// Begins the runs that timing found, and times the rest of those cars' steps.
pub fn start_runs(tracker: &mut Tracker, heats: &Heats, cars: &mut Cars, found: &mut Found) {
    while let Some(RunStart { row, at_start, now }) = found.run_starts.pop() {
        let restarted = tracker.restart(row, 0.0, Hint::none().route(0));
        debug_assert!(restarted.is_ok(), "the row has a car");
        resolve(tracker, row, at_start, 0.0);
        // Where the course runs over its own start, the tracker may still find the other stretch.
        if tracker.fixes().progress()[row].abs() <= AT_START {
            if cars.records[row].state == CarState::Running {
                cars.clear_score(row);
            }
            Timer { tracker, heats, cars: cars.view(), found }.with_car(row, |car| car.begin_run(at_start));
        }
        resolve(tracker, row, now, now.time - at_start.time);
        Timer { tracker, heats, cars: cars.view(), found }.with_car(row, |car| car.follow(now));
    }
}

fn resolve(tracker: &mut Tracker, row: usize, Reading { position, is_flat, .. }: Reading, seconds: f64) {
    let (axes, DVec3 { x, y, .. }) = (tracker.track().axes(), position);
    let (whole, flat) = ([axes.to_world(position)], [[x, y * axes.north_sign()]]);
    let position = if is_flat { Vectors::from(&flat) } else { Vectors::from(&whole) };
    // This fails only if the time between two finite times overflows; the car then keeps its fix.
    let _ = tracker.update_rows(&[row], position, &[seconds]);
}

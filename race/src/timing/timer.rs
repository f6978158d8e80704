//! All that timing reads and writes, for a range of rows and for one car.

use trackspace_core::Track;
use trackspace_spatial::Tracker;
use ultraviolet::DVec3;

use super::found::{Found, Reading};
use crate::data::{CarState, CarsMut, Heat, Heats, Latest, Record};
use crate::event::{Detail, Event, EventKind, Lap};
use crate::rules::RaceRules;

pub struct Timer<'a> {
    pub tracker: &'a Tracker,
    pub heats: &'a Heats,
    pub cars: CarsMut<'a>,
    pub found: &'a mut Found,
}

/// Its methods are the scalar path. Each rule has a file of them.
pub struct CarTimer<'a> {
    pub row: usize,
    pub tracker: &'a Tracker,
    pub track: &'a Track,
    pub heat: &'a Heat,
    pub rules: &'a RaceRules,
    pub latest: Latest,
    pub record: &'a mut Record,
    pub laps: &'a mut Vec<Lap>,
    pub found: &'a mut Found,
}

impl Timer<'_> {
    #[inline]
    pub(super) fn with_car(&mut self, row: usize, work: impl FnOnce(&mut CarTimer<'_>)) {
        let (index, heat) = (row - self.cars.first, self.heats.of(row));
        let mut car = CarTimer {
            row,
            tracker: self.tracker,
            track: self.tracker.track(),
            heat,
            rules: &heat.rules,
            latest: self.cars.latest.get(index),
            record: &mut self.cars.records[index],
            laps: &mut self.cars.laps[index],
            found: self.found,
        };
        work(&mut car);
        self.cars.latest.set(index, car.latest);
    }

    /// Times one car's step to the tracker's present fix, on the scalar path.
    #[inline(never)]
    pub fn time_car(&mut self, row: usize, position: DVec3, is_flat: bool, time: f64) {
        let now = Reading { position, is_flat, time };
        self.with_car(row, |car| match car.run_start(now) {
            Some(start) => car.found.run_starts.push(start),
            None => car.follow(now),
        });
    }

    /// Judges the trips of all cars that are back on the track.
    pub fn end_trips(&mut self) {
        for row in self.cars.first..self.cars.first + self.cars.records.len() {
            self.with_car(row, |car| {
                if car.record.is_timed() {
                    car.end_trip(car.latest.time);
                }
            });
        }
    }

    /// Takes a car out of the race.
    pub fn drop_out(&mut self, row: usize, state: CarState) {
        self.with_car(row, |car| {
            (car.record.state, car.record.exit_number) = (state, car.heat.exit_number);
            car.latest.wide_until = f64::NEG_INFINITY;
            car.note_jump();
        });
    }

    /// Scores a car's present fix, if the rules ask for it. Its last is the one on which it finishes.
    pub fn score(&mut self, row: usize) {
        let (index, heat) = (row - self.cars.first, self.heats.of(row));
        let (Some(scoring), Some(fix)) = (&heat.scoring, self.tracker.fixes().get(row)) else { return };
        let (record, tally) = (&mut self.cars.records[index], &mut self.cars.tallies[index]);
        let finishes = record.state == CarState::Finished && !std::mem::replace(&mut record.scored, true);
        if record.state == CarState::Running || finishes {
            let time = self.cars.latest.time[index];
            scoring.add(tally, &fix, time);
            let score = scoring.score(tally);
            record.precision_penalty = heat.rules.precision_penalty * (100.0 - score.precision);
            if score.disqualified {
                self.with_car(row, |car| car.report(time, EventKind::Disqualified, Detail::None));
                self.drop_out(row, CarState::Disqualified);
            }
        }
    }
}

impl CarTimer<'_> {
    pub fn report(&mut self, time: f64, kind: EventKind, detail: Detail) {
        if self.rules.events.contains(kind) {
            self.found.events.push(Event::new(self.tracker, self.row, time, kind, detail));
        }
    }

    /// Says that the car's place in the race must be found afresh, and that it overtakes nobody on the way.
    pub fn note_jump(&mut self) {
        if self.found.jumped.last() != Some(&(self.row as u32)) {
            self.found.jumped.push(self.row as u32);
        }
    }

    /// An extra run has no bearing on the result, so it gets none.
    pub fn add_penalty(&mut self, time: f64, seconds: f64) {
        if seconds > 0.0 && self.record.state == CarState::Running {
            self.record.offences.seconds += seconds;
            self.report(time, EventKind::Penalty, Detail::Penalty { seconds });
        }
    }
}

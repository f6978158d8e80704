//! Cleans a log as it streams past.

use super::clock::{CarClock, Rollover};
use super::positions::{CarPath, Surroundings};
use super::repairs::{Repair, Repairs};
use super::sample::Sample;
use super::window::{Row, Window};
use crate::limits::{MAX_ROWS_AHEAD, MAX_SECONDS_AHEAD};

#[derive(Default)]
struct Car {
    last_row: Row,
    clock: CarClock,
    path: CarPath,
}

/// Hands on each row that it is given, in order, once no later row can change it. A row that is skipped stays,
/// but has no position.
pub struct Cleaner {
    window: Window,
    cars: Vec<Car>,
    surroundings: Surroundings,
    rollover: Rollover,
    latest: f64,
    has_ended: bool,
}

impl Cleaner {
    pub fn new(surroundings: Surroundings) -> Self {
        let (window, cars, rollover) = Default::default();
        Self { window, cars, surroundings, rollover, latest: 0.0, has_ended: false }
    }

    pub fn push(&mut self, mut sample: Sample) {
        if self.cars.len() <= sample.car {
            self.cars.resize_with(sample.car + 1, Car::default);
        }
        let (car, window) = (&mut self.cars[sample.car], &mut self.window);
        let Some(time) = sample.time else {
            let row = window.push(sample, 0);
            return self.surroundings.skip_no_fix(row, &sample, window);
        };
        let (time, has_rolled_over) = self.rollover.unwrap(time, &car.clock);
        if has_rolled_over {
            window.repairs.add(Repair::Rollover, sample.line);
        }
        (sample.time, self.latest) = (Some(time), time);
        car.last_row = window.push(sample, car.last_row);
        if car.clock.add(car.last_row, time, window) {
            car.path.add(car.last_row, time, &sample, &mut self.surroundings, window);
        }
    }

    /// Says that there are no more rows.
    pub fn end(&mut self) {
        for car in &mut self.cars {
            car.clock.decide(&mut self.window);
            car.path.finish(&mut self.window);
        }
        self.has_ended = true;
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The next row, if it is ready.
    pub fn pop(&mut self) -> Option<Sample> {
        let (row, sample) = self.window.oldest()?;
        let car = &self.cars[sample.car];
        let is_ready = row < car.clock.first_open_row().min(car.path.first_open_row())
            || self.has_ended
            || self.window.len() >= MAX_ROWS_AHEAD
            || sample.time.is_none_or(|time| self.latest - time > MAX_SECONDS_AHEAD);
        if is_ready { self.window.pop() } else { None }
    }

    pub fn repairs(&self) -> &Repairs {
        &self.window.repairs
    }

    pub fn note(&mut self, repair: Repair, line: u64) {
        self.window.repairs.add(repair, line);
    }
}

//! Cars that join, leave or drop out, and other changes between ticks. Each takes constant time: the orders catch up
//! at the next tick, or when they are asked for.

use trackspace_spatial::internal::check_range;
use trackspace_spatial::{CallError, Car, Hint};

use super::Race;
use crate::data::CarState;
use crate::rules::CarSize;

impl Race {
    /// Adds a car, which starts to race with its first position, and gives its row.
    ///
    /// # Errors
    /// As [`Tracker::add`](trackspace_spatial::Tracker::add).
    pub fn join(&mut self, car: Car, size: CarSize) -> Result<usize, CallError> {
        let row = self.state.tracker.add(car)?;
        self.state.resize();
        self.state.enter(row, size);
        Ok(row)
    }

    /// Removes a car and its result.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn leave(&mut self, row: usize) -> Result<(), CallError> {
        self.record(row).ok_or(CallError::NoSuchCar(row))?;
        self.state.vacate(row);
        self.state.tracker.remove(row)
    }

    /// Ends a car's race. It drops behind all that still run, and never gains a place. If it has had a position, it
    /// stays on the road for the traffic until it leaves. A car whose race is over already stays as it is.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn retire(&mut self, row: usize) -> Result<(), CallError> {
        self.drop_out(row, CarState::Retired, &[CarState::Waiting, CarState::Running])
    }

    /// As [`Self::retire`], but it also takes a finisher's result away.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn disqualify(&mut self, row: usize) -> Result<(), CallError> {
        self.drop_out(
            row,
            CarState::Disqualified,
            &[CarState::Waiting, CarState::Running, CarState::Finished],
        )
    }

    /// Adds a time penalty to a car's result, before or after it finishes. A negative one takes earlier ones back.
    ///
    /// # Errors
    /// If the row has no car, or the sum of its penalties would not be from 0 to 1e9 s.
    pub fn add_penalty(&mut self, row: usize, seconds: f64) -> Result<(), CallError> {
        let record = self.record(row).ok_or(CallError::NoSuchCar(row))?;
        let (sum, has_finished) = (record.offences.seconds + seconds, record.state == CarState::Finished);
        // Penalties that are all taken back may leave a rounding error.
        check_range("the sum of a car's time penalties", "from 0 to 1e9", sum, (-1e-9..=1e9).contains(&sum))?;
        self.state.cars.records[row].offences.seconds = sum.max(0.0);
        if has_finished {
            self.state.mark(row);
        }
        Ok(())
    }

    /// Says that a car has been moved on purpose; see [`Tracker::reset`](trackspace_spatial::Tracker::reset). That
    /// makes no event, but the lap is not clean. The car keeps its laps, and a reset of over 100 m forward earns
    /// nothing.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn reset(&mut self, row: usize, hint: Hint) -> Result<(), CallError> {
        self.state.tracker.reset(row, hint)
    }

    fn drop_out(&mut self, row: usize, to: CarState, from: &[CarState]) -> Result<(), CallError> {
        if from.contains(&self.record(row).ok_or(CallError::NoSuchCar(row))?.state) {
            self.time_between_ticks(|timer| timer.drop_out(row, to));
            self.state.heats.of_mut(row).exit_number += 1;
        }
        Ok(())
    }
}

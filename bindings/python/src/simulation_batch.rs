//! Many bot races in one call.

use pyo3::prelude::*;
use trackspace::CallError::{NoSuchCar, NoSuchRace};
use trackspace::drive::WheelControl;

use crate::arrays::{column, selection_among};
use crate::bots;
use crate::failure::Outcome;
use crate::orders::{orders_of, orders_record};
use crate::race_batch::race_batch_class;
use crate::records::Object;
use crate::results::race_events;
use crate::simulated_cars::{
    TICKS_AT_ONCE, bodies, crashes, distinct, given_controls, starts, totals, vectors, wheel_controls,
};
use crate::simulation::Simulation;

impl SimulationBatch {
    fn selected(&self, rows: &Object<'_>) -> Outcome<Vec<usize>> {
        let cars = self.inner.cars();
        selection_among(rows, cars.rows(), |row| cars.race_of(row).is_some())
    }
}

race_batch_class! {
    /// Many simulations, each with its own course, rules, seed and clock, that take a tick in one call.
    ///
    /// Its methods are those of a `Simulation`, with the batch's rows. Small races are fastest if they share a `Course`.
    /// To change a race's obstacles or a car's class, `copy` the race and `replace` it.
    SimulationBatch(trackspace::drive::SimulationBatch) of Simulation {
        /// Runs some ticks of every race that is not paused, and gives their events. Each event names its race.
        #[pyo3(signature = (ticks=1))]
        fn step<'py>(&mut self, py: Python<'py>, ticks: u64) -> Outcome<Vec<Object<'py>>> {
            let (mut events, batch) = (Vec::new(), &mut self.inner);
            for first in (0..ticks).step_by(TICKS_AT_ONCE as usize) {
                py.check_signals()?;
                py.detach(|| (0..TICKS_AT_ONCE.min(ticks - first)).for_each(|_| events.extend_from_slice(batch.step())));
            }
            race_events(py, &events)
        }

        /// Drives some cars yourself, until you set other controls or release them.
        #[pyo3(signature = (rows, throttle, steer, *, boost=None, grip=None))]
        fn set_control(
            &mut self,
            rows: &Object<'_>,
            throttle: &Object<'_>,
            steer: &Object<'_>,
            boost: Option<&Object<'_>>,
            grip: Option<&Object<'_>>,
        ) -> Outcome {
            let rows = self.selected(rows)?;
            let controls = given_controls(rows.len(), throttle, steer, boost, grip)?;
            Ok(rows.into_iter().zip(controls).try_for_each(|(row, control)| self.inner.set_control(row, Some(control)))?)
        }

        /// Drives some cars of the single-track model by how fast their wheels turn, in rad/s, and by their acceleration.
        fn set_wheel_rates(&mut self, rows: &Object<'_>, steer_rate: &Object<'_>, accel: &Object<'_>) -> Outcome {
            let rows = self.selected(rows)?;
            let controls = wheel_controls(rows.len(), [(steer_rate, "steer_rate"), (accel, "accel")], WheelControl::rates)?;
            Ok(rows.into_iter().zip(controls).try_for_each(|(row, control)| self.inner.set_wheel_control(row, control))?)
        }

        /// Likewise, by the angle and the speed that they are to reach. A negative speed is backward.
        fn set_wheel_targets(&mut self, rows: &Object<'_>, steer_angle: &Object<'_>, speed: &Object<'_>) -> Outcome {
            let rows = self.selected(rows)?;
            let controls = wheel_controls(rows.len(), [(steer_angle, "steer_angle"), (speed, "speed")], WheelControl::targets)?;
            Ok(rows.into_iter().zip(controls).try_for_each(|(row, control)| self.inner.set_wheel_control(row, control))?)
        }

        /// Replaces the `Orders` of some cars' bots.
        fn set_orders(&mut self, rows: &Object<'_>, orders: &Object<'_>) -> Outcome {
            let orders = orders_of(orders)?;
            Ok(self.selected(rows)?.into_iter().try_for_each(|row| self.inner.set_orders(row, &orders))?)
        }

        /// A bot's orders, less a stop that is over.
        fn orders<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Object<'py>> {
            orders_record(py, self.inner.orders(row).ok_or(NoSuchCar(row))?)
        }

        /// Gives some cars back to their bots.
        fn release(&mut self, rows: &Object<'_>) -> Outcome {
            Ok(self.selected(rows)?.into_iter().try_for_each(|row| self.inner.set_control(row, None))?)
        }

        /// Puts some cars back on the road in the next tick.
        fn respawn(&mut self, rows: &Object<'_>) -> Outcome {
            Ok(self.selected(rows)?.into_iter().try_for_each(|row| self.inner.respawn(row))?)
        }

        /// Starts some cars' races afresh on the main road, facing along it.
        fn restart(&mut self, rows: &Object<'_>, progress: &Object<'_>, offset: &Object<'_>, speed: &Object<'_>) -> Outcome {
            let rows = self.selected(rows)?;
            for (&row, [progress, offset, speed]) in rows.iter().zip(starts(rows.len(), progress, offset, speed)?) {
                self.inner.restart(row, progress, offset, speed)?;
            }
            Ok(())
        }

        /// Adds a car to a race, placed as by `restart`, and gives its row.
        #[pyo3(signature = (race, progress=0.0, offset=0.0, speed=0.0))]
        fn join(&mut self, race: usize, progress: f64, offset: f64, speed: f64) -> Outcome<usize> {
            Ok(self.inner.join(race, progress, offset, speed)?)
        }

        /// Removes some cars. Their rows stay with their races, for the next cars that join.
        fn leave(&mut self, rows: &Object<'_>) -> Outcome {
            Ok(distinct(self.selected(rows)?).into_iter().try_for_each(|row| self.inner.leave(row))?)
        }

        /// The whole state of every car; NaN in a vacant row.
        fn bodies<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
            bodies(py, (0..self.inner.cars().rows()).map(|row| self.inner.body(row)))
        }

        /// What each car touched in the last tick, and how hard.
        fn crashes<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
            crashes(py, self.inner.crashes())
        }

        /// What a car's bot was trying to do in the last tick, even if you drove it.
        fn intent<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Object<'py>> {
            Ok(bots::intent(py, self.inner.intent(row))?.ok_or(NoSuchCar(row))?)
        }

        /// How good a car's bot is.
        fn driver<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Object<'py>> {
            bots::driver(py, self.inner.driver(row).ok_or(NoSuchCar(row))?)
        }

        /// How many cars of a race have neither finished nor dropped out.
        fn running(&self, race: usize) -> Outcome<usize> {
            Ok(self.inner.running(race).ok_or(NoSuchRace(race))?)
        }

        /// The ticks of a race so far.
        fn ticks(&self, race: usize) -> Outcome<u64> {
            Ok(self.inner.ticks(race).ok_or(NoSuchRace(race))?)
        }

        /// The counts of a race so far.
        fn totals<'py>(&self, py: Python<'py>, race: usize) -> Outcome<Object<'py>> {
            totals(py, self.inner.totals(race).ok_or(NoSuchRace(race))?)
        }

        /// The centre of every car, with the shape (n, 3).
        #[getter]
        fn positions<'py>(&self, py: Python<'py>) -> Object<'py> {
            vectors(py, self.inner.positions())
        }

        /// The velocity of every car.
        #[getter]
        fn velocities<'py>(&self, py: Python<'py>) -> Object<'py> {
            vectors(py, self.inner.velocities())
        }

        /// The unit vector along every car's nose.
        #[getter]
        fn headings<'py>(&self, py: Python<'py>) -> Object<'py> {
            vectors(py, self.inner.headings())
        }

        /// The rows that were put back on the road in the last tick.
        #[getter]
        fn respawned<'py>(&self, py: Python<'py>) -> Object<'py> {
            column(py, self.inner.respawned().iter().copied())
        }
    }
}

//! Following cars.

use pyo3::prelude::*;
use pyo3::types::PyType;
use trackspace::Car;
use trackspace_spatial::internal::{SavedCars, update_and_copy};

use crate::arrays::{column, finite, hints, numbers, optional, resets, rows, selection};
use crate::engine::Engine;
use crate::failure::{Outcome, bad_value};
use crate::fixes::{Batch, Slots, deliver, deliver_slots, latest};
use crate::pose::Pose;
use crate::records::{Object, Recipe, hex, keywords, partial, with};
use crate::rules::{tracking_rules, tracking_rules_record};
use crate::track::Track;
use crate::vectors::VectorArray;

/// More is a mistake, and running out of memory would end the interpreter.
pub const MOST_CARS: usize = 100_000_000;

/// Turns the world positions of many cars into track coordinates, tick after tick.
///
/// Each car keeps its own stretch of road, and is a row of the positions and of the results. The first `cars`
/// have their rows as keys. `group` and `start` are as in `add`, for each of them or for all.
#[pyclass(module = "trackspace")]
pub struct Tracker {
    pub inner: trackspace::Tracker,
    #[pyo3(get)]
    /// The threads and the SIMD level.
    pub engine: Engine,
}

pub fn car(key: u64, group: u32, start: Option<f64>, hint: Option<&Object<'_>>) -> Outcome<Car> {
    Ok(with(Car::new(key).group(group).hint(hints(hint, 1)?[0]), start, Car::start))
}

pub fn checked_count(cars: i64) -> Outcome<usize> {
    let count = usize::try_from(cars).ok().filter(|&cars| cars <= MOST_CARS);
    count.ok_or_else(|| bad_value(format!("cars must be from 0 to {MOST_CARS}, but is {cars}")))
}

#[pymethods]
impl Tracker {
    #[new]
    #[pyo3(signature = (track, cars=0, *, group=None, start=None, rules=None, engine=None))]
    pub fn new(
        py: Python<'_>,
        track: &Track,
        cars: i64,
        group: Option<&Object<'_>>,
        start: Option<&Object<'_>>,
        rules: Option<&Object<'_>>,
        engine: Option<Engine>,
    ) -> Outcome<Self> {
        let (cars, engine) = (checked_count(cars)?, engine.unwrap_or_default());
        let (groups, starts) = (optional(group, "group", cars)?, optional(start, "start", cars)?);
        let tracker = py.detach(|| trackspace::Tracker::new(&track.0, 0));
        let mut inner = tracker.with_engine(engine.inner.clone()).with_rules(tracking_rules(rules)?)?;
        inner.reserve(cars);
        for row in 0..cars {
            inner.add(car(row as u64, groups[row].unwrap_or(0), starts[row], None)?)?;
        }
        Ok(Self { inner, engine })
    }

    /// Resolves one position per row, `seconds` after the last, and gives the `Fixes`.
    ///
    /// Positions have the shape (n, 3), or (n, 2) for cars on the road's surface. With a `pose`, the track is
    /// mounted on it. The arrays are new, unless `out` is an earlier result to write over.
    #[pyo3(signature = (positions, seconds=0.016666666666666666, *, pose=None, out=None))]
    fn update<'py>(
        &mut self,
        positions: &Object<'py>,
        #[pyo3(from_py_with = crate::times::seconds)] seconds: f64,
        pose: Option<&Pose>,
        out: Option<&Object<'py>>,
    ) -> Outcome<Object<'py>> {
        let (array, tracker) = (VectorArray::new(positions, "positions")?, &mut self.inner);
        let vectors = array.local_to(pose)?;
        deliver_slots(positions.py(), &Batch::of(tracker), out, move |slots| {
            update_and_copy(tracker, vectors, seconds, slots, Slots::fill_from_run)
        })
    }

    /// Resolves only some rows, each with its own position and time step. The others keep their fixes.
    #[pyo3(signature = (rows, positions, seconds, *, pose=None, out=None))]
    fn update_rows<'py>(
        &mut self,
        rows: &Object<'py>,
        positions: &Object<'py>,
        #[pyo3(from_py_with = crate::times::in_seconds)] seconds: Object<'py>,
        pose: Option<&Pose>,
        out: Option<&Object<'py>>,
    ) -> Outcome<Object<'py>> {
        let (rows, array) = (selection(rows, &self.inner)?, VectorArray::new(positions, "positions")?);
        let (vectors, seconds) = (array.local_to(pose)?, numbers(&seconds, "seconds", Some(rows.len()))?);
        let tracker = &mut self.inner;
        deliver(positions.py(), Batch::of(tracker), out, move || {
            tracker.update_rows(&rows, vectors, &seconds)
        })
    }

    /// The latest fix of every row.
    #[pyo3(signature = (*, out=None))]
    fn fixes<'py>(&self, py: Python<'py>, out: Option<&Object<'py>>) -> Outcome<Object<'py>> {
        latest(py, &self.inner, out)
    }

    /// Adds a car in the lowest vacant row, or else in a new last row, and gives that row.
    ///
    /// No other car may have its `key`. Its `group` is the race that it is in. `start` is roughly its first
    /// progress, which by default is within half a lap of the start line.
    #[pyo3(signature = (key, *, group=0, start=None, hint=None))]
    fn add(&mut self, key: u64, group: u32, start: Option<f64>, hint: Option<&Object<'_>>) -> Outcome<usize> {
        Ok(self.inner.add(car(key, group, start, hint)?)?)
    }

    /// Removes a car. Its row stays, vacant, until another is added.
    fn remove(&mut self, row: usize) -> Outcome {
        Ok(self.inner.remove(row)?)
    }

    /// Says that some cars, given by a mask or by their rows, were moved on purpose. They keep their laps.
    #[pyo3(signature = (rows, *, hint=None))]
    fn reset(&mut self, rows: &Object<'_>, hint: Option<&Object<'_>>) -> Outcome {
        Ok(resets(rows, hint, &self.inner)?
            .into_iter()
            .try_for_each(|(row, hint)| self.inner.reset(row, hint))?)
    }

    /// As `reset`, but the cars' laps are forgotten too: they go on from about this progress.
    #[pyo3(signature = (rows, progress, *, hint=None))]
    fn restart(&mut self, rows: &Object<'_>, progress: &Object<'_>, hint: Option<&Object<'_>>) -> Outcome {
        let rows = selection(rows, &self.inner)?;
        let (progress, hints) = (finite(progress, "progress", rows.len())?, hints(hint, rows.len())?);
        Ok((0..rows.len())
            .try_for_each(|index| self.inner.restart(rows[index], progress[index], hints[index]))?)
    }

    /// The row of the car with a key, or None.
    fn row_of(&self, key: u64) -> Option<usize> {
        self.inner.row_of(key)
    }

    /// A hash of every car's key and fix, which is the same in every language and on every processor.
    fn digest(&self, py: Python<'_>) -> String {
        hex(py.detach(|| self.inner.digest()))
    }

    /// The number of rows, vacant ones included.
    #[getter]
    fn rows(&self) -> usize {
        self.inner.rows()
    }

    /// Whether each row has a car.
    #[getter]
    fn active<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, self.inner.active().iter().copied())
    }

    /// The key of each row.
    #[getter]
    fn keys<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, self.inner.keys().iter().copied())
    }

    /// The group of each row.
    #[getter]
    fn groups<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, self.inner.groups().iter().copied())
    }

    /// The track that the cars are on.
    #[getter]
    fn track(&self) -> Track {
        Track(self.inner.track().clone())
    }

    /// The thresholds in use.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        tracking_rules_record(py, self.inner.rules())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        let options = keywords!(py; rules = self.rules(py)?, engine = self.engine.clone());
        let cars = column(py, (0..self.rows()).map(|row| self.inner.save_row(row)));
        Ok((partial(PyType::new::<Self>(py).into_any(), options)?, (self.track(),), (cars,))
            .into_pyobject(py)?)
    }

    fn __setstate__(&mut self, state: (Object<'_>,)) -> Outcome {
        let restored = self.inner.with_saved_rows(rows(&state.0, "the saved cars", None)?.into_iter());
        self.inner = restored.ok_or_else(|| bad_value("the saved cars are damaged"))?;
        Ok(())
    }
}

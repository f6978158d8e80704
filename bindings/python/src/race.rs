//! Races.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use trackspace::CallError::NoSuchCar;

use crate::arrays::{column, numbers, resets, selection};
use crate::engine::Engine;
use crate::failure::{Outcome, bad_value};
use crate::fixes::latest;
use crate::pose::Pose;
use crate::records::{Object, Recipe, hex, record};
use crate::results;
use crate::rules::{car_size, or_default, race_rules};
use crate::tracker::{Tracker, car};
use crate::vectors::VectorArray;

/// Turns each tick's positions into laps, times, standings, traffic and events.
///
/// It has a copy of the tracker, whose cars keep their rows. Each group of cars is a race of its own.
#[pyclass(module = "trackspace")]
pub struct Race {
    pub inner: trackspace::race::Race,
    /// The rules.
    #[pyo3(get)]
    pub rules: Py<PyAny>,
    pub engine: Engine,
}

/// All that changes in a race, held in memory for `Race.restore`.
#[pyclass(module = "trackspace")]
pub struct Snapshot(trackspace::race::Snapshot);

impl Race {
    fn check_car(&self, row: usize) -> Outcome {
        Ok(self.inner.size(row).map(drop).ok_or(NoSuchCar(row))?)
    }

    fn ranked(&self) -> Outcome<&trackspace::race::Race> {
        check_standings(self.inner.rules()).map(|()| &self.inner)
    }
}

pub fn traffic<'py>(py: Python<'py>, race: &trackspace::race::Race) -> Outcome<Object<'py>> {
    check_traffic(race)?;
    let mut all = Vec::new();
    py.detach(|| race.traffic_of_all(&mut all));
    results::traffic(py, &all)
}

pub fn check_standings(rules: &trackspace::race::RaceRules) -> Outcome {
    rules.standings.then_some(()).ok_or_else(|| bad_value("this needs RaceRules(standings=True)"))
}

pub fn scored(py: Python<'_>, score: Option<trackspace::race::Score>) -> Outcome<Object<'_>> {
    results::score(py, score.ok_or_else(|| bad_value("this needs RaceRules(scoring=...)"))?)
}

fn check_traffic(race: &trackspace::race::Race) -> Outcome {
    race.rules().traffic.then_some(()).ok_or_else(|| bad_value("this needs RaceRules(traffic=True)"))
}

#[pymethods]
impl Race {
    #[new]
    #[pyo3(signature = (tracker, rules=None))]
    fn new(py: Python<'_>, tracker: &Tracker, rules: Option<&Object<'_>>) -> Outcome<Self> {
        let inner = trackspace::race::Race::new(tracker.inner.clone(), race_rules(rules)?)?;
        Ok(Self { inner, rules: or_default(py, rules)?.unbind(), engine: tracker.engine.clone() })
    }

    /// Moves the clock on, takes one position per row as `Tracker.update` does, and gives the tick's events.
    #[pyo3(signature = (positions, seconds=0.016666666666666666, *, pose=None))]
    fn update<'py>(
        &mut self,
        positions: &Object<'py>,
        #[pyo3(from_py_with = crate::times::seconds)] seconds: f64,
        pose: Option<&Pose>,
    ) -> Outcome<Vec<Object<'py>>> {
        let (py, array) = (positions.py(), VectorArray::new(positions, "positions")?);
        let vectors = array.local_to(pose)?;
        results::events(py, py.detach(|| self.inner.update(vectors, seconds))?)
    }

    /// Takes a position for some rows, each with its time on the race's clock, and gives the events.
    #[pyo3(signature = (rows, positions, times, *, pose=None))]
    fn update_rows_at<'py>(
        &mut self,
        rows: &Object<'py>,
        positions: &Object<'py>,
        #[pyo3(from_py_with = crate::times::in_seconds)] times: Object<'py>,
        pose: Option<&Pose>,
    ) -> Outcome<Vec<Object<'py>>> {
        let (py, rows) = (rows.py(), selection(rows, self.inner.tracker())?);
        let (array, times) =
            (VectorArray::new(positions, "positions")?, numbers(&times, "times", Some(rows.len()))?);
        let vectors = array.local_to(pose)?;
        results::events(py, py.detach(|| self.inner.update_rows_at(&rows, vectors, &times))?)
    }

    /// Judges the cuts of cars that have only just come back onto the track, and gives those events.
    fn flush<'py>(&mut self, py: Python<'py>) -> Outcome<Vec<Object<'py>>> {
        results::events(py, self.inner.flush())
    }

    /// Adds a car as `Tracker.add` does, with its length and width, and gives its row.
    #[pyo3(signature = (key, *, group=0, start=None, hint=None, size=None))]
    fn join(
        &mut self,
        key: u64,
        group: u32,
        start: Option<f64>,
        hint: Option<&Object<'_>>,
        size: Option<[f64; 2]>,
    ) -> Outcome<usize> {
        Ok(self.inner.join(car(key, group, start, hint)?, car_size(size)?)?)
    }

    /// Removes a car and its result.
    fn leave(&mut self, row: usize) -> Outcome {
        Ok(self.inner.leave(row)?)
    }

    /// Ends a car's race. It drops behind all that still run.
    fn retire(&mut self, row: usize) -> Outcome {
        Ok(self.inner.retire(row)?)
    }

    /// As `retire`, but it also takes a finisher's result away.
    fn disqualify(&mut self, row: usize) -> Outcome {
        Ok(self.inner.disqualify(row)?)
    }

    /// Adds seconds to a car's result, before or after it finishes. Negative ones take earlier penalties back.
    fn add_penalty(&mut self, row: usize, seconds: f64) -> Outcome {
        Ok(self.inner.add_penalty(row, seconds)?)
    }

    /// Says that some cars, given by a mask or by their rows, were moved on purpose. Their laps are not clean.
    #[pyo3(signature = (rows, *, hint=None))]
    fn reset(&mut self, rows: &Object<'_>, hint: Option<&Object<'_>>) -> Outcome {
        Ok(resets(rows, hint, self.inner.tracker())?
            .into_iter()
            .try_for_each(|(row, hint)| self.inner.reset(row, hint))?)
    }

    /// Resets a car to a free place behind where it left the track. Move it there in your physics.
    fn respawn<'py>(&mut self, py: Python<'py>, row: usize) -> Outcome<Object<'py>> {
        let place = self.inner.respawn(row)?;
        let road = place.section;
        record!(py, Respawn; place => route, s; position = column(py, road.centre), forward = column(py, road.forward), up = column(py, road.up))
    }

    /// The latest fix of every row.
    #[pyo3(signature = (*, out=None))]
    fn fixes<'py>(&self, py: Python<'py>, out: Option<&Object<'py>>) -> Outcome<Object<'py>> {
        latest(py, self.inner.tracker(), out)
    }

    /// A copy of the race's tracker.
    fn tracker(&self) -> Tracker {
        Tracker { inner: self.inner.tracker().clone(), engine: self.engine.clone() }
    }

    /// The row of the car with a key, or None.
    fn row_of(&self, key: u64) -> Option<usize> {
        self.inner.tracker().row_of(key)
    }

    /// A car's length and width.
    fn size(&self, row: usize) -> Outcome<(f64, f64)> {
        let size = self.inner.size(row).ok_or(NoSuchCar(row))?;
        Ok((size.length(), size.width()))
    }

    /// A car's race so far.
    fn timing<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Object<'py>> {
        results::timing(py, self.inner.timing(row).ok_or(NoSuchCar(row))?)
    }

    /// A car's completed laps.
    fn laps<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Vec<Object<'py>>> {
        self.check_car(row)?;
        self.inner.laps(row).iter().map(|lap| results::lap(py, lap)).collect()
    }

    /// A car's precision. The rules must score it.
    fn score<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Object<'py>> {
        self.check_car(row)?;
        scored(py, self.inner.score(row))
    }

    /// How far the car in one row is behind that in another.
    fn gap<'py>(&self, py: Python<'py>, row: usize, ahead: usize) -> Outcome<Object<'py>> {
        self.check_car(row)?;
        results::gap(py, self.inner.gap(row, ahead).ok_or(NoSuchCar(ahead))?)
    }

    /// A group's cars in race order, with their gaps.
    #[pyo3(signature = (group=0))]
    fn standings<'py>(&self, py: Python<'py>, group: u32) -> Outcome<Vec<Object<'py>>> {
        results::standings(py, self.ranked()?.standings(group))
    }

    /// The rows of a group's cars in race order.
    #[pyo3(signature = (group=0))]
    fn race_order<'py>(&self, py: Python<'py>, group: u32) -> Outcome<Object<'py>> {
        Ok(column(py, self.ranked()?.race_order(group)))
    }

    /// The rows of a group's cars on a route, in order of `s`. The rules must keep traffic.
    #[pyo3(signature = (group=0, route=0))]
    fn road_order<'py>(&self, py: Python<'py>, group: u32, route: usize) -> Outcome<Object<'py>> {
        check_traffic(&self.inner).map(|()| column(py, self.inner.road_order(group, route)))
    }

    /// The cars around every row. The rules must keep traffic.
    fn traffic<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        traffic(py, &self.inner)
    }

    /// A copy of the race's state. Written over an earlier one, it is cheap enough for every tick.
    #[pyo3(signature = (*, out=None))]
    fn snapshot<'py>(
        &self,
        py: Python<'py>,
        out: Option<Bound<'py, Snapshot>>,
    ) -> Outcome<Bound<'py, Snapshot>> {
        let Some(out) = out else { return Ok(Bound::new(py, Snapshot(self.inner.snapshot()))?) };
        self.inner.snapshot_into(&mut out.try_borrow_mut()?.0);
        Ok(out)
    }

    /// Goes back to a snapshot. The same positions then give the same results again.
    fn restore(&mut self, snapshot: &Snapshot) -> Outcome {
        Ok(self.inner.restore(&snapshot.0)?)
    }

    /// The race's state, which any process, language and later release can restore.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &py.detach(|| self.inner.to_bytes()))
    }

    /// Takes such a state, from a race on the same track with the same rules.
    fn restore_bytes(&mut self, data: &[u8]) -> Outcome {
        Ok(self.inner.restore_bytes(data)?)
    }

    /// A hash of the clock and of every car's state, which is the same in every language and on every processor.
    fn digest(&self, py: Python<'_>) -> String {
        hex(py.detach(|| self.inner.digest()))
    }

    /// The number of rows, vacant ones included.
    #[getter]
    fn rows(&self) -> usize {
        self.inner.tracker().rows()
    }

    /// Whether each row has a car.
    #[getter]
    fn active<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, self.inner.tracker().active().iter().copied())
    }

    /// Seconds on the race's clock.
    #[getter]
    fn time(&self) -> f64 {
        self.inner.time()
    }

    /// The progress that each row has earned: the tracker's, less teleports and void laps.
    #[getter]
    fn distances<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, self.inner.distances().iter().copied())
    }

    /// Each row's place in its group from 1, or 0 if it has none yet.
    #[getter]
    fn places<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        Ok(column(py, self.ranked()?.places().iter().map(|&place| i64::from(place))))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        let cars = self.inner.tracker();
        let inner = trackspace::Tracker::new(cars.track(), 0).with_rules(*cars.rules())?;
        let arguments = (Tracker { inner, engine: self.engine.clone() }, &self.rules);
        Ok((PyType::new::<Self>(py), arguments, self.to_bytes(py)).into_pyobject(py)?)
    }

    fn __setstate__(&mut self, state: &[u8]) -> Outcome {
        self.restore_bytes(state)
    }
}

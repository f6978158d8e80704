//! Timing the user's own code on our workloads.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyString;
use trackspace::formats::LogReader;
use trackspace_scenarios::internal::stopwatch::Stopwatch;
use trackspace_scenarios::internal::{Timed, time_backends};

use crate::arrays::column;
use crate::failure::{Failure, Outcome, bad_value};
use crate::reading::{check_exists, warn};
use crate::records::{Object, hex, record};
use crate::track::Track;

/// The ticks of one scenario, made beforehand, for a `Harness`. They are the same on every machine, and from Rust.
///
/// It is a sequence of `Tick`, each of which is a fresh copy.
#[pyclass(frozen, sequence, module = "trackspace")]
pub struct Ticks(trackspace_scenarios::Ticks);

fn tick_record<'py>(py: Python<'py>, tick: &trackspace_scenarios::Tick) -> Outcome<Object<'py>> {
    record!(py, Tick;
        rows = column(py, tick.rows.iter().copied()),
        positions = column(py, tick.positions.iter().copied()),
        seconds = column(py, tick.seconds.iter().copied()),
        velocities = column(py, tick.velocities.iter().copied()),
        headings = column(py, tick.headings.iter().copied()),
        resets = column(py, tick.resets.iter().copied()),
    )
}

#[pymethods]
impl Ticks {
    /// Up to two seconds of a bot race, 20 s after its start. A generated track has 10 m for each car, and at least 3 km.
    #[staticmethod]
    #[pyo3(signature = (cars = 10_000, *, track = None))]
    fn race(py: Python<'_>, cars: usize, track: Option<Track>) -> Outcome<Self> {
        let make = || match &track {
            Some(track) => trackspace_scenarios::Ticks::race_on(&track.0, cars),
            None => trackspace_scenarios::Ticks::race(cars),
        };
        Ok(Self(py.detach(make)?))
    }

    /// Up to two seconds of many bot races of 12 cars, on up to 50 tracks.
    #[staticmethod]
    #[pyo3(signature = (races = 500))]
    fn lobbies(py: Python<'_>, races: usize) -> Outcome<Self> {
        Ok(Self(py.detach(|| trackspace_scenarios::Ticks::lobbies(races))?))
    }

    /// The first 2 million rows of your own log. A tick ends where a car comes again.
    #[staticmethod]
    fn log(py: Python<'_>, track: Track, path: PathBuf) -> Outcome<Self> {
        check_exists(py, &path)?;
        let mut reader = LogReader::open(path, &track.0)?;
        warn(py, reader.notes())?;
        Ok(Self(trackspace_scenarios::Ticks::log(&track.0, &mut reader)?))
    }

    /// The track of each race.
    #[getter]
    fn tracks(&self) -> Vec<Track> {
        self.0.tracks().iter().cloned().map(Track).collect()
    }

    /// The race of each car. A race's cars have adjacent rows.
    #[getter]
    fn races<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, self.0.races().iter().copied())
    }

    /// False for a log that has no heights. The vertical component of its positions then means nothing.
    #[getter]
    fn has_height(&self) -> bool {
        self.0.has_height()
    }

    /// A hash of the tracks and the positions. It changes if a later release's bots drive otherwise.
    fn digest(&self) -> String {
        hex(self.0.digest())
    }

    fn __len__(&self) -> usize {
        self.0.all().len()
    }

    fn __getitem__<'py>(&self, py: Python<'py>, index: isize) -> Outcome<Object<'py>> {
        let place = if index < 0 { self.__len__().checked_add_signed(index) } else { Some(index as usize) };
        let tick = place.and_then(|place| self.0.all().get(place));
        tick_record(
            py,
            tick.ok_or_else(|| pyo3::exceptions::PyIndexError::new_err(format!("there is no tick {index}")))?,
        )
    }

    fn __iter__<'py>(this: Bound<'py, Self>) -> PyResult<Object<'py>> {
        let map = this.py().import("builtins")?.getattr("map")?;
        map.call1((this.getattr("__getitem__")?, (0..this.get().__len__()).collect::<Vec<_>>()))
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

/// Times your code on `Ticks`, and gives the JSON that `trackspace compare` reads.
///
/// `seconds` is the time for each scenario, though each gets at least ten passes through its ticks. One second suits
/// `compare --commands`; a run that is to be stored should last 10 s in all.
#[pyclass(module = "trackspace")]
pub struct Harness {
    seconds: f64,
    scenarios: Vec<(String, Py<Ticks>, Py<PyAny>)>,
}

fn pass(
    py: Python<'_>,
    ticks: &Py<Ticks>,
    start: &Py<PyAny>,
    watch: &mut Stopwatch,
) -> Outcome<Option<String>> {
    let backend = start.bind(py).call1((ticks,))?;
    let step = backend.getattr_opt("tick")?.unwrap_or_else(|| backend.clone());
    for tick in ticks.get().0.all() {
        py.check_signals()?;
        let tick = tick_record(py, tick)?;
        let timed = watch.stage("tick", 1, || Ok(step.call1((&tick,)).map(drop)?));
        timed.map_err(|error| error.downcast::<PyErr>().map_or_else(bad_value, |raised| (*raised).into()))?;
    }
    let Some(digest) = backend.getattr_opt("digest")? else { return Ok(None) };
    Ok(digest
        .call0()?
        .extract::<Option<Bound<'_, PyString>>>()
        .map_err(PyErr::from)?
        .map(|text| text.to_string()))
}

#[pymethods]
impl Harness {
    #[new]
    #[pyo3(signature = (*, seconds = 1.0))]
    fn new(seconds: f64) -> Self {
        Self { seconds, scenarios: Vec::new() }
    }

    /// Adds a scenario. For each pass, `start(ticks)` makes a backend: a function of a `Tick`, or an object with a `tick`
    /// method. Only that is timed, from the third tick on. If the backend has a `digest` method, which gives any text that
    /// stands for its results after the last tick, the gate fails when that changes.
    fn add(&mut self, name: String, ticks: Py<Ticks>, start: Py<PyAny>) {
        self.scenarios.push((name, ticks, start));
    }

    /// Times all scenarios, in turns. Print the result, and nothing else, on standard output.
    fn run(&self, py: Python<'_>) -> Outcome<String> {
        let scenarios = self.scenarios.iter().map(|(name, ticks, start)| Timed::<Failure> {
            name: name.clone(),
            ticks: &ticks.get().0,
            pass: Box::new(move |watch| pass(py, ticks, start, watch)),
        });
        time_backends(&mut scenarios.collect::<Vec<_>>(), self.seconds)
    }
}

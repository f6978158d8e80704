//! Position logs.

use std::collections::HashSet;
use std::path::PathBuf;

use pyo3::prelude::*;
use trackspace::formats::{LogOptions, Plot, Sample};
use trackspace::race::{LogCheck, LogTimer, LogWarning};
use trackspace::{Axes, CallError, Car, Fix, Hint, Locator, Vectors};

use crate::arrays::{column, helper, numbers, optional};
use crate::engine::Engine;
use crate::failure::{Outcome, bad_value};
use crate::fixes::gather;
use crate::race::Race;
use crate::reading::{check_exists, column_choices, warn};
use crate::records::{Object, expect, field, given, record, with};
use crate::results::{events, standings};
use crate::rules::{car_size, race_rules, tracking_rules};
use crate::times::in_seconds;
use crate::track::Track;

/// The rows of a `Log`.
pub struct Samples {
    components: Vec<f64>,
    dimensions: usize,
    times: Vec<Option<f64>>,
    cars: Vec<usize>,
    resets: Vec<Option<bool>>,
    names: Vec<String>,
}

impl Samples {
    pub fn new(log: &Object<'_>) -> Outcome<Self> {
        expect(log, &["Log"])?;
        let positions = helper(log.py(), "vectors")?.call1((log.getattr("position")?, "position"))?;
        let (count, dimensions): (usize, usize) = field(&positions, "shape")?;
        let cars: Vec<usize> = optional(given(log, "car")?.as_ref(), "car", count)?
            .into_iter()
            .map(Option::unwrap_or_default)
            .collect();
        let names: Vec<String> = field(log, "names")?;
        // Each number up to the highest gets a row, so an identifier in its place could exhaust the memory.
        if let Some(row) = cars.iter().position(|&car| car >= count.max(names.len()).max(10_000)) {
            return Err(bad_value(format!("car[{row}] is {}, but cars must be numbered from 0", cars[row])));
        }
        Ok(Self {
            components: numbers(&positions.call_method0("ravel")?, "position", None)?,
            times: optional(
                given(log, "time")?.as_ref().map(in_seconds).transpose()?.as_ref(),
                "time",
                count,
            )?,
            resets: optional(given(log, "reset")?.as_ref(), "reset", count)?,
            dimensions,
            cars,
            names,
        })
    }

    fn position(&self, row: usize) -> &[f64] {
        &self.components[row * self.dimensions..][..self.dimensions]
    }

    /// Stops at the first error, and names its row.
    fn for_each(&self, mut visit: impl FnMut(usize, Vectors<'_>) -> Result<(), CallError>) -> Outcome {
        (0..self.cars.len()).try_for_each(|row| {
            let position = Vectors::strided(self.position(row), self.dimensions, self.dimensions)?;
            visit(row, position).map_err(|error| bad_value(format!("row {row} of the log: {error}")))
        })
    }

    pub fn draw(&self, plot: &mut Plot, axes: Axes) {
        for (row, &car) in self.cars.iter().enumerate() {
            let position = match *self.position(row) {
                [x, y, z] => [x, y, z],
                ref pair if axes.is_y_up() => [pair[0], 0.0, pair[1]],
                ref pair => [pair[0], pair[1], 0.0],
            };
            plot.add_position(car, self.names.get(car).map_or("", String::as_str), position);
        }
    }

    fn check(&self, track: &trackspace::Track, fixes: &[Fix]) -> Outcome<Vec<LogWarning>> {
        let mut check = LogCheck::new(track);
        self.for_each(|row, position| {
            check.add(self.cars[row], self.times[row], position, &fixes[row]);
            Ok(())
        })?;
        Ok(check.warnings())
    }

    fn follow(&self, mut tracker: trackspace::Tracker) -> Outcome<Vec<Fix>> {
        let (mut fixes, mut last_times) = (Vec::with_capacity(self.cars.len()), Vec::new());
        self.for_each(|row, position| {
            let (car, now) = (self.cars[row], self.times[row]);
            while last_times.len() <= car {
                tracker.add(Car::new(last_times.len() as u64))?;
                last_times.push(None);
            }
            if self.resets[row] == Some(true) {
                tracker.reset(car, Hint::none())?;
            }
            let seconds =
                now.zip(std::mem::replace(&mut last_times[car], now)).map_or(0.0, |(now, last)| now - last);
            fixes.extend(tracker.update_rows(&[car], position, &[seconds])?.get(car));
            Ok(())
        })?;
        Ok(fixes)
    }
}

fn messages(warnings: &[LogWarning]) -> Vec<&str> {
    warnings.iter().map(|warning| warning.message.as_str()).collect()
}

/// Reads a CSV, VBO or GPX log of positions on a track. What was assumed or repaired is given as a UserWarning.
///
/// `columns` names those that the header does not make plain, as in `{"time": "tick:ms", "car": "episode"}`.
/// `scale` multiplies x, y and z. `rate` is the rows a second of a log that has no times. `strict` refuses a log
/// that needs a repair, and `raw` makes none.
#[pyfunction]
#[pyo3(signature = (path, track, *, columns=None, scale=None, rate=None, strict=false, raw=false))]
pub fn read_log<'py>(
    path: PathBuf,
    track: &Bound<'py, Track>,
    columns: Option<&Object<'py>>,
    scale: Option<f64>,
    rate: Option<f64>,
    strict: bool,
    raw: bool,
) -> Outcome<Object<'py>> {
    let (py, track) = (track.py(), track.get());
    check_exists(py, &path)?;
    let options = with(
        with(LogOptions::new().strict(strict).raw(raw), scale, LogOptions::scale),
        rate,
        LogOptions::rate,
    );
    let options =
        columns.map(column_choices).transpose()?.into_iter().flatten().fold(options, LogOptions::column);
    let (samples, names, notes, [has_history, has_height]) = py.detach(|| {
        let mut log = options.open(&path, &track.0)?;
        let samples = log.by_ref().collect::<Result<Vec<Sample>, _>>()?;
        let cars = samples.iter().map(|sample| sample.car + 1).max().unwrap_or(0);
        let names: Vec<String> = (0..cars).map(|car| log.car_name(car).into()).collect();
        Outcome::Ok((
            samples,
            names,
            [log.notes(), &log.repairs()].concat(),
            [log.has_history(), log.has_height()],
        ))
    })?;
    warn(py, &notes)?;
    let (points, north) =
        (samples.iter().map(|sample| sample.position), if track.0.axes().is_y_up() { 2 } else { 1 });
    record!(py, Log;
        position = if has_height { column(py, points) } else { column(py, points.map(|point| [point[0], point[north]])) },
        time = samples.iter().map(|sample| sample.time).collect::<Option<Vec<f64>>>().map(|times| column(py, times)),
        car = has_history.then(|| column(py, samples.iter().map(|sample| sample.car))),
        reset = column(py, samples.iter().map(|sample| sample.reset)),
        names = names,
    )
}

/// The `Fixes` of a `Log`, one for each of its rows. If the log does not fit the track, a UserWarning says why.
#[pyfunction]
#[pyo3(signature = (track, log, *, tracking=None))]
pub fn resolve_log<'py>(
    track: &Track,
    log: &Object<'py>,
    tracking: Option<&Object<'py>>,
) -> Outcome<Object<'py>> {
    let (py, samples, rules) = (log.py(), Samples::new(log)?, tracking_rules(tracking)?);
    let has_history = log.getattr("has_history")?.is_truthy()?;
    let fixes = py.detach(|| {
        if has_history {
            return samples.follow(trackspace::Tracker::new(&track.0, 0).with_rules(rules)?);
        }
        let points = Vectors::strided(&samples.components, samples.dimensions, samples.dimensions)?;
        Ok(Locator::new(&track.0).with_band(rules.band).locate(points).iter().collect())
    })?;
    warn(py, &messages(&py.detach(|| samples.check(&track.0, &fixes))?))?;
    gather(py, &track.0, &fixes)
}

/// The result of the race in a `Log`. Cars are compared at equal times, whatever their rates.
///
/// `size` is the length and width of every car. Each of the result's `warnings` is also given as a UserWarning.
#[pyfunction]
#[pyo3(signature = (track, log, rules=None, *, size=None, tracking=None))]
pub fn time_log<'py>(
    track: &Track,
    log: &Object<'py>,
    rules: Option<&Object<'py>>,
    size: Option<[f64; 2]>,
    tracking: Option<&Object<'py>>,
) -> Outcome<Object<'py>> {
    let (py, samples) = (log.py(), Samples::new(log)?);
    let times: Vec<f64> = samples.times.iter().copied().collect::<Option<_>>().ok_or_else(|| {
        bad_value("the log has no times; read_log takes their column in `columns`, or a `rate`")
    })?;
    let tracker = trackspace::Tracker::new(&track.0, 0).with_rules(tracking_rules(tracking)?)?;
    let mut timer = LogTimer::new(tracker, race_rules(rules)?, car_size(size)?)?;
    let result = py.detach(|| {
        samples.for_each(|row, position| {
            timer.add(samples.cars[row], times[row], position, samples.resets[row] == Some(true))
        })?;
        let (mut result, logged) = (timer.finish(), samples.cars.iter().collect::<HashSet<_>>());
        // The timer gives a row to every number up to the highest.
        result.standings.retain(|line| logged.contains(&line.row));
        result.standings.iter_mut().zip(1..).for_each(|(line, position)| line.position = position);
        Outcome::Ok(result)
    })?;
    warn(py, &messages(&result.warnings))?;
    let describe =
        |warning: &LogWarning| record!(py, LogWarning; warning => message; kind = warning.kind.name());
    // The timer keeps neither order in its race.
    let kept = crate::records::keywords!(py; standings = false, traffic = false);
    let rules = py.import("dataclasses")?.call_method(
        "replace",
        (crate::rules::or_default(py, rules)?,),
        Some(&kept),
    )?;
    record!(py, LogResult;
        standings = standings(py, result.standings)?,
        events = events(py, &result.events)?,
        warnings = result.warnings.iter().map(describe).collect::<Outcome<Vec<_>>>()?,
        race = Race { inner: result.race, rules: rules.unbind(), engine: Engine::default() },
    )
}

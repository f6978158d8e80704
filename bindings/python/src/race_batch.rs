//! Many races in one call.

use pyo3::prelude::*;

use crate::batch::BatchRace;
use crate::engine::Engine;
use crate::failure::Outcome;
use crate::race::Race;
use crate::records::Object;
use crate::vectors::VectorArray;

/// As `batch_class!`, for a batch that has `races()`, `distances()` and `places()`. It adds the questions about results.
macro_rules! race_batch_class {
    ($(#[$about:meta])* $class:ident($inner:ty) of $race:ident { $($methods:tt)* }) => {
        $crate::batch::batch_class! {
            $(#[$about])*
            $class($inner) of $race {
                /// Seconds on a race's clock.
                fn time(&self, race: usize) -> Outcome<f64> {
                    Ok(self.inner.races().time(race).ok_or(trackspace::CallError::NoSuchRace(race))?)
                }

                /// A race's cars in race order, with their gaps and the batch's rows.
                fn standings<'py>(&self, py: Python<'py>, race: usize) -> Outcome<Vec<Object<'py>>> {
                    let rules = self.inner.races().rules(race).ok_or(trackspace::CallError::NoSuchRace(race))?;
                    $crate::race::check_standings(rules)?;
                    $crate::results::standings(py, self.inner.races().standings(race))
                }

                /// A car's race so far.
                fn timing<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Object<'py>> {
                    $crate::results::timing(py, self.inner.races().timing(row).ok_or(trackspace::CallError::NoSuchCar(row))?)
                }

                /// A car's completed laps.
                fn laps<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Vec<Object<'py>>> {
                    self.inner.cars().race_of(row).ok_or(trackspace::CallError::NoSuchCar(row))?;
                    self.inner.races().laps(row).iter().map(|lap| $crate::results::lap(py, lap)).collect()
                }

                /// A car's precision. The rules of its race must score it.
                fn score<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Object<'py>> {
                    self.inner.cars().race_of(row).ok_or(trackspace::CallError::NoSuchCar(row))?;
                    $crate::race::scored(py, self.inner.races().score(row))
                }

                /// How far the car in one row is behind that in another of the same race.
                fn gap<'py>(&self, py: Python<'py>, row: usize, ahead: usize) -> Outcome<Object<'py>> {
                    let apart = || $crate::failure::bad_value(format!("rows {row} and {ahead} are not two cars of one race"));
                    $crate::results::gap(py, self.inner.races().gap(row, ahead).ok_or_else(apart)?)
                }

                /// The cars around every row, each in its own race. A race whose rules keep no traffic has none.
                fn traffic<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
                    let (races, mut all) = (self.inner.races(), Vec::new());
                    py.detach(|| races.traffic_of_all(&mut all));
                    $crate::results::traffic(py, &all)
                }

                /// The progress that each row has earned in its race.
                #[getter]
                fn distances<'py>(&self, py: Python<'py>) -> Object<'py> {
                    $crate::arrays::column(py, self.inner.distances().iter().copied())
                }

                /// Each row's place in its race from 1, or 0 if it has none.
                #[getter]
                fn places<'py>(&self, py: Python<'py>) -> Object<'py> {
                    $crate::arrays::column(py, self.inner.places().iter().map(|&place| i64::from(place)))
                }

                /// The laps that each row has completed.
                #[getter]
                fn lap_counts<'py>(&self, py: Python<'py>) -> Object<'py> {
                    let (races, rows) = (self.inner.races(), 0..self.inner.cars().rows());
                    $crate::arrays::column(py, rows.map(|row| races.timing(row).map_or(0, |timing| i64::from(timing.laps))))
                }

                $($methods)*
            }
        }
    };
}

pub(crate) use race_batch_class;

impl BatchRace for Race {
    type Inner = trackspace::race::Race;
    /// The rules, as the caller gave them.
    type Rest = Py<PyAny>;

    fn to_parts(&self, py: Python<'_>) -> (Self::Inner, Py<PyAny>) {
        (self.inner.clone(), self.rules.clone_ref(py))
    }

    fn from_parts(py: Python<'_>, inner: Self::Inner, rules: &Py<PyAny>, engine: &Engine) -> Self {
        Self { inner, rules: rules.clone_ref(py), engine: engine.clone() }
    }
}

race_batch_class! {
    /// Many races, each with its own track, rules and clock, that are updated in one call.
    RaceBatch(trackspace::race::RaceBatch) of Race {
        /// As `Race.update`, with one position per row of the batch. Each event names its race.
        #[pyo3(signature = (positions, seconds=0.016666666666666666))]
        fn update<'py>(&mut self, positions: &Object<'py>, #[pyo3(from_py_with = crate::times::seconds)] seconds: f64) -> Outcome<Vec<Object<'py>>> {
            let (py, array, batch) = (positions.py(), VectorArray::new(positions, "positions")?, &mut self.inner);
            let vectors = array.vectors()?;
            crate::results::race_events(py, py.detach(|| batch.update(vectors, seconds))?)
        }
    }
}

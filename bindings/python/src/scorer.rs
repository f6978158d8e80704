//! Precision without a race.

use pyo3::prelude::*;

use crate::failure::Outcome;
use crate::records::Object;
use crate::track::Track;
use crate::tracker::Tracker;
use crate::{results, rules};

/// Scores how precisely a tracker's cars follow a course, by a `FairRule` (the default) or a `ClassicRule`.
#[pyclass(module = "trackspace")]
pub struct Scorer(trackspace::race::Scorer);

#[pymethods]
impl Scorer {
    #[new]
    #[pyo3(signature = (track, rule=None))]
    fn new(track: &Track, rule: Option<&Object<'_>>) -> Outcome<Self> {
        Ok(Self(trackspace::race::Scorer::new(
            &track.0,
            rule.map(rules::scoring).transpose()?.unwrap_or_default(),
        )?))
    }

    /// Scores the latest fix of every row. `time` is in seconds on any clock.
    fn update(
        &mut self,
        py: Python<'_>,
        tracker: &Tracker,
        #[pyo3(from_py_with = crate::times::seconds)] time: f64,
    ) {
        py.detach(|| self.0.update(tracker.inner.fixes(), time));
    }

    /// Forgets a row's score, for a new car or a new run.
    fn clear(&mut self, row: usize) {
        self.0.clear(row);
    }

    /// The score of a row.
    fn score<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Object<'py>> {
        results::score(py, self.0.score(row))
    }
}

//! Films of bot races.

use std::path::PathBuf;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use trackspace::formats;

use crate::failure::Outcome;
use crate::records::with;
use crate::simulation::Simulation;

/// Films the first race of a `Simulation`, for a web page. The `names` are the cars', by row.
#[pyclass(module = "trackspace")]
pub struct Replay(formats::Replay);

#[pymethods]
impl Replay {
    #[new]
    #[pyo3(signature = (simulation, *, title=None, names=Vec::new()))]
    fn new(simulation: &Simulation, title: Option<&str>, names: Vec<String>) -> Self {
        Self(with(formats::Replay::new(&simulation.inner).names(names), title, formats::Replay::title))
    }

    /// Call it after every tick of the same simulation. It keeps the frames that it needs.
    fn record(&mut self, simulation: &Simulation) {
        self.0.record(&simulation.inner);
    }

    /// Writes the page, whole or not at all.
    fn save(&self, py: Python<'_>, simulation: &Simulation, path: PathBuf) -> Outcome {
        Ok(py
            .detach(|| self.0.save(&simulation.inner, path))
            .map_err(|error| PyOSError::new_err(error.to_string()))?)
    }
}

//! Films of bot races.

use std::path::PathBuf;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use trackspace::formats;

use crate::arrays::numbers;
use crate::failure::Outcome;
use crate::records::{Object, with};
use crate::simulation::Simulation;

/// Films the first race of a `Simulation`, for a web page. The `names` are the cars', by row.
#[pyclass(module = "trackspace")]
pub struct Replay(formats::Replay);

#[pymethods]
impl Replay {
    #[new]
    #[pyo3(signature = (simulation, *, title=None, note=None, names=Vec::new()))]
    fn new(simulation: &Simulation, title: Option<&str>, note: Option<&str>, names: Vec<String>) -> Self {
        let replay =
            with(formats::Replay::new(&simulation.inner).names(names), title, formats::Replay::title);
        Self(with(replay, note, formats::Replay::note))
    }

    /// Call it after every tick of the same simulation. It keeps the frames that it needs.
    fn record(&mut self, simulation: &Simulation) {
        self.0.record(&simulation.inner);
    }

    /// Adds a car's lidar scan of this tick, after `record`. The `angles` and the `mount` are the scanner's.
    #[pyo3(signature = (simulation, row, angles, ranges, *, mount=[0.0; 2]))]
    fn record_scan(
        &mut self,
        simulation: &Simulation,
        row: usize,
        angles: &Object<'_>,
        ranges: &Object<'_>,
        mount: [f64; 2],
    ) -> Outcome {
        let (angles, ranges) = (numbers(angles, "angles", None)?, numbers(ranges, "ranges", None)?);
        Ok(self.0.record_scan(&simulation.inner, row, mount, &angles, &ranges)?)
    }

    /// Writes the page, whole or not at all.
    fn save(&self, py: Python<'_>, simulation: &Simulation, path: PathBuf) -> Outcome {
        Ok(py
            .detach(|| self.0.save(&simulation.inner, path))
            .map_err(|error| PyOSError::new_err(error.to_string()))?)
    }
}

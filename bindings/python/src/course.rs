//! What bots know of a track.

use pyo3::prelude::*;
use pyo3::types::PyType;
use trackspace::drive::{self, Method};

use crate::failure::{Outcome, bad_value};
use crate::interrupt::interruptible;
use crate::lines::{RacingLine, vehicle_of, vehicle_record};
use crate::records::{Object, Recipe, keywords, partial};
use crate::track::Track;

/// What bots know of a track before they drive it: a racing line for every route, lanes and the surface.
///
/// The lines' `method` is by default "time" where that is quick to find, and else "hinge".
#[pyclass(frozen, from_py_object, module = "trackspace")]
#[derive(Clone)]
pub struct Course {
    pub inner: drive::Course,
    method: Option<Method>,
}

#[pymethods]
impl Course {
    #[new]
    #[pyo3(signature = (track, vehicle=None, *, method=None))]
    fn new(
        py: Python<'_>,
        track: &Track,
        vehicle: Option<&Object<'_>>,
        method: Option<&str>,
    ) -> Outcome<Self> {
        let (vehicle, method) = (vehicle_of(vehicle)?, method.map(str::parse).transpose()?);
        let track = track.0.clone();
        let inner = interruptible(py, move || match method {
            Some(method) => drive::Course::with_method(&track, &vehicle, method),
            None => drive::Course::new(&track, &vehicle),
        })??;
        Ok(Self { inner, method })
    }

    /// The racing line of a lap that takes a route.
    #[pyo3(signature = (route=0))]
    fn line(this: &Bound<'_, Self>, route: usize) -> Outcome<RacingLine> {
        let line = this
            .get()
            .inner
            .line(route)
            .ok_or_else(|| bad_value(format!("the track has no route {route}")))?;
        Ok(RacingLine {
            inner: line.clone(),
            call: (this.getattr("line")?, (route,)).into_pyobject(this.py())?.unbind(),
        })
    }

    /// The track.
    #[getter]
    fn track(&self) -> Track {
        Track(self.inner.track().clone())
    }

    /// The vehicle.
    #[getter]
    fn vehicle<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        vehicle_record(py, self.inner.vehicle())
    }

    /// The lap time of the main road's line, less what the quickest branches save.
    #[getter]
    fn ideal_lap_time(&self) -> f64 {
        self.inner.ideal_lap_time()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        let class = partial(
            PyType::new::<Self>(py).into_any(),
            keywords!(py; method = self.method.map(Method::name)),
        )?;
        Ok((class, (self.track(), self.vehicle(py)?)).into_pyobject(py)?)
    }
}

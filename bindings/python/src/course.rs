//! What bots know of a track.

use pyo3::prelude::*;
use pyo3::types::PyType;
use trackspace::drive::{self, CourseOptions, Method};
use trackspace_drive::internal::course_options;

use crate::failure::{Outcome, bad_value};
use crate::interrupt::interruptible;
use crate::lines::RacingLine;
use crate::records::{Object, Recipe, keywords, partial};
use crate::track::Track;
use crate::vehicle::{vehicle_of, vehicle_record};

/// What bots know of a track before they drive it: a racing line for every route, lanes and the surface.
///
/// The lines' `method` is by default "time" where that is quick to find, and else "hinge". They keep `margin`
/// metres from the edges: by default half the vehicle's width, and more in a race with solid walls.
#[pyclass(frozen, from_py_object, module = "trackspace")]
#[derive(Clone)]
pub struct Course {
    pub inner: drive::Course,
    method: Option<Method>,
    margin: Option<f64>,
}

impl Course {
    pub fn of(inner: &drive::Course) -> Self {
        let CourseOptions { method, margin, .. } = *course_options(inner);
        Self { inner: inner.clone(), method, margin }
    }
}

#[pymethods]
impl Course {
    #[new]
    #[pyo3(signature = (track, vehicle=None, *, method=None, margin=None))]
    fn new(
        py: Python<'_>,
        track: &Track,
        vehicle: Option<&Object<'_>>,
        method: Option<&str>,
        margin: Option<f64>,
    ) -> Outcome<Self> {
        let (vehicle, method) = (vehicle_of(vehicle)?, method.map(str::parse).transpose()?);
        let (track, mut options) = (track.0.clone(), CourseOptions::default());
        (options.method, options.margin) = (method, margin);
        let inner = interruptible(py, move || drive::Course::with_options(&track, &vehicle, options))??;
        Ok(Self { inner, method, margin })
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
            keywords!(py; method = self.method.map(Method::name), margin = self.margin),
        )?;
        Ok((class, (self.track(), self.vehicle(py)?)).into_pyobject(py)?)
    }
}

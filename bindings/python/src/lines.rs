//! Racing lines.

use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};
use trackspace::drive::{self, LineError, LinePoint, Vehicle};

use crate::arrays::{column, columns, helper, numbers};
use crate::failure::Outcome;
use crate::interrupt::interruptible;
use crate::records::{Object, Recipe, keywords, partial, record};
use crate::track::Track;
use crate::vectors::VectorArray;
use crate::vehicle::{vehicle_of, vehicle_record};

/// Finds racing lines and their speeds. They keep `margin` metres from both edges, and take the branch `route`.
#[pyclass(frozen, module = "trackspace")]
pub struct LinePlanner {
    inner: drive::LinePlanner,
    made_from: (Track, Vehicle, f64, usize),
}

impl LinePlanner {
    /// A pickle holds the call that gave a line, which gives the same bits again.
    fn line<'py>(
        this: &Bound<'py, Self>,
        (method, arguments): (&str, Bound<'py, PyTuple>),
        found: Result<drive::RacingLine, LineError>,
    ) -> Outcome<RacingLine> {
        let call = (this.getattr(method)?, arguments).into_pyobject(this.py())?.unbind();
        Ok(RacingLine { inner: found?, call })
    }
}

#[pymethods]
impl LinePlanner {
    #[new]
    #[pyo3(signature = (track, vehicle=None, *, margin=1.0, route=0))]
    fn new(track: Track, vehicle: Option<&Object<'_>>, margin: f64, route: usize) -> Outcome<Self> {
        let vehicle = vehicle_of(vehicle)?;
        let inner = drive::LinePlanner::new(&track.0).vehicle(vehicle.clone()).margin(margin).route(route);
        Ok(Self { inner, made_from: (track, vehicle, margin, route) })
    }

    /// Finds a line by the method "hinge", "curvature" or "time".
    #[pyo3(signature = (method="time"))]
    fn plan(this: &Bound<'_, Self>, method: &str) -> Outcome<RacingLine> {
        let (parsed, planner) = (method.parse()?, this.get().inner.clone());
        let found = interruptible(this.py(), move || planner.plan(parsed))?;
        Self::line(this, ("plan", (method,).into_pyobject(this.py())?), found)
    }

    /// The speeds along the centreline.
    fn centreline(this: &Bound<'_, Self>) -> Outcome<RacingLine> {
        let planner = this.get().inner.clone();
        let found = interruptible(this.py(), move || planner.centreline())?;
        Self::line(this, ("centreline", PyTuple::empty(this.py())), found)
    }

    /// The speeds along a line of your own, in driving order: one lap of a circuit, from anywhere.
    fn profile<'py>(this: &Bound<'py, Self>, positions: &Object<'py>) -> Outcome<RacingLine> {
        let kept = helper(this.py(), "vectors")?.call1((positions, "positions"))?.call_method0("copy")?;
        let array = VectorArray::new(&kept, "positions")?;
        let (vectors, planner) = (array.vectors()?, &this.get().inner);
        let found = this.py().detach(|| planner.profile(vectors));
        Self::line(this, ("profile", (&kept,).into_pyobject(this.py())?), found)
    }

    /// The "hinge" line in the making, to be stepped and animated.
    fn hinge_chain(&self) -> Outcome<HingeChain> {
        Ok(HingeChain(self.inner.hinge_chain()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        let (track, vehicle, margin, route) = &self.made_from;
        let class =
            partial(PyType::new::<Self>(py).into_any(), keywords!(py; margin = margin, route = route))?;
        Ok((class, (track.clone(), vehicle_record(py, vehicle)?)).into_pyobject(py)?)
    }
}

/// A chain of sprung hinges that slide along their gates.
#[pyclass(module = "trackspace")]
pub struct HingeChain(drive::HingeChain);

#[pymethods]
impl HingeChain {
    /// Lets the springs act for a moment. Gives False once the chain is at rest.
    fn step(&mut self, py: Python<'_>) -> bool {
        py.detach(|| self.0.step())
    }

    /// Where the hinges are now.
    fn positions<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, self.0.positions())
    }
}

/// A line with the speeds at which a vehicle can drive it.
#[pyclass(frozen, module = "trackspace")]
pub struct RacingLine {
    pub inner: drive::RacingLine,
    pub call: Py<PyTuple>,
}

fn points_record<'py>(py: Python<'py>, points: &[LinePoint]) -> Outcome<Object<'py>> {
    columns!(py, LinePoints; points => s, position, v, offset, curvature, speed, acceleration, time, distance, route, heading)
}

#[pymethods]
impl RacingLine {
    /// Its points, in driving order from the start line.
    fn points<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        points_record(py, self.inner.points())
    }

    /// The line at each of the track's `s`, such as those of a tracker's fixes.
    fn at<'py>(&self, s: &Object<'py>) -> Outcome<Object<'py>> {
        let (places, mut points) = (numbers(s, "s", None)?, Vec::new());
        s.py().detach(|| self.inner.targets(&places, 0.0, &mut points));
        points_record(s.py(), &points)
    }

    /// The line at some seconds from its first point, on a flying lap. A circuit's times wrap, and an open track's end.
    fn at_time<'py>(&self, seconds: &Object<'py>) -> Outcome<Object<'py>> {
        let times: Vec<f64> = numbers(seconds, "seconds", None)?;
        let points: Vec<_> =
            seconds.py().detach(|| times.into_iter().map(|time| self.inner.at_time(time)).collect());
        points_record(seconds.py(), &points)
    }

    /// Metres along the line.
    #[getter]
    fn length(&self) -> f64 {
        self.inner.length()
    }

    /// A flying lap of a circuit, or an open track from rest.
    #[getter]
    fn lap_time(&self) -> f64 {
        self.inner.lap_time()
    }

    /// The time from rest on the start line.
    #[getter]
    fn standing_time(&self) -> f64 {
        self.inner.standing_time()
    }

    /// The time when the start line is crossed at speed.
    #[getter]
    fn flying_time(&self) -> f64 {
        self.inner.flying_time()
    }

    /// The sum of each turning angle squared over the mean of its chords, in 1/m.
    #[getter]
    fn bending_energy(&self) -> f64 {
        self.inner.bending_energy()
    }

    /// Where the vehicle brakes.
    #[getter]
    fn braking_zones<'py>(&self, py: Python<'py>) -> Outcome<Vec<Object<'py>>> {
        self.inner
            .braking_zones()
            .iter()
            .map(|zone| record!(py, BrakingZone; zone => from_s, to_s, from_speed, to_speed))
            .collect()
    }

    /// Where the line is difficult.
    #[getter]
    fn trouble_spots<'py>(&self, py: Python<'py>) -> Outcome<Vec<Object<'py>>> {
        let describe = |spot: &drive::TroubleSpot| record!(py, TroubleSpot; spot => from_s, to_s, speed, needed_speed; trouble = spot.trouble.name());
        self.inner.trouble_spots().iter().map(describe).collect()
    }

    fn __reduce__(&self) -> &Py<PyTuple> {
        &self.call
    }
}

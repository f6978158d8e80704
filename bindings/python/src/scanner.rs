//! Lidar scans.

use numpy::{Element, PyArray2, PyArrayMethods, PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};
use trackspace::{BatchCars, Beams, CallError, Scan};
use trackspace_core::internal::TrackModel;
use trackspace_spatial::internal::noise_state;

use crate::arrays::{column, numbers, selection_among};
use crate::contacts::{BoxArrays, with_tracker};
use crate::engine::Engine;
use crate::failure::{Outcome, bad_value};
use crate::pose::Pose;
use crate::race_batch::RaceBatch;
use crate::records::{Object, Recipe, expect, keywords, partial, with};
use crate::simulation::Simulation;
use crate::simulation_batch::SimulationBatch;
use crate::track::Track;
use crate::tracker_batch::TrackerBatch;
use crate::vectors::VectorArray;

#[derive(Clone, Copy)]
enum Cars<'a> {
    Tracked(&'a trackspace::Tracker),
    Batch(BatchCars<'a>),
}

fn with_cars<T>(cars: &Object<'_>, query: impl FnOnce(Cars<'_>) -> Outcome<T>) -> Outcome<T> {
    expect(cars, &["Tracker", "Race", "Simulation", "TrackerBatch", "RaceBatch", "SimulationBatch"])?;
    if let Ok(simulation) = cars.cast::<Simulation>() {
        query(Cars::Tracked(simulation.try_borrow()?.inner.race().tracker()))
    } else if let Ok(batch) = cars.cast::<TrackerBatch>() {
        query(Cars::Batch(batch.try_borrow()?.inner.cars()))
    } else if let Ok(batch) = cars.cast::<RaceBatch>() {
        query(Cars::Batch(batch.try_borrow()?.inner.cars()))
    } else if let Ok(batch) = cars.cast::<SimulationBatch>() {
        query(Cars::Batch(batch.try_borrow()?.inner.cars()))
    } else {
        with_tracker(cars, |tracker| query(Cars::Tracked(tracker)))
    }
}

fn writable<'py, T: Element>(
    array: &Object<'py>,
    name: &str,
    shape: [usize; 2],
) -> Outcome<PyReadwriteArray2<'py, T>> {
    let fits = |array: &&Bound<'py, PyArray2<T>>| {
        array.shape() == shape && array.is_c_contiguous() && array.data().is_aligned()
    };
    array.cast::<PyArray2<T>>().ok().filter(fits).and_then(|array| array.try_readwrite().ok()).ok_or_else(|| {
        let (dtype, [cars, beams]) = (T::get_dtype(array.py()), shape);
        bad_value(format!("{name} must be a writable, contiguous {dtype} array of shape ({cars}, {beams}) that nothing else is using"))
    })
}

/// A 2D lidar on every car: the distance to the first wall or box along each of a fan of beams.
///
/// There are `beams` over the field of view `fov`, from right to left, or one at each of the `angles`, in radians
/// to the left of the heading. The sensor is at `mount`: metres forward and to the left of the car's position.
/// `noise` is the standard deviation in metres of seeded Gaussian noise. With None for the `track`, it serves
/// any track, and batches.
#[pyclass(module = "trackspace")]
pub struct Scanner {
    pub inner: trackspace::Scanner,
    track: Option<Track>,
    /// The constructor's keywords, for pickles.
    options: Py<PyDict>,
}

impl Scanner {
    fn check_track(&self, track: &trackspace::Track) -> Result<(), CallError> {
        if self.track.as_ref().is_none_or(|own| own.0.model().digest() == track.model().digest()) {
            Ok(())
        } else {
            Err(CallError::OtherTrack)
        }
    }
}

#[pymethods]
impl Scanner {
    /// In `hits`, a beam that met nothing within range.
    #[classattr]
    const NOTHING: i32 = trackspace::Scanner::NOTHING;
    /// In `hits`, a beam that met a wall.
    #[classattr]
    const WALL: i32 = trackspace::Scanner::WALL;
    /// In `hits`, a beam that ended where the road tilts over 60 degrees from the scan's plane.
    #[classattr]
    const STEEP_ROAD: i32 = trackspace::Scanner::STEEP_ROAD;

    #[new]
    #[pyo3(signature = (track, beams=1080, fov=4.7, max_range=30.0, *, angles=None, mount=[0.0; 2], noise=0.0, seed=0, engine=None))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        py: Python<'_>,
        track: Option<Track>,
        beams: i64,
        fov: f64,
        max_range: f64,
        angles: Option<&Object<'_>>,
        mount: [f64; 2],
        noise: f64,
        seed: u64,
        engine: Option<Engine>,
    ) -> Outcome<Self> {
        let angles: Option<Vec<f64>> = angles.map(|angles| numbers(angles, "angles", None)).transpose()?;
        let count = usize::try_from(beams)
            .map_err(|_| bad_value(format!("beams must be 1 or more, but is {beams}")))?;
        let directions = angles.as_deref().map_or_else(|| Beams::fan(count, fov), Beams::at_angles)?;
        let engine = engine.unwrap_or_default();
        let inner = trackspace::Scanner::new(directions, max_range)?.with_engine(engine.inner.clone());
        let inner = inner.with_mount(mount[0], mount[1])?.with_noise(noise, seed)?;
        let options = keywords!(py; beams = beams, fov = fov, max_range = max_range, angles = angles, mount = mount,
            noise = noise, engine = engine);
        Ok(Self { inner, track, options: options.unbind() })
    }

    /// The distances, as float32 with the shape (cars, beams). The cars must just have been given these positions.
    ///
    /// A beam that meets nothing has `max_range`, and a car whose position or heading is not finite has NaN.
    /// `boxes` has one box per row, and a car sees those of its own race. Every car sees the `obstacles`.
    /// `rows` chooses the cars to scan from. An int32 array given as `hits` gets what each beam hit: a car's row,
    /// the number of rows plus an obstacle's index, or one of `NOTHING`, `WALL` and `STEEP_ROAD`.
    #[pyo3(signature = (cars, positions, headings, *, boxes=None, obstacles=None, rows=None, pose=None, out=None, hits=None))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn scan<'py>(
        &mut self,
        cars: &Object<'py>,
        positions: &Object<'py>,
        headings: &Object<'py>,
        boxes: Option<&Object<'py>>,
        obstacles: Option<&Object<'py>>,
        rows: Option<&Object<'py>>,
        pose: Option<&Pose>,
        out: Option<Object<'py>>,
        hits: Option<&Object<'py>>,
    ) -> Outcome<Object<'py>> {
        let py = cars.py();
        let (positions, headings) =
            (VectorArray::new(positions, "positions")?, VectorArray::new(headings, "headings")?);
        let (positions, headings) = (positions.local_to(pose)?, headings.vectors()?);
        let (boxes, obstacles) =
            (boxes.map(BoxArrays::new).transpose()?, obstacles.map(BoxArrays::new).transpose()?);
        let [boxes, obstacles] =
            [&boxes, &obstacles].map(|arrays| arrays.as_ref().map(|arrays| arrays.boxes(pose)).transpose());
        let rows = rows.map(|rows| selection_among(rows, positions.len(), |_| true)).transpose()?;

        let shape = [rows.as_ref().map_or(positions.len(), Vec::len), self.inner.beams().angles().len()];
        // NumPy raises a MemoryError if it cannot have so many.
        let out = out.map_or_else(|| py.import("numpy")?.call_method1("empty", (shape, "float32")), Ok)?;
        let mut ranges = writable::<f32>(&out, "out", shape)?;
        let mut hits = hits.map(|hits| writable::<i32>(hits, "hits", shape)).transpose()?;
        let (ranges, hits) =
            (ranges.as_slice_mut()?, hits.as_mut().map(|hits| hits.as_slice_mut()).transpose()?);
        with_cars(cars, |cars| {
            let scan = match cars {
                Cars::Tracked(tracker) => {
                    self.check_track(tracker.track())?;
                    Scan::new(tracker, positions, headings)
                }
                Cars::Batch(cars) => Scan::in_batch(cars, positions, headings),
            };
            let scan = with(with(scan, boxes?, Scan::boxes), obstacles?, Scan::obstacles);
            let (scan, scanner) = (with(scan, rows.as_deref(), Scan::rows), &mut self.inner);
            Ok(py.detach(|| scanner.scan_into(scan, ranges, hits))?)
        })?;
        Ok(out)
    }

    /// Starts the noise afresh.
    fn reseed(&mut self, seed: u64) {
        self.inner.reseed(seed);
    }

    /// The angle of each beam, in the order of the results.
    #[getter]
    fn angles<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, self.inner.beams().angles().iter().copied())
    }

    /// The value of a beam that meets nothing.
    #[getter]
    fn max_range(&self) -> f64 {
        self.inner.max_range()
    }

    fn __reduce__<'py>(&mut self, py: Python<'py>) -> Recipe<'py> {
        let class = partial(PyType::new::<Self>(py).into_any(), self.options.bind(py).clone())?;
        Ok((class, (self.track.clone(),), noise_state(&mut self.inner).map(|number| *number))
            .into_pyobject(py)?)
    }

    fn __setstate__(&mut self, state: [u64; 2]) {
        noise_state(&mut self.inner).into_iter().zip(state).for_each(|(number, saved)| *number = saved);
    }
}

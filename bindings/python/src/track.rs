//! Tracks: making, asking and editing.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyType};
use trackspace::{Axes, Generator, GeoOrigin, Projection, RoadSection, TrackBuilder, TrackError};

use crate::arrays::{column, numbers, optional, rows};
use crate::failure::{Outcome, bad_value};
use crate::interrupt::interruptible;
use crate::reading::check_exists;
use crate::records::{Object, Recipe, record, with};
use crate::roads::{self, Road};
use crate::track_files;

/// A road in 3D with its branches. It never changes: every edit gives a new track.
///
/// `road` is a `Centreline` or `Gates`. Whether it is `closed` is guessed by default. `spline` sweeps the road
/// through its points, to that tolerance. `strict` refuses a road that needs a repair. `origin` is the latitude
/// and longitude of the world's origin.
#[pyclass(frozen, from_py_object, module = "trackspace")]
#[derive(Clone)]
pub struct Track(pub trackspace::Track);

impl Track {
    fn made(
        py: Python<'_>,
        make: impl FnOnce() -> Result<trackspace::Track, TrackError> + Send,
    ) -> Outcome<Self> {
        Ok(Self(py.detach(make)?))
    }

    fn check_route(&self, route: usize) -> Outcome {
        self.0
            .routes()
            .get(route)
            .map(drop)
            .ok_or_else(|| bad_value(format!("the track has no route {route}")))
    }

    fn sections_at(&self, s: &Object<'_>, route: usize) -> Outcome<Vec<RoadSection>> {
        self.check_route(route)?;
        let places: Vec<f64> = numbers(s, "s", None)?;
        Ok(s.py().detach(|| places.iter().filter_map(|&s| self.0.section_on(route, s)).collect()))
    }

    fn projection(&self) -> Outcome<Projection> {
        let origin = self.0.geo_origin().ok_or_else(|| bad_value("the track has no place on Earth"))?;
        Ok(origin.projection(self.0.axes()))
    }
}

#[pymethods]
impl Track {
    #[new]
    #[pyo3(signature = (road, *, closed=None, axes="z-up", spline=None, strict=false, origin=None))]
    fn new(
        road: &Object<'_>,
        closed: Option<bool>,
        axes: &str,
        spline: Option<f64>,
        strict: bool,
        origin: Option<[f64; 2]>,
    ) -> Outcome<Self> {
        let axes: Axes = axes.parse()?;
        let on_earth = |[latitude, longitude]: [f64; 2]| {
            GeoOrigin::new(latitude, longitude)
                .ok_or_else(|| bad_value("origin must be a latitude and a longitude in degrees"))
        };
        let builder = Road::new(road, axes.is_y_up())?.into_builder().axes(axes).strict(strict);
        let builder = with(with(builder, closed, TrackBuilder::closed), spline, TrackBuilder::spline);
        let builder = with(builder, origin.map(on_earth).transpose()?, TrackBuilder::geo_origin);
        Self::made(road.py(), || builder.build())
    }

    /// An "oval", "figure8", "coaster", "endurance" or flat random "circuit", which is the same on every platform.
    ///
    /// With another `width` than 12 m, it is a scale model of one of that width.
    #[classmethod]
    #[pyo3(signature = (kind, *, length=None, width=None, seed=0, axes="z-up"))]
    fn generate(
        class: &Bound<'_, PyType>,
        kind: &str,
        length: Option<f64>,
        width: Option<f64>,
        seed: u64,
        axes: &str,
    ) -> Outcome<Self> {
        let generator =
            with(Generator::new(kind.parse()?).seed(seed).axes(axes.parse()?), length, Generator::length);
        Ok(Self(interruptible(class.py(), move || with(generator, width, Generator::width).build())??))
    }

    /// Reads a file or folder of any format, or with `other_edge` a road's two edges.
    ///
    /// The options are `closed`, `axes`, `spline` and `strict`, as for a new track; `width`, the full width
    /// along a bare line; `scale`; `object`, the name of the road in a scene or among several lines; `map_start`,
    /// a place (x, y) on the road of an occupancy map; and `reverse`, which also takes the branches that a
    /// SuperTuxKart track has for the other direction. `from_laps` finds the circuit in a recording of a whole
    /// outing, and `columns` names its columns as for `read_log`. What had to be assumed is given as a UserWarning.
    #[classmethod]
    #[pyo3(signature = (path, other_edge=None, **options))]
    fn load(
        class: &Bound<'_, PyType>,
        path: PathBuf,
        other_edge: Option<PathBuf>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> Outcome<Self> {
        [&path].into_iter().chain(&other_edge).try_for_each(|path| check_exists(class.py(), path))?;
        track_files::read(class.py(), options, |reader| match &other_edge {
            Some(other) => reader.read_edges(&path, other),
            None => reader.read(&path),
        })
        .map(Self)
    }

    /// Reads the contents of a file, with the options of `load`.
    #[classmethod]
    #[pyo3(signature = (data, **options))]
    fn from_bytes(
        class: &Bound<'_, PyType>,
        data: &[u8],
        options: Option<&Bound<'_, PyDict>>,
    ) -> Outcome<Self> {
        track_files::read(class.py(), options, |reader| reader.read_bytes("data", data)).map(Self)
    }

    /// Writes a .csv, .obj or .track file, whole or not at all. What the format loses is given as a UserWarning.
    ///
    /// With `outline`, it writes the walls instead of the road, as .csv or .obj.
    #[pyo3(signature = (path, *, axes=None, outline=false))]
    fn save(&self, py: Python<'_>, path: PathBuf, axes: Option<&str>, outline: bool) -> Outcome {
        track_files::save(py, &self.0, &path, axes.map(str::parse).transpose()?, outline)
    }

    /// The contents of a .track file, which keeps everything.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &py.detach(|| track_files::baked(&self.0))?))
    }

    /// World positions of shape (n, 3), in full double precision. A `Placer` is quicker for large batches.
    ///
    /// Without `v` they are on the centreline. `v` and `height` hold a number for each `s`, or one for all.
    #[pyo3(signature = (s, v=None, height=None, *, route=0))]
    fn place<'py>(
        &self,
        s: &Object<'py>,
        v: Option<&Object<'py>>,
        height: Option<&Object<'py>>,
        route: usize,
    ) -> Outcome<Object<'py>> {
        let sections = self.sections_at(s, route)?;
        let (across, heights) =
            (optional(v, "v", sections.len())?, optional(height, "height", sections.len())?);
        let point = |(row, section): (usize, &RoadSection)| {
            let height = heights[row].unwrap_or(0.0);
            across[row].map_or_else(|| section.at_offset(0.0, height), |v| section.at_v(v, height))
        };
        Ok(column(s.py(), sections.iter().enumerate().map(point)))
    }

    /// The road at each `s` on a route.
    #[pyo3(signature = (s, *, route=0))]
    fn sections<'py>(&self, s: &Object<'py>, route: usize) -> Outcome<Object<'py>> {
        roads::sections_record(s.py(), &self.sections_at(s, route)?)
    }

    /// The gates of a route, after any repairs.
    #[pyo3(signature = (route=0))]
    fn gates<'py>(&self, py: Python<'py>, route: usize) -> Outcome<Object<'py>> {
        self.check_route(route)?;
        roads::gates_record(py, &self.0.gates(route).collect::<Vec<_>>())
    }

    /// The least and greatest width, height and radius.
    fn ranges<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        let ranges = self.0.ranges();
        let [width, height, radius] = [ranges.width, ranges.height, ranges.radius].map(<(f64, f64)>::from);
        record!(py, Ranges; width = width, height = height, radius = radius)
    }

    /// Every place where the road overlaps itself as seen from above.
    fn overlaps<'py>(&self, py: Python<'py>) -> Outcome<Vec<Object<'py>>> {
        roads::overlaps(py, &self.0)
    }

    /// The boundary of the area that can be driven, where the walls stand.
    fn outline<'py>(&self, py: Python<'py>) -> Outcome<Vec<Object<'py>>> {
        let describe = |wall: trackspace::Wall| record!(py, Wall; route = wall.route, side = wall.side.name(), points = column(py, wall.points), ups = column(py, wall.ups));
        py.detach(|| trackspace::outline(&self.0)).into_iter().map(describe).collect()
    }

    /// World positions from rows of latitude, longitude and elevation.
    #[allow(clippy::wrong_self_convention, reason = "it pairs with to_earth")]
    fn from_earth<'py>(&self, places: &Object<'py>) -> Outcome<Object<'py>> {
        let projection = self.projection()?;
        Ok(column(
            places.py(),
            rows(places, "places", None)?.into_iter().map(|place| projection.to_world(place)),
        ))
    }

    /// Rows of latitude, longitude and elevation from world positions.
    fn to_earth<'py>(&self, positions: &Object<'py>) -> Outcome<Object<'py>> {
        let (projection, points) = (self.projection()?, rows(positions, "positions", None)?);
        Ok(column(positions.py(), points.into_iter().map(|point| projection.to_earth(point))))
    }

    /// The track driven the other way.
    fn reversed(&self, py: Python<'_>) -> Outcome<Self> {
        Self::made(py, || self.0.reversed())
    }

    /// The circuit with its start line moved to `s`.
    fn with_start_at(&self, py: Python<'_>, s: f64) -> Outcome<Self> {
        Self::made(py, || self.0.with_start_at(s))
    }

    /// The track with evenly spaced gates.
    fn resampled(&self, py: Python<'_>, spacing: f64) -> Outcome<Self> {
        Self::made(py, || self.0.resampled(spacing))
    }

    /// The track without noise much shorter than `radius` metres.
    fn smoothed(&self, py: Python<'_>, radius: f64) -> Outcome<Self> {
        Self::made(py, || self.0.smoothed(radius))
    }

    /// The track with one more branch. `fork` and `join` are a route and an `s`: by default, the nearest.
    #[pyo3(signature = (road, *, fork=None, join=None))]
    fn with_branch(
        &self,
        road: &Object<'_>,
        fork: Option<(usize, f64)>,
        join: Option<(usize, f64)>,
    ) -> Outcome<Self> {
        let branch = Road::new(road, self.0.axes().is_y_up())?.into_branch();
        let branch = with(branch, fork, |branch, (route, s)| branch.fork(route, s));
        Self::made(road.py(), || {
            self.0.with_branch(with(branch, join, |branch, (route, s)| branch.join(route, s)))
        })
    }

    /// The track with one more gap: a range of `s` that has coordinates but no surface.
    #[pyo3(signature = (from_s, to_s, *, route=0))]
    fn with_gap(&self, py: Python<'_>, from_s: f64, to_s: f64, route: usize) -> Outcome<Self> {
        Self::made(py, || self.0.with_gap(route, from_s, to_s))
    }

    /// Metres along the main road: one lap of a circuit.
    #[getter]
    fn length(&self) -> f64 {
        self.0.length()
    }

    /// Whether it is a circuit.
    #[getter]
    fn closed(&self) -> bool {
        self.0.is_closed()
    }

    /// The axes of the track, of positions on it, and of every result.
    #[getter]
    fn axes(&self) -> &'static str {
        self.0.axes().name()
    }

    /// The latitude and longitude of the world's origin, if they are known.
    #[getter]
    fn origin(&self) -> Option<(f64, f64)> {
        self.0.geo_origin().map(|origin| (origin.latitude(), origin.longitude()))
    }

    /// The number of segments, over all routes.
    #[getter]
    fn segments(&self) -> usize {
        self.0.segments()
    }

    /// The main road, then the branches by number.
    #[getter]
    fn routes<'py>(&self, py: Python<'py>) -> Outcome<Vec<Object<'py>>> {
        roads::routes(py, &self.0)
    }

    /// What was repaired, or found suspicious.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> Outcome<Vec<Object<'py>>> {
        roads::warnings(py, &self.0)
    }

    fn __repr__(&self) -> String {
        format!(
            "<Track: {}, {:.1} m, {} segments>",
            if self.closed() { "closed" } else { "open" },
            self.length(),
            self.segments()
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        Ok((PyType::new::<Self>(py).getattr("from_bytes")?, (self.to_bytes(py)?,)).into_pyobject(py)?)
    }
}

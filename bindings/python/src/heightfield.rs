//! The surfaces of large bodies.

use pyo3::prelude::*;
use pyo3::types::PyType;
use trackspace::{Ground, HeightfieldError};
use trackspace_spatial::internal::HeightfieldNodes;

use crate::arrays::{column, columns, numbers, rows};
use crate::contacts::with_boxes;
use crate::engine::Engine;
use crate::failure::{Outcome, bad_value};
use crate::interrupt::interruptible;
use crate::pose::Pose;
use crate::records::{Object, Recipe};
use crate::vectors::VectorArray;

/// The cells in a map of radii. More is a mistake, and running out of memory would end the interpreter.
const MOST_MAP_CELLS: usize = 1 << 30;

/// The surface of a body that is star-shaped about its origin, as a radius for each direction.
///
/// It is a cube map with `resolution` cells along each side. `radius` is a function from unit directions of
/// shape (n, 3) to their n radii. The queries take the body's pose, which by default is the world's.
#[pyclass(frozen, module = "trackspace")]
pub struct Heightfield {
    inner: trackspace::Heightfield,
    engine: Engine,
}

impl Heightfield {
    fn made(
        py: Python<'_>,
        engine: Option<Engine>,
        make: impl FnOnce() -> Result<trackspace::Heightfield, HeightfieldError> + Send + 'static,
    ) -> Outcome<Self> {
        let engine = engine.unwrap_or_default();
        Ok(Self { inner: interruptible(py, make)??.with_engine(engine.inner.clone()), engine })
    }
}

fn grounds_record<'py>(py: Python<'py>, grounds: &[Ground]) -> Outcome<Object<'py>> {
    columns!(py, Ground; grounds => altitude, clearance, normal, hit)
}

fn or_world(pose: Option<&Pose>) -> trackspace::Pose {
    pose.map(|pose| pose.inner).unwrap_or_default()
}

#[pymethods]
impl Heightfield {
    #[new]
    #[pyo3(signature = (radius, resolution, *, engine=None))]
    fn new(radius: &Object<'_>, resolution: usize, engine: Option<Engine>) -> Outcome<Self> {
        let (py, mut radii) = (radius.py(), Ok(Vec::new()));
        // The caller's function must run on the caller's thread, so a first attempt only asks for the radii.
        _ = trackspace::Heightfield::from_nodes(resolution, |directions| {
            let count = directions.len();
            let given = radius.call1((column(py, directions),)).map_err(Into::into);
            radii = given.and_then(|given| numbers(&given, "the radii", Some(count)));
            Vec::new()
        });
        let radii = radii?;
        Self::made(py, engine, move || trackspace::Heightfield::from_nodes(resolution, |_| radii))
    }

    /// From a closed mesh, whose triangles are rows of three indices into the vertices.
    #[staticmethod]
    #[pyo3(signature = (vertices, triangles, resolution, *, engine=None))]
    fn from_mesh(
        vertices: &Object<'_>,
        triangles: &Object<'_>,
        resolution: usize,
        engine: Option<Engine>,
    ) -> Outcome<Self> {
        let (points, triangles) = (rows(vertices, "vertices", None)?, rows(triangles, "triangles", None)?);
        Self::made(vertices.py(), engine, move || {
            trackspace::Heightfield::from_mesh(&points, &triangles, resolution)
        })
    }

    /// From points on the surface, in any order.
    #[staticmethod]
    #[pyo3(signature = (points, resolution, *, engine=None))]
    fn from_points(points: &Object<'_>, resolution: usize, engine: Option<Engine>) -> Outcome<Self> {
        let cloud = rows(points, "points", None)?;
        Self::made(points.py(), engine, move || trackspace::Heightfield::from_points(&cloud, resolution))
    }

    /// A seeded, lumpy body whose radius strays from the mean by at most the share `roughness`.
    #[staticmethod]
    #[pyo3(signature = (radius, roughness, resolution, *, seed=0, engine=None))]
    fn asteroid(
        py: Python<'_>,
        radius: f64,
        roughness: f64,
        resolution: usize,
        seed: u64,
        engine: Option<Engine>,
    ) -> Outcome<Self> {
        Self::made(py, engine, move || trackspace::Heightfield::asteroid(radius, roughness, seed, resolution))
    }

    /// The radius in each local direction.
    fn radius<'py>(&self, directions: &Object<'py>) -> Outcome<Object<'py>> {
        Ok(column(
            directions.py(),
            rows(directions, "directions", None)?.into_iter().map(|along| self.inner.radius(along)),
        ))
    }

    /// A map of the radii: from the +z pole down, and from longitude -180 to 180 degrees with 0 along +x.
    fn to_latitude_longitude<'py>(
        &self,
        py: Python<'py>,
        rows: usize,
        columns: usize,
    ) -> Outcome<Object<'py>> {
        if rows.max(1).saturating_mul(columns.max(1)) > MOST_MAP_CELLS {
            return Err(bad_value(format!("a map may have at most {MOST_MAP_CELLS} cells")));
        }
        let radii = py.detach(|| self.inner.to_latitude_longitude(rows, columns));
        Ok(column(py, radii).call_method1("reshape", (rows, columns))?)
    }

    /// The ground under world points, or with `radii` under spheres.
    #[pyo3(signature = (points, *, radii=None, pose=None))]
    fn under_points<'py>(
        &self,
        points: &Object<'py>,
        radii: Option<&Object<'py>>,
        pose: Option<&Pose>,
    ) -> Outcome<Object<'py>> {
        let (py, array, mut grounds) = (points.py(), VectorArray::new(points, "points")?, Vec::new());
        let (points, pose) = (array.vectors()?, or_world(pose));
        match radii.map(|radii| numbers(radii, "radii", Some(points.len()))).transpose()? {
            Some(radii) => py.detach(|| self.inner.under_spheres(&pose, points, &radii, &mut grounds))?,
            None => py.detach(|| self.inner.under_points(&pose, points, &mut grounds)),
        }
        grounds_record(py, &grounds)
    }

    /// The ground under the lowest corner of each box.
    #[pyo3(signature = (boxes, *, pose=None))]
    fn under_boxes<'py>(&self, boxes: &Object<'py>, pose: Option<&Pose>) -> Outcome<Object<'py>> {
        let mut grounds = Vec::new();
        with_boxes(boxes, None, |boxes| {
            self.inner.under_boxes(&or_world(pose), boxes, &mut grounds);
            Ok(())
        })?;
        grounds_record(boxes.py(), &grounds)
    }

    #[classmethod]
    fn _from_radii(
        _class: &Bound<'_, PyType>,
        radii: &Object<'_>,
        resolution: usize,
        engine: Engine,
    ) -> Outcome<Self> {
        let saved = numbers(radii, "the saved radii", None)?;
        Self::made(radii.py(), Some(engine), move || {
            trackspace::Heightfield::from_nodes(resolution, |_| saved)
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        let (resolution, radii) = self.inner.radii();
        let arguments = (column(py, radii.iter().copied()), resolution, self.engine.clone());
        Ok((PyType::new::<Self>(py).getattr("_from_radii")?, arguments).into_pyobject(py)?)
    }
}

//! Moving frames.

use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};
use trackspace::{CallError, Engine, Vectors};

use crate::arrays::column;
use crate::failure::Outcome;
use crate::records::Object;
use crate::vectors::VectorArray;

/// Where a body is and how it is turned: world = position + rotation * local.
///
/// The rotation is a quaternion (x, y, z, w). The transforms take and give arrays of shape (n, 3); a missing
/// third column counts as zeros.
#[pyclass(frozen, module = "trackspace")]
pub struct Pose {
    pub inner: trackspace::Pose,
    /// What made it, for pickles: normalising a rotation again could change its last bits.
    call: Py<PyTuple>,
}

impl Pose {
    fn made<'py>(
        inner: trackspace::Pose,
        maker: Object<'py>,
        arguments: impl IntoPyObject<'py>,
    ) -> Outcome<Self> {
        let py = maker.py();
        Ok(Self { inner, call: (maker, arguments).into_pyobject(py)?.unbind() })
    }
}

impl VectorArray<'_> {
    /// As seen from the pose on which a track is mounted, if it is.
    pub fn local_to<'a>(&'a self, pose: Option<&'a Pose>) -> Result<Vectors<'a>, CallError> {
        pose.map_or(self.vectors(), |pose| self.vectors()?.local_to(&pose.inner))
    }
}

fn transformed<'py>(
    vectors: &Object<'py>,
    name: &str,
    transform: impl FnOnce(&Engine, Vectors<'_>, &mut Vec<[f64; 3]>) -> Result<(), CallError> + Send,
) -> Outcome<Object<'py>> {
    let (py, array, mut out) = (vectors.py(), VectorArray::new(vectors, name)?, Vec::new());
    let vectors = array.vectors()?;
    py.detach(|| transform(&Engine::new(), vectors, &mut out))?;
    Ok(column(py, out))
}

#[allow(clippy::unit_arg, reason = "the transforms that cannot fail share a helper with those that can")]
#[pymethods]
impl Pose {
    #[new]
    #[pyo3(signature = (position=[0.0; 3], rotation=[0.0, 0.0, 0.0, 1.0]))]
    fn new(py: Python<'_>, position: [f64; 3], rotation: [f64; 4]) -> Outcome<Self> {
        Self::made(
            trackspace::Pose::new(position, rotation)?,
            PyType::new::<Self>(py).into_any(),
            (position, rotation),
        )
    }

    /// Turned about an axis by some radians; about z, a positive angle takes x toward y.
    #[classmethod]
    fn from_axis_angle(
        class: &Bound<'_, PyType>,
        position: [f64; 3],
        axis: [f64; 3],
        angle: f64,
    ) -> Outcome<Self> {
        let pose = trackspace::Pose::from_axis_angle(position, axis, angle)?;
        Self::made(pose, class.getattr("from_axis_angle")?, (position, axis, angle))
    }

    /// With its x axis along one direction, and its z axis as near as can be to another.
    #[classmethod]
    fn from_x_and_z(
        class: &Bound<'_, PyType>,
        position: [f64; 3],
        x: [f64; 3],
        z: [f64; 3],
    ) -> Outcome<Self> {
        Self::made(
            trackspace::Pose::from_x_and_z(position, x, z)?,
            class.getattr("from_x_and_z")?,
            (position, x, z),
        )
    }

    /// The pose with a world velocity and an angular velocity, which the transforms of velocities use.
    fn moving(this: &Bound<'_, Self>, velocity: [f64; 3], spin: [f64; 3]) -> Outcome<Self> {
        Self::made(this.get().inner.moving(velocity, spin)?, this.getattr("moving")?, (velocity, spin))
    }

    /// The world position of the frame's origin.
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, self.inner.position())
    }

    /// The unit quaternion (x, y, z, w).
    #[getter]
    fn rotation<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, self.inner.rotation())
    }

    /// Local points in the world.
    fn points_to_world<'py>(&self, points: &Object<'py>) -> Outcome<Object<'py>> {
        transformed(points, "points", |engine, points, out| {
            Ok(self.inner.points_to_world(engine, points, out))
        })
    }

    /// World points in the frame.
    fn points_to_local<'py>(&self, points: &Object<'py>) -> Outcome<Object<'py>> {
        transformed(points, "points", |engine, points, out| {
            Ok(self.inner.points_to_local(engine, points, out))
        })
    }

    /// Local directions in the world.
    fn directions_to_world<'py>(&self, directions: &Object<'py>) -> Outcome<Object<'py>> {
        transformed(directions, "directions", |engine, all, out| {
            Ok(self.inner.directions_to_world(engine, all, out))
        })
    }

    /// World directions in the frame.
    fn directions_to_local<'py>(&self, directions: &Object<'py>) -> Outcome<Object<'py>> {
        transformed(directions, "directions", |engine, all, out| {
            Ok(self.inner.directions_to_local(engine, all, out))
        })
    }

    /// The world velocities of things that have these local points and velocities.
    fn velocities_to_world<'py>(
        &self,
        points: &Object<'py>,
        velocities: &Object<'py>,
    ) -> Outcome<Object<'py>> {
        let array = VectorArray::new(points, "points")?;
        let points = array.vectors()?;
        transformed(velocities, "velocities", |engine, all, out| {
            self.inner.velocities_to_world(engine, points, all, out)
        })
    }

    /// The velocities, as seen in the frame, of things that have these world points and velocities.
    fn velocities_to_local<'py>(
        &self,
        points: &Object<'py>,
        velocities: &Object<'py>,
    ) -> Outcome<Object<'py>> {
        let array = VectorArray::new(points, "points")?;
        let points = array.vectors()?;
        transformed(velocities, "velocities", |engine, all, out| {
            self.inner.velocities_to_local(engine, points, all, out)
        })
    }

    fn __reduce__(&self) -> &Py<PyTuple> {
        &self.call
    }
}

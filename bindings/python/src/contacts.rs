//! What touches what.

use numpy::PyReadonlyArrayDyn;
use pyo3::prelude::*;
use pyo3::types::PyType;
use trackspace::{Boxes, CallError, Contact, EdgeContact};

use crate::arrays::{borrowed, column, columns};
use crate::failure::Outcome;
use crate::pose::Pose;
use crate::race::Race;
use crate::records::{Object, expect};
use crate::tracker::Tracker;
use crate::vectors::VectorArray;

/// The arrays of a `Boxes` dataclass.
pub struct BoxArrays<'py> {
    centres: VectorArray<'py>,
    rotations: PyReadonlyArrayDyn<'py, f32>,
    half_sizes: PyReadonlyArrayDyn<'py, f32>,
}

impl<'py> BoxArrays<'py> {
    pub fn new(boxes: &Object<'py>) -> Outcome<Self> {
        expect(boxes, &["Boxes"])?;
        let centres = VectorArray::new(&boxes.getattr("centres")?, "centres")?;
        let count = centres.vectors()?.len();
        let table =
            |name: &str, width: usize| borrowed(&boxes.getattr(name)?, name, Some(width), Some(count));
        Ok(Self { rotations: table("rotations", 4)?, half_sizes: table("half_sizes", 3)?, centres })
    }

    pub fn boxes<'a>(&'a self, pose: Option<&'a Pose>) -> Outcome<Boxes<'a>> {
        let (rotations, half_sizes) = (self.rotations.as_slice()?, self.half_sizes.as_slice()?);
        Ok(Boxes::new(self.centres.local_to(pose)?, rotations.as_chunks().0, half_sizes.as_chunks().0)?)
    }
}

/// Runs a query on a `Boxes` dataclass, without the GIL.
pub fn with_boxes<T: Send>(
    boxes: &Object<'_>,
    pose: Option<&Pose>,
    query: impl FnOnce(&Boxes<'_>) -> Result<T, CallError> + Send,
) -> Outcome<T> {
    let arrays = BoxArrays::new(boxes)?;
    let borrowed = arrays.boxes(pose)?;
    Ok(boxes.py().detach(|| query(&borrowed))?)
}

pub fn edge_contacts<'py>(py: Python<'py>, found: &[EdgeContact]) -> Outcome<Object<'py>> {
    columns!(py, EdgeContacts; found => row, is_left, normal, depth, point)
}

pub fn car_contacts<'py>(py: Python<'py>, found: &[Contact]) -> Outcome<Object<'py>> {
    columns!(py, CarContacts; found => normal, depth; rows = column(py, found.iter().map(|pair| pair.rows.map(usize::cast_signed))))
}

pub fn with_tracker<T>(
    cars: &Object<'_>,
    query: impl FnOnce(&trackspace::Tracker) -> Outcome<T>,
) -> Outcome<T> {
    expect(cars, &["Tracker", "Race"])?;
    match cars.cast::<Race>() {
        Ok(race) => query(race.try_borrow()?.inner.tracker()),
        Err(_) => query(&cars.cast::<Tracker>().map_err(PyErr::from)?.try_borrow()?.inner),
    }
}

/// Finds contacts among the cars of a `Tracker` or a `Race`, given one box per row.
///
/// What it remembers between calls only saves time. With a `pose`, the track is mounted on it.
#[pyclass(module = "trackspace")]
pub struct Contacts(trackspace::Contacts);

#[pymethods]
impl Contacts {
    #[new]
    fn new() -> Self {
        Self(trackspace::Contacts::new())
    }

    /// Every pair of cars of one group whose boxes overlap, once, in order of their keys.
    #[pyo3(signature = (cars, boxes, *, pose=None))]
    fn between_cars<'py>(
        &mut self,
        cars: &Object<'py>,
        boxes: &Object<'py>,
        pose: Option<&Pose>,
    ) -> Outcome<Object<'py>> {
        let (py, finder) = (cars.py(), &mut self.0);
        let found = with_tracker(cars, |tracker| {
            with_boxes(boxes, pose, move |boxes| finder.between_cars(tracker, boxes))
        })?;
        car_contacts(py, found)
    }

    /// Every box that touches a wall or lies beyond one. The cars must have this tick's positions.
    #[pyo3(signature = (cars, boxes, *, pose=None))]
    fn with_edges<'py>(
        &mut self,
        cars: &Object<'py>,
        boxes: &Object<'py>,
        pose: Option<&Pose>,
    ) -> Outcome<Object<'py>> {
        let finder = &mut self.0;
        let found = with_tracker(cars, |tracker| {
            with_boxes(boxes, pose, move |boxes| finder.with_edges(tracker, boxes))
        })?;
        edge_contacts(cars.py(), found)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Bound<'py, pyo3::types::PyTuple>) {
        (PyType::new::<Self>(py), pyo3::types::PyTuple::empty(py))
    }
}

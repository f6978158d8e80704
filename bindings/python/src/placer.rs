//! From track coordinates to the world.

use numpy::PyReadonlyArrayDyn;
use pyo3::prelude::*;
use trackspace::{CallError, Coordinates};

use crate::arrays::{borrowed, column};
use crate::engine::Engine;
use crate::failure::{Outcome, bad_value};
use crate::records::{Object, expect, given, is_a, with};
use crate::road_answers;
use crate::track::Track;

/// Answers questions about batches of track coordinates: `at` is a tracker's `Fixes`, or your own `Coordinates`.
#[pyclass(frozen, module = "trackspace")]
pub struct Placer {
    inner: trackspace::Placer,
    made_from: (Track, Engine),
}

fn attribute<'py, T: numpy::Element>(
    at: &Object<'py>,
    name: &str,
    count: usize,
) -> Outcome<Option<PyReadonlyArrayDyn<'py, T>>> {
    given(at, name)?.map(|value| borrowed(&value, name, None, Some(count))).transpose()
}

fn slice<'a, T: numpy::Element>(array: &'a Option<PyReadonlyArrayDyn<'_, T>>) -> Outcome<Option<&'a [T]>> {
    Ok(array.as_ref().map(PyReadonlyArrayDyn::as_slice).transpose()?)
}

/// Runs a query without the GIL.
fn ask<T: Send>(
    at: &Object<'_>,
    query: impl FnOnce(Coordinates<'_>, &mut Vec<T>) -> Result<(), CallError> + Send,
) -> Outcome<Vec<T>> {
    expect(at, &["Fixes", "Coordinates"])?;
    let s = borrowed::<f64>(&at.getattr("s")?, "s", None, None)?;
    let s = s.as_slice()?;
    let (v, height) = (attribute::<f32>(at, "v", s.len())?, attribute::<f32>(at, "height", s.len())?);
    let offset = if is_a(at, "Fixes")? { None } else { attribute::<f32>(at, "offset", s.len())? };
    let route = attribute::<u16>(at, "route", s.len())?;
    if v.is_some() && offset.is_some() {
        return Err(bad_value("give v or offset, but not both"));
    }
    let coordinates =
        with(with(Coordinates::new(s), slice(&v)?, Coordinates::v), slice(&offset)?, Coordinates::offset);
    let coordinates =
        with(with(coordinates, slice(&height)?, Coordinates::height), slice(&route)?, Coordinates::route);
    road_answers::answers(at.py(), |answers| query(coordinates, answers))
}

#[pymethods]
impl Placer {
    #[new]
    #[pyo3(signature = (track, engine=None))]
    fn new(track: Track, engine: Option<Engine>) -> Self {
        let engine = engine.unwrap_or_default();
        Self {
            inner: trackspace::Placer::new(&track.0).with_engine(engine.inner.clone()),
            made_from: (track, engine),
        }
    }

    /// The world position of each row, with the shape (n, 3).
    fn place<'py>(&self, at: &Object<'py>) -> Outcome<Object<'py>> {
        Ok(column(at.py(), ask(at, |at, positions| self.inner.place(at, positions))?))
    }

    /// The world position of each row, with the road's frame, widths and curvature there.
    fn frames<'py>(&self, at: &Object<'py>) -> Outcome<Object<'py>> {
        road_answers::frames(at.py(), &ask(at, |at, frames| self.inner.frames(at, frames))?)
    }

    /// Each row's world velocity and heading, in the road's frame.
    fn motion<'py>(
        &self,
        at: &Object<'py>,
        velocities: &Object<'py>,
        headings: &Object<'py>,
    ) -> Outcome<Object<'py>> {
        road_answers::motion(velocities, headings, |velocities, headings| {
            ask(at, |at, motions| self.inner.motion(at, velocities, headings, motions))
        })
    }

    /// The road at some distances ahead of each car, in the frame of its heading and its up vector.
    ///
    /// Without `ups` the cars have the road's. Negative distances look behind.
    #[pyo3(signature = (at, headings, distances, *, ups=None))]
    fn look_ahead<'py>(
        &self,
        at: &Object<'py>,
        headings: &Object<'py>,
        distances: &Object<'py>,
        ups: Option<&Object<'py>>,
    ) -> Outcome<Object<'py>> {
        road_answers::look_ahead(headings, distances, ups, |headings, ups, distances| {
            ask(at, |at, samples| self.inner.look_ahead(at, headings, ups, distances, samples))
        })
    }

    fn __getnewargs__(&self) -> (Track, Engine) {
        self.made_from.clone()
    }
}

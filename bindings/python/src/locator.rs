//! Positions that have no history.

use pyo3::prelude::*;
use pyo3::types::PyType;
use trackspace::HeightBand;

use crate::arrays::{hints, numbers};
use crate::engine::Engine;
use crate::failure::{Outcome, bad_value};
use crate::fixes::{Batch, deliver, gather};
use crate::pose::Pose;
use crate::records::{Object, Recipe, keywords, partial};
use crate::track::Track;
use crate::vectors::VectorArray;

/// Resolves independent positions. Each gets the stretch that it is on, or else the nearest.
///
/// `height_band` holds the heights between which a position is on the road.
#[pyclass(module = "trackspace")]
pub struct Locator {
    inner: trackspace::Locator,
    track: Track,
    band: HeightBand,
    engine: Engine,
}

#[pymethods]
impl Locator {
    #[new]
    #[pyo3(signature = (track, *, height_band=None, engine=None))]
    fn new(
        py: Python<'_>,
        track: Track,
        height_band: Option<[f64; 2]>,
        engine: Option<Engine>,
    ) -> Outcome<Self> {
        let band = height_band.map(|[low, high]| HeightBand::new(low, high)).transpose()?.unwrap_or_default();
        let (locator, engine) =
            (py.detach(|| trackspace::Locator::new(&track.0)), engine.unwrap_or_default());
        Ok(Self { inner: locator.with_band(band).with_engine(engine.inner.clone()), track, band, engine })
    }

    /// The `Fixes` of positions of shape (n, 3) or (n, 2). A `Hint` chooses where several stretches meet.
    #[pyo3(signature = (positions, *, hint=None, pose=None, out=None))]
    fn locate<'py>(
        &mut self,
        positions: &Object<'py>,
        hint: Option<&Object<'py>>,
        pose: Option<&Pose>,
        out: Option<&Object<'py>>,
    ) -> Outcome<Object<'py>> {
        let (array, locator) = (VectorArray::new(positions, "positions")?, &mut self.inner);
        let vectors = array.local_to(pose)?;
        let hints = hint.map(|hint| hints(Some(hint), vectors.len())).transpose()?;
        let batch =
            Batch { rows: vectors.len(), length: self.track.0.length(), engine: self.engine.inner.clone() };
        deliver(positions.py(), batch, out, move || match hints {
            Some(hints) => locator.locate_with_hints(vectors, &hints),
            None => Ok(locator.locate(vectors)),
        })
    }

    /// A fix for every stretch on which one position is on the road; with two components, above or below it.
    fn stretches<'py>(&self, position: &Object<'py>) -> Outcome<Object<'py>> {
        let fixes = match numbers(position, "position", None)?[..] {
            [x, y, z] => self.inner.stretches([x, y, z]),
            [first, second] => self.inner.stretches_in_plan([first, second]),
            ref other => {
                return Err(bad_value(format!("position must have 2 or 3 components, not {}", other.len())));
            }
        };
        gather(position.py(), &self.track.0, &fixes)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        let options =
            keywords!(py; height_band = (self.band.low(), self.band.high()), engine = self.engine.clone());
        Ok((partial(PyType::new::<Self>(py).into_any(), options)?, (self.track.clone(),))
            .into_pyobject(py)?)
    }
}

//! Rays against the road and its walls.

use pyo3::prelude::*;
use pyo3::types::PyType;
use trackspace::{CallError, HeightBand, RayHit, Vectors};

use crate::arrays::{columns, helper};
use crate::engine::Engine;
use crate::failure::Outcome;
use crate::pose::Pose;
use crate::records::{Object, Recipe, keywords, partial};
use crate::road_answers::answers;
use crate::track::Track;
use crate::vectors::VectorArray;

/// `cast` gets the origins and the directions, and runs without the GIL.
pub fn ray_hits<'py>(
    origins: &Object<'py>,
    directions: &Object<'py>,
    pose: Option<&Pose>,
    cast: impl FnOnce(Vectors<'_>, Vectors<'_>, &mut Vec<RayHit>) -> Result<(), CallError> + Send,
) -> Outcome<Object<'py>> {
    let py = origins.py();
    let directions = helper(py, "one_or_many")?.call1((directions,))?;
    let (origins, directions) =
        (VectorArray::new(origins, "origins")?, VectorArray::new(&directions, "directions")?);
    let (origins, directions) = (origins.local_to(pose)?, directions.vectors()?);
    let hits = answers(py, |hits| cast(origins, directions, hits))?;
    columns!(py, RayHits; hits => distance, normal, s, v, height, route, is_wall)
}

/// Casts rays from anywhere against the road's true surface.
///
/// With `walls`, the walls stop rays too. They stand on the track's outline, between the heights of `height_band`.
#[pyclass(frozen, module = "trackspace")]
pub struct Raycaster {
    inner: trackspace::Raycaster,
    made_from: (Track, bool, Option<[f64; 2]>, Engine),
}

#[pymethods]
impl Raycaster {
    #[new]
    #[pyo3(signature = (track, *, walls=false, height_band=None, engine=None))]
    fn new(
        py: Python<'_>,
        track: Track,
        walls: bool,
        height_band: Option<[f64; 2]>,
        engine: Option<Engine>,
    ) -> Outcome<Self> {
        let band = height_band.map(|[low, high]| HeightBand::new(low, high)).transpose()?.unwrap_or_default();
        let engine = engine.unwrap_or_default();
        let inner = py.detach(|| {
            let caster = trackspace::Raycaster::new(&track.0).with_engine(engine.inner.clone());
            if walls { caster.with_walls(band) } else { caster }
        });
        Ok(Self { inner, made_from: (track, walls, height_band, engine) })
    }

    /// Each ray's first hit within `max_distance` metres. There is one direction per origin, or one for all.
    ///
    /// List the rays of one car together: they then share one search.
    #[pyo3(signature = (origins, directions, max_distance=f64::INFINITY, *, pose=None))]
    fn cast<'py>(
        &self,
        origins: &Object<'py>,
        directions: &Object<'py>,
        max_distance: f64,
        pose: Option<&Pose>,
    ) -> Outcome<Object<'py>> {
        ray_hits(origins, directions, pose, |origins, directions, hits| {
            self.inner.cast(origins, directions, max_distance, hits)
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        let (track, walls, height_band, engine) = self.made_from.clone();
        let options = keywords!(py; walls = walls, height_band = height_band, engine = engine);
        Ok((partial(PyType::new::<Self>(py).into_any(), options)?, (track,)).into_pyobject(py)?)
    }
}

//! Frenet states, for planners.

use pyo3::prelude::*;
use trackspace::{Axes, FrenetState, PathState};

use crate::arrays::{column, helper, numbers, rows};
use crate::failure::Outcome;
use crate::records::{Object, expect, record};
use crate::track::Track;

/// Converts `FrenetStates` on a track's main road to `PathStates` and back. Arrays may have any leading shape, and are
/// broadcast against each other.
///
/// Headings and curvatures come from the road's own, which are smooth. Positions lie on its straight segments. So to get a
/// path's curvature from the differences of its positions, build the track with a `spline`.
#[pyclass(module = "trackspace")]
pub struct Frenet {
    inner: trackspace::Frenet,
    track: Track,
}

/// The leading shape that some arrays share, and each of them as a table. `widths` are their last axes, or 0 for none.
fn flattened<'py, const N: usize>(
    arrays: [(Object<'py>, &str, usize); N],
) -> Outcome<(Object<'py>, [Object<'py>; N])> {
    Ok(helper(arrays[0].0.py(), "flattened")?.call1((arrays,))?.extract()?)
}

fn shaped<'py>(array: Object<'py>, shape: &Object<'py>) -> PyResult<Object<'py>> {
    helper(array.py(), "shaped")?.call1((array, shape))
}

#[pymethods]
impl Frenet {
    #[new]
    fn new(track: Track) -> Self {
        Self { inner: trackspace::Frenet::new(&track.0), track }
    }

    /// A state at rest gets the road's heading, and the curvature of its own lane.
    fn to_world<'py>(&self, states: &Object<'py>) -> Outcome<Object<'py>> {
        expect(states, &["FrenetStates"])?;
        let (py, mut path) = (states.py(), Vec::new());
        let (shape, [s, d]) = flattened([(states.getattr("s")?, "s", 3), (states.getattr("d")?, "d", 3)])?;
        let states: Vec<_> = rows(&s, "s", None)?
            .into_iter()
            .zip(rows(&d, "d", None)?)
            .map(|(s, d)| FrenetState { s, d })
            .collect();
        py.detach(|| self.inner.to_world(&states, &mut path));
        let part = |of: fn(&PathState) -> f64| shaped(column(py, path.iter().map(of)), &shape);
        record!(py, PathStates; position = shaped(column(py, path.iter().map(|point| point.position)), &shape)?,
            heading = part(|point| point.heading)?, curvature = part(|point| point.curvature)?,
            speed = part(|point| point.speed)?, acceleration = part(|point| point.acceleration)?)
    }

    /// Where the road passes a point twice, the heading decides; or `near` does, which is an `s` for each point. On a circuit the
    /// result is then on the same lap as that.
    #[pyo3(signature = (path, *, near=None))]
    #[allow(clippy::wrong_self_convention, reason = "the pair of `to_world`")]
    fn from_world<'py>(&mut self, path: &Object<'py>, near: Option<Object<'py>>) -> Outcome<Object<'py>> {
        expect(path, &["PathStates"])?;
        let (py, is_near, mut states) = (path.py(), near.is_some(), Vec::new());
        let part = |name: &'static str| path.getattr(name).map(|value| (value, name, 0));
        let position = helper(py, "any_solid")?
            .call1((path.getattr("position")?, matches!(self.track.0.axes(), Axes::YUp | Axes::YUpLeft)))?;
        let near = near.map_or_else(|| path.getattr("speed"), Ok)?;
        let (shape, [position, rest @ ..]) = flattened([
            (position, "position", 3),
            part("heading")?,
            part("curvature")?,
            part("speed")?,
            part("acceleration")?,
            (near, "near", 0),
        ])?;
        let rest =
            rest.iter().map(|array| numbers(array, "path", None)).collect::<Outcome<Vec<Vec<f64>>>>()?;
        let point = |(index, position): (usize, [f64; 3])| {
            let [heading, curvature, speed, acceleration] = std::array::from_fn(|part| rest[part][index]);
            PathState { position, heading, curvature, speed, acceleration }
        };
        let path: Vec<_> = rows(&position, "position", None)?.into_iter().enumerate().map(point).collect();
        py.detach(|| self.inner.from_world(&path, is_near.then_some(&rest[4]), &mut states))?;
        let part = |of: fn(&FrenetState) -> [f64; 3]| shaped(column(py, states.iter().map(of)), &shape);
        record!(py, FrenetStates; s = part(|state| state.s)?, d = part(|state| state.d)?)
    }

    fn __getnewargs__(&self) -> (Track,) {
        (self.track.clone(),)
    }
}

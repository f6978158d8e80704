//! A placer's answers as dataclasses.

use pyo3::prelude::*;
use trackspace::{CallError, LookAhead, Motion, RoadFrame, Vectors};

use crate::arrays::{columns, large_column, numbers};
use crate::failure::Outcome;
use crate::records::{Object, record};
use crate::vectors::VectorArray;

/// Runs a query without the GIL.
pub fn answers<T: Send>(
    py: Python<'_>,
    query: impl FnOnce(&mut Vec<T>) -> Result<(), CallError> + Send,
) -> Outcome<Vec<T>> {
    let mut answers = Vec::new();
    py.detach(|| query(&mut answers))?;
    Ok(answers)
}

pub fn frames<'py>(py: Python<'py>, frames: &[RoadFrame]) -> Outcome<Object<'py>> {
    columns!(py, RoadFrames; frames => position, forward, right, up, width_left, width_right, curvature)
}

/// `ask` gets the velocities and the headings.
pub fn motion<'py>(
    velocities: &Object<'py>,
    headings: &Object<'py>,
    ask: impl FnOnce(Vectors<'_>, Vectors<'_>) -> Outcome<Vec<Motion>>,
) -> Outcome<Object<'py>> {
    let py = headings.py();
    let (velocities, headings) =
        (VectorArray::new(velocities, "velocities")?, VectorArray::new(headings, "headings")?);
    let motions = ask(velocities.vectors()?, headings.vectors()?)?;
    columns!(py, Motion; motions => along, across, vertical, progress_rate, heading_error)
}

/// `ask` gets the headings, the up vectors and the distances.
pub fn look_ahead<'py>(
    headings: &Object<'py>,
    distances: &Object<'py>,
    ups: Option<&Object<'py>>,
    ask: impl FnOnce(Vectors<'_>, Option<Vectors<'_>>, &[f64]) -> Outcome<Vec<LookAhead>>,
) -> Outcome<Object<'py>> {
    let (py, distances) = (headings.py(), numbers(distances, "distances", None)?);
    let (headings, ups) =
        (VectorArray::new(headings, "headings")?, ups.map(|ups| VectorArray::new(ups, "ups")).transpose()?);
    let (headings, ups) = (headings.vectors()?, ups.as_ref().map(VectorArray::vectors).transpose()?);
    let samples = ask(headings, ups, &distances)?;
    let (cars, each) = (headings.len(), distances.len());
    let points = |point: fn(&LookAhead) -> [f32; 3]| -> Outcome<Object<'py>> {
        Ok(large_column(py, samples.iter().map(point))?.call_method1("reshape", (cars, each, 3))?)
    };
    record!(py, LookAhead;
        centre = points(|sample| sample.centre)?,
        left_edge = points(|sample| sample.left_edge)?,
        right_edge = points(|sample| sample.right_edge)?,
        curvature = large_column(py, samples.iter().map(|sample| sample.curvature))?.call_method1("reshape", (cars, each))?,
    )
}

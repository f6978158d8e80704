//! Pictures of tracks.

use pyo3::prelude::*;
use trackspace::formats::Plot;

use crate::failure::Outcome;
use crate::lines::RacingLine;
use crate::logs::Samples;
use crate::records::{Object, with};
use crate::track::Track;

/// A map of a track as an SVG document, optionally with a racing line, the cars of a `Log` and the walls.
#[pyfunction]
#[pyo3(signature = (track, *, title=None, line=None, log=None, outline=false))]
pub fn plot(
    py: Python<'_>,
    track: &Track,
    title: Option<String>,
    line: Option<&RacingLine>,
    log: Option<&Object<'_>>,
    outline: bool,
) -> Outcome<String> {
    let mut plot = with(
        with(Plot::new(&track.0).outline(outline), title, Plot::title),
        line.map(|line| &line.inner),
        Plot::racing_line,
    );
    if let Some(log) = log {
        Samples::new(log)?.draw(&mut plot, track.0.axes());
        plot = plot.joined(log.getattr("has_history")?.is_truthy()?);
    }
    Ok(py.detach(|| plot.to_svg()))
}

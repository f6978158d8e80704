//! Track files and pictures.

use std::path::Path;

use pyo3::exceptions::{PyOSError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use trackspace::Axes;
use trackspace::formats::{FormatError, Plot, TrackFormat, TrackReader, TrackWriter};

use crate::failure::Outcome;
use crate::lines::RacingLine;
use crate::logs::Samples;
use crate::records::{Object, with};
use crate::track::Track;

/// Raises the OSError that Python programs expect, which a `FormatError` cannot be told from.
pub fn check_exists(py: Python<'_>, path: &Path) -> Outcome {
    py.import("os")?.call_method1("stat", (path.as_os_str(),))?;
    Ok(())
}

pub fn warn(py: Python<'_>, notes: &[impl AsRef<str>]) -> Outcome {
    for note in notes {
        py.import("warnings")?.call_method1("warn", (note.as_ref(),))?;
    }
    Ok(())
}

fn reader(options: Option<&Bound<'_, PyDict>>) -> Outcome<TrackReader> {
    let mut given = options.into_iter().flatten().filter(|(_, value)| !value.is_none());
    given.try_fold(TrackReader::new(), |reader, (name, value)| {
        Ok(match name.extract()? {
            "closed" => reader.closed(value.extract()?),
            "width" => reader.width(value.extract()?),
            "scale" => reader.scale(value.extract()?),
            "axes" => reader.axes(value.extract::<&str>()?.parse()?),
            "spline" => reader.spline(value.extract()?),
            "strict" => reader.strict(value.extract()?),
            other => {
                let message = format!(
                    "unknown option {other:?}; choose from closed, width, scale, axes, spline, strict"
                );
                return Err(PyTypeError::new_err(message).into());
            }
        })
    })
}

pub fn read(
    py: Python<'_>,
    options: Option<&Bound<'_, PyDict>>,
    source: impl FnOnce(&mut TrackReader) -> Result<trackspace::Track, FormatError> + Send,
) -> Outcome<Track> {
    let mut reader = reader(options)?;
    let track = py.detach(|| source(&mut reader))?;
    warn(py, reader.notes())?;
    Ok(Track(track))
}

pub fn save(py: Python<'_>, track: &trackspace::Track, path: &Path, axes: Option<Axes>) -> Outcome {
    let writer = with(TrackWriter::new(TrackFormat::of_path(path)?), axes, TrackWriter::axes);
    py.detach(|| writer.save(track, path)).map_err(|error| PyOSError::new_err(error.to_string()))?;
    let lost: Vec<String> =
        writer.losses(track).iter().map(|loss| format!("{} does not keep {loss}", path.display())).collect();
    warn(py, &lost)
}

pub fn baked(track: &trackspace::Track) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    TrackWriter::new(TrackFormat::Baked).write(track, &mut bytes).map(|()| bytes)
}

/// A map of a track as an SVG document, optionally with a racing line and the cars of a `Log`.
#[pyfunction]
#[pyo3(signature = (track, *, title=None, line=None, log=None))]
pub fn plot(
    py: Python<'_>,
    track: &Track,
    title: Option<String>,
    line: Option<&RacingLine>,
    log: Option<&Object<'_>>,
) -> Outcome<String> {
    let mut plot =
        with(with(Plot::new(&track.0), title, Plot::title), line.map(|line| &line.inner), Plot::racing_line);
    if let Some(log) = log {
        Samples::new(log)?.draw(&mut plot, track.0.axes());
        plot = plot.joined(log.getattr("has_history")?.is_truthy()?);
    }
    Ok(py.detach(|| plot.to_svg()))
}

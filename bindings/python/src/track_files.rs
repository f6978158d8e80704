//! Track files.

use std::path::Path;

use pyo3::exceptions::{PyOSError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use trackspace::Axes;
use trackspace::formats::{FormatError, TrackFormat, TrackReader, TrackWriter};

use crate::failure::Outcome;
use crate::reading::{column_choices, warn};
use crate::records::with;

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
            "from_laps" => reader.from_laps(value.extract()?),
            "columns" => column_choices(&value)?.into_iter().fold(reader, TrackReader::column),
            "object" => reader.object(value.extract::<String>()?),
            "map_start" => reader.map_start(value.extract()?),
            "reverse" => reader.reverse(value.extract()?),
            other => {
                let message = format!(
                    "unknown option {other:?}; choose from closed, width, scale, axes, spline, strict, object, \
                     map_start, reverse, from_laps, columns"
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
) -> Outcome<trackspace::Track> {
    let mut reader = reader(options)?;
    let track = py.detach(|| source(&mut reader))?;
    warn(py, reader.notes())?;
    Ok(track)
}

pub fn save(
    py: Python<'_>,
    track: &trackspace::Track,
    path: &Path,
    axes: Option<Axes>,
    outline: bool,
) -> Outcome {
    let writer = with(TrackWriter::new(TrackFormat::of_path(path)?), axes, TrackWriter::axes);
    let writer = if outline { writer.outline()? } else { writer };
    py.detach(|| writer.save(track, path)).map_err(|error| PyOSError::new_err(error.to_string()))?;
    let lost: Vec<String> =
        writer.losses(track).iter().map(|loss| format!("{} does not keep {loss}", path.display())).collect();
    warn(py, &lost)
}

pub fn baked(track: &trackspace::Track) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    TrackWriter::new(TrackFormat::Baked).write(track, &mut bytes).map(|()| bytes)
}

//! What every reader of files needs: Python's own errors and warnings.

use std::path::Path;

use pyo3::prelude::*;
use trackspace::formats::ColumnChoice;

use crate::failure::{Outcome, bad_value};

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

/// From a mapping such as `{"time": "tick:ms"}`, in which a column's number may stand for its heading.
pub fn column_choices(columns: &Bound<'_, PyAny>) -> Outcome<Vec<ColumnChoice>> {
    let choice = |item: PyResult<Bound<'_, PyAny>>| {
        let (role, heading): (String, Bound<'_, PyAny>) = item?.extract()?;
        let text = format!("{role}={}", heading.str()?);
        text.parse().map_err(|error| bad_value(format!("columns[{role:?}]: {error}")))
    };
    columns.cast::<pyo3::types::PyMapping>().map_err(PyErr::from)?.items()?.try_iter()?.map(choice).collect()
}

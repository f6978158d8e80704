//! What every reader of files needs: Python's own errors and warnings.

use std::path::Path;

use pyo3::prelude::*;

use crate::failure::Outcome;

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

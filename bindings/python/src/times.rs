//! Times, which may be numbers of seconds or the time types of Python and NumPy.

use pyo3::prelude::*;
use pyo3::types::PyFloat;

use crate::arrays::helper;
use crate::records::Object;

/// The same value or array, with any time type turned into seconds.
pub fn in_seconds<'py>(value: &Object<'py>) -> PyResult<Object<'py>> {
    if value.is_instance_of::<PyFloat>() {
        Ok(value.clone())
    } else {
        helper(value.py(), "seconds")?.call1((value,))
    }
}

/// For an argument's `from_py_with`.
pub fn seconds(value: &Object<'_>) -> PyResult<f64> {
    in_seconds(value)?.extract()
}

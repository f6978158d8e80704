//! To and from the package's dataclasses.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::failure::Outcome;

pub type Object<'py> = Bound<'py, PyAny>;

pub fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Object<'py>> {
    py.import("trackspace")?.getattr(name)
}

pub fn is_a(object: &Object<'_>, name: &str) -> PyResult<bool> {
    object.is_instance(&class(object.py(), name)?)
}

pub fn expect(object: &Object<'_>, names: &[&str]) -> Outcome {
    for name in names {
        if is_a(object, name)? {
            return Ok(());
        }
    }
    let message = format!("expected {}, but got {}", names.join(" or "), object.get_type().name()?);
    Err(PyTypeError::new_err(message).into())
}

/// An attribute that is not `None`.
pub fn given<'py>(object: &Object<'py>, name: &str) -> PyResult<Option<Object<'py>>> {
    Ok(Some(object.getattr(name)?).filter(|value| !value.is_none()))
}

/// An attribute as a Rust value. An error names the field.
pub fn field<'py, T: FromPyObjectOwned<'py>>(object: &Object<'py>, name: &str) -> PyResult<T> {
    object.getattr(name)?.extract().map_err(Into::into).or_else(|error: PyErr| {
        let message = format!("{}.{name}: {}", object.get_type().name()?, error.value(object.py()));
        Err(PyErr::from_type(error.get_type(object.py()), message))
    })
}

/// Applies a builder's method if there is a value for it.
pub fn with<B, T>(builder: B, value: Option<T>, set: impl FnMut(B, T) -> B) -> B {
    value.into_iter().fold(builder, set)
}

pub fn hex(digest: u64) -> String {
    format!("{digest:016x}")
}

/// What `__reduce__` gives: how to make the object again, and the state for its `__setstate__` if it has one.
pub type Recipe<'py> = Outcome<Bound<'py, pyo3::types::PyTuple>>;

/// A callable and its arguments, with keywords, as a callable that takes none.
pub fn partial<'py>(
    callable: Object<'py>,
    keywords: Bound<'py, pyo3::types::PyDict>,
) -> PyResult<Object<'py>> {
    callable.py().import("functools")?.getattr("partial")?.call((callable,), Some(&keywords))
}

/// `keywords!(py; name = value, ...)` is a dictionary.
macro_rules! keywords {
    ($py:expr; $($name:ident = $value:expr),* $(,)?) => {{
        let keywords = pyo3::types::PyDict::new($py);
        $(keywords.set_item(pyo3::intern!($py, stringify!($name)), $value)?;)*
        keywords
    }};
}

/// `record!(py, Class; source => a, b; c = value)` is a dataclass with some fields of the source, and others.
macro_rules! record {
    ($py:expr, $class:ident; $($name:ident = $value:expr),* $(,)?) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<pyo3::types::PyType>> = pyo3::sync::PyOnceLock::new();
        let keywords = $crate::records::keywords!($py; $($name = $value),*);
        $crate::failure::Outcome::Ok(CLASS.import($py, "trackspace", stringify!($class))?.call((), Some(&keywords))?)
    }};
    ($py:expr, $class:ident; $source:expr => $($field:ident),* $(; $($name:ident = $value:expr),* $(,)?)?) => {
        $crate::records::record!($py, $class; $($field = &$source.$field,)* $($($name = $value),*)?)
    };
}

/// `read_fields!(object => target; a, b)` sets those fields from the attributes of the same names.
macro_rules! read_fields {
    ($object:expr => $target:expr; $($name:ident),*) => {
        $($target.$name = $crate::records::field($object, stringify!($name))?;)*
    };
}

pub(crate) use {keywords, read_fields, record};

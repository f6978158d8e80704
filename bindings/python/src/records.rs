//! To and from the package's dataclasses.

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple, PyType};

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
pub type Recipe<'py> = Outcome<Bound<'py, PyTuple>>;

/// A callable and its arguments, with keywords, as a callable that takes none.
pub fn partial<'py>(callable: Object<'py>, keywords: Bound<'py, PyDict>) -> PyResult<Object<'py>> {
    callable.py().import("functools")?.getattr("partial")?.call((callable,), Some(&keywords))
}

/// An instance without fields, and the dictionary that takes them.
pub fn blank<'py>(class: &Bound<'py, PyType>) -> PyResult<(Object<'py>, Bound<'py, PyDict>)> {
    static NEW: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = class.py();
    let new = NEW.get_or_try_init(py, || py.get_type::<PyAny>().getattr("__new__").map(Bound::unbind))?;
    let instance = new.bind(py).call1((class,))?;
    let fields = instance.getattr(intern!(py, "__dict__"))?.cast_into()?;
    Ok((instance, fields))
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

/// Like `record!`, for results that come by the hundred. It skips `__init__`, which is slow in a frozen
/// dataclass, so it must be given every field.
macro_rules! whole_record {
    ($py:expr, $class:ident; $source:expr => $($field:ident),* $(; $($name:ident = $value:expr),* $(,)?)?) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<pyo3::types::PyType>> = pyo3::sync::PyOnceLock::new();
        let (instance, fields) = $crate::records::blank(CLASS.import($py, "trackspace", stringify!($class))?)?;
        $(fields.set_item(pyo3::intern!($py, stringify!($field)), &$source.$field)?;)*
        $($(fields.set_item(pyo3::intern!($py, stringify!($name)), $value)?;)*)?
        $crate::failure::Outcome::Ok(instance)
    }};
}

/// `read_fields!(object => target; a, b)` sets those fields from the attributes of the same names.
macro_rules! read_fields {
    ($object:expr => $target:expr; $($name:ident),*) => {
        $($target.$name = $crate::records::field($object, stringify!($name))?;)*
    };
}

pub(crate) use {keywords, read_fields, record, whole_record};

//! The engine's errors as exceptions.

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use trackspace::drive::{LineError, SimulationError};
use trackspace::formats::FormatError;
use trackspace::race::SnapshotError;
use trackspace::{CallError, HeightfieldError, TrackError, UnknownName};
use trackspace_scenarios::ScenarioError;

pub struct Failure(PyErr);

pub type Outcome<T = ()> = Result<T, Failure>;

pub fn bad_value(message: impl ToString) -> Failure {
    Failure(PyValueError::new_err(message.to_string()))
}

fn refused(error: CallError) -> Failure {
    match error {
        CallError::OutOfMemory { .. } => Failure(PyMemoryError::new_err(error.to_string())),
        _ => bad_value(error),
    }
}

fn raised(error: impl Into<PyErr>) -> Failure {
    Failure(error.into())
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

macro_rules! failures {
    ($convert:expr => $($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                $convert(error)
            }
        }
    )*};
}
failures!(refused => CallError);
failures!(bad_value => FormatError, HeightfieldError, LineError, ScenarioError, SimulationError, SnapshotError, TrackError, UnknownName);
failures!(raised =>
    PyErr, std::io::Error, numpy::BorrowError, numpy::AsSliceError, pyo3::pycell::PyBorrowError, pyo3::pycell::PyBorrowMutError);

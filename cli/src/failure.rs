//! Why a command stopped early.

use std::io;

use trackspace::drive::LineError;
use trackspace::formats::FormatError;
use trackspace::{CallError, TrackError};

pub enum Failure {
    /// Bad input, or something that did not work.
    Input(String),
    Usage(String),
    /// Whoever read the output has seen enough.
    ClosedPipe,
}

pub type Outcome<T = ()> = Result<T, Failure>;

/// Only writing gives a bare I/O error: the readers name their files.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Input(format!("cannot write the output: {error}")),
        }
    }
}

macro_rules! from_errors {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::Input(error.to_string())
            }
        }
    )*};
}
from_errors!(FormatError, CallError, TrackError, LineError);

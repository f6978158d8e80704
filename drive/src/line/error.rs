//! Why there is no line.

use std::fmt;

/// A request that cannot be met, with the place on the track if it has one.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct LineError {
    s: Option<f64>,
    cause: String,
}

impl LineError {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { s: None, cause: cause.into() }
    }

    pub(crate) fn at(s: f64, cause: impl Into<String>) -> Self {
        Self { s: Some(s), cause: cause.into() }
    }

    /// Where on the track the trouble is.
    pub fn s(&self) -> Option<f64> {
        self.s
    }

    /// What is wrong, without the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for LineError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.s.map_or(Ok(()), |s| write!(formatter, "at s = {s:.2}: "))?;
        formatter.write_str(&self.cause)
    }
}

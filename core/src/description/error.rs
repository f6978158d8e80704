//! Why a track was refused.

use std::fmt;

/// A track that cannot be built, with the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct TrackError {
    route: usize,
    gate: Option<usize>,
    cause: String,
}

impl TrackError {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { route: 0, gate: None, cause: cause.into() }
    }

    pub(crate) fn at(gate: usize, cause: impl Into<String>) -> Self {
        Self { gate: Some(gate), ..Self::new(cause) }
    }

    pub(crate) fn on_route(self, route: usize) -> Self {
        Self { route, ..self }
    }

    /// The route at fault: 0 for the main road, else the branch's number.
    pub fn route(&self) -> usize {
        self.route
    }

    /// The index, from 0, of the input gate or centreline point at fault, if it is a single one.
    pub fn gate(&self) -> Option<usize> {
        self.gate
    }

    /// What is wrong, without the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for TrackError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.route > 0 {
            write!(formatter, "branch {}: ", self.route)?;
        }
        if let Some(gate) = self.gate {
            write!(formatter, "gate {gate}: ")?;
        }
        formatter.write_str(&self.cause)
    }
}

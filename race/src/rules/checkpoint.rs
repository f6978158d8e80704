//! Places that a car must pass.

/// A checkpoint or a slalom gate: a range of `v` at an `s`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Checkpoint {
    pub(crate) s: f64,
    pub(crate) v: [f64; 2],
    pub(crate) route: Option<usize>,
}

impl Checkpoint {
    /// The whole width of the road, on any route.
    pub fn new(s: f64) -> Self {
        Self { s, v: [-1.0, 1.0], route: None }
    }

    /// Only between these values of `v`, the left one first.
    pub fn between(self, left: f64, right: f64) -> Self {
        Self { v: [left, right], ..self }
    }

    /// Only on this route.
    pub fn route(self, route: usize) -> Self {
        Self { route: Some(route), ..self }
    }
}

/// Its `s`, its range of `v`, and its route if it is only on one.
pub fn checkpoint_parts(Checkpoint { s, v, route }: Checkpoint) -> (f64, [f64; 2], Option<usize>) {
    (s, v, route)
}

//! The two ways to describe a cross-section of road.

/// A cross-section, from its left edge to its right edge as the driver sees them. Metres, world axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gate {
    /// The point on the left edge.
    pub left: [f64; 3],
    /// The point on the right edge.
    pub right: [f64; 3],
    /// The direction in which height is measured. By default, square to the gate and the road.
    pub up: Option<[f64; 3]>,
    /// The point on the gate from which `offset` and `s` are measured. By default, the midpoint.
    pub centre: Option<[f64; 3]>,
}

impl Gate {
    /// A gate between two edge points.
    pub fn new(left: [f64; 3], right: [f64; 3]) -> Self {
        Self { left, right, up: None, centre: None }
    }

    /// Sets the up vector, of any length.
    pub fn with_up(self, up: [f64; 3]) -> Self {
        Self { up: Some(up), ..self }
    }

    /// Sets the centre point.
    pub fn with_centre(self, centre: [f64; 3]) -> Self {
        Self { centre: Some(centre), ..self }
    }
}

/// A point of a centreline, with the road's extent to each side along the gate. Metres, world axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CentrePoint {
    /// The centre point.
    pub position: [f64; 3],
    /// From the centre point to the left edge.
    pub width_left: f64,
    /// From the centre point to the right edge.
    pub width_right: f64,
    /// Roll in radians; positive raises the left edge. An up vector takes its place.
    pub banking: f64,
    /// The road's up vector. Loops need it: without it the gate is level, then rolled by the banking.
    pub up: Option<[f64; 3]>,
}

impl CentrePoint {
    /// A point midway across a level road of the given full width.
    pub fn new(position: [f64; 3], width: f64) -> Self {
        Self::with_sides(position, width / 2.0, width / 2.0)
    }

    /// A point of a level road with its own width on each side.
    pub fn with_sides(position: [f64; 3], width_left: f64, width_right: f64) -> Self {
        Self { position, width_left, width_right, banking: 0.0, up: None }
    }

    /// Sets the banking.
    pub fn with_banking(self, banking: f64) -> Self {
        Self { banking, ..self }
    }

    /// Sets the up vector, of any length.
    pub fn with_up(self, up: [f64; 3]) -> Self {
        Self { up: Some(up), ..self }
    }
}

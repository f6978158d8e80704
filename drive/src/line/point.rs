//! What is known of a line at one place.

/// One point of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct LinePoint {
    /// The track's `s`.
    pub s: f64,
    /// On the surface, in the track's axes.
    pub position: [f64; 3],
    /// From -1 on the left edge to +1 on the right.
    pub v: f64,
    /// Metres to the right of the centre point.
    pub offset: f64,
    /// Of the line in the road's surface, in 1/m, positive to the left.
    pub curvature: f64,
    /// In m/s.
    pub speed: f64,
    /// On the way to the next point, in m/s².
    pub acceleration: f64,
    /// Seconds from the first point.
    pub time: f64,
    /// Metres along the line from the first point.
    pub distance: f64,
    /// The route that it is on.
    pub route: usize,
    /// The direction of travel, in radians from the x axis and anticlockwise as seen from above; from -pi to pi.
    pub heading: f64,
}

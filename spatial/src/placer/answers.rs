//! What a placer gives for each row.

/// A world position with the road's frame there. Vectors are in the track's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct RoadFrame {
    /// The point that has the given coordinates.
    pub position: [f64; 3],
    /// The driving direction. With `right` and `up` it forms an orthonormal frame.
    pub forward: [f32; 3],
    /// To the driver's right.
    pub right: [f32; 3],
    /// The road's up vector, made square to `forward`.
    pub up: [f32; 3],
    /// Metres from the centre point to the left edge.
    pub width_left: f32,
    /// Metres from the centre point to the right edge.
    pub width_right: f32,
    /// Of the centreline, in 1/m, positive to the left.
    pub curvature: f32,
}

/// A car's velocity and heading in the road's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Motion {
    /// Speed in the driving direction, in m/s.
    pub along: f32,
    /// Speed to the right.
    pub across: f32,
    /// Speed away from the surface.
    pub vertical: f32,
    /// How fast `s` and progress grow: more than `along` on the inside of a bend.
    pub progress_rate: f32,
    /// Radians from the driving direction to the heading, from -pi to pi, positive to the left.
    pub heading_error: f32,
}

/// The road at some distance ahead of a car. Points are metres `[forward, left, up]` from the car, in its
/// own frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct LookAhead {
    /// The centre point.
    pub centre: [f32; 3],
    /// The point on the left edge.
    pub left_edge: [f32; 3],
    /// The point on the right edge.
    pub right_edge: [f32; 3],
    /// Of the centreline, in 1/m, positive to the left.
    pub curvature: f32,
}

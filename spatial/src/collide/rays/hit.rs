//! The result of one ray.

/// Where a ray first meets the track. After a miss, the normal and the coordinates are NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct RayHit {
    /// Metres from the origin: infinite for a miss, and NaN for a ray that is not finite or has no direction.
    pub distance: f64,
    /// From the start line.
    pub s: f64,
    /// The unit world normal of the surface there, on the side that the ray comes from.
    pub normal: [f32; 3],
    /// -1 on the left edge, +1 on the right.
    pub v: f32,
    /// Metres above the road, which is 0 except on a wall.
    pub height: f32,
    /// 0 on the main road, else the branch's number.
    pub route: u16,
    /// Whether it is a wall rather than the road.
    pub is_wall: bool,
}

impl RayHit {
    /// Whether the ray met something.
    pub fn is_hit(&self) -> bool {
        self.distance.is_finite()
    }
}

/// A miss.
impl Default for RayHit {
    fn default() -> Self {
        let (distance, unknown) = (f64::INFINITY, f32::NAN);
        Self {
            distance,
            s: f64::NAN,
            normal: [unknown; 3],
            v: unknown,
            height: unknown,
            route: 0,
            is_wall: false,
        }
    }
}

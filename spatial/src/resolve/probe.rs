//! A position in the forms that the kernels need.

use trackspace_core::internal::{Lanes, Ring, Scalar, V3};
use ultraviolet::DVec3;

/// Positions are brought within this many metres of the origin, where no product overflows an f32.
const FARTHEST: f64 = 1e15;

/// A position as a high and a low part.
#[derive(Clone, Copy, Debug)]
pub struct Point<F> {
    pub high: V3<F>,
    pub low: V3<F>,
}

impl<F: Ring> Point<F> {
    #[inline(always)]
    pub fn new<L: Lanes<F32 = F>>(lanes: L, position: V3<L::F64>) -> Self {
        let (x, y, z) = (lanes.split(position.x), lanes.split(position.y), lanes.split(position.z));
        Self { high: V3::new(x.0, y.0, z.0), low: V3::new(x.1, y.1, z.1) }
    }
}

/// A finite position in the internal axes.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub exact: DVec3,
    pub split: Point<f32>,
    /// It has no height, and is taken to be on the surface.
    pub flat: bool,
}

impl Probe {
    /// `None` if the position is not finite.
    #[inline]
    pub fn new(position: DVec3, flat: bool) -> Option<Self> {
        let [x, y, z] = *position.as_array();
        (x.is_finite() && y.is_finite() && z.is_finite()).then(|| {
            let [x, y, z] = [x, y, if flat { 0.0 } else { z }].map(|value| value.clamp(-FARTHEST, FARTHEST));
            Self { exact: DVec3::new(x, y, z), split: Point::new(Scalar, V3::new(x, y, z)), flat }
        })
    }
}

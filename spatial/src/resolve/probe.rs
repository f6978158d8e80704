//! A position in the forms that the kernels need.

use trackspace_core::internal::{Lanes, MAX_LANES, Ring, Scalar, Target, V3};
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

    /// What a search of the index for the nearest runs needs.
    #[inline(always)]
    pub fn nearest_search(&self) -> Target {
        let Point { high, low } = self.split;
        Target { point: [high.x, high.y, high.z], flat: self.flat, slack: low.dot(low).sqrt() }
    }

    #[inline(always)]
    pub fn as_lane(&self) -> V3<f64> {
        V3::new(self.exact.x, self.exact.y, self.exact.z)
    }
}

/// Up to a vector of positions from scattered rows, which take a step of the scalar path together.
pub struct Probes {
    /// Those past the count are left from earlier.
    pub all: [Probe; MAX_LANES],
    pub count: usize,
}

impl Default for Probes {
    fn default() -> Self {
        let zero = V3::new(0.0, 0.0, 0.0);
        let origin = Probe { exact: DVec3::zero(), split: Point { high: zero, low: zero }, flat: false };
        Self { all: [origin; MAX_LANES], count: 0 }
    }
}

impl Probes {
    /// Gives its place.
    #[inline(always)]
    pub fn push(&mut self, probe: Probe) -> usize {
        self.all[self.count] = probe;
        self.count += 1;
        self.count - 1
    }

    /// The positions from a place on.
    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L, first: usize) -> V3<L::F64> {
        let mut staged = [[0.0; MAX_LANES]; 3];
        for (lane, probe) in self.all[first..][..L::COUNT].iter().enumerate() {
            [staged[0][lane], staged[1][lane], staged[2][lane]] = probe.exact.into();
        }
        V3::new(lanes.load_f64(&staged[0]), lanes.load_f64(&staged[1]), lanes.load_f64(&staged[2]))
    }
}

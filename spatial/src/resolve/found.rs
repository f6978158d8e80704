//! A position's coordinates on one stretch of road.

use trackspace_core::internal::{Float, Lanes, MAX_LANES, Model};

use crate::HeightBand;

/// Metres past an edge, an end or the height band that still count as on the road. It covers rounding, so
/// that a point placed exactly on an edge resolves as on.
pub const ON_TOLERANCE: f32 = 5e-5;
/// A fix this close to the end of a lap is on the start line, so that the line itself has `s = 0`.
pub const LINE_SNAP: f32 = 2e-6;
/// The laps that an f32 counts exactly.
const MOST_LAPS: f64 = 16_777_216.0;

/// The coordinates across the road.
#[derive(Clone, Copy, Debug)]
pub struct Lateral<F> {
    pub v: F,
    pub offset: F,
    pub height: F,
    pub left: F,
    pub right: F,
}

impl<F: Copy> Lateral<F> {
    #[inline(always)]
    pub fn is_on<L: Lanes<F32 = F>>(&self, lanes: L, band: HeightBand) -> L::Mask
    where
        F: Float<L>,
    {
        let edge = lanes.splat(-ON_TOLERANCE);
        let (low, high) = (band.low() as f32 - ON_TOLERANCE, band.high() as f32 + ON_TOLERANCE);
        lanes.le(edge, self.left) & lanes.le(edge, self.right) & lanes.within(self.height, low, high)
    }

    /// These values in the lanes of the mask, and the others elsewhere.
    #[inline(always)]
    pub fn or<L: Lanes<F32 = F>>(self, lanes: L, mask: L::Mask, other: Self) -> Self
    where
        F: Float<L>,
    {
        Self {
            v: lanes.select(mask, self.v, other.v),
            offset: lanes.select(mask, self.offset, other.offset),
            height: lanes.select(mask, self.height, other.height),
            left: lanes.select(mask, self.left, other.left),
            right: lanes.select(mask, self.right, other.right),
        }
    }
}

/// The coordinates of a vector of positions, to be read lane by lane.
pub struct FoundLanes {
    pub s: [f64; MAX_LANES],
    lateral: Lateral<[f32; MAX_LANES]>,
}

impl FoundLanes {
    #[inline(always)]
    pub fn new<L: Lanes>(
        lanes: L,
        s: L::F64,
        Lateral { v, offset, height, left, right }: Lateral<L::F32>,
    ) -> Self {
        let lateral = Lateral {
            v: lanes.to_array(v),
            offset: lanes.to_array(offset),
            height: lanes.to_array(height),
            left: lanes.to_array(left),
            right: lanes.to_array(right),
        };
        Self { s: lanes.to_array_f64(s), lateral }
    }

    #[inline(always)]
    pub fn lateral(&self, lane: usize) -> Lateral<f32> {
        let Lateral { v, offset, height, left, right } = &self.lateral;
        Lateral {
            v: v[lane],
            offset: offset[lane],
            height: height[lane],
            left: left[lane],
            right: right[lane],
        }
    }
}

/// A position's coordinates on one stretch.
#[derive(Clone, Copy, Debug)]
pub struct Found {
    pub cell: usize,
    pub route: u16,
    /// As the gate table counts it, so it can pass the length of a circuit.
    pub s: f64,
    pub lateral: Lateral<f32>,
    pub on: bool,
}

impl Found {
    #[inline]
    pub fn wrapped_s(&self, model: &Model) -> f64 {
        if model.closed && self.s >= model.length { self.s - model.length } else { self.s }
    }

    /// The laps to add to `s` for a progress within half a lap of `near`.
    #[inline]
    pub fn laps_near(&self, model: &Model, near: f64) -> i32 {
        if !model.closed {
            return 0;
        }
        let laps = ((near - self.s) / model.length + 0.5).clamp(-MOST_LAPS, MOST_LAPS);
        laps as i32 - i32::from(laps < f64::from(laps as i32))
    }

    pub fn width(&self) -> f64 {
        (f64::from(self.lateral.left) + f64::from(self.lateral.right)).max(0.0)
    }

    /// Metres from the nearest point of this cross-section.
    pub fn distance_from_road(&self) -> f64 {
        let outside = f64::from(self.lateral.left.min(self.lateral.right).min(0.0));
        (outside * outside + f64::from(self.lateral.height) * f64::from(self.lateral.height)).sqrt()
    }
}

//! From one world position to coordinates: the pieces that the tracker and the cold lookup share.

mod exact;
pub mod index;
mod junction;
mod locator;
mod lookup;
mod overlap;
pub mod quad;
mod record;
mod sighting;
mod walk;
mod work;

use trackspace_core::Track;
use trackspace_core::internal::{Backend, Float, Lanes, Model, Scalar, TrackModel, V3};
use ultraviolet::DVec3;

use crate::batch::{Dispatch, LoadVectors};
use crate::resolve::index::Index;
use crate::{Engine, HeightBand, Vectors};
pub use locator::{Locator, last_fixes};
pub use lookup::Best;
pub use overlap::{Overlap, Stretch, overlaps};
pub use work::{Count, CountsWork, Meter, Tally, Work};

/// Metres past an edge, an end or the height band that still count as on the road. It covers rounding, so
/// that a point placed exactly on an edge resolves as on.
pub const ON_TOLERANCE: f32 = 5e-5;
/// A fix this close to the end of a lap is on the start line, so that the line itself has `s = 0`.
pub const LINE_SNAP: f32 = 2e-6;
/// Positions are brought within this many metres of the origin, where no product overflows an f32.
const FARTHEST: f64 = 1e15;
/// The laps that an f32 counts exactly.
const MOST_LAPS: f64 = 16_777_216.0;

/// A finite position in the internal axes.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub exact: DVec3,
    pub split: quad::Point<f32>,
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
            Self { exact: DVec3::new(x, y, z), split: quad::Point::new(Scalar, V3::new(x, y, z)), flat }
        })
    }
}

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

/// Answers questions about single positions. It is the miss path of the batches.
pub struct Resolver<'a> {
    pub model: &'a Model,
    pub index: &'a Index,
    pub band: HeightBand,
    pub backend: Backend,
    pub work: Tally,
}

impl<'a> Resolver<'a> {
    pub fn new(track: &'a Track, band: HeightBand, engine: &Engine) -> Self {
        let model = track.model();
        Self { model, index: Index::of(model), band, backend: engine.backend(), work: Tally::default() }
    }

    /// `None` if the position in that row is not finite.
    #[inline]
    pub fn probe(&self, positions: &Vectors<'_>, row: usize) -> Option<Probe> {
        Probe::new(positions.get(row, self.model.axes), positions.is_flat())
    }

    #[inline]
    pub fn found(&self, cell: usize, route: u16, s: f64, lateral: Lateral<f32>) -> Found {
        let at_line = self.model.closed && ((s - self.model.length) as f32).abs() < LINE_SNAP;
        let s = if at_line { self.model.length } else { s };
        Found { cell, route, s, lateral, on: lateral.is_on(Scalar, self.band) }
    }
}

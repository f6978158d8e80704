//! One car's track coordinates.

use std::fmt;

use trackspace_core::internal::INDEXED_HEIGHTS;

use crate::CallError;
use crate::batch::check_range;

/// Whether a position is on the road.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Status {
    /// Between the edges and the ends, and inside the height band, to within 0.05 mm.
    On = 0,
    /// Anywhere else. The coordinates are finite, and refer to the car's own stretch of road.
    Off = 1,
    /// The position is not finite, so the car keeps its last coordinates. Also a row with no fix yet.
    Invalid = 2,
}

impl Status {
    /// `on`, `off` or `invalid`.
    pub fn name(self) -> &'static str {
        match self {
            Self::On => "on",
            Self::Off => "off",
            Self::Invalid => "invalid",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// How a car came from its last fix to this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Transition {
    /// It followed its own stretch of road, or has no new fix.
    Followed = 0,
    /// It was looked up afresh: its first fix, or the first after a reset.
    Placed = 1,
    /// It was relocated to another stretch, along which it had been driving.
    Strayed = 2,
    /// It was relocated because its step was too long to have been driven.
    Teleported = 3,
}

impl Transition {
    /// Whether the tracker moved the car to another stretch by its own decision.
    pub fn is_relocation(self) -> bool {
        matches!(self, Self::Strayed | Self::Teleported)
    }
}

/// The heights between which a car is on the road: from -1 m to +5 m by default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeightBand {
    low: f32,
    high: f32,
}

impl HeightBand {
    /// A band in metres along the road's up vector.
    ///
    /// # Errors
    /// Unless `low <= 0 <= high`, both within 1,000 km: the surface itself is always on the road.
    pub fn new(low: f64, high: f64) -> Result<Self, CallError> {
        check_range("the bottom of the height band", "from -1e6 to 0", low, (-1e6..=0.0).contains(&low))?;
        check_range("the top of the height band", "from 0 to 1e6", high, (0.0..=1e6).contains(&high))?;
        Ok(Self { low: low as f32, high: high as f32 })
    }

    /// The lowest height that is on the road.
    pub fn low(self) -> f64 {
        f64::from(self.low)
    }

    /// Metres by which it reaches beyond the heights that the index holds.
    pub(crate) fn beyond_index(self) -> f32 {
        (f64::from(INDEXED_HEIGHTS[0]) - self.low()).max(self.high() - f64::from(INDEXED_HEIGHTS[1])) as f32
    }

    pub(crate) fn heights(self) -> [f64; 2] {
        [self.low(), self.high()]
    }

    pub(crate) fn contains(self, height: f32) -> bool {
        (self.low..=self.high).contains(&height)
    }

    /// The greatest height that is on the road.
    pub fn high(self) -> f64 {
        f64::from(self.high)
    }
}

impl Default for HeightBand {
    fn default() -> Self {
        Self { low: INDEXED_HEIGHTS[0], high: INDEXED_HEIGHTS[1] }
    }
}

/// Where one car is. Distances are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fix {
    /// From the start line: `0 <= s < length` on a circuit, and unbounded past an open track's ends.
    pub s: f64,
    /// `s / length`.
    pub u: f64,
    /// To the finish line, `length - s`.
    pub remaining: f64,
    /// `s` unwrapped over laps; negative behind the start line.
    pub progress: f64,
    /// The change in progress since the last fix; 0 after a reset or a teleport.
    pub step: f64,
    /// -1 at the left edge, 0 midway, +1 at the right edge.
    pub v: f64,
    /// From the centre point along the gate, right positive.
    pub offset: f64,
    /// Along the road's own up vector.
    pub height: f64,
    /// To the left edge along the gate; negative once past it.
    pub left: f64,
    /// To the right edge along the gate; negative once past it.
    pub right: f64,
    /// 0 on the main road, else the branch's number.
    pub route: usize,
    /// Whether it is on the road.
    pub status: Status,
    /// Whether it was moved to another stretch on this tick.
    pub relocated: bool,
    /// How it got here.
    pub transition: Transition,
}

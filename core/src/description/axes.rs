//! The four conventions for world axes.

use std::fmt;
use std::str::FromStr;

use ultraviolet::DVec3;

use crate::UnknownName;
use crate::support::names::choose_name;

/// Which world axis points up, and the handedness. It applies to a track, the positions on it and every
/// vector that comes back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Axes {
    /// Right-handed, z up: surveys, robotics, Blender.
    #[default]
    ZUp,
    /// Right-handed, y up: OpenGL, Bevy, Godot.
    YUp,
    /// Left-handed, z up: Unreal.
    ZUpLeft,
    /// Left-handed, y up: Unity, SuperTuxKart.
    YUpLeft,
}

impl Axes {
    /// The name on the command line, such as `y-up-left`.
    pub fn name(self) -> &'static str {
        match self {
            Self::ZUp => "z-up",
            Self::YUp => "y-up",
            Self::ZUpLeft => "z-up-left",
            Self::YUpLeft => "y-up-left",
        }
    }

    /// Whether y points up rather than z.
    #[inline]
    pub fn is_y_up(self) -> bool {
        matches!(self, Self::YUp | Self::YUpLeft)
    }
}

/// Between the world's axes and the internal ones.
pub trait AxesConversion: Copy {
    /// The factor between the second horizontal world axis and the internal y axis.
    fn north_sign(self) -> f64;

    /// Into the internal axes, which are right-handed with z up. Exact.
    fn to_internal(self, point: [f64; 3]) -> DVec3;

    /// Out of the internal axes. Exact, except that it gives no negative zero.
    fn to_world(self, vector: DVec3) -> [f64; 3];

    /// The two horizontal components of a world position.
    fn horizontal(self, point: [f64; 3]) -> [f64; 2];
}

impl AxesConversion for Axes {
    #[inline(always)]
    fn north_sign(self) -> f64 {
        if matches!(self, Self::YUp | Self::ZUpLeft) { -1.0 } else { 1.0 }
    }

    #[inline(always)]
    fn to_internal(self, [x, y, z]: [f64; 3]) -> DVec3 {
        let (north, up) = if self.is_y_up() { (z, y) } else { (y, z) };
        DVec3::new(x, north * self.north_sign(), up)
    }

    #[inline(always)]
    fn to_world(self, vector: DVec3) -> [f64; 3] {
        let (x, north, up) = (vector.x + 0.0, vector.y * self.north_sign() + 0.0, vector.z + 0.0);
        if self.is_y_up() { [x, up, north] } else { [x, north, up] }
    }

    #[inline(always)]
    fn horizontal(self, [x, y, z]: [f64; 3]) -> [f64; 2] {
        [x, if self.is_y_up() { z } else { y }]
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Axes {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        choose_name(name, &[Self::ZUp, Self::YUp, Self::ZUpLeft, Self::YUpLeft], Self::name)
    }
}

//! A 3D vector of lanes.

use std::ops::{Add, Mul, Sub};

/// Addition, subtraction and multiplication, lane by lane. A plain number on the right stands for every lane.
pub trait Ring<R = Self>:
    Copy + Add<R, Output = Self> + Sub<R, Output = Self> + Mul<R, Output = Self>
{
}

impl<R, T: Copy + Add<R, Output = T> + Sub<R, Output = T> + Mul<R, Output = T>> Ring<R> for T {}

/// Three components, each one number per lane. Every sum has a fixed order.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct V3<T> {
    pub x: T,
    pub y: T,
    pub z: T,
}

#[allow(missing_docs)]
impl<T: Ring> V3<T> {
    #[inline(always)]
    pub fn new(x: T, y: T, z: T) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, t: T) -> Self {
        self + (other - self) * t
    }
}

impl<T: Ring> Add for V3<T> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<T: Ring> Sub for V3<T> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<T: Ring> Mul<T> for V3<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

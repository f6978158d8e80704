//! The operations that kernels are written in.

use std::ops::{BitAnd, BitOr, Div, Neg, Not, Shr};

use super::vector::{Ring, V3};

/// The lane count of the widest level. Columns are padded to a multiple of it.
pub const MAX_LANES: usize = 16;

/// One cache line of numbers, which [`Lanes::transpose`] spreads over sixteen vectors.
pub type Line = [f32; 16];

/// A line that lies in exactly one cache line.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct AlignedLine(pub Line);

/// Lets comparisons and selections take either a vector or a plain number, which stands for every lane.
pub trait Operand<T, L> {
    /// The value as a vector.
    fn vector(lanes: L, value: T) -> Self;
}

/// A vector of f32 at the level `L`.
pub trait Float<L>:
    Ring
    + Ring<f32>
    + Div<Output = Self>
    + Div<f32, Output = Self>
    + Neg<Output = Self>
    + Operand<Self, L>
    + Operand<f32, L>
{
}

impl<L, T> Float<L> for T where
    T: Ring
        + Ring<f32>
        + Div<Output = T>
        + Div<f32, Output = T>
        + Neg<Output = T>
        + Operand<T, L>
        + Operand<f32, L>
{
}

/// A SIMD level. Loads and stores touch the first `COUNT` items of a slice.
#[allow(missing_docs, reason = "each method is the lane-wise form of the operation that it names")]
pub trait Lanes: Copy {
    const COUNT: usize;
    type F32: Float<Self>;
    type F64: Ring + Ring<f64> + Div<Output = Self::F64> + Div<f64, Output = Self::F64>;
    type I32: Ring
        + Ring<i32>
        + BitAnd<Output = Self::I32>
        + BitAnd<i32, Output = Self::I32>
        + Shr<u32, Output = Self::I32>;
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;

    /// Does rare work in a function of its own, so that it takes no registers from the loop around it.
    /// Mark the closure as `#[inline(always)]`.
    fn apart(self, work: impl FnOnce());

    fn splat(self, value: f32) -> Self::F32;
    fn load(self, from: &[f32]) -> Self::F32;
    fn store(self, value: Self::F32, to: &mut [f32]);
    fn sqrt(self, value: Self::F32) -> Self::F32;
    fn abs(self, value: Self::F32) -> Self::F32;
    fn lt_vectors(self, a: Self::F32, b: Self::F32) -> Self::Mask;
    fn le_vectors(self, a: Self::F32, b: Self::F32) -> Self::Mask;
    fn select_vectors(self, mask: Self::Mask, yes: Self::F32, no: Self::F32) -> Self::F32;

    fn splat_f64(self, value: f64) -> Self::F64;
    fn load_f64(self, from: &[f64]) -> Self::F64;
    fn load_triples(self, from: &[[f64; 3]]) -> V3<Self::F64>;
    fn store_f64(self, value: Self::F64, to: &mut [f64]);
    fn to_double(self, value: Self::F32) -> Self::F64;
    fn to_single(self, value: Self::F64) -> Self::F32;
    /// `value` where it is not negative, else `otherwise`.
    fn unless_negative(self, value: Self::F64, otherwise: Self::F64) -> Self::F64;
    fn sqrt_f64(self, value: Self::F64) -> Self::F64;
    fn abs_f64(self, value: Self::F64) -> Self::F64;
    fn lt_f64(self, a: Self::F64, b: Self::F64) -> Self::Mask;
    fn le_f64(self, a: Self::F64, b: Self::F64) -> Self::Mask;
    fn select_f64(self, mask: Self::Mask, yes: Self::F64, no: Self::F64) -> Self::F64;

    fn splat_i32(self, value: i32) -> Self::I32;
    fn load_i32(self, from: &[i32]) -> Self::I32;
    fn store_i32(self, value: Self::I32, to: &mut [i32]);
    fn le_i32(self, a: Self::I32, b: Self::I32) -> Self::Mask;
    fn select_i32(self, mask: Self::Mask, yes: Self::I32, no: Self::I32) -> Self::I32;
    fn clamp_i32(self, value: Self::I32, low: i32, high: i32) -> Self::I32;
    /// Rounds toward zero. The value must be in range: processors disagree on the rest.
    fn truncate(self, value: Self::F32) -> Self::I32;
    fn to_f32(self, value: Self::I32) -> Self::F32;
    fn bits_of(self, value: Self::F32) -> Self::I32;

    /// Bit `i` is lane `i`.
    fn bitmask(self, mask: Self::Mask) -> u32;
    /// The reverse of [`Self::bitmask`]. Bits past the last lane are ignored.
    fn mask_of(self, bits: u32) -> Self::Mask;

    /// Item `k` of the result holds word `k` of the lines of all lanes.
    fn transpose<'a>(self, line_of_lane: impl Fn(usize) -> &'a Line) -> [Self::F32; 16];

    /// The reverse of [`Self::transpose`]: writes the first `COUNT` lines.
    #[inline(always)]
    fn store_lines(self, words: [Self::F32; 16], lines: &mut [AlignedLine]) {
        let (mut staged, lines) = ([[0.0; 16]; MAX_LANES], &mut lines[..Self::COUNT]);
        for (word, vector) in words.into_iter().enumerate() {
            self.store(vector, &mut staged[word % Self::COUNT][word - word % Self::COUNT..]);
        }
        for (word, vector) in self.transpose(|lane| &staged[lane]).into_iter().enumerate() {
            self.store(vector, &mut lines[word % Self::COUNT].0[word - word % Self::COUNT..]);
        }
    }

    #[inline(always)]
    fn min_vectors(self, a: Self::F32, b: Self::F32) -> Self::F32 {
        self.select_vectors(self.lt_vectors(a, b), a, b)
    }

    #[inline(always)]
    fn max_vectors(self, a: Self::F32, b: Self::F32) -> Self::F32 {
        self.select_vectors(self.lt_vectors(b, a), a, b)
    }

    #[inline(always)]
    fn lt<A, B>(self, a: A, b: B) -> Self::Mask
    where
        Self::F32: Operand<A, Self> + Operand<B, Self>,
    {
        self.lt_vectors(Operand::vector(self, a), Operand::vector(self, b))
    }

    #[inline(always)]
    fn le<A, B>(self, a: A, b: B) -> Self::Mask
    where
        Self::F32: Operand<A, Self> + Operand<B, Self>,
    {
        self.le_vectors(Operand::vector(self, a), Operand::vector(self, b))
    }

    /// `a` in the lanes of the mask, and `b` in the others.
    #[inline(always)]
    fn select<A, B>(self, mask: Self::Mask, a: A, b: B) -> Self::F32
    where
        Self::F32: Operand<A, Self> + Operand<B, Self>,
    {
        self.select_vectors(mask, Operand::vector(self, a), Operand::vector(self, b))
    }

    /// Gives `b` if either is NaN.
    #[inline(always)]
    fn min<A, B>(self, a: A, b: B) -> Self::F32
    where
        Self::F32: Operand<A, Self> + Operand<B, Self>,
    {
        self.min_vectors(Operand::vector(self, a), Operand::vector(self, b))
    }

    /// Gives `b` if either is NaN.
    #[inline(always)]
    fn max<A, B>(self, a: A, b: B) -> Self::F32
    where
        Self::F32: Operand<A, Self> + Operand<B, Self>,
    {
        self.max_vectors(Operand::vector(self, a), Operand::vector(self, b))
    }

    /// A true division, since estimates differ between processors.
    #[inline(always)]
    fn reciprocal(self, value: Self::F32) -> Self::F32 {
        self.splat(1.0) / value
    }

    /// Gives `low` for NaN.
    #[inline(always)]
    fn clamp(self, value: Self::F32, low: f32, high: f32) -> Self::F32 {
        self.min(self.max(value, self.splat(low)), self.splat(high))
    }

    /// Holds a value from `-most` to `most`. Gives `-most` for NaN.
    #[inline(always)]
    fn limit(self, value: Self::F32, most: Self::F32) -> Self::F32 {
        self.min(self.max(value, -most), most)
    }

    #[inline(always)]
    fn within(self, value: Self::F32, low: f32, high: f32) -> Self::Mask {
        self.le(self.splat(low), value) & self.le(value, self.splat(high))
    }

    /// A high and a low part whose sum keeps 48 bits of the value.
    #[inline(always)]
    fn split(self, value: Self::F64) -> (Self::F32, Self::F32) {
        let high = self.to_single(value);
        (high, self.to_single(value - self.to_double(high)))
    }

    /// The reverse of [`Self::split`].
    #[inline(always)]
    fn join(self, high: Self::F32, low: Self::F32) -> Self::F64 {
        self.to_double(high) + self.to_double(low)
    }

    #[inline(always)]
    fn splat3(self, [x, y, z]: [f32; 3]) -> V3<Self::F32> {
        V3::new(self.splat(x), self.splat(y), self.splat(z))
    }

    #[inline(always)]
    fn to_single3(self, vector: V3<Self::F64>) -> V3<Self::F32> {
        V3::new(self.to_single(vector.x), self.to_single(vector.y), self.to_single(vector.z))
    }

    #[inline(always)]
    fn select3(self, mask: Self::Mask, yes: V3<Self::F32>, no: V3<Self::F32>) -> V3<Self::F32> {
        V3::new(
            self.select(mask, yes.x, no.x),
            self.select(mask, yes.y, no.y),
            self.select(mask, yes.z, no.z),
        )
    }

    #[inline(always)]
    fn to_double3(self, vector: V3<Self::F32>) -> V3<Self::F64> {
        V3::new(self.to_double(vector.x), self.to_double(vector.y), self.to_double(vector.z))
    }

    /// The lanes as an array, filled up with zeros.
    #[inline(always)]
    fn to_array(self, value: Self::F32) -> [f32; MAX_LANES] {
        let mut array = [0.0; MAX_LANES];
        self.store(value, &mut array);
        array
    }

    #[inline(always)]
    fn to_array_f64(self, value: Self::F64) -> [f64; MAX_LANES] {
        let mut array = [0.0; MAX_LANES];
        self.store_f64(value, &mut array);
        array
    }

    /// The zero vector stays zero.
    #[inline(always)]
    fn unit(self, vector: V3<Self::F32>) -> V3<Self::F32> {
        let length = self.sqrt(self.max(vector.dot(vector), self.splat(f32::MIN_POSITIVE)));
        vector * self.reciprocal(length)
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

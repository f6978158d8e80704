//! The lanes of the vector levels, on top of `fearless_simd`.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::prelude::*;

use super::transpose::Transpose;
use super::{Lanes, Line, Operand, V3};

/// The native vector width of the level that `S` proves to be present.
#[derive(Clone, Copy)]
pub struct Native<S>(pub S);

/// As many f64 lanes as there are f32 lanes, in two registers.
#[derive(Clone, Copy)]
pub struct Halves<T>(T, T);

macro_rules! on_both_halves {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: $operator<Output = T>> $operator for Halves<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }

        impl<T: $operator<f64, Output = T>> $operator<f64> for Halves<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                Self(self.0.$method(other), self.1.$method(other))
            }
        }
    )*};
}
on_both_halves!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd, T, F: SimdFrom<T, S>> Operand<T, Native<S>> for F {
    #[inline(always)]
    fn vector(lanes: Native<S>, value: T) -> Self {
        Self::simd_from(lanes.0, value)
    }
}

impl<S: Transpose> Lanes for Native<S> {
    const COUNT: usize = S::f32s::LEN;
    type F32 = S::f32s;
    type F64 = Halves<S::f64s>;
    type I32 = S::i32s;
    type Mask = S::mask32s;

    #[inline(never)]
    fn apart(self, work: impl FnOnce()) {
        self.0.vectorize(work);
    }
    #[inline(always)]
    fn splat(self, value: f32) -> Self::F32 {
        S::f32s::splat(self.0, value)
    }
    #[inline(always)]
    fn load(self, from: &[f32]) -> Self::F32 {
        S::f32s::from_slice(self.0, &from[..Self::COUNT])
    }
    #[inline(always)]
    fn store(self, value: Self::F32, to: &mut [f32]) {
        value.store_slice(&mut to[..Self::COUNT]);
    }
    #[inline(always)]
    fn sqrt(self, value: Self::F32) -> Self::F32 {
        value.sqrt()
    }
    #[inline(always)]
    fn abs(self, value: Self::F32) -> Self::F32 {
        value.abs()
    }
    #[inline(always)]
    fn lt_vectors(self, a: Self::F32, b: Self::F32) -> Self::Mask {
        a.simd_lt(b)
    }
    #[inline(always)]
    fn le_vectors(self, a: Self::F32, b: Self::F32) -> Self::Mask {
        a.simd_le(b)
    }
    #[inline(always)]
    fn select_vectors(self, mask: Self::Mask, yes: Self::F32, no: Self::F32) -> Self::F32 {
        mask.select(yes, no)
    }
    /// The x86 instructions are defined as the comparison and the selection that other processors need.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn min_vectors(self, a: Self::F32, b: Self::F32) -> Self::F32 {
        a.min(b)
    }
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn max_vectors(self, a: Self::F32, b: Self::F32) -> Self::F32 {
        a.max(b)
    }
    #[inline(always)]
    fn load_triples(self, from: &[[f64; 3]]) -> V3<Self::F64> {
        let (low, high) = from[..Self::COUNT].split_at(Self::COUNT / 2);
        let (low, high) = (self.0.triples(low), self.0.triples(high));
        V3::new(Halves(low[0], high[0]), Halves(low[1], high[1]), Halves(low[2], high[2]))
    }
    #[inline(always)]
    fn splat_f64(self, value: f64) -> Self::F64 {
        let half = S::f64s::splat(self.0, value);
        Halves(half, half)
    }
    #[inline(always)]
    fn load_f64(self, from: &[f64]) -> Self::F64 {
        let (low, high) = from[..Self::COUNT].split_at(Self::COUNT / 2);
        Halves(S::f64s::from_slice(self.0, low), S::f64s::from_slice(self.0, high))
    }
    #[inline(always)]
    fn store_f64(self, value: Self::F64, to: &mut [f64]) {
        let (low, high) = to[..Self::COUNT].split_at_mut(Self::COUNT / 2);
        value.0.store_slice(low);
        value.1.store_slice(high);
    }
    #[inline(always)]
    fn to_double(self, value: Self::F32) -> Self::F64 {
        let (low, high) = value.widen();
        Halves(low, high)
    }
    #[inline(always)]
    fn to_single(self, value: Self::F64) -> Self::F32 {
        value.0.narrow(value.1)
    }
    #[inline(always)]
    fn unless_negative(self, value: Self::F64, otherwise: Self::F64) -> Self::F64 {
        Halves(
            value.0.simd_lt(0.0).select(otherwise.0, value.0),
            value.1.simd_lt(0.0).select(otherwise.1, value.1),
        )
    }
    #[inline(always)]
    fn sqrt_f64(self, value: Self::F64) -> Self::F64 {
        Halves(value.0.sqrt(), value.1.sqrt())
    }
    #[inline(always)]
    fn abs_f64(self, value: Self::F64) -> Self::F64 {
        Halves(value.0.abs(), value.1.abs())
    }
    #[inline(always)]
    fn lt_f64(self, a: Self::F64, b: Self::F64) -> Self::Mask {
        a.0.simd_lt(b.0).narrow(a.1.simd_lt(b.1))
    }
    #[inline(always)]
    fn le_f64(self, a: Self::F64, b: Self::F64) -> Self::Mask {
        a.0.simd_le(b.0).narrow(a.1.simd_le(b.1))
    }
    #[inline(always)]
    fn select_f64(self, mask: Self::Mask, yes: Self::F64, no: Self::F64) -> Self::F64 {
        let (low, high) = mask.widen();
        Halves(low.select(yes.0, no.0), high.select(yes.1, no.1))
    }
    #[inline(always)]
    fn splat_i32(self, value: i32) -> Self::I32 {
        S::i32s::splat(self.0, value)
    }
    #[inline(always)]
    fn load_i32(self, from: &[i32]) -> Self::I32 {
        S::i32s::from_slice(self.0, &from[..Self::COUNT])
    }
    #[inline(always)]
    fn store_i32(self, value: Self::I32, to: &mut [i32]) {
        value.store_slice(&mut to[..Self::COUNT]);
    }
    #[inline(always)]
    fn le_i32(self, a: Self::I32, b: Self::I32) -> Self::Mask {
        a.simd_le(b)
    }
    #[inline(always)]
    fn select_i32(self, mask: Self::Mask, yes: Self::I32, no: Self::I32) -> Self::I32 {
        mask.select(yes, no)
    }
    #[inline(always)]
    fn clamp_i32(self, value: Self::I32, low: i32, high: i32) -> Self::I32 {
        value.max(low).min(high)
    }
    #[inline(always)]
    fn truncate(self, value: Self::F32) -> Self::I32 {
        value.to_int()
    }
    #[inline(always)]
    fn to_f32(self, value: Self::I32) -> Self::F32 {
        value.to_float()
    }
    #[inline(always)]
    fn bits_of(self, value: Self::F32) -> Self::I32 {
        value.bitcast()
    }
    #[inline(always)]
    fn bitmask(self, mask: Self::Mask) -> u32 {
        mask.to_bitmask() as u32
    }
    #[inline(always)]
    fn mask_of(self, bits: u32) -> Self::Mask {
        S::mask32s::from_bitmask(self.0, bits.into())
    }
    #[inline(always)]
    fn transpose<'a>(self, line_of_lane: impl Fn(usize) -> &'a Line) -> [Self::F32; 16] {
        self.0.transpose(line_of_lane)
    }
}

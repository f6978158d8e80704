//! One lane of plain numbers: the `scalar` level, and the arithmetic of every scalar path.

use super::{Lanes, Line, Operand, V3};

/// The level with a single lane.
#[derive(Clone, Copy, Debug)]
pub struct Scalar;

impl Operand<f32, Scalar> for f32 {
    #[inline(always)]
    fn vector(_: Scalar, value: f32) -> f32 {
        value
    }
}

impl Lanes for Scalar {
    const COUNT: usize = 1;
    type F32 = f32;
    type F64 = f64;
    type I32 = i32;
    type Mask = bool;

    #[inline(never)]
    fn apart(self, work: impl FnOnce()) {
        work();
    }
    #[inline(always)]
    fn splat(self, value: f32) -> f32 {
        value
    }
    #[inline(always)]
    fn load(self, from: &[f32]) -> f32 {
        from[0]
    }
    #[inline(always)]
    fn store(self, value: f32, to: &mut [f32]) {
        to[0] = value;
    }
    #[inline(always)]
    fn sqrt(self, value: f32) -> f32 {
        value.sqrt()
    }
    #[inline(always)]
    fn abs(self, value: f32) -> f32 {
        value.abs()
    }
    #[inline(always)]
    fn lt_vectors(self, a: f32, b: f32) -> bool {
        a < b
    }
    #[inline(always)]
    fn le_vectors(self, a: f32, b: f32) -> bool {
        a <= b
    }
    #[inline(always)]
    fn select_vectors(self, mask: bool, yes: f32, no: f32) -> f32 {
        if mask { yes } else { no }
    }
    #[inline(always)]
    fn splat_f64(self, value: f64) -> f64 {
        value
    }
    #[inline(always)]
    fn load_f64(self, from: &[f64]) -> f64 {
        from[0]
    }
    #[inline(always)]
    fn load_triples(self, from: &[[f64; 3]]) -> V3<f64> {
        V3::new(from[0][0], from[0][1], from[0][2])
    }
    #[inline(always)]
    fn store_f64(self, value: f64, to: &mut [f64]) {
        to[0] = value;
    }
    #[inline(always)]
    fn to_double(self, value: f32) -> f64 {
        f64::from(value)
    }
    #[inline(always)]
    fn to_single(self, value: f64) -> f32 {
        value as f32
    }
    #[inline(always)]
    fn unless_negative(self, value: f64, otherwise: f64) -> f64 {
        if value < 0.0 { otherwise } else { value }
    }
    #[inline(always)]
    fn sqrt_f64(self, value: f64) -> f64 {
        value.sqrt()
    }
    #[inline(always)]
    fn abs_f64(self, value: f64) -> f64 {
        value.abs()
    }
    #[inline(always)]
    fn lt_f64(self, a: f64, b: f64) -> bool {
        a < b
    }
    #[inline(always)]
    fn le_f64(self, a: f64, b: f64) -> bool {
        a <= b
    }
    #[inline(always)]
    fn select_f64(self, mask: bool, yes: f64, no: f64) -> f64 {
        if mask { yes } else { no }
    }
    #[inline(always)]
    fn splat_i32(self, value: i32) -> i32 {
        value
    }
    #[inline(always)]
    fn load_i32(self, from: &[i32]) -> i32 {
        from[0]
    }
    #[inline(always)]
    fn store_i32(self, value: i32, to: &mut [i32]) {
        to[0] = value;
    }
    #[inline(always)]
    fn le_i32(self, a: i32, b: i32) -> bool {
        a <= b
    }
    #[inline(always)]
    fn select_i32(self, mask: bool, yes: i32, no: i32) -> i32 {
        if mask { yes } else { no }
    }
    #[inline(always)]
    fn clamp_i32(self, value: i32, low: i32, high: i32) -> i32 {
        value.max(low).min(high)
    }
    #[inline(always)]
    fn truncate(self, value: f32) -> i32 {
        value as i32
    }
    #[inline(always)]
    fn to_f32(self, value: i32) -> f32 {
        value as f32
    }
    #[inline(always)]
    fn bits_of(self, value: f32) -> i32 {
        value.to_bits() as i32
    }
    #[inline(always)]
    fn bitmask(self, mask: bool) -> u32 {
        u32::from(mask)
    }
    #[inline(always)]
    fn mask_of(self, bits: u32) -> bool {
        bits & 1 == 1
    }
    #[inline(always)]
    fn transpose<'a>(self, line_of_lane: impl Fn(usize) -> &'a Line) -> [f32; 16] {
        *line_of_lane(0)
    }
}

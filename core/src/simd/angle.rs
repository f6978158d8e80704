//! The arctangent, sine and cosine in lanes, with the same bits at every level.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

use super::Lanes;

/// The tangent of a sixteenth of a turn. Every angle is brought within that of an axis or a diagonal.
const REDUCED: f32 = SQRT_2 - 1.0;
/// The terms in t^3 to t^9 of a polynomial for the arctangent up to there (Moshier's, from the Cephes library).
const TERMS: [f32; 4] = [-0.333_329_5, 0.199_777_11, -0.138_776_85, 0.080_537_446];

/// The angle of `(x, y)` from -pi to pi, within 4e-7 radians. A zero of either sign counts as positive, so the
/// origin has the angle 0. It is NaN if either number is.
#[inline(always)]
pub fn atan2<L: Lanes>(lanes: L, y: L::F32, x: L::F32) -> L::F32 {
    let (run, rise) = (lanes.abs(x), lanes.abs(y));
    let is_steep = lanes.lt(run, rise);
    let (short, long) = (lanes.select(is_steep, run, rise), lanes.select(is_steep, rise, run));
    let is_diagonal = lanes.lt(long * REDUCED, short);
    let divisor = lanes.max(f32::MIN_POSITIVE, lanes.select(is_diagonal, short + long, long));
    let t = lanes.select(is_diagonal, short - long, short) / divisor;
    let square = t * t;
    let series = ((square * TERMS[3] + TERMS[2]) * square + TERMS[1]) * square + TERMS[0];
    let angle = series * square * t + t + lanes.select(is_diagonal, FRAC_PI_4, 0.0);
    let angle = lanes.select(is_steep, -angle + FRAC_PI_2, angle);
    let angle = lanes.select(lanes.lt(x, 0.0), -angle + PI, angle);
    lanes.select(lanes.lt(y, 0.0), -angle, angle)
}

/// The sine and the cosine, within 1e-6 from -pi to pi and within 1e-3 out to twice that.
#[inline(always)]
pub fn sin_cos<L: Lanes>(lanes: L, angle: L::F32) -> (L::F32, L::F32) {
    // Taylor's series for a quarter of the angle, which is then doubled twice.
    let quarter = lanes.clamp(angle, -TAU, TAU) * 0.25;
    let square = quarter * quarter;
    let odd = ((square * (1.0 / 362_880.0) - 1.0 / 5040.0) * square + 1.0 / 120.0) * square - 1.0 / 6.0;
    let even = ((square * (1.0 / 40_320.0) - 1.0 / 720.0) * square + 1.0 / 24.0) * square - 0.5;
    let (sin, cos) = (odd * square * quarter + quarter, even * square + 1.0);
    let (sin, cos) = ((sin + sin) * cos, (sin + sin) * -sin + 1.0);
    ((sin + sin) * cos, (sin + sin) * -sin + 1.0)
}

#[cfg(test)]
mod tests {
    use super::{atan2, sin_cos};
    use crate::simd::Scalar;

    #[test]
    fn the_sine_and_cosine_agree_with_libm() {
        for angle in (-62_831..=62_831).map(|step| step as f32 * 1e-4) {
            let ((sin, cos), expected) = (sin_cos(Scalar, angle), libm::sincos(angle.into()));
            let error = (f64::from(sin) - expected.0).abs().max((f64::from(cos) - expected.1).abs());
            assert!(error < if angle.abs() < 3.15 { 1e-6 } else { 1e-3 }, "{angle} {error}");
        }
    }

    #[test]
    fn it_agrees_with_libm_all_round() {
        for step in 0..100_000 {
            let (y, x) = libm::sincosf(step as f32 * 6.3e-5);
            let size = libm::exp10f((step % 41 - 20) as f32);
            let (y, x) = (y * size, x * size);
            assert!(
                (f64::from(atan2(Scalar, y, x)) - libm::atan2(y.into(), x.into())).abs() < 4e-7,
                "{y} {x}"
            );
        }
        assert_eq!(atan2(Scalar, -0.0, -0.0), 0.0);
        assert!(atan2(Scalar, f32::NAN, 1.0).is_nan() && atan2(Scalar, 1.0, f32::NAN).is_nan());
    }
}

//! The point-quad kernel: one position against one cell, in every lane.
//!
//! With M the middle of the blended gate, W its span and N its up vector, the fraction `t` of the cell is the
//! root of the cubic `(p - M(t)) . (N(t) x W(t))`. What remains is two linear equations in the gate's plane.

use trackspace_core::lanes::{Lanes, Ring, V3};
use trackspace_core::order::SURE_HEIGHTS;
use trackspace_core::packed::GateLanes;

use super::Lateral;

/// Metres of error in `s` beyond which a lane is solved again in f64.
const TOLERANCE: f32 = 3e-5;
/// The rounding error of the cubic, relative to the size of its terms.
const ROUNDING: f32 = 1.2e-7;
/// The least squared sine of the angle between a gate and its up vector that f32 solves well.
const LEAST_SQUARENESS: f32 = 0.25;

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

/// A gate as seen from a position.
#[derive(Clone, Copy)]
pub struct Plane<F> {
    to_point: V3<F>,
    across: V3<F>,
    up: V3<F>,
    normal: V3<F>,
    /// Not negative if the position is on or past the gate. Both cells at a gate compute the same bits,
    /// so the position belongs to exactly one of them.
    pub ahead: F,
}

impl<F: Ring> Plane<F> {
    /// With `flat`, everything is seen from above.
    #[inline(always)]
    pub fn new<L: Lanes<F32 = F>>(lanes: L, gate: &GateLanes<F>, point: &Point<F>, flat: bool) -> Self {
        let mut to_point = (point.high - gate.middle_high) + (point.low - gate.middle_low);
        let (mut across, mut up) = (gate.across, gate.up);
        if flat {
            let zero = lanes.splat(0.0);
            (to_point.z, across.z, up) = (zero, zero, V3::new(zero, zero, lanes.splat(1.0)));
        }
        let normal = up.cross(across);
        Self { to_point, across, up, normal, ahead: to_point.dot(normal) }
    }
}

/// Where a position lies relative to the two gates of a cell.
#[derive(Clone, Copy)]
pub struct Bracket<L: Lanes> {
    pub start: Plane<L::F32>,
    pub end: Plane<L::F32>,
    /// The position is between the gates.
    pub inside: L::Mask,
    /// A first estimate of `t`, which also tells how many cells away a position outside is.
    pub estimate: L::F32,
}

impl<L: Lanes> Bracket<L> {
    #[inline(always)]
    pub fn new(
        lanes: L,
        [first, second]: &[GateLanes<L::F32>; 2],
        point: &Point<L::F32>,
        flat: bool,
    ) -> Self {
        let (start, end) = (Plane::new(lanes, first, point, flat), Plane::new(lanes, second, point, flat));
        let zero = lanes.splat(0.0);
        let inside = lanes.le(zero, start.ahead) & lanes.lt(end.ahead, zero);
        Self { start, end, inside, estimate: start.ahead / (start.ahead - end.ahead) }
    }
}

/// The coordinates of positions that are inside their cells.
#[derive(Clone, Copy)]
pub struct Solution<L: Lanes> {
    pub t: L::F32,
    pub s: L::F64,
    /// The range of `s` of the cell.
    pub span: L::F32,
    pub lateral: Lateral<L::F32>,
    /// The iteration converged, and f32 was precise enough.
    pub trusted: L::Mask,
    /// The height is one for which the cell's order holds.
    pub sure: L::Mask,
}

/// Solves for the coordinates.
#[inline(always)]
pub fn solve<L: Lanes>(
    lanes: L,
    gates: &[GateLanes<L::F32>; 2],
    bracket: &Bracket<L>,
    flat: bool,
) -> Solution<L> {
    let ([first, second], Bracket { start, end, .. }) = (gates, bracket);
    let (shift, widening, roll) =
        (end.to_point - start.to_point, end.across - start.across, end.up - start.up);

    // The normal is `start.normal + t * linear + t^2 * quadratic`. At 1 the cubic is `end.ahead`.
    let quadratic = roll.cross(widening);
    let linear = end.normal - start.normal - quadratic;
    let c0 = start.ahead;
    let c1 = shift.dot(start.normal) + start.to_point.dot(linear);
    let c3 = shift.dot(quadratic);
    let c2 = end.ahead - c0 - c1 - c3;
    let (twice_c2, thrice_c3) = (c2 + c2, c3 * lanes.splat(3.0));
    let mut t = bracket.estimate;
    let mut slope = c1;
    for _ in 0..2 {
        slope = c1 + t * (twice_c2 + t * thrice_c3);
        t = t - (c0 + t * (c1 + t * (c2 + t * c3))) / slope;
    }
    let t = lanes.clamp(t, 0.0, 1.0);
    let residual = c0 + t * (c1 + t * (c2 + t * c3));

    let (to_point, across, up) =
        (start.to_point + shift * t, start.across + widening * t, start.up + roll * t);
    let (across_across, up_up, across_up) = (across.dot(across), up.dot(up), across.dot(up));
    let (point_across, point_up) = (to_point.dot(across), to_point.dot(up));
    let determinant = across_across * up_up - across_up * across_up;
    let inverse = lanes.splat(1.0) / determinant;
    let sideways = (point_across * up_up - point_up * across_up) * inverse;
    let upward = (point_up * across_across - point_across * across_up) * inverse;
    let full_across = first.across.lerp(second.across, t);
    let width = lanes.sqrt(if flat { full_across.dot(full_across) } else { across_across });
    let (half, share) = (lanes.splat(0.5), first.share + (second.share - first.share) * t);
    let lateral = Lateral {
        v: sideways + sideways,
        offset: (sideways + (half - share)) * width,
        height: if flat { lanes.splat(0.0) } else { upward * lanes.sqrt(up_up) },
        left: (half + sideways) * width,
        right: (half - sideways) * width,
    };

    let span = (second.s_high - first.s_high) + (second.s_low - first.s_low);
    let size = span + lanes.abs(sideways) * width + lanes.abs(upward);
    let error = lanes.abs(residual) + size * width * lanes.splat(ROUNDING);
    let trusted = lanes.le(error * span, -slope * lanes.splat(TOLERANCE))
        & lanes.le(size, lanes.splat(TOLERANCE / ROUNDING))
        & lanes.le(across_across * lanes.splat(LEAST_SQUARENESS), determinant);
    Solution {
        t,
        s: lanes.widen(first.s_high) + lanes.widen(first.s_low + span * t),
        span,
        lateral,
        trusted,
        sure: lanes.within(upward, SURE_HEIGHTS[0], SURE_HEIGHTS[1]),
    }
}

/// From how many cells behind and ahead a walk must reach this cell; see `trackspace_core::order`.
#[inline(always)]
pub fn order<L: Lanes>(lanes: L, gate: &GateLanes<L::F32>, flat: bool) -> (L::I32, L::I32) {
    let bytes = lanes.bits_of(gate.order) >> if flat { 16 } else { 0 };
    (bytes & lanes.splat_i32(0xFF), (bytes >> 8) & lanes.splat_i32(0xFF))
}

/// The whole cells in a number of cells, rounded down and kept within 100 of zero.
#[inline(always)]
pub fn whole_cells<L: Lanes>(lanes: L, cells: L::F32) -> L::I32 {
    lanes.truncate(lanes.clamp(cells + lanes.splat(100.0), 0.0, 200.0)) - lanes.splat_i32(100)
}

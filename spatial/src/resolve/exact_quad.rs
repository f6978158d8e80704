//! The point-quad problem in f64, in lanes. The scalar path runs it in one lane.

use trackspace_core::internal::{GateTable, Lanes, MAX_LANES, V3};

use super::Lateral;

/// Bisection alone reaches the last bit of `t` in fewer steps.
const MOST_STEPS: usize = 64;
/// Secant steps, after which the bracket is only halved.
const SECANT_STEPS: usize = 8;
/// The root is found once the bracket, or the function as a share of its range, is this small.
const PRECISION: f64 = 1e-12;
/// The squared area of a cross-section under which it has no plane to measure in.
const LEAST_DETERMINANT: f64 = 1e-24;

/// A cross-section per lane.
#[derive(Clone, Copy)]
pub struct ExactSection<L: Lanes> {
    left: V3<L::F64>,
    right: V3<L::F64>,
    up: V3<L::F64>,
    share: L::F64,
    pub s: L::F64,
}

impl<L: Lanes> ExactSection<L> {
    #[inline(always)]
    pub fn of_gates(lanes: L, table: &GateTable, gate_of_lane: impl Fn(usize) -> usize) -> Self {
        let (mut vectors, mut share, mut s) =
            ([[[0.0; 3]; MAX_LANES]; 3], [0.0; MAX_LANES], [0.0; MAX_LANES]);
        for lane in 0..L::COUNT {
            let gate = gate_of_lane(lane);
            (vectors[0][lane], vectors[1][lane]) = (table.left[gate].into(), table.right[gate].into());
            (vectors[2][lane], share[lane], s[lane]) =
                (table.up[gate].into(), table.share[gate], table.s[gate]);
        }
        Self {
            left: lanes.load_triples(&vectors[0]),
            right: lanes.load_triples(&vectors[1]),
            up: lanes.load_triples(&vectors[2]),
            share: lanes.load_f64(&share),
            s: lanes.load_f64(&s),
        }
    }

    #[inline(always)]
    pub fn blend(&self, other: &Self, t: L::F64) -> Self {
        Self {
            left: self.left.lerp(other.left, t),
            right: self.right.lerp(other.right, t),
            up: self.up.lerp(other.up, t),
            share: self.share + (other.share - self.share) * t,
            s: self.s + (other.s - self.s) * t,
        }
    }

    /// With `flat`, as seen from above.
    #[inline(always)]
    fn as_seen(mut self, lanes: L, flat: bool) -> Self {
        if flat {
            let zero = lanes.splat_f64(0.0);
            (self.left.z, self.right.z, self.up) = (zero, zero, V3::new(zero, zero, lanes.splat_f64(1.0)));
        }
        self
    }

    #[inline(always)]
    fn middle_to(&self, lanes: L, point: V3<L::F64>) -> V3<L::F64> {
        point - (self.left + self.right) * lanes.splat_f64(0.5)
    }

    /// Positive if the point is past the plane of the cross-section.
    #[inline(always)]
    fn ahead(&self, lanes: L, point: V3<L::F64>) -> L::F64 {
        self.middle_to(lanes, point).dot(self.up.cross(self.right - self.left))
    }

    /// The coordinates of the point's projection into the plane of the cross-section. Always finite.
    #[inline(always)]
    pub fn lateral(&self, lanes: L, point: V3<L::F64>, flat: bool) -> Lateral<L::F32> {
        let (seen, mut to_point) = (self.as_seen(lanes, flat), self.middle_to(lanes, point));
        let (across, up, zero) = (seen.right - seen.left, seen.up, lanes.splat_f64(0.0));
        if flat {
            to_point.z = zero;
        }
        let determinant = up.cross(across).dot(up.cross(across));
        let sideways = (to_point.dot(across) * up.dot(up) - to_point.dot(up) * across.dot(up)) / determinant;
        let upward =
            (to_point.dot(up) * across.dot(across) - to_point.dot(across) * across.dot(up)) / determinant;
        // A wall seen from above has no width to measure against, and nothing is on it.
        let has_plane = lanes.lt_f64(lanes.splat_f64(LEAST_DETERMINANT), determinant);
        let sideways = lanes.select_f64(has_plane, sideways, lanes.splat_f64(1.0));
        let height = lanes.select_f64(has_plane, upward, zero) * lanes.sqrt_f64(up.dot(up));
        let width = lanes.sqrt_f64((self.right - self.left).dot(self.right - self.left));
        Lateral {
            v: finite_f32(lanes, sideways * 2.0),
            offset: finite_f32(lanes, (sideways + 0.5 - self.share) * width),
            height: finite_f32(lanes, if flat { zero } else { height }),
            left: finite_f32(lanes, (sideways + 0.5) * width),
            right: finite_f32(lanes, (lanes.splat_f64(0.5) - sideways) * width),
        }
    }
}

#[inline(always)]
fn finite_f32<L: Lanes>(lanes: L, value: L::F64) -> L::F32 {
    lanes.max(f32::MIN, lanes.min(f32::MAX, lanes.to_single(value)))
}

/// A fraction of a cell, and how far the point is ahead of the cross-section there.
#[derive(Clone, Copy)]
struct Trial<F> {
    t: F,
    ahead: F,
}

/// The fraction of each `wanted` lane's cell at which the cross-section passes through the point, or else the end that
/// is nearer to doing so. It takes secant steps while they stay inside the bracket, and halves that when they do not settle.
#[inline(always)]
pub fn root<L: Lanes>(
    lanes: L,
    gates: &[ExactSection<L>; 2],
    point: V3<L::F64>,
    flat: bool,
    wanted: L::Mask,
) -> L::F64 {
    let (start, end) = (gates[0].as_seen(lanes, flat), gates[1].as_seen(lanes, flat));
    let (zero, one) = (lanes.splat_f64(0.0), lanes.splat_f64(1.0));
    let mut older = Trial { t: zero, ahead: start.blend(&end, zero).ahead(lanes, point) };
    let mut newer = Trial { t: one, ahead: start.blend(&end, one).ahead(lanes, point) };
    let is_start_nearer = lanes.le_f64(lanes.abs_f64(older.ahead), lanes.abs_f64(newer.ahead));
    let (mut found, mut low, mut high) = (lanes.select_f64(is_start_nearer, zero, one), zero, one);
    let mut open = wanted & !(lanes.le_f64(older.ahead, zero) | lanes.le_f64(zero, newer.ahead));
    let close_enough = (older.ahead - newer.ahead) * PRECISION;
    for step in 0..MOST_STEPS {
        if lanes.bitmask(open) == 0 {
            break;
        }
        let mut t = (low + high) * 0.5;
        if step < SECANT_STEPS {
            let secant = newer.t - newer.ahead * (newer.t - older.t) / (newer.ahead - older.ahead);
            t = lanes.select_f64(lanes.lt_f64(low, secant) & lanes.lt_f64(secant, high), secant, t);
        }
        (older, newer) = (newer, Trial { t, ahead: start.blend(&end, t).ahead(lanes, point) });
        found = lanes.select_f64(open, t, found);
        let is_narrow = lanes.lt_f64(high - low, lanes.splat_f64(PRECISION));
        open = open & !(lanes.le_f64(lanes.abs_f64(newer.ahead), close_enough) | is_narrow);
        let is_past = lanes.lt_f64(zero, newer.ahead);
        (low, high) = (lanes.select_f64(is_past, t, low), lanes.select_f64(is_past, high, t));
    }
    found
}

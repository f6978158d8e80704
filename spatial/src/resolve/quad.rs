//! The point-quad kernel: one position against one cell, in every lane.
//!
//! With M the middle of the blended gate, W its span and N its up vector, the fraction `t` of the cell is the
//! root of the cubic `(p - M(t)) . (N(t) x W(t))`. What remains is two linear equations in the gate's plane.

use trackspace_core::internal::{GateLanes, Lanes, Model, Ring, SURE_HEIGHTS, V3, load_cells};

use super::{Count, Lateral, Point};

/// Metres of error in `s` beyond which a lane is solved again in f64.
const TOLERANCE: f32 = 3e-5;
/// The rounding error of the cubic, relative to the size of its terms.
const ROUNDING: f32 = 1.2e-7;
/// The least squared sine of the angle between a gate and its up vector that f32 solves well.
const LEAST_SQUARENESS: f32 = 0.25;
/// Tests of a guessed cell before a lane takes the scalar path.
const ROUNDS: usize = 4;
pub const NEWTON_STEPS: usize = 2;
/// Metres from its guessed cell beyond which no other guess will find a position.
const FAR: f32 = 96.0;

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

/// A quantity that is linear in `t`.
#[derive(Clone, Copy)]
struct Blend<T> {
    start: T,
    change: T,
}

/// A position against a cell. It is solved in steps, so that a batch can take each step for several vectors
/// in turn, and the processor has other work while it waits for a division.
#[derive(Clone, Copy)]
pub struct Problem<L: Lanes> {
    /// The position is between the gates.
    pub inside: L::Mask,
    /// The cubic at 0 and at 1.
    ends: [L::F32; 2],
    /// Its coefficients of `t` and `t^3`.
    linear: L::F32,
    cubic: L::F32,
    to_point: Blend<V3<L::F32>>,
    across: Blend<V3<L::F32>>,
    up: Blend<V3<L::F32>>,
    /// The vertical part of the span, which `across` lacks when seen from above.
    rise: Blend<L::F32>,
    share: Blend<L::F32>,
    s_high: L::F32,
    s_low: L::F32,
    /// The range of `s` of the cell.
    pub span: L::F32,
    order: L::F32,
}

/// The cubic's coefficients, the last two of its slope's, and the present `t`.
#[derive(Clone, Copy)]
pub struct Cubic<F> {
    value: [F; 4],
    slope: [F; 2],
    t: F,
}

impl<F: Ring + std::ops::Div<Output = F>> Cubic<F> {
    #[inline(always)]
    pub fn filled(value: F) -> Self {
        Self { value: [value; 4], slope: [value; 2], t: value }
    }

    #[inline(always)]
    fn at(&self, t: F) -> Root<F> {
        let ([c0, c1, c2, c3], [twice_c2, thrice_c3]) = (self.value, self.slope);
        Root { t, slope: c1 + t * (twice_c2 + t * thrice_c3), residual: c0 + t * (c1 + t * (c2 + t * c3)) }
    }

    #[inline(always)]
    pub fn step(&mut self) {
        let Root { t, slope, residual } = self.at(self.t);
        self.t = t - residual / slope;
    }

    #[inline(always)]
    pub fn root<L: Lanes<F32 = F>>(&self, lanes: L) -> Root<F> {
        self.at(lanes.clamp(self.t, 0.0, 1.0))
    }
}

/// Where in their cells the positions lie.
#[derive(Clone, Copy)]
pub struct Root<F> {
    pub t: F,
    slope: F,
    residual: F,
}

/// The coordinates of positions that are inside their cells.
#[derive(Clone, Copy)]
pub struct Solution<L: Lanes> {
    pub lateral: Lateral<L::F32>,
    /// The iteration converged, and f32 was precise enough.
    pub trusted: L::Mask,
    /// The height is one for which the cell's order holds.
    pub sure: L::Mask,
}

impl<L: Lanes> Problem<L> {
    #[inline(always)]
    pub fn new(
        lanes: L,
        [first, second]: &[GateLanes<L::F32>; 2],
        point: &Point<L::F32>,
        flat: bool,
    ) -> Self {
        let (start, end) = (Plane::new(lanes, first, point, flat), Plane::new(lanes, second, point, flat));
        let (shift, widening, roll) =
            (end.to_point - start.to_point, end.across - start.across, end.up - start.up);
        // The normal is `start.normal + t * turning + t^2 * twisting`.
        let twisting = roll.cross(widening);
        let turning = end.normal - start.normal - twisting;
        let zero = lanes.splat(0.0);
        Self {
            inside: lanes.le(zero, start.ahead) & lanes.lt(end.ahead, zero),
            ends: [start.ahead, end.ahead],
            linear: shift.dot(start.normal) + start.to_point.dot(turning),
            cubic: shift.dot(twisting),
            to_point: Blend { start: start.to_point, change: shift },
            across: Blend { start: start.across, change: widening },
            up: Blend { start: start.up, change: roll },
            rise: Blend { start: first.across.z, change: second.across.z - first.across.z },
            share: Blend { start: first.share, change: second.share - first.share },
            s_high: first.s_high,
            s_low: first.s_low,
            span: (second.s_high - first.s_high) + (second.s_low - first.s_low),
            order: first.order,
        }
    }

    /// A first estimate of `t`, which also tells how many cells away a position outside is.
    #[inline(always)]
    pub fn estimate(&self) -> L::F32 {
        self.ends[0] / (self.ends[0] - self.ends[1])
    }

    /// The cubic, at its first estimate.
    #[inline(always)]
    pub fn cubic(&self) -> Cubic<L::F32> {
        let (c0, c1, c3) = (self.ends[0], self.linear, self.cubic);
        let c2 = self.ends[1] - c0 - c1 - c3;
        Cubic { value: [c0, c1, c2, c3], slope: [c2 + c2, c3 * 3.0], t: self.estimate() }
    }

    /// Two Newton steps from the estimate.
    #[inline(always)]
    pub fn root(&self, lanes: L) -> Root<L::F32> {
        let mut cubic = self.cubic();
        for _ in 0..NEWTON_STEPS {
            cubic.step();
        }
        cubic.root(lanes)
    }

    /// The likely cells at some fractions of these ones, which may be far beyond 0 and 1.
    #[inline(always)]
    pub fn cells_at(&self, lanes: L, model: &Model, cells: L::I32, fractions: L::F32) -> L::I32 {
        let cells = if model.cell_guess.is_empty() {
            cells + whole_cells(lanes, fractions)
        } else {
            model.cell_guess.cells(lanes, cells, self.s_high, self.s_low + self.span * fractions)
        };
        lanes.clamp_i32(cells, 0, model.packed.len() as i32 - 2)
    }

    /// The lanes whose positions are so far outside that they have teleported or are invalid.
    #[inline(always)]
    pub fn is_far(&self, lanes: L) -> L::Mask {
        !lanes.within(self.estimate() * lanes.min(self.span, FAR / 3.0), -FAR, FAR)
    }

    /// As the gate table counts it.
    #[inline(always)]
    pub fn s(&self, lanes: L, root: &Root<L::F32>) -> L::F64 {
        lanes.to_double(self.s_high) + lanes.to_double(self.s_low + self.span * root.t)
    }

    #[inline(always)]
    pub fn solution(&self, lanes: L, root: &Root<L::F32>, flat: bool) -> Solution<L> {
        let t = root.t;
        let to_point = self.to_point.start + self.to_point.change * t;
        let (across, up) = (self.across.start + self.across.change * t, self.up.start + self.up.change * t);
        let (across_across, up_up, across_up) = (across.dot(across), up.dot(up), across.dot(up));
        let (point_across, point_up) = (to_point.dot(across), to_point.dot(up));
        let determinant = across_across * up_up - across_up * across_up;
        let inverse = lanes.splat(1.0) / determinant;
        let sideways = (point_across * up_up - point_up * across_up) * inverse;
        let upward = (point_up * across_across - point_across * across_up) * inverse;
        let (width, height) = if flat {
            let rise = self.rise.start + self.rise.change * t;
            (lanes.sqrt(across_across + rise * rise), lanes.splat(0.0))
        } else {
            (lanes.sqrt(across_across), upward * lanes.sqrt(up_up))
        };
        let (half, share) = (lanes.splat(0.5), self.share.start + self.share.change * t);
        let lateral = Lateral {
            v: sideways + sideways,
            offset: (sideways + (half - share)) * width,
            height,
            left: (half + sideways) * width,
            right: (half - sideways) * width,
        };

        let size = self.span + lanes.abs(sideways) * width + lanes.abs(upward);
        let error = lanes.abs(root.residual) + size * width * ROUNDING;
        let trusted = lanes.le(error * self.span, root.slope * -TOLERANCE)
            & lanes.le(size, TOLERANCE / ROUNDING)
            & lanes.le(across_across * LEAST_SQUARENESS, determinant);
        Solution { lateral, trusted, sure: lanes.within(upward, SURE_HEIGHTS[0], SURE_HEIGHTS[1]) }
    }

    /// From how many cells behind and ahead a walk must reach this cell; see `trackspace_core::order`.
    #[inline(always)]
    pub fn order(&self, lanes: L, flat: bool) -> (L::I32, L::I32) {
        let bytes = if flat { lanes.bits_of(self.order) >> 16 } else { lanes.bits_of(self.order) };
        (bytes & 0xFF, (bytes >> 8) & 0xFF)
    }
}

/// Tests the guessed cells, and corrects the guesses of the `wanted` lanes a few times if they miss.
/// Those guesses must be in range, and stay so. Only the lanes that needed a test count as `tested`.
#[inline(always)]
pub fn find_cells<L: Lanes>(
    lanes: L,
    model: &Model,
    guesses: &mut [i32],
    wanted: L::Mask,
    point: &Point<L::F32>,
    flat: bool,
    tested: &Count,
) -> Problem<L> {
    let mut problem = Problem::new(lanes, &load_cells(lanes, &model.packed, guesses), point, flat);
    tested.add(lanes.bitmask(wanted).count_ones());
    correct_cells(lanes, model, guesses, wanted, (point, flat), &mut problem, tested);
    problem
}

/// The later rounds of [`find_cells`].
#[inline(always)]
pub fn correct_cells<L: Lanes>(
    lanes: L,
    model: &Model,
    guesses: &mut [i32],
    wanted: L::Mask,
    (point, flat): (&Point<L::F32>, bool),
    problem: &mut Problem<L>,
    tested: &Count,
) {
    for _ in 1..ROUNDS {
        let missed = wanted & !problem.inside;
        if lanes.bitmask(missed) == 0 {
            return;
        }
        let (retry, cells) = (missed & !problem.is_far(lanes), lanes.load_i32(guesses));
        if lanes.bitmask(retry) == 0 {
            return;
        }
        tested.add(lanes.bitmask(retry).count_ones());
        // Rounding may point to the same cell again, though the position is just outside it.
        let corrected = problem.cells_at(lanes, model, cells, problem.estimate());
        let is_past = lanes.le(0.0, problem.ends[0]);
        let next = cells + lanes.select_i32(is_past, lanes.splat_i32(1), lanes.splat_i32(-1));
        let is_same = lanes.le_i32(corrected, cells) & lanes.le_i32(cells, corrected);
        let corrected =
            lanes.select_i32(is_same, lanes.clamp_i32(next, 0, model.packed.len() as i32 - 2), corrected);
        lanes.store_i32(lanes.select_i32(retry, corrected, cells), guesses);
        *problem = Problem::new(lanes, &load_cells(lanes, &model.packed, guesses), point, flat);
    }
}

/// The whole cells in a number of cells, rounded down and kept within 100 of zero.
#[inline(always)]
pub fn whole_cells<L: Lanes>(lanes: L, cells: L::F32) -> L::I32 {
    lanes.truncate(lanes.clamp(cells + 100.0, 0.0, 200.0)) - 100
}

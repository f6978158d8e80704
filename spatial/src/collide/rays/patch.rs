//! A ray against a twisted quad, in f64 and in lanes (after Reshetov, "Cool Patches", 2019).
//!
//! The quad is swept by a straight line as `t` goes from 0 to 1. The ray meets that line where the two lie in one plane,
//! which is a quadratic in `t`.

use trackspace_core::internal::{Lanes, V3};

/// The share by which a quad reaches past its edges, so that no ray slips between two through rounding.
const OVERLAP: f64 = 1e-7;
/// Metres behind its origin at which a ray still meets a surface, so that one that starts on it does.
const BEHIND: f64 = 1e-7;
/// The squared sine of the angle under which a ray lies in the surface, and does not meet it.
const PARALLEL: f64 = 1e-22;

/// One quad and one ray per lane.
pub struct Patch<L: Lanes> {
    /// From the ray's origin to the line's first end at `t = 0`, and that end's move up to `t = 1`.
    start: [V3<L::F64>; 2],
    /// The same for the vector along the line.
    line: [V3<L::F64>; 2],
    direction: V3<L::F64>,
}

/// Where each lane's ray first meets its quad.
pub struct Meeting<L: Lanes> {
    pub is_hit: L::Mask,
    pub distance: L::F64,
    pub t: L::F64,
    /// The fraction of the line.
    pub u: L::F64,
    /// Of any length, on either side.
    normal: V3<L::F64>,
}

impl<L: Lanes> Patch<L> {
    /// The corners are the line's two ends at `t = 0`, and then at `t = 1`. The direction has unit length.
    #[inline(always)]
    pub fn new([a, b, c, d]: [V3<L::F64>; 4], origin: V3<L::F64>, direction: V3<L::F64>) -> Self {
        Self { start: [a - origin, c - a], line: [b - a, (d - c) - (b - a)], direction }
    }

    /// The first meeting within some metres.
    #[inline(always)]
    pub fn meet(&self, lanes: L, max_distance: f64) -> Meeting<L> {
        let (zero, most) = (lanes.splat_f64(0.0), lanes.splat_f64(max_distance));
        let (square, square_step) = (self.line[0].cross(self.direction), self.line[1].cross(self.direction));
        let constant = self.start[0].dot(square);
        let linear = self.start[1].dot(square) + self.start[0].dot(square_step);
        let quadratic = self.start[1].dot(square_step);
        // This form keeps its digits when the quad is flat, and the quadratic term vanishes.
        let root = lanes.sqrt_f64(linear * linear - constant * quadratic * 4.0);
        let half_sum = (linear + lanes.select_f64(lanes.lt_f64(linear, zero), zero - root, root)) * -0.5;
        let first = self.at(lanes, constant / half_sum, most);
        let t = half_sum / quadratic;
        if lanes.bitmask(is_fraction(lanes, t)) == 0 {
            return first;
        }
        let second = self.at(lanes, t, most);
        let is_better = second.is_hit & (!first.is_hit | lanes.lt_f64(second.distance, first.distance));
        Meeting {
            is_hit: first.is_hit | second.is_hit,
            distance: lanes.select_f64(is_better, second.distance, first.distance),
            t: lanes.select_f64(is_better, second.t, first.t),
            u: lanes.select_f64(is_better, second.u, first.u),
            normal: V3::new(
                lanes.select_f64(is_better, second.normal.x, first.normal.x),
                lanes.select_f64(is_better, second.normal.y, first.normal.y),
                lanes.select_f64(is_better, second.normal.z, first.normal.z),
            ),
        }
    }

    /// The unit normal at a meeting, on the side that the ray comes from.
    #[inline(always)]
    pub fn facing_normal(&self, lanes: L, meeting: &Meeting<L>) -> V3<L::F32> {
        let normal = lanes.unit(lanes.to_single3(meeting.normal));
        let is_away = lanes.lt_f64(lanes.splat_f64(0.0), meeting.normal.dot(self.direction));
        normal * lanes.select(is_away, -1.0, 1.0)
    }

    #[inline(always)]
    fn at(&self, lanes: L, t: L::F64, most: L::F64) -> Meeting<L> {
        let (start, line) = (self.start[0] + self.start[1] * t, self.line[0] + self.line[1] * t);
        // The parts of the start and of the line that lie along the ray, and what is left of the line.
        let (start_along, line_along) = (start.dot(self.direction), line.dot(self.direction));
        let line_across = line - self.direction * line_along;
        let u = (self.direction * start_along - start).dot(line_across) / line_across.dot(line_across);
        let distance = start_along + line_along * u;
        // At the tip of a triangular quad the surface has no direction of its own, and takes that just beside the tip.
        let normal = line.cross(self.start[1] + self.line[1] * (u * (1.0 - 2.0 * OVERLAP) + OVERLAP));
        let rise = normal.dot(self.direction);
        let is_hit = is_fraction(lanes, t)
            & is_fraction(lanes, u)
            & lanes.le_f64(lanes.splat_f64(-BEHIND), distance)
            & lanes.le_f64(distance, most)
            & lanes.lt_f64(normal.dot(normal) * PARALLEL, rise * rise);
        Meeting { is_hit, distance, t, u, normal }
    }
}

#[inline(always)]
fn is_fraction<L: Lanes>(lanes: L, value: L::F64) -> L::Mask {
    lanes.le_f64(lanes.abs_f64(value - 0.5), lanes.splat_f64(0.5 + OVERLAP))
}

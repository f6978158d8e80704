//! The directions of a scan's beams, and the rank of a point among them.

use std::f64::consts::{PI, TAU};

use trackspace_core::internal::{Lanes, MAX_LANES, Scalar, atan2, set_bits};
use ultraviolet::DVec2;

use crate::CallError;
use crate::batch::check_range;
use crate::collide::plane::cross;

const MOST_BEAMS: usize = 1 << 20;
/// Radians that cover the error of an angle in f32. A point that is nearer to a beam takes an exact side test.
const DOUBT: f32 = 3e-6;
/// Beams that are within these radians of equal steps count as evenly spaced.
const EVEN_WITHIN: f64 = 5e-7;

/// The directions of the beams of a scan.
#[derive(Clone, Debug)]
pub struct Beams {
    given: Vec<f64>,
    /// From -pi to pi, in rising order. Everything else is in this order too.
    sorted: Vec<f32>,
    /// Padded, so that a vector can be loaded from any beam on.
    pub(super) cosines: Vec<f64>,
    pub(super) sines: Vec<f64>,
    /// The place of each among those given; empty if that is the same.
    pub(super) places: Vec<u32>,
    /// Beams per radian, if they are evenly spaced.
    density: Option<f32>,
}

impl Beams {
    /// Evenly spaced over a field of view: beam `i` points `-fov/2 + i * fov/(count - 1)` radians from the heading,
    /// positive to the left. A single beam points straight ahead.
    ///
    /// # Errors
    /// Unless there are 1 to 1,048,576 beams, and the field of view is from 0 to a full turn.
    pub fn fan(count: usize, fov: f64) -> Result<Self, CallError> {
        check_count(count)?;
        check_range("the field of view", "from 0 to 2 pi radians", fov, (0.0..=TAU + 1e-3).contains(&fov))?;
        let angle =
            |beam: usize| if count == 1 { 0.0 } else { fov * (beam as f64 / (count - 1) as f64 - 0.5) };
        Self::at_angles(&(0..count).map(angle).collect::<Vec<_>>())
    }

    /// At these radians from the heading, positive to the left, in any order.
    ///
    /// # Errors
    /// Unless there are 1 to 1,048,576 angles, all finite.
    pub fn at_angles(angles: &[f64]) -> Result<Self, CallError> {
        check_count(angles.len())?;
        angles
            .iter()
            .try_for_each(|&angle| check_range("a beam's angle", "finite", angle, angle.is_finite()))?;
        let wrapped = |angle: f64| if angle.abs() <= PI { angle } else { libm::remainder(angle, TAU) };
        let mut sorted: Vec<(f64, u32)> = angles.iter().map(|&angle| wrapped(angle)).zip(0..).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (sorted, mut places): (Vec<f64>, Vec<u32>) = sorted.into_iter().unzip();
        if places.is_sorted() {
            places = Vec::new();
        }
        let padded =
            |of: fn(f64) -> f64| sorted.iter().map(|&angle| of(angle)).chain([1.0; MAX_LANES]).collect();
        // Any step describes a single beam.
        let step =
            if let [first, .., last] = sorted[..] { (last - first) / (sorted.len() - 1) as f64 } else { 1.0 };
        let is_even = step > f64::from(8.0 * DOUBT)
            && sorted
                .iter()
                .zip(0..)
                .all(|(angle, beam)| (sorted[0] + step * f64::from(beam) - angle).abs() < EVEN_WITHIN);
        Ok(Self {
            given: angles.to_vec(),
            cosines: padded(libm::cos),
            sines: padded(libm::sin),
            sorted: sorted.iter().map(|&angle| angle as f32).collect(),
            places,
            density: is_even.then_some((1.0 / step) as f32),
        })
    }

    /// The angle of each beam, in the order of the results.
    pub fn angles(&self) -> &[f64] {
        &self.given
    }

    #[inline(always)]
    pub(super) fn count(&self) -> i32 {
        self.sorted.len() as i32
    }

    /// The angle of a beam. The numbers after the last beam's go round a second time.
    #[inline(always)]
    pub(super) fn unwrapped_angle(&self, beam: i32) -> f32 {
        let is_second_turn = beam >= self.count();
        let beam = beam - if is_second_turn { self.count() } else { 0 };
        self.sorted[beam as usize] + if is_second_turn { std::f32::consts::TAU } else { 0.0 }
    }

    /// The angle of one point per lane, and its **rank**: the number of beams whose angle is less.
    #[inline(always)]
    pub(super) fn rank<L: Lanes>(&self, lanes: L, [x, y]: [L::F64; 2]) -> (L::F32, L::I32) {
        let angle = atan2(lanes, lanes.to_single(y), lanes.to_single(x));
        let (mut rank, mut doubtful) = (lanes.splat_i32(0), u32::MAX >> (32 - L::COUNT));
        if let Some(density) = self.density {
            let steps = lanes.clamp((angle - self.sorted[0]) * density + 1.0, 0.5, self.count() as f32 + 0.5);
            rank = lanes.truncate(steps);
            let from_midway = lanes.abs(steps - lanes.to_f32(rank) - 0.5);
            doubtful = lanes.bitmask(lanes.lt(0.5 - DOUBT * density, from_midway));
        }
        if doubtful != 0 {
            let mut ranks = [0; MAX_LANES];
            lanes.store_i32(rank, &mut ranks);
            let points = [lanes.to_array_f64(x), lanes.to_array_f64(y)];
            self.rank_exactly(doubtful, &lanes.to_array(angle), &points, &mut ranks);
            rank = lanes.load_i32(&ranks);
        }
        (angle, rank)
    }

    /// As [`Self::rank`], for one point.
    pub(super) fn rank_one(&self, point: DVec2) -> (f32, i32) {
        self.rank(Scalar, [point.x, point.y])
    }

    #[inline(never)]
    fn rank_exactly(
        &self,
        lanes: u32,
        angles: &[f32; MAX_LANES],
        [xs, ys]: &[[f64; MAX_LANES]; 2],
        ranks: &mut [i32; MAX_LANES],
    ) {
        for lane in set_bits(lanes) {
            let (angle, point) = (angles[lane], DVec2::new(xs[lane], ys[lane]));
            let mut rank = self.sorted.partition_point(|&beam| beam < angle - DOUBT);
            while self.sorted.get(rank).is_some_and(|&beam| beam <= angle + DOUBT)
                && cross(DVec2::new(self.cosines[rank], self.sines[rank]), point) > 0.0
            {
                rank += 1;
            }
            ranks[lane] = rank as i32;
        }
    }

    /// The beams that pass through a segment which runs anticlockwise between two ranked points.
    #[inline(always)]
    pub(super) fn between(&self, from: (f32, i32), to: (f32, i32)) -> Window {
        // The angle falls by at least pi where it wraps, and otherwise only by rounding.
        Window { first: from.1, end: to.1 + if from.0 - to.0 > 1.0 { self.count() } else { 0 } }
    }

    /// The beams that two windows share, which may be two runs of them. Either may be empty.
    #[inline(always)]
    pub(super) fn shared(&self, a: Window, b: Window) -> [Window; 2] {
        let (early, late) = if a.first <= b.first { (a, b) } else { (b, a) };
        [
            Window { first: late.first, end: late.end.min(early.end) },
            Window { first: early.first, end: early.end.min(late.end - self.count()) },
        ]
    }
}

fn check_count(count: usize) -> Result<(), CallError> {
    check_range("the number of beams", "from 1 to 1048576", count as f64, (1..=MOST_BEAMS).contains(&count))
}

/// A run of beams, anticlockwise. It may go on past the last beam, to the first ones again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub first: i32,
    pub end: i32,
}

impl Window {
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.end <= self.first
    }

    /// The same beams, beginning in the first turn.
    #[inline(always)]
    pub fn in_first_turn(self, count: i32) -> Self {
        let turn = if self.first >= count { count } else { 0 };
        Self { first: self.first - turn, end: self.end - turn }
    }
}

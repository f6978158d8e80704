//! The ranges of one scan while it is worked out, and the ways to draw segments into them.

use trackspace_core::internal::{Lanes, MAX_LANES};
use ultraviolet::DVec2;

use super::beams::{Beams, Window};
use crate::collide::plane::cross;

/// The codes of what a beam met, other than a box.
pub const NOTHING: i32 = -1;
pub const WALL: i32 = -2;
pub const STEEP_ROAD: i32 = -3;

const LANE_NUMBERS: [i32; MAX_LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// A line in the scan's plane: the points `p` with `cross(p, step) == moment`.
#[derive(Clone, Copy)]
pub struct Line {
    step: DVec2,
    moment: f64,
}

impl Line {
    #[inline(always)]
    pub fn through(from: DVec2, to: DVec2) -> Self {
        Self { step: to - from, moment: cross(from, to - from) }
    }

    /// How far the beams from one on run to meet it. The divisor is taken in f64, since it cancels for a beam that
    /// runs nearly along the line.
    #[inline(always)]
    fn distances<L: Lanes>(&self, lanes: L, beams: &Beams, first: usize) -> L::F32 {
        let divisor = lanes.load_f64(&beams.cosines[first..]) * self.step.y
            - lanes.load_f64(&beams.sines[first..]) * self.step.x;
        lanes.abs(lanes.splat(self.moment as f32) / lanes.to_single(divisor))
    }
}

/// Segments that wait to be drawn. Their ends take turns in the columns.
#[derive(Debug, Default)]
pub struct Segments {
    xs: Vec<f64>,
    ys: Vec<f64>,
    codes: Vec<i32>,
}

impl Segments {
    /// Either side of a segment stops a beam.
    #[inline(always)]
    pub fn push(&mut self, from: DVec2, to: DVec2, code: i32) {
        let turn = cross(from, to);
        if turn != 0.0 {
            let (from, to) = if turn > 0.0 { (from, to) } else { (to, from) };
            self.xs.extend([from.x, to.x]);
            self.ys.extend([from.y, to.y]);
            self.codes.push(code);
        }
    }
}

/// One range per beam, and on request what it met, in order of angle and with a vector of padding.
#[derive(Debug, Default)]
pub struct Canvas {
    pub ranges: Vec<f32>,
    /// Empty if not wanted.
    pub codes: Vec<i32>,
    max_range: f32,
}

impl Canvas {
    pub fn prepare(&mut self, beams: &Beams, max_range: f32, with_codes: bool) {
        let padded = beams.count() as usize + MAX_LANES;
        self.ranges.resize(padded, 0.0);
        self.codes.resize(if with_codes { padded } else { 0 }, NOTHING);
        self.max_range = max_range;
    }

    /// Sets the ranges of some beams to a line's, or with none to the greatest. It overwrites up to a vector of
    /// later beams too, so runs must be filled in rising order.
    #[inline(always)]
    pub fn fill<L: Lanes>(
        &mut self,
        lanes: L,
        beams: &Beams,
        [mut first, end]: [usize; 2],
        line: Option<Line>,
        code: i32,
    ) {
        while first < end {
            let ranges = match line {
                Some(line) => lanes.min(line.distances(lanes, beams, first), self.max_range),
                None => lanes.splat(self.max_range),
            };
            lanes.store(ranges, &mut self.ranges[first..]);
            if !self.codes.is_empty() {
                let is_hit = lanes.lt(ranges, self.max_range);
                let codes = lanes.select_i32(is_hit, lanes.splat_i32(code), lanes.splat_i32(NOTHING));
                lanes.store_i32(codes, &mut self.codes[first..]);
            }
            first += L::COUNT;
        }
    }

    /// Shortens the beams of some runs to the segments that they meet, and empties the list of those.
    #[inline(always)]
    pub fn draw<L: Lanes>(&mut self, lanes: L, beams: &Beams, segments: &mut Segments, runs: &[Window]) {
        let Segments { xs, ys, codes } = segments;
        xs.resize(xs.len().next_multiple_of(MAX_LANES), 1.0);
        ys.resize(xs.len(), 0.25);
        let ends = xs.as_chunks::<MAX_LANES>().0.iter().zip(ys.as_chunks::<MAX_LANES>().0);
        for ((xs, ys), codes) in ends.zip(codes.chunks(MAX_LANES / 2)) {
            let (mut angles, mut ranks) = ([0.0; MAX_LANES], [0; MAX_LANES]);
            for first in (0..2 * codes.len()).step_by(L::COUNT) {
                let (angle, rank) =
                    beams.rank(lanes, [lanes.load_f64(&xs[first..]), lanes.load_f64(&ys[first..])]);
                lanes.store(angle, &mut angles[first..]);
                lanes.store_i32(rank, &mut ranks[first..]);
            }
            for (segment, &code) in codes.iter().enumerate() {
                let (from, to) = (2 * segment, 2 * segment + 1);
                let window = beams.between((angles[from], ranks[from]), (angles[to], ranks[to]));
                if window.is_empty() {
                    continue;
                }
                let line = Line::through(DVec2::new(xs[from], ys[from]), DVec2::new(xs[to], ys[to]));
                for &run in runs {
                    for shared in beams.shared(window, run) {
                        self.shorten(lanes, beams, shared, line, code);
                    }
                }
            }
        }
        xs.clear();
        ys.clear();
        codes.clear();
    }

    /// It takes whole vectors of beams, so that a load finds just what an earlier store left.
    #[inline(always)]
    fn shorten<L: Lanes>(&mut self, lanes: L, beams: &Beams, window: Window, line: Line, code: i32) {
        if window.is_empty() {
            return;
        }
        for first in (window.first as usize / L::COUNT * L::COUNT..window.end as usize).step_by(L::COUNT) {
            let numbers = lanes.load_i32(&LANE_NUMBERS) + first as i32;
            let is_inside = lanes.le_i32(lanes.splat_i32(window.first), numbers)
                & lanes.le_i32(numbers, lanes.splat_i32(window.end - 1));
            let (old, new) = (lanes.load(&self.ranges[first..]), line.distances(lanes, beams, first));
            let is_nearer = is_inside & lanes.lt(new, old);
            lanes.store(lanes.select(is_nearer, new, old), &mut self.ranges[first..]);
            if !self.codes.is_empty() {
                let codes =
                    lanes.select_i32(is_nearer, lanes.splat_i32(code), lanes.load_i32(&self.codes[first..]));
                lanes.store_i32(codes, &mut self.codes[first..]);
            }
        }
    }
}

//! The road at one `s` per lane.

use trackspace_core::internal::{Directions, GateLanes, Lanes, MAX_LANES, Model, V3, load_cells, set_bits};

use super::coordinates::{Across, Coordinates};
use super::spots::Spots;
use crate::resolve::Point;

/// A cross-section per lane.
pub struct Sections<L: Lanes> {
    gates: [GateLanes<L::F32>; 2],
    cells: [i32; MAX_LANES],
    s: L::F64,
    span: L::F32,
    t: L::F32,
    pub across: V3<L::F32>,
    pub share: L::F32,
    /// The lanes that are past an end of an open track, and from its last cross-section to theirs.
    past_end: Option<(L::Mask, V3<L::F64>)>,
}

/// A place in each lane's cross-section.
#[derive(Clone, Copy)]
pub struct Place<F> {
    /// Half of `v`.
    pub sideways: F,
    pub height: F,
}

/// An orthonormal frame per lane.
pub struct Frame<F> {
    pub forward: V3<F>,
    pub right: V3<F>,
    pub up: V3<F>,
}

/// For the lanes past an end: moves their `s` to that end, and gives the way from there.
#[cold]
fn slide_to_ends(model: &Model, spots: &mut Spots) -> [[f64; 3]; MAX_LANES] {
    let (table, mut shifts) = (&model.table, [[0.0; 3]; MAX_LANES]);
    for lane in set_bits(spots.past_end) {
        let (cell, s) = (spots.cells[lane] as usize, spots.s[lane]);
        let end = cell + usize::from(s > table.s[cell]);
        shifts[lane] = (table.forward[end] * (s - table.s[end])).into();
        spots.s[lane] = if s.is_nan() { s } else { table.s[end] };
    }
    shifts
}

impl<L: Lanes> Sections<L> {
    #[inline(always)]
    pub fn at(lanes: L, model: &Model, spots: &Spots) -> Self {
        let (mut s, mut past_end) = (lanes.load_f64(&spots.s), None);
        if spots.past_end != 0 {
            let mut at_ends = *spots;
            let shifts = slide_to_ends(model, &mut at_ends);
            s = lanes.load_f64(&at_ends.s);
            past_end = Some((lanes.mask_of(spots.past_end), lanes.load_triples(&shifts)));
        }
        let gates = load_cells(lanes, &model.packed, &spots.cells);
        let [start, end] = &gates;
        let span = (end.s_high - start.s_high) + (end.s_low - start.s_low);
        let t = (lanes.to_single(s - lanes.to_double(start.s_high)) - start.s_low) / span;
        let (across, share) = (start.across.lerp(end.across, t), start.share + (end.share - start.share) * t);
        Self { gates, cells: spots.cells, s, span, t, across, share, past_end }
    }

    #[inline(always)]
    pub fn width(&self, lanes: L) -> L::F32 {
        lanes.sqrt(self.across.dot(self.across))
    }

    /// The unit vector along which height is measured.
    #[inline(always)]
    pub fn normal(&self, lanes: L) -> V3<L::F32> {
        lanes.unit(self.gates[0].up.lerp(self.gates[1].up, self.t))
    }

    #[inline(always)]
    pub fn frame(&self, lanes: L, directions: &Directions) -> Frame<L::F32> {
        let [start, end] = directions.forward(lanes, &self.cells);
        let forward = lanes.unit(start.lerp(end, self.t));
        let right = lanes.unit(forward.cross(self.normal(lanes)));
        Frame { forward, right, up: right.cross(forward) }
    }

    #[inline(always)]
    pub fn curvature(&self, lanes: L, directions: &Directions) -> L::F32 {
        let [start, end] = directions.curvature(lanes, &self.cells);
        let curvature = start + (end - start) * self.t;
        match self.past_end {
            Some((is_straight, _)) => lanes.select(is_straight, 0.0, curvature),
            None => curvature,
        }
    }

    /// The place that the coordinates from a row on have in this cross-section.
    #[inline(always)]
    pub fn place_of(&self, lanes: L, coordinates: &Coordinates<'_>, first: usize) -> Place<L::F32> {
        let centre = self.share - 0.5;
        let sideways = match &coordinates.across {
            Across::Centre => centre,
            Across::V(v) => v.load(lanes, first) * 0.5,
            Across::Offset(offset) => offset.load(lanes, first) / self.width(lanes) + centre,
        };
        let height = match &coordinates.height {
            Some(height) => height.load(lanes, first),
            None => lanes.splat(0.0),
        };
        Place { sideways, height }
    }

    #[inline(always)]
    pub fn point(&self, lanes: L, place: Place<L::F32>) -> V3<L::F64> {
        let [start, end] = &self.gates;
        // In f32, the fraction of a long cell would be out by several micrometres.
        let (first_s, last_s) = (lanes.join(start.s_high, start.s_low), lanes.join(end.s_high, end.s_low));
        let exact_t = (self.s - first_s) / (last_s - first_s);
        let (from, to) = (lanes.to_double3(start.middle_high), lanes.to_double3(end.middle_high));
        let small = start.middle_low.lerp(end.middle_low, self.t)
            + (self.across * place.sideways + self.normal(lanes) * place.height);
        let point = from.lerp(to, exact_t) + lanes.to_double3(small);
        match self.past_end {
            Some((is_past, shift)) => {
                let V3 { x, y, z } = point + shift;
                V3::new(
                    lanes.select_f64(is_past, x, point.x),
                    lanes.select_f64(is_past, y, point.y),
                    lanes.select_f64(is_past, z, point.z),
                )
            }
            None => point,
        }
    }

    /// From a point to the middle of the cross-section.
    #[inline(always)]
    pub fn middle_from(&self, lanes: L, point: &Point<L::F32>) -> V3<L::F32> {
        let start = &self.gates[0];
        let middle =
            (start.middle_high - point.high) + (start.middle_low - point.low) + self.chord() * self.t;
        match self.past_end {
            Some((is_past, shift)) => lanes.select3(is_past, middle + lanes.to_single3(shift), middle),
            None => middle,
        }
    }

    /// The rate of `s` for a velocity at a place: the derivative of the mapping, inverted.
    #[inline(always)]
    pub fn s_rate(
        &self,
        lanes: L,
        place: Place<L::F32>,
        forward: V3<L::F32>,
        velocity: V3<L::F32>,
    ) -> L::F32 {
        let [start, end] = &self.gates;
        let up = start.up.lerp(end.up, self.t);
        let per_t = self.chord()
            + (end.across - start.across) * place.sideways
            + (end.up - start.up) * (place.height / lanes.sqrt(up.dot(up)));
        let (plane, span) = (up.cross(self.across), self.span);
        let per_s = match self.past_end {
            Some((is_past, _)) => lanes.select(is_past, forward.dot(plane), per_t.dot(plane) / span),
            None => per_t.dot(plane) / span,
        };
        velocity.dot(plane) / per_s
    }

    /// From the middle of the cell's first gate to that of its second.
    #[inline(always)]
    fn chord(&self) -> V3<L::F32> {
        let [start, end] = &self.gates;
        (end.middle_high - start.middle_high) + (end.middle_low - start.middle_low)
    }
}

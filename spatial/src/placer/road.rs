//! The road at one `s` per lane.

use trackspace_core::Axes;
use trackspace_core::internal::{
    AxesConversion, GateLanes, Lanes, MAX_LANES, Model, Spot, V3, lerp, load_cells, prefetch, prefetch_cell,
};
use ultraviolet::DVec3;

use super::coordinates::{Across, Coordinates};

/// A cross-section per lane.
pub struct Sections<L: Lanes> {
    gates: [GateLanes<L::F32>; 2],
    t: L::F32,
    middle: V3<L::F64>,
    pub across: V3<L::F32>,
    pub width: L::F32,
    pub share: L::F32,
    /// The unit vector along which height is measured.
    pub normal: V3<L::F32>,
    pub forward: V3<L::F32>,
    pub curvature: L::F32,
    /// Set past the ends of an open track.
    extended: L::Mask,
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

/// What is looked up lane by lane.
#[derive(Default)]
struct Staged {
    cell: [i32; MAX_LANES],
    t: [f64; MAX_LANES],
    /// From the nearest end of an open track, if past it.
    shift: [[f64; MAX_LANES]; 3],
    forward: [[f32; MAX_LANES]; 3],
    curvature: [f32; MAX_LANES],
    extended: [f32; MAX_LANES],
}

impl Staged {
    #[inline]
    fn set(&mut self, lane: usize, model: &Model, Spot { cell, t }: Spot) {
        let (table, inside) = (&model.table, t.clamp(0.0, 1.0));
        let forward = lerp(table.forward[cell], table.forward[cell + 1], inside);
        let shift = forward * ((t - inside) * (table.s[cell + 1] - table.s[cell]));
        (self.cell[lane], self.t[lane]) = (cell as i32, inside);
        let [shift, forward] = [[shift.x, shift.y, shift.z], [forward.x, forward.y, forward.z]];
        for axis in 0..3 {
            (self.shift[axis][lane], self.forward[axis][lane]) = (shift[axis], forward[axis] as f32);
        }
        if t == inside {
            self.curvature[lane] = lerp(table.curvature[cell], table.curvature[cell + 1], t) as f32;
        } else {
            self.extended[lane] = 1.0;
        }
    }
}

impl<L: Lanes> Sections<L> {
    /// The road some metres ahead of the coordinates from a row on. Lanes past the last row are arbitrary.
    #[inline(always)]
    pub fn ahead_of(
        lanes: L,
        model: &Model,
        coordinates: &Coordinates<'_>,
        first: usize,
        metres: f64,
    ) -> Self {
        let (mut staged, mut spots) = (Staged::default(), [Spot { cell: 0, t: 0.0 }; MAX_LANES]);
        let all = &coordinates.s[first..][..L::COUNT.min(coordinates.s.len() - first)];
        // The cars are scattered, so all their gates are asked for before any is used.
        for (lane, (&s, spot)) in all.iter().zip(&mut spots).enumerate() {
            let route = coordinates.route_of(first + lane);
            let (route, s) = if metres == 0.0 { (route, s) } else { model.advance(route, s, metres) };
            *spot = model.spot(route, s);
            prefetch_cell(&model.packed, spot.cell as i32);
            prefetch(&model.table.forward, spot.cell);
            prefetch(&model.table.forward, spot.cell + 2);
            prefetch(&model.table.curvature, spot.cell);
        }
        for (lane, &spot) in spots[..all.len()].iter().enumerate() {
            staged.set(lane, model, spot);
        }
        let gates = load_cells(lanes, &model.packed, &staged.cell);
        let ([start, end], exact_t) = (&gates, lanes.load_f64(&staged.t));
        let t = lanes.narrow(exact_t);
        let [x, y, z] = &staged.shift;
        let shift = V3::new(lanes.load_f64(x), lanes.load_f64(y), lanes.load_f64(z));
        let from = widen(lanes, start.middle_high) + widen(lanes, start.middle_low);
        let to = widen(lanes, end.middle_high) + widen(lanes, end.middle_low);
        let across = start.across.lerp(end.across, t);
        let [x, y, z] = &staged.forward;
        Self {
            middle: from.lerp(to, exact_t) + shift,
            across,
            width: lanes.sqrt(across.dot(across)),
            share: start.share + (end.share - start.share) * t,
            normal: lanes.unit(start.up.lerp(end.up, t)),
            forward: lanes.unit(V3::new(lanes.load(x), lanes.load(y), lanes.load(z))),
            curvature: lanes.load(&staged.curvature),
            extended: lanes.lt(0.0, lanes.load(&staged.extended)),
            gates,
            t,
        }
    }

    /// The place that the coordinates from a row on have in this cross-section.
    #[inline(always)]
    pub fn place_of(&self, lanes: L, coordinates: &Coordinates<'_>, first: usize) -> Place<L::F32> {
        let centre = self.share - 0.5;
        let sideways = match &coordinates.across {
            Across::Centre => centre,
            Across::V(v) => v.load(lanes, first) * 0.5,
            Across::Offset(offset) => offset.load(lanes, first) / self.width + centre,
        };
        let height = match &coordinates.height {
            Some(height) => height.load(lanes, first),
            None => lanes.splat(0.0),
        };
        Place { sideways, height }
    }

    #[inline(always)]
    pub fn point(&self, lanes: L, place: Place<L::F32>) -> V3<L::F64> {
        self.middle + widen(lanes, self.across * place.sideways + self.normal * place.height)
    }

    /// From a point to the middle of the cross-section.
    #[inline(always)]
    pub fn middle_from(&self, lanes: L, point: V3<L::F64>) -> V3<L::F32> {
        narrow(lanes, self.middle - point)
    }

    #[inline(always)]
    pub fn frame(&self, lanes: L) -> Frame<L::F32> {
        let right = lanes.unit(self.forward.cross(self.normal));
        Frame { forward: self.forward, right, up: right.cross(self.forward) }
    }

    /// The rate of `s` for a velocity at a place: the derivative of the mapping, inverted.
    #[inline(always)]
    pub fn s_rate(&self, lanes: L, place: Place<L::F32>, velocity: V3<L::F32>) -> L::F32 {
        let [start, end] = &self.gates;
        let up = start.up.lerp(end.up, self.t);
        let per_t = (end.middle_high - start.middle_high)
            + (end.middle_low - start.middle_low)
            + (end.across - start.across) * place.sideways
            + (end.up - start.up) * (place.height / lanes.sqrt(up.dot(up)));
        let (plane, span) =
            (self.normal.cross(self.across), (end.s_high - start.s_high) + (end.s_low - start.s_low));
        let per_s = lanes.select(self.extended, self.forward.dot(plane), per_t.dot(plane) / span);
        velocity.dot(plane) / per_s
    }
}

#[inline(always)]
fn widen<L: Lanes>(lanes: L, vector: V3<L::F32>) -> V3<L::F64> {
    V3::new(lanes.widen(vector.x), lanes.widen(vector.y), lanes.widen(vector.z))
}

#[inline(always)]
pub fn narrow<L: Lanes>(lanes: L, vector: V3<L::F64>) -> V3<L::F32> {
    V3::new(lanes.narrow(vector.x), lanes.narrow(vector.y), lanes.narrow(vector.z))
}

/// The lanes of a number, as an array.
#[inline(always)]
pub fn spread<L: Lanes>(lanes: L, value: L::F32) -> [f32; MAX_LANES] {
    let mut spread = [0.0; MAX_LANES];
    lanes.store(value, &mut spread);
    spread
}

/// The lanes of a vector, as arrays.
pub struct Spread<T>([[T; MAX_LANES]; 3]);

impl Spread<f32> {
    #[inline(always)]
    pub fn new<L: Lanes>(lanes: L, vector: V3<L::F32>) -> Self {
        Self([spread(lanes, vector.x), spread(lanes, vector.y), spread(lanes, vector.z)])
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> [f32; 3] {
        [self.0[0][lane], self.0[1][lane], self.0[2][lane]]
    }

    #[inline(always)]
    pub fn direction(&self, lane: usize, axes: Axes) -> [f32; 3] {
        axes.to_world(self.get(lane).map(f64::from).into()).map(|component| component as f32)
    }
}

impl Spread<f64> {
    #[inline(always)]
    pub fn exact<L: Lanes>(lanes: L, vector: V3<L::F64>) -> Self {
        let mut spread = [[0.0; MAX_LANES]; 3];
        lanes.store_f64(vector.x, &mut spread[0]);
        lanes.store_f64(vector.y, &mut spread[1]);
        lanes.store_f64(vector.z, &mut spread[2]);
        Self(spread)
    }

    #[inline(always)]
    pub fn position(&self, lane: usize, axes: Axes) -> [f64; 3] {
        axes.to_world(DVec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane]))
    }
}

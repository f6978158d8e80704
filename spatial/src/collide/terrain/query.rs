//! The altitude kernel.

use trackspace_core::Axes;
use trackspace_core::internal::{Kernel, Lanes, Line, MAX_LANES, V3, prefetch};

use crate::batch::LoadVectors;
use crate::{Pose, Vectors};

/// Vectors whose cells are fetched together.
const BLOCK: usize = 4;

/// The surface under one point, sphere or box. A point that is not finite, or over 1e19 m away, is no hit, and
/// has an altitude that is not finite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Ground {
    /// Metres above the surface, along the line from the body's centre; negative inside.
    pub altitude: f32,
    /// Metres from the surface's tangent plane there, which is less on a slope.
    pub clearance: f32,
    /// The unit world normal of the surface.
    pub normal: [f32; 3],
    /// Whether it touches the surface or is inside.
    pub hit: bool,
}

/// The radius and the normal at the four corners of a cell.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Cell(pub Line);

pub struct Altitudes<'a> {
    /// The cells along a side of the cube.
    pub side: usize,
    pub cells: &'a [Cell],
    pub pose: &'a Pose,
    pub points: &'a Vectors<'a>,
    pub first: usize,
    pub grounds: &'a mut [Ground],
}

/// Where some points lie over the cube map.
#[derive(Clone, Copy)]
struct Over<F> {
    cells: [i32; MAX_LANES],
    fractions: [F; 2],
    distance: F,
    outward: V3<F>,
}

impl Kernel for Altitudes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { side, cells, pose, points, first, grounds } = self;
        for (first, grounds) in (first..).step_by(BLOCK * L::COUNT).zip(grounds.chunks_mut(BLOCK * L::COUNT))
        {
            let mut block = [None; BLOCK];
            for (vector, over) in block.iter_mut().enumerate().take(grounds.len().div_ceil(L::COUNT)) {
                *over = Some(locate(
                    lanes,
                    side,
                    cells,
                    pose.local(lanes, points.load(lanes, first + vector * L::COUNT, Axes::ZUp)),
                ));
            }
            for (over, grounds) in block.iter().flatten().zip(grounds.chunks_mut(L::COUNT)) {
                measure(lanes, cells, pose, over, grounds);
            }
        }
    }
}

#[inline(always)]
fn locate<L: Lanes>(lanes: L, side: usize, all: &[Cell], local: V3<L::F64>) -> Over<L::F32> {
    let (zero, side) = (lanes.splat(0.0), side as f32);
    let (x, y, z) = (lanes.to_single(local.x), lanes.to_single(local.y), lanes.to_single(local.z));
    let distance = lanes.sqrt(x * x + y * y + z * z);
    // The centre has no direction, so it is given that of the x axis.
    let x = lanes.select(lanes.le(distance, zero), 1.0, x);
    let is_x = lanes.le(lanes.abs(y), lanes.abs(x)) & lanes.le(lanes.abs(z), lanes.abs(x));
    let is_y = lanes.le(lanes.abs(z), lanes.abs(y));
    let depth = lanes.select(is_x, x, lanes.select(is_y, y, z));
    let axis = lanes.select(is_x, zero, lanes.select(is_y, 2.0, 4.0));
    let mut cell = lanes.truncate(axis + lanes.select(lanes.lt(depth, zero), 1.0, zero));
    let (scale, mut fractions) = (lanes.splat(side / 2.0) / lanes.abs(depth), [zero; 2]);
    for (index, across) in [
        (1, lanes.select(is_x, z, lanes.select(is_y, x, y))),
        (0, lanes.select(is_x, y, lanes.select(is_y, z, x))),
    ] {
        let place = lanes.clamp(across * scale + (side / 2.0), 0.0, side);
        let whole = lanes.truncate(lanes.min(place, side - 1.0));
        (cell, fractions[index]) = (cell * (side as i32) + whole, place - lanes.to_f32(whole));
    }
    let mut cells = [0; MAX_LANES];
    lanes.store_i32(cell, &mut cells);
    cells[..L::COUNT].iter().for_each(|&cell| prefetch(all, cell as usize));
    Over { cells, fractions, distance, outward: lanes.unit(V3::new(x, y, z)) }
}

#[inline(always)]
fn measure<L: Lanes>(lanes: L, cells: &[Cell], pose: &Pose, over: &Over<L::F32>, grounds: &mut [Ground]) {
    let words = lanes.transpose(|lane| &cells[over.cells[lane] as usize].0);
    let ([u, v], mut blended) = (over.fractions, [words[0]; 4]);
    for (part, blended) in blended.iter_mut().enumerate() {
        let low = words[part] + (words[4 + part] - words[part]) * u;
        let high = words[8 + part] + (words[12 + part] - words[8 + part]) * u;
        *blended = low + (high - low) * v;
    }
    let normal = lanes.unit(V3::new(blended[1], blended[2], blended[3]));
    let (altitude, world) = (
        over.distance - blended[0],
        pose.turn(
            lanes,
            V3::new(lanes.to_double(normal.x), lanes.to_double(normal.y), lanes.to_double(normal.z)),
        ),
    );
    let mut staged = [[0.0; MAX_LANES]; 5];
    let values = [
        altitude,
        altitude * normal.dot(over.outward),
        lanes.to_single(world.x),
        lanes.to_single(world.y),
        lanes.to_single(world.z),
    ];
    for (staged, value) in staged.iter_mut().zip(values) {
        lanes.store(value, staged);
    }
    let [altitudes, clearances, x, y, z] = &staged;
    for (lane, ground) in grounds.iter_mut().enumerate() {
        *ground = Ground {
            altitude: altitudes[lane],
            clearance: clearances[lane],
            normal: [x[lane], y[lane], z[lane]],
            hit: altitudes[lane] <= 0.0,
        };
    }
}

//! A rough body as a mesh, which the tests and the benchmarks share.

use std::f64::consts::{PI, TAU};

use trackspace::Heightfield;

pub const RADIUS: f64 = 1000.0;

/// A globe of about `4 * rings * rings` triangles, with slopes of up to about 1 in 2.
pub fn rough_mesh(rings: u32) -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
    let (shape, around) = (Heightfield::asteroid(RADIUS, 0.3, 5, 96).unwrap(), 2 * rings);
    let vertex = |index: u32| {
        let (ring, z) = libm::sincos(PI * f64::from(index / around) / f64::from(rings));
        let (y, x) = libm::sincos(TAU * f64::from(index % around) / f64::from(around));
        let ring = if ring < 1e-9 { 0.0 } else { ring };
        [ring * x, ring * y, z].map(|part| part * shape.radius([ring * x, ring * y, z]))
    };
    let quad = |index: u32| {
        let next = index - index % around + (index + 1) % around;
        [[index, index + around, next + around], [index, next + around, next]]
    };
    let vertices: Vec<[f64; 3]> = (0..(rings + 1) * around).map(vertex).collect();
    let is_whole = |triangle: &[u32; 3]| {
        (0..3).all(|k| vertices[triangle[k] as usize] != vertices[triangle[(k + 1) % 3] as usize])
    };
    let triangles = (0..rings * around).flat_map(quad).filter(is_whole).collect();
    (vertices, triangles)
}

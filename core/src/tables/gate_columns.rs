//! The gate table with one column per component, from which a vector of consecutive gates is a plain load.

use ultraviolet::DVec3;

use super::GateTable;
use crate::simd::MAX_LANES;
use crate::support::math::unit_or_zero;

/// The columns, each padded by a vector.
#[derive(Debug)]
pub struct GateColumns {
    /// The right edge, and then the left.
    pub edges: [[Vec<f64>; 3]; 2],
    /// Of unit length.
    pub up: [Vec<f32>; 3],
    /// The axis along which the track reaches farthest.
    pub longest_axis: usize,
}

impl GateColumns {
    /// For all routes.
    pub fn new(table: &GateTable) -> Self {
        let padded = |vectors: &[DVec3], axis: usize| -> Vec<f64> {
            let last = vectors[vectors.len() - 1];
            vectors.iter().chain(&[last; MAX_LANES]).map(|vector| vector[axis]).collect()
        };
        let ups: Vec<DVec3> = table.up.iter().map(|&up| unit_or_zero(up)).collect();
        let edges = [&table.right, &table.left].map(|edge| [0, 1, 2].map(|axis| padded(edge, axis)));
        let spreads = edges[0].each_ref().map(|values| {
            values.iter().copied().fold(f64::MIN, f64::max) - values.iter().copied().fold(f64::MAX, f64::min)
        });
        Self {
            edges,
            up: [0, 1, 2].map(|axis| padded(&ups, axis).into_iter().map(|part| part as f32).collect()),
            longest_axis: (0..3).max_by(|&a, &b| spreads[a].total_cmp(&spreads[b])).unwrap_or(0),
        }
    }
}

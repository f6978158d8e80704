//! The tree as it is stored.

use std::ops::Range;

use super::node::Node;
use crate::simd::V3;

/// The heights above the road, in metres, that the boxes hold: the default height band.
pub const INDEXED_HEIGHTS: [f32; 2] = [-1.0, 5.0];
/// The cells of the longest run.
pub const MOST_RUN_CELLS: usize = 32;
/// Marks a child that is a run rather than a node.
pub const RUN_FLAG: u32 = 1 << 31;

/// A few consecutive cells of one route: a leaf of the tree.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub(super) first: u32,
    pub(super) count: u16,
    /// The number of its route.
    pub route: u16,
    pub(super) start: V3<f32>,
    /// Cells per metre along the run's chord.
    pub(super) gradient: V3<f32>,
}

impl Run {
    /// Its cells in the gate table.
    #[inline]
    pub fn cells(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }

    /// The cell that would hold a point if the run were straight and evenly divided.
    #[inline(always)]
    pub fn guess(&self, point: V3<f32>) -> i32 {
        let cells = (point - self.start).dot(self.gradient);
        self.first as i32 + (cells + 64.0).clamp(0.0, 192.0) as i32 - 64
    }
}

/// The boxes of all runs. The root is the last node.
#[derive(Debug)]
pub struct Index {
    pub(super) nodes: Vec<Node>,
    pub(super) runs: Vec<Run>,
}

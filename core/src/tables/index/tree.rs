//! The tree as it is stored.

use std::ops::Range;

use super::node::Node;
use crate::simd::{Lanes, Scalar, V3};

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
    /// No point of its surface is farther from the chord, in metres.
    pub(super) radius: f32,
    /// The longest edge of any of its cells, in metres.
    pub longest_edge: f32,
}

impl Run {
    /// Its cells in the gate table.
    #[inline]
    pub fn cells(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }

    /// No more than the distance from a point to its surface, in 3D or as seen from above.
    #[inline(always)]
    pub fn least_distance(&self, point: V3<f32>, flat: bool) -> f32 {
        let mut chord = self.gradient * (f32::from(self.count) / self.gradient.dot(self.gradient));
        let mut from_start = point - self.start;
        if flat {
            (chord.z, from_start.z) = (0.0, 0.0);
        }
        let across = from_start - chord * Scalar.clamp(from_start.dot(chord) / chord.dot(chord), 0.0, 1.0);
        across.dot(across).sqrt() - self.radius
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

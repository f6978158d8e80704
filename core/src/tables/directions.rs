//! The driving direction and curvature of each gate in f32, for batches that need them beside the packed gates.

use super::GateTable;
use crate::simd::{Lanes, Line, MAX_LANES, V3, prefetch};

/// They are apart, since a look-ahead reads only the curvature, and more of a small column stays in the cache.
#[derive(Debug)]
pub struct Directions {
    /// Three numbers per gate, and then enough that a whole line can be read from any gate.
    forward: Vec<f32>,
    curvature: Vec<f32>,
}

impl Directions {
    pub(super) fn new(table: &GateTable) -> Self {
        let forward = table.forward.iter().flat_map(|forward| *forward.as_array());
        Self {
            forward: forward.map(|part| part as f32).chain(Line::default()).collect(),
            curvature: table.curvature.iter().map(|&curvature| curvature as f32).collect(),
        }
    }

    /// Asks for the directions at both gates of a cell.
    #[inline(always)]
    pub fn prefetch_forward(&self, cell: usize) {
        prefetch(&self.forward, 3 * cell);
        prefetch(&self.forward, 3 * cell + 5);
    }

    /// Asks for the curvature at a cell's first gate. Its second is nearly always in the same line.
    #[inline(always)]
    pub fn prefetch_curvature(&self, cell: usize) {
        prefetch(&self.curvature, cell);
    }

    /// At the two gates of one cell per lane.
    #[inline(always)]
    pub fn forward<L: Lanes>(&self, lanes: L, cells: &[i32; MAX_LANES]) -> [V3<L::F32>; 2] {
        let last = self.forward.len().saturating_sub(Line::default().len());
        let line = |lane: usize| {
            let first = (3 * cells[lane] as u32 as usize).min(last);
            self.forward[first..].first_chunk().expect("a line of padding follows the last gate")
        };
        let [x0, y0, z0, x1, y1, z1, ..] = lanes.transpose(line);
        [V3::new(x0, y0, z0), V3::new(x1, y1, z1)]
    }

    /// At the two gates of one cell per lane.
    #[inline(always)]
    pub fn curvature<L: Lanes>(&self, lanes: L, cells: &[i32; MAX_LANES]) -> [L::F32; 2] {
        let mut pairs = [[0.0; 2]; MAX_LANES];
        for (pair, &cell) in pairs.iter_mut().zip(&cells[..L::COUNT]) {
            pair.copy_from_slice(&self.curvature[cell as u32 as usize..][..2]);
        }
        let (mut start, mut end) = ([0.0; MAX_LANES], [0.0; MAX_LANES]);
        (0..L::COUNT).for_each(|lane| [start[lane], end[lane]] = pairs[lane]);
        [lanes.load(&start), lanes.load(&end)]
    }
}

//! The driving direction and curvature of each gate in f32, for batches that need them beside the packed gates.

use super::GateTable;
use crate::simd::{Lanes, Line, V3, prefetch};

/// The direction's three components, and the curvature.
const WORDS_PER_GATE: usize = 4;

/// The words of all gates, and enough more that a whole line can be read from any of them.
#[derive(Debug)]
pub struct Directions(Vec<f32>);

/// One gate per lane.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "see `GateTable`")]
pub struct DirectionLanes<F> {
    pub forward: V3<F>,
    pub curvature: F,
}

impl Directions {
    pub(super) fn new(table: &GateTable) -> Self {
        let gates = table.forward.iter().zip(&table.curvature);
        let words = gates.flat_map(|(forward, &curvature)| [forward.x, forward.y, forward.z, curvature]);
        Self(words.map(|word| word as f32).chain(Line::default()).collect())
    }

    /// Asks for both gates of a cell.
    #[inline(always)]
    pub fn prefetch(&self, cell: usize) {
        prefetch(&self.0, cell * WORDS_PER_GATE);
        prefetch(&self.0, (cell + 2) * WORDS_PER_GATE - 1);
    }

    /// The two gates of one cell per lane.
    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L, cells: &[i32]) -> [DirectionLanes<L::F32>; 2] {
        let last = self.0.len() - Line::default().len();
        let line = |lane: usize| {
            let first = (cells[lane] as u32 as usize * WORDS_PER_GATE).min(last);
            self.0[first..].first_chunk().expect("a line of padding follows the last gate")
        };
        let [x0, y0, z0, curvature0, x1, y1, z1, curvature1, ..] = lanes.transpose(line);
        [
            DirectionLanes { forward: V3::new(x0, y0, z0), curvature: curvature0 },
            DirectionLanes { forward: V3::new(x1, y1, z1), curvature: curvature1 },
        ]
    }
}

//! Each gate's `s` as a whole number, for guessing cells on a track whose segments differ much in length.
//! Sixteen gates are compared with a place at once. It only saves time.

use super::GateTable;
use crate::simd::{Lanes, MAX_LANES};

/// Gates that are compared, and how many of them lie before the one that the mean spacing points to.
const WINDOW: usize = 16;
const BEFORE: i32 = 7;
/// A track is uneven if this share of its cells differs from the next by that share of its length.
const UNEVEN: [f64; 2] = [0.1, 0.25];

/// Empty on an even track, where a cell's own length tells that of its neighbours.
#[derive(Debug, Default)]
pub struct CellGuess {
    units: Vec<i32>,
    /// A power of two.
    units_per_s: f32,
    cells_per_s: f32,
}

impl CellGuess {
    pub(crate) fn new(table: &GateTable) -> Self {
        let differs = |s: &&[f64]| ((s[2] - s[1]) / (s[1] - s[0]) - 1.0).abs() > UNEVEN[1];
        if table.gates() <= WINDOW
            || (table.s.windows(3).filter(differs).count() as f64) < UNEVEN[0] * table.gates() as f64
        {
            return Self::default();
        }
        let farthest = table.s.iter().fold(1.0_f64, |most, s| most.max(s.abs()));
        let units_per_s = libm::exp2(libm::floor(29.0 - libm::log2(farthest)));
        let covered: f64 = table
            .s
            .windows(2)
            .zip(table.route.windows(2))
            .filter(|pair| pair.1[0] == pair.1[1])
            .map(|(s, _)| s[1] - s[0])
            .sum();
        Self {
            units: table.s.iter().map(|s| (s * units_per_s) as i32).collect(),
            units_per_s: units_per_s as f32,
            cells_per_s: (table.gates() as f64 / covered) as f32,
        }
    }

    /// Whether the track is even.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.units.is_empty()
    }

    /// About the cell that lies `onward` in `s` from `start`, which is that of a gate near the given cell.
    #[inline(always)]
    pub fn cells<L: Lanes>(&self, lanes: L, cell: L::I32, start: L::F32, onward: L::F32) -> L::I32 {
        let (scale, most) = (lanes.splat(self.units_per_s), (1 << 29) as f32);
        let wanted = lanes.truncate(lanes.clamp(start * scale, -most, most))
            + lanes.truncate(lanes.clamp(onward * scale, -most, most));
        let likely = cell + lanes.truncate(lanes.clamp(onward * self.cells_per_s, -100.0, 100.0));
        let first = lanes.clamp_i32(likely - BEFORE, 0, (self.units.len() - WINDOW) as i32);
        let (mut cells, mut places) = ([0; MAX_LANES], [0; MAX_LANES]);
        lanes.store_i32(first, &mut cells);
        lanes.store_i32(wanted, &mut places);
        for (cell, &place) in cells.iter_mut().zip(&places).take(L::COUNT) {
            let window = &self.units[*cell as usize..][..WINDOW];
            for part in (0..WINDOW).step_by(L::COUNT) {
                *cell += lanes
                    .bitmask(lanes.le_i32(lanes.load_i32(&window[part..]), lanes.splat_i32(place)))
                    .count_ones() as i32;
            }
        }
        lanes.load_i32(&cells) - 1
    }
}

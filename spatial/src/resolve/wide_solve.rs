//! Solves a vector of positions whose cells are known, with the bits that solving each alone would give.

use trackspace_core::internal::{Lanes, V3, load_cells, prefetch};

use super::exact_quad::{ExactSection, root};
use super::quad::Problem;
use super::{FoundLanes, Point, Resolver};

impl Resolver<'_> {
    /// Asks for what [`Self::solve_wide`] reads of a cell if f32 will not do.
    #[inline(always)]
    pub fn prefetch_exact(&self, cell: usize) {
        let table = &self.model.table;
        for column in [&table.left, &table.right, &table.up] {
            prefetch(column, cell);
            prefetch(column, cell + 2);
        }
        prefetch(&table.share, cell);
        prefetch(&table.s, cell);
    }

    /// Each of the first `count` positions must lie between the gates of its cell. The other lanes need cells too.
    #[inline(always)]
    pub fn solve_wide<L: Lanes>(
        &self,
        lanes: L,
        position: V3<L::F64>,
        cells: &[i32],
        count: usize,
        flat: bool,
    ) -> FoundLanes {
        let problem = Problem::new(
            lanes,
            &load_cells(lanes, &self.model.packed, cells),
            &Point::new(lanes, position),
            flat,
        );
        let found = problem.root(lanes);
        let solution = problem.solution(lanes, &found, flat);
        let (mut s, mut lateral) = (problem.s(lanes, &found), solution.lateral);
        let untrusted = lanes.mask_of((1 << count) - 1) & !solution.trusted;
        if lanes.bitmask(untrusted) != 0 {
            let start = ExactSection::of_gates(lanes, &self.model.table, |lane| cells[lane] as usize);
            let end = ExactSection::of_gates(lanes, &self.model.table, |lane| cells[lane] as usize + 1);
            let section = start.blend(&end, root(lanes, &[start, end], position, flat, untrusted));
            s = lanes.select_f64(untrusted, section.s, s);
            lateral = section.lateral(lanes, position, flat).or(lanes, untrusted, lateral);
        }
        FoundLanes::new(lanes, s, lateral)
    }
}

//! The wide path of a lookup: a vector of positions with no history, each of which is plainly on one stretch.

use trackspace_core::internal::{Frontier, Index, Kernel, Lanes, MAX_LANES, Query, V3, prefetch_cell};

use super::{LINE_SNAP, Lateral, Point, Resolver, quad};

/// The coordinates of a vector of positions.
pub struct LookedUp<L: Lanes> {
    /// The lanes that are on the road in a cell whose order rules out every other candidate. For these,
    /// [`Resolver::look_up`] gives the same bits with any hint.
    pub certain: L::Mask,
    /// A bit for each lane that no box of the index holds, and which is therefore on no road.
    pub clear: u32,
    pub cells: [i32; MAX_LANES],
    pub routes: [u16; MAX_LANES],
    pub s: L::F64,
    pub lateral: Lateral<L::F32>,
}

impl Resolver<'_> {
    /// Looks up the first `count` lanes.
    #[inline(always)]
    pub fn look_up_wide<L: Lanes>(
        &self,
        lanes: L,
        point: &Point<L::F32>,
        count: usize,
        flat: bool,
        frontier: &mut Frontier,
    ) -> LookedUp<L> {
        let (queries, at) = (self.queries(lanes, point, flat), high_parts(lanes, point));
        self.work.lookups.add(count as u32);
        let at = |lane: usize| V3::new(at.x[lane], at.y[lane], at.z[lane]);

        // The lowest and highest cell whose box holds each position.
        let (mut lowest, mut highest) = ([i32::MAX; MAX_LANES], [-1; MAX_LANES]);
        let (mut cells, mut routes) = ([0; MAX_LANES], [0; MAX_LANES]);
        let complete = self.index.search_all(lanes, &queries[..count], frontier, |lane, run| {
            (cells[lane], routes[lane]) = (run.guess(at(lane)), run.route);
            lowest[lane] = lowest[lane].min(run.cells().start as i32);
            highest[lane] = highest[lane].max(run.cells().end as i32 - 1);
        });
        for lane in 0..L::COUNT {
            highest[lane] = if complete >> lane & 1 == 1 { highest[lane] } else { -1 };
            cells[lane] = cells[lane].max(lowest[lane]).min(highest[lane]);
            prefetch_cell(&self.model.packed, cells[lane]);
        }

        let (lowest, highest) = (lanes.load_i32(&lowest), lanes.load_i32(&highest));
        let any = lanes.le_i32(lowest, highest);
        let problem = quad::find_cells(lanes, self.model, &mut cells, any, point, flat, &self.work.segments);
        let (cell, root) = (lanes.load_i32(&cells), problem.root(lanes));
        let (s, solution) = (problem.s(lanes, &root), problem.solution(lanes, &root, flat));
        let (behind, ahead) = problem.order(lanes, flat);
        let among = lanes.le_i32(lowest, cell) & lanes.le_i32(cell, highest);
        let alone = lanes.le_i32(cell - behind, lowest) & lanes.le_i32(highest, cell + ahead);
        let past_line = s - (if self.model.closed { self.model.length } else { f64::INFINITY });
        let before_line = lanes.le(lanes.to_single(past_line), -LINE_SNAP);
        let on = problem.inside & solution.trusted & solution.sure & solution.lateral.is_on(lanes, self.band);
        let clear = complete & !lanes.bitmask(any);
        LookedUp {
            certain: on & among & alone & before_line,
            clear,
            cells,
            routes,
            s,
            lateral: solution.lateral,
        }
    }

    /// A bit for each of up to a vector of queries that no box of the index meets.
    pub fn clear_of_roads(&self, queries: &[Query], frontier: &mut Frontier) -> u32 {
        struct Search<'a>(&'a Index, &'a [Query], &'a mut Frontier);
        impl Kernel for Search<'_> {
            type Output = u32;
            #[inline(always)]
            fn run<L: Lanes>(self, lanes: L) -> u32 {
                let mut met = 0;
                self.0.search_all(lanes, self.1, self.2, |query, _| met |= 1 << query) & !met
            }
        }
        self.work.lookups.add(queries.len() as u32);
        self.backend.run(Search(self.index, queries, frontier))
    }

    /// What to search the index for, in each lane.
    #[inline(always)]
    pub fn queries<L: Lanes>(&self, lanes: L, point: &Point<L::F32>, flat: bool) -> [Query; MAX_LANES] {
        let (at, mut queries) = (high_parts(lanes, point), [Query::default(); MAX_LANES]);
        (0..L::COUNT)
            .for_each(|lane| queries[lane] = self.query(V3::new(at.x[lane], at.y[lane], at.z[lane]), flat));
        queries
    }
}

#[inline(always)]
fn high_parts<L: Lanes>(lanes: L, Point { high, .. }: &Point<L::F32>) -> V3<[f32; MAX_LANES]> {
    V3 { x: lanes.to_array(high.x), y: lanes.to_array(high.y), z: lanes.to_array(high.z) }
}

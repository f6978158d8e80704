//! Searches of the tree: for the runs under positions, and for the nearest.

use super::node::{FAN_OUT, Query};
use super::tree::{Index, RUN_FLAG, Run};
use crate::simd::{Backend, Kernel, Lanes, MAX_LANES, prefetch, set_bits};

/// Nodes waiting in a search: up to `FAN_OUT` for each level. The tree of the largest track has under 16.
pub(super) const STACK: usize = 16 * FAN_OUT;

/// Nodes and runs that one of several queries may take.
const MOST_TAKEN: usize = 32;

impl Index {
    /// Calls `visit` for each run whose box meets the query.
    #[inline(always)]
    fn search<L: Lanes>(&self, lanes: L, query: &Query, mut visit: impl FnMut(&Run)) {
        let mut stack = [0; STACK];
        let (mut current, mut waiting) = (self.nodes.len() as u32 - 1, 0);
        loop {
            if current & RUN_FLAG != 0 {
                visit(&self.runs[(current ^ RUN_FLAG) as usize]);
            } else {
                let node = &self.nodes[current as usize];
                let hits = node.hits(lanes, query);
                if hits != 0 {
                    for child in set_bits(hits & (hits - 1)) {
                        stack[waiting] = node.children[child % FAN_OUT];
                        waiting += 1;
                    }
                    current = node.children[hits.trailing_zeros() as usize % FAN_OUT];
                    continue;
                }
            }
            if waiting == 0 {
                return;
            }
            waiting -= 1;
            current = stack[waiting];
        }
    }

    /// Calls `visit` for each run whose box meets one of up to a vector of queries. They go down the tree together, so that
    /// their nodes are fetched at the same time. Gives those whose search is complete; in a tangle some are not.
    #[inline(always)]
    pub fn search_all<'a, L: Lanes>(
        &'a self,
        lanes: L,
        queries: &[Query],
        Frontier(waiting): &mut Frontier,
        mut visit: impl FnMut(usize, &'a Run),
    ) -> u32 {
        let count = queries.len().min(MAX_LANES);
        let (mut next, mut end, mut taken) = (0, count, [1; MAX_LANES]);
        (0..count).for_each(|lane| waiting[lane] = [lane as u32, self.nodes.len() as u32 - 1]);
        while next < end {
            let [lane, child] = waiting[next];
            let query = lane as usize % MAX_LANES;
            next += 1;
            if child & RUN_FLAG != 0 {
                visit(query, &self.runs[(child ^ RUN_FLAG) as usize]);
                continue;
            }
            let node = &self.nodes[child as usize];
            let mut hits = node.hits(lanes, &queries[query]);
            taken[query] += hits.count_ones() as usize;
            hits = if taken[query] <= MOST_TAKEN { hits } else { 0 };
            // Nearly all nodes give one or two, which need no branch.
            loop {
                for _ in 0..2 {
                    waiting[end] = [lane, node.children[hits.trailing_zeros() as usize % FAN_OUT]];
                    (end, hits) = (end + usize::from(hits != 0), hits & hits.wrapping_sub(1));
                }
                if hits == 0 {
                    break;
                }
            }
        }
        (0..count).fold(0, |complete, lane| complete | u32::from(taken[lane] <= MOST_TAKEN) << lane)
    }

    /// Calls `visit` for each run whose box meets the query, from code that has no lanes of its own.
    pub fn for_each_run_at(&self, backend: Backend, query: Query, visit: &mut dyn FnMut(&Run)) {
        struct Search<'a>(&'a Index, Query, &'a mut dyn FnMut(&Run));
        impl Kernel for Search<'_> {
            type Output = ();
            #[inline(always)]
            fn run<L: Lanes>(self, lanes: L) {
                self.0.search(lanes, &self.1, self.2);
            }
        }
        backend.run(Search(self, query, visit));
    }

    /// As [`Self::nearest_runs`], from code that has no lanes of its own.
    pub fn for_nearest_runs(&self, backend: Backend, target: &Target, visit: &mut dyn FnMut(&Run) -> f64) {
        struct Nearest<'a>(&'a Index, &'a Target, &'a mut dyn FnMut(&Run) -> f64);
        impl Kernel for Nearest<'_> {
            type Output = ();
            #[inline(always)]
            fn run<L: Lanes>(self, lanes: L) {
                self.0.nearest_runs(lanes, self.1, self.2);
            }
        }
        backend.run(Nearest(self, target, visit));
    }

    /// Calls `visit` for runs, nearer boxes first. It returns the least distance to the road so far, and boxes beyond
    /// that are skipped.
    #[inline(always)]
    pub fn nearest_runs<L: Lanes>(&self, lanes: L, target: &Target, mut visit: impl FnMut(&Run) -> f64) {
        let mut stack = [(0.0, 0); STACK];
        stack[0].1 = self.nodes.len() as u32 - 1;
        let (mut waiting, mut bound) = (1, f32::INFINITY);
        while waiting > 0 {
            waiting -= 1;
            let (distance, child) = stack[waiting];
            if distance >= bound {
                continue;
            }
            if child & RUN_FLAG != 0 {
                // Runs that are nearer by no more than an f32 can tell are skipped, or a position at a vast distance
                // would visit them all.
                bound = (visit(&self.runs[(child ^ RUN_FLAG) as usize]) as f32 + target.slack)
                    * (1.0 - 4.0 * f32::EPSILON);
                continue;
            }
            let (node, first) = (&self.nodes[child as usize], waiting);
            let (distances, near) = node.distances(lanes, target.point, target.flat, bound);
            let mut nearest = (f32::INFINITY, first);
            for slot in set_bits(near).map(|slot| slot % FAN_OUT) {
                stack[waiting] = (distances[slot], node.children[slot]);
                prefetch(&self.runs, node.children[slot].saturating_sub(RUN_FLAG) as usize);
                nearest = std::hint::select_unpredictable(
                    distances[slot] < nearest.0,
                    (distances[slot], waiting),
                    nearest,
                );
                waiting += 1;
            }
            // Only the nearest needs to come first: it sets the bound that prunes the others.
            if waiting > first {
                stack.swap(nearest.1, waiting - 1);
            }
        }
    }
}

/// Working memory of [`Index::search_all`]: a lane and a child.
pub struct Frontier([[u32; 2]; MAX_LANES * MOST_TAKEN + 1]);

impl Default for Frontier {
    fn default() -> Self {
        Self([[0; 2]; MAX_LANES * MOST_TAKEN + 1])
    }
}

/// The position from which the nearest runs are sought.
pub struct Target {
    /// Rounded to f32.
    pub point: [f32; 3],
    /// Distances are those seen from above.
    pub flat: bool,
    /// Metres by which the point is out.
    pub slack: f32,
}

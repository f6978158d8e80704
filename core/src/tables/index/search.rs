//! Searches of the tree: for the runs under positions, and for the nearest.

use super::node::{FAN_OUT, Query, reduce};
use super::tree::{Index, RUN_FLAG, Run};
use crate::simd::{Backend, Kernel, Lanes, MAX_LANES, set_bits};

/// The tree of the largest track has fewer levels.
const LEVELS: usize = 16;
/// Nodes waiting in a search.
pub(super) const STACK: usize = LEVELS * FAN_OUT;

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
        let mut path = [Waiting::NONE; LEVELS];
        let (mut child, mut depth, mut bound) = (self.nodes.len() as u32 - 1, 0, f32::INFINITY);
        loop {
            if child & RUN_FLAG != 0 {
                // Runs that are nearer by no more than an f32 can tell are skipped, or a position at a vast distance
                // would visit them all.
                bound = (visit(&self.runs[(child ^ RUN_FLAG) as usize]) as f32 + target.slack)
                    * (1.0 - 4.0 * f32::EPSILON);
            } else {
                let node = &self.nodes[child as usize];
                let distances = node.distances(lanes, target.point, target.flat);
                // Only the nearest needs to come first: it sets the bound that prunes the others.
                let least = reduce(distances, |a, b| if a < b { a } else { b });
                if least < bound {
                    let nearest =
                        under(lanes, &distances, least.next_up()).trailing_zeros() as usize % FAN_OUT;
                    let near = under(lanes, &distances, bound);
                    let (last, waiting) = (near.ilog2() as usize % FAN_OUT, &mut path[depth]);
                    *waiting = Waiting { distances, children: node.children, slots: near ^ 1 << last };
                    (waiting.distances[nearest], waiting.children[nearest]) =
                        (distances[last], node.children[last]);
                    (child, depth) = (node.children[nearest], depth + 1);
                    continue;
                }
            }
            child = loop {
                let Some(waiting) = path[..depth].last_mut() else { return };
                let slots = waiting.slots & under(lanes, &waiting.distances, bound);
                if let Some(last) = slots.checked_ilog2() {
                    waiting.slots = slots ^ 1 << last;
                    break waiting.children[last as usize % FAN_OUT];
                }
                depth -= 1;
            };
        }
    }
}

/// The children of a node that a search for the nearest has yet to visit.
#[derive(Clone, Copy)]
struct Waiting {
    distances: [f32; FAN_OUT],
    children: [u32; FAN_OUT],
    slots: u32,
}

impl Waiting {
    const NONE: Self = Self { distances: [0.0; FAN_OUT], children: [0; FAN_OUT], slots: 0 };
}

/// A bit for each distance that is under the bound.
#[inline(always)]
fn under<L: Lanes>(lanes: L, distances: &[f32; FAN_OUT], bound: f32) -> u32 {
    let mut bits = 0;
    for first in (0..FAN_OUT).step_by(L::COUNT) {
        bits |= lanes.bitmask(lanes.lt(lanes.load(&distances[first..]), bound)) << first;
    }
    bits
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

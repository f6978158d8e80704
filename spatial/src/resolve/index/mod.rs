//! The R-tree over runs of cells. rstar builds it; it is then stored with the boxes of each node side by
//! side, so that one vector comparison tests all its children.

mod build;

use std::ops::Range;

use trackspace_core::internal::{Backend, Kernel, Lanes, MAX_LANES, Model, V3, set_bits};

use crate::HeightBand;
use crate::resolve::Probe;

pub const FAN_OUT: usize = 16;
pub const MOST_RUN_CELLS: usize = 32;
/// Marks a child that is a run rather than a node.
const RUN_FLAG: u32 = 1 << 31;
/// Nodes waiting in a search: up to `FAN_OUT` for each level. The tree of the largest track has under 16.
const STACK: usize = 16 * FAN_OUT;

/// Nodes and runs that one of several queries may take.
const MOST_TAKEN: usize = 32;

/// A few consecutive cells of one route: a leaf of the tree.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    first: u32,
    count: u16,
    pub route: u16,
    start: V3<f32>,
    /// Cells per metre along the run's chord.
    gradient: V3<f32>,
}

impl Run {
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

/// Unused children have empty boxes.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct Node {
    pub low: [[f32; FAN_OUT]; 3],
    pub high: [[f32; FAN_OUT]; 3],
    pub children: [u32; FAN_OUT],
}

/// The boxes hold the road and the default height band above and below it. The root is the last node.
#[derive(Debug)]
pub struct Index {
    nodes: Vec<Node>,
    runs: Vec<Run>,
}

/// The box that is searched for: a position, enlarged by how far a band exceeds the default one.
#[derive(Clone, Copy)]
pub struct Query {
    pub low: [f32; 3],
    pub high: [f32; 3],
}

impl Query {
    /// Rounding to f32 keeps the order of numbers, and the boxes are rounded outward, so none is missed.
    #[inline(always)]
    pub fn new(point: V3<f32>, flat: bool, band: HeightBand) -> Self {
        let usual = HeightBand::default();
        let excess = (usual.low() - band.low()).max(band.high() - usual.high()) as f32;
        let mut query = Self { low: [point.x, point.y, point.z], high: [point.x, point.y, point.z] };
        if flat {
            (query.low[2], query.high[2]) = (f32::MIN, f32::MAX);
        } else if excess > 0.0 {
            query.low = query.low.map(|low| (low.next_down() - excess).next_down());
            query.high = query.high.map(|high| (high.next_up() + excess).next_up());
        }
        query
    }
}

impl Index {
    /// The track's index, which is built on first use.
    pub fn of(model: &Model) -> &Self {
        let shared = model.index.get_or_init(|| Box::new(build::build(model)));
        shared.downcast_ref().expect("only this crate fills the track's slot for an index")
    }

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

    /// Calls `visit` for each run whose box meets one of the first queries. They go down the tree together, so that
    /// their nodes are fetched at the same time. Gives those whose search is complete; in a tangle some are not.
    #[inline(always)]
    pub fn search_all<L: Lanes>(
        &self,
        lanes: L,
        queries: &[Query; MAX_LANES],
        count: usize,
        Frontier(waiting): &mut Frontier,
        mut visit: impl FnMut(usize, &Run),
    ) -> u32 {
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

    /// As [`Self::search`], from code that has no lanes of its own.
    pub fn for_each_run_at(
        &self,
        backend: Backend,
        probe: &Probe,
        band: HeightBand,
        visit: &mut dyn FnMut(&Run),
    ) {
        struct Search<'a>(&'a Index, Query, &'a mut dyn FnMut(&Run));
        impl Kernel for Search<'_> {
            type Output = ();
            #[inline(always)]
            fn run<L: Lanes>(self, lanes: L) {
                self.0.search(lanes, &self.1, self.2);
            }
        }
        backend.run(Search(self, Query::new(probe.split.high, probe.flat, band), visit));
    }

    /// Calls `visit` for runs, nearer boxes first. It returns the least distance to the road so far, and
    /// boxes beyond that are skipped.
    pub fn for_nearest_runs(&self, backend: Backend, probe: &Probe, visit: &mut dyn FnMut(&Run) -> f64) {
        backend.run(Nearest { index: self, probe, visit });
    }
}

/// Working memory of [`Index::search_all`]: a lane and a child.
pub struct Frontier([[u32; 2]; MAX_LANES * MOST_TAKEN + 1]);

impl Default for Frontier {
    fn default() -> Self {
        Self([[0; 2]; MAX_LANES * MOST_TAKEN + 1])
    }
}

impl Node {
    pub const EMPTY: Self = Self {
        low: [[f32::INFINITY; FAN_OUT]; 3],
        high: [[f32::NEG_INFINITY; FAN_OUT]; 3],
        children: [0; FAN_OUT],
    };

    /// The box of a child.
    #[inline(always)]
    pub fn query(&self, slot: usize) -> Query {
        Query {
            low: [0, 1, 2].map(|axis| self.low[axis][slot]),
            high: [0, 1, 2].map(|axis| self.high[axis][slot]),
        }
    }

    /// Bit `i` is set if child `i` meets the query.
    #[inline(always)]
    pub fn hits<L: Lanes>(&self, lanes: L, query: &Query) -> u32 {
        let mut hits = 0;
        for group in 0..FAN_OUT / L::COUNT {
            let first = group * L::COUNT;
            let meets = self.meets(lanes, query, 0, first)
                & self.meets(lanes, query, 1, first)
                & self.meets(lanes, query, 2, first);
            hits |= lanes.bitmask(meets) << first;
        }
        hits
    }

    #[inline(always)]
    fn meets<L: Lanes>(&self, lanes: L, query: &Query, axis: usize, first: usize) -> L::Mask {
        lanes.le(lanes.load(&self.low[axis][first..]), lanes.splat(query.high[axis]))
            & lanes.le(lanes.splat(query.low[axis]), lanes.load(&self.high[axis][first..]))
    }

    /// Infinite for unused children.
    #[inline(always)]
    fn distances<L: Lanes>(&self, lanes: L, point: &[f32]) -> [f32; FAN_OUT] {
        let mut distances = [0.0; FAN_OUT];
        for group in 0..FAN_OUT / L::COUNT {
            let (first, mut sum) = (group * L::COUNT, lanes.splat(0.0));
            for (axis, &value) in point.iter().enumerate() {
                let below = lanes.load(&self.low[axis][first..]) - lanes.splat(value);
                let above = lanes.splat(value) - lanes.load(&self.high[axis][first..]);
                let outside = lanes.max(lanes.max(below, above), lanes.splat(0.0));
                sum = sum + outside * outside;
            }
            lanes.store(lanes.sqrt(sum), &mut distances[first..]);
        }
        distances
    }
}

struct Nearest<'a> {
    index: &'a Index,
    probe: &'a Probe,
    visit: &'a mut dyn FnMut(&Run) -> f64,
}

impl Kernel for Nearest<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { index, probe, visit } = self;
        let (V3 { x, y, z }, low) = (probe.split.high, probe.split.low);
        let point = &[x, y, z][..if probe.flat { 2 } else { 3 }];
        // Distances to boxes leave out the position's low part. Runs that are nearer by no more than an f32
        // can tell are skipped, or a position at a vast distance would visit them all.
        let slack = low.dot(low).sqrt();
        let mut stack = [(0.0, 0); STACK];
        stack[0].1 = index.nodes.len() as u32 - 1;
        let (mut waiting, mut bound) = (1, f32::INFINITY);
        while waiting > 0 {
            waiting -= 1;
            let (distance, child) = stack[waiting];
            if distance >= bound {
                continue;
            }
            if child & RUN_FLAG != 0 {
                bound = (visit(&index.runs[(child ^ RUN_FLAG) as usize]) as f32 + slack)
                    * (1.0 - 4.0 * f32::EPSILON);
                continue;
            }
            let (node, first) = (&index.nodes[child as usize], waiting);
            for entry in
                node.distances(lanes, point).into_iter().zip(node.children).filter(|entry| entry.0 < bound)
            {
                stack[waiting] = entry;
                waiting += 1;
            }
            // Only the nearest needs to come first: it sets the bound that prunes the others.
            if let Some(nearest) = (first..waiting).min_by(|&a, &b| stack[a].0.total_cmp(&stack[b].0)) {
                stack.swap(nearest, waiting - 1);
            }
        }
    }
}

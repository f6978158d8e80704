//! The rays of one piece of a batch.
//!
//! Short rays that follow each other and lie close together, such as those under one car's wheels, form a **bundle** that
//! searches the index once. A long ray goes down the index alone, nearer boxes first, and stops at its first hit.

use std::ops::Range;

use trackspace_core::internal::{
    Frontier, GatePlanes, Index, Kernel, Lanes, MAX_LANES, Model, Query, RayEnds, RayQuery, Run, V3,
    prefetch, rounding_at, set_bits,
};
use ultraviolet::DVec3;

use super::RayHit;
use super::targets::{Nearest, Scene, Targets};
use crate::batch::{LoadVectors, load_directions};
use crate::{HeightBand, Vectors};

/// The rays that go through each step together, so that their cache misses overlap.
const GROUP: usize = 64;
/// The pairs of a ray and a cell that are fetched together.
const MOST_PAIRS: usize = 128;
/// Metres from the world's origin beyond which a ray's origin is refused, and at which a ray ends.
const FARTHEST: f64 = 1e15;

/// All that a call is given.
#[derive(Clone, Copy)]
pub struct Rays<'a> {
    pub origins: Vectors<'a>,
    pub directions: Vectors<'a>,
    pub max_distance: f64,
    /// The heights of the walls, if they stop rays.
    pub walls: Option<HeightBand>,
}

impl Rays<'_> {
    /// Metres by which the walls reach beyond the boxes of the index.
    #[inline(always)]
    fn margin(&self) -> f32 {
        self.walls.map_or(0.0, |band| band.beyond_index().max(0.0))
    }
}

/// A group of rays in the internal axes, with one column per component.
struct Group {
    origins: [[f64; GROUP]; 3],
    directions: [[f64; GROUP]; 3],
    /// The fields of their [`RayEnds`].
    ends: [[[f32; GROUP]; 3]; 2],
    doubts: [f32; GROUP],
    /// A bit for each that is finite and has a direction.
    valid: u64,
}

impl Group {
    const EMPTY: Self = Self {
        origins: [[0.0; GROUP]; 3],
        directions: [[0.0; GROUP]; 3],
        ends: [[[0.0; GROUP]; 3]; 2],
        doubts: [0.0; GROUP],
        valid: 0,
    };

    #[inline(always)]
    fn read<L: Lanes>(&mut self, lanes: L, rays: &Rays<'_>, model: &Model, first: usize, count: usize) {
        let (axes, from) = (model.axes, model.gate_planes().origin);
        let length = lanes.splat_f64(rays.max_distance.min(FARTHEST));
        self.valid = 0;
        for lane in (0..count).step_by(L::COUNT) {
            let origin = rays.origins.load(lanes, first + lane, axes);
            let direction =
                load_directions(lanes, &rays.directions, rays.origins.frame(), first + lane, axes);
            let size = lanes.sqrt_f64(direction.dot(direction));
            let direction = direction * (lanes.splat_f64(1.0) / size);
            let is_valid = lanes.le_f64(origin.dot(origin), lanes.splat_f64(FARTHEST * FARTHEST))
                & lanes.lt_f64(lanes.splat_f64(1e-150), size)
                & lanes.lt_f64(size, lanes.splat_f64(1e150));
            self.valid |= u64::from(lanes.bitmask(is_valid)) << lane;
            let start = V3::new(origin.x - from.x, origin.y - from.y, origin.z - from.z);
            let mut size = lanes.splat(0.0);
            for (columns, end) in self.ends.iter_mut().zip([start, start + direction * length]) {
                let V3 { x, y, z } = lanes.to_single3(end);
                for (column, part) in columns.iter_mut().zip([x, y, z]) {
                    lanes.store(part, &mut column[lane..]);
                    size = size + lanes.abs(part);
                }
            }
            lanes.store(rounding_at(size), &mut self.doubts[lane..]);
            for (columns, V3 { x, y, z }) in [(&mut self.origins, origin), (&mut self.directions, direction)]
            {
                for (column, part) in columns.iter_mut().zip([x, y, z]) {
                    lanes.store_f64(part, &mut column[lane..]);
                }
            }
        }
    }

    #[inline(always)]
    fn line(&self, ray: usize) -> [[f64; 3]; 2] {
        let ([x, y, z], [east, north, up]) = (&self.origins, &self.directions);
        let ray = ray % GROUP;
        [[x[ray], y[ray], z[ray]], [east[ray], north[ray], up[ray]]]
    }

    #[inline(always)]
    fn ends(&self, ray: usize) -> RayEnds {
        let ([from, to], ray) = (&self.ends, ray % GROUP);
        let points = [[from[0][ray], from[1][ray], from[2][ray]], [to[0][ray], to[1][ray], to[2][ray]]];
        RayEnds { points, doubt: self.doubts[ray] }
    }
}

/// The box of some rays, from the planes' origin.
#[derive(Clone, Copy)]
struct Bounds(Query);

impl Bounds {
    #[inline(always)]
    fn of(RayEnds { points: [from, to], .. }: RayEnds) -> Self {
        Self(Query { low: from, high: from }).with(Self(Query { low: to, high: to }))
    }

    #[inline(always)]
    fn with(mut self, Self(other): Self) -> Self {
        for axis in 0..3 {
            self.0.low[axis] =
                if other.low[axis] < self.0.low[axis] { other.low[axis] } else { self.0.low[axis] };
            self.0.high[axis] =
                if other.high[axis] > self.0.high[axis] { other.high[axis] } else { self.0.high[axis] };
        }
        self
    }

    #[inline(always)]
    fn fits(self, size: f32) -> bool {
        let Query { low, high } = self.0;
        (high[0] - low[0] <= size) & (high[1] - low[1] <= size) & (high[2] - low[2] <= size)
    }

    #[inline(always)]
    fn in_world(mut self, origin: DVec3, margin: f32) -> Query {
        for (axis, origin) in [origin.x as f32, origin.y as f32, origin.z as f32].into_iter().enumerate() {
            let margin =
                margin + rounding_at(origin.abs() + self.0.low[axis].abs() + self.0.high[axis].abs());
            (self.0.low[axis], self.0.high[axis]) =
                (self.0.low[axis] + origin - margin, self.0.high[axis] + origin + margin);
        }
        self.0
    }
}

pub struct CastPiece<'a> {
    pub rays: Rays<'a>,
    pub model: &'a Model,
    /// The number of its first ray.
    pub first: usize,
    pub hits: &'a mut [RayHit],
}

/// The working memory of a piece.
struct Caster<'a> {
    rays: Rays<'a>,
    scene: Scene<'a>,
    planes: &'a GatePlanes,
    index: &'a Index,
    group: Group,
    frontier: Frontier,
    targets: Targets<'a>,
    /// A ray and a cell each.
    pairs: [[u32; 2]; MOST_PAIRS],
    pair_count: usize,
}

impl Kernel for CastPiece<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let (rays, model) = (self.rays, self.model);
        let (Rays { walls, max_distance, .. }, planes, index) = (rays, model.gate_planes(), model.index());
        let scene =
            Scene { model, walls, has_gaps: planes.has_gaps, frame: rays.origins.frame(), max_distance };
        let (frontier, targets, pairs) = (Frontier::default(), Targets::default(), [[0; 2]; MOST_PAIRS]);
        let mut caster = Caster {
            rays,
            scene,
            planes,
            index,
            group: Group::EMPTY,
            frontier,
            targets,
            pairs,
            pair_count: 0,
        };
        for (first, hits) in (self.first..).step_by(GROUP).zip(self.hits.chunks_mut(GROUP)) {
            caster.group.read(lanes, &rays, model, first, hits.len());
            let nearest = &mut Nearest { hits, cells: &mut [0; GROUP] };
            let (mut next, mut long) = (0, 0);
            while next < nearest.hits.len() {
                long |= caster.cast_bundles(lanes, &mut next, nearest);
            }
            caster.solve_pairs(lanes, nearest);
            while long != 0 {
                caster.cast_alone(lanes, long.trailing_zeros() as usize, nearest);
                long &= long - 1;
            }
        }
    }
}

impl Caster<'_> {
    /// Takes up to a vector of bundles from the ray `next` on. Gives a bit for each ray that must be cast alone.
    #[inline(always)]
    fn cast_bundles<L: Lanes>(&mut self, lanes: L, next: &mut usize, nearest: &mut Nearest<'_>) -> u64 {
        // A bundle is no larger than the road is wide, like a run of the index.
        let (planes, bundle_size, margin, group) =
            (self.planes, self.planes.mean_width, self.rays.margin(), &self.group);
        let mut queries = [Query { low: [0.0; 3], high: [0.0; 3] }; MAX_LANES];
        let (mut bundles, mut count, mut long) = ([const { 0..0 }; MAX_LANES], 0, 0);
        let is_valid = |ray: usize| group.valid >> ray & 1 == 1;
        while *next < nearest.hits.len() && count < MAX_LANES {
            let (first, mut bounds) = (*next, Bounds::of(group.ends(*next)));
            *next += 1;
            nearest.hits[first] = RayHit::default();
            if !is_valid(first) {
                nearest.hits[first].distance = f64::NAN;
            } else if !bounds.fits(bundle_size) {
                long |= 1 << first;
            } else {
                while *next < nearest.hits.len() && is_valid(*next) {
                    let wider = bounds.with(Bounds::of(group.ends(*next)));
                    if !wider.fits(bundle_size) {
                        break;
                    }
                    (nearest.hits[*next], bounds) = (RayHit::default(), wider);
                    *next += 1;
                }
                (queries[count], bundles[count]) = (bounds.in_world(planes.origin, margin), first..*next);
                count += 1;
            }
        }

        // In a tangle of road, the bundles whose runs find no room here are cast ray by ray.
        let (mut runs, mut found, mut crowded) = ([None::<(usize, &Run)>; 4 * MAX_LANES], 0, 0);
        let complete = self.index.search_all(lanes, &queries[..count], &mut self.frontier, |bundle, run| {
            planes.prefetch(run);
            match runs.get_mut(found) {
                Some(slot) => (*slot, found) = (Some((bundle, run)), found + 1),
                None => crowded |= 1 << bundle,
            }
        });
        for &(bundle, run) in runs[..found].iter().flatten() {
            for ray in bundles[bundle % MAX_LANES].clone() {
                self.add_pairs(lanes, ray, run, &self.group.ends(ray), nearest);
            }
        }
        let bits = |Range { start, end }: Range<usize>| u64::MAX >> (GROUP - (end - start)) << start;
        set_bits((crowded | !complete) & ((1 << count) - 1))
            .fold(long, |long, bundle| long | bits(bundles[bundle].clone()))
    }

    #[inline(always)]
    fn cast_alone<L: Lanes>(&mut self, lanes: L, ray: usize, nearest: &mut Nearest<'_>) {
        let ([origin, direction], narrow) =
            (self.group.line(ray), |vector: [f64; 3]| vector.map(|part| part as f32));
        let query = RayQuery::new(narrow(origin), narrow(direction), self.rays.margin());
        let (start, longest) =
            (DVec3::from(origin) - self.planes.origin, self.rays.max_distance.min(4.0 * FARTHEST));
        let index = self.index;
        index.runs_along(
            lanes,
            &query,
            (longest as f32).next_up(),
            #[inline(always)]
            |run, inside| {
                let ends = RayEnds::new(
                    inside.map(|metres| narrow((start + DVec3::from(direction) * f64::from(metres)).into())),
                );
                self.add_pairs(lanes, ray, run, &ends, nearest);
                self.solve_pairs(lanes, nearest);
                (nearest.hits[ray].distance.min(longest) as f32).next_up()
            },
        );
    }

    /// Notes the cells of a run that a stretch of a ray passes through, and asks for their gates.
    #[inline(always)]
    fn add_pairs<L: Lanes>(
        &mut self,
        lanes: L,
        ray: usize,
        run: &Run,
        ends: &RayEnds,
        nearest: &mut Nearest<'_>,
    ) {
        if self.pair_count + run.cells().len() >= MOST_PAIRS {
            self.solve_pairs(lanes, nearest);
        }
        // There is nearly always one or none, which needs no branch.
        let mut passed = self.planes.cells_passed(lanes, run, ends);
        loop {
            self.pairs[self.pair_count % MOST_PAIRS] =
                [ray as u32, run.cells().start as u32 + passed.trailing_zeros()];
            self.pair_count += usize::from(passed != 0);
            passed &= passed.wrapping_sub(1);
            if passed == 0 {
                break;
            }
        }
    }

    #[inline(always)]
    fn solve_pairs<L: Lanes>(&mut self, lanes: L, nearest: &mut Nearest<'_>) {
        let Self { scene, group, targets, pairs, pair_count, .. } = self;
        let (pairs, table) = (&pairs[..std::mem::take(pair_count)], &scene.model.table);
        for cell in pairs.iter().map(|pair| pair[1] as usize) {
            prefetch(&table.left, cell);
            prefetch(&table.left, cell + 1);
            prefetch(&table.right, cell);
            prefetch(&table.right, cell + 1);
            prefetch(&table.s, cell);
        }
        for &[ray, cell] in pairs {
            targets.add(lanes, scene, (ray as usize, group.line(ray as usize)), cell as usize, nearest);
        }
        targets.solve(lanes, scene, nearest);
    }
}

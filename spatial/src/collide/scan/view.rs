//! What one car's scan looks at, and the gates as it sees them, sixteen at a time.

use trackspace_core::internal::{GateColumns, Lanes, MAX_LANES, Model, Outline, Ring, V3, unit_or_zero};
use ultraviolet::DVec2;

use super::beams::Beams;
use crate::collide::plane::Plane;

/// The cosine of the tilt from the scan's plane past which a road ends a beam.
pub const STEEPEST: f64 = 0.5;
/// The gates that are projected together.
pub const BLOCK: usize = MAX_LANES;

/// One car's scan.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub model: &'a Model,
    pub outline: &'a Outline,
    pub columns: &'a GateColumns,
    pub beams: &'a Beams,
    pub max_range: f64,
    /// Its origin is the sensor.
    pub plane: Plane,
}

impl View<'_> {
    /// The cosine of a gate's tilt from the plane.
    pub fn alignment(&self, gate: usize) -> f64 {
        unit_or_zero(self.model.table.up[gate]).dot(self.plane.up)
    }
}

/// The points that one scan has projected, each with its angle and rank. They come in blocks: the right ends of
/// sixteen gates and then the left ends. Single points follow in blocks of their own.
#[derive(Debug, Default)]
pub struct Points {
    blocks: Vec<PointBlock>,
    used: usize,
    /// The number of the next single point, or a multiple of the block's size if that needs a new block.
    next_single: usize,
}

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub struct PointBlock {
    xs: [f64; BLOCK],
    ys: [f64; BLOCK],
    pub angles: [f32; BLOCK],
    pub ranks: [i32; BLOCK],
}

/// Sixteen consecutive gates that have been projected. Bit `i` of a mask is gate `first + i`.
#[derive(Clone, Copy, Debug)]
pub struct Gates {
    pub first: usize,
    /// The number of the first gate's right end among the points. Its left end is a block later.
    pub points: usize,
    /// Those that are tilted too far.
    pub steep: u32,
    /// Those that lie wholly out of range.
    pub far: u32,
}

impl Gates {
    #[inline(always)]
    pub fn holds_cell(&self, cell: usize) -> bool {
        cell.wrapping_sub(self.first) < BLOCK - 1
    }
}

impl Points {
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.used, self.next_single) = (0, 0);
    }

    #[inline(always)]
    pub fn at(&self, number: usize) -> DVec2 {
        let block = &self.blocks[number / BLOCK];
        DVec2::new(block.xs[number % BLOCK], block.ys[number % BLOCK])
    }

    #[inline(always)]
    pub fn ranked(&self, number: usize) -> (f32, i32) {
        let block = &self.blocks[number / BLOCK];
        (block.angles[number % BLOCK], block.ranks[number % BLOCK])
    }

    /// The right ends and the left ends of some gates.
    #[inline(always)]
    pub fn ends_of(&self, gates: &Gates) -> &[PointBlock] {
        &self.blocks[gates.points / BLOCK..][..2]
    }

    /// Adds the point a fraction of the way between two others, and gives its number.
    #[inline(always)]
    pub fn between(&mut self, beams: &Beams, [from, to]: [usize; 2], fraction: f64) -> usize {
        match fraction {
            0.0 => from,
            1.0 => to,
            _ => self.add(beams, self.at(from) + (self.at(to) - self.at(from)) * fraction),
        }
    }

    #[inline(never)]
    fn add(&mut self, beams: &Beams, point: DVec2) -> usize {
        if self.next_single.is_multiple_of(BLOCK) {
            self.next_single = self.take_blocks(1) * BLOCK;
        }
        let (block, slot) = (&mut self.blocks[self.next_single / BLOCK], self.next_single % BLOCK);
        (block.xs[slot], block.ys[slot]) = (point.x, point.y);
        (block.angles[slot], block.ranks[slot]) = beams.rank_one(point);
        self.next_single += 1;
        self.next_single - 1
    }

    #[inline(always)]
    fn take_blocks(&mut self, count: usize) -> usize {
        self.used += count;
        if self.blocks.len() < self.used {
            self.blocks.resize_with(self.used.next_power_of_two(), PointBlock::default);
        }
        self.used - count
    }

    /// Projects the gates from one on.
    #[inline(always)]
    pub fn project<L: Lanes>(&mut self, lanes: L, view: &View<'_>, first: usize) -> Gates {
        let start = self.take_blocks(2);
        let (blocks, mut gates) =
            (&mut self.blocks[start..][..2], Gates { first, points: start * BLOCK, steep: 0, far: 0 });
        for lane in (0..BLOCK).step_by(L::COUNT) {
            let right = project_edge(lanes, view, &view.columns.edges[0], first + lane, &mut blocks[0], lane);
            let left = project_edge(lanes, view, &view.columns.edges[1], first + lane, &mut blocks[1], lane);
            // No point of a gate is nearer than this, squared.
            let nearest = lanes.min(squared(right), squared(left))
                - squared([left[0] - right[0], left[1] - right[1]]) * 0.25;
            gates.far |=
                lanes.bitmask(lanes.lt((view.max_range * view.max_range * 1.001) as f32, nearest)) << lane;
            if !view.outline.is_flat {
                let ([x, y, z], up) = (&view.columns.up, view.plane.up);
                let alignment = lanes.load(&x[first + lane..]) * up.x as f32
                    + lanes.load(&y[first + lane..]) * up.y as f32
                    + lanes.load(&z[first + lane..]) * up.z as f32;
                gates.steep |= lanes.bitmask(lanes.lt(alignment, STEEPEST as f32)) << lane;
            }
        }
        gates
    }
}

#[inline(always)]
fn squared<F: Ring>([x, y]: [F; 2]) -> F {
    x * x + y * y
}

#[inline(always)]
fn project_edge<L: Lanes>(
    lanes: L,
    view: &View<'_>,
    [xs, ys, zs]: &[Vec<f64>; 3],
    gate: usize,
    block: &mut PointBlock,
    lane: usize,
) -> [L::F32; 2] {
    let point =
        V3::new(lanes.load_f64(&xs[gate..]), lanes.load_f64(&ys[gate..]), lanes.load_f64(&zs[gate..]));
    let [x, y] = view.plane.points::<L>(point);
    lanes.store_f64(x, &mut block.xs[lane..]);
    lanes.store_f64(y, &mut block.ys[lane..]);
    let (angle, rank) = view.beams.rank(lanes, [x, y]);
    lanes.store(angle, &mut block.angles[lane..]);
    lanes.store_i32(rank, &mut block.ranks[lane..]);
    [lanes.to_single(x), lanes.to_single(y)]
}

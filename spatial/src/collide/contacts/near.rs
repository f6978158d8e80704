//! The broad phase between neighbours in the road order. The order is cut into blocks of sixteen, and each car is
//! tested against the later ones of its block and the next: a vector of cars against the vector that begins
//! one place later, then two, until all the rest lie farther along a line than any of these cars reach.

use trackspace_core::internal::{AlignedLine, FAN_OUT, Kernel, Lanes, Node, V3, prefetch, set_bits};

use super::body::{ABSENT, Body};
use super::far::{BLOCK, Bottom, bound_leaf};
use crate::batch::Items;
use crate::ordering::Entry;

/// Blocks that are brought into columns at a time, which stay in the nearest cache: those of one node.
const BATCH: usize = FAN_OUT;
/// A batch, the block after it, and what the last vector reads beyond that.
const ROWS: usize = (BATCH + 2) * BLOCK;
/// Covers the rounding of a centre to f32 and of the sums here, as a share of their sizes.
const SLACK: f32 = 4.0 * f32::EPSILON;

/// Finds those pairs of rows, and gives the tree its leaves.
pub struct Near<'a> {
    pub entries: &'a [Entry],
    pub bodies: &'a [AlignedLine],
    /// The nodes to fill, and the index of the first.
    pub bottom: Bottom<'a>,
    pub first_node: usize,
    pub pairs: &'a mut Vec<[u32; 2]>,
}

/// Each box as three shapes that hold it: a sphere, a slab between its sides, and a rod with a thickness.
#[repr(align(64))]
struct Columns {
    centre: [[f32; ROWS]; 3],
    radius: [f32; ROWS],
    side: [[f32; ROWS]; 3],
    half_width: [f32; ROWS],
    rod: [[f32; ROWS]; 3],
    thickness: [f32; ROWS],
}

#[inline(always)]
fn load3<L: Lanes>(lanes: L, [x, y, z]: &[[f32; ROWS]; 3], row: usize) -> V3<L::F32> {
    V3::new(lanes.load(&x[row..]), lanes.load(&y[row..]), lanes.load(&z[row..]))
}

#[inline(always)]
fn store3<L: Lanes>(lanes: L, vector: V3<L::F32>, [x, y, z]: &mut [[f32; ROWS]; 3], row: usize) {
    lanes.store(vector.x, &mut x[row..]);
    lanes.store(vector.y, &mut y[row..]);
    lanes.store(vector.z, &mut z[row..]);
}

impl Kernel for Near<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (blocks, blank) = (self.entries.len().div_ceil(BLOCK), [0.0; ROWS]);
        let mut columns = Columns {
            centre: [blank; 3],
            radius: blank,
            side: [blank; 3],
            half_width: blank,
            rod: [blank; 3],
            thickness: blank,
        };
        let (Items(nodes), Items(leaves)) =
            std::mem::replace(&mut self.bottom, (Items(&mut []), Items(&mut [])));
        for ((node, leaves), first) in
            nodes.iter_mut().zip(leaves).zip((self.first_node * BATCH..).step_by(BATCH))
        {
            let count = (blocks - first).min(BATCH);
            for row in (0..(count + 1) * BLOCK).step_by(L::COUNT) {
                self.gather(lanes, first * BLOCK + row, &mut columns, row);
            }
            *node = Node::EMPTY;
            for (block, leaf) in leaves.iter_mut().enumerate().take(count) {
                let [x, y, z] = &columns.centre;
                *leaf = [x, y, z, &columns.radius].map(|column| column.as_chunks().0[block]);
                bound_leaf(node, block, leaf);
                self.sweep(lanes, &columns, block * BLOCK, first * BLOCK);
            }
        }
    }
}

impl Near<'_> {
    #[inline(always)]
    fn gather<L: Lanes>(&self, lanes: L, place: usize, columns: &mut Columns, row: usize) {
        let line = |entry: &Entry| &self.bodies[entry.row as usize].0;
        let words = match self.entries.get(place..place + L::COUNT) {
            Some(entries) => lanes.transpose(|lane| line(&entries[lane])),
            None => lanes.transpose(|lane| self.entries.get(place + lane).map_or(&ABSENT.0, line)),
        };
        let Body { centre, forward, side, half, radius } = Body::from_words(words);
        let V3 { x, y, z } = centre.high;
        let size = (lanes.abs(x) + lanes.abs(y)) + (lanes.abs(z) + lanes.max(radius, 0.0));
        let slack = size * SLACK;
        store3(lanes, centre.high, &mut columns.centre, row);
        lanes.store(radius + slack, &mut columns.radius[row..]);
        store3(lanes, side, &mut columns.side, row);
        lanes.store(half.y + slack, &mut columns.half_width[row..]);
        store3(lanes, forward * half.x, &mut columns.rod, row);
        lanes.store(lanes.sqrt(half.y * half.y + half.z * half.z) + slack, &mut columns.thickness[row..]);
    }

    /// `start` is the block's row in the columns, and `origin` the place in the order of the columns' first row.
    #[inline(always)]
    fn sweep<L: Lanes>(&mut self, lanes: L, columns: &Columns, start: usize, origin: usize) {
        assert!(start < BATCH * BLOCK - (BLOCK - 1));
        for entry in self.entries.iter().skip(origin + start + (BATCH + 1) * BLOCK).take(BLOCK) {
            prefetch(self.bodies, entry.row as usize);
        }
        let [x, y, z] = &columns.centre;
        let chord = |column: &[f32; ROWS]| column[start + 2 * BLOCK - 1] - column[start];
        let line = lanes.unit(lanes.splat3([chord(x), chord(y), chord(z)]));
        let mut rears = [f32::INFINITY; 3 * BLOCK];
        for row in (0..2 * BLOCK).step_by(L::COUNT) {
            let along = load3(lanes, &columns.centre, start + row).dot(line);
            lanes.store(along - lanes.load(&columns.radius[start + row..]), &mut rears[row..]);
        }
        for first in (0..BLOCK).step_by(L::COUNT) {
            let row = start + first;
            let (centre, radius) = (load3(lanes, &columns.centre, row), lanes.load(&columns.radius[row..]));
            let front = centre.dot(line) + radius;
            // Few cars reach more than four places on, so the rest is looked at together.
            let (mut nearest, mut shifts) = ([lanes.splat(f32::INFINITY); 4], 0_u32);
            for shift in 5..2 * BLOCK {
                nearest[shift % 4] = lanes.min(nearest[shift % 4], lanes.load(&rears[first + shift..]));
            }
            let rest = lanes.min(lanes.min(nearest[0], nearest[1]), lanes.min(nearest[2], nearest[3]));
            if lanes.bitmask(lanes.le(rest, front)) != 0 {
                for shift in 5..self.largest_group(origin + start) {
                    let reaches = lanes.bitmask(lanes.le(lanes.load(&rears[first + shift..]), front)) != 0;
                    shifts |= u32::from(reaches) << shift;
                }
            }
            let own =
                (centre, radius, load3(lanes, &columns.side, row), lanes.load(&columns.half_width[row..]));
            let mut found = 0;
            for shift in 1..5 {
                found |= u64::from(meets(lanes, columns, own, row + shift)) << (BLOCK * (shift - 1));
            }
            while found != 0 {
                let bit = found.trailing_zeros() as usize;
                self.offer(origin + row + bit % BLOCK, 1 + bit / BLOCK);
                found &= found - 1;
            }
            for shift in set_bits(shifts) {
                let in_next_block = u32::MAX >> (first + shift).min(2 * BLOCK - 1);
                for lane in set_bits(meets(lanes, columns, own, row + shift) & in_next_block) {
                    self.offer(origin + row + lane, shift);
                }
            }
        }
    }

    /// The most cars of one group in the two blocks from a place. No pair lies that many places apart.
    #[inline(always)]
    fn largest_group(&self, place: usize) -> usize {
        let entries = &self.entries[place..self.entries.len().min(place + 2 * BLOCK)];
        if entries[0].group == entries[entries.len() - 1].group {
            return entries.len();
        }
        entries.chunk_by(|a, b| a.group == b.group).map(<[Entry]>::len).fold(0, usize::max)
    }

    #[inline(always)]
    fn offer(&mut self, place: usize, shift: usize) {
        let (a, b) = (self.entries[place], self.entries[place + shift]);
        if a.group == b.group {
            self.pairs.push([a.row, b.row]);
        }
    }
}

/// A sphere's centre and radius, and a slab's normal and half width.
type Shapes<F> = (V3<F>, F, V3<F>, F);

/// The lanes in which the cars from a row on meet both the sphere and the slab of the given ones.
#[inline(always)]
fn meets<L: Lanes>(
    lanes: L,
    columns: &Columns,
    (centre, radius, side, half_width): Shapes<L::F32>,
    row: usize,
) -> u32 {
    let (apart, radii) =
        (load3(lanes, &columns.centre, row) - centre, radius + lanes.load(&columns.radius[row..]));
    let beside = lanes.abs(load3(lanes, &columns.rod, row).dot(side)) + lanes.load(&columns.thickness[row..]);
    lanes.bitmask(
        lanes.le(apart.dot(apart), radii * lanes.abs(radii))
            & lanes.le(lanes.abs(apart.dot(side)), half_width + beside),
    )
}

//! The broad phase. The cars, in their order along the track, are the leaves of a tree of world boxes, sixteen
//! to a node. The order makes the boxes tight with no sorting in space, and the boxes make the search complete
//! where the road crosses itself, forks or closes.

use trackspace_core::lanes::{Kernel, Lanes, set_bits};

use super::Body;
use crate::index::{FAN_OUT, Node, Query};
use crate::order::{Entry, Order};

/// Level 0 holds the cars' boxes, and each higher one the boxes of the nodes below.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    levels: Vec<Vec<Node>>,
}

impl Tree {
    #[inline(always)]
    fn build<L: Lanes>(&mut self, lanes: L, entries: &[Entry], bodies: &[Body]) {
        let depth = std::iter::successors(Some(entries.len()), |&count| {
            (count > FAN_OUT).then(|| count.div_ceil(FAN_OUT))
        })
        .count();
        self.levels.resize_with(depth.max(2), Vec::new);
        self.levels[0].resize(entries.len().div_ceil(FAN_OUT), Node::EMPTY);
        for (node, entries) in self.levels[0].iter_mut().zip(entries.chunks(FAN_OUT)) {
            for first in (0..FAN_OUT).step_by(L::COUNT) {
                let words = lanes.transpose(|lane| {
                    entries.get(first + lane).map_or(&Body::ABSENT.0, |entry| &bodies[entry.row as usize].0)
                });
                for (axis, &centre) in words[..3].iter().enumerate() {
                    // The extra covers the rounding of the centre and of these sums.
                    let reach = words[13] + (words[13] + lanes.abs(centre)) * lanes.splat(4.0 * f32::EPSILON);
                    lanes.store(centre - reach, &mut node.low[axis][first..]);
                    lanes.store(centre + reach, &mut node.high[axis][first..]);
                }
            }
        }
        for level in 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(level);
            above[0].clear();
            above[0].resize(below[level - 1].len().div_ceil(FAN_OUT), Node::EMPTY);
            for (index, child) in below[level - 1].iter().enumerate() {
                let (node, slot) = (&mut above[0][index / FAN_OUT], index % FAN_OUT);
                for axis in 0..3 {
                    node.low[axis][slot] = reduce(child.low[axis], |a, b| if a < b { a } else { b });
                    node.high[axis][slot] = reduce(child.high[axis], |a, b| if a > b { a } else { b });
                }
            }
        }
    }
}

/// By halves, which compiles to vector operations.
#[inline(always)]
fn reduce(mut values: [f32; FAN_OUT], pick: impl Fn(f32, f32) -> f32) -> f32 {
    for half in [8, 4, 2, 1] {
        for index in 0..half {
            values[index] = pick(values[index], values[index + half]);
        }
    }
    values[0]
}

/// Builds the tree over the cars in their order.
pub struct Build<'a>(pub &'a mut Tree, pub &'a [Entry], pub &'a [Body]);

impl Kernel for Build<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        self.0.build(lanes, self.1, self.2);
    }
}

/// Finds the pairs of rows of one group whose world boxes meet.
pub struct Search<'a> {
    pub tree: &'a Tree,
    pub order: &'a Order,
    pub pairs: &'a mut Vec<[u32; 2]>,
}

impl Kernel for Search<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (levels, entries) = (&self.tree.levels, self.order.entries());
        let (mut stack, mut group_end) = ([(0_u32, 0_u32); 8 * FAN_OUT], 0);
        for block in 0..levels[0].len() {
            // Only later cars, up to the end of the last one's group, can make new pairs with these.
            let last = (block * FAN_OUT + FAN_OUT).min(entries.len()) - 1;
            if last >= group_end {
                group_end = self.order.range(entries[last].group, 0..=u64::MAX).end;
            }
            let (query, last_block) =
                (levels[1][block / FAN_OUT].query(block % FAN_OUT), (group_end - 1) / FAN_OUT);
            let mut waiting = 1;
            stack[0] = (levels.len() as u32 - 1, 0);
            while waiting > 0 {
                waiting -= 1;
                let (level, index) = (stack[waiting].0 as usize, stack[waiting].1 as usize);
                let wanted = block >> (4 * (level - 1))..=last_block >> (4 * (level - 1));
                for child in
                    set_bits(levels[level][index].hits(lanes, &query)).map(|slot| index * FAN_OUT + slot)
                {
                    match (wanted.contains(&child), level) {
                        (false, _) => {}
                        (true, 1) => {
                            self.pair_blocks(lanes, block, child, &levels[1][index].query(child % FAN_OUT))
                        }
                        (true, _) => {
                            (stack[waiting], waiting) = ((level as u32 - 1, child as u32), waiting + 1)
                        }
                    }
                }
            }
        }
    }
}

impl Search<'_> {
    #[inline(always)]
    fn pair_blocks<L: Lanes>(&mut self, lanes: L, first: usize, second: usize, second_box: &Query) {
        let (own, other, entries) =
            (&self.tree.levels[0][first], &self.tree.levels[0][second], self.order.entries());
        // All the tests come first, and then their results, which keeps unpredictable branches few.
        let mut meets = [0_u64; FAN_OUT / 4];
        if first == second {
            for slot in 0..FAN_OUT - 1 {
                meets[slot / 4] |=
                    u64::from(own.hits(lanes, &own.query(slot)) & !1 << slot) << (FAN_OUT * (slot % 4));
            }
        } else {
            for slot in set_bits(own.hits(lanes, second_box)).map(|slot| slot % FAN_OUT) {
                meets[slot / 4] |= u64::from(other.hits(lanes, &own.query(slot))) << (FAN_OUT * (slot % 4));
            }
        }
        let mut words =
            meets.iter().enumerate().fold(0_u32, |words, (word, &bits)| words | u32::from(bits != 0) << word);
        while words != 0 {
            let word = words.trailing_zeros() as usize % meets.len();
            let bit = 64 * word + meets[word].trailing_zeros() as usize;
            meets[word] &= meets[word] - 1;
            words &= !(u32::from(meets[word] == 0) << word);
            let (a, b) =
                (entries[first * FAN_OUT + bit / FAN_OUT], entries[second * FAN_OUT + bit % FAN_OUT]);
            if a.group == b.group {
                self.pairs.push([a.row, b.row]);
            }
        }
    }
}

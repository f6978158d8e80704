//! The broad phase between cars that are not neighbours in the road order. Its blocks are the leaves of a tree of
//! world boxes, sixteen to a node. The order makes the boxes tight with no sorting in space, and the boxes make
//! the search complete where the road crosses itself, forks or closes.

use trackspace_core::internal::{FAN_OUT, Kernel, Lanes, Node, Query, V3, set_bits};

use crate::ordering::Entry;

/// Cars in a leaf.
pub const BLOCK: usize = FAN_OUT;

/// The centres' three components and the radii of a block's spheres.
type Leaf = [[f32; BLOCK]; 4];

#[derive(Clone, Debug, Default)]
pub struct Tree {
    leaves: Vec<Leaf>,
    /// The nodes of level 0 hold the boxes of the leaves, and each higher one those of the level below.
    levels: Vec<Vec<Node>>,
    /// Pairs of nodes whose children are still to be compared: the level, and the two indices.
    waiting: Vec<[u32; 3]>,
}

/// By halves, which compiles to vector operations.
#[inline(always)]
fn reduce(values: [f32; FAN_OUT], pick: impl Fn(f32, f32) -> f32) -> f32 {
    let eight: [f32; 8] = std::array::from_fn(|index| pick(values[index], values[index + 8]));
    let four: [f32; 4] = std::array::from_fn(|index| pick(eight[index], eight[index + 4]));
    pick(pick(four[0], four[2]), pick(four[1], four[3]))
}

#[inline(always)]
fn set_child(nodes: &mut [Node], child: usize, axis: usize, low: [f32; FAN_OUT], high: [f32; FAN_OUT]) {
    let (node, slot) = (&mut nodes[child / FAN_OUT], child % FAN_OUT);
    node.low[axis][slot] = reduce(low, |a, b| if a < b { a } else { b });
    node.high[axis][slot] = reduce(high, |a, b| if a > b { a } else { b });
}

impl Tree {
    /// Empties every box.
    pub fn resize(&mut self, leaves: usize) {
        let counts = std::iter::successors(Some(leaves.div_ceil(FAN_OUT).max(1)), |&count| {
            (count > 1).then(|| count.div_ceil(FAN_OUT))
        });
        self.leaves.resize(leaves, Leaf::default());
        self.levels.resize_with(counts.clone().count(), Vec::new);
        self.waiting.reserve(self.levels.len() * FAN_OUT * FAN_OUT);
        for (level, count) in self.levels.iter_mut().zip(counts) {
            level.clear();
            level.resize(count, Node::EMPTY);
        }
    }

    #[inline(always)]
    pub fn set_leaf(&mut self, index: usize, leaf: Leaf) {
        self.leaves[index] = leaf;
        for axis in 0..3 {
            let low = std::array::from_fn(|car| leaf[axis][car] - leaf[3][car]);
            let high = std::array::from_fn(|car| leaf[axis][car] + leaf[3][car]);
            set_child(&mut self.levels[0], index, axis, low, high);
        }
    }
}

/// Finds the pairs of rows of one group whose spheres meet, in blocks that are not next to each other.
pub struct Far<'a> {
    pub entries: &'a [Entry],
    pub tree: &'a mut Tree,
    pub pairs: &'a mut Vec<[u32; 2]>,
}

impl Kernel for Far<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let (Tree { leaves, levels, waiting }, entries) = (self.tree, self.entries);
        for level in 1..levels.len() {
            let (below, above) = levels.split_at_mut(level);
            for (index, child) in below[level - 1].iter().enumerate() {
                for axis in 0..3 {
                    set_child(&mut above[0], index, axis, child.low[axis], child.high[axis]);
                }
            }
        }
        waiting.push([levels.len() as u32 - 1, 0, 0]);
        while let Some([level, first, second]) = waiting.pop().map(|pair| pair.map(|part| part as usize)) {
            let (own, other) = (&levels[level][first], &levels[level][second]);
            let slots = match levels.get(level + 1).filter(|_| first != second) {
                Some(above) => own.hits(lanes, &above[second / FAN_OUT].query(second % FAN_OUT)),
                None => (1 << FAN_OUT) - 1,
            };
            for slot in set_bits(slots).map(|slot| slot % FAN_OUT) {
                let a = first * FAN_OUT + slot;
                let passed = (a + if level == 0 { 2 } else { 0 }).saturating_sub(second * FAN_OUT);
                for found in set_bits(other.hits(lanes, &own.query(slot)) >> passed << passed) {
                    let (b, cars) = (second * FAN_OUT + found, BLOCK << (4 * level));
                    if a != b && entries[(a + 1) * cars - 1].group != entries[b * cars].group {
                        break;
                    }
                    if level > 0 {
                        waiting.push([level as u32 - 1, a as u32, b as u32]);
                        continue;
                    }
                    for car in set_bits(in_box(lanes, &leaves[a], &other.query(found % FAN_OUT))) {
                        let sphere = leaves[a].map(|column| column[car % BLOCK]);
                        for partner in set_bits(in_sphere(lanes, &leaves[b], sphere)) {
                            let pair = [entries[a * BLOCK + car], entries[b * BLOCK + partner]];
                            self.pairs
                                .extend((pair[0].group == pair[1].group).then(|| pair.map(|one| one.row)));
                        }
                    }
                }
            }
        }
    }
}

/// The spheres of a leaf that may meet a box.
#[inline(always)]
fn in_box<L: Lanes>(lanes: L, leaf: &Leaf, query: &Query) -> u32 {
    let mut bits = u32::MAX >> (32 - BLOCK);
    for first in (0..BLOCK).step_by(L::COUNT) {
        let radius = lanes.load(&leaf[3][first..]);
        for (column, (&low, &high)) in leaf.iter().zip(query.low.iter().zip(&query.high)) {
            let centre = lanes.load(&column[first..]);
            let meets = lanes.le(low, centre + radius) & lanes.le(centre - radius, high);
            bits &= !(lanes.bitmask(!meets) << first);
        }
    }
    bits
}

/// The spheres of a leaf that meet another.
#[inline(always)]
fn in_sphere<L: Lanes>(lanes: L, leaf: &Leaf, [x, y, z, radius]: [f32; 4]) -> u32 {
    let mut bits = 0;
    for first in (0..BLOCK).step_by(L::COUNT) {
        let centre = V3::new(
            lanes.load(&leaf[0][first..]),
            lanes.load(&leaf[1][first..]),
            lanes.load(&leaf[2][first..]),
        );
        let (apart, radii) = (centre - lanes.splat3([x, y, z]), lanes.load(&leaf[3][first..]) + radius);
        bits |= lanes.bitmask(lanes.le(apart.dot(apart), radii * lanes.abs(radii))) << first;
    }
    bits
}

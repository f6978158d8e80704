//! The broad phase between cars that are not neighbours in the road order. Its blocks are the leaves of a tree of
//! world boxes, sixteen to a node. The order makes the boxes tight with no sorting in space, and the boxes make
//! the search complete where the road crosses itself, forks or closes.

use trackspace_core::internal::{FAN_OUT, Kernel, Lanes, Node, Query, V3, reduce, set_bits};

use crate::batch::Items;
use crate::ordering::Entry;

/// Cars in a leaf.
pub const BLOCK: usize = FAN_OUT;

/// The centres' three components and the radii of a block's spheres.
pub type Leaf = [[f32; BLOCK]; 4];

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// Those of each node of level 0.
    leaves: Vec<[Leaf; FAN_OUT]>,
    /// The nodes of level 0 hold the boxes of the leaves, and each higher one those of the level below.
    levels: Vec<Vec<Node>>,
}

/// Some nodes of level 0, with their leaves.
pub type Bottom<'a> = (Items<'a, Node>, Items<'a, [Leaf; FAN_OUT]>);

#[inline(always)]
fn set_child(node: &mut Node, slot: usize, axis: usize, low: [f32; FAN_OUT], high: [f32; FAN_OUT]) {
    node.low[axis][slot] = reduce(low, |a, b| if a < b { a } else { b });
    node.high[axis][slot] = reduce(high, |a, b| if a > b { a } else { b });
}

/// Gives a slot of a node of level 0 the box of a leaf.
#[inline(always)]
pub fn bound_leaf(node: &mut Node, slot: usize, leaf: &Leaf) {
    let [centres @ .., radii] = leaf;
    for (axis, centres) in centres.iter().enumerate() {
        let low = std::array::from_fn(|car| centres[car] - radii[car]);
        let high = std::array::from_fn(|car| centres[car] + radii[car]);
        set_child(node, slot, axis, low, high);
    }
}

impl Tree {
    /// Fits the tree to some cars, and gives its lowest level to be filled.
    pub fn resize(&mut self, cars: usize) -> Bottom<'_> {
        let lowest = cars.div_ceil(BLOCK * FAN_OUT).max(1);
        let counts =
            std::iter::successors(Some(lowest), |&count| (count > 1).then(|| count.div_ceil(FAN_OUT)));
        self.leaves.resize_with(lowest, Default::default);
        self.levels.resize_with(counts.clone().count(), Vec::new);
        self.levels.iter_mut().zip(counts).for_each(|(level, count)| level.resize(count, Node::EMPTY));
        (Items(&mut self.levels[0]), Items(&mut self.leaves))
    }

    /// Fills the levels above the lowest, and gives the top one's number.
    pub fn finish(&mut self) -> usize {
        for level in 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(level);
            for (node, children) in above[0].iter_mut().zip(below[level - 1].chunks(FAN_OUT)) {
                *node = Node::EMPTY;
                for (slot, child) in children.iter().enumerate() {
                    (0..3).for_each(|axis| set_child(node, slot, axis, child.low[axis], child.high[axis]));
                }
            }
        }
        self.levels.len() - 1
    }
}

/// Compares the children of some pairs of nodes of one level. Above level 0 it finds the pairs of children whose
/// boxes meet. At level 0 it finds the pairs of rows of one group whose spheres meet, in blocks that are not next
/// to each other.
pub struct Far<'a> {
    pub entries: &'a [Entry],
    pub tree: &'a Tree,
    pub level: usize,
    /// The lower index comes first.
    pub nodes: &'a [[u32; 2]],
    pub found: &'a mut Vec<[u32; 2]>,
}

impl Kernel for Far<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (levels, level, entries) = (&self.tree.levels, self.level, self.entries);
        let cars_per_child = BLOCK * FAN_OUT.pow(level as u32);
        // A leaf has been compared with itself and the next as neighbours.
        let nearest = if level == 0 { 2 } else { 0 };
        for [first, second] in self.nodes.iter().map(|pair| pair.map(|node| node as usize)) {
            let (own, other) = (&levels[level][first], &levels[level][second]);
            let slots = match levels.get(level + 1).filter(|_| first != second) {
                Some(above) => own.hits(lanes, &above[second / FAN_OUT].query(second % FAN_OUT)),
                None => (1 << FAN_OUT) - 1,
            };
            for slot in set_bits(slots).map(|slot| slot % FAN_OUT) {
                let a = first * FAN_OUT + slot;
                let skipped = (a + nearest).saturating_sub(second * FAN_OUT);
                for other_slot in set_bits(other.hits(lanes, &own.query(slot)) >> skipped << skipped) {
                    let b = second * FAN_OUT + other_slot;
                    if a != b
                        && entries[(a + 1) * cars_per_child - 1].group != entries[b * cars_per_child].group
                    {
                        break;
                    }
                    if level > 0 {
                        self.found.push([a as u32, b as u32]);
                    } else {
                        self.compare_leaves(lanes, a, b, &other.query(other_slot % FAN_OUT));
                    }
                }
            }
        }
    }
}

impl Far<'_> {
    #[inline(always)]
    fn compare_leaves<L: Lanes>(&mut self, lanes: L, a: usize, b: usize, box_of_b: &Query) {
        let leaves = self.tree.leaves.as_flattened();
        for car in set_bits(in_box(lanes, &leaves[a], box_of_b)) {
            let sphere = leaves[a].map(|column| column[car % BLOCK]);
            for partner in set_bits(in_sphere(lanes, &leaves[b], sphere)) {
                let pair = [self.entries[a * BLOCK + car], self.entries[b * BLOCK + partner]];
                self.found.extend((pair[0].group == pair[1].group).then(|| pair.map(|one| one.row)));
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

//! Divides the road into runs, has rstar pack them into a tree, and flattens that.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{ParentNode, RStarInsertionStrategy, RTree, RTreeNode, RTreeParams};
use ultraviolet::DVec3;

use super::node::{FAN_OUT, Node};
use super::tree::{INDEXED_HEIGHTS, Index, MOST_RUN_CELLS, RUN_FLAG, Run};
use crate::simd::V3;
use crate::support::math::nearest_fraction;
use crate::tables::{GateTable, Route, RouteCells};

/// A run is about this many road widths long: shorter boxes overlap more, and longer ones fit worse.
const RUN_WIDTHS: f64 = 1.3;
const RUN_CELLS: std::ops::RangeInclusive<usize> = 4..=MOST_RUN_CELLS;
/// Metres around each box, for positions that are on the road only within the tolerance.
const MARGIN: f64 = 1e-3;

struct Packing;

impl RTreeParams for Packing {
    const MIN_SIZE: usize = 4;
    const MAX_SIZE: usize = FAN_OUT;
    const REINSERTION_COUNT: usize = 2;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

type Leaf = GeomWithData<Rectangle<[f64; 2]>, u32>;

#[derive(Clone, Copy)]
struct Bounds {
    low: DVec3,
    high: DVec3,
}

impl Bounds {
    const EMPTY: Self =
        Self { low: DVec3::broadcast(f64::INFINITY), high: DVec3::broadcast(f64::NEG_INFINITY) };

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min_by_component(other.low), high: self.high.max_by_component(other.high) }
    }
}

/// The index of all routes.
pub fn build_index(table: &GateTable, routes: &[Route]) -> Index {
    let runs = runs(table, routes);
    let bounds: Vec<Bounds> = runs.iter().map(|run| bounds_of(table, run)).collect();
    // rstar cuts every axis equally often, and a road is thin in one of them: it gets the two long ones.
    let whole = bounds.iter().copied().fold(Bounds::EMPTY, Bounds::union);
    let mut axes = [0, 1, 2];
    axes.sort_by(|&a, &b| (whole.high[b] - whole.low[b]).total_cmp(&(whole.high[a] - whole.low[a])));
    let corner = |point: DVec3| [point[axes[0]], point[axes[1]]];
    let leaf = |(run, bounds): (usize, &Bounds)| {
        Leaf::new(Rectangle::from_corners(corner(bounds.low), corner(bounds.high)), run as u32)
    };
    let tree = RTree::<Leaf, Packing>::bulk_load_with_params(bounds.iter().enumerate().map(leaf).collect());

    let mut nodes = Vec::new();
    let children = flatten(tree.root(), &bounds, &mut nodes);
    add_node(children, &mut nodes);
    nodes.shrink_to_fit();
    Index { nodes, runs }
}

fn runs(table: &GateTable, routes: &[Route]) -> Vec<Run> {
    let narrow = |vector: DVec3| V3::new(vector.x as f32, vector.y as f32, vector.z as f32);
    let mut runs = Vec::new();
    for (number, route) in routes.iter().enumerate() {
        let mut cells = route.cells();
        while !cells.is_empty() {
            let (first, start) = (cells.start, table.gate(cells.start));
            let end_s = table.s[first] + RUN_WIDTHS * start.across().mag() / route.metres_per_s();
            let long_enough = RUN_CELLS
                .take_while(|&count| count < cells.len())
                .find(|&count| table.s[first + count] >= end_s);
            let count = long_enough.unwrap_or(*RUN_CELLS.end()).min(cells.len());
            let chord = table.gate(first + count).middle() - start.middle();
            let from_chord = |corner: DVec3| {
                let along = nearest_fraction(start.middle(), start.middle() + chord, corner);
                (corner - start.middle() - chord * along).mag()
            };
            let corners = (first..=first + count).flat_map(|gate| [table.left[gate], table.right[gate]]);
            // The chord is stored in f32. One too short for its gradient rules nothing out.
            let rounding = MARGIN + 4.0 * f64::from(f32::EPSILON) * (start.middle().mag() + chord.mag());
            let radius = if chord.mag() < MARGIN {
                f64::INFINITY
            } else {
                corners.map(from_chord).fold(0.0, f64::max)
            };
            let edges = [&table.left, &table.right].map(|edge| edge[first..=first + count].windows(2));
            let longest_edge =
                edges.into_iter().flatten().map(|ends| (ends[1] - ends[0]).mag_sq()).fold(0.0, f64::max);
            runs.push(Run {
                longest_edge: (longest_edge.sqrt() + MARGIN) as f32,
                radius: (radius + rounding) as f32,
                first: first as u32,
                count: count as u16,
                route: number as u16,
                start: narrow(start.middle()),
                gradient: narrow(chord * (count as f64 / chord.mag_sq().max(1e-12))),
            });
            cells.start += count;
        }
    }
    runs.shrink_to_fit();
    runs
}

/// A cell lies in the convex hull of its cross-sections, but for the stretch of its up vector to unit length.
fn bounds_of(table: &GateTable, run: &Run) -> Bounds {
    let (heights, cells) = (INDEXED_HEIGHTS.map(f64::from), run.cells());
    let mut bounds = Bounds::EMPTY;
    for gate in (cells.start..=cells.end).map(|index| table.gate(index)) {
        for edge in [gate.left, gate.right] {
            for corner in heights.map(|height| edge + gate.up * height) {
                bounds = bounds.union(Bounds { low: corner, high: corner });
            }
        }
    }
    let shortest_up = |cell: usize| table.up[cell].mag() - (table.up[cell + 1] - table.up[cell]).mag();
    let shortest = cells.map(shortest_up).fold(1.0, f64::min).max(0.0);
    let margin = DVec3::broadcast(MARGIN + heights[1] * (1.0 - shortest));
    Bounds { low: bounds.low - margin, high: bounds.high + margin }
}

/// The children of an rstar node, with their own nodes added. Sparse nodes give way to their children
/// while those fit, which makes the tree shallower.
fn flatten(parent: &ParentNode<Leaf>, bounds: &[Bounds], nodes: &mut Vec<Node>) -> Vec<(Bounds, u32)> {
    let mut children: Vec<(Bounds, u32)> = Vec::new();
    for (index, child) in parent.children().iter().enumerate() {
        match child {
            RTreeNode::Leaf(leaf) => children.push((bounds[leaf.data as usize], leaf.data | RUN_FLAG)),
            RTreeNode::Parent(inner) => {
                let grandchildren = flatten(inner, bounds, nodes);
                let still_to_come = parent.children().len() - index - 1;
                if children.len() + grandchildren.len() + still_to_come <= FAN_OUT {
                    children.extend(grandchildren);
                } else {
                    children.push(add_node(grandchildren, nodes));
                }
            }
        }
    }
    children
}

fn add_node(mut children: Vec<(Bounds, u32)>, nodes: &mut Vec<Node>) -> (Bounds, u32) {
    // Bulk loading may overfill a node.
    while children.len() > FAN_OUT {
        children = children.chunks(FAN_OUT).map(|chunk| add_node(chunk.to_vec(), nodes)).collect();
    }
    let mut node = Node::EMPTY;
    for (slot, &(bounds, child)) in children.iter().enumerate() {
        node.children[slot] = child;
        for axis in 0..3 {
            node.low[axis][slot] = (bounds.low[axis] as f32).next_down();
            node.high[axis][slot] = (bounds.high[axis] as f32).next_up();
        }
    }
    nodes.push(node);
    (children.iter().map(|child| child.0).fold(Bounds::EMPTY, Bounds::union), nodes.len() as u32 - 1)
}

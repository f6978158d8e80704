//! Finds the best way through pieces whose ends meet: the longest circuit, or else the longest open way.

use std::collections::HashMap;

use rstar::RTree;
use rstar::primitives::GeomWithData;
use ultraviolet::DVec3;

use super::{Ends, Line};

/// Radians. Nobody turns more sharply at a fork, as from the main straight back into the pit exit.
const SHARPEST_TURN: f64 = 2.4;
/// The share of its length that a way loses for each radian that it turns at forks. Of two ways that are about
/// as long, the one that keeps straight on is the main road.
const TURN_COST: f64 = 0.1;
/// Steps of the search, for all networks together. That tries every way round any real circuit's layouts.
const MOST_STEPS: usize = 10_000_000;

/// Places where ends meet are **nodes**.
struct Network<'a> {
    ends: &'a Ends<'a>,
    node_of: Vec<usize>,
    ends_at: Vec<Vec<usize>>,
}

/// One way for each set of connected pieces, and one for each piece that is a loop by itself.
pub(super) fn ways(ends: &Ends<'_>) -> Vec<Line> {
    let (node_of, nodes) = nodes(ends);
    let mut network = Network { ends, node_of, ends_at: vec![Vec::new(); nodes] };
    let mut lines = Vec::new();
    let mut between: HashMap<[usize; 2], Vec<usize>> = HashMap::new();
    for piece in 0..ends.pieces.len() {
        let [from, to] = [2 * piece, 2 * piece + 1].map(|end| network.node_of[end]);
        let others = between.entry([from.min(to), from.max(to)]).or_default();
        if from == to {
            lines.push(ends.line(vec![2 * piece]));
        } else if !others.iter().take(8).any(|&other| is_copy(ends, piece, other)) {
            others.push(piece);
            network.ends_at[from].push(2 * piece);
            network.ends_at[to].push(2 * piece + 1);
        }
    }
    let (mut reached, mut used) = (vec![false; nodes], vec![false; ends.pieces.len()]);
    for node in 0..nodes {
        let connected = network.ends_connected_to(node, &mut reached);
        if !connected.is_empty() {
            let steps = connected.len() * (MOST_STEPS / ends.places.len()).max(4);
            lines.push(ends.line(network.best_way(&connected, steps, &mut used)));
        }
    }
    lines
}

/// The node of each end, and the number of nodes.
fn nodes(ends: &Ends<'_>) -> (Vec<usize>, usize) {
    let mut tree: RTree<GeomWithData<[f64; 3], usize>> = RTree::new();
    let mut node_at = |place: [f64; 3]| {
        let known = tree.locate_within_distance(place, ends.reach.meeting * ends.reach.meeting);
        known.map(|node| node.data).min().unwrap_or_else(|| {
            tree.insert(GeomWithData::new(place, tree.size()));
            tree.size() - 1
        })
    };
    (ends.places.iter().map(|&place| node_at(place.into())).collect(), tree.size())
}

/// An export of a route and its ways holds each way twice.
fn is_copy(ends: &Ends<'_>, a: usize, b: usize) -> bool {
    let middle = |piece: usize| {
        let points = &ends.pieces[piece].points;
        let weighted = points.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0 * (pair[1] - pair[0]).mag());
        weighted.fold(DVec3::zero(), |sum, part| sum + part) / ends.lengths[piece]
    };
    (ends.lengths[a] - ends.lengths[b]).abs() <= ends.reach.meeting
        && (middle(a) - middle(b)).mag() <= ends.reach.meeting
}

/// One piece of the way that is being tried, with the way's totals so far.
#[derive(Clone, Copy)]
struct Step {
    entry: usize,
    /// The ends at its exit that have been tried.
    tried: usize,
    length: f64,
    turning: f64,
}

/// The best way so far.
#[derive(Default)]
struct Best {
    score: f64,
    entries: Vec<usize>,
}

impl Best {
    /// Gives the work that it did, in steps.
    fn offer(&mut self, way: &[Step], last_turn: f64) -> usize {
        let last = way[way.len() - 1];
        let score = last.length / (1.0 + TURN_COST * (last.turning + last_turn));
        if score <= self.score && !self.entries.is_empty() {
            return 0;
        }
        *self = Self { score, entries: way.iter().map(|step| step.entry).collect() };
        way.len()
    }
}

impl Network<'_> {
    fn ends_connected_to(&self, node: usize, reached: &mut [bool]) -> Vec<usize> {
        let (mut connected, mut waiting) = (Vec::new(), vec![node]);
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                connected.extend(&self.ends_at[node]);
                waiting.extend(self.ends_at[node].iter().map(|end| self.node_of[end ^ 1]));
            }
        }
        connected
    }

    /// The turn that counts against a way: none where there is no choice. `None` if it is too sharp.
    fn turn(&self, exit: usize, entry: usize) -> Option<f64> {
        let is_fork = self.ends_at[self.node_of[exit]].len() > 2;
        Some(if is_fork { self.ends.turn(exit, entry) } else { 0.0 }).filter(|&turn| turn <= SHARPEST_TURN)
    }

    /// A depth-first search of the ways that use no piece twice, from every fork and dead end.
    fn best_way(&self, connected: &[usize], steps: usize, used: &mut [bool]) -> Vec<usize> {
        let degree = |end: &usize| self.ends_at[self.node_of[*end]].len();
        let mut starts: Vec<usize> = connected.iter().copied().filter(|end| degree(end) != 2).collect();
        if starts.is_empty() {
            starts.push(connected[0]);
        }
        starts.sort_by_key(degree);
        let step = |entry: usize, length: f64, turning: f64| {
            let share = if self.ends.pieces[entry / 2].is_side_road { 0.01 } else { 1.0 };
            Step { entry, tried: 0, length: length + share * self.ends.lengths[entry / 2], turning }
        };
        let (mut circuit, mut open, mut spent) = (Best::default(), Best::default(), 0);
        for (index, &start) in starts.iter().enumerate() {
            let allowed =
                spent + (steps.saturating_sub(spent) / (starts.len() - index)).max(4 * connected.len());
            let (mut way, mut has_grown) = (vec![step(start, 0.0, 0.0)], true);
            used[start / 2] = true;
            while let Some(&last) = way.last() {
                let (exit, depth) = (last.entry ^ 1, way.len() - 1);
                if last.tried == 0 && self.node_of[exit] == self.node_of[start] {
                    spent += self.turn(exit, start).map_or(0, |turn| circuit.offer(&way, turn));
                }
                spent += 1;
                way[depth].tried += 1;
                match self.ends_at[self.node_of[exit]].get(last.tried).filter(|_| spent < allowed) {
                    Some(&entry) => {
                        if let Some(turn) = self.turn(exit, entry).filter(|_| !used[entry / 2]) {
                            way.push(step(entry, last.length, last.turning + turn));
                            (used[entry / 2], has_grown) = (true, true);
                        }
                    }
                    None => {
                        spent += if std::mem::take(&mut has_grown) { open.offer(&way, 0.0) } else { 0 };
                        used[last.entry / 2] = false;
                        way.pop();
                    }
                }
            }
            if spent >= steps {
                break;
            }
        }
        // An open way can add an access road to a circuit. A roundabout on a long road is no circuit.
        if circuit.score >= open.score / 2.0 && !circuit.entries.is_empty() { circuit } else { open }.entries
    }
}

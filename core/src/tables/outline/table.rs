//! What lies beyond the edges of every cell. Most cells are **plain**: a wall on each side, and the next cell
//! of the route past each gate. Only the others are listed.

use super::cover::{Cover, CoveredEdge, level_tolerance};
use super::edge::{Beyond, Edge, EdgePart};
use crate::support::math::unit_or_zero;
use crate::tables::{GateTable, Index, Route, RouteCells};

const PLAIN: [EdgePart; 2] = [
    EdgePart { edge: Edge::Right, range: [0.0, 1.0], beyond: Beyond::Wall },
    EdgePart { edge: Edge::Left, range: [0.0, 1.0], beyond: Beyond::Wall },
];
/// The least cosine of the angle between the up vectors of a flat track.
const FLAT_ALIGNMENT: f64 = 0.995;

/// The walls and openings of a track.
#[derive(Debug)]
pub struct Outline {
    /// A bit for each cell that is not plain, and a word to spare.
    listed: Vec<u64>,
    /// Those cells, each with the end of its parts.
    cells: Vec<[u32; 2]>,
    parts: Vec<EdgePart>,
    /// All road is at one level, so no part of it can be another deck.
    pub is_flat: bool,
}

impl Outline {
    /// The outline of all routes.
    pub fn new(table: &GateTable, routes: &[Route], closed: bool, index: &Index) -> Self {
        let listed = vec![0; table.gates() / 64 + 2];
        let mut outline = Self { listed, cells: Vec::new(), parts: Vec::new(), is_flat: is_flat(table) };
        let (mut covers, mut parts) = (Vec::new(), Vec::new());
        for route in routes {
            for cell in route.cells() {
                parts.clear();
                for edge in Edge::ALL {
                    let Some(uncovered) = beyond_if_uncovered(table, routes, closed, cell, edge) else {
                        continue;
                    };
                    let covered = CoveredEdge::new(table, routes, cell, edge);
                    covered.find_covers(index, &mut covers);
                    divide(edge, &covers, uncovered, covered.least_fraction(), &mut parts);
                }
                if parts != PLAIN {
                    outline.parts.extend(&parts);
                    outline.cells.push([cell as u32, outline.parts.len() as u32]);
                    outline.listed[cell / 64] |= 1 << (cell % 64);
                }
            }
        }
        outline
    }

    /// The parts of a cell's edges, in order round it. A gate that leads to the next cell of the route has none.
    #[inline(always)]
    pub fn parts(&self, cell: usize) -> &[EdgePart] {
        if self.listed[cell / 64] >> (cell % 64) & 1 == 0 { &PLAIN } else { self.listed_parts(cell) }
    }

    /// The parts of a cell's edges that are walls.
    #[inline(always)]
    pub fn walls(&self, cell: usize) -> impl DoubleEndedIterator<Item = &EdgePart> {
        self.parts(cell).iter().filter(|part| part.beyond == Beyond::Wall)
    }

    /// The cells of other roads that a cell opens on to.
    pub fn openings(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.parts(cell).iter().filter_map(|part| match part.beyond {
            Beyond::Road(other) => Some(other as usize),
            _ => None,
        })
    }

    /// Bit `i` is set if the cell `first + i` is not plain.
    #[inline(always)]
    pub fn not_plain(&self, first: usize) -> u32 {
        let words = u128::from(self.listed[first / 64]) | u128::from(self.listed[first / 64 + 1]) << 64;
        (words >> (first % 64)) as u32
    }

    fn listed_parts(&self, cell: usize) -> &[EdgePart] {
        let place = self.cells.partition_point(|&[listed, _]| (listed as usize) < cell);
        let start = place.checked_sub(1).map_or(0, |before| self.cells[before][1]);
        &self.parts[start as usize..self.cells[place][1] as usize]
    }
}

/// What is beyond an edge where no other road is. `None` for a gate that leads on.
fn beyond_if_uncovered(
    table: &GateTable,
    routes: &[Route],
    closed: bool,
    cell: usize,
    edge: Edge,
) -> Option<Beyond> {
    let route = &routes[usize::from(table.route[cell])];
    let (is_end, junction) = match edge {
        Edge::Start => (cell == route.cells().start, route.fork()),
        Edge::End => (cell + 1 == route.cells().end, route.join()),
        Edge::Left | Edge::Right => {
            return Some(if table.gap[cell] { Beyond::Nothing } else { Beyond::Wall });
        }
    };
    let ends_the_track = |s: f64| !closed && (s <= 0.0 || s >= routes[0].length());
    let is_open = table.gap[cell] || junction.is_none_or(|junction| ends_the_track(junction.s));
    (is_end && (junction.is_some() || !closed)).then_some(if is_open {
        Beyond::Nothing
    } else {
        Beyond::Wall
    })
}

/// Adds the parts of a whole edge. None is shorter than the fraction `least`.
fn divide(edge: Edge, covers: &[Cover], uncovered: Beyond, least: f64, parts: &mut Vec<EdgePart>) {
    let mut reached = 0.0;
    for &([from, to], other) in covers {
        if to - from.max(reached) > least {
            if from - reached > 2.0 * least {
                parts.push(EdgePart { edge, range: [reached, from], beyond: uncovered });
                reached = from;
            }
            let end = if 1.0 - to > 2.0 * least { to } else { 1.0 };
            parts.push(EdgePart { edge, range: [reached, end], beyond: Beyond::Road(other) });
            reached = end;
        }
    }
    if reached < 1.0 {
        parts.push(EdgePart { edge, range: [reached, 1.0], beyond: uncovered });
    }
}

fn is_flat(table: &GateTable) -> bool {
    let (up, origin) = (table.up[0], table.left[0]);
    (0..table.gates()).map(|index| table.gate(index)).all(|gate| {
        let tolerance = level_tolerance(gate.across().mag()) / 2.0;
        unit_or_zero(gate.up).dot(up) >= FLAT_ALIGNMENT
            && [gate.left, gate.right].iter().all(|&point| (point - origin).dot(up).abs() <= tolerance)
    })
}

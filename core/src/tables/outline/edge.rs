//! The four edges of a cell, and what lies beyond each part of them.

use ultraviolet::DVec3;

use crate::support::math::lerp;
use crate::tables::GateTable;

/// An edge of a cell. Seen from above, each runs anticlockwise round the cell, so the road is on its left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edge {
    /// The right edge of the road, in the driving direction.
    Right,
    /// The cell's second gate, from right to left.
    End,
    /// The left edge of the road, against the driving direction.
    Left,
    /// The cell's first gate, from left to right.
    Start,
}

impl Edge {
    /// In order round the cell.
    pub const ALL: [Self; 4] = [Self::Right, Self::End, Self::Left, Self::Start];

    /// Whether it lies across the road.
    #[inline(always)]
    pub fn is_gate(self) -> bool {
        matches!(self, Self::End | Self::Start)
    }

    /// The gate of each of its ends.
    #[inline(always)]
    pub fn gates(self, cell: usize) -> [usize; 2] {
        match self {
            Self::Right => [cell, cell + 1],
            Self::End => [cell + 1; 2],
            Self::Left => [cell + 1, cell],
            Self::Start => [cell; 2],
        }
    }

    /// Where it begins and ends.
    #[inline(always)]
    pub fn ends(self, table: &GateTable, cell: usize) -> [DVec3; 2] {
        match self {
            Self::Right => [table.right[cell], table.right[cell + 1]],
            Self::End => [table.right[cell + 1], table.left[cell + 1]],
            Self::Left => [table.left[cell + 1], table.left[cell]],
            Self::Start => [table.left[cell], table.right[cell]],
        }
    }
}

/// What is met on leaving a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beyond {
    /// A wall.
    Wall,
    /// This cell of another piece of road, at the same level.
    Road(u32),
    /// Open country: past the end of an open track, or beside a gap.
    Nothing,
}

/// A part of an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EdgePart {
    /// The edge that it is a part of.
    pub edge: Edge,
    /// The fractions of that edge at which it begins and ends.
    pub range: [f64; 2],
    /// What lies on its far side.
    pub beyond: Beyond,
}

impl EdgePart {
    /// Where it begins and ends. Parts that meet at a gate have exactly the same point there.
    #[inline(always)]
    pub fn ends(&self, table: &GateTable, cell: usize) -> [DVec3; 2] {
        self.of(self.edge.ends(table, cell))
    }

    /// The road's up vectors at its ends, which are a little short between gates.
    #[inline(always)]
    pub fn ups(&self, table: &GateTable, cell: usize) -> [DVec3; 2] {
        let [first, second] = self.edge.gates(cell);
        self.of([table.up[first], table.up[second]])
    }

    #[inline(always)]
    fn of(&self, [from, to]: [DVec3; 2]) -> [DVec3; 2] {
        let [start, end] = self.range;
        [
            if start == 0.0 { from } else { lerp(from, to, start) },
            if end == 1.0 { to } else { lerp(from, to, end) },
        ]
    }
}

//! Whether the road moves forward from one gate to the next, along its centre or along an edge.

use ultraviolet::DVec3;

use super::draft::Draft;
use crate::tables::Section;

/// One edge of the road.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn of(self, section: &Section) -> DVec3 {
        if self == Self::Left { section.left } else { section.right }
    }

    pub fn opposite(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }

    /// The gate with this edge at `near` and the other at `far`.
    pub fn set(self, gate: &Draft, near: DVec3, far: DVec3) -> Draft {
        if self == Self::Left { gate.with_edges(near, far) } else { gate.with_edges(far, near) }
    }
}

/// Whether a step advances at least `least` metres through both gates, and through the planes between.
pub fn advances(from: &Section, to: &Section, step: DVec3, least: f64) -> bool {
    let (first, last) = (from.normal(), to.normal());
    let (start, end) = (step.dot(first), step.dot(last));
    // The normal is quadratic in t. This is the coefficient of t(1 - t).
    let middle = step.dot(from.up.cross(to.across()) + to.up.cross(from.across()));
    start >= least * first.mag()
        && end >= least * last.mag()
        && (middle >= least.min(0.0) * (first.mag() + last.mag()) || middle * middle < start * end)
}

/// Whether an edge advances by at least `least` metres.
pub fn edge_advances(from: &Section, to: &Section, side: Side, least: f64) -> bool {
    advances(from, to, side.of(to) - side.of(from), least)
}

//! The structure-of-arrays table of all gates, in f64 and the internal axes.
//!
//! Each route is a run of gates, and a circuit repeats its first gate at the end. The **cell** with index `i`
//! is the road between gates `i` and `i + 1`. A cell is a whole segment, or part of a long one.

use ultraviolet::DVec3;

use crate::support::math::{lerp, nearest_fraction, plan, unit_or_zero};

/// A cross-section at a gate or between two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    /// The point on the left edge.
    pub left: DVec3,
    /// The point on the right edge.
    pub right: DVec3,
    /// Unit length at a gate, and blended linearly, so shorter, between gates.
    pub up: DVec3,
    /// Where the centre point lies: 0 at the left edge, 1 at the right.
    pub share: f64,
}

impl Section {
    /// The point midway between the edges.
    #[inline]
    pub fn middle(&self) -> DVec3 {
        (self.left + self.right) * 0.5
    }

    /// From the left edge to the right edge.
    #[inline]
    pub fn across(&self) -> DVec3 {
        self.right - self.left
    }

    /// The centre point.
    #[inline]
    pub fn centre(&self) -> DVec3 {
        lerp(self.left, self.right, self.share)
    }

    /// The normal of the section's plane, in the driving direction, of about the road's width.
    #[inline]
    pub fn normal(&self) -> DVec3 {
        self.up.cross(self.across())
    }

    /// The point with these coordinates.
    #[inline]
    pub fn point(&self, v: f64, height: f64) -> DVec3 {
        lerp(self.left, self.right, (v + 1.0) / 2.0) + unit_or_zero(self.up) * height
    }

    /// The section a fraction of the way to another.
    #[inline]
    pub fn blend(&self, other: &Self, t: f64) -> Self {
        Self {
            left: lerp(self.left, other.left, t),
            right: lerp(self.right, other.right, t),
            up: lerp(self.up, other.up, t),
            share: lerp(self.share, other.share, t),
        }
    }

    /// The section as seen from above, for positions that have no height.
    #[inline]
    pub fn flattened(&self) -> Self {
        Self {
            left: plan(self.left),
            right: plan(self.right),
            up: crate::support::math::UP,
            share: self.share,
        }
    }

    /// Where the quad from here to `other` is nearest to a point, as `t` and the squared distance.
    /// Found by projecting along and across in turn, which is exact for a rectangle and close otherwise.
    pub fn nearest(&self, other: &Self, point: DVec3) -> (f64, f64) {
        let (t, nearest) = self.nearest_point(other, point);
        (t, (point - nearest).mag_sq())
    }

    /// As [`Self::nearest`], with the point itself.
    pub fn nearest_point(&self, other: &Self, point: DVec3) -> (f64, DVec3) {
        let (mut t, mut share, mut nearest) = (0.0, 0.5, DVec3::zero());
        for _ in 0..3 {
            t = nearest_fraction(
                lerp(self.left, self.right, share),
                lerp(other.left, other.right, share),
                point,
            );
            let (left, right) = (lerp(self.left, other.left, t), lerp(self.right, other.right, t));
            share = nearest_fraction(left, right, point);
            nearest = lerp(left, right, share);
        }
        (t, nearest)
    }
}

/// One column per quantity, with one value per gate.
#[derive(Debug, Default)]
#[allow(missing_docs, reason = "the columns of `Section`")]
pub struct GateTable {
    pub left: Vec<DVec3>,
    pub right: Vec<DVec3>,
    pub up: Vec<DVec3>,
    pub share: Vec<f64>,
    /// Rises along each route, so it passes the track's length on a branch that spans the start line.
    pub s: Vec<f64>,
    /// Unit length at the builder's gates, like `up`.
    pub forward: Vec<DVec3>,
    /// Of the centreline, about `up`, in 1/m.
    pub curvature: Vec<f64>,
    pub route: Vec<u16>,
    /// The gate only divides a long segment, and changes nothing about the road.
    pub inserted: Vec<bool>,
    /// The cell that starts here has no road.
    pub gap: Vec<bool>,
}

impl GateTable {
    pub(crate) fn with_capacity(gates: usize) -> Self {
        Self {
            left: Vec::with_capacity(gates),
            right: Vec::with_capacity(gates),
            up: Vec::with_capacity(gates),
            share: Vec::with_capacity(gates),
            s: Vec::with_capacity(gates),
            forward: Vec::with_capacity(gates),
            curvature: Vec::with_capacity(gates),
            route: Vec::with_capacity(gates),
            inserted: Vec::with_capacity(gates),
            gap: Vec::with_capacity(gates),
        }
    }

    /// The number of gates.
    pub fn gates(&self) -> usize {
        self.s.len()
    }

    /// The cross-section of a gate.
    #[inline]
    pub fn gate(&self, index: usize) -> Section {
        Section {
            left: self.left[index],
            right: self.right[index],
            up: self.up[index],
            share: self.share[index],
        }
    }

    /// The cross-section a fraction of the way through a cell.
    #[inline]
    pub fn section(&self, cell: usize, t: f64) -> Section {
        self.gate(cell).blend(&self.gate(cell + 1), t)
    }

    /// The fraction of a cell at which it has this `s`.
    #[inline]
    pub fn fraction(&self, cell: usize, s: f64) -> f64 {
        (s - self.s[cell]) / (self.s[cell + 1] - self.s[cell])
    }

    /// As [`Self::section`], but before 0 and after 1 the end gate slides straight on, as the road does
    /// past the ends of an open track.
    #[inline]
    pub fn extended_section(&self, cell: usize, t: f64) -> Section {
        let inside = t.clamp(0.0, 1.0);
        let section = self.section(cell, inside);
        if t == inside {
            return section;
        }
        let end = cell + inside as usize;
        let shift = self.forward[end] * ((t - inside) * (self.s[cell + 1] - self.s[cell]));
        Section { left: section.left + shift, right: section.right + shift, ..section }
    }
}

//! Gives each node its gate and up vector.

use ultraviolet::DVec3;

use super::node::{Extent, Node, centres};
use crate::TrackError;
use crate::support::math::{UP, unit};
use crate::support::polyline::forwards;
use crate::tables::Section;

/// A gate that repairs may still change.
#[derive(Clone, Copy, Debug)]
pub struct Draft {
    pub section: Section,
    pub forward: DVec3,
    /// Else the up vector follows from the edges and `forward`.
    pub up_given: bool,
    pub source: usize,
}

impl Draft {
    /// The gate with other edge points on a line through its centre point.
    pub fn with_edges(&self, left: DVec3, right: DVec3) -> Self {
        let (to_left, to_right) =
            ((left - self.section.centre()).mag(), (right - self.section.centre()).mag());
        let derived = if self.up_given { None } else { unit((right - left).cross(self.forward)) };
        let up = derived.unwrap_or(self.section.up);
        Self { section: Section { left, right, up, share: to_left / (to_left + to_right) }, ..*self }
    }
}

pub fn from_nodes(nodes: &[Node], closed: bool) -> Result<Vec<Draft>, TrackError> {
    let mut gates: Vec<Draft> = Vec::with_capacity(nodes.len());
    for (node, forward) in nodes.iter().zip(forwards(&centres(nodes), closed)) {
        let refuse = |cause: &str| TrackError::at(node.source, cause);
        let (left, right, share) = match node.extent {
            Extent::Edges { left, right, share } => (left, right, share),
            Extent::Widths { left, right, banking } => {
                let direction = rightward(forward, node.up, banking).ok_or_else(|| {
                    refuse("the road runs along its up vector here; give one that is square to the road")
                })?;
                (node.centre - direction * left, node.centre + direction * right, left / (left + right))
            }
        };
        // A gate that lies along the road has no up vector of its own; the fold repair will turn it.
        let derived = || unit((right - left).cross(forward)).or(gates.last().map(|gate| gate.section.up));
        let up = node.up.or_else(derived).unwrap_or(UP);
        let section = Section { left, right, up, share };
        gates.push(Draft { section, forward, up_given: node.up.is_some(), source: node.source });
    }
    Ok(gates)
}

/// The unit vector along a gate that has only widths.
pub fn rightward(forward: DVec3, up: Option<DVec3>, banking: f64) -> Option<DVec3> {
    let level = unit(forward.cross(up.unwrap_or(UP)))?;
    if up.is_some() || banking == 0.0 {
        return Some(level);
    }
    let (sin, cos) = libm::sincos(banking);
    Some(level * cos - level.cross(forward) * sin)
}

//! Checks users' gates and points, and brings both into one form.

use ultraviolet::DVec3;

use crate::description::AxesConversion;
use crate::description::limits::{MAX_COORDINATE, MAX_WIDTH, MIN_DISTANCE};
use crate::support::math::{lerp, nearest_fraction, unit};
use crate::{Axes, CentrePoint, Gate, TrackError};

/// One route as the user gave it.
#[derive(Clone, Debug)]
pub enum Input {
    Gates(Vec<Gate>),
    Centreline(Vec<CentrePoint>),
}

/// The road's extent at a node.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    Edges {
        left: DVec3,
        right: DVec3,
        share: f64,
    },
    /// The gate's direction is not known until the neighbours are.
    Widths {
        left: f64,
        right: f64,
        banking: f64,
    },
}

/// A checked point of the centreline, in the internal axes.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub centre: DVec3,
    pub extent: Extent,
    pub up: Option<DVec3>,
    /// The index in the user's input.
    pub source: usize,
}

impl Node {
    pub fn width(&self) -> f64 {
        match self.extent {
            Extent::Edges { left, right, .. } => (right - left).mag(),
            Extent::Widths { left, right, .. } => left + right,
        }
    }

    /// A node elsewhere with the same widths, whose gate will be square to the line.
    pub fn moved_to(&self, centre: DVec3) -> Self {
        let extent = match self.extent {
            Extent::Edges { share, .. } => Extent::Widths {
                left: share * self.width(),
                right: (1.0 - share) * self.width(),
                banking: 0.0,
            },
            widths @ Extent::Widths { .. } => widths,
        };
        Self { centre, extent, ..*self }
    }
}

pub fn centres(nodes: &[Node]) -> Vec<DVec3> {
    nodes.iter().map(|node| node.centre).collect()
}

impl Input {
    pub fn len(&self) -> usize {
        match self {
            Self::Gates(gates) => gates.len(),
            Self::Centreline(points) => points.len(),
        }
    }

    pub fn into_nodes(self, axes: Axes) -> Result<Vec<Node>, TrackError> {
        let node = |source: usize| match &self {
            Self::Gates(gates) => from_gate(&gates[source], source, axes),
            Self::Centreline(points) => from_point(&points[source], source, axes),
        };
        let mut nodes = Vec::with_capacity(self.len());
        for source in 0..self.len() {
            nodes.push(node(source).map_err(|cause| TrackError::at(source, cause))?);
        }
        Ok(nodes)
    }
}

fn from_gate(gate: &Gate, source: usize, axes: Axes) -> Result<Node, String> {
    let left = checked_point(gate.left, "left point", axes)?;
    let right = checked_point(gate.right, "right point", axes)?;
    let width = checked_width((right - left).mag())?;
    let mut share = 0.5;
    if let Some(given) = gate.centre {
        let given = checked_point(given, "centre point", axes)?;
        share = nearest_fraction(left, right, given);
        // Files round their numbers, so the point need only be close to the gate.
        let miss = (given - lerp(left, right, share)).mag();
        if miss > 0.01 * width + 2e-3 {
            return Err(format!(
                "the centre point is {miss:.3} m away from the line between the edge points"
            ));
        }
    }
    let up = checked_up(gate.up, axes)?;
    if up.is_some_and(|up| up.cross(right - left).mag() < 0.05 * width) {
        return Err("the up vector points along the gate".into());
    }
    Ok(Node { centre: lerp(left, right, share), extent: Extent::Edges { left, right, share }, up, source })
}

fn from_point(point: &CentrePoint, source: usize, axes: Axes) -> Result<Node, String> {
    let centre = checked_point(point.position, "position", axes)?;
    let CentrePoint { width_left: left, width_right: right, banking, .. } = *point;
    if !left.is_finite() || !right.is_finite() {
        return Err("the width is not a finite number".into());
    }
    if left < 0.0 || right < 0.0 {
        return Err(format!("the width is negative ({left} m to the left, {right} m to the right)"));
    }
    checked_width(left + right)?;
    if !banking.is_finite() {
        return Err("the banking is not a finite number".into());
    }
    Ok(Node {
        centre,
        extent: Extent::Widths { left, right, banking },
        up: checked_up(point.up, axes)?,
        source,
    })
}

fn checked_point(point: [f64; 3], name: &str, axes: Axes) -> Result<DVec3, String> {
    if !point.iter().all(|x| x.is_finite()) {
        return Err(format!("the {name} is not finite: {point:?}"));
    }
    if point.iter().any(|x| x.abs() > MAX_COORDINATE) {
        return Err(format!("the {name} is more than {MAX_COORDINATE:e} m from the origin: {point:?}"));
    }
    Ok(axes.to_internal(point))
}

fn checked_width(width: f64) -> Result<f64, String> {
    if width < MIN_DISTANCE {
        return Err("the road has no width".into());
    }
    if width > MAX_WIDTH {
        return Err(format!("the road is {width} m wide, more than the limit of {MAX_WIDTH} m"));
    }
    Ok(width)
}

fn checked_up(up: Option<[f64; 3]>, axes: Axes) -> Result<Option<DVec3>, String> {
    up.map(|up| unit(axes.to_internal(up)).ok_or_else(|| format!("the up vector has no direction: {up:?}")))
        .transpose()
}

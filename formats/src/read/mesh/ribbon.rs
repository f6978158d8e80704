//! A strip of faces that could be a road, with its measures.

use std::collections::HashSet;

use ultraviolet::DVec3;

use super::face::{Edge, Element};
use super::outline::{Outline, length_of, outline};
use crate::error::Result;

/// The vertices of a scene, and the direction that is up among them.
#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub vertices: &'a [DVec3],
    pub up: DVec3,
}

#[derive(Clone)]
pub struct Ribbon {
    pub faces: Vec<Element>,
    pub outline: Outline,
    pub area: f64,
    /// Of each side.
    pub lengths: [f64; 2],
    /// Its area as seen from above, as a share: 1 for a level road and 0 for a wall.
    pub levelness: f64,
    /// The mean height of its surface.
    pub height: f64,
}

impl Ribbon {
    pub fn find(faces: Vec<Element>, space: Space<'_>) -> Result<Self> {
        outline(&faces, space.vertices).map(|outline| Self::new(faces, outline, space))
    }

    pub fn new(faces: Vec<Element>, outline: Outline, Space { vertices, up }: Space<'_>) -> Self {
        let (mut area, mut from_above, mut moment) = (f64::MIN_POSITIVE, 0.0, 0.0);
        for face in &faces {
            let normal = face.normal(vertices);
            area += normal.mag();
            from_above += normal.dot(up).abs();
            moment += normal.mag() * vertices[face.corners[0]].dot(up);
        }
        let lengths = [0, 1].map(|side| length_of(&outline.sides[side], vertices));
        Self { faces, outline, area, lengths, levelness: from_above / area, height: moment / area }
    }

    pub fn length(&self) -> f64 {
        (self.lengths[0] + self.lengths[1]) / 2.0
    }

    pub fn width(&self) -> f64 {
        self.area / self.length()
    }

    /// Its length in widths.
    pub fn slenderness(&self) -> f64 {
        self.length() / self.width()
    }

    /// The vertices that are on neither side, in order.
    pub fn inner_vertices(&self) -> Vec<usize> {
        let sides: HashSet<usize> = self.outline.sides.iter().flatten().copied().collect();
        let corners = self.faces.iter().flat_map(|face| &face.corners).copied();
        let mut inner: Vec<usize> = corners.filter(|vertex| !sides.contains(vertex)).collect();
        inner.sort_unstable();
        inner.dedup();
        inner
    }

    /// Whether the faces merely fill the space between two curves. Then the sides may have the same number of
    /// vertices, but no edges join them one to one.
    pub fn is_filling(&self) -> bool {
        let [first, second] = &self.outline.sides;
        let count = first.len() - usize::from(self.outline.closed);
        if first.len() != second.len() || !self.inner_vertices().is_empty() {
            return false;
        }
        let edges: HashSet<Edge> = self.faces.iter().flat_map(Element::edges).map(|(edge, _)| edge).collect();
        let are_paired = |partner: &dyn Fn(usize) -> usize| {
            let mut pairs = (0..count).map(|index| (first[index], second[partner(index) % count]));
            pairs.all(|(a, b)| edges.contains(&[a.min(b), a.max(b)]))
        };
        !(0..count)
            .any(|shift| are_paired(&|index| shift + index) || are_paired(&|index| shift + count - index))
    }
}

//! The cube map: six faces of square cells, each seen from the centre.

use trackspace_core::internal::lerp;
use ultraviolet::DVec3;

/// A grid of nodes on each face. Face `2k` looks along axis `k` and face `2k + 1` against it; its `u` and `v`
/// are the next two axes in turn. Nodes on a seam exist once per face, with exactly the same direction.
#[derive(Clone, Copy, Debug)]
pub struct Cube {
    /// Cells along the side of a face.
    pub side: usize,
}

impl Cube {
    pub fn nodes(self) -> usize {
        6 * (self.side + 1) * (self.side + 1)
    }

    pub fn node(self, face: usize, u: usize, v: usize) -> usize {
        (face * (self.side + 1) + v) * (self.side + 1) + u
    }

    /// The unit direction of a node.
    pub fn direction(self, node: usize) -> DVec3 {
        let (row, side) = (node / (self.side + 1), self.side as f64);
        let (face, u, v) = (row / (self.side + 1), node % (self.side + 1), row % (self.side + 1));
        let mut direction = DVec3::zero();
        direction[face / 2] = if face % 2 == 0 { side } else { -side };
        direction[(face / 2 + 1) % 3] = 2.0 * u as f64 - side;
        direction[(face / 2 + 2) % 3] = 2.0 * v as f64 - side;
        direction / direction.mag()
    }

    /// Where a direction meets the plane of a face, in cells; `None` if it points away.
    pub fn project(self, face: usize, direction: DVec3) -> Option<[f64; 2]> {
        let depth = if face.is_multiple_of(2) { direction[face / 2] } else { -direction[face / 2] };
        (depth > 0.0).then(|| {
            [1, 2].map(|step| (direction[(face / 2 + step) % 3] / depth + 1.0) * self.side as f64 / 2.0)
        })
    }

    /// Blends the values at the nodes around a direction.
    pub fn sample(self, values: &[f64], direction: DVec3) -> f64 {
        let axis = (0..3).max_by(|&a, &b| direction[a].abs().total_cmp(&direction[b].abs())).unwrap_or(0);
        let face = 2 * axis + usize::from(direction[axis] < 0.0);
        let place = self.project(face, direction).unwrap_or_default();
        let [u, v] = place.map(|cells| (cells as usize).min(self.side - 1));
        let along = |v: usize| {
            lerp(values[self.node(face, u, v)], values[self.node(face, u + 1, v)], place[0] - u as f64)
        };
        lerp(along(v), along(v + 1), place[1] - v as f64)
    }
}

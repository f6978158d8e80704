//! Faces, and the edges by which they hang together.

use std::collections::{BTreeMap, HashMap, HashSet};

use trackspace_core::internal::angle_between;
use ultraviolet::DVec3;

/// A face or a line.
#[derive(Clone)]
pub struct Element {
    /// Indices of vertices.
    pub corners: Vec<usize>,
    /// The index of its part of the scene.
    pub part: usize,
}

/// Two vertices, the lower index first.
pub type Edge = [usize; 2];

impl Element {
    /// A face's edges, each with whether the face runs along it from the lower index.
    pub fn edges(&self) -> impl Iterator<Item = (Edge, bool)> + '_ {
        let ends = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        ends.filter(|(a, b)| a != b).map(|(&a, &b)| ([a.min(b), a.max(b)], a < b))
    }

    /// As long as the face's area.
    pub fn normal(&self, vertices: &[DVec3]) -> DVec3 {
        let from_first = |corner: usize| vertices[corner] - vertices[self.corners[0]];
        let triangles =
            self.corners[1..].windows(2).map(|pair| from_first(pair[0]).cross(from_first(pair[1])));
        triangles.fold(DVec3::zero(), |sum, normal| sum + normal) / 2.0
    }
}

/// A face at an edge, with the way that it runs along it.
pub type EdgeUse = (usize, bool);

pub fn edge_uses(faces: &[Element]) -> BTreeMap<Edge, Vec<EdgeUse>> {
    let mut uses: BTreeMap<Edge, Vec<EdgeUse>> = BTreeMap::new();
    for (index, face) in faces.iter().enumerate() {
        face.edges().for_each(|(edge, rising)| uses.entry(edge).or_default().push((index, rising)));
    }
    uses
}

/// The radians by which the surface bends from one face to another, however they are wound.
pub fn bend(normals: &[DVec3], (a, a_rising): EdgeUse, (b, b_rising): EdgeUse) -> f64 {
    angle_between(normals[a], if a_rising == b_rising { -normals[b] } else { normals[b] })
}

/// The sets of faces that links connect, in the order of their first faces.
pub fn linked_sets(count: usize, links: impl Iterator<Item = [usize; 2]>) -> Vec<Vec<usize>> {
    fn root(parents: &mut [usize], mut face: usize) -> usize {
        while parents[face] != face {
            parents[face] = parents[parents[face]];
            face = parents[face];
        }
        face
    }
    let mut parents: Vec<usize> = (0..count).collect();
    for link in links {
        let [a, b] = link.map(|face| root(&mut parents, face));
        parents[a.max(b)] = a.min(b);
    }
    let mut sets: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    (0..count).for_each(|face| sets.entry(root(&mut parents, face)).or_default().push(face));
    sets.into_values().collect()
}

/// The sets of faces that are connected through edges. A face that is there twice, once for each side,
/// counts once.
pub fn pieces(faces: &[Element]) -> Vec<Vec<Element>> {
    let mut first_face: HashMap<Edge, usize> = HashMap::new();
    let edges =
        faces.iter().enumerate().flat_map(|(index, face)| face.edges().map(move |(edge, _)| (index, edge)));
    let sets =
        linked_sets(faces.len(), edges.map(|(face, edge)| [face, *first_face.entry(edge).or_insert(face)]));
    let mut seen: HashSet<Vec<usize>> = HashSet::new();
    let mut is_new = |face: &&Element| {
        let mut corners = face.corners.clone();
        corners.sort_unstable();
        seen.insert(corners)
    };
    let distinct =
        |set: Vec<usize>| set.into_iter().map(|face| &faces[face]).filter(&mut is_new).cloned().collect();
    sets.into_iter().map(distinct).filter(|piece: &Vec<Element>| !piece.is_empty()).collect()
}

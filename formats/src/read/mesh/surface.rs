//! Finds the surfaces that could be driven on in one connected piece of a mesh.
//!
//! Up is only a preference here, because a road may bank or loop. What parts a road from its barriers, or a
//! slab's top from its sides, is the crease between them.

use ultraviolet::DVec3;

use super::face::{EdgeUse, Element, bend, edge_uses, linked_sets};
use super::kerbs;
use super::ribbon::{Ribbon, Space};
use crate::error::FormatError;

/// Degrees of bend beyond which an edge is a crease.
const CREASE: f64 = 50.0;
/// A road is at least this many times as long as it is wide.
pub const LEAST_SLENDERNESS: f64 = 2.0;
/// A face with less of its area seen from above is the side of a solid that has no creases.
const LEAST_LEVELNESS: f64 = 0.15;
/// Faces at one edge among which the flattest pair is looked for.
const MOST_FACES_AT_EDGE: usize = 8;

/// A smooth patch that is no ribbon.
pub struct Misfit {
    pub faces: Vec<Element>,
    pub error: FormatError,
}

#[derive(Default)]
pub struct Surfaces {
    pub ribbons: Vec<Ribbon>,
    pub misfits: Vec<Misfit>,
}

pub fn surfaces(piece: &[Element], space: Space<'_>) -> Surfaces {
    // A pipe's two ends are borders too, but no ring of road is that short.
    let whole =
        Ribbon::find(piece.to_vec(), space).ok().filter(|all| !all.outline.closed || all.slenderness() > 3.0);
    if let Some(floor) = whole.as_ref().and_then(|whole| kerbs::floor(whole, space)) {
        return Surfaces { ribbons: vec![floor], misfits: Vec::new() };
    }
    let shell = Shell::new(piece, space);
    let mut found = shell.patches(|link| link.bend <= CREASE.to_radians());
    let longest = found.ribbons.iter().map(Ribbon::length).fold(0.0, f64::max);
    match whole {
        // Its creases run across the road, as at the lip of a ramp.
        Some(whole) if longest < 0.7 * whole.length() => {
            found = Surfaces { ribbons: vec![whole], misfits: Vec::new() }
        }
        None if !found
            .ribbons
            .iter()
            .any(|ribbon| ribbon.slenderness() >= LEAST_SLENDERNESS && ribbon.levelness > 0.3) =>
        {
            let is_level = |face: usize| shell.rise(face).abs() > LEAST_LEVELNESS * shell.normals[face].mag();
            let halves = shell.patches(|&Link { faces: [a, b], .. }| {
                is_level(a) && is_level(b) && (shell.rise(a) > 0.0) == (shell.rise(b) > 0.0)
            });
            found
                .ribbons
                .extend(halves.ribbons.into_iter().filter(|half| half.slenderness() >= LEAST_SLENDERNESS));
        }
        _ => {}
    }
    found
}

/// Two faces that continue each other.
struct Link {
    faces: [usize; 2],
    bend: f64,
    are_wound_alike: bool,
}

/// A piece with its faces all turned the same way: outward, if it is a solid.
struct Shell<'a> {
    faces: &'a [Element],
    space: Space<'a>,
    normals: Vec<DVec3>,
    links: Vec<Link>,
    is_solid: bool,
}

impl<'a> Shell<'a> {
    fn new(faces: &'a [Element], space: Space<'a>) -> Self {
        let normals: Vec<DVec3> = faces.iter().map(|face| face.normal(space.vertices)).collect();
        let link = |a: EdgeUse, b: EdgeUse| Link {
            faces: [a.0, b.0],
            bend: bend(&normals, a, b),
            are_wound_alike: a.1 != b.1,
        };
        // Where a barrier stands on a wider floor, the floor goes on under it.
        let flattest = |uses: Vec<EdgeUse>| {
            let count = uses.len().min(MOST_FACES_AT_EDGE);
            let pairs = (0..count).flat_map(|b| (0..b).map(move |a| (a, b)));
            pairs.map(|(a, b)| link(uses[a], uses[b])).min_by(|a, b| a.bend.total_cmp(&b.bend))
        };
        let links = edge_uses(faces).into_values().filter_map(flattest).collect();
        let mut shell = Self { faces, space, normals, links, is_solid: false };
        shell.wind_alike();
        shell.turn_outward();
        shell
    }

    /// The face's area as seen from above, which is negative if it faces down.
    fn rise(&self, face: usize) -> f64 {
        self.normals[face].dot(self.space.up)
    }

    fn wind_alike(&mut self) {
        let mut neighbours = vec![Vec::new(); self.faces.len()];
        for &Link { faces: [a, b], are_wound_alike, .. } in &self.links {
            neighbours[a].push((b, are_wound_alike));
            neighbours[b].push((a, are_wound_alike));
        }
        let mut is_done = vec![false; self.faces.len()];
        for first in 0..self.faces.len() {
            let mut waiting = vec![(first, false)];
            while let Some((face, is_turned)) = waiting.pop() {
                if !std::mem::replace(&mut is_done[face], true) {
                    self.normals[face] *= if is_turned { -1.0 } else { 1.0 };
                    waiting
                        .extend(neighbours[face].iter().map(|&(other, alike)| (other, is_turned == alike)));
                }
            }
        }
    }

    /// A solid has as much that faces down as faces up, and its volume is positive if the faces point outward.
    /// If they point inward and leave room for a car, it is a tunnel, and they are right.
    fn turn_outward(&mut self) {
        let Space { vertices, up } = self.space;
        let base = vertices[self.faces[0].corners[0]];
        let (mut net, mut level, mut area, mut volume) = (0.0, 0.0, 0.0, 0.0);
        for (index, Element { corners, .. }) in self.faces.iter().enumerate() {
            let height = corners.iter().map(|&corner| (vertices[corner] - base).dot(up)).sum::<f64>()
                / corners.len() as f64;
            let rise = self.rise(index);
            (net, level, area) = (net + rise, level + rise.abs(), area + self.normals[index].mag());
            volume += rise * height;
        }
        self.is_solid = net.abs() < 0.02 * level;
        let is_roomy = area > 1.3 * level && volume < -level;
        if volume < 0.0 && !is_roomy {
            self.normals.iter_mut().for_each(|normal| *normal = -*normal);
        }
    }

    /// The sets of faces that the chosen links connect, less a solid's underside.
    fn patches(&self, connects: impl Fn(&Link) -> bool) -> Surfaces {
        let mut found = Surfaces::default();
        for patch in linked_sets(
            self.faces.len(),
            self.links.iter().filter(|link| connects(link)).map(|link| link.faces),
        ) {
            let area: f64 = patch.iter().map(|&face| self.normals[face].mag()).sum();
            if self.is_solid && patch.iter().map(|&face| self.rise(face)).sum::<f64>() < -0.1 * area {
                continue;
            }
            let faces: Vec<Element> = patch.iter().map(|&face| self.faces[face].clone()).collect();
            match Ribbon::find(faces.clone(), self.space) {
                Ok(ribbon) => found.ribbons.push(kerbs::floor(&ribbon, self.space).unwrap_or(ribbon)),
                Err(error) => found.misfits.push(Misfit { faces, error }),
            }
        }
        found
    }
}

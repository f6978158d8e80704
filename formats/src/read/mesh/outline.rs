//! Finds the two long sides of a ribbon of faces, whatever their order.

use std::collections::{BTreeMap, HashMap};

use trackspace_core::internal::angle_between;
use ultraviolet::DVec3;

use super::face::{Element, edge_uses};
use crate::error::{FormatError, Result};

/// A border shorter than this share of the longest is a hole, such as a missing face.
const HOLE_SHARE: f64 = 0.1;

/// The vertices of both sides. The first side holds the earliest vertex that can be a start, and begins there.
#[derive(Clone)]
pub struct Outline {
    pub sides: [Vec<usize>; 2],
    pub closed: bool,
    /// A vertex of each small hole.
    pub holes: Vec<usize>,
}

pub fn length_of(chain: &[usize], vertices: &[DVec3]) -> f64 {
    chain.windows(2).map(|pair| (vertices[pair[1]] - vertices[pair[0]]).mag()).sum()
}

/// A vertex's place, for a message.
pub fn place_of(vertex: DVec3) -> String {
    format!("({:.2}, {:.2}, {:.2})", vertex.x + 0.0, vertex.y + 0.0, vertex.z + 0.0)
}

/// Joins links into chains. A loop ends with its first vertex again; it starts at its lowest vertex and runs
/// the way in which the numbers mostly rise. Fails with a vertex that has more than two links.
pub fn chains(links: impl Iterator<Item = [usize; 2]>) -> std::result::Result<Vec<Vec<usize>>, usize> {
    let mut neighbours: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for [from, to] in links.filter(|[a, b]| a != b).flat_map(|[a, b]| [[a, b], [b, a]]) {
        let known = neighbours.entry(from).or_default();
        if !known.contains(&to) {
            known.push(to);
        }
        if known.len() > 2 {
            return Err(from);
        }
    }
    let ends = neighbours.iter().filter(|(_, known)| known.len() == 1).map(|(&vertex, _)| vertex);
    let starts: Vec<usize> = ends.chain(neighbours.keys().copied()).collect();
    let mut chains = Vec::new();
    for start in starts {
        let mut chain = vec![start];
        while let Some(known) = neighbours.remove(&chain[chain.len() - 1]) {
            let previous = chain.len().checked_sub(2).map(|index| chain[index]);
            chain.extend(known.into_iter().find(|&next| Some(next) != previous));
        }
        if chain[0] == chain[chain.len() - 1]
            && 2 * chain.windows(2).filter(|pair| pair[0] < pair[1]).count() < chain.len() - 1
        {
            chain.reverse();
        }
        chains.extend((chain.len() > 1).then_some(chain));
    }
    Ok(chains)
}

pub fn outline(faces: &[Element], vertices: &[DVec3]) -> Result<Outline> {
    let not_a_ribbon = |why: String| {
        FormatError::new(format!(
            "the mesh is not a ribbon: {why}; name the road's object or material with --object, or export its \
             surface alone, without forks"
        ))
    };
    let uses = edge_uses(faces);
    if let Some(([vertex, _], faces)) = uses.iter().find(|(_, faces)| faces.len() > 2) {
        let place = place_of(vertices[*vertex]);
        return Err(not_a_ribbon(format!("{} faces meet in an edge at {place}", faces.len())));
    }
    let border = uses.iter().filter(|(_, faces)| faces.len() == 1).map(|(&edge, _)| edge);
    let loops = chains(border).map_err(|vertex| {
        not_a_ribbon(format!("its border touches itself at {}", place_of(vertices[vertex])))
    })?;
    let longest = loops.iter().map(|border| length_of(border, vertices)).fold(0.0, f64::max);
    let (holes, loops): (Vec<_>, Vec<_>) =
        loops.into_iter().partition(|border| length_of(border, vertices) < HOLE_SHARE * longest);
    let holes = holes.iter().map(|hole| hole[0]).collect();
    match <[Vec<usize>; 2]>::try_from(loops) {
        Ok(sides) => Ok(Outline { sides, closed: true, holes }),
        Err(loops) => match &loops[..] {
            [border] if border.len() > 4 => {
                Ok(Outline { sides: cut_ends(&border[1..], faces, vertices), closed: false, holes })
            }
            _ => Err(not_a_ribbon(format!(
                "it has {} borders of its own, where a road has one or two",
                loops.len()
            ))),
        },
    }
}

/// Cuts the single border of an open ribbon at its four corners, and drops the two ends.
fn cut_ends(border: &[usize], faces: &[Element], vertices: &[DVec3]) -> [Vec<usize>; 2] {
    let point = |vertex: usize| vertices[vertex];
    // For each vertex: the angle that the surface has there, and its faces.
    let mut fans: HashMap<usize, (f64, usize)> = HashMap::new();
    for face in faces.iter().map(|face| &face.corners) {
        for index in 0..face.len() {
            let [before, here, after] =
                [index + face.len() - 1, index, index + 1].map(|index| face[index % face.len()]);
            let fan = fans.entry(here).or_default();
            *fan =
                (fan.0 + angle_between(point(before) - point(here), point(after) - point(here)), fan.1 + 1);
        }
    }
    let count = border.len();
    let fan = |place: usize| fans[&border[place % count]];
    let mut corners: Vec<usize> = (0..count).filter(|&place| fan(place).1 == 1).collect();
    if let [first, second] = corners[..] {
        // A strip of triangles has one vertex with a single face at each end; its sharper neighbour is a corner too.
        let partner = |tip: usize| if fan(tip + 1).0 < fan(tip + count - 1).0 { tip + 1 } else { tip + count - 1 } % count;
        corners.extend([partner(first), partner(second)]);
        corners.sort_unstable();
        corners.dedup();
    }
    if corners.len() != 4 || fans.len() > count {
        corners = (0..count).collect();
        corners.sort_by(|&a, &b| fan(a).0.total_cmp(&fan(b).0));
        corners.truncate(4);
        corners.sort_unstable();
    }
    let [a, b, c, d] = [0, 1, 2, 3].map(|index| {
        let (from, to) = (corners[index], corners[(index + 1) % 4]);
        (from..=if to > from { to } else { to + count })
            .map(|place| border[place % count])
            .collect::<Vec<_>>()
    });
    let length = |side: &[usize]| length_of(side, vertices);
    // The ends are the opposite sides with fewer vertices, or else the shorter ones.
    let first_is_long =
        (a.len() + c.len(), length(&a) + length(&c)) >= (b.len() + d.len(), length(&b) + length(&d));
    let mut sides = if first_is_long { [a, c] } else { [b, d] };
    sides[1].reverse();
    if sides.iter().map(|side| side[side.len() - 1]).min() < sides.iter().map(|side| side[0]).min() {
        sides.iter_mut().for_each(|side| side.reverse());
    }
    sides
}

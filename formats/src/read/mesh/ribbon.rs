//! Finds the two long sides of a ribbon of faces, whatever their order.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use trackspace_core::internal::angle_between;
use ultraviolet::DVec3;

use crate::error::{FormatError, Result};

/// The indices of a face's or a line's vertices.
pub type Element = Vec<usize>;

/// The vertices of both sides. The first side holds the earliest vertex that can be a start, and begins there.
pub struct Outline {
    pub sides: [Vec<usize>; 2],
    pub closed: bool,
}

fn edges_of(face: &Element) -> impl Iterator<Item = [usize; 2]> + '_ {
    let ends = face.iter().zip(face.iter().cycle().skip(1));
    ends.filter(|(a, b)| a != b).map(|(&a, &b)| [a.min(b), a.max(b)])
}

/// The sets of faces that are connected through edges. A face that is there twice, once for each side,
/// counts once.
pub fn pieces(faces: &[Element]) -> Vec<Vec<Element>> {
    fn root(parents: &mut [usize], mut face: usize) -> usize {
        while parents[face] != face {
            parents[face] = parents[parents[face]];
            face = parents[face];
        }
        face
    }
    let mut parents: Vec<usize> = (0..faces.len()).collect();
    let mut first_face: HashMap<[usize; 2], usize> = HashMap::new();
    for (face, edge) in
        faces.iter().enumerate().flat_map(|(index, face)| edges_of(face).map(move |edge| (index, edge)))
    {
        let other = root(&mut parents, *first_face.entry(edge).or_insert(face));
        let own = root(&mut parents, face);
        parents[own.max(other)] = own.min(other);
    }
    let mut pieces: BTreeMap<usize, Vec<Element>> = BTreeMap::new();
    let mut seen: BTreeSet<Element> = BTreeSet::new();
    for (index, face) in faces.iter().enumerate() {
        let mut corners = face.clone();
        corners.sort_unstable();
        if seen.insert(corners) {
            pieces.entry(root(&mut parents, index)).or_default().push(face.clone());
        }
    }
    pieces.into_values().collect()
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

pub fn outline(faces: &[Element], vertices: &[[f64; 3]]) -> Result<Outline> {
    let not_a_ribbon = |why: String| {
        FormatError::new(format!("the mesh is not a ribbon: {why}; export the road's surface alone"))
    };
    let mut uses: BTreeMap<[usize; 2], usize> = BTreeMap::new();
    faces.iter().flat_map(edges_of).for_each(|edge| *uses.entry(edge).or_default() += 1);
    if let Some(([a, b], count)) = uses.iter().find(|&(_, &count)| count > 2) {
        return Err(not_a_ribbon(format!("{count} faces meet between the vertices {} and {}", a + 1, b + 1)));
    }
    let border = uses.iter().filter(|&(_, &count)| count == 1).map(|(&edge, _)| edge);
    let loops = chains(border)
        .map_err(|vertex| not_a_ribbon(format!("its border touches itself at vertex {}", vertex + 1)))?;
    match <[Vec<usize>; 2]>::try_from(loops) {
        Ok(sides) => Ok(Outline { sides, closed: true }),
        Err(loops) => match &loops[..] {
            [border] if border.len() > 4 => {
                Ok(Outline { sides: cut_ends(&border[1..], faces, vertices), closed: false })
            }
            _ => Err(not_a_ribbon(format!(
                "it has {} borders of its own, where a road has one or two",
                loops.len()
            ))),
        },
    }
}

/// Cuts the single border of an open ribbon at its four corners, and drops the two ends.
fn cut_ends(border: &[usize], faces: &[Element], vertices: &[[f64; 3]]) -> [Vec<usize>; 2] {
    let point = |vertex: usize| DVec3::from(vertices[vertex]);
    // For each vertex: the angle that the surface has there, and its faces.
    let mut fans: HashMap<usize, (f64, usize)> = HashMap::new();
    for face in faces {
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
    let length =
        |side: &[usize]| side.windows(2).map(|pair| (point(pair[1]) - point(pair[0])).mag()).sum::<f64>();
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

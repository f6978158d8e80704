//! Chooses the road among the surfaces of a scene.

use std::collections::{BTreeMap, HashSet};

use ultraviolet::DVec3;

use super::face::{Element, edge_uses, pieces};
use super::outline::Outline;
use super::ribbon::{Ribbon, Space};
use super::scene::{Purpose, Scene};
use super::surface::{LEAST_SLENDERNESS, Misfit, Surfaces, surfaces};
use crate::error::{FormatError, Result};
use crate::read::pieces::{self, Piece, Reach};

/// Below this a ribbon is a wall.
pub const LEAST_LEVELNESS: f64 = 0.3;
/// A ribbon that is at least this many times as long as wide is wholly like a road. Ground is about square.
const ROAD_SLENDERNESS: f64 = 20.0;
/// Ribbons whose scores are this close are a road and its underside, or a road and the ground that it lies on.
const TIE: f64 = 0.97;

/// The road's surface.
pub struct Choice {
    pub ribbon: Ribbon,
    /// The faces of the scene, without those that are there twice.
    pub faces: usize,
    /// The number of separate ribbons that it was put together from.
    pub sections: usize,
}

pub fn choose(scene: &Scene, space: Space<'_>) -> Result<Choice> {
    let whole = pieces(&scene.faces);
    let welded = if whole.len() == 1 { scene.faces.clone() } else { scene.welded(&scene.faces) };
    let whole = if whole.len() == 1 { whole } else { pieces(&welded) };
    let faces = whole.iter().map(Vec::len).sum();
    let mut found = Surfaces::default();
    let mut seen = HashSet::new();
    let mut search = |pieces: &[Vec<Element>], found: &mut Surfaces| {
        for piece in pieces.iter().filter(|piece| seen.insert((piece.len(), piece[0].corners.clone()))) {
            let Surfaces { ribbons, misfits } = surfaces(piece, space);
            found.ribbons.extend(ribbons);
            found.misfits.extend(misfits);
        }
    };
    search(&whole, &mut found);
    if let [only] = &found.ribbons[..]
        && only.faces.len() == faces
        && (scene.parts.len() == 1 || only.slenderness() >= ROAD_SLENDERNESS / 2.0)
        && share(scene, space, &only.faces, Purpose::Scenery) == 0.0
    {
        return Ok(Choice { ribbon: found.ribbons.remove(0), faces, sections: 1 });
    }
    let score = |ribbon: &Ribbon| score(ribbon, scene, space);
    let sections = similar_sections(&found.ribbons, &score);
    let section_length: f64 = sections.iter().map(|section| section.length()).sum();
    let chained = chain(&sections, space);
    let is_one_ribbon = matches!(&found.ribbons[..], [only] if only.faces.len() == faces);
    // Things that touch, such as a circuit and its pit lane or its verges, are ribbons only when taken apart.
    groups(scene, &welded).iter().for_each(|group| search(&pieces(group), &mut found));

    let mut candidates: Vec<(Ribbon, usize)> = found.ribbons.into_iter().map(|ribbon| (ribbon, 1)).collect();
    candidates.extend(chained);
    let is_road = |ribbon: &Ribbon| {
        ribbon.slenderness() >= LEAST_SLENDERNESS || (is_one_ribbon && ribbon.faces.len() == faces)
    };
    candidates.retain(|(ribbon, _)| is_road(ribbon));
    let scores: Vec<f64> = candidates.iter().map(|(ribbon, _)| score(ribbon)).collect();
    let highest = scores.iter().copied().fold(0.0, f64::max);
    let mut tied = (0..scores.len()).filter(|&index| scores[index] >= TIE * highest).collect::<Vec<_>>();
    tied.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let is_above =
        |a: &Ribbon, b: &Ribbon| a.height > b.height + 1e-3 * b.width() && a.length() > 0.999 * b.length();
    let best = tied
        .into_iter()
        .reduce(|best, other| if is_above(&candidates[other].0, &candidates[best].0) { other } else { best });

    let area_from_above = |misfit: &Misfit| {
        misfit.faces.iter().map(|face| face.normal(space.vertices).dot(space.up).abs()).sum::<f64>()
    };
    let in_parts =
        || FormatError::new("the mesh is in many separate parts; export the road alone, as one ribbon");
    let Some((ribbon, sections)) = best.map(|index| candidates.swap_remove(index)) else {
        let largest =
            found.misfits.into_iter().max_by(|a, b| area_from_above(a).total_cmp(&area_from_above(b)));
        return Err(largest.map_or_else(
            || {
                FormatError::new(
                    "the mesh is not a ribbon: no surface in it is at least twice as long as it is wide",
                )
            },
            |misfit| misfit.error,
        ));
    };
    // Where the real road has a fault, its kerb or the top of its barrier must not stand in for it.
    let is_the_road = |misfit: &Misfit| {
        let area = area_from_above(misfit);
        area > 2.0 * ribbon.area * ribbon.levelness
            && (share(scene, space, &misfit.faces, Purpose::Road) > 0.5
                || is_slender(&misfit.faces, area, space))
            && share(scene, space, &misfit.faces, Purpose::Scenery) < 0.5
    };
    let is_named_road = share(scene, space, &ribbon.faces, Purpose::Road) > 0.5;
    if let Some(misfit) = found.misfits.into_iter().find(|misfit| !is_named_road && is_the_road(misfit)) {
        return Err(misfit.error);
    }
    if !ribbon.outline.closed && section_length > 4.0 * ribbon.length() {
        return Err(in_parts());
    }
    Ok(Choice { ribbon, faces, sections })
}

/// The faces of each object, those of each material, and all that are not called scenery.
fn groups(scene: &Scene, faces: &[Element]) -> Vec<Vec<Element>> {
    fn split<K: Ord>(faces: &[Element], key: impl Fn(usize) -> K) -> Vec<Vec<Element>> {
        let mut groups: BTreeMap<K, Vec<Element>> = BTreeMap::new();
        faces.iter().for_each(|face| groups.entry(key(face.part)).or_default().push(face.clone()));
        if groups.len() > 1 { groups.into_values().collect() } else { Vec::new() }
    }
    let mut groups = split(faces, |part| scene.parts[part].object);
    groups.extend(split(faces, |part| &scene.parts[part].material));
    groups.extend(split(faces, |part| scene.parts[part].purpose == Purpose::Scenery).into_iter().take(1));
    groups
}

/// The share of some faces' area whose names say that it has a purpose.
fn share(scene: &Scene, space: Space<'_>, faces: &[Element], purpose: Purpose) -> f64 {
    let area = |face: &Element| face.normal(space.vertices).mag();
    let named: f64 = faces.iter().filter(|face| scene.parts[face.part].purpose == purpose).map(area).sum();
    named / faces.iter().map(area).fold(f64::MIN_POSITIVE, |sum, area| sum + area)
}

/// How much a ribbon is like a road: long, wider than a kerb, level, and with sides that run alongside.
fn score(ribbon: &Ribbon, scene: &Scene, space: Space<'_>) -> f64 {
    let cube = |x: f64| x * x * x;
    let [a, b] = ribbon.lengths;
    let sides_alike = a.min(b) / a.max(b);
    let unnamed = 1.0 - 0.9 * share(scene, space, &ribbon.faces, Purpose::Scenery);
    let factors = [
        ribbon.length() * ribbon.width().sqrt(),
        cube((ribbon.slenderness() / ROAD_SLENDERNESS).min(1.0)),
        cube(sides_alike * sides_alike),
        0.01 + ribbon.levelness,
        if ribbon.outline.closed { 1.5 } else { 1.0 },
        if share(scene, space, &ribbon.faces, Purpose::Road) > 0.5 { 4.0 } else { 1.0 },
        unnamed * unnamed,
    ];
    // NaN, from a ribbon with no length, becomes 0.
    factors.iter().product::<f64>().max(0.0)
}

/// Whether a surface has as much border for its area as a road has.
fn is_slender(faces: &[Element], area: f64, space: Space<'_>) -> bool {
    let border = edge_uses(faces).into_iter().filter(|(_, uses)| uses.len() == 1);
    let length = border.map(|([a, b], _)| (space.vertices[a] - space.vertices[b]).mag()).sum::<f64>() / 2.0;
    length * length > 2.0 * ROAD_SLENDERNESS * area
}

/// The open ribbons that are about as wide as the best of them: the sections of a road built from a kit.
fn similar_sections<'a>(ribbons: &'a [Ribbon], score: &dyn Fn(&Ribbon) -> f64) -> Vec<&'a Ribbon> {
    let open =
        || ribbons.iter().filter(|ribbon| !ribbon.outline.closed && ribbon.levelness >= LEAST_LEVELNESS);
    let slender = open().filter(|ribbon| ribbon.slenderness() > 1.2);
    let Some((_, best)) = slender.map(|ribbon| (score(ribbon), ribbon)).max_by(|a, b| a.0.total_cmp(&b.0))
    else {
        return Vec::new();
    };
    open().filter(|ribbon| (0.75..1.33).contains(&(ribbon.width() / best.width()))).collect()
}

/// The longest road that sections form end to end, and their number, if it has several.
fn chain(sections: &[&Ribbon], space: Space<'_>) -> Option<(Ribbon, usize)> {
    const SAMPLES: usize = 8;
    let width = sections.first()?.width();
    let middle = |section: &&Ribbon| {
        let at = |sample: usize| {
            let on = |side: &Vec<usize>| space.vertices[side[(side.len() - 1) * sample / SAMPLES]];
            (on(&section.outline.sides[0]) + on(&section.outline.sides[1])) / 2.0
        };
        Piece { points: (0..=SAMPLES).map(at).collect(), continues: false, is_side_road: false }
    };
    let middles: Vec<Piece> = sections.iter().map(middle).collect();
    let line = pieces::join(&middles, Reach { meeting: width / 20.0, bridging: width }).into_iter().next()?;
    let (mut outline, mut faces) =
        (Outline { sides: [Vec::new(), Vec::new()], closed: false, holes: Vec::new() }, Vec::new());
    let place = |vertex: Option<&usize>| vertex.map_or(DVec3::zero(), |&vertex| space.vertices[vertex]);
    for (index, backward) in line.steps() {
        let mut sides = sections[index].outline.sides.clone();
        if backward {
            sides.iter_mut().for_each(|side| side.reverse());
        }
        let [ends, starts] = [
            [0, 1].map(|side| place(outline.sides[side].last())),
            [0, 1].map(|side| place(sides[side].first())),
        ];
        if (ends[1] - ends[0]).dot(starts[1] - starts[0]) < 0.0 {
            sides.swap(0, 1);
        }
        let meets =
            !faces.is_empty() && (ends[0] + ends[1] - starts[0] - starts[1]).mag() / 2.0 < width / 10.0;
        (0..2).for_each(|side| outline.sides[side].extend(&sides[side][usize::from(meets)..]));
        outline.holes.extend(&sections[index].outline.holes);
        faces.extend_from_slice(&sections[index].faces);
    }
    if line.closed {
        outline.closed = true;
        outline.sides.iter_mut().for_each(|side| {
            side.pop();
            side.push(side[0]);
        });
    }
    Some((Ribbon::new(faces, outline, space), line.steps().count())).filter(|&(_, count)| count > 1)
}

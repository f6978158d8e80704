//! Trims barriers and kerbs from a ribbon that is one profile swept along the road.
//!
//! Such a ribbon has **rows** of vertices that run along it, and a **strip** of faces between each two rows.
//! Where the profile bends, it bends along a whole row. That tells a kerb from a crest or a twist of the road.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use ultraviolet::DVec3;

use super::face::{Element, bend, edge_uses};
use super::ribbon::{Ribbon, Space};

/// Degrees of bend at which the profile is cut: first for barriers, then for kerbs. Camber bends less.
const BENDS: [f64; 2] = [30.0, 4.0];
/// What an upright face counts for, where a level one counts for 1 more.
const UPRIGHT_WEIGHT: f64 = 0.15;
/// The floor must outweigh every other run of strips by this. The runs of a half-pipe are all alike.
const CLEAR_LEAD: f64 = 1.5;

/// The floor of the ribbon, which may be all of it. `None` if it is no swept profile.
pub fn floor(ribbon: &Ribbon, space: Space<'_>) -> Option<Ribbon> {
    let row_of = rows(ribbon);
    let strips = row_of.values().copied().max().filter(|&last| last > 0)?;
    if !ribbon.outline.sides[1].iter().all(|vertex| row_of.get(vertex) == Some(&strips)) {
        return None;
    }
    let strip_of =
        |face: &Element| face.corners.iter().map(|vertex| row_of[vertex]).fold(strips - 1, usize::min);
    let normals: Vec<DVec3> = ribbon.faces.iter().map(|face| face.normal(space.vertices)).collect();
    let mut weights = vec![0.0; strips];
    for (face, normal) in ribbon.faces.iter().zip(&normals) {
        weights[strip_of(face)] += UPRIGHT_WEIGHT * normal.mag() + normal.dot(space.up).abs();
    }
    // For each row: its length, and the sum of its bends times their lengths.
    let mut sums = vec![[f64::MIN_POSITIVE, 0.0]; strips + 1];
    for ([a, b], faces) in edge_uses(&ribbon.faces).into_iter().filter(|([a, b], _)| row_of[a] == row_of[b]) {
        if let [first, second] = faces[..] {
            let ([length, bent], metres) =
                (&mut sums[row_of[&a]], (space.vertices[a] - space.vertices[b]).mag());
            (*length, *bent) =
                (*length + metres, *bent + metres * bend(&normals, first, second).to_degrees());
        }
    }
    let bends: Vec<f64> = sums.iter().map(|[length, bent]| bent / length).collect();
    let kept = BENDS.iter().fold(0..strips, |within, &least| leading_run(within, &weights, &bends, least));
    if kept.len() == strips {
        return Some(ribbon.clone());
    }
    Ribbon::find(ribbon.faces.iter().filter(|face| kept.contains(&strip_of(face))).cloned().collect(), space)
        .ok()
}

/// For each vertex, the number of faces between it and the first side.
fn rows(ribbon: &Ribbon) -> HashMap<usize, usize> {
    let mut faces_at: HashMap<usize, Vec<usize>> = HashMap::new();
    for (index, face) in ribbon.faces.iter().enumerate() {
        face.corners.iter().for_each(|&vertex| faces_at.entry(vertex).or_default().push(index));
    }
    let mut waiting: VecDeque<(usize, usize)> =
        ribbon.outline.sides[0].iter().map(|&vertex| (vertex, 0)).collect();
    let (mut row_of, mut is_done) = (HashMap::new(), vec![false; ribbon.faces.len()]);
    while let Some((vertex, row)) = waiting.pop_front() {
        row_of.entry(vertex).or_insert(row);
        for face in faces_at.remove(&vertex).into_iter().flatten() {
            if !std::mem::replace(&mut is_done[face], true) {
                waiting.extend(ribbon.faces[face].corners.iter().map(|&corner| (corner, row + 1)));
            }
        }
    }
    row_of
}

/// Cuts some strips at the rows that bend enough, and gives the run that is clearly the floor, or else all.
fn leading_run(within: Range<usize>, weights: &[f64], bends: &[f64], least: f64) -> Range<usize> {
    let cuts = (within.start + 1..within.end).filter(|&row| bends[row] >= least);
    let cuts: Vec<usize> = [within.start].into_iter().chain(cuts).chain([within.end]).collect();
    let runs: Vec<f64> = cuts.windows(2).map(|run| weights[run[0]..run[1]].iter().sum()).collect();
    let (total, middle) = (runs.iter().sum::<f64>(), runs.len() / 2);
    // A road between two kerbs is the floor even if the verges beyond them are wider.
    let is_between_kerbs = runs.len() >= 5
        && runs.len() % 2 == 1
        && runs[middle - 1].max(runs[middle + 1]) < runs[middle] / 4.0
        && runs[middle] > total / 8.0;
    let is_between_slopes = runs.len() == 3 && runs[middle] > total / 6.0;
    let heaviest = (0..runs.len()).max_by(|&a, &b| runs[a].total_cmp(&runs[b])).unwrap_or(0);
    let leads = runs[heaviest] >= total / 3.0
        && (0..runs.len()).all(|run| run == heaviest || CLEAR_LEAD * runs[run] <= runs[heaviest]);
    match (is_between_kerbs || is_between_slopes, leads) {
        (true, _) => cuts[middle]..cuts[middle + 1],
        (false, true) => cuts[heaviest]..cuts[heaviest + 1],
        (false, false) => within,
    }
}

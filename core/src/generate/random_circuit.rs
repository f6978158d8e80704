//! A flat circuit of any shape: the outline of a random tree of square cells, with its corners shaken and rounded.
//!
//! The tree's branches never touch, so its outline never comes near itself, however long it is.

use std::collections::BTreeSet;

use ultraviolet::DVec3;

use super::sketch::{Sketch, Stroke, WIDTH};
use crate::support::math::{UP, turn_about, unit_or_zero};
use crate::support::random::Random;

/// The side of a cell, in widths of the road; and the share of that by which a corner is moved at most.
const CELL_WIDTHS: [f64; 2] = [9.0, 16.0];
const SHAKE: f64 = 0.28;
/// The least and the greatest radius of a bend, in widths. At half a width the inner edge would be a point.
const RADIUS_WIDTHS: [f64; 2] = [0.7, 12.0];
/// The chances that a branch grows straight on, that a corner in a straight side is left out, and that a long side has a chicane.
const STRAIGHT_ON: f64 = 0.6;
const STRAIGHTENED: f64 = 0.6;
const CHICANE: f64 = 0.3;
/// The fewest widths in a lap.
pub const SHORTEST_WIDTHS: f64 = 16.0;

type Cell = [i32; 2];
/// Anticlockwise.
const STEPS: [Cell; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

fn next_to(cell: Cell, step: usize) -> Cell {
    [cell[0] + STEPS[step % 4][0], cell[1] + STEPS[step % 4][1]]
}

/// `length` is that of a lap at the usual width.
pub fn sketch(length: f64, random: &mut Random) -> Sketch {
    // A tree of n cells has an outline of 2n + 2 sides.
    let sides = length / (WIDTH * random.between(CELL_WIDTHS[0], CELL_WIDTHS[1]));
    let cells = (sides / 2.0 - 1.0).max(1.0) as usize;
    let side = length / (2 * cells + 2) as f64;
    let mut corners = with_chicanes(&shaken(&outline(&tree(cells, random)), side, random), random);
    if random.below(2) == 0 {
        corners.reverse();
    }
    let side_after = |index: usize| (corners[(index + 1) % corners.len()] - corners[index]).mag();
    let longest = (0..corners.len()).max_by(|&a, &b| side_after(a).total_cmp(&side_after(b)));
    corners.rotate_left(longest.unwrap_or(0));

    let mut sketch = Sketch::default();
    sketch.strokes.push(Stroke::level((corners[0] + corners[1]) / 2.0));
    for index in 1..=corners.len() {
        let three = around(&corners, index);
        let wanted = WIDTH
            * RADIUS_WIDTHS[0]
            * libm::pow(RADIUS_WIDTHS[1] / RADIUS_WIDTHS[0], random.between(0.0, 1.0));
        sketch.round_corner(three, wanted, |_, _| 0.0);
    }
    sketch
}

fn around(corners: &[DVec3], index: usize) -> [DVec3; 3] {
    [corners.len() - 1, 0, 1].map(|step| corners[(index + step) % corners.len()])
}

/// Each new cell touches one old cell by a side, and none by a corner alone.
fn tree(count: usize, random: &mut Random) -> BTreeSet<Cell> {
    let (mut cells, mut listed, mut growing) = (BTreeSet::from([[0, 0]]), vec![[0, 0]], ([0, 0], 0));
    while listed.len() < count {
        if random.between(0.0, 1.0) > STRAIGHT_ON {
            // Most buds are on recent cells, since older ones are hemmed in.
            let among = if random.below(8) == 0 { listed.len() } else { listed.len().min(4) };
            growing = (listed[listed.len() - 1 - random.below(among)], random.below(4));
        }
        let (new, step) = (next_to(growing.0, growing.1), growing.1);
        let near =
            [new, next_to(new, step)].map(|cell| [cell, next_to(cell, step + 1), next_to(cell, step + 3)]);
        if !near.as_flattened().iter().any(|cell| cells.contains(cell)) {
            cells.insert(new);
            listed.push(new);
            growing.0 = new;
        }
    }
    cells
}

/// The corners of the cells along the outline, anticlockwise, each with whether the outline turns there.
fn outline(cells: &BTreeSet<Cell>) -> Vec<(DVec3, bool)> {
    // It walks along the side of a cell that has none to its right. The first cell has none before it in x.
    let start = (*cells.first().unwrap_or(&[0, 0]), 3);
    let ((mut cell, mut step), mut corners) = (start, Vec::new());
    loop {
        let ([ahead_x, ahead_y], [right_x, right_y]) = (STEPS[step], STEPS[(step + 3) % 4]);
        let corner = DVec3::new(
            f64::from(2 * cell[0] + ahead_x + right_x),
            f64::from(2 * cell[1] + ahead_y + right_y),
            0.0,
        ) / 2.0;
        let (ahead, before) = (next_to(cell, step), step);
        (cell, step) = match [ahead, next_to(ahead, step + 3)].map(|next| cells.contains(&next)) {
            [false, _] => (cell, (step + 1) % 4),
            [true, false] => (ahead, step),
            [true, true] => (next_to(ahead, step + 3), (step + 3) % 4),
        };
        corners.push((corner, step != before));
        if (cell, step) == start {
            return corners;
        }
    }
}

/// A corner is moved only so far that it and its neighbours can still be rounded.
fn shaken(outline: &[(DVec3, bool)], side: f64, random: &mut Random) -> Vec<DVec3> {
    let kept = outline.iter().filter(|(_, turns)| *turns || random.between(0.0, 1.0) > STRAIGHTENED);
    let mut corners: Vec<DVec3> = kept.map(|&(corner, _)| corner * side).collect();
    for index in 0..corners.len() {
        let before = corners[index];
        corners[index] +=
            DVec3::new(random.between(-SHAKE, SHAKE), random.between(-SHAKE, SHAKE), 0.0) * side;
        if ![corners.len() - 1, 0, 1].into_iter().all(|step| has_room(around(&corners, index + step))) {
            corners[index] = before;
        }
    }
    corners
}

/// Whether a bend of the least radius fits between the middles of a corner's sides.
fn has_room([before, here, after]: [DVec3; 3]) -> bool {
    let (arriving, leaving) = (here - before, after - here);
    let tangent = WIDTH * RADIUS_WIDTHS[0] * libm::tan(turn_about(UP, arriving, leaving).abs() / 2.0);
    tangent < 0.49 * arriving.mag().min(leaving.mag())
}

/// A chicane steps aside by about a width and a half in the middle of a long side.
fn with_chicanes(corners: &[DVec3], random: &mut Random) -> Vec<DVec3> {
    let mut all = Vec::new();
    for index in 0..corners.len() {
        let [_, from, to] = around(corners, index);
        all.push(from);
        if (to - from).mag() > 14.0 * WIDTH && random.between(0.0, 1.0) < CHICANE {
            let (along, hand) =
                (unit_or_zero(to - from) * WIDTH, if random.below(2) == 0 { 1.0 } else { -1.0 });
            let half = along * random.between(0.5, 1.2) + UP.cross(along) * (hand * random.between(0.6, 0.9));
            all.extend([(from + to) / 2.0 - half, (from + to) / 2.0 + half]);
        }
    }
    all
}

//! Follows the wall on each side of a ring's core, as a smooth line. All lengths are in cells.
//!
//! A wall is first the places that the disc touches as it rolls along, which passes straight over gaps.

use rstar::RTree;
use rstar::primitives::GeomWithData;
use trackspace_core::internal::lerp;
use ultraviolet::DVec2;

use super::grid::Grid;
use super::ring::Ring;

/// A corner that the disc does not reach is followed if it is deeper than this. Less is the roughness of the wall.
const LEAST_CORNER: f64 = 1.5;
/// How deep a corner can be, as a share of its mouth. What lies deeper is seen through a gap.
const DEEPEST_CORNER: f64 = 0.9;
const CORNER_ROUNDS: usize = 3;
/// How much longer than its mouth the wall of a dead end is. That of a square corner is 1.41 times as long.
const DEAD_END_DETOUR: f64 = 2.2;
/// The most by which smoothing moves a wall, beyond rounding off its cells.
const MOST_SMOOTHING: f64 = 0.5;

/// The outer and the inner wall, both anticlockwise, and the mouth of each dead end that was left out.
pub fn of(ring: &Ring) -> ([Vec<DVec2>; 2], Vec<DVec2>) {
    let grid = &ring.map.grid;
    let [outer, inner] = ring.borders.each_ref().map(|border| {
        // Where the core is one cell wide, the wall nearest to that cell may be the one opposite.
        let contact = |&[inside, outside]: &[usize; 2]| {
            let [from, toward, blocked] =
                [inside, outside, ring.map.nearest(outside)].map(|cell| grid.place(cell));
            let is_behind = (blocked - from).normalized().dot(toward - from) < -0.1;
            (!is_behind).then_some((blocked, from))
        };
        let mut contacts: Vec<(DVec2, DVec2)> = border.iter().filter_map(contact).collect();
        contacts.dedup_by_key(|(blocked, _)| *blocked);
        let wall = contacts
            .into_iter()
            .map(|(blocked, from)| blocked + (from - blocked).normalized() / 2.0)
            .collect();
        evenly_spaced(&(0..CORNER_ROUNDS).fold(wall, |wall: Vec<DVec2>, _| into_corners(&wall, grid)), 1.0)
    });
    let mut mouths = Vec::new();
    let outer = without_dead_ends(&outer, &inner, &mut mouths);
    let mut inner = without_dead_ends(&inner, &outer, &mut mouths);
    inner.reverse();
    let spacing = (ring.radius / 3.0).max(1.5);
    (
        [outer, inner].map(|wall| evenly_spaced(&smoothed(&evenly_spaced(&wall, 1.0), ring.radius), spacing)),
        mouths,
    )
}

fn chords(wall: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> + '_ {
    wall.iter().copied().zip(wall.iter().copied().cycle().skip(1))
}

/// Adds to each long chord the place of the wall that lies behind its middle, on the right.
fn into_corners(wall: &[DVec2], grid: &Grid) -> Vec<DVec2> {
    let corner = |from: DVec2, to: DVec2| {
        let (middle, length) = ((from + to) / 2.0, (to - from).mag());
        let behind = |depth: f64| middle + DVec2::new(to.y - from.y, from.x - to.x) * (depth / length);
        let mut depths =
            (0..).map(|step| f64::from(step) / 4.0).take_while(|&depth| depth < DEEPEST_CORNER * length);
        let depth =
            depths.find(|&depth| grid.cell_at(behind(depth)).is_none_or(|cell| grid.blocked[cell]))?;
        (depth > LEAST_CORNER).then(|| behind(depth))
    };
    chords(wall).flat_map(|(from, to)| [Some(from), corner(from, to)]).flatten().collect()
}

/// A closed line with about this spacing, and at least eight points.
fn evenly_spaced(wall: &[DVec2], spacing: f64) -> Vec<DVec2> {
    let length: f64 = chords(wall).map(|(from, to)| (to - from).mag()).sum();
    let count = (length / spacing).round().max(8.0);
    let (mut points, mut passed) = (Vec::new(), 0.0);
    for (from, to) in chords(wall) {
        let chord = (to - from).mag();
        let wanted = |points: &Vec<DVec2>| points.len() as f64 * length / count;
        while wanted(&points) < passed + chord && (points.len() as f64) < count {
            points.push(lerp(from, to, (wanted(&points) - passed) / chord));
        }
        passed += chord;
    }
    if points.is_empty() { wall.to_vec() } else { points }
}

/// Cuts off the long stretches of a wall that face no part of the other wall: side rooms and corridors.
fn without_dead_ends(wall: &[DVec2], other: &[DVec2], mouths: &mut Vec<DVec2>) -> Vec<DVec2> {
    let tree = |wall: &[DVec2]| {
        RTree::bulk_load(
            wall.iter()
                .zip(0..)
                .map(|(&point, index)| GeomWithData::new(<[f64; 2]>::from(point), index))
                .collect(),
        )
    };
    let (own, others): (RTree<GeomWithData<[f64; 2], usize>>, _) = (tree(wall), tree(other));
    let width_at = |point: DVec2| {
        others.nearest_neighbor(point.into()).map_or(0.0, |near| (other[near.data] - point).mag())
    };
    let mut facing: Vec<usize> =
        other.iter().filter_map(|&point| Some(own.nearest_neighbor(point.into())?.data)).collect();
    facing.sort_unstable();
    facing.dedup();
    facing.extend(facing.first().map(|first| first + wall.len()));
    let mut kept = Vec::new();
    for pair in facing.windows(2) {
        let [from, to] = [pair[0], pair[1]].map(|index| wall[index % wall.len()]);
        let (middle, along) = ((from + to) / 2.0, (pair[1] - pair[0]) as f64);
        let width = width_at(from).min(width_at(to));
        // The far wall of a hairpin faces nothing either, but its chord passes the inner wall's tip.
        if along > width && along > DEAD_END_DETOUR * (to - from).mag() && width_at(middle) > 0.6 * width {
            mouths.push(middle);
            kept.push(from);
        } else {
            kept.extend((pair[0]..pair[1]).map(|index| wall[index % wall.len()]));
        }
    }
    kept
}

/// Takes out the steps of the cells, and as much of the longer ripples as [`MOST_SMOOTHING`] allows.
fn smoothed(wall: &[DVec2], radius: f64) -> Vec<DVec2> {
    let count = wall.len();
    let averaged = |points: &[DVec2], reach: usize| -> Vec<DVec2> {
        let window = |index: usize| {
            (0..=2 * reach).map(move |step| points[(index + count * reach + step - reach) % count])
        };
        (0..count)
            .map(|index| window(index).fold(DVec2::zero(), |sum, point| sum + point) / (2 * reach + 1) as f64)
            .collect()
    };
    let reach = (radius / 2.0).clamp(2.0, 50.0) as usize;
    let blurred = |points: &[DVec2]| averaged(&averaged(points, reach), reach);
    let (fine, once) = (averaged(wall, 1), blurred(wall));
    // A second blur shrinks a bend as much again, which tells how much to give back (Tukey's twicing).
    let twice = blurred(&once);
    let moved = |index: usize| {
        let shift = once[index] * 2.0 - twice[index] - fine[index];
        fine[index] + shift * (MOST_SMOOTHING / shift.mag()).min(1.0)
    };
    (0..count).map(moved).collect()
}

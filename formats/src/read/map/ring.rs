//! Finds the circuit in a map: the widest band of free cells that leads from the start round an island.
//!
//! The **core** is where the middle of a disc can go from the start. With the largest disc that still gets
//! round, the core is a ring that does not leak through the gaps that a scanner leaves in walls.

use std::collections::HashSet;

use ultraviolet::DVec2;

use super::grid::{Clearances, Grid};

/// Cells across, up to which blocked groups are ignored, in the order in which this is tried.
const SPECK_SIZES: [usize; 6] = [0, GRAIN, 5, 10, 20, 40];
/// Cells across a speck that is noise wherever it is. A larger one counts only if it stands alone.
const GRAIN: usize = 2;
/// Cells between the dots of a thin wall.
const DOT_SPACING: usize = 3;
/// From one disc to the next.
const SHRINKING: f64 = 0.85;
/// In cells. A smaller disc finds a way through any noise.
const SMALLEST_RADIUS: f64 = 1.0;
/// Radii of the disc across which a hole in the core is the infield, and not an obstacle.
const INFIELD_RADII: f64 = 6.0;

/// For each step along it, the cell inside the core and the cell outside.
pub type Border = Vec<[usize; 2]>;

pub struct Ring {
    pub map: Clearances,
    /// The core's outer and inner border, both with the core on their left.
    pub borders: [Border; 2],
    /// Of the disc, in cells.
    pub radius: f64,
    /// A place at each other hole in the core, the largest first.
    pub islands: Vec<DVec2>,
    /// The blocked cells on the road that were ignored.
    pub specks: usize,
}

/// An error completes the sentence "the start ...".
pub fn find(mut grid: Grid, start: DVec2) -> Result<Ring, &'static str> {
    let start = grid.cell_at(start).ok_or("is outside the map")?;
    let (mut best, mut cause) = (None::<Ring>, "");
    let mut ignored: Vec<usize> = Vec::new();
    let mut specks = grid.specks(GRAIN, 1);
    // Ignoring more may open a wall that was drawn in dots, so each step must give a better ring.
    for size in SPECK_SIZES {
        let before = ignored.len();
        let of_size = specks.iter().filter(|(own, cells)| *own <= size && grid.blocked[cells[0]]);
        ignored.extend(of_size.flat_map(|(_, cells)| cells));
        ignored[before..].iter().for_each(|&cell| grid.blocked[cell] = false);
        if size == GRAIN {
            specks = grid.specks(SPECK_SIZES[SPECK_SIZES.len() - 1], DOT_SPACING);
        }
        if size > 0 && ignored.len() == before {
            continue;
        }
        match widest(Clearances::new(grid.clone()), start) {
            Ok((ring, core)) => {
                let is_small = size as f64 <= (2.0 * ring.radius).max(4.0);
                if best.as_ref().is_none_or(|best| is_small && ring.is_as_good_as(best)) {
                    best = Some(Ring { specks: ignored.iter().filter(|&&cell| core[cell]).count(), ..ring });
                }
            }
            Err(why) if size <= GRAIN => cause = why,
            Err(_) => {}
        }
    }
    best.ok_or(cause)
}

impl Ring {
    /// Whether it is clearly wider than another, or else the same circuit and no worse.
    fn is_as_good_as(&self, other: &Self) -> bool {
        let infield = |ring: &Self| extent(&ring.map.grid, &ring.borders[1]);
        let is_alike = infield(self) >= 0.9 * infield(other) && self.islands.len() <= other.islands.len();
        self.radius > 1.3 * other.radius || (is_alike && self.radius >= 0.8 * other.radius)
    }
}

/// The diagonal of the box round a border.
fn extent(grid: &Grid, border: &Border) -> f64 {
    let places = || border.iter().map(|&[cell, _]| grid.place(cell));
    let corners = places().reduce(DVec2::max_by_component).zip(places().reduce(DVec2::min_by_component));
    corners.map_or(0.0, |(high, low)| (high - low).mag())
}

/// The ring of the largest disc that gets round, and whether each cell is in its core.
fn widest(map: Clearances, mut start: usize) -> Result<(Ring, Vec<bool>), &'static str> {
    let grid = &map.grid;
    if grid.blocked[start] {
        return Err("is not in free space");
    }
    // Away from the wall, to the middle of the road.
    while let Some(clearer) = grid
        .around(start)
        .max_by(|&a, &b| map.at(a).total_cmp(&map.at(b)))
        .filter(|&other| map.at(other) > map.at(start) + 0.3)
    {
        start = clearer;
    }
    let mut radius = map.at(start);
    while radius > SMALLEST_RADIUS {
        radius = (radius * SHRINKING).max(SMALLEST_RADIUS);
        let (cells, core) = flood(&map, start, radius);
        let mut borders: Vec<(f64, Border)> =
            borders(grid, &cells, &core).into_iter().map(|border| (extent(grid, &border), border)).collect();
        // The outer border is found first, and the sort is stable.
        borders.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut borders = borders.into_iter();
        let (Some((outer_extent, outer)), Some((extent, inner))) = (borders.next(), borders.next()) else {
            continue;
        };
        if 2 * outer.iter().filter(|&&[cell, _]| grid.is_frame(map.nearest(cell))).count() > outer.len() {
            return Err("is outside the walls, or the outer wall has a gap as wide as the road");
        }
        if extent >= (INFIELD_RADII * radius).max(outer_extent / 4.0) {
            let islands = borders.map(|(_, border)| grid.place(border[0][0])).collect();
            return Ok((Ring { map, borders: [outer, inner], radius, islands, specks: 0 }, core));
        }
    }
    Err("is on no road that leads round to it again")
}

/// The cells that a disc can reach, as a list and for each cell.
fn flood(map: &Clearances, start: usize, radius: f64) -> (Vec<usize>, Vec<bool>) {
    let (mut cells, mut core) = (vec![start], vec![false; map.grid.blocked.len()]);
    core[start] = true;
    let mut done = 0;
    while let Some(&cell) = cells.get(done) {
        for other in map.grid.steps().map(|step| cell.wrapping_add(step)) {
            if !core[other] && map.at(other) > radius {
                core[other] = true;
                cells.push(other);
            }
        }
        done += 1;
    }
    (cells, core)
}

/// Each border of the core, with the core on its left. The outer one comes first.
fn borders(grid: &Grid, cells: &[usize], core: &[bool]) -> Vec<Border> {
    let steps = grid.steps();
    let mut starts: Vec<usize> = cells.iter().copied().filter(|&cell| !core[cell - grid.width]).collect();
    starts.sort_unstable();
    let (mut passed, mut borders) = (HashSet::new(), Vec::new());
    for first in starts {
        // Each border has a stretch that runs east along the bottom of a cell.
        let (mut cell, mut heading, mut border) = (first, 0, Vec::new());
        while heading != 0 || passed.insert(cell) {
            border.push([cell, cell.wrapping_add(steps[(heading + 3) % 4])]);
            let ahead = cell.wrapping_add(steps[heading]);
            let round_corner = ahead.wrapping_add(steps[(heading + 3) % 4]);
            (cell, heading) = match (core[ahead], core[round_corner]) {
                (false, _) => (cell, (heading + 1) % 4),
                (true, false) => (ahead, heading),
                (true, true) => (round_corner, (heading + 3) % 4),
            };
        }
        borders.extend(Some(border).filter(|border| !border.is_empty()));
    }
    borders
}

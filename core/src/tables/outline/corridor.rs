//! A region round each cell that has no wall in it, as one cache line. A box that lies inside needs no exact test.
//!
//! The region lies between the planes of the cell's two edges, and narrows in both directions from the cell's
//! middle, by enough to clear the bends nearby. Only the route's own edges bound it: whatever lies between them
//! is road, where no other route can have a wall.

use ultraviolet::DVec3;

use super::cover::inward_plane;
use super::edge::Edge;
use crate::simd::{AlignedLine, Ring, V3};
use crate::support::math::unit_or_zero;
use crate::tables::{GateTable, Route, RouteCells};

/// Metres above and below the road within which a corridor allows for walls that lean.
pub const CORRIDOR_HEIGHT: f32 = 2.0;
/// A corridor reaches half a road width past its cell, or on a narrow road these metres, which hold a car.
const CAR_REACH: f64 = 4.0;
/// Where gates are denser than this many within reach, the corridor is shorter.
const MOST_GATES: usize = 256;
/// Metres that cover the rounding of the kernel.
const MARGIN: f64 = 2e-4;

/// The corridor of one cell per lane.
#[derive(Clone, Copy)]
pub struct Corridor<F> {
    /// The middle of the cell, from the [`Corridors::origin`].
    pub middle: V3<F>,
    /// The unit direction of the road.
    pub along: V3<F>,
    /// For the left and the right edge, the unit normal that points off the road.
    pub outward: [V3<F>; 2],
    /// For each edge, its metres from the middle along that normal.
    pub room: [F; 2],
    /// Metres of room that are lost per metre from the middle.
    pub narrowing: F,
    /// Metres from the middle, along the road, at which the corridor ends.
    pub reach: F,
}

impl<F: Ring> Corridor<F> {
    /// Names the words of a line.
    #[inline(always)]
    pub fn from_words(words: [F; 16]) -> Self {
        let triple = |first: usize| V3::new(words[first], words[first + 1], words[first + 2]);
        Self {
            middle: triple(0),
            along: triple(3),
            outward: [triple(6), triple(9)],
            room: [words[12], words[13]],
            narrowing: words[14],
            reach: words[15],
        }
    }
}

/// The corridors of a track.
#[derive(Debug)]
pub struct Corridors {
    /// A point of the track, so that f32 serves anywhere in the world.
    pub origin: DVec3,
    /// The words of a [`Corridor`], by cell.
    pub lines: Vec<AlignedLine>,
}

impl Corridors {
    /// For all routes.
    pub fn new(table: &GateTable, routes: &[Route], closed: bool) -> Self {
        let (origin, mut lines) = (table.left[0], vec![AlignedLine::default(); table.gates()]);
        for (number, route) in routes.iter().enumerate() {
            for cell in route.cells() {
                lines[cell] = measure(table, route, closed && number == 0, cell, origin);
            }
        }
        Self { origin, lines }
    }
}

fn measure(table: &GateTable, route: &Route, closed: bool, cell: usize, origin: DVec3) -> AlignedLine {
    let [start, end] = [table.gate(cell), table.gate(cell + 1)];
    let (middle, chord) = ((start.middle() + end.middle()) * 0.5, end.middle() - start.middle());
    let (along, width) = (unit_or_zero(chord), start.across().mag());
    let planes = [Edge::Left, Edge::Right].map(|edge| inward_plane(table, cell, edge));
    let room = planes.map(|(point, inward)| (middle - point).dot(inward));
    let (mut reach, mut narrowing) = (chord.mag() / 2.0 + (width / 2.0).max(width.min(CAR_REACH)), 0.0_f64);

    let (first, count) = (route.cells().start, route.cells().len());
    // A wall in the cell leans from its plane by half the twist, and the box is measured along the road's own up vector.
    let twist = (end.up - start.up).mag() * f64::from(CORRIDOR_HEIGHT);
    for (edge, (point, inward)) in [&table.left, &table.right].into_iter().zip(planes) {
        for direction in [-1.0, 1.0] {
            let gate_at = |step: usize| match (direction > 0.0, closed) {
                (true, true) => Some(first + (cell - first + 1 + step) % count),
                (false, true) => Some(first + (cell - first + count - step % count) % count),
                (true, false) => Some(cell + 1 + step).filter(|&gate| gate <= first + count),
                (false, false) => cell.checked_sub(step).filter(|&gate| gate >= first),
            };
            let mut reached = 0.0;
            for gate in (0..MOST_GATES).map_while(gate_at) {
                let distance = (edge[gate] - middle).dot(along) * direction;
                if distance <= reached {
                    break;
                }
                let lean = table.up[gate].dot(inward).abs() * f64::from(CORRIDOR_HEIGHT);
                narrowing = narrowing.max(((edge[gate] - point).dot(inward) + lean - twist) / distance);
                reached = distance;
                if reached >= reach {
                    break;
                }
            }
            reach = reach.min(reached);
        }
    }
    let margin = MARGIN + twist + 4.0 * f64::from(f32::EPSILON) * ((middle - origin).mag() + width + reach);
    let vectors = [middle - origin, along, -planes[0].1, -planes[1].1].map(<[f64; 3]>::from);
    let numbers = [room[0] - margin, room[1] - margin, narrowing, reach - margin];
    let mut words = vectors.as_flattened().iter().chain(&numbers);
    AlignedLine(std::array::from_fn(|_| words.next().map_or(0.0, |&word| word as f32)))
}

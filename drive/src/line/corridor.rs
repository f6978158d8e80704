//! The gates that a line passes through, and the room that it has on each.

use trackspace_core::Track;
use trackspace_core::internal::{
    Model, RouteCells, Section, TrackModel, lerp, nearest_fraction, unit, unit_or_zero,
};
use ultraviolet::DVec3;

use super::error::LineError;
use super::profile::{Path, Station};
use crate::surface::SUSPENSION_METRES;

/// Longer segments get more gates, this many road widths apart, so that the line can bend inside them.
const LONGEST_WIDTHS: f64 = 0.8;
/// They are never closer than a route's length over this count.
const MOST_GATES: f64 = 4e6;
/// On a road that is narrower than these metres, the count is lower. So many gates would take hours to solve for, and
/// the line has no room to gain by them.
const NARROW_ROAD: f64 = 0.25;
const MOST_NARROW_GATES: f64 = 1e4;
/// How much a slanted edge may enlarge the margin along a gate.
const MOST_SLANT: f64 = 2.0;
/// The share of the road's width that a squeezed margin takes on each side.
const MOST_MARGIN_WIDTHS: f64 = 0.35;
/// Metres of room that the solvers need.
pub const LEAST_ROOM: f64 = 1e-6;

/// A cross-section, with the range of metres from its left edge that keeps the margin.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub left: DVec3,
    /// The unit vector to the right.
    pub across: DVec3,
    pub up: DVec3,
    pub range: [f64; 2],
    pub width: f64,
    /// Metres from the left edge to the centre point.
    pub centre: f64,
    pub s: f64,
    pub route: usize,
    /// The road after it is a gap.
    pub gap: bool,
}

impl Gate {
    pub fn new(model: &Model, route: usize, s: f64) -> Self {
        let spot = model.spot(route, s);
        let section: Section = model.table.extended_section(spot.cell, spot.t);
        let width = section.across().mag();
        Self {
            left: section.left,
            across: unit_or_zero(section.across()),
            up: unit_or_zero(section.up),
            range: [0.0, width],
            width,
            centre: section.share * width,
            s: model.wrap(s),
            route,
            gap: model.table.gap[spot.cell],
        }
    }

    #[inline]
    pub fn point(&self, metres: f64) -> DVec3 {
        self.left + self.across * metres
    }

    #[inline]
    pub fn clamp(&self, metres: f64) -> f64 {
        metres.max(self.range[0]).min(self.range[1])
    }

    pub fn station(&self, metres: f64) -> Station {
        Station { position: self.point(metres), up: self.up, gap: self.gap }
    }
}

/// One lap, or one run from end to end, that takes a given route.
#[derive(Clone, Debug)]
pub struct Corridor {
    pub gates: Vec<Gate>,
    pub closed: bool,
    /// See [`SUSPENSION_METRES`].
    pub suspension: f64,
}

impl Corridor {
    pub fn new(track: &Track, route: usize, margin: f64) -> Result<Self, LineError> {
        Self::with_margin(track, route, margin, f64::INFINITY)
    }

    /// With a smaller margin where the road is too narrow for this one.
    pub fn squeezed(track: &Track, route: usize, margin: f64) -> Result<Self, LineError> {
        Self::with_margin(track, route, margin, MOST_MARGIN_WIDTHS)
    }

    fn with_margin(track: &Track, route: usize, margin: f64, most_widths: f64) -> Result<Self, LineError> {
        let model = track.model();
        if route >= model.routes.len() {
            return Err(LineError::new(format!(
                "there is no route {route}; the track's are 0 to {}",
                model.routes.len() - 1
            )));
        }
        if !(0.0..=f64::MAX).contains(&margin) {
            return Err(LineError::new(format!("the margin must be zero or more, not {margin}")));
        }
        let mut gates = gates_of(model, route, None);
        let [mut first, mut last] = [route; 2];
        // Near a junction the other road's gates would cross the branch's.
        let clearance = |gate: Option<&Gate>| gate.map_or(0.0, |gate| gate.width / 2.0);
        let mut main_range = [0.0, model.length];
        while let Some(fork) = model.routes[first].fork() {
            let end = model.unwrap_on(&model.routes[fork.route], fork.s) - clearance(gates.first());
            (first, main_range[1]) = (fork.route, end);
            if first > 0 || !model.closed {
                gates.splice(0..0, gates_of(model, first, Some([f64::MIN, end])));
            }
        }
        while let Some(join) = model.routes[last].join() {
            let start = model.unwrap_on(&model.routes[join.route], join.s) + clearance(gates.last());
            (last, main_range[0]) = (join.route, start);
            if last > 0 || !model.closed {
                gates.extend(gates_of(model, last, Some([start, f64::MAX])));
            }
        }
        if route > 0 && model.closed {
            let [start, end] = main_range;
            gates.extend(gates_of(model, 0, Some([start, if start < end { end } else { f64::MAX }])));
            gates.extend(gates_of(model, 0, Some([f64::MIN, end])).into_iter().filter(|_| start >= end));
            let start_line = (0..gates.len()).min_by(|&a, &b| gates[a].s.total_cmp(&gates[b].s));
            gates.rotate_left(start_line.unwrap_or(0));
        }
        let is_needed = |&index: &usize| !splits_a_chord(&gates, index, model.closed);
        let gates = (0..gates.len()).filter(is_needed).map(|index| gates[index]).collect();
        let mut corridor = Self { gates, closed: model.closed, suspension: SUSPENSION_METRES };
        corridor.keep_margin(margin, most_widths)?;
        Ok(corridor)
    }

    /// Measures the margin square to the edges on both sides of each gate, so that it holds between gates too.
    fn keep_margin(&mut self, margin: f64, most_widths: f64) -> Result<(), LineError> {
        let count = self.gates.len();
        for index in 0..count {
            let gate = self.gates[index];
            let margin = margin.min(most_widths * gate.width);
            if gate.width < 2.0 * margin - LEAST_ROOM {
                let cause = format!(
                    "the road is {:.2} m wide, too narrow for a margin of {margin} m on each side",
                    gate.width
                );
                return Err(LineError::at(gate.s, cause));
            }
            let inside = |&other: &usize| {
                (self.closed || other.abs_diff(index) == 1) && self.gates[other].route == gate.route
            };
            let along_gate = |side: f64| {
                let edge = |gate: &Gate| gate.point(side * gate.width);
                let neighbours =
                    [(index + count - 1) % count, (index + 1) % count].into_iter().filter(inside);
                let squareness = neighbours
                    .filter_map(|other| unit(edge(&self.gates[other]) - edge(&gate)))
                    .map(|chord| chord.cross(gate.across).mag());
                margin / squareness.fold(1.0, f64::min).max(1.0 / MOST_SLANT)
            };
            let (low, high) = (along_gate(0.0), gate.width - along_gate(1.0));
            let middle = ((low + high) / 2.0).min(gate.width - margin).max(margin);
            self.gates[index].range = if high - low < LEAST_ROOM {
                [middle - LEAST_ROOM / 2.0, middle + LEAST_ROOM / 2.0]
            } else {
                [low, high]
            };
        }
        Ok(())
    }

    pub fn centreline(&self) -> Vec<f64> {
        self.gates.iter().map(|gate| gate.clamp(gate.centre)).collect()
    }

    pub fn path(&self, line: &[f64]) -> Path {
        Path::new(&self.stations(line), self.closed, self.suspension)
    }

    pub fn stations(&self, line: &[f64]) -> Vec<Station> {
        self.gates.iter().zip(line).map(|(gate, &metres)| gate.station(metres)).collect()
    }
}

/// Whether a gate lies on the straight road between its neighbours in a bend, as a moved start line does.
/// It would squeeze their turns into shorter chords, and so make the bend seem tighter than it is.
fn splits_a_chord(gates: &[Gate], index: usize, closed: bool) -> bool {
    let count = gates.len();
    if count < 8 || !(closed || (2..count - 2).contains(&index)) {
        return false;
    }
    let five = [0, 1, 2, 3, 4].map(|step| &gates[(index + count + step - 2) % count]);
    let edges = |gate: &Gate| [gate.left, gate.point(gate.width)];
    let is_between = |middle: usize| {
        let [from, here, to] = [middle - 1, middle, middle + 1].map(|at| edges(five[at]));
        (0..2).all(|side| {
            (lerp(from[side], to[side], nearest_fraction(from[side], to[side], here[side])) - here[side])
                .mag()
                < 1e-8
        })
    };
    five[1].gap == five[2].gap
        && is_between(2)
        && !is_between(1)
        && !is_between(3)
        && (five[3].left - five[1].left).mag() < five[2].width
}

/// The gates of a route, or those within a range of its `s`.
fn gates_of(model: &Model, route: usize, within: Option<[f64; 2]>) -> Vec<Gate> {
    let (table, length) = (&model.table, model.routes[route].length());
    let mut stations = Vec::new();
    for cell in model.routes[route].cells() {
        let (from, to) = (table.gate(cell), table.gate(cell + 1));
        let width = from.across().mag();
        let most_gates = if width < NARROW_ROAD { MOST_NARROW_GATES } else { MOST_GATES };
        let longest = (LONGEST_WIDTHS * width).max(length / most_gates);
        let pieces = ((to.centre() - from.centre()).mag() / longest).ceil().max(1.0);
        stations.extend(
            (0..pieces as usize).map(|piece| lerp(table.s[cell], table.s[cell + 1], piece as f64 / pieces)),
        );
    }
    stations.extend((route > 0 || !model.closed).then(|| model.routes[route].s_range()[1]));
    let wanted = |s: &f64| within.is_none_or(|[from, to]| (from..=to).contains(s));
    stations.into_iter().filter(wanted).map(|s| Gate::new(model, route, s)).collect()
}

//! Branches, and how they are tied to the routes that they leave and rejoin.

use ultraviolet::DVec3;

use super::assemble::check_enough;
use super::node::{Input, Node};
use super::report::Report;
use super::road::Road;
use crate::description::AxesConversion;
use crate::support::math::{lerp, nearest_fraction, unit_or_zero};
use crate::tables::Section;
use crate::tables::junction;
use crate::{Axes, CentrePoint, Gate, Junction, TrackError, WarningKind};

/// An end may lie beside the other road, and above or below it, by these shares of its own width without
/// a connecting segment.
const LOOSE_SIDEWAYS: f64 = 0.005;
const LOOSE_UPWARD: f64 = 0.05;

/// Where one end of a branch belongs.
#[derive(Clone, Copy, Debug)]
enum Anchor {
    Nearest,
    At(Junction),
    /// At this share of a branch's length, whatever `s` that comes to have.
    Along(usize, f64),
    /// On this route, near where it passes this world point.
    Near(usize, [f64; 3]),
}

/// A pit lane or an alternative route, in driving order from its fork to its join.
///
/// By default each end belongs to the nearest place on the main road or an earlier branch. An end that
/// misses that road gets a connecting segment, with a warning. While the branch's centreline is still on the road
/// that it leaves, it has that road's `s`. Where the two part, `s` begins to run linearly to the join.
#[derive(Clone, Debug)]
#[must_use]
pub struct Branch {
    input: Input,
    anchors: [Anchor; 2],
    /// Whether `s` keeps pace with the other road until the two part.
    keeps_pace: bool,
}

/// Ties a branch's fork and join each to a route near a rough world point, for formats that say no more.
pub fn branch_near(branch: Branch, ends: [(usize, [f64; 3]); 2]) -> Branch {
    Branch { anchors: ends.map(|(route, point)| Anchor::Near(route, point)), ..branch }
}

impl Branch {
    /// A branch through gates.
    pub fn from_gates(gates: impl IntoIterator<Item = Gate>) -> Self {
        Self {
            input: Input::Gates(gates.into_iter().collect()),
            anchors: [Anchor::Nearest; 2],
            keeps_pace: true,
        }
    }

    /// A branch along a centreline.
    pub fn from_centreline(points: impl IntoIterator<Item = CentrePoint>) -> Self {
        Self {
            input: Input::Centreline(points.into_iter().collect()),
            anchors: [Anchor::Nearest; 2],
            keeps_pace: true,
        }
    }

    /// Says where it leaves the main road (route 0) or an earlier branch. `s` then runs linearly from the very
    /// first gate, so if the branch begins inside that road, a car's `s` jumps a little as it changes over.
    pub fn fork(mut self, route: usize, s: f64) -> Self {
        (self.anchors[0], self.keeps_pace) = (Anchor::At(junction(route, s)), false);
        self
    }

    /// Says where it meets the main road (route 0) or an earlier branch.
    pub fn join(mut self, route: usize, s: f64) -> Self {
        self.anchors[1] = Anchor::At(junction(route, s));
        self
    }

    pub(crate) fn keeping_pace(self, keeps_pace: bool) -> Self {
        Self { keeps_pace, ..self }
    }

    /// Ties each end that is given by an `s` on a branch to the share of that branch's length that `share_at` gives.
    pub(super) fn tied_by_shares(self, share_at: impl Fn(Junction) -> Option<f64>) -> Self {
        let tie = |anchor: Anchor| match anchor {
            Anchor::At(end) if end.route > 0 => {
                share_at(end).map_or(anchor, |share| Anchor::Along(end.route, share))
            }
            other => other,
        };
        Self { anchors: self.anchors.map(tie), ..self }
    }

    pub(super) fn len(&self) -> usize {
        self.input.len()
    }

    pub(super) fn attach(self, roads: &[Road], axes: Axes, report: &mut Report) -> Result<Road, TrackError> {
        let circuit = roads[0].closed.then(|| roads[0].end_s());
        let mut nodes = self.input.into_nodes(axes)?;
        check_enough(nodes.len(), false)?;
        let mut junctions = [junction(0, 0.0); 2];
        for (end, name, away) in [(0, "fork", -1.0), (1, "join", 1.0)] {
            let tip = nodes[end * (nodes.len() - 1)];
            let refused =
                || TrackError::new(format!("its {name} is not on the main road or an earlier branch"));
            let mut junction = locate(self.anchors[end], &tip, roads, axes, circuit).ok_or_else(refused)?;
            let road = roads.get(junction.route).ok_or_else(refused)?;
            let mut section = road.section_at(junction.s, circuit).ok_or_else(refused)?;
            let miss = tip.centre - nearest_across(&section, tip.centre);
            let (sideways, miss) = (miss.dot(unit_or_zero(section.across())).abs(), miss.mag());
            if sideways > LOOSE_SIDEWAYS * tip.width() || miss > LOOSE_UPWARD * tip.width() {
                // A connection that leaves the road at a slant, not square, can be driven.
                let slanted = wrapped(junction.s + away * miss.max(tip.width() / 2.0), circuit);
                let free = !matches!(self.anchors[end], Anchor::At(_) | Anchor::Along(..));
                if let Some(further) = road.section_at(slanted, circuit).filter(|_| free) {
                    (junction.s, section) = (slanted, further);
                }
                nodes.insert(end * nodes.len(), connector(&section, &tip));
                report.note(WarningKind::LooseBranch, tip.source);
            }
            junctions[end] = junction;
        }
        let leaving = roads.get(junctions[0].route).filter(|_| self.keeps_pace);
        Ok(Road::repaired(nodes, false, report)?.between(junctions, leaving, circuit))
    }
}

fn wrapped(s: f64, circuit: Option<f64>) -> f64 {
    circuit.map_or(s, |length| s.rem_euclid(length) % length)
}

fn nearest_across(section: &Section, point: DVec3) -> DVec3 {
    lerp(section.left, section.right, nearest_fraction(section.left, section.right, point))
}

/// A node as wide as the branch's tip, just inside the other road on the tip's side.
fn connector(section: &Section, tip: &Node) -> Node {
    let inset = (tip.width() / section.across().mag() / 2.0).min(0.5);
    let share = nearest_fraction(section.left, section.right, tip.centre).clamp(inset, 1.0 - inset);
    Node { up: Some(unit_or_zero(section.up)), ..tip.moved_to(lerp(section.left, section.right, share)) }
}

fn locate(anchor: Anchor, tip: &Node, roads: &[Road], axes: Axes, circuit: Option<f64>) -> Option<Junction> {
    let (route, s) = match anchor {
        Anchor::At(Junction { route, s }) => (route, s),
        Anchor::Along(route, share) => {
            let scale = roads.get(route)?.scale();
            (route, scale.s_at(share * scale.length))
        }
        Anchor::Nearest => {
            let found = roads
                .iter()
                .enumerate()
                .filter_map(|(route, road)| Some((route, nearest(road, tip.centre, |_| true)?)));
            // Where roads overlap, the earliest is meant.
            let (route, (s, _)) =
                found.reduce(|best, other| if other.1.1 < best.1.1 - 1e-4 { other } else { best })?;
            (route, s)
        }
        Anchor::Near(route, point) => {
            let (road, point) = (roads.get(route)?, axes.to_internal(point));
            let (rough, _) = nearest(road, point, |_| true)?;
            let reach = 2.0 * (point - tip.centre).mag() + tip.width();
            let apart = |s: f64| {
                circuit.map_or((s - rough).abs(), |length| (s - rough).abs().min(length - (s - rough).abs()))
            };
            let close =
                |[from, to]: [f64; 2]| apart(from).min(apart(to)) <= reach || (from..=to).contains(&rough);
            (route, nearest(road, tip.centre, close)?.0)
        }
    };
    Some(junction(route, wrapped(s, circuit)))
}

/// The `s` of the nearest place on the chosen segments of a road, and the squared distance to it.
fn nearest(road: &Road, point: DVec3, chosen: impl Fn([f64; 2]) -> bool) -> Option<(f64, f64)> {
    let measure = |([from, to], s): ([&Section; 2], [f64; 2])| {
        let (t, distance) = from.nearest(to, point);
        (lerp(s[0], s[1], t), distance)
    };
    road.segments().filter(|&(_, s)| chosen(s)).map(measure).min_by(|a, b| a.1.total_cmp(&b.1))
}

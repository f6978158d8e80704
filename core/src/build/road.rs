//! One route on its way from nodes to finished gates.

use ultraviolet::DVec3;

use super::assemble::{RoutePlan, check_enough};
use super::draft::{self, Draft};
use super::node::{Node, centres};
use super::report::Report;
use super::{closure, fold, sides, span, spline, tidy};
use crate::support::math::{nearest_fraction, unit_or_zero};
use crate::support::polyline::distances;
use crate::tables::{Parting, Scale, Section};
use crate::{Junction, TrackError};

/// A gate this close to the end of a gap serves as that end.
const GAP_SNAP: f64 = 1e-4;
/// Metres of height within which two roads are one surface.
const SAME_SURFACE: f64 = 1.0;

/// Repaired gates with their `s`.
pub struct Road {
    gates: Vec<Draft>,
    /// One per gate; on a circuit, then the length.
    s: Vec<f64>,
    gaps: Vec<bool>,
    pub closed: bool,
    /// The fork and the join of a branch, and how its `s` runs.
    branch: Option<([Junction; 2], Scale)>,
}

impl Road {
    pub fn main(
        mut nodes: Vec<Node>,
        closed: Option<bool>,
        spline: Option<f64>,
        report: &mut Report,
    ) -> Result<Self, TrackError> {
        tidy::drop_repeats(&mut nodes, false, report);
        check_enough(nodes.len(), closed == Some(true))?;
        let closed = closed.unwrap_or_else(|| closure::looks_closed(&centres(&nodes), nodes[0].width()));
        if closed {
            closure::weld(&mut nodes, report);
        }
        if let Some(tolerance) = spline {
            tidy::drop_repeats(&mut nodes, closed, report);
            check_enough(nodes.len(), closed)?;
            nodes = spline::sweep(&nodes, closed, tolerance)?;
        }
        Self::repaired(nodes, closed, report)
    }

    pub fn repaired(mut nodes: Vec<Node>, closed: bool, report: &mut Report) -> Result<Self, TrackError> {
        tidy::tidy(&mut nodes, closed, report)?;
        let mut gates = draft::from_nodes(&nodes, closed)?;
        drop(nodes);
        sides::unswap(&mut gates, report);
        fold::unfold(&mut gates, closed, report)?;
        let centres: Vec<DVec3> = gates.iter().map(|gate| gate.section.centre()).collect();
        Ok(Self {
            s: distances(&centres, closed),
            gaps: vec![false; gates.len()],
            gates,
            closed,
            branch: None,
        })
    }

    /// Makes this a branch, with `s` running from the fork to the join. Given the road that it leaves, `s`
    /// first keeps pace with that.
    pub fn between(mut self, ends: [Junction; 2], leaving: Option<&Self>, circuit: Option<f64>) -> Self {
        let parting = leaving.and_then(|other| self.parting_from(other, ends[0].s, circuit));
        self.run_between(ends, span::scale(ends, self.end_s(), parting, circuit));
        self
    }

    /// Gives a branch its `s`, or a new one.
    pub fn run_between(&mut self, ends: [Junction; 2], scale: Scale) {
        let centres: Vec<DVec3> = self.gates.iter().map(|gate| gate.section.centre()).collect();
        self.s = distances(&centres, false);
        // `s` is linear within a segment, so the parting must be a gate.
        scale.parting.and_then(|parting| self.gate_at(parting.metres, None));
        self.s.iter_mut().for_each(|s| *s = scale.s_at(*s));
        self.branch = Some((ends, scale));
    }

    pub fn junctions(&self) -> Option<[Junction; 2]> {
        self.branch.map(|(ends, _)| ends)
    }

    pub fn scale(&self) -> Scale {
        let length = self.end_s();
        self.branch.map_or(Scale { range: [0.0, length], length, parting: None }, |(_, scale)| scale)
    }

    /// `s` may lie one lap before the route's range.
    pub fn metres_at(&self, s: f64, circuit: Option<f64>) -> f64 {
        self.scale().metres_at(circuit.filter(|_| s < self.s[0] - GAP_SNAP).map_or(s, |lap| s + lap))
    }

    /// Where the centreline first leaves the other road, to within a step.
    fn parting_from(&self, other: &Self, fork_s: f64, circuit: Option<f64>) -> Option<Parting> {
        let (mut index, t) = other.segment_at(fork_s, circuit)?;
        let segments = other.s.len() - 1;
        let span = |index: usize| other.s[index % segments + 1] - other.s[index % segments];
        let limit = if other.closed { index + segments } else { segments };
        // The other road's `s` at the start of the segment, less that of the fork.
        let mut gained = -t * span(index);
        let step = (self.gates[0].section.across().mag() / 100.0).max(self.end_s() / 1e5);
        for metres in (1..).map(|steps| f64::from(steps) * step) {
            let centre = self.section_at(metres, None)?.centre();
            let ahead = |index: usize, t: f64| {
                let section = other.blend(index % segments, t);
                (centre - section.left).dot(section.normal())
            };
            while index + 1 < limit && ahead(index, 1.0) >= 0.0 {
                (gained, index) = (gained + span(index), index + 1);
            }
            let t = (ahead(index, 0.0) / (ahead(index, 0.0) - ahead(index, 1.0))).clamp(0.0, 1.0);
            let beside = other.blend(index % segments, t);
            let share = nearest_fraction(beside.left, beside.right, centre);
            if share <= 0.0 || share >= 1.0 || (centre - beside.left).dot(beside.up).abs() > SAME_SURFACE {
                return Some(Parting { metres, gained: gained + t * span(index) });
            }
        }
        None
    }

    pub fn end_s(&self) -> f64 {
        self.s[self.s.len() - 1]
    }

    /// The two gates and the range of `s` of each segment.
    pub fn segments(&self) -> impl Iterator<Item = ([&Section; 2], [f64; 2])> {
        self.s.windows(2).enumerate().map(|(index, s)| {
            ([&self.gates[index].section, &self.gates[(index + 1) % self.gates.len()].section], [s[0], s[1]])
        })
    }

    /// The segment that holds `s`, and the fraction of it. `s` may lie one lap before the route's range.
    fn segment_at(&self, s: f64, circuit: Option<f64>) -> Option<(usize, f64)> {
        let s = if s < self.s[0] - GAP_SNAP { s + circuit? } else { s };
        (self.s[0] - GAP_SNAP..=self.end_s() + GAP_SNAP).contains(&s).then(|| {
            let index = self.s.partition_point(|&start| start <= s).clamp(1, self.s.len() - 1) - 1;
            (index, ((s - self.s[index]) / (self.s[index + 1] - self.s[index])).clamp(0.0, 1.0))
        })
    }

    fn blend(&self, index: usize, t: f64) -> Section {
        self.gates[index].section.blend(&self.gates[(index + 1) % self.gates.len()].section, t)
    }

    /// `None` if the route does not reach `s`.
    pub fn section_at(&self, s: f64, circuit: Option<f64>) -> Option<Section> {
        self.segment_at(s, circuit).map(|(index, t)| self.blend(index, t))
    }

    /// The range of `s` that holds what is left of the input from one index to another.
    pub fn range_of(&self, first: usize, last: usize) -> [f64; 2] {
        let at_or_before =
            |source: usize| self.gates.partition_point(|gate| gate.source <= source).saturating_sub(1);
        let after = self.gates.partition_point(|gate| gate.source < last).max(at_or_before(last));
        [self.s[at_or_before(first)], self.s[after.min(self.s.len() - 1)]]
    }

    /// The index of the gate at `s`, which is inserted if there is none.
    fn gate_at(&mut self, s: f64, circuit: Option<f64>) -> Option<usize> {
        let (index, t) = self.segment_at(s, circuit)?;
        let span = self.s[index + 1] - self.s[index];
        if t.min(1.0 - t) * span <= GAP_SNAP {
            return Some(index + usize::from(t > 0.5));
        }
        let section = self.blend(index, t);
        let section = Section { up: unit_or_zero(section.up), ..section };
        self.gates.insert(index + 1, Draft { section, ..self.gates[index] });
        self.s.insert(index + 1, self.s[index] + t * span);
        self.gaps.insert(index + 1, self.gaps[index]);
        Some(index + 1)
    }

    pub fn mark_gap(&mut self, [from, to]: [f64; 2], circuit: Option<f64>) -> Result<(), TrackError> {
        let refused =
            || TrackError::new(format!("the gap from s = {from} to {to} does not lie along its route"));
        self.gate_at(to, circuit).ok_or_else(refused)?;
        let first = self.gate_at(from, circuit).ok_or_else(refused)?;
        let mut last = self.gate_at(to, circuit).ok_or_else(refused)?;
        if self.closed && last < first {
            last += self.gates.len();
        }
        if last <= first {
            return Err(refused());
        }
        (first..last).for_each(|index| self.gaps[index % self.gates.len()] = true);
        Ok(())
    }

    pub fn sources(&self) -> Vec<usize> {
        self.gates.iter().map(|gate| gate.source).collect()
    }

    pub fn into_plan(self) -> RoutePlan {
        let (junctions, parting) = (self.junctions(), self.scale().parting);
        let gates = self.gates.into_iter().map(|gate| gate.section).collect();
        RoutePlan { gates, gaps: self.gaps, junctions, parting }
    }
}

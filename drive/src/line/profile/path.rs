//! A path on the road, as the forces see it.

use trackspace_core::internal::{forward, turn_about, unit_or_zero};
use ultraviolet::DVec3;

use crate::vehicle::GRAVITY;

/// A point on the road.
#[derive(Clone, Copy, Debug)]
pub struct Station {
    pub position: DVec3,
    pub up: DVec3,
    /// The road after it is a gap.
    pub gap: bool,
}

/// The path at one station.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Metres to the next station.
    pub chord: f64,
    /// The sine of that chord's slope.
    pub climb: f64,
    /// The curvature in the surface, positive to the left.
    pub bend: f64,
    /// The curvature out of the surface: positive in a dip or a loop, negative on a crest.
    pub dip: f64,
    /// What the tyres must give to hold the car still: forward, to the left, and along the road's up vector.
    pub weight: [f64; 3],
    pub gap: bool,
}

pub struct Path {
    pub nodes: Vec<Node>,
    pub closed: bool,
}

impl Path {
    /// The road's rise and fall is averaged over `suspension` metres.
    pub fn new(stations: &[Station], closed: bool, suspension: f64) -> Self {
        let count = stations.len();
        let chord = |index: usize| match index + 1 == count && !closed {
            true => DVec3::zero(),
            false => stations[(index + 1) % count].position - stations[index].position,
        };
        let node = |(index, station): (usize, &Station)| {
            let (before, after) = (chord((index + count - 1) % count), chord(index));
            let (ahead, reach) = (forward(before, after), (before.mag() + after.mag()) / 2.0);
            let left = unit_or_zero(station.up.cross(ahead));
            let (up, is_inner) = (ahead.cross(left), closed || (1..count - 1).contains(&index));
            let (bend, dip) =
                (turn_about(station.up, before, after), (unit_or_zero(after) - unit_or_zero(before)).dot(up));
            let [bend, dip] = if is_inner && reach > 0.0 { [bend / reach, dip / reach] } else { [0.0; 2] };
            // The kinks at the lips of a jump are not ridden.
            let dip = if station.gap || stations[(index + count - 1) % count].gap { 0.0 } else { dip };
            Node {
                chord: after.mag().max(1e-12),
                climb: unit_or_zero(after).z,
                bend,
                dip,
                weight: [ahead.z, left.z, up.z].map(|share| GRAVITY * share),
                gap: station.gap,
            }
        };
        let mut path = Self { nodes: stations.iter().enumerate().map(node).collect(), closed };
        if !closed && count > 2 {
            for (end, inner) in [(0, 1), (count - 1, count - 2)] {
                (path.nodes[end].bend, path.nodes[end].dip) = (path.nodes[inner].bend, path.nodes[inner].dip);
            }
        }
        let dips = path.smoothed(path.nodes.iter().map(|node| node.dip).collect(), |_| suspension);
        path.nodes.iter_mut().zip(dips).for_each(|(node, dip)| node.dip = dip);
        path
    }

    pub fn chords(&self) -> usize {
        self.nodes.len() - usize::from(!self.closed)
    }

    #[inline]
    pub fn next(&self, index: usize) -> usize {
        if index + 1 == self.nodes.len() { 0 } else { index + 1 }
    }

    /// Each step from a node to its neighbour, with the chord between them; round a circuit twice.
    pub fn steps(&self, backward: bool) -> impl Iterator<Item = (usize, usize, usize)> + use<> {
        let (chords, count) = (self.chords(), self.nodes.len());
        (0..chords * (1 + usize::from(self.closed))).map(move |step| {
            let chord = if backward { chords - 1 - step % chords } else { step % chords };
            let next = (chord + 1) % count;
            if backward { (next, chord, chord) } else { (chord, next, chord) }
        })
    }

    /// The mean of the chords on both sides of a node.
    pub fn reach(&self, index: usize) -> f64 {
        (self.nodes[index].chord + self.nodes[index.checked_sub(1).unwrap_or(self.nodes.len() - 1)].chord)
            / 2.0
    }

    /// Values per node, blurred over about some metres by a decaying average each way.
    pub fn smoothed(&self, mut values: Vec<f64>, metres: impl Fn(usize) -> f64) -> Vec<f64> {
        let count = values.len();
        for backward in [false, true] {
            let index = |step: usize| if backward { count - 1 - step } else { step };
            let share = |index: usize| self.reach(index) / (self.reach(index) + metres(index));
            // On a circuit a first lap brings the average to its value at the line.
            let lead_in = (0..if self.closed { count } else { 0 }).map(index);
            let mut mean =
                lead_in.fold(values[index(0)], |mean, index| mean + share(index) * (values[index] - mean));
            for index in (0..count).map(index) {
                mean += share(index) * (values[index] - mean);
                values[index] = mean;
            }
        }
        values
    }
}

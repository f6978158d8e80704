//! The speeds along a path: a limit at each point, a pass forward under power, and a pass
//! backward under the brakes. Speeds are kept squared, in which steady acceleration is linear.

use super::path::{Node, Path};
use crate::vehicle::Vehicle;

/// Laps after which the speed at the line must have settled; drag makes it fall from one to the next.
const MOST_LAPS: usize = 100;

/// What sets the speed at a node.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Limit,
    Power,
    Brakes,
}

pub struct Profile {
    /// On a flying lap; on an open path, from rest.
    pub squared: Vec<f64>,
    pub time: f64,
    pub(super) causes: Vec<Cause>,
}

impl Profile {
    pub fn new(path: &Path, vehicle: &Vehicle) -> Self {
        Self::with_start(path, vehicle, !path.closed)
    }

    pub fn with_start(path: &Path, vehicle: &Vehicle, standing: bool) -> Self {
        let (nodes, count) = (&path.nodes, path.nodes.len());
        let mut squared: Vec<f64> = nodes.iter().map(|node| node.limits(vehicle).most).collect();
        let mut causes = vec![Cause::Limit; count];
        if standing && !path.closed {
            squared[0] = 0.0;
        }
        for cause in [Cause::Power, Cause::Brakes] {
            for _ in 0..if path.closed { MOST_LAPS } else { 1 } {
                let mut changed = false;
                for step in 0..path.chords() {
                    let chord = if cause == Cause::Power { step } else { path.chords() - 1 - step };
                    let [from, to] = if cause == Cause::Power {
                        [chord, path.next(chord)]
                    } else {
                        [path.next(chord), chord]
                    };
                    let reached =
                        nodes[from].reach(vehicle, squared[from], nodes[chord].chord, cause == Cause::Power);
                    changed = reached < squared[to] * (1.0 - 1e-9);
                    if reached < squared[to] {
                        (squared[to], causes[to]) = (reached, cause);
                    }
                }
                if !changed {
                    break;
                }
            }
        }
        let mut end = squared[path.next(path.chords() - 1)];
        if standing && path.closed {
            squared[0] = 0.0;
            for chord in 0..count {
                let reached = nodes[chord].reach(vehicle, squared[chord], nodes[chord].chord, true);
                let slot = squared.get_mut(chord + 1).unwrap_or(&mut end);
                *slot = slot.min(reached);
            }
        }
        let after = |chord: usize| squared.get(chord + 1).copied().unwrap_or(end);
        let time =
            (0..path.chords()).map(|chord| seconds(nodes[chord].chord, squared[chord], after(chord))).sum();
        Self { squared, time, causes }
    }

    /// The lap time's growth with the size of each node's bend, and with the length of each chord.
    /// A speed's worth is handed back along the chain of causes to the limits that it stems from.
    pub fn sensitivities(&self, path: &Path, vehicle: &Vehicle) -> (Vec<f64>, Vec<f64>) {
        let (nodes, count) = (&path.nodes, path.nodes.len());
        let (mut worth, mut per_bend, mut per_metre) = (vec![0.0; count], vec![0.0; count], vec![0.0; count]);
        for chord in 0..path.chords() {
            let ends = [chord, path.next(chord)].map(|index| (index, self.squared[index].sqrt()));
            let sum = ends[0].1 + ends[1].1;
            per_metre[chord] = 2.0 / sum;
            ends.into_iter()
                .for_each(|(index, speed)| worth[index] += nodes[chord].chord / (sum * sum * speed.max(0.1)));
        }
        // The slopes are taken over a few per cent, and on the feasible side, because at the limit they are infinite.
        let eased = |node: &Node| {
            let ease = 0.03 * node.bend.abs() + 1e-9;
            (Node { bend: node.bend - ease * node.bend.signum(), ..*node }, ease)
        };
        for cause in [Cause::Brakes, Cause::Power] {
            let is_power = cause == Cause::Power;
            for step in (0..if path.closed { 2 } else { 1 }).flat_map(|_| 0..path.chords()) {
                let chord = if is_power { path.chords() - 1 - step } else { step };
                let [from, to] = if is_power { [chord, path.next(chord)] } else { [path.next(chord), chord] };
                if self.causes[to] != cause || worth[to] == 0.0 {
                    continue;
                }
                let (handed, squared, metres) =
                    (std::mem::take(&mut worth[to]), self.squared[from], nodes[chord].chord);
                let reach = |node: &Node, squared: f64| node.reach(vehicle, squared, metres, is_power);
                let (usual, (gentler, ease)) = (reach(&nodes[from], squared), eased(&nodes[from]));
                let passed_on =
                    ((usual - reach(&nodes[from], 0.97 * squared)) / (0.03 * squared + 1e-9)).clamp(0.0, 1.0);
                let by_bend = (reach(&gentler, squared) - usual) / ease;
                per_bend[from] += handed * by_bend.clamp(0.0, squared / (ease / 0.03));
                per_metre[chord] -= handed * (usual - squared) / metres;
                worth[from] += handed * passed_on;
            }
        }
        for index in (0..count).filter(|&index| self.causes[index] == Cause::Limit) {
            let (gentler, ease) = eased(&nodes[index]);
            per_bend[index] += worth[index]
                * ((gentler.limits(vehicle).most - nodes[index].limits(vehicle).most) / ease).max(0.0);
        }
        (per_bend, per_metre)
    }
}

/// The time for some metres at a steady acceleration between two squared speeds.
pub fn seconds(metres: f64, from: f64, to: f64) -> f64 {
    2.0 * metres / (from.sqrt() + to.sqrt())
}

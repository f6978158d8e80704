//! The squared speeds between which a car may be at each node, however it came there.

use super::forces::CRAWL;
use super::path::Path;
use super::speeds::Profile;
use super::trouble::{jump_needs, runs};
use crate::vehicle::Vehicle;

/// The share of the engine that a slow bot can count on, and what it adds to the speed that it needs.
const POWER: f64 = 0.7;
const SPARE: f64 = 1.2;
/// The share of its grip that a car may need just to stand.
const STANDING_GRIP: f64 = 0.6;

impl Profile {
    /// The most from which it can brake for all that lies ahead.
    pub fn ceiling(path: &Path, vehicle: &Vehicle) -> Vec<f64> {
        let mut most: Vec<f64> = path.nodes.iter().map(|node| node.limits(vehicle).most).collect();
        for (from, to, chord) in path.steps(true) {
            most[to] =
                most[to].min(path.nodes[from].reach(vehicle, most[from], path.nodes[chord].chord, false));
        }
        most
    }

    /// The least with which it gets through the loops, walls, climbs and jumps ahead, but not over the ceiling.
    pub fn needs(path: &Path, vehicle: &Vehicle, ceiling: &[f64]) -> Vec<f64> {
        let mut least: Vec<f64> = path.nodes.iter().map(|node| SPARE * node.limits(vehicle).least).collect();
        for (least, node) in least.iter_mut().zip(&path.nodes) {
            // A car could stand on such a bank, but would slide as soon as it had to drive or steer.
            if node.weight[1].abs() > STANDING_GRIP * vehicle.friction(0.0)[1] * node.weight[2] {
                *least = least.max(CRAWL);
            }
        }
        for gap in runs(path, |index| path.nodes[index].gap) {
            least[gap.start] = SPARE * jump_needs(path, &gap);
        }
        least.iter_mut().zip(ceiling).for_each(|(least, &most)| *least = least.min(most));
        for (from, to, _) in path.steps(true) {
            let (node, squared) = (&path.nodes[to], least[from]);
            let power = POWER * vehicle.engine(squared).min(node.traction(vehicle, squared));
            let gain = power - vehicle.drag * squared - node.weight[0];
            least[to] = least[to].max(squared - 2.0 * node.chord * gain).min(ceiling[to]);
        }
        least
    }
}

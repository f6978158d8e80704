//! Refines a line for lap time. Each round weights every gate's bend and every chord's length by what it costs
//! in time on the current line, and minimises that. The quickest line of all is kept.

use super::barrier::{Barrier, minimise};
use super::energy::{Weights, stiffness};
use crate::line::corridor::Corridor;
use crate::line::profile::{Path, Profile};
use crate::vehicle::{GRAVITY, Vehicle};

const ROUNDS: usize = 24;
/// Road widths over which the costs are spread. Sharper weights would put kinks in the line.
const SPREAD_WIDTHS: f64 = 1.0;
/// The least weight of a bend, as a share of the mean.
const LEAST_BEND: f64 = 0.03;

/// The quickest of the given lines, and of those that follow from the first.
pub fn quickest(
    corridor: &Corridor,
    vehicle: &Vehicle,
    given: [Vec<f64>; 3],
    mut progress: impl FnMut(f64),
) -> Vec<f64> {
    let path_of = |line: &[f64]| corridor.path(line);
    let mut line = given[0].clone();
    let timed = given.into_iter().map(|line| (Profile::new(&path_of(&line), vehicle).time, line));
    let mut best =
        timed.reduce(|best, other| if other.0 < best.0 { other } else { best }).unwrap_or_default();
    let mut weights = Weights::plain(&corridor.gates);
    for round in 0..=ROUNDS {
        let path = path_of(&line);
        let profile = Profile::new(&path, vehicle);
        if profile.time < best.0 {
            best = (profile.time, line.clone());
        }
        if round < ROUNDS {
            reweight(&mut weights, corridor, costs(corridor, &path, &profile, vehicle), round);
            minimise(corridor, &weights, &mut line, Barrier::FROM_NEARBY);
            progress((round + 1) as f64 / ROUNDS as f64);
        }
    }
    best.1
}

/// The weights whose energy has about the gradient of the lap time.
fn costs(corridor: &Corridor, path: &Path, profile: &Profile, vehicle: &Vehicle) -> Weights {
    let (per_bend, per_metre) = profile.sensitivities(path, vehicle);
    let spread =
        |values: Vec<f64>| path.smoothed(values, |index| SPREAD_WIDTHS * corridor.gates[index].width);
    // A gentler bend than this does not slow the vehicle at any speed.
    let gentle = 0.2 * vehicle.friction(0.0)[1] * GRAVITY / (vehicle.top_speed * vehicle.top_speed);
    let per_length = |index: usize| per_bend[index] / path.reach(index);
    let bends = spread(path.nodes.iter().map(|node| node.bend.abs().max(gentle)).collect());
    let bend: Vec<f64> = spread((0..bends.len()).map(per_length).collect())
        .iter()
        .zip(&bends)
        .map(|(cost, bend)| cost / (2.0 * bend))
        .collect();
    // The bending term grows with the chord too, at a fixed curvature, so the length's own weight is less by that.
    let length = per_metre
        .iter()
        .zip(bend.iter().zip(&bends))
        .map(|(cost, (weight, bend))| (cost - weight * bend * bend).max(0.0));
    Weights { length: spread(length.collect()), bend }
}

/// Averages over the rounds, which settles the contest between the gates of one corner to be its slowest.
fn reweight(weights: &mut Weights, corridor: &Corridor, new: Weights, round: usize) {
    let mean = (new.bend.iter().sum::<f64>() / new.bend.len() as f64).max(1e-6);
    if round == 0 {
        weights.bend.iter_mut().for_each(|weight| *weight *= mean);
    }
    let share = 1.5 / (round as f64 + 5.0).min(15.0);
    for (index, gate) in corridor.gates.iter().enumerate() {
        weights.bend[index] +=
            share * (new.bend[index].max(LEAST_BEND * mean * stiffness(gate)) - weights.bend[index]);
        weights.length[index] += share * (new.length[index] - weights.length[index]);
    }
}

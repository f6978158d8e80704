//! Minimises a line's energy inside its corridor: Gauss-Newton steps in a primal-dual interior-point method
//! (Nocedal and Wright, Numerical Optimization, chapter 19). Unlike an active set, it needs about as many steps
//! for a million gates as for a thousand.

use trackspace_core::internal::stop_if_asked;

use super::band::Band;
use super::energy::{Quadratic, Weights};
use crate::line::corridor::Corridor;

const MOST_STEPS: usize = 200;
/// The share of the way to an edge, or to zero, that a step may go.
const TO_BOUNDARY: f64 = 0.99;

/// The shares of the energy that the barrier adds, which keeps the line off the edges.
#[derive(Clone, Copy)]
pub struct Barrier {
    first: f64,
    /// It bounds the error.
    last: f64,
}

impl Barrier {
    pub const FROM_AFAR: Self = Self { first: 0.05, last: 1e-7 };
    /// For a line that is near the minimum already, and need not reach it exactly.
    pub const FROM_NEARBY: Self = Self { first: 3e-4, last: 2e-5 };
}

/// Moves a line to the minimum.
pub fn minimise(corridor: &Corridor, weights: &Weights, line: &mut Vec<f64>, barrier: Barrier) {
    let (gates, count) = (&corridor.gates, line.len());
    let rooms = |line: &[f64], index: usize| {
        [line[index] - gates[index].range[0], gates[index].range[1] - line[index]]
    };
    // Shrinking the whole line toward the middle keeps it smooth, where clamping would put kinks in it.
    for (metres, gate) in line.iter_mut().zip(gates) {
        *metres += ((gate.range[0] + gate.range[1]) / 2.0 - *metres) * (0.1 * barrier.first).max(1e-5);
    }
    let (mut model, mut trial_model, mut band) =
        (Quadratic::default(), Quadratic::default(), Band::default());
    model.fit(gates, corridor.closed, weights, line);
    let per_bound = |energy: f64| energy.max(1e-12) / (2 * count) as f64;
    let mut pressure = barrier.first * per_bound(model.energy);
    let mut forces: Vec<[f64; 2]> =
        (0..count).map(|index| rooms(line, index).map(|room| pressure / room)).collect();
    let (mut step, mut stiffness, mut trial) = (vec![0.0; count], vec![0.0; count], line.clone());

    for _ in 0..MOST_STEPS {
        stop_if_asked();
        let downhill = |index: usize| {
            let [left, right] = rooms(line, index);
            pressure / left - pressure / right - model.gradient[index]
        };
        for index in 0..count {
            let [left, right] = rooms(line, index);
            (step[index], stiffness[index]) =
                (downhill(index), forces[index][0] / left + forces[index][1] / right);
        }
        band.solve(&model.matrix, &stiffness, &mut step);
        let promised: f64 = (0..count).map(|index| step[index] * downhill(index)).sum();
        let to_edge = |index: usize| rooms(line, index)[usize::from(step[index] > 0.0)] / step[index].abs();
        let mut share = (0..count).map(to_edge).fold(1.0 / TO_BOUNDARY, f64::min) * TO_BOUNDARY;

        let improved = (0..12).any(|_| {
            (0..count).for_each(|index| trial[index] = line[index] + share * step[index]);
            trial_model.fit(gates, corridor.closed, weights, &trial);
            let shrinkage = |index: usize| {
                let ([left, right], [new_left, new_right]) = (rooms(line, index), rooms(&trial, index));
                libm::log(left * right / (new_left * new_right))
            };
            let change =
                trial_model.energy - model.energy + pressure * (0..count).map(shrinkage).sum::<f64>();
            let is_enough = change <= -0.1 * share * promised;
            share *= if is_enough { 1.0 } else { 0.4 };
            is_enough
        });
        if improved {
            for (index, forces) in forces.iter_mut().enumerate() {
                let (old, new) = (rooms(line, index), rooms(&trial, index));
                for (side, sign) in [(0, 1.0), (1, -1.0)] {
                    let (wanted, balanced) =
                        ((pressure - forces[side] * sign * step[index]) / old[side], pressure / new[side]);
                    forces[side] = wanted.max(0.1 * forces[side]).max(1e-3 * balanced).min(1e3 * balanced);
                }
            }
            std::mem::swap(line, &mut trial);
            std::mem::swap(&mut model, &mut trial_model);
        }
        // The barrier is lowered whenever the line has about settled against it.
        if !improved || promised <= pressure * count as f64 {
            if pressure <= barrier.last * per_bound(model.energy) {
                return;
            }
            pressure *= 0.25;
        }
    }
}

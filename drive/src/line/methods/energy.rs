//! The bending energy of a line in the road's surface, with its gradient and Gauss-Newton matrix.

use crate::line::corridor::Gate;

/// How much stiffer a line is over a gap, where a car cannot turn.
const FLIGHT_STIFFNESS: f64 = 1e3;

/// What is minimised: the sum of `bend * angle² / mean chord` over the gates and of `length * chord` over
/// the chords after them.
#[derive(Clone, Debug)]
pub struct Weights {
    pub bend: Vec<f64>,
    pub length: Vec<f64>,
}

impl Weights {
    /// The plain bending energy.
    pub fn plain(gates: &[Gate]) -> Self {
        Self { bend: gates.iter().map(stiffness).collect(), length: vec![0.0; gates.len()] }
    }
}

pub fn stiffness(gate: &Gate) -> f64 {
    if gate.gap { FLIGHT_STIFFNESS } else { 1.0 }
}

/// A quadratic model of the energy about a line.
#[derive(Clone, Debug, Default)]
pub struct Quadratic {
    pub energy: f64,
    pub gradient: Vec<f64>,
    /// Each gate's coupling with itself, the next gate and the one after.
    pub matrix: Vec<[f64; 3]>,
}

impl Quadratic {
    pub fn fit(&mut self, gates: &[Gate], closed: bool, weights: &Weights, line: &[f64]) {
        let count = gates.len();
        self.energy = 0.0;
        self.gradient.clear();
        self.gradient.resize(count, 0.0);
        self.matrix.clear();
        self.matrix.resize(count, [0.0; 3]);
        for here in 0..count - usize::from(!closed) {
            let (before, after) =
                (if here == 0 { count - 1 } else { here - 1 }, if here + 1 == count { 0 } else { here + 1 });
            let [first, middle, last] = [&gates[before], &gates[here], &gates[after]];
            let point = middle.point(line[here]);
            let (a, b) = (point - first.point(line[before]), last.point(line[after]) - point);
            let (a_length, b_length) = (a.mag().max(1e-12), b.mag().max(1e-12));
            let (a_unit, b_unit) = (a / a_length, b / b_length);

            let weight = weights.length[here];
            let (start, end) = (b_unit.dot(middle.across), b_unit.dot(last.across));
            self.energy += weight * b_length;
            self.gradient[here] -= weight * start;
            self.gradient[after] += weight * end;
            self.matrix[here][0] += weight * (1.0 - start * start) / b_length;
            self.matrix[after][0] += weight * (1.0 - end * end) / b_length;
            self.matrix[here][1] -= weight * (middle.across.dot(last.across) - start * end) / b_length;
            if here == 0 && !closed {
                continue;
            }

            // The residual is the angle over the root of the mean chord. `by_a` and `by_b` are its gradients.
            let (a_left, b_left) = (middle.up.cross(a), middle.up.cross(b));
            let angle = libm::atan2(a_left.dot(b), a_left.dot(b_left));
            let scale = (2.0 * weights.bend[here] / (a_length + b_length)).sqrt();
            let shrink = angle / (2.0 * (a_length + b_length));
            let by_a = (-a_left / a_left.mag_sq().max(1e-24) - a_unit * shrink) * scale;
            let by_b = (b_left / b_left.mag_sq().max(1e-24) - b_unit * shrink) * scale;
            let (residual, slopes) = (
                angle * scale,
                [-by_a.dot(first.across), (by_a - by_b).dot(middle.across), by_b.dot(last.across)],
            );
            self.energy += residual * residual;
            for (k, index) in [before, here, after].into_iter().enumerate() {
                self.gradient[index] += 2.0 * residual * slopes[k];
                for other in k..3 {
                    self.matrix[index][other - k] += 2.0 * slopes[k] * slopes[other];
                }
            }
        }
    }
}

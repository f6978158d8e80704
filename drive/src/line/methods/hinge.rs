//! A chain of spring-loaded hinges, one per gate, relaxed from coarse to fine.

use trackspace_core::Track;
use trackspace_core::internal::{AxesConversion, stop_if_asked};

use super::energy::{Quadratic, Weights};
use crate::line::corridor::{Corridor, Gate};

/// Road widths between the hinges of the coarsest chain, at most.
const COARSEST_WIDTHS: f64 = 3.0;
const FEWEST_HINGES: usize = 12;
/// Sweeps along the chain in one step, and how far past its own rest each hinge is pushed.
const SWEEPS: usize = 12;
const OVERSHOOT: f64 = 1.6;
/// A chain is at rest once a step frees less than this share of its energy, or after this many steps.
const REST: f64 = 1e-4;
const MOST_STEPS: usize = 60;

/// The [`Method::Hinge`](crate::Method::Hinge) line in the making, for an editor to animate.
///
/// Each hinge pushes itself and its neighbours toward straight, slides only along its gate, and stops at the
/// margin. At first only a few hinges move, and the others follow; when those rest, twice as many take over.
#[derive(Clone, Debug)]
pub struct HingeChain {
    track: Track,
    pub(crate) corridor: Corridor,
    pub(crate) line: Vec<f64>,
    /// One hinge in this many moves; 0 at rest.
    stride: usize,
    steps: usize,
    energy: f64,
}

impl HingeChain {
    pub(crate) fn new(track: &Track, corridor: Corridor) -> Self {
        let gates = &corridor.gates;
        let in_widths = |pair: &[Gate]| {
            (pair[1].point(pair[1].centre) - pair[0].point(pair[0].centre)).mag() / pair[0].width
        };
        let spacing = gates.windows(2).map(in_widths).sum::<f64>() / gates.len() as f64;
        let mut stride = 1;
        while 2.0 * stride as f64 * spacing <= COARSEST_WIDTHS && gates.len() / (2 * stride) >= FEWEST_HINGES
        {
            stride *= 2;
        }
        Self {
            track: track.clone(),
            line: corridor.centreline(),
            corridor,
            stride,
            steps: 0,
            energy: f64::INFINITY,
        }
    }

    /// Lets the springs act for a moment. Gives false once the chain is at rest.
    pub fn step(&mut self) -> bool {
        if self.stride == 0 {
            return false;
        }
        stop_if_asked();
        let (closed, count) = (self.corridor.closed, self.line.len());
        let spans = (count - usize::from(!closed)).div_ceil(self.stride);
        let moving: Vec<usize> = (0..spans + usize::from(!closed))
            .map(|hinge| hinge * (count - usize::from(!closed)) / spans)
            .collect();
        let gates: Vec<Gate> = moving.iter().map(|&index| self.corridor.gates[index]).collect();
        let mut line: Vec<f64> = moving.iter().map(|&index| self.line[index]).collect();
        let mut model = Quadratic::default();
        model.fit(&gates, closed, &Weights::plain(&gates), &line);
        relax(&gates, &mut model, &mut line);
        moving.iter().zip(&line).for_each(|(&index, &metres)| self.line[index] = metres);
        self.follow(&moving);

        let freed = std::mem::replace(&mut self.energy, model.energy) - model.energy;
        self.steps += 1;
        if freed.abs() <= REST * model.energy || self.steps == MOST_STEPS {
            (self.stride, self.steps, self.energy) = (self.stride / 2, 0, f64::INFINITY);
        }
        self.stride > 0
    }

    /// Where the hinges are now, in the track's axes.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = [f64; 3]> + '_ {
        self.corridor
            .gates
            .iter()
            .zip(&self.line)
            .map(|(gate, &metres)| self.track.axes().to_world(gate.point(metres)))
    }

    /// Lays the hinges between the moving ones on the cubics through those.
    fn follow(&mut self, moving: &[usize]) {
        let (gates, closed, count) = (&self.corridor.gates, self.corridor.closed, moving.len() as isize);
        for span in 0..count - isize::from(!closed) {
            let hinge = |offset: isize| {
                moving[if closed {
                    (span + offset).rem_euclid(count)
                } else {
                    (span + offset).clamp(0, count - 1)
                } as usize]
            };
            let [before, from, to, after] =
                [-1, 0, 1, 2].map(|offset| gates[hinge(offset)].point(self.line[hinge(offset)]));
            let (first, end, chord) =
                (hinge(0), if hinge(1) > hinge(0) { hinge(1) } else { gates.len() }, to - from);
            let tangent = |a, b| trackspace_core::internal::forward(a, b) * chord.mag();
            let (start, finish) = (tangent(from - before, chord), tangent(chord, after - to));
            for (index, gate) in gates.iter().enumerate().take(end).skip(first + 1) {
                let t = (index - first) as f64 / (end - first) as f64;
                let point = from
                    + (start + (chord * 3.0 - start * 2.0 - finish + (start + finish - chord * 2.0) * t) * t)
                        * t;
                self.line[index] = gate.clamp((point - gate.left).dot(gate.across));
            }
        }
    }
}

/// Slides each hinge in turn to where its own spring and its neighbours' balance.
fn relax(gates: &[Gate], model: &mut Quadratic, line: &mut [f64]) {
    let count = line.len();
    let wrapped = |index: usize| if index >= count { index - count } else { index };
    for index in (0..SWEEPS).flat_map(|_| 0..count) {
        let own = model.matrix[index];
        if own[0] <= 0.0 {
            continue;
        }
        let moved =
            gates[index].clamp(line[index] - OVERSHOOT * model.gradient[index] / own[0]) - line[index];
        line[index] += moved;
        model.gradient[index] += moved * own[0];
        for step in [1, 2] {
            let before = wrapped(index + count - step);
            model.gradient[wrapped(index + step)] += moved * own[step];
            model.gradient[before] += moved * model.matrix[before][step];
        }
    }
}

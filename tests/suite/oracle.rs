//! A slow, independent reading of the definition of track space. It shares no code with the library: it
//! evaluates the mapping as written, and inverts it by Newton's method in three unknowns.

use trackspace::Gate;
use ultraviolet::{DMat3, DVec3};

use crate::shapes::Point;

pub struct Oracle {
    /// Left, right, unit up and centre.
    gates: Vec<[DVec3; 4]>,
    s: Vec<f64>,
}

#[derive(Debug)]
pub struct Truth {
    pub s: f64,
    pub offset: f64,
    pub height: f64,
    pub left: f64,
    pub right: f64,
}

impl Oracle {
    /// Every gate needs an up vector. A circuit repeats its first gate.
    pub fn new(gates: impl IntoIterator<Item = Gate>) -> Self {
        let vectors = |gate: Gate| {
            let (left, right) = (DVec3::from(gate.left), DVec3::from(gate.right));
            [
                left,
                right,
                DVec3::from(gate.up.unwrap()).normalized(),
                gate.centre.map_or((left + right) / 2.0, DVec3::from),
            ]
        };
        let gates: Vec<[DVec3; 4]> = gates.into_iter().map(vectors).collect();
        let mut s = vec![0.0];
        gates.windows(2).for_each(|pair| s.push(s[s.len() - 1] + (pair[1][3] - pair[0][3]).mag()));
        Self { gates, s }
    }

    pub fn segments(&self) -> usize {
        self.s.len() - 1
    }

    fn blend(&self, segment: usize, t: f64) -> [DVec3; 3] {
        [0, 1, 2].map(|part| self.gates[segment][part] * (1.0 - t) + self.gates[segment + 1][part] * t)
    }

    /// The world position of `[t, v, height]` in a segment.
    pub fn place(&self, segment: usize, [t, v, height]: Point) -> Point {
        let [left, right, up] = self.blend(segment, t);
        (left + (right - left) * ((v + 1.0) / 2.0) + up.normalized() * height).into()
    }

    /// The coordinates of a point that lies in a segment.
    pub fn resolve(&self, segment: usize, point: Point) -> Truth {
        let miss = |guess: DVec3| DVec3::from(self.place(segment, guess.into())) - DVec3::from(point);
        let mut guess = DVec3::new(0.5, 0.0, 0.0);
        for _ in 0..40 {
            let slope = |axis: DVec3| (miss(guess + axis * 1e-3) - miss(guess - axis * 1e-3)) / 2e-3;
            guess -= DMat3::new(slope(DVec3::unit_x()), slope(DVec3::unit_y()), slope(DVec3::unit_z()))
                .inversed()
                * miss(guess);
        }
        assert!(miss(guess).mag() < 1e-7, "the oracle did not converge");
        let (t, across) = (guess.x, (guess.y + 1.0) / 2.0);
        let share = |[left, right, _, centre]: [DVec3; 4]| (centre - left).mag() / (right - left).mag();
        let centre = share(self.gates[segment]) * (1.0 - t) + share(self.gates[segment + 1]) * t;
        let [left, right, _] = self.blend(segment, t);
        let width = (right - left).mag();
        Truth {
            s: self.s[segment] * (1.0 - t) + self.s[segment + 1] * t,
            offset: (across - centre) * width,
            height: guess.z,
            left: across * width,
            right: (1.0 - across) * width,
        }
    }
}

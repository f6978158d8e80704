//! Tables with evenly spaced samples along each route, so that a car finds its sample from its `s` alone.

use trackspace_core::internal::{Lanes, MAX_LANES, Model, RouteCells, Scalar};

/// Metres between samples on a road of ordinary width.
const SPACING: f64 = 2.0;
const SAMPLES_PER_WIDTH: f64 = 6.0;
/// An f32 must count them exactly.
const MOST_SAMPLES: f64 = 4e6;
const FEWEST_SAMPLES: f64 = 64.0;

/// The samples of one range of `s`.
#[derive(Clone, Copy, Debug)]
pub struct Strip {
    /// On a circuit, the `s` opposite the range, from which it is never ambiguous how far a car has come.
    origin: f64,
    /// From there to the first sample.
    lead: f64,
    per_s: f64,
    pub first: usize,
    /// One less than its samples.
    pub spans: usize,
}

impl Strip {
    /// The `s` of a sample, counted from the first; not wrapped.
    pub fn s(&self, sample: f64) -> f64 {
        self.origin + self.lead + sample / self.per_s
    }

    #[inline(always)]
    fn locate<L: Lanes>(&self, lanes: L, s: L::F64, lap: f64) -> (L::I32, L::F32) {
        let gone = s - self.origin;
        let gone = lanes.unless_negative(gone, gone + lap) - self.lead;
        let samples = gone * self.per_s;
        let whole = lanes.truncate(lanes.clamp(lanes.to_single(samples), 0.0, self.spans as f32));
        let fraction = lanes.to_single(samples - lanes.to_double(lanes.to_f32(whole)));
        (whole + self.first as i32, lanes.clamp(fraction, 0.0, 1.0))
    }
}

/// One strip per route.
#[derive(Clone, Debug)]
pub struct Strips {
    pub strips: Vec<Strip>,
    /// The length of a circuit; 0 for an open track.
    lap: f64,
}

impl Strips {
    /// Each range of `s` is at most a lap long.
    pub fn new(model: &Model, ranges: impl Iterator<Item = [f64; 2]>) -> Self {
        let (lap, mut first) = (if model.closed { model.length } else { 0.0 }, 0);
        let strip = |(route, [from, to]): (&trackspace_core::Route, [f64; 2])| {
            let width = route.gates().map(|gate| model.table.gate(gate).across().mag()).sum::<f64>()
                / route.gates().len() as f64;
            let metres = (to - from) * route.metres_per_s().max(1.0);
            let spans =
                (metres / SPACING.min(width / SAMPLES_PER_WIDTH)).ceil().clamp(FEWEST_SAMPLES, MOST_SAMPLES);
            let lead = (lap - (to - from)).max(0.0) / 2.0;
            first += spans as usize + 1;
            Strip {
                origin: model.wrap(from - lead),
                lead,
                per_s: spans / (to - from),
                first: first - spans as usize - 1,
                spans: spans as usize,
            }
        };
        Self { strips: model.routes.iter().zip(ranges).map(strip).collect(), lap }
    }

    /// The number of samples in all.
    pub fn samples(&self) -> usize {
        self.strips.last().map_or(0, |strip| strip.first + strip.spans + 1)
    }

    /// The sample at or before each `s` in its route's strip, and the fraction of the way to the next.
    /// Beyond a strip's ends it is the nearer end.
    #[inline(always)]
    pub fn locate<L: Lanes>(&self, lanes: L, routes: &[u16], s: &[f64]) -> (L::I32, L::F32) {
        let routes = &routes[..L::COUNT];
        if self.strips.len() == 1 || routes.iter().all(|&route| route == routes[0]) {
            return self.strips[usize::from(routes[0])].locate(lanes, lanes.load_f64(s), self.lap);
        }
        let (mut samples, mut fractions) = ([0; MAX_LANES], [0.0; MAX_LANES]);
        for lane in 0..L::COUNT {
            (samples[lane], fractions[lane]) =
                self.strips[usize::from(routes[lane])].locate(Scalar, s[lane], self.lap);
        }
        (lanes.load_i32(&samples), lanes.load(&fractions))
    }

    /// The sample at or before one `s`.
    pub fn sample(&self, route: usize, s: f64) -> usize {
        self.strips[route].locate(Scalar, s, self.lap).0 as usize
    }
}

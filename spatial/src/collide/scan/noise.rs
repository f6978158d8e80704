//! Seeded Gaussian noise on the ranges.

use std::f64::consts::{PI, SQRT_2};
use std::sync::LazyLock;

use trackspace_core::internal::{Random, mix};

const TABLE_BITS: u32 = 12;
const TABLE: usize = 1 << TABLE_BITS;

/// Evenly spaced quantiles of a normal distribution with a variance of a half. The sum of two has a variance of 1,
/// millions of values, and tails to five deviations, at a fraction of the cost of a logarithm and a cosine.
static QUANTILES: LazyLock<[f32; TABLE]> = LazyLock::new(|| {
    let quantile = |index: usize| {
        let wanted = (2 * index + 1) as f64 / TABLE as f64 - 1.0;
        let newton =
            |x: f64, _| x - (libm::erf(x / SQRT_2) - wanted) * (PI / 2.0).sqrt() * libm::exp(x * x / 2.0);
        (0..16).fold(0.0, newton)
    };
    let quantiles: Vec<f64> = (0..TABLE).map(quantile).collect();
    let scale = (0.5 * TABLE as f64 / quantiles.iter().map(|x| x * x).sum::<f64>()).sqrt();
    std::array::from_fn(|index| (quantiles[index] * scale) as f32)
});

/// The noise of a scanner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Noise {
    /// In metres.
    pub deviation: f32,
    pub seed: u64,
    /// The calls since the seed was set.
    pub calls: u64,
}

impl Noise {
    /// Disturbs the beams that met something. The draws depend on the car's race and key, and not on its row.
    pub fn add_to(&self, ranges: &mut [f32], max_range: f32, race: u64, key: u64) {
        let (mut random, quantiles) =
            (Random::new(mix(self.seed) ^ self.calls, mix(race) ^ key), &*QUANTILES);
        for pair in ranges.chunks_mut(2) {
            let word = random.word();
            for (range, bits) in pair.iter_mut().zip([word, word >> 32]) {
                let draw =
                    quantiles[bits as usize % TABLE] + quantiles[(bits >> TABLE_BITS) as usize % TABLE];
                let noisy = (*range + draw * self.deviation).max(0.0).min(max_range);
                *range = if *range < max_range { noisy } else { *range };
            }
        }
    }
}

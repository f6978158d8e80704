//! A fixed piece of work that shows how fast the machine is at the moment. It calls nothing of trackspace.
//! Stored results are compared through it, so any change needs a new [`REFERENCE_VERSION`].

use std::hint::black_box;
use std::time::Instant;

pub const REFERENCE_VERSION: u32 = 2;

/// The table stays in the core's own cache. A larger one made the time depend on what had run before, and on other cores.
const ROWS: usize = 2048;
const STEPS: usize = 10_000;
const REPEATS: usize = 3;

pub struct Reference(Vec<[f64; 8]>);

impl Reference {
    pub fn new() -> Self {
        Self((0..ROWS).map(|row| [1.0 + row as f64; 8]).collect())
    }

    /// Nanoseconds per step, in the best of some repeats. The first finds the table out of the cache.
    pub fn time(&self) -> f64 {
        let repeat = |repeat: usize| {
            let (start, rows) = (Instant::now(), black_box(&self.0));
            for step in 0..STEPS {
                let row = (step * 30_011 + repeat) % (ROWS - 1);
                let [from, to] = [row, row + 1].map(|row| {
                    let [a, b, c, d, e, f, g, h] = rows[row];
                    (a - 0.5) * b + (c - 0.25) * d + (e - 0.125) * f + g * h
                });
                black_box(from / (from + to));
            }
            start.elapsed().as_secs_f64() * 1e9 / STEPS as f64
        };
        (0..REPEATS).map(repeat).fold(f64::INFINITY, f64::min)
    }
}

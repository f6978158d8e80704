//! A fixed piece of work that shows how fast the machine is at the moment. It calls nothing of trackspace.
//! Stored results are compared through it, so it may change only with the version of their format.

use std::hint::black_box;
use std::time::Instant;

/// As large as the gate table of the standard track, and read in as scattered a way.
const ROWS: usize = 50_000;
const STEPS: usize = 10_000;
const REPEATS: usize = 31;

pub struct Reference(Vec<[f64; 8]>);

impl Reference {
    pub fn new() -> Self {
        Self((0..ROWS).map(|row| [1.0 + row as f64; 8]).collect())
    }

    /// Nanoseconds per step, in the best of some repeats. The first few find the table out of the cache.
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

//! The middle of a set of times.

use std::time::Duration;

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

pub fn median_ns_per_car(ticks: &mut [Duration], cars: usize) -> f64 {
    ticks.select_nth_unstable(ticks.len() / 2).1.as_secs_f64() * 1e9 / cars as f64
}

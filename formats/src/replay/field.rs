//! How many cars are on each stretch of the track, and how fast they go. It counts all cars, filmed or not.

use trackspace_core::Track;

/// The samples that a page has at most.
pub const MOST_SAMPLES: usize = 256;
const MOST_STRETCHES: f64 = 512.0;
/// The lengths of a car in a stretch, unless that gives too many.
const STRETCH_LENGTHS: f64 = 5.0;

#[derive(Clone, Debug)]
pub struct Field {
    length: f64,
    pub stretches: usize,
    /// Each has its time, and for each stretch two u16: the cars, and their mean speed in steps of 0.02 m/s.
    pub samples: Vec<(f64, Vec<u8>)>,
}

impl Field {
    pub fn new(track: &Track, car_length: f64) -> Self {
        let stretches = (track.length() / (STRETCH_LENGTHS * car_length)).clamp(8.0, MOST_STRETCHES) as usize;
        Self { length: track.length(), stretches, samples: Vec::new() }
    }

    /// From the `s` and the speed of each car that is racing.
    pub fn add(&mut self, time: f64, cars: impl Iterator<Item = (f64, f64)>) {
        let mut sums = vec![(0.0, 0.0); self.stretches];
        for (s, speed) in cars.filter(|(s, speed)| s.is_finite() && speed.is_finite()) {
            let sum = &mut sums[((s / self.length * self.stretches as f64) as usize).min(self.stretches - 1)];
            *sum = (sum.0 + 1.0, sum.1 + speed);
        }
        let numbers =
            sums.into_iter().flat_map(|(cars, speeds): (f64, f64)| [cars, 50.0 * speeds / cars.max(1.0)]);
        self.samples.push((time, numbers.flat_map(|number| (number.round() as u16).to_le_bytes()).collect()));
    }
}

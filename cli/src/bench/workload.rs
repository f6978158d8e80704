//! The standard workload, which the command, the criterion benchmarks and the tests share.

use trackspace::{Fixes, Generator, Status, Track, TrackError, TrackKind};
use trackspace_core::random::Random;

pub const STANDARD_CARS: usize = 10_000;
pub const STANDARD_LENGTH: f64 = 100_000.0;
/// Seconds per tick.
pub const TICK: f64 = 1.0 / 60.0;
/// Ticks in which a tracker finds its cars and their speeds, and which are not timed as warm ones.
pub const WARM_UP_TICKS: usize = 2;

const SEED: u64 = 1;
/// Positions that are kept ready, over all ticks.
const POSITION_BUDGET: usize = 2_400_000;
/// Metres within which an answer is right.
const TOLERANCE: f64 = 1e-4;

/// One car's motion, in closed form: speed and lane each swing about a mean.
struct Driver {
    start: f64,
    speed: f64,
    /// The swing of the speed, and its angular frequency and phase.
    surge: [f64; 3],
    /// The same for `v`.
    weave: [f64; 3],
    height: f64,
}

impl Driver {
    /// Between 30 and 90 m/s, anywhere on the lap.
    fn new(key: u64, length: f64) -> Self {
        let mut random = Random::new(SEED, key);
        let (start, speed) = (random.between(0.0, length), random.between(38.0, 82.0));
        let mut swing = |size: [f64; 2]| {
            [
                random.between(size[0], size[1]),
                random.between(0.3, 1.2),
                random.between(0.0, std::f64::consts::TAU),
            ]
        };
        Self {
            start,
            speed,
            surge: swing([2.0, 8.0]),
            weave: swing([0.3, 0.9]),
            height: random.between(0.2, 0.8),
        }
    }

    /// `s`, `v` and the height.
    fn coordinates(&self, tick: usize) -> [f64; 3] {
        let time = tick as f64 * TICK;
        let wave = |[size, frequency, phase]: [f64; 3]| size * libm::sin(frequency * time + phase);
        [self.start + self.speed * time + wave(self.surge) / self.surge[1], wave(self.weave), self.height]
    }
}

/// A track, and the positions of a field of cars in shuffled order over some ticks.
pub struct Workload {
    pub track: Track,
    /// The positions of each tick.
    pub ticks: Vec<Vec<[f64; 3]>>,
    drivers: Vec<Driver>,
}

impl Workload {
    /// On the endurance track of this length.
    pub fn standard(cars: usize, length: f64) -> Result<Self, TrackError> {
        let track = Generator::new(TrackKind::Endurance).length(length).seed(SEED).build()?;
        Ok(Self::on(track, cars, (POSITION_BUDGET / cars.max(1)).clamp(12, 240)))
    }

    pub fn on(track: Track, cars: usize, ticks: usize) -> Self {
        let drivers: Vec<Driver> = (0..cars as u64).map(|key| Driver::new(key, track.length())).collect();
        let place = |[s, v, height]: [f64; 3]| track.place(s, v, height);
        let ticks = (0..ticks)
            .map(|tick| drivers.iter().map(|driver| place(driver.coordinates(tick))).collect())
            .collect();
        Self { track, ticks, drivers }
    }

    pub fn cars(&self) -> usize {
        self.drivers.len()
    }

    /// The `s`, `v` and height from which a position was made.
    pub fn truth(&self, tick: usize, car: usize) -> [f64; 3] {
        self.drivers[car].coordinates(tick)
    }

    /// How far an `s` is from the truth, the shorter way round.
    pub fn s_error(&self, tick: usize, car: usize, s: f64) -> f64 {
        self.track.model().shorter_way(s - self.truth(tick, car)[0]).abs()
    }

    /// Checks that every car is on the road, within 0.1 mm of the truth.
    pub fn check(&self, tick: usize, fixes: &Fixes) -> Result<(), String> {
        for (car, fix) in fixes.iter().enumerate() {
            let [s, v, height] = self.truth(tick, car);
            let across = (fix.v - v).abs() * (fix.left + fix.right) / 2.0;
            let errors = [self.s_error(tick, car, fix.s), across, (fix.height - height).abs()];
            if fix.status != Status::On || !errors.iter().all(|&error| error <= TOLERANCE) {
                return Err(format!(
                    "car {car} is at s = {s}, v = {v}, height = {height} on tick {tick}, but got {fix:?}"
                ));
            }
        }
        Ok(())
    }
}

//! Cars on a track whose true coordinates are known. The command and the criterion benchmarks share them.

use trackspace::{Fix, Fixes, Locator, Status, Track, TrackError, Transition};
use trackspace_core::internal::TrackModel;
use ultraviolet::DVec3;

use super::motion::{Driver, Motion, drivers};
use super::stopwatch::Checked;
use super::tracks;

/// Positions that are kept ready, over all ticks.
const POSITION_BUDGET: usize = 1_200_000;
/// Metres within which an answer is right.
const TOLERANCE: f64 = 1e-4;

/// The ticks of a pass: two seconds of racing, or fewer for a large field.
pub fn ticks_for(cars: usize) -> usize {
    (POSITION_BUDGET / cars.max(1)).clamp(12, 120)
}

/// A track, and the positions of a field of cars in shuffled order over some ticks.
pub struct Workload {
    pub track: Track,
    /// The positions of each tick.
    pub ticks: Vec<Vec<[f64; 3]>>,
    /// The road may cross, fork or fold, so that a position can have other coordinates than it was made from.
    pub ambiguous: bool,
    drivers: Vec<Driver>,
}

impl Workload {
    /// Racing on the endurance track of this length.
    pub fn standard(cars: usize, length: f64) -> Result<Self, TrackError> {
        Ok(Self::on(tracks::endurance(length)?, cars, ticks_for(cars)))
    }

    pub fn on(track: Track, cars: usize, ticks: usize) -> Self {
        Self::new(track, Motion::Racing, cars, ticks).expect("only teleports need room")
    }

    /// `None` if the track is too small for the motion.
    pub fn new(track: Track, motion: Motion, cars: usize, ticks: usize) -> Option<Self> {
        let drivers = drivers(&track, motion, cars, ticks)?;
        // Car by car, because one car's gates stay in the cache.
        let mut all: Vec<Vec<[f64; 3]>> = (0..ticks).map(|_| Vec::with_capacity(cars)).collect();
        for driver in &drivers {
            all.iter_mut()
                .enumerate()
                .for_each(|(tick, positions)| positions.push(driver.position(&track, tick)));
        }
        Some(Self { ticks: all, track, ambiguous: false, drivers })
    }

    pub fn cars(&self) -> usize {
        self.drivers.len()
    }

    /// The `s`, `v` and height from which a position was made.
    pub fn truth(&self, tick: usize, car: usize) -> [f64; 3] {
        self.drivers[car].coordinates(&self.track, tick)
    }

    /// How far an `s` is from the truth, the shorter way round.
    pub fn s_error(&self, tick: usize, car: usize, s: f64) -> f64 {
        self.track.model().shorter_way(s - self.truth(tick, car)[0]).abs()
    }

    /// Checks that every car has its true status, is within 0.1 mm of the truth, and has teleported only if it leapt.
    /// On an ambiguous road, any coordinates that lead back to the position are right. A car that is off its own road may
    /// likewise be on another, such as the deck above.
    pub fn check(&self, tick: usize, fixes: &Fixes) -> Checked {
        for (car, (fix, driver)) in fixes.iter().zip(&self.drivers).enumerate() {
            let [s, v, height] = driver.coordinates(&self.track, tick);
            let along = self.track.model().shorter_way(fix.s - s);
            let errors = [along, (fix.v - v) * (fix.left + fix.right) / 2.0, fix.height - height];
            let status = if driver.is_on_road() { Status::On } else { Status::Off };
            let may_differ = || self.ambiguous || status == Status::Off && self.meets_another_road(car);
            let is_true = fix.status == status && errors.iter().all(|error| error.abs() <= TOLERANCE);
            let leapt = fix.transition == Transition::Teleported;
            let is_right = (is_true || may_differ() && leads_to(&self.track, &fix, self.ticks[tick][car]))
                && (leapt == driver.teleports(tick) || self.ambiguous);
            if !is_right {
                let truth = format!("car {car} is at s = {s}, v = {v}, height = {height} on tick {tick}");
                return Err(format!("{truth}, but got {fix:?}").into());
            }
        }
        Ok(())
    }

    /// Whether a car that is off its own road is at some tick on another, or starts nearer to one.
    fn meets_another_road(&self, car: usize) -> bool {
        let mut locator = Locator::new(&self.track);
        let starts_elsewhere = self.s_error(0, car, locator.locate(&[self.ticks[0][car]]).s()[0]) > TOLERANCE;
        starts_elsewhere || self.ticks.iter().any(|positions| !locator.stretches(positions[car]).is_empty())
    }
}

/// From a position to where its coordinates lead.
pub fn round_trip(track: &Track, fix: &Fix, position: [f64; 3]) -> DVec3 {
    let placed = track.section_on(fix.route, fix.s).map(|road| road.at_v(fix.v, fix.height));
    DVec3::from(placed.unwrap_or([f64::NAN; 3])) - DVec3::from(position)
}

/// Whether coordinates lead back to their position, within a millimetre.
pub fn leads_to(track: &Track, fix: &Fix, position: [f64; 3]) -> bool {
    fix.status != Status::Invalid && round_trip(track, fix, position).mag() <= 1e-3
}

//! How the cars of a workload move, in closed form, so that the truth is known on every tick.

use std::f64::consts::TAU;

use trackspace::{Track, TrackingRules};
use trackspace_core::internal::{Random, mix};
use ultraviolet::DVec3;

use super::constants::{SEED, TICK};

/// Metres by which an erratic car is ahead of or behind its steady place, at most: two segments.
const JITTER: f64 = 4.0;
/// Ticks between a car's teleports.
const JUMP_PERIOD: usize = 100;
const JUMP_TRIES: usize = 200;
const TOP_SPEED: f64 = 90.0;
const ABREAST: usize = 4;
/// Metres from one row of the grid to the next, for cars 4.5 m long.
const ROW_PITCH: f64 = 4.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// At 30 to 90 m/s anywhere on the lap, with speed and lane swinging smoothly.
    Racing,
    /// Four abreast and nose to tail, rolling over the start line, and jostling enough to touch.
    Grid,
    /// As `Racing`, but with a random lane and a random lead on every tick.
    Erratic,
    /// As `Racing`, but each car leaps to a distant place on one tick in a hundred.
    Teleporting,
    /// As `Racing`, but one car in so many weaves between 1 and 5 m past an edge.
    OffEdge { one_in: u64 },
    /// As `Racing`, but 6 to 10 m above the road, which is over the height band.
    Airborne,
}

/// One car's motion: speed and lane each swing about a mean.
pub struct Driver {
    key: u64,
    motion: Motion,
    start: f64,
    speed: f64,
    /// The swing of the speed, and its angular frequency and phase.
    surge: [f64; 3],
    lane: f64,
    /// The same for `v`.
    weave: [f64; 3],
    height: f64,
    /// The metres of `s` between the two places that a teleporting car leaps between.
    leap: f64,
    /// Ticks of its first period that have passed before tick 0.
    phase: usize,
}

/// The field in shuffled order. `None` if the track is too small to teleport on.
pub fn drivers(track: &Track, motion: Motion, cars: usize, ticks: usize) -> Option<Vec<Driver>> {
    // On an open track the cars start where they will not reach the end, if it is long enough for that.
    let run = if track.is_closed() { 0.0 } else { TOP_SPEED * TICK * ticks as f64 + JITTER };
    let room = (track.length() - run).max(track.length() / 2.0);
    let mut drivers: Vec<Driver> = (0..cars as u64).map(|key| Driver::new(key, motion, room)).collect();
    if motion == Motion::Grid {
        let front = if track.is_closed() { 0.0 } else { ROW_PITCH * cars.div_ceil(ABREAST) as f64 };
        drivers.iter_mut().enumerate().for_each(|(slot, driver)| driver.line_up(front, slot));
        let random = &mut Random::new(SEED, u64::MAX);
        (1..cars).for_each(|car| drivers.swap(car, random.below(car + 1)));
    }
    if motion == Motion::Teleporting {
        drivers.iter_mut().try_for_each(|driver| driver.choose_leap(track, room, ticks))?;
    }
    Some(drivers)
}

impl Driver {
    fn new(key: u64, motion: Motion, room: f64) -> Self {
        let mut random = Random::new(SEED, key);
        let (start, speed) = (random.between(0.0, room), random.between(38.0, 82.0));
        let mut swing = |least: f64, most: f64| {
            [random.between(least, most), random.between(0.3, 1.2), random.between(0.0, TAU)]
        };
        let (surge, weave) = (swing(2.0, 8.0), swing(0.3, 0.9));
        let (height, phase) = (random.between(0.2, 0.8), random.below(JUMP_PERIOD));
        Self { key, motion, start, speed, surge, lane: 0.0, weave, height, leap: 0.0, phase }
    }

    /// The swings become quick and small: up to 0.4 m along the road and 0.9 m across it.
    fn line_up(&mut self, front: f64, slot: usize) {
        (self.start, self.speed) = (front - ROW_PITCH * (1 + slot / ABREAST) as f64, 20.0);
        self.lane = (2 * (slot % ABREAST) + 1) as f64 / ABREAST as f64 - 1.0;
        let quickened =
            |[_, frequency, phase]: [f64; 3], size: f64| -> [f64; 3] { [size, 5.0 * frequency, phase] };
        self.surge = quickened(self.surge, self.surge[0] / 4.0 * self.surge[1]);
        self.weave = quickened(self.weave, self.weave[0] / 6.0);
    }

    /// Draws places until every leap is long enough to count as a teleport.
    fn choose_leap(&mut self, track: &Track, room: f64, ticks: usize) -> Option<()> {
        let rules = TrackingRules::default();
        let least = rules.teleport_distance + rules.teleport_speed * TICK + 1.0;
        let mut random = Random::new(SEED + 1, self.key);
        (0..JUMP_TRIES).find_map(|_| {
            self.leap = random.between(0.0, room) - self.start;
            let at = |tick: usize| DVec3::from(self.position(track, tick));
            let mut leaps = (0..ticks).filter(|&tick| self.teleports(tick));
            leaps.all(|tick| (at(tick) - at(tick - 1)).mag() > least).then_some(())
        })
    }

    pub fn teleports(&self, tick: usize) -> bool {
        self.motion == Motion::Teleporting && tick > 0 && (tick + self.phase).is_multiple_of(JUMP_PERIOD)
    }

    pub fn is_on_road(&self) -> bool {
        match self.motion {
            Motion::OffEdge { one_in } => !mix(self.key).is_multiple_of(one_in),
            motion => motion != Motion::Airborne,
        }
    }

    /// `s` unwrapped over laps, `v` and the height.
    pub fn coordinates(&self, track: &Track, tick: usize) -> [f64; 3] {
        let time = tick as f64 * TICK;
        let wave = |[size, frequency, phase]: [f64; 3]| size * libm::sin(frequency * time + phase);
        let s = self.start + self.speed * time + wave(self.surge) / self.surge[1];
        if self.motion == Motion::Erratic {
            let mut random = Random::new(SEED + 2 + tick as u64, self.key);
            return [s + random.between(-JITTER, JITTER), random.between(-0.9, 0.9), self.height];
        }
        if self.motion == Motion::Airborne {
            return [s, wave(self.weave), 8.0 + 2.0 * wave(self.surge) / self.surge[0]];
        }
        if !self.is_on_road() {
            let (road, past_edge) = (track.section(s), 3.0 + 2.0 * wave(self.weave) / self.weave[0]);
            let side = if self.phase.is_multiple_of(2) { 1.0 } else { -1.0 };
            return [s, side * (1.0 + 2.0 * past_edge / (road.width_left + road.width_right)), self.height];
        }
        let leaps = (tick + self.phase) / JUMP_PERIOD;
        [s + self.leap * (leaps % 2) as f64, self.lane + wave(self.weave), self.height]
    }

    pub fn position(&self, track: &Track, tick: usize) -> [f64; 3] {
        let [s, v, height] = self.coordinates(track, tick);
        track.place(s, v, height)
    }
}

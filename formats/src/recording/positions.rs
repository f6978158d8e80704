//! Positions that a logger wrote although it did not know where the car was.

use trackspace_core::Track;
use trackspace_core::internal::{AxesConversion, plan};
use trackspace_spatial::{Engine, Locator, Status};
use ultraviolet::DVec3;

use super::repairs::Repair;
use super::sample::Sample;
use super::window::{Row, Window};

/// Below these metres and m/s, repeats come from rounding or from a car that creeps.
const SHORTEST_CATCH_UP: f64 = 0.05;
const SLOWEST_CATCH_UP: f64 = 0.5;
/// A step is a leap if it is longer than these metres plus this speed's.
const LEAP_METRES: f64 = 20.0;
const LEAP_SPEED: f64 = 150.0;
/// Seconds within which no car goes somewhere and comes straight back.
const SPIKE_SECONDS: f64 = 2.5;

/// What is known of a log as a whole.
pub struct Surroundings {
    track: Track,
    locator: Option<Locator>,
    /// The log has latitudes and longitudes. A real car never teleports, so its leaps are errors.
    on_earth: bool,
    /// Where a row of zeros lands, unless that has turned out to be on the road.
    zero: Option<DVec3>,
    is_zero_far: bool,
}

impl Surroundings {
    pub fn new(track: &Track, on_earth: bool, has_height: bool) -> Self {
        let zero = match track.geo_origin().filter(|_| on_earth) {
            Some(origin) => {
                let axes = track.axes();
                Some(axes.to_internal(origin.projection(axes).to_world([0.0; 3])))
            }
            None => has_height.then(DVec3::zero),
        };
        Self { track: track.clone(), locator: None, on_earth, zero, is_zero_far: false }
    }

    /// A receiver's height may come from another sensor, and change while its fix stands still.
    fn point(&self, sample: &Sample) -> DVec3 {
        let point = self.track.axes().to_internal(sample.position);
        if self.on_earth { plan(point) } else { point }
    }

    /// All the cleaning that a row without a time gets.
    pub fn skip_no_fix(&mut self, row: Row, sample: &Sample, window: &mut Window) {
        if self.on_earth && self.is_zero(self.point(sample)) {
            window.skip(row, row, Repair::NoFix);
        }
    }

    fn is_zero(&mut self, point: DVec3) -> bool {
        if self.zero == Some(point) && !self.is_zero_far {
            self.is_zero_far = self.is_far(point);
            self.zero = self.zero.filter(|_| self.is_zero_far);
        }
        self.zero == Some(point)
    }

    /// Whether a point is over a road's width from the road, as seen from above.
    fn is_far(&mut self, point: DVec3) -> bool {
        let (track, axes) = (&self.track, self.track.axes());
        let locator =
            self.locator.get_or_insert_with(|| Locator::new(track).with_engine(Engine::single_threaded()));
        locator.locate(&[axes.horizontal(axes.to_world(point))]).get(0).is_none_or(|fix| {
            let beyond = (-fix.left.min(fix.right)).max(-fix.s).max(-fix.remaining);
            fix.status == Status::Invalid || beyond > fix.left + fix.right
        })
    }
}

/// The rows in which a car has one and the same position. Each pair is the first and the last.
#[derive(Clone, Copy)]
struct Stay {
    point: DVec3,
    rows: [Row; 2],
    times: [f64; 2],
}

impl Stay {
    fn repeats(&self) -> bool {
        self.rows[1] > self.rows[0]
    }

    fn distance(&self, other: &Self) -> f64 {
        (other.point - self.point).mag()
    }

    /// As if only the first row of each were true.
    fn speed(&self, next: &Self) -> f64 {
        self.distance(next) / (next.times[0] - self.times[0])
    }

    fn leaps_to(&self, next: &Self) -> bool {
        self.distance(next) > LEAP_METRES + LEAP_SPEED * (next.times[0] - self.times[1])
    }

    /// A car that really stood sets off no faster than it goes on. One whose position was stale jumps to where
    /// it has driven meanwhile. `after` is its speed from `next` on.
    fn is_stale(&self, next: &Self, before: Option<f64>, after: f64) -> bool {
        let (metres, mean) = (self.distance(next), self.speed(next));
        let (jump, usual) = (metres / (next.times[0] - self.times[1]), before.unwrap_or(0.0).max(after));
        let is_sudden = jump > 1.5 * after && (mean > 0.4 * after || jump > 5.0 * after);
        let was_driven = mean < 3.0 * usual && after > 0.2 * mean;
        is_sudden && was_driven && metres > SHORTEST_CATCH_UP && mean > SLOWEST_CATCH_UP
    }
}

/// One car's positions.
#[derive(Default)]
pub struct CarPath {
    /// The latest is the last.
    stays: [Option<Stay>; 3],
    /// The row on which it began, or leapt to a place, far from the road.
    astray_from: Option<Row>,
}

impl CarPath {
    pub fn add(&mut self, row: Row, time: f64, sample: &Sample, log: &mut Surroundings, window: &mut Window) {
        if sample.reset {
            *self = Self::default();
        }
        let new = Stay { point: log.point(sample), rows: [row; 2], times: [time; 2] };
        if !new.point.mag_sq().is_finite() {
            return;
        }
        let is_zero = log.is_zero(new.point);
        match &mut self.stays[2] {
            _ if is_zero && log.on_earth => window.skip(row, row, Repair::NoFix),
            Some(stay) if stay.point == new.point => {
                // A simulated car may pass through the origin, but does not stay there.
                if is_zero {
                    window.skip(if stay.repeats() { row } else { stay.rows[0] }, row, Repair::NoFix);
                }
                (stay.rows[1], stay.times[1]) = (row, time);
            }
            _ => {
                if log.on_earth {
                    self.skip_wild(&new, log, window);
                }
                self.skip_stale(Some(&new), window);
                self.stays = [self.stays[1], self.stays[2], Some(new)];
            }
        }
    }

    fn skip_wild(&mut self, new: &Stay, log: &mut Surroundings, window: &mut Window) {
        let [earlier, before, last] = self.stays;
        if let Some((before, last)) = before.zip(last) {
            let out = before.distance(&last).min(last.distance(new));
            if out > LEAP_METRES + 1.5 * before.distance(new)
                && new.times[0] - before.times[0] < SPIKE_SECONDS
            {
                window.skip(last.rows[0], last.rows[1], Repair::Wild);
                self.astray_from = self.astray_from.filter(|&row| row < last.rows[0]);
                self.stays = [None, earlier, Some(before)];
                return;
            }
        }
        if last.is_some_and(|last| !last.leaps_to(new)) {
            return;
        }
        let was_astray = self.astray_from.zip(last).filter(|(_, last)| log.is_far(last.point));
        if log.is_far(new.point) {
            self.astray_from = Some(was_astray.map_or(new.rows[0], |(first, _)| first));
            return;
        }
        self.astray_from = None;
        if let Some((first, last)) = was_astray {
            window.skip(first, last.rows[1], Repair::Wild);
            self.stays = [None; 3];
        }
    }

    pub fn finish(&self, window: &mut Window) {
        self.skip_stale(None, window);
    }

    /// Judges the stay before the latest, now that the step after it is known or the log has ended.
    fn skip_stale(&self, new: Option<&Stay>, window: &mut Window) {
        let [earlier, Some(stay), Some(next)] = &self.stays else { return };
        if !stay.repeats() {
            return;
        }
        let before = earlier.map(|earlier| earlier.speed(stay));
        if new.map(|new| next.speed(new)).or(before).is_some_and(|after| stay.is_stale(next, before, after)) {
            window.skip(stay.rows[0] + 1, stay.rows[1], Repair::Held);
        }
    }

    /// The first row that may still be changed.
    pub fn first_open_row(&self) -> Row {
        let open = self.stays[1].filter(Stay::repeats).or(self.stays[2]);
        open.map_or(Row::MAX, |stay| stay.rows[0]).min(self.astray_from.unwrap_or(Row::MAX))
    }
}

//! The replay of a log. Its rows may come in any order of cars, so each car is kept apart until the end.

use std::cmp::Ordering;
use std::io::{self, Write};

use trackspace_core::internal::{TrackModel, lerp};
use trackspace_race::{CarSize, CarState, LogResult};
use trackspace_spatial::{CallError, Car, Hint, Status, Tracker, Vectors};

use super::car::{CAR_BYTES, CarFrame};
use super::field::{Field, MOST_SAMPLES};
use super::page::{Frame, LISTING_BYTES, MOST_BYTES, MOST_CARS, Page, TOP_CARS, shortened};
use super::scenery;

/// Seconds between the points of a car and between frames, until the log is too long for that.
const INTERVAL: f64 = 0.1;
/// Of all cars together.
const MOST_POINTS: usize = 2_000_000;
/// The m/s under which a car's direction cannot be told from its positions.
const STANDING: f64 = 0.5;

/// Films the samples that a [`LogTimer`](trackspace_race::LogTimer) is given.
pub struct LogReplay {
    tracker: Tracker,
    trails: Vec<Trail>,
    interval: f64,
    points: usize,
}

#[derive(Clone, Default)]
struct Trail {
    /// The last is the latest sample, however soon it came after the one before.
    points: Vec<Point>,
    position: [f64; 3],
    retired: Option<f64>,
}

#[derive(Clone, Copy)]
struct Point {
    time: f64,
    progress: f64,
    /// The metres that it has travelled.
    way: f64,
    v: f32,
    offset: f32,
    height: f32,
    route: u16,
    jumped: bool,
}

impl Trail {
    /// Between two points it moves evenly in track coordinates. `s` is its progress. `None` before the first point.
    fn at(&self, time: f64, since: f64) -> Option<CarFrame> {
        let passed = self.points.partition_point(|point| point.time <= time);
        let from = self.points[passed.checked_sub(1)?];
        let to = self
            .points
            .get(passed)
            .copied()
            .filter(|to| !to.jumped)
            .unwrap_or(Point { time: f64::INFINITY, ..from });
        let (seconds, t) = (to.time - from.time, (time - from.time) / (to.time - from.time));
        let (along, left, speed) =
            (to.progress - from.progress, f64::from(from.offset - to.offset), (to.way - from.way) / seconds);
        Some(CarFrame {
            route: if t < 0.5 { from.route } else { to.route }.into(),
            s: lerp(from.progress, to.progress, t),
            v: lerp(from.v.into(), to.v.into(), t),
            height: lerp(from.height.into(), to.height.into(), t),
            s_rate: along / seconds,
            speed,
            angles: [if speed < STANDING { 0.0 } else { libm::atan2(left, along) }; 2],
            jumped: self.points[..passed]
                .iter()
                .rev()
                .take_while(|point| point.time > since)
                .any(|point| point.jumped),
            ..CarFrame::default()
        })
    }
}

impl LogReplay {
    /// The tracker must have no cars.
    pub fn new(tracker: Tracker) -> Self {
        Self { tracker, trails: Vec::new(), interval: INTERVAL, points: 0 }
    }

    /// A sample that the timer has taken, with two or three components.
    pub fn add(
        &mut self,
        car: usize,
        time: f64,
        position: &[f64],
        reset: bool,
        retired: bool,
    ) -> Result<(), CallError> {
        while self.trails.len() <= car {
            self.tracker.add(Car::new(self.trails.len() as u64))?;
            self.trails.push(Trail::default());
        }
        let Trail { points, position: before, retired: retired_at } = &mut self.trails[car];
        *retired_at = retired_at.or(retired.then_some(time));
        if reset {
            self.tracker.reset(car, Hint::none())?;
        }
        let (last, vectors) =
            (points.last().copied(), Vectors::strided(position, position.len(), position.len())?);
        let fixes =
            self.tracker.update_rows(&[car], vectors, &[last.map_or(0.0, |last| time - last.time)])?;
        let Some(fix) = fixes.get(car).filter(|fix| fix.status != Status::Invalid) else { return Ok(()) };
        let step = position
            .iter()
            .zip(&mut *before)
            .map(|(&now, before)| now - std::mem::replace(before, now))
            .fold(0.0, libm::hypot);
        let (way, mut jumped) = (last.map_or(0.0, |last| last.way + step), reset);
        if let [.., kept, latest] = points[..]
            && latest.time < kept.time + 0.99 * self.interval
        {
            jumped |= latest.jumped;
            points.pop();
            self.points -= 1;
        }
        let [v, offset, height] = [fix.v, fix.offset, fix.height].map(|part| part as f32);
        points.push(Point {
            time,
            progress: fix.progress,
            way,
            v,
            offset,
            height,
            route: fix.route as u16,
            jumped,
        });
        self.points += 1;
        if self.points > MOST_POINTS + 2 * self.trails.len() {
            self.halve();
        }
        Ok(())
    }

    fn halve(&mut self) {
        for Trail { points, .. } in self.trails.iter_mut().filter(|trail| trail.points.len() > 2) {
            let later = |pair: &[Point]| Point {
                jumped: pair.iter().any(|point| point.jumped),
                ..pair[pair.len() - 1]
            };
            *points = std::iter::once(points[0]).chain(points[1..].chunks(2).map(later)).collect();
        }
        (self.interval, self.points) =
            (2.0 * self.interval, self.trails.iter().map(|trail| trail.points.len()).sum());
    }

    /// Every car at a time, with its state and its position in the race. `since` is the time of the frame before.
    fn cars_at(&self, result: &LogResult, time: f64, since: f64, is_last: bool) -> Vec<(usize, CarFrame)> {
        let (model, length) = (self.tracker.track().model(), self.tracker.track().length());
        let cars = result.standings.iter().filter_map(|line| {
            let (trail, timing) = (self.trails.get(line.row)?, line.timing);
            let mut car = trail.at(time, since)?;
            let end = timing.finish_time.or(trail.retired).unwrap_or(trail.points.last()?.time);
            // The timer may count from another lap than the tracker, as when a log begins with a lap out of the pits.
            let laps_apart = ((timing.distance - trail.at(end, end).map_or(timing.distance, |last| last.s))
                / length)
                .round();
            (car.state, car.distance) = if time >= end {
                (timing.state, timing.distance)
            } else {
                (CarState::Running, car.s + laps_apart * length)
            };
            car.s = model.wrap(car.s);
            Some((line.row, car))
        });
        // They begin in the order of the result, which the finishers keep.
        let mut cars: Vec<_> = cars.collect();
        if !is_last {
            let is_racing = |car: &CarFrame| car.state != CarState::Finished;
            cars.sort_by(|(_, a), (_, b)| match (is_racing(a), is_racing(b)) {
                (true, true) => b.distance.total_cmp(&a.distance),
                (false, false) => Ordering::Equal,
                (a, b) => a.cmp(&b),
            });
        }
        cars.iter_mut().zip(1..).for_each(|((_, car), position)| car.position = position);
        cars
    }

    /// `start` is the time that the page calls 0.
    pub fn write(
        &self,
        result: &LogResult,
        (title, start): (&str, f64),
        size: CarSize,
        name: &dyn Fn(usize) -> String,
        out: impl Write,
    ) -> io::Result<()> {
        let (track, all_cars) = (self.tracker.track(), result.standings.len());
        let spread = |place: usize| {
            if all_cars <= MOST_CARS || place < TOP_CARS {
                place
            } else {
                TOP_CARS + (place - TOP_CARS) * (all_cars - TOP_CARS) / (MOST_CARS - TOP_CARS)
            }
        };
        let mut rows: Vec<usize> =
            (0..all_cars.min(MOST_CARS)).map(|place| result.standings[spread(place)].row).collect();
        rows.sort_unstable();
        let end =
            self.trails.iter().filter_map(|trail| Some(trail.points.last()?.time)).fold(start, f64::max);
        let most_frames = MOST_BYTES / (LISTING_BYTES + rows.len() * CAR_BYTES) - 2;
        let interval = self.interval.max((end - start) / most_frames as f64);
        let (last, mut frames, mut field) =
            (((end - start) / interval).ceil() as usize, Vec::new(), Field::new(track, size.length()));
        for number in 0..=last {
            let time = if number == last { end } else { start + number as f64 * interval };
            let cars = self.cars_at(result, time, time - interval, number == last);
            let mut frame =
                Frame { time: time - start, cars: vec![[0; CAR_BYTES]; rows.len()], scans: Vec::new() };
            for (row, car) in &cars {
                rows.binary_search(row)
                    .into_iter()
                    .for_each(|place| frame.cars[place] = car.to_bytes(track.length()));
            }
            if number % (last + 1).div_ceil(MOST_SAMPLES) == 0 {
                field.add(
                    frame.time,
                    cars.iter()
                        .filter(|(_, car)| car.state == CarState::Running)
                        .map(|(_, car)| (car.s, car.speed)),
                );
            }
            frames.push(frame);
        }
        let page = Page {
            title: &shortened(title),
            note: "",
            race: &result.race,
            start,
            standings: &result.standings,
            all_cars,
            filmed: rows
                .iter()
                .enumerate()
                .map(|(place, &row)| (place, row, shortened(&name(row))))
                .collect(),
            sizes: vec![[size.length(), size.width()]],
            frames: frames.iter().collect(),
            interval: (interval, interval > INTERVAL),
            field: &field,
            scenery: scenery::describe(track, None),
        };
        page.write(out)
    }
}

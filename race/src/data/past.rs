//! Where every car was in the past, in bounded memory, for gaps in true time.
//!
//! A fixed number of frames is kept. A new one replaces the one that is least missed, so their spacing grows
//! in proportion to their age, however long the race runs.

use std::sync::Arc;

use super::latest::LatestColumns;

/// Seconds between the newest frames.
const INTERVAL: f64 = 0.2;

/// One car at about the time of a frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub distance: f64,
    /// Distance per second.
    pub rate: f32,
    /// Seconds before the frame's time; infinite if the row had no car.
    pub age: f32,
}

impl Sample {
    const NONE: Self = Self { distance: 0.0, rate: 0.0, age: f32::INFINITY };

    /// Gives the sample of any row at a time.
    #[inline]
    pub fn taker(latest: &LatestColumns, now: f64) -> impl Fn(usize) -> Self + Sync + '_ {
        let (distances, times) = (latest.distance.values(), latest.time.values());
        let (speeds, scales) = (latest.speed.values(), latest.metres_per_s.values());
        move |row| Self {
            distance: distances[row],
            rate: speeds[row] / scales[row],
            age: (now - times[row]) as f32,
        }
    }
}

/// A moment of one car's race.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub time: f64,
    pub distance: f64,
    /// Distance per second.
    pub rate: f64,
}

/// Its samples never change while they are shared, so a snapshot need not copy them.
#[derive(Clone, Debug)]
struct Frame {
    time: f64,
    samples: Arc<[Sample]>,
}

#[derive(Debug, Default)]
pub struct Past {
    /// Oldest first. Those after the first `used` are memory for frames to come.
    frames: Vec<Frame>,
    used: usize,
    /// The cars that a frame has room for.
    room: usize,
}

impl Clone for Past {
    fn clone(&self) -> Self {
        Self { frames: self.frames[..self.used].to_vec(), ..*self }
    }
}

/// Zeroed memory costs nothing until it is written, which a short race of very many cars never does to most frames.
#[allow(unsafe_code)]
fn zeroed_samples(count: usize) -> Arc<[Sample]> {
    // SAFETY: a sample is three floats, and all bits zero is a float.
    unsafe { Arc::new_zeroed_slice(count).assume_init() }
}

impl Past {
    /// From each frame's time and samples, oldest first.
    pub fn from_frames(frames: impl Iterator<Item = (f64, Arc<[Sample]>)>) -> Self {
        let frames: Vec<Frame> = frames.map(|(time, samples)| Frame { time, samples }).collect();
        Self { used: frames.len(), room: 0, frames }
    }

    /// Each frame's time and samples, oldest first. A frame may have more or fewer samples than there are cars.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = (f64, &[Sample])> {
        self.frames[..self.used].iter().map(|frame| (frame.time, &*frame.samples))
    }

    pub fn copy_from(&mut self, source: &Self) {
        let (in_place, beyond) = source.frames[..source.used].split_at(source.used.min(self.frames.len()));
        self.frames[..in_place.len()].clone_from_slice(in_place);
        self.frames.extend_from_slice(beyond);
        self.used = source.used;
    }

    /// Makes room, so that recording allocates nothing unless a snapshot holds on to a frame. The room grows by
    /// a quarter at least, so that cars which join one by one take constant time on average.
    #[inline]
    pub fn reserve(&mut self, most_frames: usize, cars: usize) {
        if self.room < cars || self.frames.len() < most_frames {
            self.grow(most_frames, cars);
        }
    }

    #[cold]
    fn grow(&mut self, most_frames: usize, cars: usize) {
        if self.room < cars {
            self.room = cars.max(self.room + self.room / 4);
            self.frames.truncate(self.used);
        }
        let room = self.room;
        for frame in self.frames.iter_mut().filter(|frame| frame.samples.len() < room) {
            frame.samples =
                (0..room).map(|index| *frame.samples.get(index).unwrap_or(&Sample::NONE)).collect();
        }
        let missing = most_frames.saturating_sub(self.frames.len());
        self.frames.reserve_exact(missing);
        self.frames.extend((0..missing).map(|_| Frame { time: 0.0, samples: zeroed_samples(room) }));
    }

    /// If a frame is due, gives its samples for the caller to fill.
    #[inline]
    pub fn new_frame(&mut self, now: f64, most_frames: usize, cars: usize) -> Option<&mut [Sample]> {
        self.reserve(most_frames, cars);
        if most_frames == 0 || self.frames().next_back().is_some_and(|(time, _)| now - time < INTERVAL) {
            return None;
        }
        if self.used < most_frames {
            self.used += 1;
        } else {
            let least_missed = self.least_missed(now);
            self.frames[least_missed..self.used].rotate_left(1);
        }
        let frame = &mut self.frames[self.used - 1];
        if Arc::get_mut(&mut frame.samples).is_none_or(|samples| samples.len() < cars) {
            frame.samples = zeroed_samples(self.room);
        }
        frame.time = now;
        let (samples, spare) = Arc::get_mut(&mut frame.samples)?.split_at_mut(cars);
        spare.fill(Sample::NONE);
        Some(samples)
    }

    /// The frame that would leave the smallest hole for its age.
    fn least_missed(&self, now: f64) -> usize {
        let hole = |frames: &[Frame]| (frames[2].time - frames[0].time) / (now - frames[1].time);
        let holes = self.frames[..self.used].windows(3).map(hole).zip(1..);
        holes.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, index)| index)
    }

    /// When a car last passed a distance, given its latest moment and when it joined.
    pub fn time_at(&self, index: usize, distance: f64, mut later: Moment, joined: f64) -> Option<f64> {
        if distance >= later.distance {
            return (distance == later.distance).then_some(later.time);
        }
        for (time, samples) in self.frames().rev().take_while(|&(time, _)| time >= joined) {
            let sample = samples.get(index).filter(|sample| sample.age.is_finite())?;
            let earlier = Moment {
                time: time - f64::from(sample.age),
                distance: sample.distance,
                rate: sample.rate.into(),
            };
            if earlier.time >= later.time {
                continue;
            }
            if earlier.distance <= distance {
                return Some(between(earlier, later, distance));
            }
            later = earlier;
        }
        None
    }
}

/// Inverts the cubic that has both moments' distances and rates. The rates are limited so that it only rises.
fn between(earlier: Moment, later: Moment, distance: f64) -> f64 {
    let (seconds, metres) = (later.time - earlier.time, later.distance - earlier.distance);
    // A car's first sample has no rate yet.
    let [first, last] = [earlier.rate, later.rate]
        .map(|rate| if rate == 0.0 { 1.0 } else { (rate * seconds / metres).clamp(0.0, 3.0) });
    let (wanted, mut low, mut high) = ((distance - earlier.distance) / metres, 0.0, 1.0);
    for _ in 0..40 {
        let t = (low + high) / 2.0;
        let reached = t * (first + t * (3.0 - 2.0 * first - last + t * (first + last - 2.0)));
        *(if reached < wanted { &mut low } else { &mut high }) = t;
    }
    earlier.time + seconds * (low + high) / 2.0
}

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

/// The frames of a small race share a block of memory: as many as fit in these samples, and at most so many.
const BLOCK_SAMPLES: usize = 1024;
const MOST_PER_BLOCK: usize = 8;

#[derive(Debug, Default)]
pub struct Past {
    /// Each frame's time and its slot in the blocks, oldest first. The slots in use are the lowest.
    times: Vec<f64>,
    slots: Vec<u16>,
    /// A block never changes while it is shared, so a snapshot need not copy it. Some may be for frames to come.
    blocks: Vec<Arc<[Sample]>>,
    /// The cars that a frame has room for.
    room: usize,
    /// The last of `times`, which every tick asks for. Here it is in the cache.
    newest_time: f64,
}

impl Clone for Past {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.copy_from(self);
        copy
    }
}

/// Zeroed memory costs nothing until it is written, which a short race of very many cars never does to most frames.
#[allow(unsafe_code)]
fn zeroed_samples(count: usize) -> Arc<[Sample]> {
    // SAFETY: a sample is three floats, and all bits zero is a float.
    unsafe { Arc::new_zeroed_slice(count).assume_init() }
}

impl Past {
    /// From each frame's time and samples, oldest first, with room for some cars. There are at most 65,536 frames.
    pub fn from_frames(
        frames: impl Iterator<Item = (f64, impl Iterator<Item = Sample>)>,
        room: usize,
    ) -> Self {
        let mut past = Self { room, ..Self::default() };
        for (time, samples) in frames {
            past.times.push(time);
            past.newest_time = time;
            past.slots.push(past.slots.len() as u16);
            past.add_blocks(past.slots.len());
            let padded = samples.chain(std::iter::repeat(Sample::NONE));
            past.newest_mut().iter_mut().zip(padded).for_each(|(slot, sample)| *slot = sample);
        }
        past
    }

    /// Each frame's time and samples, oldest first. A frame may have more or fewer samples than there are cars.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = (f64, &[Sample])> {
        let samples = |&slot: &u16| {
            let (block, start) = self.place_of(slot);
            &self.blocks[block][start..][..self.room]
        };
        self.times.iter().copied().zip(self.slots.iter().map(samples))
    }

    pub fn copy_from(&mut self, source: &Self) {
        if std::mem::replace(&mut self.room, source.room) != source.room {
            self.blocks.clear();
        }
        let used = &source.blocks[..source.slots.len().div_ceil(source.per_block())];
        let (in_place, beyond) = used.split_at(used.len().min(self.blocks.len()));
        self.blocks[..in_place.len()].clone_from_slice(in_place);
        self.blocks.extend_from_slice(beyond);
        self.times.clone_from(&source.times);
        self.slots.clone_from(&source.slots);
        self.newest_time = source.newest_time;
    }

    /// Makes room, so that recording allocates nothing unless a snapshot holds on to a frame. The room grows by
    /// a quarter at least, so that cars which join one by one take constant time on average.
    #[inline]
    pub fn reserve(&mut self, most_frames: usize, cars: usize) {
        if self.room < cars
            || self.blocks.len() * self.per_block() < most_frames
            || self.times.capacity() < most_frames
        {
            self.grow(most_frames, cars);
        }
    }

    #[cold]
    fn grow(&mut self, most_frames: usize, cars: usize) {
        if self.room < cars {
            let frames = self.frames().map(|(time, samples)| (time, samples.iter().copied()));
            *self = Self::from_frames(frames, cars.max(self.room + self.room / 4));
        }
        self.times.reserve_exact(most_frames.saturating_sub(self.times.len()));
        self.slots.reserve_exact(most_frames.saturating_sub(self.slots.len()));
        self.add_blocks(most_frames);
    }

    fn add_blocks(&mut self, frames: usize) {
        let (missing, samples) = (
            frames.div_ceil(self.per_block()).saturating_sub(self.blocks.len()),
            self.per_block() * self.room,
        );
        self.blocks.extend((0..missing).map(|_| zeroed_samples(samples)));
    }

    fn per_block(&self) -> usize {
        (BLOCK_SAMPLES / self.room.max(1)).clamp(1, MOST_PER_BLOCK)
    }

    /// The block of a slot, and where in that its samples begin.
    fn place_of(&self, slot: u16) -> (usize, usize) {
        (usize::from(slot) / self.per_block(), usize::from(slot) % self.per_block() * self.room)
    }

    fn newest_mut(&mut self) -> &mut [Sample] {
        let (block, start) = self.place_of(self.slots[self.slots.len() - 1]);
        &mut Arc::make_mut(&mut self.blocks[block])[start..][..self.room]
    }

    /// If a frame is due, gives its samples for the caller to fill.
    #[inline]
    pub fn new_frame(&mut self, now: f64, most_frames: usize, cars: usize) -> Option<&mut [Sample]> {
        self.reserve(most_frames, cars);
        if most_frames == 0 || (!self.times.is_empty() && now - self.newest_time < INTERVAL) {
            return None;
        }
        let slot = if self.times.len() < most_frames {
            self.slots.len() as u16
        } else {
            let least_missed = self.least_missed(now);
            self.times.remove(least_missed);
            self.slots.remove(least_missed)
        };
        self.times.push(now);
        self.slots.push(slot);
        self.newest_time = now;
        self.add_blocks(self.slots.len());
        let (samples, spare) = self.newest_mut().split_at_mut(cars);
        spare.fill(Sample::NONE);
        Some(samples)
    }

    /// The frame that would leave the smallest hole for its age.
    fn least_missed(&self, now: f64) -> usize {
        let holes = self.times.windows(3).map(|times| (times[2] - times[0]) / (now - times[1])).zip(1..);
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

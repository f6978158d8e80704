//! Where every car was in the past, in bounded memory, for gaps in true time.
//!
//! A fixed number of frames is kept. A new one replaces the one that is least missed, so their spacing grows
//! in proportion to their age, however long the race runs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::timing::Live;

/// Seconds between the newest frames.
const INTERVAL: f64 = 0.2;

/// One car at about the time of a frame.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    distance: f64,
    /// Distance per second.
    rate: f32,
    /// Seconds before the frame's time.
    age: f32,
}

/// A moment of one car's race: time, distance, and distance per second.
pub type Moment = [f64; 3];

/// Frames never change, so that snapshots can share them.
#[derive(Debug, Default)]
pub struct Past {
    /// Oldest first.
    pub frames: Vec<(f64, Arc<Vec<Sample>>)>,
    /// Memory for frames that are still to come.
    spare: Vec<Arc<Vec<Sample>>>,
}

impl Clone for Past {
    fn clone(&self) -> Self {
        Self { frames: self.frames.clone(), spare: Vec::new() }
    }
}

impl Past {
    /// Makes room, so that recording allocates nothing unless a snapshot holds on to a frame.
    pub fn reserve(&mut self, frames: usize, rows: usize) {
        self.frames.reserve(frames.saturating_sub(self.frames.len()));
        self.spare.resize_with(frames.saturating_sub(self.frames.len()), Arc::default);
        for samples in self
            .spare
            .iter_mut()
            .chain(self.frames.iter_mut().map(|frame| &mut frame.1))
            .filter_map(Arc::get_mut)
        {
            samples.reserve(rows.saturating_sub(samples.len()));
        }
    }

    pub fn record(&mut self, now: f64, most_frames: usize, live: &Live) {
        if most_frames == 0 || self.frames.last().is_some_and(|&(time, _)| now - time < INTERVAL) {
            return;
        }
        let mut frame = if self.frames.len() < most_frames {
            self.spare.pop().unwrap_or_default()
        } else {
            let hole = |index: usize| {
                (self.frames[index + 1].0 - self.frames[index - 1].0) / (now - self.frames[index].0)
            };
            let least_missed = (1..self.frames.len() - 1).min_by(|&a, &b| hole(a).total_cmp(&hole(b)));
            self.frames.remove(least_missed.unwrap_or(0)).1
        };
        if Arc::get_mut(&mut frame).is_none() {
            frame = Arc::default();
        }
        let samples = Arc::make_mut(&mut frame);
        let rates =
            live.speed.values().iter().zip(live.stretch.values()).map(|(speed, stretch)| speed / stretch);
        let sample = |((&distance, &time), rate): ((&f64, &f64), f32)| Sample {
            distance,
            rate,
            age: (now - time) as f32,
        };
        samples.clear();
        samples.extend(live.distance.values().iter().zip(live.time.values()).zip(rates).map(sample));
        self.frames.push((now, frame));
    }

    /// When a car last passed a distance, given its latest moment and when it joined.
    pub fn time_at(&self, row: usize, distance: f64, mut later: Moment, joined: f64) -> Option<f64> {
        if distance >= later[1] {
            return (distance == later[1]).then_some(later[0]);
        }
        for (time, samples) in self.frames.iter().rev().take_while(|&&(time, _)| time >= joined) {
            let sample = samples.get(row).filter(|sample| sample.age.is_finite())?;
            let earlier = [time - f64::from(sample.age), sample.distance, f64::from(sample.rate)];
            if earlier[0] >= later[0] {
                continue;
            }
            if earlier[1] <= distance {
                return Some(between(earlier, later, distance));
            }
            later = earlier;
        }
        None
    }
}

/// Inverts the cubic that has both moments' distances and rates. The rates are limited so that it only rises.
fn between(earlier: Moment, later: Moment, distance: f64) -> f64 {
    let (seconds, metres) = (later[0] - earlier[0], later[1] - earlier[1]);
    // A car's first sample has no rate yet.
    let [first, last] = [earlier[2], later[2]]
        .map(|rate| if rate == 0.0 { 1.0 } else { (rate * seconds / metres).clamp(0.0, 3.0) });
    let (wanted, mut low, mut high) = ((distance - earlier[1]) / metres, 0.0, 1.0);
    for _ in 0..40 {
        let t = (low + high) / 2.0;
        let reached = t * (first + t * (3.0 - 2.0 * first - last + t * (first + last - 2.0)));
        *(if reached < wanted { &mut low } else { &mut high }) = t;
    }
    earlier[0] + seconds * (low + high) / 2.0
}

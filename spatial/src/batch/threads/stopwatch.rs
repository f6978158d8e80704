//! Measures how much of some work threads can share, for benchmarks.

use std::cell::Cell;
use std::time::{Duration, Instant};

thread_local! {
    /// The time so far, while this thread is measuring.
    static DIVISIBLE: Cell<Option<Duration>> = const { Cell::new(None) };
}

/// Also gives the time that the work spent in batches that are large enough for two threads, on however many they
/// ran. The rest of its time is serial: more threads would not shorten it.
pub fn time_divisible_work<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    DIVISIBLE.set(Some(Duration::ZERO));
    let result = work();
    (result, DIVISIBLE.take().unwrap_or_default())
}

/// Counts a divisible batch from now until it is dropped.
pub struct Timed(Option<Instant>);

impl Timed {
    pub fn start() -> Self {
        Self(DIVISIBLE.get().map(|_| Instant::now()))
    }
}

impl Drop for Timed {
    fn drop(&mut self) {
        if let Some(start) = self.0 {
            DIVISIBLE.set(DIVISIBLE.get().map(|sum| sum + start.elapsed()));
        }
    }
}

//! Times the ticks of one pass through a scenario, stage by stage.

use std::time::{Duration, Instant};

use trackspace_spatial::internal::{Work, time_divisible_work};

use super::constants::WARM_UP_TICKS;
use super::heap;

/// Fails with what was wrong about an answer.
pub type Checked<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// What one run through a scenario's ticks took and gave. The warm-up is left out.
#[derive(Default)]
pub struct Pass {
    pub ticks: Vec<Duration>,
    /// The cars in each tick, which vary in a log.
    pub cars: Vec<usize>,
    pub stages: Vec<(&'static str, Vec<Duration>)>,
    /// The part of all ticks that more threads would shorten.
    pub divisible: Duration,
    /// Of the last tick's results.
    pub digest: u64,
    pub work: Option<Work>,
    /// The heap bytes that the engine held at the end, without the track.
    pub bytes: Option<u64>,
}

/// Which ticks have their answers checked. A check empties the caches, and so would slow the next tick.
#[derive(Clone, Copy, PartialEq)]
pub enum Checks {
    EveryTick,
    LastTick,
    /// The caller compares the digest with that of a checked pass.
    None,
}

pub struct Stopwatch {
    checks: Checks,
    /// Ticks of the warm-up that are still to come.
    pub warm_up: usize,
    work_of_warm_up: Work,
    last: Instant,
    laps: Vec<(&'static str, Duration)>,
    pass: Pass,
}

impl Stopwatch {
    pub fn new(checks: Checks) -> Self {
        Self {
            checks,
            warm_up: WARM_UP_TICKS,
            work_of_warm_up: Work::default(),
            last: Instant::now(),
            laps: Vec::with_capacity(16),
            pass: Pass::default(),
        }
    }

    /// Runs a tick, which calls [`Self::end_stage`] after each part of its work.
    pub fn tick(&mut self, cars: usize, mut work: impl FnMut(&mut Self) -> Checked) -> Checked {
        self.laps.clear();
        if self.warm_up > 0 {
            self.warm_up -= 1;
            return work(self);
        }
        let (outcome, divisible) = time_divisible_work(|| timed_tick(self, &mut work));
        outcome?;
        self.pass.divisible += divisible;
        self.pass.ticks.push(self.laps.iter().map(|lap| lap.1).sum());
        self.pass.cars.push(cars);
        for &(name, time) in &self.laps {
            let stages = &mut self.pass.stages;
            match stages.iter_mut().find(|stage| stage.0 == name) {
                // A stage that comes twice in a tick counts once.
                Some((_, times)) if times.len() == self.pass.ticks.len() => {
                    times[self.pass.ticks.len() - 1] += time;
                }
                Some((_, times)) => times.push(time),
                None => stages.push((name, vec![time])),
            }
        }
        Ok(())
    }

    /// Runs a tick that has one stage.
    pub fn stage(&mut self, name: &'static str, cars: usize, mut work: impl FnMut() -> Checked) -> Checked {
        self.tick(cars, |watch| work().map(|()| watch.end_stage(name)))
    }

    pub fn end_stage(&mut self, name: &'static str) {
        let now = Instant::now();
        self.laps.push((name, now - self.last));
        self.last = now;
    }

    /// Ends some stages that threads took turns at, with their times summed over those. What is left of the time since
    /// the last stage is that of one more.
    pub fn end_shared_stages(
        &mut self,
        stages: &[(&'static str, Duration)],
        threads: usize,
        rest: &'static str,
    ) {
        let start = self.last;
        self.last = Instant::now();
        let mut left = self.last - start;
        for &(name, time) in stages {
            let share = (time / threads as u32).min(left);
            self.laps.push((name, share));
            left -= share;
        }
        self.laps.push((rest, left));
    }

    /// Takes the engine's running total of work, after each tick.
    pub fn count(&mut self, total: Work) {
        if self.pass.ticks.is_empty() {
            self.work_of_warm_up = total;
        }
        let before = self.work_of_warm_up;
        self.pass.work = Some(Work {
            segments: total.segments - before.segments,
            misses: total.misses - before.misses,
            lookups: total.lookups - before.lookups,
        });
    }

    /// Whether to check the answers of a tick, out of so many.
    pub fn checks(&self, tick: usize, ticks: usize) -> bool {
        self.checks == Checks::EveryTick || tick + 1 == ticks && self.checks_the_end()
    }

    /// Whether to make the costly checks, which only the last tick gets.
    pub fn checks_the_end(&self) -> bool {
        self.checks != Checks::None
    }

    /// Ends the pass, and weighs the engine's state by dropping it.
    pub fn finish<T>(self, digest: u64, state: T) -> Pass {
        Pass { digest, bytes: heap::freed_by(state), ..self.pass }
    }
}

/// `cli/benches/instructions.rs` counts what runs inside the function of this name.
#[inline(never)]
fn timed_tick(watch: &mut Stopwatch, work: &mut dyn FnMut(&mut Stopwatch) -> Checked) -> Checked {
    watch.last = Instant::now();
    work(watch)
}

/// Calls `visit` for each tick with a fresh copy of its positions, as if a simulation had just written them.
pub fn for_each_tick(
    ticks: &[Vec<[f64; 3]>],
    mut visit: impl FnMut(usize, &[[f64; 3]]) -> Checked,
) -> Checked {
    let mut buffer = Vec::new();
    ticks.iter().enumerate().try_for_each(|(tick, positions)| {
        buffer.clone_from(positions);
        visit(tick, std::hint::black_box(&buffer))
    })
}

/// The time of each tick after the warm-up, for a rival that is to be timed as the scenarios are.
pub fn time_ticks(ticks: &[Vec<[f64; 3]>], mut work: impl FnMut(&[[f64; 3]])) -> Vec<Duration> {
    let mut watch = Stopwatch::new(Checks::None);
    let timed = for_each_tick(ticks, |_, positions| {
        watch.stage("rival", positions.len(), || {
            work(positions);
            Ok(())
        })
    });
    timed.map_or(Vec::new(), |()| watch.pass.ticks)
}

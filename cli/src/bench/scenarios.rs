//! What is timed.

use std::time::{Duration, Instant};

use trackspace::{Engine, Locator, Tracker};

use super::workload::{TICK, WARM_UP_TICKS, Workload};

/// A named piece of work on the standard workload.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Scenario {
    /// Cars are followed from tick to tick
    Resolve,
    /// The same positions, with no history
    Cold,
}

/// One run through all the ticks of a workload.
pub struct Pass {
    pub ticks: Vec<Duration>,
    /// Of the last tick's results.
    pub digest: u64,
}

/// Times each tick after the warm-up. A tick's positions are first copied, untimed, into one buffer, where a
/// simulation would just have written them.
pub fn time_ticks(workload: &Workload, mut tick: impl FnMut(&[[f64; 3]])) -> Vec<Duration> {
    let mut buffer = vec![[0.0; 3]; workload.cars()];
    let time = |positions: &Vec<[f64; 3]>| {
        buffer.copy_from_slice(positions);
        let start = Instant::now();
        tick(std::hint::black_box(&buffer));
        start.elapsed()
    };
    workload.ticks.iter().map(time).collect::<Vec<_>>().split_off(WARM_UP_TICKS)
}

impl Scenario {
    pub fn name(self) -> &'static str {
        match self {
            Self::Resolve => "resolve",
            Self::Cold => "cold",
        }
    }

    /// Fails if an answer is wrong.
    pub fn pass(self, workload: &Workload, engine: &Engine) -> Result<Pass, String> {
        let last = workload.ticks.len() - 1;
        match self {
            Self::Resolve => {
                let mut tracker = Tracker::new(&workload.track, workload.cars()).with_engine(engine.clone());
                // A refused tick would leave old fixes, which the check finds.
                let ticks = time_ticks(workload, |positions| drop(tracker.update(positions, TICK)));
                workload.check(last, tracker.fixes()).map(|()| Pass { ticks, digest: tracker.digest() })
            }
            Self::Cold => {
                let mut locator = Locator::new(&workload.track).with_engine(engine.clone());
                let ticks =
                    time_ticks(workload, |positions| _ = std::hint::black_box(locator.locate(positions)));
                let fixes = locator.locate(&workload.ticks[last]);
                workload.check(last, fixes).map(|()| Pass { ticks, digest: fixes.digest() })
            }
        }
    }
}

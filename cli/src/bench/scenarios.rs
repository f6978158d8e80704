//! What is timed.

use std::time::{Duration, Instant};

use trackspace::race::{CarSize, Race, RaceRules};
use trackspace::{BatchError, Car, Engine, Locator, Tracker};

use super::collisions;
use super::workload::{TICK, WARM_UP_TICKS, Workload};

/// A named piece of work on the standard workload.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Scenario {
    /// Cars are followed from tick to tick
    Resolve,
    /// The same positions, with no history
    Cold,
    /// Resolving, plus laps, race order, overtakes and the cars ahead and behind
    Standings,
    /// All contacts between the cars' boxes
    Contacts,
    /// The altitude of as many points over a spinning body
    Terrain,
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

pub fn standings_race(workload: &Workload, engine: &Engine) -> Result<Race, BatchError> {
    let mut rules = RaceRules::default();
    rules.traffic = true;
    let mut race = Race::new(Tracker::new(&workload.track, 0).with_engine(engine.clone()), rules)?;
    for car in 0..workload.cars() {
        race.join(Car::new(car as u64).start(workload.truth(0, car)[0]), CarSize::default())?;
    }
    Ok(race)
}

/// Checks the race order and each car's next on the road against the truth.
fn check_orders(workload: &Workload, race: &Race) -> Result<(), String> {
    let (length, progress) =
        (workload.track.length(), |car: usize| workload.truth(workload.ticks.len() - 1, car)[0]);
    let (order, road): (Vec<usize>, Vec<usize>) =
        (race.race_order(0).collect(), race.road_order(0, 0).collect());
    let ranked = order.windows(2).all(|pair| progress(pair[0]) > progress(pair[1]) - 1e-4);
    let linked = road.windows(2).all(|pair| {
        let ahead = race.traffic(pair[0]).and_then(|traffic| traffic.ahead);
        let gap = (progress(pair[1]) - progress(pair[0]) + 1e-4).rem_euclid(length);
        ahead.is_some_and(|ahead| {
            ahead.row == pair[1] && (f64::from(ahead.distance) - gap).abs() < 1e-3 + 1e-6 * gap
        })
    });
    let complete = order.len() == workload.cars() && road.len() == workload.cars();
    if ranked && linked && complete {
        Ok(())
    } else {
        Err("the race order or the road order is wrong".into())
    }
}

impl Scenario {
    pub fn name(self) -> &'static str {
        match self {
            Self::Resolve => "resolve",
            Self::Cold => "cold",
            Self::Contacts => "contacts",
            Self::Terrain => "terrain",
            Self::Standings => "standings",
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
            Self::Standings => {
                let mut race = standings_race(workload, engine).map_err(|error| error.to_string())?;
                let ticks = time_ticks(workload, |positions| drop(race.update(positions, TICK)));
                workload.check(last, race.tracker().fixes()).and_then(|()| check_orders(workload, &race))?;
                Ok(Pass { ticks, digest: race.digest() })
            }
            Self::Contacts => collisions::contacts(workload, engine).map_err(|error| error.to_string()),
            Self::Terrain => collisions::terrain(workload.cars(), engine).map_err(|error| error.to_string()),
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

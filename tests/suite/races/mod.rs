//! Races: known answers, and a brute-force oracle.

mod batches;
mod changes;
mod ending;
mod judging;
mod laps;
mod order;
mod penalties;
mod respawns;
mod runs;
mod scoring;
mod snapshots;

use trackspace::race::{Event, EventKind, LogResult, LogTimer, Race, RaceRules};
use trackspace::{Track, Tracker};

use crate::shapes::*;

fn race_with(track: &Track, cars: usize, change: impl FnOnce(&mut RaceRules)) -> Race {
    let mut rules = RaceRules::default();
    change(&mut rules);
    Race::new(Tracker::new(track, cars), rules).unwrap()
}

/// The result of a log that gives each car's times and positions in turn.
fn logged(track: &Track, cars: &[Vec<(f64, Point)>], change: impl FnOnce(&mut RaceRules)) -> LogResult {
    let rules = race_with(track, 0, change).rules().clone();
    let mut timer = LogTimer::new(Tracker::new(track, 0), rules, Default::default()).unwrap();
    for (car, samples) in cars.iter().enumerate() {
        samples.iter().for_each(|&(time, position)| timer.add(car, time, &[position], false).unwrap());
    }
    timer.finish()
}

/// Runs some ticks. The first is at time 0 if the race has had none.
fn run<T: AsRef<[Point]>>(race: &mut Race, seconds: f64, ticks: impl IntoIterator<Item = T>) -> Vec<Event> {
    let mut events = Vec::new();
    for positions in ticks {
        let is_first =
            race.tracker().fixes().status().iter().all(|&status| status == trackspace::Status::Invalid);
        events.extend(
            race.update(positions.as_ref(), if is_first && race.time() == 0.0 { 0.0 } else { seconds })
                .unwrap(),
        );
    }
    events
}

/// One car along a path, at 60 Hz.
fn lone(race: &mut Race, path: impl IntoIterator<Item = Point>) -> Vec<Event> {
    run(race, TICK, path.into_iter().map(|point| [point]))
}

/// Metre by metre along the ring.
fn round_ring(from: i32, to: i32, offset: f64) -> impl Iterator<Item = Point> {
    (0..=(to - from).abs()).map(move |step| on_ring(f64::from(from + step * (to - from).signum()), offset))
}

fn kinds(events: &[Event]) -> Vec<EventKind> {
    events.iter().map(|event| event.kind).collect()
}

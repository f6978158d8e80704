//! Runs three laps with four cars, and prints the events and the result.

use trackspace::race::{EventKind, EventSet, Race, RaceRules};
use trackspace::{Generator, TrackKind, Tracker};

const TICK: f64 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let track = Generator::new(TrackKind::Figure8).build()?;
    let mut rules = RaceRules::default();
    (rules.laps, rules.events) = (Some(3), EventSet::ALL.without(EventKind::Lap));
    let mut race = Race::new(Tracker::new(&track, 4), rules)?;
    while race.time() < 100.0 {
        // These stand for the positions that a physics engine gives. The last on the grid is the fastest.
        let position =
            |car: f64| track.place((47.0 + car) * race.time() - 8.0 * (car + 1.0), 0.5 * car - 0.75, 0.3);
        let positions = [0.0, 1.0, 2.0, 3.0].map(position);
        for event in race.update(&positions, TICK)? {
            println!("{:7.3} s  car {}  {}", event.time, event.key, event.kind);
        }
    }
    for standing in race.standings(0) {
        let gap = standing.to_leader.and_then(|gap| gap.seconds).unwrap_or(0.0);
        println!("{}. car {}  +{gap:.3} s", standing.position, standing.key);
    }
    Ok(())
}

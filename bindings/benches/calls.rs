//! The calls that `languages.py` describes, from Rust.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use trackspace::drive::{Course, Simulation, SimulationOptions, Vehicle};
use trackspace::race::{Race, RaceRules};
use trackspace::{Beams, Engine, Scan, Scanner, Tracker, Vectors};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let [_, track, positions, cars] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: calls TRACK POSITIONS CARS".into());
    };
    let (track, cars) = (trackspace::formats::load_track(track)?, cars.parse()?);
    let numbers: Vec<f64> =
        std::fs::read(positions)?.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();
    let ticks: Vec<&[[f64; 3]]> = numbers.as_chunks().0.chunks(cars).collect();
    let time = |call: &mut dyn FnMut(&[[f64; 3]]) -> Outcome| {
        let timed = |&positions| {
            let start = Instant::now();
            call(positions).map(|()| start.elapsed().as_nanos())
        };
        ticks.iter().map(timed).collect::<Outcome<Vec<_>>>()
    };
    let report = |name: &str, samples: Vec<u128>, digest: u64| println!("{name} {digest:016x} {samples:?}");

    let mut tracker = Tracker::new(&track, cars).with_engine(Engine::single_threaded());
    let mut race = Race::new(tracker.clone(), RaceRules::default())?;
    report(
        "track",
        time(&mut |positions| Ok(tracker.update(positions, 0.0625).map(drop)?))?,
        tracker.digest(),
    );
    report("race", time(&mut |positions| Ok(race.update(positions, 0.0625).map(drop)?))?, race.digest());

    let (course, mut options) = (Course::new(&track, &Vehicle::default())?, SimulationOptions::default());
    options.engine = Engine::single_threaded();
    let mut simulation = Simulation::new(&course, cars / 2, options.clone())?;
    report(
        "bots",
        time(&mut |_| {
            black_box(simulation.step());
            Ok(())
        })?,
        simulation.digest(),
    );

    let (few, mut ranges) = (Simulation::new(&course, 32, options)?, Vec::new());
    let mut scanner = Scanner::new(Beams::fan(1080, 4.7)?, 30.0)?.with_engine(Engine::single_threaded());
    let ([x, y, z], [nose_x, nose_y, nose_z]) = (few.positions(), few.headings());
    let scan = Scan::new(
        few.race().tracker(),
        Vectors::columns(x, y, z)?,
        Vectors::columns(nose_x, nose_y, nose_z)?,
    );
    let samples = time(&mut |_| Ok(scanner.scan(scan, &mut ranges)?))?;
    report("scan", samples, ranges.iter().map(|range| u64::from(range.to_bits())).sum());
    Ok(())
}

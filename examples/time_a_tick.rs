//! Prints the median cost of a tick in ns per car, for 10,000 cars on 100 km, as `trackspace bench` does.
//! It needs only the public API, so it can be copied into a crate of your own.

use std::error::Error;
use std::time::{Duration, Instant};

use trackspace::{Engine, Generator, Status, TrackKind, Tracker};

const CARS: usize = 10_000;
const TICK: f64 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn Error>> {
    let track = Generator::new(TrackKind::Endurance).seed(1).build()?;
    let position = |car: usize, time: f64| {
        // Multiples of irrational numbers scatter the cars over the lap, the speeds and the lanes.
        let [place, pace, lane] = [2.0_f64, 3.0, 5.0].map(|number| (car as f64 * number.sqrt()).fract());
        let swing = libm::sin(time + 6.0 * lane);
        track.place(place * track.length() + (38.0 + 44.0 * pace) * time + 8.0 * swing, 0.8 * swing, 0.4)
    };
    let ticks: Vec<Vec<[f64; 3]>> =
        (0..240).map(|tick| (0..CARS).map(|car| position(car, f64::from(tick) * TICK)).collect()).collect();

    let (mut positions, mut costs) = (ticks[0].clone(), Vec::new());
    while costs.iter().sum::<Duration>() < Duration::from_millis(300) {
        let mut tracker = Tracker::new(&track, CARS).with_engine(Engine::single_threaded());
        for tick in &ticks {
            positions.copy_from_slice(tick);
            let start = Instant::now();
            tracker.update(&positions, TICK)?;
            costs.push(start.elapsed());
        }
        assert!(tracker.fixes().status().iter().all(|&status| status == Status::On));
    }
    costs.sort();
    println!("{:.2}", costs[costs.len() / 2].as_secs_f64() * 1e9 / CARS as f64);
    Ok(())
}

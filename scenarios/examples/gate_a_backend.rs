//! A toy backend, timed on trackspace's workloads. `--careless` stands for a change that gives the same answers more slowly.
//!
//! ```sh
//! cargo build --release --example gate_a_backend
//! trackspace compare --commands target/release/examples/gate_a_backend 'target/release/examples/gate_a_backend --careless'
//! ```

use std::error::Error;

use trackspace::{Tracker, TrackerBatch};
use trackspace_scenarios::{Backend, Harness, Tick, Ticks};

/// Follows all cars, and keeps a leaderboard over all races.
struct Server {
    trackers: TrackerBatch,
    order: Vec<usize>,
    is_careless: bool,
}

impl Server {
    fn new(ticks: &Ticks, is_careless: bool) -> Self {
        let mut trackers = TrackerBatch::new();
        for (track, cars) in ticks.tracks().iter().zip(ticks.races().chunk_by(PartialEq::eq)) {
            trackers.open(Tracker::new(track, cars.len()));
        }
        Self { trackers, order: (0..ticks.races().len()).collect(), is_careless }
    }
}

impl Backend for Server {
    fn tick(&mut self, tick: &Tick) {
        let progress =
            self.trackers.update(&tick.positions, tick.seconds[0]).expect("one position per car").progress();
        if self.is_careless {
            // It throws away the last tick's order, which was nearly right.
            self.order.sort_unstable_by_key(|&row| row.reverse_bits());
        }
        self.order.sort_by(|&a, &b| progress[b].total_cmp(&progress[a]).then(a.cmp(&b)));
    }

    fn digest(&self) -> Option<String> {
        Some(format!("{:?}", &self.order[..3]))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let is_careless = std::env::args().any(|word| word == "--careless");
    let (race, lobbies) = (Ticks::race(10_000)?, Ticks::lobbies(500)?);
    let mut harness = Harness::new().seconds(0.5);
    harness.add("one race", &race, |ticks| Server::new(ticks, is_careless));
    harness.add("lobbies", &lobbies, |ticks| Server::new(ticks, is_careless));
    println!("{}", harness.run()?);
    Ok(())
}

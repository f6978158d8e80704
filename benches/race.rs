//! A whole tick of a bot race against the minimal walk, and on two threads: `cargo bench --bench race`.

mod common;
#[path = "common/suite.rs"]
mod suite;
#[path = "resolve/walk.rs"]
mod walk;

use trackspace::Engine;
use trackspace_cli::bench::constants::{STANDARD_CARS, STANDARD_LENGTH};
use trackspace_cli::bench::scenario::{Scenario, Setting};
use trackspace_cli::bench::workload::Workload;

use common::Contest;
use suite::{ours, ours_in};

fn main() {
    let standard = &Workload::standard(STANDARD_CARS, STANDARD_LENGTH).unwrap();
    let mut contest = Contest::default();
    contest.add(walk::contestant::<false>("minimal walk", standard));
    contest.add(ours("whole tick", Scenario::Race, STANDARD_CARS, Engine::single_threaded()));
    contest.ratio("whole tick", "minimal walk");

    // The standard track's grid does not hold so many.
    let large = Setting { cars: Some(100_000), length: Some(1_000_000.0), ..Setting::default() };
    for (name, threads) in [("100,000 cars", 1), ("100,000 cars, 2 threads", 2)] {
        contest.add(ours_in(
            name,
            Scenario::Race,
            large.clone(),
            Engine::new().with_threads(threads).unwrap(),
        ));
    }
    contest.ratio("100,000 cars", "100,000 cars, 2 threads");
    contest.run("race", "car");
}

//! A whole tick of a bot race against the minimal walk, on two threads, with churn and as many lobbies: `cargo bench --bench race`.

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

const LOBBIES_CARS: usize = 6000;

fn main() {
    let standard = &Workload::standard(STANDARD_CARS, STANDARD_LENGTH).unwrap();
    let mut contest = Contest::default();
    contest.add(walk::contestant::<false>("minimal walk", standard));
    let threads = |count| Engine::new().with_threads(count).unwrap();
    // The standard track's grid does not hold so many.
    let large = Setting { cars: Some(100_000), length: Some(1_000_000.0), ..Setting::default() };
    for (suffix, count) in [("", 1), (", 2 threads", 2)] {
        contest.add(ours(&format!("whole tick{suffix}"), Scenario::Race, STANDARD_CARS, threads(count)));
        contest.add(ours_in(&format!("100,000 cars{suffix}"), Scenario::Race, large.clone(), threads(count)));
        contest.add(ours(&format!("lobbies{suffix}"), Scenario::Lobbies, LOBBIES_CARS, threads(count)));
    }
    contest.add(ours("one race of 6,000", Scenario::Race, LOBBIES_CARS, threads(1)));
    contest.add(ours("with traffic", Scenario::RaceTraffic, STANDARD_CARS, threads(1)));
    contest.add(ours("with traffic and churn", Scenario::Churn, STANDARD_CARS, threads(1)));

    contest.ratio("whole tick", "minimal walk");
    contest.ratio("100,000 cars", "whole tick");
    contest.ratio("lobbies", "one race of 6,000");
    contest.ratio("with traffic and churn", "with traffic");
    for name in ["whole tick", "100,000 cars", "lobbies"] {
        contest.ratio(name, &format!("{name}, 2 threads"));
    }
    contest.run("race", "car");
}

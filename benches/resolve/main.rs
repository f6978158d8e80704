//! trackspace against its rivals on the standard workload, in one process: `cargo bench --bench resolve`.
//!
//! Every contestant's answers are checked. Criterion measures each in turn. The ratios at the end come from
//! rounds in which all take turns, so that a slow spell of the machine hits them alike.

#[path = "../common/mod.rs"]
mod common;
mod rivals;
mod walk;

use std::hint::black_box;

use common::{Contest, Contestant};
use rivals::{Floor, Nearest, Parry};
use trackspace::{Engine, Simd};
use trackspace_cli::bench::scenarios::{Scenario, time_ticks};
use trackspace_cli::bench::workload::{STANDARD_CARS, STANDARD_LENGTH, Workload};
use walk::checked;

fn ours<'a>(name: &str, scenario: Scenario, workload: &'a Workload, engine: Engine) -> Contestant<'a> {
    Contestant::new(name, workload.cars(), move || scenario.pass(workload, &engine).unwrap().ticks)
}

fn main() {
    let standard = &Workload::standard(STANDARD_CARS, STANDARD_LENGTH).unwrap();
    // The slow contestants run the first ticks only.
    let short = &Workload::on(standard.track.clone(), STANDARD_CARS, 10);
    let few = &Workload::on(standard.track.clone(), 12, 2000);
    let many = &Workload::on(standard.track.clone(), 100_000, 60);
    let million = &Workload::standard(1_000_000, 1_000_000.0).unwrap();
    let (floor, parry, nearest) =
        (Floor::new(standard), Parry::new(&standard.track), Nearest::new(&standard.track));
    let alone = Engine::single_threaded;

    let mut contest = Contest::default();
    for level in Simd::available() {
        contest.add(ours(
            &format!("warm {level}"),
            Scenario::Resolve,
            standard,
            alone().with_simd(level).unwrap(),
        ));
        contest.ratio("minimal walk", &format!("warm {level}"));
    }
    contest.add(walk::contestant::<false>("minimal walk", standard));
    contest.add(walk::contestant::<true>("prefetching walk", standard));
    contest.add(Contestant::new("memory floor", STANDARD_CARS, || {
        let mut ticks = 0..;
        let mut answers = vec![[0.0; 2]; STANDARD_CARS];
        time_ticks(standard, |positions| {
            floor.tick(ticks.next().unwrap(), positions, black_box(&mut answers))
        })
    }));
    contest.add(ours("cold", Scenario::Cold, short, alone()));
    contest.add(Contestant::new("parry", STANDARD_CARS, || {
        checked(short, [0.5, 0.05], |positions, answers| parry.tick(positions, answers))
    }));
    contest.add(Contestant::new("rstar", STANDARD_CARS, || {
        checked(short, [0.5, 0.05], |positions, answers| nearest.tick(positions, answers))
    }));
    contest.add(ours("12 cars", Scenario::Resolve, few, alone()));
    contest.add(walk::contestant::<false>("12 cars, minimal walk", few));
    contest.add(ours("100,000 cars", Scenario::Resolve, many, alone()));
    contest.add(ours("100,000 cars, 2 threads", Scenario::Resolve, many, alone().with_threads(2).unwrap()));
    contest.add(ours("1,000,000 cars, 1,000 km", Scenario::Resolve, million, alone()));

    let warm = &format!("warm {}", alone().simd());
    for (slower, faster) in [
        ("prefetching walk", warm.as_str()),
        ("parry", warm),
        ("rstar", warm),
        (warm, "memory floor"),
        ("parry", "cold"),
        ("rstar", "cold"),
        ("12 cars", "12 cars, minimal walk"),
        ("100,000 cars", "100,000 cars, 2 threads"),
        ("1,000,000 cars, 1,000 km", warm),
    ] {
        contest.ratio(slower, faster);
    }
    contest.run("resolve", "car");
}

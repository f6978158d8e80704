//! trackspace against its rivals on the standard workload, in one process: `cargo bench --bench resolve`.
//!
//! Every contestant's answers are checked. Criterion measures each in turn. The ratios at the end come from
//! rounds in which all take turns, so that a slow spell of the machine hits them alike.

#[path = "../common/mod.rs"]
mod common;
mod rivals;

use std::hint::black_box;
use std::time::Duration;

use common::{Contest, Contestant};
use rivals::{Answers, Floor, Nearest, Parry, Walk};
use trackspace::{Engine, Simd};
use trackspace_cli::bench::scenarios::{Scenario, time_ticks};
use trackspace_cli::bench::workload::{STANDARD_CARS, STANDARD_LENGTH, Workload};

fn ours<'a>(name: &str, scenario: Scenario, workload: &'a Workload, engine: Engine) -> Contestant<'a> {
    Contestant::new(name, workload.cars(), move || scenario.pass(workload, &engine).unwrap().ticks)
}

/// Runs a rival through a workload, and checks its last answers to the precision that its method has.
fn checked(
    workload: &Workload,
    [s_error, v_error]: [f64; 2],
    mut tick: impl FnMut(&[[f64; 3]], &mut Answers),
) -> Vec<Duration> {
    let mut answers = vec![[0.0; 2]; workload.cars()];
    let times = time_ticks(workload, |positions| tick(positions, &mut answers));
    let last = workload.ticks.len() - 1;
    for (car, &[s, v]) in answers.iter().enumerate() {
        let right =
            workload.s_error(last, car, s) <= s_error && (v - workload.truth(last, car)[1]).abs() <= v_error;
        assert!(right, "car {car} is at {:?}, not at s = {s}, v = {v}", workload.truth(last, car));
    }
    times
}

fn walk<'a, const PREFETCH: bool>(name: &str, workload: &'a Workload) -> Contestant<'a> {
    let mut walk = Walk::new(workload);
    Contestant::new(name, workload.cars(), move || {
        walk.restart();
        checked(workload, [0.01, 0.01], |positions, answers| walk.tick::<PREFETCH>(positions, answers))
    })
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
    contest.add(walk::<false>("minimal walk", standard));
    contest.add(walk::<true>("prefetching walk", standard));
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
    contest.add(walk::<false>("12 cars, minimal walk", few));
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

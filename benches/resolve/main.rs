//! trackspace against its rivals, in one process: `cargo bench --bench resolve`, or with `-- WORD` only the
//! ratios that have that word.
//!
//! Every contestant's answers are checked. Criterion measures each in turn. The ratios at the end come from
//! rounds in which all take turns, so that a slow spell of the machine hits them alike.

#[path = "../common/mod.rs"]
mod common;
mod floor;
mod rivals;
#[path = "../common/suite.rs"]
mod suite;
mod walk;

use trackspace::{Engine, Simd};
use trackspace_scenarios::internal::constants::{STANDARD_CARS, STANDARD_LENGTH};
use trackspace_scenarios::internal::motion::Motion;
use trackspace_scenarios::internal::scenario::Scenario;
use trackspace_scenarios::internal::scenes::off_road::Wanderers;
use trackspace_scenarios::internal::workload::Workload;

use common::{Contest, Contestant};
use rivals::{Nearest, Parry};
use suite::ours;
use walk::checked;

fn main() {
    let standard = &Workload::standard(STANDARD_CARS, STANDARD_LENGTH).unwrap();
    let (track, ticks) = (|| standard.track.clone(), standard.ticks.len());
    // The slow contestants run the first ticks only.
    let (short, wanderers) =
        (&Workload::on(track(), STANDARD_CARS, 10), &Wanderers::new(track(), STANDARD_CARS).unwrap());
    let erratic = &Workload::new(track(), Motion::Erratic, STANDARD_CARS, ticks).unwrap();
    let few = &Workload::on(track(), 12, ticks);
    let (parry, nearest) = (Parry::new(&standard.track), Nearest::new(&standard.track));
    let alone = Engine::single_threaded;
    let warm = &format!("warm {}", alone().simd());

    let mut contest = Contest::default();
    contest.add(walk::contestant::<false>("minimal walk", standard));
    for level in Simd::available() {
        let name = &format!("warm {level}");
        contest.add(ours(name, Scenario::Resolve, STANDARD_CARS, alone().with_simd(level).unwrap()));
        contest.ratio("minimal walk", name);
    }
    contest.add(walk::contestant::<true>("prefetching walk", standard));
    contest.add(floor::contestant::<false>("memory floor", standard));
    contest.add(floor::contestant::<true>("prefetching memory floor", standard));
    for scenario in [
        Scenario::Cold,
        Scenario::Decks,
        Scenario::Uneven,
        Scenario::Teleports,
        Scenario::Erratic,
        Scenario::SomeOffEdge,
        Scenario::OffEdge,
        Scenario::Airborne,
        Scenario::Place,
        Scenario::Motion,
        Scenario::LookAhead,
        Scenario::OffRoad,
        Scenario::OffRoadCold,
        Scenario::Million,
    ] {
        contest.add(ours(&scenario.to_string(), scenario, scenario.default_cars(), alone()));
    }
    contest.add(walk::contestant::<false>("erratic, minimal walk", erratic));
    contest.add(Contestant::new("parry", STANDARD_CARS, || {
        checked(short, [0.5, 0.05], |positions, answers| parry.tick(positions, answers))
    }));
    contest.add(Contestant::new("off-road, parry", STANDARD_CARS, || parry.off_road(wanderers)));
    contest.add(Contestant::new("rstar", STANDARD_CARS, || {
        checked(short, [0.5, 0.05], |positions, answers| nearest.tick(positions, answers))
    }));
    contest.add(ours("12 cars, after scalar work", Scenario::Resolve, 12, alone()));
    contest.add(ours("12 cars", Scenario::Resolve, 12, alone()).repeated(50));
    contest.add(walk::contestant::<false>("12 cars, minimal walk", few).repeated(50));
    contest.add(ours("100,000 cars", Scenario::Resolve, 100_000, alone()));
    contest.add(ours(
        "100,000 cars, 2 threads",
        Scenario::Resolve,
        100_000,
        alone().with_threads(2).unwrap(),
    ));
    contest.add(ours("million, 2 threads", Scenario::Million, 1_000_000, alone().with_threads(2).unwrap()));

    for (slower, faster) in [
        ("prefetching walk", warm.as_str()),
        ("parry", warm),
        ("rstar", warm),
        (warm, "memory floor"),
        (warm, "prefetching memory floor"),
        ("parry", "cold"),
        ("rstar", "cold"),
        ("minimal walk", "decks"),
        ("minimal walk", "uneven"),
        ("minimal walk", "teleports"),
        ("erratic, minimal walk", "erratic"),
        ("some-off-edge", warm),
        ("off-edge", warm),
        ("airborne", warm),
        ("off-road", warm),
        ("place", warm),
        ("motion", warm),
        ("look-ahead", warm),
        ("off-road, parry", "off-road"),
        ("off-road, parry", "off-road-cold"),
        ("12 cars", "12 cars, minimal walk"),
        ("12 cars, after scalar work", "12 cars, minimal walk"),
        ("100,000 cars", "100,000 cars, 2 threads"),
        ("million", "million, 2 threads"),
        ("million", warm),
    ] {
        contest.ratio(slower, faster);
    }
    contest.run("resolve", "car");
}

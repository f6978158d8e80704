//! Instructions in the timed ticks of each scenario, counted by Callgrind. `.ci/baselines` runs and guards it.
//!
//! Valgrind offers AVX2 but not AVX-512, so that is the level on any recent x86-64 processor.
#![allow(missing_docs, reason = "gungraun's macros make public items")]

use gungraun::{
    Callgrind, EntryPoint, LibraryBenchmarkConfig, library_benchmark, library_benchmark_group, main,
};
use trackspace::Engine;
use trackspace_scenarios::internal::scenario::{Scenario, Setting};
use trackspace_scenarios::internal::stopwatch::Checks;

#[library_benchmark]
#[bench::resolve(Scenario::Resolve)]
#[bench::cold(Scenario::Cold)]
#[bench::standings(Scenario::Standings)]
#[bench::contacts(Scenario::Contacts)]
#[bench::race(Scenario::Race)]
#[bench::terrain(Scenario::Terrain)]
#[bench::look_ahead(Scenario::LookAhead)]
#[bench::place(Scenario::Place)]
#[bench::motion(Scenario::Motion)]
#[bench::some_off_edge(Scenario::SomeOffEdge)]
#[bench::off_edge(Scenario::OffEdge)]
#[bench::airborne(Scenario::Airborne)]
#[bench::grid(Scenario::Grid)]
#[bench::decks(Scenario::Decks)]
#[bench::uneven(Scenario::Uneven)]
#[bench::erratic(Scenario::Erratic)]
#[bench::teleports(Scenario::Teleports)]
#[bench::off_road(Scenario::OffRoad)]
#[bench::off_road_cold(Scenario::OffRoadCold)]
#[bench::scan(Scenario::Scan)]
#[bench::scan_sparse(Scenario::ScanSparse)]
#[bench::rays(Scenario::Rays)]
#[bench::walls(Scenario::Walls)]
fn pass(scenario: Scenario) -> u64 {
    // A tenth of the standard size, because Callgrind is slow.
    let setting = Setting { cars: Some(1000), length: Some(10_000.0), ..Setting::default() };
    scenario.scene(&setting).unwrap().pass(&Engine::single_threaded(), Checks::LastTick).unwrap().digest
}

library_benchmark_group!(name = suite, benchmarks = pass);

main!(
    config = LibraryBenchmarkConfig::default().tool(
        Callgrind::with_args(["--cache-sim=no"])
            .entry_point(EntryPoint::Custom("*::stopwatch::timed_tick".into()))
    ),
    library_benchmark_groups = suite
);

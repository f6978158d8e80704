//! The racing line against a tick of the minimal walk: `cargo bench --bench line`.

mod common;
#[path = "resolve/walk.rs"]
mod walk;

use std::time::Instant;

use trackspace::drive::{LinePlanner, Method};
use trackspace::{Generator, Track, TrackKind};
use trackspace_scenarios::internal::constants::{STANDARD_CARS, STANDARD_LENGTH};
use trackspace_scenarios::internal::workload::Workload;

use common::{Contest, Contestant};

fn endurance(length: f64) -> Track {
    Generator::new(TrackKind::Endurance).length(length).build().unwrap()
}

/// Monza if the public data is there; else a circuit with as many gates.
fn circuit() -> Track {
    let real = std::env::var_os("TRACKSPACE_DATA")
        .map(|data| std::path::Path::new(&data).join("tum/tracks/Monza.csv"));
    real.map_or_else(
        || endurance(5790.0).resampled(5.0).unwrap(),
        |path| trackspace::formats::load_track(path).unwrap(),
    )
}

fn main() {
    let (workload, planner) = (
        &Workload::standard(STANDARD_CARS, STANDARD_LENGTH).unwrap(),
        &LinePlanner::new(&circuit()).margin(0.75),
    );
    let mut contest = Contest::default();
    // Each counts as many items as a tick has cars, so that the ratios are in ticks.
    contest.add(walk::contestant::<false>("minimal walk", workload));
    for method in [Method::Hinge, Method::Curvature, Method::Time] {
        contest.add(Contestant::new(method.name(), STANDARD_CARS, move || {
            let start = Instant::now();
            assert!(planner.plan(method).unwrap().lap_time() > 60.0);
            vec![start.elapsed()]
        }));
        contest.ratio(method.name(), "minimal walk");
    }
    contest.run("line", "ten-thousandth of a run");

    if std::env::args().any(|argument| argument == "--bench") {
        println!("\none run each     method   µs per gate   peak bytes per gate");
        for (length, method) in [1e4, 1e5, 1e6]
            .into_iter()
            .flat_map(|length| [(length, Method::Curvature), (length, Method::Time)])
        {
            let track = endurance(length);
            let (gates, start) = (track.segments() as f64, Instant::now());
            let memory =
                allocation_counter::measure(|| assert!(LinePlanner::new(&track).plan(method).is_ok()));
            let (micros, bytes) =
                (start.elapsed().as_secs_f64() * 1e6 / gates, memory.bytes_max as f64 / gates);
            println!("{:>9} km {method:>10} {micros:>13.1} {bytes:>21.0}", length / 1e3);
        }
    }
}

//! Memory, build time and load time: `cargo bench --bench footprint`.

mod common;

use std::hint::black_box;
use std::time::{Duration, Instant};

use common::{Contest, Contestant};
use trackspace::formats::TrackReader;
use trackspace::{Car, CentrePoint, Generator, GeoOrigin, Locator, Track, TrackBuilder, TrackKind, Tracker};

/// The heap bytes that a value holds, per item.
fn bytes_each<T>(items: usize, make: impl FnOnce() -> T) -> f64 {
    let mut kept = None;
    allocation_counter::measure(|| kept = Some(make())).bytes_current as f64 / items as f64
}

fn timed<T>(work: impl FnOnce() -> T) -> Vec<Duration> {
    let start = Instant::now();
    let _result = black_box(work());
    vec![start.elapsed()]
}

fn endurance(gates: usize) -> Track {
    Generator::new(TrackKind::Endurance).length(2.0 * gates as f64).build().unwrap()
}

fn print_memory() {
    let (track, cars) = (endurance(50_000), 100_000);
    Locator::new(&track);
    let with_keys = || {
        let mut tracker = Tracker::new(&track, 0);
        tracker.reserve(cars);
        (0..cars as u64).for_each(|key| assert!(tracker.add(Car::new(!key)).is_ok()));
        tracker
    };
    println!("bytes per car                      {:>6.1}", bytes_each(cars, || Tracker::new(&track, cars)));
    println!("bytes per car, with chosen keys    {:>6.1}", bytes_each(cars, with_keys));
    println!(
        "bytes per gate, with the index     {:>6.1}",
        bytes_each(50_000, || Locator::new(&endurance(50_000)))
    );
}

/// The 153 km stage of the public data if that is there; else a trace of its size, rounded as it is.
fn stage() -> String {
    let real = std::env::var_os("TRACKSPACE_DATA")
        .map(|data| std::path::Path::new(&data).join("tour_de_france/trace_2022_11.geojson"));
    real.map(|path| std::fs::read_to_string(path).unwrap()).unwrap_or_else(|| {
        let (track, projection) =
            (endurance(80_000), GeoOrigin::new(45.0, 6.0).unwrap().projection(Default::default()));
        let place = |index: i32| {
            let [latitude, longitude, elevation] =
                projection.to_earth(track.place(12.4 * f64::from(index), 0.0, 0.0));
            format!("[{longitude:.5},{latitude:.5},{elevation:.0}]")
        };
        format!(
            r#"{{"type":"LineString","coordinates":[{}]}}"#,
            (0..12_300).map(place).collect::<Vec<_>>().join(",")
        )
    })
}

fn main() {
    print_memory();
    let stage = &stage();
    let load = || TrackReader::new().width(8.0).read_bytes("stage", stage.as_bytes()).unwrap();
    let gates = load().segments();
    let clean: Vec<CentrePoint> =
        endurance(gates).gates(0).map(|gate| CentrePoint::new(gate.centre.unwrap(), 8.0)).collect();
    let parse = || serde_json::from_str::<serde_json::Value>(stage).unwrap();

    let mut contest = Contest::default();
    for gates in [5_000, 50_000, 500_000] {
        let builder = TrackBuilder::from_gates(endurance(gates).gates(0));
        contest.add(Contestant::new(&format!("build {gates} gates"), gates, move || {
            let builder = builder.clone();
            timed(|| Locator::new(&builder.build().unwrap()))
        }));
    }
    contest.ratio("build 500000 gates", "build 5000 gates");

    contest.add(Contestant::new("load the stage", gates, || timed(load)));
    contest.add(Contestant::new("parse it and build a clean track", gates, || {
        timed(|| (parse(), TrackBuilder::from_centreline(clean.clone()).build().unwrap()))
    }));
    contest.add(Contestant::new("parse it", gates, || timed(parse)));
    contest.ratio("load the stage", "parse it and build a clean track");
    contest.run("footprint", "gate");
}

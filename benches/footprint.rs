//! Memory, build time and load time: `cargo bench --bench footprint`.

mod common;

use std::hint::black_box;
use std::time::{Duration, Instant};

use common::{Contest, Contestant};
use trackspace::drive::{Course, Simulation, SimulationBatch, SimulationOptions, Vehicle};
use trackspace::formats::TrackReader;
use trackspace::{
    Car, CentrePoint, Engine, Generator, GeoOrigin, Locator, Track, TrackBuilder, TrackKind, Tracker,
};
use trackspace_scenarios::internal::scenes::lobbies::{self, LOBBY_CARS};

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

/// After some ticks, by which all lists have their room. Tracks and courses are left out.
fn print_memory_of_lobbies() {
    const CARS: usize = 6000;
    let (courses, long) =
        (lobbies::courses(CARS).unwrap(), Course::new(&endurance(50_000), &Vehicle::default()).unwrap());
    let simulation = |course: &Course, cars: usize| {
        let mut options = SimulationOptions::default();
        options.engine = Engine::single_threaded();
        Simulation::new(course, cars, options).unwrap()
    };
    // A track's tables are built on first use.
    courses.iter().chain([&long]).for_each(|course| _ = simulation(course, 1).step());
    let many = bytes_each(CARS, || {
        let mut batch = SimulationBatch::new().with_engine(Engine::single_threaded());
        courses
            .iter()
            .cycle()
            .take(CARS / LOBBY_CARS)
            .for_each(|course| _ = batch.open(simulation(course, LOBBY_CARS)));
        (0..60).for_each(|_| _ = batch.step());
        batch
    });
    let one = bytes_each(CARS, || {
        let mut race = simulation(&long, CARS);
        (0..60).for_each(|_| _ = race.step());
        race
    });
    println!("bytes per bot in one race          {one:>6.1}");
    println!("bytes per bot in 500 lobbies       {many:>6.1}, or {:.2} times as many", many / one);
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
    print_memory_of_lobbies();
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

//! Scans, ray casts and wall contacts beside the warm tick and parry: `cargo bench -p trackspace-rivals --bench walls`.
//! With `TRACKSPACE_DATA`, the scans are on F1TENTH's and TU Munich's Monza.

#[path = "../common/mod.rs"]
mod common;

use std::hint::black_box;
use std::time::{Duration, Instant};

use parry2d::query::RayCast as _;
use parry3d::query::RayCast as _;
use trackspace::{Beams, Engine, Gate, Scan, Scanner, Track, TrackError, Tracker, outline};
use trackspace_scenarios::internal::constants::{FEW_TICKS, STANDARD_CARS, STANDARD_LENGTH, TICK};
use trackspace_scenarios::internal::scenes::rays::{RAY_LENGTH, Wheels};
use trackspace_scenarios::internal::scenes::resolving::Followed;
use trackspace_scenarios::internal::scenes::scans::{Lidar, Poses, SCANNING_CARS, ScanningCars};
use trackspace_scenarios::internal::scenes::walls::NearWalls;
use trackspace_scenarios::internal::stopwatch::{Checked, Checks, Pass, Stopwatch};
use trackspace_scenarios::internal::tracks::{CIRCUIT_LENGTH, MODEL_LENGTH, endurance, model_circuit};
use trackspace_scenarios::internal::workload::Workload;

use common::{Contest, Contestant};

/// The cars that parry scans from, since it is slow.
const PARRY_CARS: usize = 64;

fn ours<'a, T>(
    name: &str,
    items: usize,
    scene: &'a T,
    run: fn(&T, &Engine, Stopwatch) -> Checked<Pass>,
) -> Contestant<'a> {
    let pass = move |checks| run(scene, &Engine::single_threaded(), Stopwatch::new(checks)).unwrap().ticks;
    pass(Checks::LastTick);
    Contestant::new(name, items, move || pass(Checks::None))
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

fn real_or(path: &str, generate: fn(f64) -> Result<Track, TrackError>, length: f64) -> Track {
    match std::env::var_os("TRACKSPACE_DATA") {
        Some(folder) => trackspace::formats::load_track(std::path::Path::new(&folder).join(path)).unwrap(),
        None => generate(length).unwrap(),
    }
}

/// The same beams against the same walls, as a polyline in f32.
fn parry_scans(scene: &ScanningCars) -> impl FnMut() -> Vec<Duration> {
    use parry2d::math::Vector;
    let flat = |[x, y, _]: [f64; 3]| Vector::new(x as f32, y as f32);
    let (mut points, mut segments) = (Vec::new(), Vec::new());
    for wall in outline(&scene.track) {
        segments.extend((points.len() as u32..).take(wall.points.len() - 1).map(|first| [first, first + 1]));
        points.extend(wall.points.into_iter().map(flat));
    }
    let walls = parry2d::shape::Polyline::new(points, Some(segments));
    let (Lidar { beams, fov, max_range, .. }, Poses { positions, headings, .. }) =
        (Lidar::DENSE, &scene.ticks[0]);
    let fan = Beams::fan(beams, fov).unwrap();
    let turns: Vec<Vector> =
        fan.angles().iter().map(|&angle| flat([libm::cos(angle), libm::sin(angle), 0.0])).collect();
    let scan =
        move |ranges: &mut Vec<f32>| {
            ranges.clear();
            for (&position, &heading) in positions.iter().zip(headings).take(PARRY_CARS) {
                let rays = turns
                    .iter()
                    .map(|&turn| parry2d::query::Ray::new(flat(position), flat(heading).rotate(turn)));
                ranges.extend(rays.map(|ray| {
                    walls.cast_local_ray(&ray, max_range as f32, false).unwrap_or(max_range as f32)
                }));
            }
        };
    let (mut tracker, mut own, mut theirs) =
        (Tracker::new(&scene.track, positions.len()), Vec::new(), Vec::new());
    tracker.update(positions, TICK).unwrap();
    Scanner::new(fan, max_range).unwrap().scan(Scan::new(&tracker, positions, headings), &mut own).unwrap();
    scan(&mut theirs);
    let differing = own.iter().zip(&theirs).filter(|&(own, theirs)| (own - theirs).abs() > 0.01).count();
    assert!(differing < theirs.len() / 1000, "{differing} beams differ from parry's");
    move || (0..2).map(|_| timed(|| scan(&mut theirs))).collect()
}

/// The same rays against two triangles per quad in f32, with their normals.
fn parry_rays(scene: &Wheels) -> impl FnMut() -> Vec<Duration> {
    let narrow = |vector: [f64; 3]| parry3d::math::Vector::from(vector.map(|part| part as f32));
    let points: Vec<_> =
        scene.track.gates(0).flat_map(|Gate { left, right, .. }| [left, right].map(narrow)).collect();
    let count = points.len() as u32;
    let triangles = (0..count).map(|first| [first, (first + 1) % count, (first + 2) % count]).collect();
    let mesh = parry3d::shape::TriMesh::new(points, triangles).unwrap();
    let cast = move |[origins, directions]: &[Vec<[f64; 3]>; 2]| {
        let rays = origins
            .iter()
            .zip(directions)
            .map(|(&origin, &down)| parry3d::query::Ray::new(narrow(origin), narrow(down)));
        let hits = rays
            .filter_map(|ray| black_box(mesh.cast_local_ray_and_get_normal(&ray, RAY_LENGTH as f32, false)))
            .count();
        assert!(hits > origins.len() * 99 / 100, "parry's rays hit {hits} times");
    };
    move || scene.ticks[..3].iter().map(|rays| timed(|| cast(rays))).collect()
}

fn main() {
    let road = endurance(STANDARD_LENGTH).unwrap();
    let model = Workload::on(
        real_or("f1tenth/Monza_centerline.csv", model_circuit, MODEL_LENGTH),
        SCANNING_CARS,
        FEW_TICKS,
    );
    let circuit = Workload::on(real_or("tum/tracks/Monza.csv", endurance, CIRCUIT_LENGTH), SCANNING_CARS, 24);
    let [dense, with_cars] =
        [Lidar::DENSE, Lidar::DENSE_WITH_CARS].map(|lidar| ScanningCars::new(&model, lidar));
    let sparse = ScanningCars::new(&circuit, Lidar::SPARSE);
    let wheels = Wheels::new(&Workload::on(road.clone(), STANDARD_CARS, FEW_TICKS));
    let near_walls = NearWalls::new(Workload::on(road.clone(), STANDARD_CARS, 24));
    let racing = Followed::new(Workload::on(road, STANDARD_CARS, 120));

    let (mut contest, beams) = (Contest::default(), Lidar::DENSE.beams);
    contest.add(ours("warm tick", STANDARD_CARS, &racing, Followed::run));
    contest.add(ours("beam of 1,080", SCANNING_CARS * beams, &dense, ScanningCars::run));
    contest.add(ours("beam of 1,080 with three cars", SCANNING_CARS * beams, &with_cars, ScanningCars::run));
    contest.add(Contestant::new("parry2d's beam", PARRY_CARS * beams, parry_scans(&dense)));
    contest.add(ours("scan of 19", SCANNING_CARS, &sparse, ScanningCars::run));
    contest.add(ours("ray down", 4 * STANDARD_CARS, &wheels, Wheels::run));
    contest.add(Contestant::new("parry3d's ray down", 4 * STANDARD_CARS, parry_rays(&wheels)));
    contest.add(ours("wall contacts", STANDARD_CARS, &near_walls, NearWalls::run));
    contest.ratio("warm tick", "beam of 1,080");
    contest.ratio("parry2d's beam", "beam of 1,080");
    contest.ratio("beam of 1,080 with three cars", "beam of 1,080");
    contest.ratio("scan of 19", "warm tick");
    contest.ratio("parry3d's ray down", "ray down");
    contest.ratio("wall contacts", "warm tick");
    contest.run("walls", "car, beam or ray");
}

//! The tracks and helpers that the tests share. Unless stated, z is up and the road is 10 m wide.

use std::f64::consts::{PI, TAU};

use proptest::test_runner::{Config, RngSeed};
use trackspace::{Branch, CentrePoint, Fix, Locator, Status, Track, TrackBuilder, Tracker};
use ultraviolet::DVec3;

pub const TICK: f64 = 1.0 / 60.0;
pub type Point = [f64; 3];

/// Seeded, and with no file of past failures.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn near(found: impl Into<f64>, expected: f64, tolerance: f64) {
    approx::assert_abs_diff_eq!(found.into(), expected, epsilon = tolerance);
}

#[track_caller]
pub fn near_point<T: Into<f64>>(found: [T; 3], expected: Point, tolerance: f64) {
    let found = found.map(Into::into);
    assert!(distance(found, expected) <= tolerance, "{found:?} is not within {tolerance} of {expected:?}");
}

pub fn distance(a: Point, b: Point) -> f64 {
    (DVec3::from(a) - DVec3::from(b)).mag()
}

/// `count + 1` values from 0 to 1.
pub fn fractions(count: usize) -> impl Iterator<Item = f64> + Clone {
    (0..=count).map(move |step| step as f64 / count as f64)
}

pub fn line(points: impl IntoIterator<Item = Point>, width: f64) -> TrackBuilder {
    TrackBuilder::from_centreline(points.into_iter().map(|point| CentrePoint::new(point, width)))
}

pub fn straight(length: f64) -> Track {
    line([[0.0; 3], [length, 0.0, 0.0]], 10.0).build().unwrap()
}

pub fn on_circle(radius: f64, angle: f64) -> Point {
    [radius * angle.cos(), radius * angle.sin(), 0.0]
}

/// Anticlockwise about the origin.
pub fn circle_points(radius: f64, gates: usize) -> Vec<Point> {
    fractions(gates).take(gates).map(|turn| on_circle(radius, TAU * turn)).collect()
}

pub fn r50() -> Track {
    line(circle_points(50.0, 3142), 10.0).build().unwrap()
}

const RING_GATES: usize = 10_000;

pub fn ring_radius() -> f64 {
    1000.0 / RING_GATES as f64 / (2.0 * (PI / RING_GATES as f64).sin())
}

/// A circle whose chords sum to 1,000.
pub fn ring_builder() -> TrackBuilder {
    line(circle_points(ring_radius(), RING_GATES), 10.0)
}

pub fn ring() -> Track {
    ring_builder().build().unwrap()
}

pub fn on_ring(s: f64, offset: f64) -> Point {
    on_circle(ring_radius() + offset, TAU * s / 1000.0)
}

/// A pit lane 250 long outside the ring, from s = 900 to s = 100, with points every quarter of a metre.
pub fn pit_lane() -> Vec<Point> {
    let lane = |depth: f64| {
        fractions(20_000).map(move |t| on_ring(900.0 + 200.0 * t, depth * (PI * t).sin().powi(2)))
    };
    let length = |depth: f64| lane(depth).zip(lane(depth).skip(1)).map(|(a, b)| distance(a, b)).sum::<f64>();
    let (mut low, mut high) = (0.0, 100.0);
    for _ in 0..40 {
        let middle = (low + high) / 2.0;
        *(if length(middle) < 250.0 { &mut low } else { &mut high }) = middle;
    }
    lane(low).step_by(20).collect()
}

pub fn branch(points: impl IntoIterator<Item = Point>, width: f64) -> Branch {
    Branch::from_centreline(points.into_iter().map(|point| CentrePoint::new(point, width)))
}

pub fn ring_with_pit_lane() -> Track {
    ring_builder().branch(branch(pit_lane(), 6.0).fork(0, 900.0).join(0, 100.0)).build().unwrap()
}

/// 8 wide: out along y = 0, a left half circle of radius 6, and back along y = 12.
pub fn hairpin() -> Track {
    let out = fractions(1000).map(|t| [100.0 * t, 0.0, 0.0]);
    let bend =
        fractions(188).skip(1).map(|t| [100.0 + 6.0 * (PI * t).sin(), 6.0 - 6.0 * (PI * t).cos(), 0.0]);
    let back = fractions(1000).skip(1).map(|t| [100.0 - 100.0 * t, 12.0, 0.0]);
    line(out.chain(bend).chain(back), 8.0).build().unwrap()
}

pub const EIGHT_LENGTH: f64 = 160.0 + 120.0 * PI;

/// Two circles of radius 40 joined by tangents, from the origin heading (1, 1).
pub fn on_eight(s: f64, offset: f64) -> Point {
    let (half, s) = (EIGHT_LENGTH / 2.0, s.rem_euclid(EIGHT_LENGTH));
    let (mirror, s) = if s < half { (1.0, s) } else { (-1.0, s - half) };
    let (offset, diagonal) = (mirror * offset, 0.5_f64.sqrt());
    let [x, y] = if s < 40.0 {
        [(s + offset) * diagonal, (s - offset) * diagonal]
    } else if s > half - 40.0 {
        [(half - s + offset) * diagonal, (s - half + offset) * diagonal]
    } else {
        let angle = 0.75 * PI - (s - 40.0) / 40.0;
        [40.0 / diagonal + (40.0 - offset) * angle.cos(), (40.0 - offset) * angle.sin()]
    };
    [mirror * x, y, 0.0]
}

pub fn eight(spacing: f64) -> Track {
    let gates = (EIGHT_LENGTH / spacing) as usize;
    line(fractions(gates).take(gates).map(|t| on_eight(t * EIGHT_LENGTH, 0.0)), 10.0).build().unwrap()
}

/// Metres along one turn of the helix.
pub fn helix_turn() -> f64 {
    (TAU * 30.0).hypot(6.0)
}

pub fn on_helix(s: f64) -> Point {
    let [x, y, _] = on_circle(30.0, TAU * s / helix_turn());
    [x, y, 6.0 * s / helix_turn()]
}

/// Three turns of radius 30, 6 apart.
pub fn helix(spacing: f64) -> Track {
    let length = 3.0 * helix_turn();
    line(fractions((length / spacing) as usize).map(|t| on_helix(t * length)), 10.0).build().unwrap()
}

pub fn locate(track: &Track, point: Point) -> Fix {
    Locator::new(track).locate(&[point]).get(0).unwrap()
}

pub fn drive_with(tracker: &mut Tracker, seconds: f64, path: impl IntoIterator<Item = Point>) -> Vec<Fix> {
    path.into_iter().map(|point| tracker.update(&[point], seconds).unwrap().get(0).unwrap()).collect()
}

/// The fixes of one new car along a path, at 60 Hz.
pub fn drive(track: &Track, path: impl IntoIterator<Item = Point>) -> Vec<Fix> {
    drive_with(&mut Tracker::new(track, 1), TICK, path)
}

/// Steps of at most 0.25 m through some points.
pub fn glide(through: &[Point]) -> Vec<Point> {
    let leg = |pair: &[Point]| {
        let (from, to) = (DVec3::from(pair[0]), DVec3::from(pair[1]));
        fractions(((to - from).mag() * 4.0).ceil() as usize)
            .skip(1)
            .map(move |t| (from + (to - from) * t).into())
    };
    [through[0]].into_iter().chain(through.windows(2).flat_map(leg)).collect()
}

pub fn last(fixes: &[Fix]) -> Fix {
    *fixes.last().unwrap()
}

pub fn relocations(fixes: &[Fix]) -> usize {
    fixes.iter().filter(|fix| fix.relocated).count()
}

/// What every built track promises: each point of its road is on, and a car that holds its lane only advances.
pub fn assert_drivable(track: &Track, step: f64) {
    let stations = || fractions((track.length() / step).ceil() as usize).map(|t| t * track.length());
    for v in [-1.0, -0.6, 0.0, 0.7, 1.0] {
        let path: Vec<Point> = stations().map(|s| track.place(s, v, 0.0)).collect();
        for (fix, s) in Locator::new(track).locate(&path).iter().zip(stations()) {
            assert_eq!(fix.status, Status::On, "v = {v} at s = {s}: {fix:?}");
        }
        let mut tracker = Tracker::new(track, 1);
        tracker.restart(0, 0.0, trackspace::Hint::none()).unwrap();
        let fixes = drive_with(&mut tracker, TICK, path);
        for (fix, s) in fixes.iter().zip(stations()) {
            assert!(
                fix.status == Status::On && !fix.relocated && fix.step >= -1e-4,
                "v = {v} at s = {s}: {fix:?}"
            );
        }
        near(last(&fixes).progress, track.length(), 1e-2);
    }
}

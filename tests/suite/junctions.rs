//! Progress through forks and joins, and links between branches.

use trackspace::formats::{TrackFormat, TrackReader, TrackWriter};
use trackspace::{Engine, Fix, Simd, Track, Tracker};

use crate::shapes::*;

const STEP: f64 = 0.25;

/// Points `STEP` apart, or nearly, along straight lines.
pub fn through(corners: &[Point]) -> Vec<Point> {
    let leg = |pair: &[Point]| {
        let (from, to, steps) = (pair[0], pair[1], (distance(pair[0], pair[1]) / STEP).ceil() as usize);
        fractions(steps)
            .take(steps)
            .map(move |t| [0, 1, 2].map(|axis| from[axis] + t * (to[axis] - from[axis])))
    };
    corners.windows(2).flat_map(leg).chain(corners.last().copied()).collect()
}

/// No step goes back, or is longer than the steepest branch can explain.
#[track_caller]
pub fn assert_smooth(fixes: &[Fix], longest: f64) {
    for pair in fixes.windows(2) {
        let step = pair[1].progress - pair[0].progress;
        assert!((0.0..=longest).contains(&step) && !pair[1].relocated, "{pair:#?}");
        near(pair[1].step, step, 1e-5);
    }
}

/// A straight with a branch that leaves at an angle, and comes back at 50 degrees.
fn with_detour(degrees: f64) -> (Track, Vec<Point>) {
    let [x, y, _] = on_circle(60.0, degrees.to_radians());
    let corners = vec![
        [100.0, 0.0, 0.0],
        [100.0 + x, y, 0.0],
        [150.0, 90.0, 0.0],
        [225.0, 90.0, 0.0],
        [300.0, 0.0, 0.0],
    ];
    (straight(400.0).with_branch(branch(corners.clone(), 8.0)).unwrap(), corners)
}

#[test]
fn progress_is_smooth_on_any_line_through_a_fork_and_a_join() {
    for (degrees, shift) in
        [30.0, 60.0, 85.0, 115.0].into_iter().flat_map(|angle| [-2.5, 0.0, 2.5].map(|shift| (angle, shift)))
    {
        let (track, corners) = with_detour(degrees);
        let corners = corners.iter().map(|&[x, y, z]| [x + shift, y, z]);
        let path =
            through(&[[0.0; 3]].into_iter().chain(corners).chain([[390.0, 0.0, 0.0]]).collect::<Vec<_>>());
        let fixes = drive(&track, path.clone());
        assert_smooth(&fixes, 2.0 * STEP);
        assert!(fixes.iter().any(|fix| fix.route == 1));
        near(last(&fixes).progress, 390.0, 1e-4);
        for fix in fixes.iter().filter(|fix| (130.0..280.0).contains(&fix.s)) {
            near(fix.progress, fix.s, 1e-9);
        }
        // The wide path leaves all of this to the scalar one.
        let mut scalar =
            Tracker::new(&track, 1).with_engine(Engine::single_threaded().with_simd(Simd::Scalar).unwrap());
        assert_eq!(drive_with(&mut scalar, TICK, path), fixes);
    }
}

#[test]
fn driving_to_and_fro_through_a_fork_gains_nothing() {
    let (track, corners) = with_detour(60.0);
    let there = through(&[[80.0, 2.0, 0.0], [103.0, 2.0, 0.0], [corners[1][0] + 2.0, corners[1][1], 0.0]]);
    let trip: Vec<Point> = there.iter().chain(there.iter().rev()).copied().collect();
    near(last(&drive(&track, trip.repeat(5))).progress, 80.0, 1e-4);
}

/// On the ring of 1,000 m: a chord from 100 to 500, and a link from the ring at 330 to a place on the chord
/// whose even share of `s` would be 260.
fn linked() -> (Track, Vec<Point>) {
    let (from, to) = (on_ring(100.0, 0.0), on_ring(500.0, 0.0));
    let on_chord = [0, 1, 2].map(|axis| from[axis] + 0.4 * (to[axis] - from[axis]));
    let link = [on_ring(330.0, 0.0), on_ring(345.0, -20.0), on_chord];
    let track = ring_builder().branch(branch([from, to], 8.0)).branch(branch(link, 8.0)).build().unwrap();
    let ring = |from: f64, to: f64| fractions(100).map(move |t| on_ring(from + t * (to - from), 0.0));
    (
        track,
        through(
            &ring(0.0, 330.0).chain(link[1..].iter().copied()).chain(ring(500.0, 1000.0)).collect::<Vec<_>>(),
        ),
    )
}

#[test]
fn a_link_between_branches_awards_no_lap() {
    let (track, lap) = linked();
    let mut bytes = Vec::new();
    TrackWriter::new(TrackFormat::Baked).write(&track, &mut bytes).unwrap();
    let baked = TrackReader::new().read_bytes("", &bytes).unwrap();
    for same in
        [&track, &baked, &track.with_gap(0, 700.0, 710.0).unwrap(), &track.with_start_at(300.0).unwrap()]
    {
        let fixes = drive(same, lap.clone());
        assert!(fixes.iter().any(|fix| fix.route == 2) && same.warnings() == track.warnings());
        assert_smooth(&fixes, 3.0 * STEP);
        near(last(&fixes).progress - fixes[0].progress, 1000.0, 1e-3);
    }
    let reversed = track.reversed().unwrap();
    let fixes = drive(&reversed, lap.into_iter().rev());
    assert!(fixes.iter().any(|fix| fix.route == 2) && reversed.warnings().len() == track.warnings().len());
    assert_smooth(&fixes, 3.0 * STEP);
    near(last(&fixes).progress - fixes[0].progress, 1000.0, 1e-3);
}

#[test]
fn a_link_on_an_open_track_is_given_room() {
    let bypass =
        branch([[100.0, 0.0, 0.0], [200.0, 100.0, 0.0], [600.0, 100.0, 0.0], [700.0, 0.0, 0.0]], 8.0);
    let link = [[400.0, 0.0, 0.0], [420.0, 30.0, 0.0], [330.0, 70.0, 0.0], [350.0, 100.0, 0.0]];
    let track =
        line([[0.0; 3], [800.0, 0.0, 0.0]], 10.0).branch(bypass).branch(branch(link, 8.0)).build().unwrap();
    let path =
        [&[[0.0; 3]], &link[..], &[[600.0, 100.0, 0.0], [700.0, 0.0, 0.0], [790.0, 0.0, 0.0]]].concat();
    assert_smooth(&drive(&track, through(&path)), 2.0 * STEP);
}

#[test]
fn a_road_that_really_leads_back_loses_the_metres() {
    let back = [
        on_ring(300.0, 0.0),
        on_ring(320.0, 30.0),
        on_ring(290.0, 50.0),
        on_ring(210.0, 50.0),
        on_ring(180.0, 30.0),
        on_ring(200.0, 0.0),
    ];
    let track = ring_builder().branch(branch(back, 8.0)).build().unwrap();
    let round: Vec<Point> = fractions(20)
        .take(20)
        .map(|t| on_ring(200.0 + 100.0 * t, 0.0))
        .chain(back[..5].iter().copied())
        .collect();
    let fixes =
        drive(&track, through(&[round.repeat(3), vec![on_ring(200.0, 0.0), on_ring(250.0, 0.0)]].concat()));
    assert_eq!(relocations(&fixes), 0);
    near(last(&fixes).progress, 250.0, 1e-3);
}

//! Branches and jumps.

use std::f64::consts::PI;

use trackspace::{Coordinates, Hint, Locator, Placer, Status, Track, Tracker, WarningKind};

use crate::shapes::*;

/// Along a route at a steady `v`, with a lead-in and a lead-out on the roads that it leaves and joins.
fn along(track: &Track, route: usize, [from, to]: [f64; 2], steps: usize) -> Vec<Point> {
    fractions(steps).map(|t| track.section_on(route, from + (to - from) * t).unwrap().centre).collect()
}

fn routes_taken(fixes: &[trackspace::Fix]) -> Vec<usize> {
    let mut routes: Vec<usize> = fixes.iter().map(|fix| fix.route).collect();
    routes.dedup();
    routes
}

#[test]
fn a_pit_lane_across_the_start_line() {
    let track = ring_with_pit_lane();
    let lane = &track.routes()[1];
    near_point([lane.length(), lane.fork().unwrap().s, lane.join().unwrap().s], [250.0, 900.0, 100.0], 1e-3);
    assert!(track.warnings().is_empty());

    // At 20 m/s, 750 ticks cover the lane.
    let lap = fractions(900).map(|t| on_ring(900.0 * t, 0.0));
    let fixes = drive(
        &track,
        lap.chain(along(&track, 1, [900.0, 1100.0], 750).split_off(1)).chain(along(
            &track,
            0,
            [100.1, 150.0],
            200,
        )),
    );
    assert_eq!((routes_taken(&fixes), relocations(&fixes)), (vec![0, 1, 0], 0));
    assert!(fixes.iter().all(|fix| fix.status == Status::On));
    let in_lane = &fixes[900..=1650];
    in_lane[150..700].iter().for_each(|fix| near(fix.step * 60.0, 16.0, 1e-3));
    near(in_lane[375].progress, 1000.0, 1e-3);
    assert_eq!(in_lane[375].route, 1);
    near(in_lane[376].s, 16.0 / 60.0, 1e-3);
    near(last(&fixes).progress, 1150.0, 1e-3);
}

#[test]
fn progress_is_continuous_through_a_fork_that_is_found() {
    let found = ring_builder().branch(branch(pit_lane(), 6.0)).build().unwrap();
    for track in [found.resampled(0.5).unwrap(), found] {
        let lane = &track.routes()[1];
        near_point(
            [lane.length(), lane.fork().unwrap().s, lane.join().unwrap().s],
            [250.0, 900.0, 100.0],
            5e-3,
        );
        let path = [on_ring(899.75, 0.0)].into_iter().chain(pit_lane()).chain([on_ring(100.25, 0.0)]);
        let fixes = drive(&track, path);
        assert_eq!(routes_taken(&fixes), [0, 1, 0]);
        fixes[1..].iter().for_each(|fix| near(fix.step, 0.23, 0.1));
    }
}

#[test]
fn a_pit_lane_backwards_and_past_it() {
    let track = ring_with_pit_lane();
    let backwards = drive(&track, along(&track, 1, [150.0, -150.0], 1000));
    assert_eq!((routes_taken(&backwards), relocations(&backwards)), (vec![0, 1, 0], 0));
    near(last(&backwards).progress, -150.0, 1e-3);
    let past = drive(&track, fractions(1000).map(|t| on_ring(850.0 + 300.0 * t, 4.5)));
    assert_eq!(routes_taken(&past), [0]);
}

#[test]
fn a_slow_log_finds_the_branch() {
    let track = ring_with_pit_lane();
    for steps in [5, 7, 10, 13] {
        let fixes = drive_with(&mut Tracker::new(&track, 1), 1.0, along(&track, 1, [850.0, 1150.0], steps));
        assert_eq!((routes_taken(&fixes), relocations(&fixes)), (vec![0, 1, 0], 0));
        assert!(fixes.iter().all(|fix| fix.status == Status::On));
    }
}

#[test]
fn crossing_the_grass_to_a_branch_is_a_relocation() {
    let track = ring_with_pit_lane();
    let path = glide(&[on_ring(0.0, 0.0), track.section_on(1, 0.0).unwrap().centre]);
    let fixes = drive(&track, path.into_iter().chain(along(&track, 1, [0.0, 30.0], 100)));
    assert_eq!((routes_taken(&fixes), relocations(&fixes)), (vec![0, 1], 1));
}

fn bow(from: Point, to: Point, depth: f64) -> Vec<Point> {
    fractions(200)
        .map(|t| {
            [
                from[0] + (to[0] - from[0]) * t,
                from[1] + (to[1] - from[1]) * t + depth * (PI * t).sin().powi(2),
                0.0,
            ]
        })
        .collect()
}

#[test]
fn a_branch_off_a_branch() {
    let first = bow([100.0, 0.0, 0.0], [500.0, 0.0, 0.0], 60.0);
    let second = bow(first[60], [700.0, 0.0, 0.0], 150.0);
    let track = line([[0.0; 3], [800.0, 0.0, 0.0]], 10.0)
        .branch(branch(first, 8.0))
        .branch(branch(second, 8.0))
        .build()
        .unwrap();
    assert_eq!((track.routes()[2].fork().unwrap().route, track.routes()[2].join().unwrap().route), (1, 0));
    let fixes = drive(&track, along(&track, 2, [0.0, 800.0], 2000));
    assert_eq!((routes_taken(&fixes), relocations(&fixes)), (vec![0, 1, 2, 0], 0));
    near(last(&fixes).progress, 800.0, 1e-3);
    assert!(fixes.iter().all(|fix| fix.status == Status::On && fix.step.abs() < 5.0));
}

#[test]
fn a_branch_that_misses_the_road_is_joined_to_it() {
    let builder = line([[0.0; 3], [800.0, 0.0, 0.0]], 10.0)
        .branch(branch(bow([100.0, 15.0, 0.0], [500.0, 12.0, 1.0], 60.0), 8.0));
    let track = builder.clone().build().unwrap();
    assert_eq!(track.warnings().iter().filter(|warning| warning.kind == WarningKind::LooseBranch).count(), 2);
    let [fork, join] = [track.routes()[1].fork(), track.routes()[1].join()].map(|end| end.unwrap().s);
    let fixes = drive(
        &track,
        [[0.0; 3]].into_iter().chain(along(&track, 1, [fork, join], 2000)).chain([[550.0, 0.0, 0.0]]),
    );
    assert_eq!((routes_taken(&fixes), relocations(&fixes)), (vec![0, 1, 0], 0));
    assert!(fixes.iter().all(|fix| fix.status == Status::On));
    assert_eq!(builder.strict(true).build().unwrap_err().route(), 1);
}

#[test]
fn a_branch_that_does_not_fit_is_refused() {
    let lane = || branch(bow([100.0, 0.0, 0.0], [500.0, 0.0, 0.0], 60.0), 8.0);
    let backwards = branch(bow([500.0, 0.0, 0.0], [100.0, 0.0, 0.0], 60.0), 8.0);
    for bad in
        [lane().fork(3, 100.0), lane().join(0, 900.0), lane().fork(0, f64::NAN), backwards, branch([], 8.0)]
    {
        assert!(straight(800.0).with_branch(bad).unwrap_err().to_string().starts_with("branch 1: "));
    }
}

#[test]
fn lookups_and_look_ahead_know_the_routes() {
    let track = ring_with_pit_lane();
    let points = [905.0, 905.0, 20.0].map(|s| track.section_on(1, s).unwrap().centre);
    let hints = [Hint::none(), Hint::none().route(1), Hint::none()];
    assert_eq!(Locator::new(&track).locate_with_hints(&points, &hints).unwrap().route(), [0, 1, 1]);

    // From the middle of the lane, 125 m lead to the join.
    let mut samples = Vec::new();
    Placer::new(&track)
        .look_ahead(Coordinates::new(&[0.0]).route(&[1]), &[[0.0, 1.0, 0.0]], None, &[155.0], &mut samples)
        .unwrap();
    let (car, [x, y, _]) = (track.section_on(1, 0.0).unwrap().centre, on_ring(130.0, 0.0));
    near_point(samples[0].centre, [y, car[0] - x, 0.0], 2e-3);
}

#[test]
fn a_jump_over_a_gap() {
    let track = line([[0.0; 3], [400.0, 0.0, 0.0]], 10.0).gap(0, 200.0, 240.0).build().unwrap();
    assert_eq!(
        (track.gaps(0), [199.0, 201.0, 239.0, 241.0].map(|s| track.section(s).gap)),
        (vec![[200.0, 240.0]], [false, true, true, false])
    );
    let flight = |tick: i32| {
        let time = f64::from(tick) * TICK;
        [200.0 + 30.0 * time, 0.0, (8.0 * time - 9.81 * time * time / 2.0).max(0.0)]
    };
    let fixes = drive(&track, (-30..130).map(flight));
    assert!(fixes.iter().all(|fix| fix.status == Status::On && !fix.relocated));
    fixes[1..].iter().for_each(|fix| near(fix.step, 0.5, 1e-4));
    near(fixes.iter().map(|fix| fix.height).fold(0.0, f64::max), 3.262, 1e-3);
}

#[test]
fn a_gap_may_span_the_line_but_not_leave_its_route() {
    let track = ring_builder().gap(0, 990.05, 10.05).build().unwrap();
    assert_eq!([989.0, 995.0, 5.0, 11.0].map(|s| track.section(s).gap), [false, true, true, false]);
    for (route, from, to) in [(0, 60.0, 50.0), (0, 50.0, 101.0), (1, 10.0, 20.0), (0, f64::NAN, 20.0)] {
        assert!(straight(100.0).with_gap(route, from, to).unwrap_err().cause().contains("gap"));
    }
}

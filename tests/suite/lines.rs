//! Racing lines and speed profiles, against closed forms. Friction is 1 unless stated.

use std::f64::consts::{PI, TAU};

use trackspace::drive::{LinePlanner, Method, RacingLine, Trouble, Vehicle};
use trackspace::{CentrePoint, Generator, Status, Track, TrackBuilder, TrackKind};
use trackspace_core::internal::Digest;

use crate::shapes::*;

const G: f64 = 9.81;

fn planner(track: &Track, change: impl FnOnce(&mut Vehicle)) -> LinePlanner {
    let mut vehicle = Vehicle::default();
    vehicle.grip = G;
    change(&mut vehicle);
    LinePlanner::new(track).vehicle(vehicle)
}

fn troubles(line: &RacingLine) -> Vec<Trouble> {
    line.trouble_spots().iter().map(|spot| spot.trouble).collect()
}

fn slowest(line: &RacingLine) -> f64 {
    line.points().iter().map(|point| point.speed).fold(f64::MAX, f64::min)
}

/// At the points and between them, by the tracker.
pub fn assert_keeps_margin(track: &Track, line: &RacingLine, margin: f64) {
    let between = |pair: &[trackspace::drive::LinePoint]| {
        let (from, to) = (pair[0].position, pair[1].position);
        [0.0, 0.3, 0.6].map(|t| [0, 1, 2].map(|axis| from[axis] + t * (to[axis] - from[axis])))
    };
    for fix in drive(track, line.points().windows(2).flat_map(between)) {
        assert!(fix.status == Status::On && fix.left.min(fix.right) > margin - 2e-3, "{fix:?}");
    }
}

#[test]
fn least_curvature_is_not_least_time() {
    for gates in [315, 3142] {
        let track = line(circle_points(50.0, gates), 10.0).build().unwrap();
        let planner = planner(&track, |_| {});
        let [curvature, time] = [Method::Curvature, Method::Time].map(|method| planner.plan(method).unwrap());
        near_point(
            [curvature.lap_time(), planner.centreline().unwrap().lap_time(), time.lap_time()],
            [14.742, 14.185, 13.606],
            5e-3,
        );
        near(curvature.bending_energy(), TAU / 54.0, 1e-5);
        near_point(
            [curvature.at(17.0).offset, time.at(-17.0).offset, curvature.at(3.0).curvature],
            [4.0, -4.0, 1.0 / 54.0],
            0.02,
        );
    }
}

fn stadium() -> Track {
    let bend = |x: f64, from: f64| {
        fractions(785).map(move |t| [x + 25.0 * (from + PI * t).sin(), -25.0 * (from + PI * t).cos(), 0.0])
    };
    let straight = |from: f64, y: f64| {
        fractions(5000).skip(1).take(4999).map(move |t| [from + (500.0 - 2.0 * from) * t, y, 0.0])
    };
    line(straight(0.0, -25.0).chain(bend(500.0, 0.0)).chain(straight(500.0, 25.0)).chain(bend(0.0, PI)), 10.0)
        .build()
        .unwrap()
}

#[test]
fn a_stadium_wherever_its_start_line_is() {
    for start in [0.0, 250.0, 450.0, 530.0] {
        let track = stadium().with_start_at(start).unwrap();
        let line = planner(&track, |car| (car.top_speed, car.accel, car.brake) = (50.0, 5.0, 8.0))
            .centreline()
            .unwrap();
        near_point([line.lap_time(), slowest(&line), 0.0], [37.695, 15.660, 0.0], 0.01);
        assert_eq!((line.braking_zones().len(), troubles(&line)), (2, vec![Trouble::HardBraking; 2]));
        line.braking_zones()
            .iter()
            .for_each(|zone| near((zone.to_s - zone.from_s).rem_euclid(track.length()), 140.922, 0.3));
        assert!(line.standing_time() > line.lap_time() + 1.0 && line.flying_time() == line.lap_time());
        near(line.at(line.points()[0].s - 1e-9).time, line.lap_time(), 1e-6);
    }
}

#[test]
fn banking_crests_and_loops_change_the_limits() {
    let banked = circle_points(50.0, 3142)
        .into_iter()
        .map(|point| CentrePoint::new(point, 10.0).with_banking(-20_f64.to_radians()));
    near(
        slowest(
            &planner(&TrackBuilder::from_centreline(banked).build().unwrap(), |_| {}).centreline().unwrap(),
        ),
        32.433,
        2e-3,
    );
    near(slowest(&planner(&r50(), |_| {}).centreline().unwrap()), 22.147, 1e-3);

    // A road that is all crest or all loop, of this radius, over these angles from its top or bottom.
    let arc = |radius: f64, sign: f64, angles: [f64; 2]| {
        let point = move |t: f64| {
            let (sin, cos) = (angles[0] + (angles[1] - angles[0]) * t).sin_cos();
            CentrePoint::new([radius * sin, 0.0, sign * radius * cos], 10.0).with_up([sign * sin, 0.0, cos])
        };
        fractions(800).map(point).collect::<Vec<_>>()
    };
    let crest = TrackBuilder::from_centreline(arc(40.0, 1.0, [0.0, 0.01])).build().unwrap();
    let flying = planner(&crest, |_| {}).centreline().unwrap();
    near(flying.length() / flying.flying_time(), 19.809, 2e-3);

    let ring = TrackBuilder::from_centreline(arc(10.0, -1.0, [0.0, TAU])).build().unwrap();
    let [slow, fast] =
        [9.0, 40.0].map(|speed| planner(&ring, |car| car.top_speed = speed).centreline().unwrap());
    assert_eq!((troubles(&slow), troubles(&fast)), (vec![Trouble::TooSlowForLoop], vec![]));
    near(slow.trouble_spots()[0].needed_speed.unwrap(), 9.905, 1e-3);
}

#[test]
fn a_hump_a_climb_and_a_jump_are_trouble() {
    let road =
        |height: fn(f64) -> f64| line(fractions(1600).map(|t| [800.0 * t, 0.0, height(800.0 * t)]), 10.0);
    let hump = road(|x| 2.0 * (-((x - 600.0) / 15.0).powi(2)).exp()).build().unwrap();
    assert!(troubles(&planner(&hump, |_| {}).centreline().unwrap()).contains(&Trouble::LiftOff));
    let climb = road(|x| 0.3 * x).build().unwrap();
    assert_eq!(troubles(&planner(&climb, |car| car.accel = 2.0).centreline().unwrap()), [Trouble::TooSteep]);

    // The ramp rises 1 in 5 to a lip 2 m high, and the landing is level with the lip.
    let ramp = road(|x| (0.2 * (x - 390.0)).clamp(0.0, 2.0)).build().unwrap();
    let lip = 390.0 + 104_f64.sqrt();
    let jump = ramp.with_gap(0, lip, lip + 40.0).unwrap();
    let [slow, fast] =
        [25.0, 40.0].map(|speed| planner(&jump, |car| car.top_speed = speed).centreline().unwrap());
    assert_eq!((troubles(&slow), troubles(&fast)), (vec![Trouble::TooSlowForJump], vec![]));
    near(
        slow.trouble_spots()[0].needed_speed.unwrap(),
        (G * 40.0 / (2.0 * 0.2_f64.atan()).sin()).sqrt(),
        1e-3,
    );
}

#[test]
fn aerodynamics_and_tables() {
    let speed = |change: fn(&mut Vehicle)| slowest(&planner(&r50(), change).centreline().unwrap());
    near(speed(|car| car.downforce = 0.005), (G / (0.02 - 0.005)).sqrt(), 1e-3);
    near(speed(|car| car.grip_by_speed = vec![[0.0, 9.0, 4.0], [40.0, 9.0, 12.0]]), 20.0, 0.01);
    near(speed(|car| car.radius_by_speed = vec![[5.0, 10.0], [25.0, 90.0]]), 15.0, 1e-3);
    let end =
        |change: fn(&mut Vehicle)| planner(&straight(5000.0), change).centreline().unwrap().at(5000.0).speed;
    near(end(|car| car.drag = 0.002), 50.0, 1e-3);
    near(end(|car| car.accel_by_speed = vec![[10.0, 5.0], [30.0, 0.0]]), 30.0, 1e-3);
    assert_eq!(
        troubles(&planner(&r50(), |car| car.radius_by_speed = vec![[0.0, 60.0]]).centreline().unwrap()),
        [Trouble::TooTight]
    );
}

#[test]
fn every_kind_of_track_gets_a_quick_line_inside_its_margins() {
    let generated = [TrackKind::Coaster, TrackKind::Endurance]
        .map(|kind| Generator::new(kind).length(4000.0).build().unwrap());
    for track in generated.into_iter().chain([
        hairpin(),
        helix(2.0),
        straight(3.0),
        line(circle_points(80.0, 4), 10.0).build().unwrap(),
    ]) {
        let planner = planner(&track, |_| {});
        let [hinge, curvature, time] =
            [Method::Hinge, Method::Curvature, Method::Time].map(|method| planner.plan(method).unwrap());
        for other in [&hinge, &curvature, &time, &planner.centreline().unwrap()] {
            assert_keeps_margin(&track, other, 1.0);
            assert!(
                time.lap_time() <= other.lap_time()
                    && curvature.bending_energy() <= other.bending_energy() + 1e-6,
                "{track:?}"
            );
        }
    }
}

#[test]
fn a_line_is_the_same_everywhere_and_profiles_to_itself() {
    let track = Generator::new(TrackKind::Coaster).length(3000.0).build().unwrap();
    let planner = LinePlanner::new(&track);
    let (line, mut digest) = (planner.plan(Method::Time).unwrap(), Digest::default());
    line.points()
        .iter()
        .flat_map(|point| [point.offset, point.speed])
        .for_each(|value| digest.add(value.to_bits()));
    assert_eq!(digest.value(), 13093608605326147429);
    let mut positions: Vec<Point> = line.points().iter().map(|point| point.position).collect();
    positions.rotate_left(700);
    near(planner.profile(&positions).unwrap().lap_time(), line.lap_time(), 1e-3);
    assert!(planner.profile(&positions[..500]).unwrap_err().cause().contains("one lap"));
}

#[test]
fn the_chain_can_be_stepped() {
    let planner = LinePlanner::new(&eight(2.0));
    let (mut chain, mut steps) = (planner.hinge_chain().unwrap(), 0);
    near_point(chain.positions().next().unwrap(), [0.0; 3], 1e-9);
    while chain.step() {
        steps += 1;
    }
    assert!(
        steps > 3
            && chain.positions().eq(planner
                .plan(Method::Hinge)
                .unwrap()
                .points()
                .iter()
                .map(|point| point.position))
    );
}

#[test]
fn a_lap_through_the_pit_lane() {
    let track = ring_with_pit_lane().resampled(2.0).unwrap();
    let line = LinePlanner::new(&track).route(1).plan(Method::Time).unwrap();
    let mut targets = Vec::new();
    line.targets(&[980.0, 480.0], 30.0, &mut targets);
    assert!(
        line.points().is_sorted_by_key(|point| point.s) && (targets[0].route, targets[1].route) == (1, 0)
    );
    let fix = locate(&track, targets[0].position);
    near_point([fix.s, fix.offset, fix.route as f64], [10.0, targets[0].offset, 1.0], 0.02);
    assert!(
        drive(&track, line.points().iter().map(|point| point.position))
            .iter()
            .all(|fix| fix.status == Status::On)
    );
}

#[test]
fn an_impossible_request_names_its_place() {
    let points = [(0.0, 10.0), (50.0, 10.0), (53.0, 3.0), (56.0, 10.0)]
        .map(|(x, width)| CentrePoint::new([x, 0.0, 0.0], width));
    let track = TrackBuilder::from_centreline(points).build().unwrap();
    assert_eq!(LinePlanner::new(&track).margin(2.0).plan(Method::Time).unwrap_err().s(), Some(53.0));
    assert_eq!(
        troubles(&LinePlanner::new(&track).margin(1.5).plan(Method::Time).unwrap()),
        [Trouble::TooNarrow]
    );
    let bad = [
        planner(&track, |car| car.grip = f64::NAN),
        planner(&track, |car| car.accel_by_speed = vec![[5.0, 1.0]; 2]),
    ];
    for planner in
        bad.into_iter().chain([LinePlanner::new(&track).margin(-1.0), LinePlanner::new(&track).route(1)])
    {
        assert!(planner.plan(Method::Hinge).is_err());
    }
}

#[test]
fn a_road_with_next_to_no_width_gets_a_bounded_number_of_points() {
    let track = line([[0.0; 3], [3000.0, 0.0, 0.0], [3000.0, 2000.0, 0.0]], 1e-5).build().unwrap();
    let found = LinePlanner::new(&track).margin(0.0).plan(Method::Curvature).unwrap();
    assert!(found.points().len() < 10_100 && (found.length() - 5000.0).abs() < 0.01);
}

#[test]
fn a_line_is_sampled_by_time_with_its_heading() {
    let line = LinePlanner::new(&r50()).centreline().unwrap();
    let (first, lap) = (line.at_time(0.0), line.lap_time());
    let later = line.at_time(2.0 * lap + lap / 8.0);
    near_point(later.position, on_circle(50.0, std::f64::consts::FRAC_PI_4), 0.02);
    near(later.heading - first.heading, std::f64::consts::FRAC_PI_4, 1e-3);

    // From rest, at the default 5 m/s².
    let line = LinePlanner::new(&straight(1000.0)).centreline().unwrap();
    [0.3, 4.0, 9.0].into_iter().for_each(|time| near(line.at_time(time).s, 2.5 * time * time, 0.01));
    assert_eq!((line.at_time(-1.0).s, line.at_time(1e3).s), (0.0, 1000.0));
}

//! Frenet states.

use trackspace::{Frenet, FrenetState, Generator, PathState, Track, TrackKind};

use crate::shapes::*;

fn to_world(track: &Track, states: &[FrenetState]) -> Vec<PathState> {
    let mut path = Vec::new();
    Frenet::new(track).to_world(states, &mut path);
    path
}

#[test]
fn on_a_circle_they_are_polar_coordinates() {
    let track = line(circle_points(50.0, 4000), 10.0).closed(true).build().unwrap();
    let (s, d) = ([40.0, 12.0, -1.5], [2.0, -3.0, 0.7]);
    let point = to_world(&track, &[FrenetState { s, d }])[0];
    let ([r, r1, r2], [angle, rate, gain]) = ([50.0 - d[0], -d[1], -d[2]], s.map(|part| part / 50.0));
    let (velocity, acceleration) = ([r1, r * rate], [r2 - r * rate * rate, r * gain + 2.0 * r1 * rate]);
    let speed = velocity[0].hypot(velocity[1]);
    near_point(point.position, on_circle(r, angle), 1e-4);
    near(point.heading, angle + velocity[1].atan2(velocity[0]), 1e-4);
    near(point.speed, speed, 1e-4);
    near(point.acceleration, (velocity[0] * acceleration[0] + velocity[1] * acceleration[1]) / speed, 1e-3);
    near(
        point.curvature,
        (velocity[0] * acceleration[1] - velocity[1] * acceleration[0]) / speed.powi(3),
        1e-5,
    );
}

#[test]
fn in_a_tightening_bend_the_acceleration_is_the_rate_of_the_speed() {
    let track = line(fractions(3000).map(|t| [100.0 * t, 40.0 * t.powi(3), 0.0]), 10.0)
        .closed(false)
        .build()
        .unwrap();
    let at = |time: f64| FrenetState {
        s: [20.0 + 10.0 * time, 10.0, 0.0],
        d: [4.0 - time * time / 2.0, -time, -1.0],
    };
    let path = to_world(&track, &[0.45, 0.5, 0.55].map(at));
    near(path[1].acceleration, (path[2].speed - path[0].speed) / 0.1, 0.01);
    near(path[1].curvature, (path[2].heading - path[0].heading) / 0.1 / path[1].speed, 1e-4);
}

#[test]
fn each_way_undoes_the_other() {
    for kind in [TrackKind::Circuit, TrackKind::Figure8, TrackKind::Oval] {
        let track = Generator::new(kind).build().unwrap();
        let state = |t: f64| FrenetState {
            s: [(3.0 * t - 1.0) * track.length(), 20.0, 9.0 * t],
            d: [5.0 * (99.0 * t).sin(), 4.0 - 8.0 * t, 2.0],
        };
        let (states, mut back): (Vec<_>, _) = (fractions(997).map(state).collect(), Vec::new());
        let around: Vec<f64> = states.iter().map(|state| state.s[0] + 3.0).collect();
        Frenet::new(&track).from_world(&to_world(&track, &states), Some(&around), &mut back).unwrap();
        for (found, given) in back.iter().zip(&states) {
            near_point(found.s, given.s, 1e-2);
            near_point(found.d, given.d, 1e-2);
        }
    }
}

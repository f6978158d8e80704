//! Where a car is put back on the road.

use trackspace::{Generator, TrackKind};

use super::{lone, race_with, run};
use crate::shapes::*;

#[test]
fn cars_that_fall_into_a_gap_respawn_with_a_run_up_and_apart() {
    let mut race =
        race_with(&ring_builder().gap(0, 200.0, 240.0).build().unwrap(), 2, |rules| rules.traffic = true);
    let falling = |s: i32| {
        let [x, y, _] = on_ring(f64::from(s), 0.0);
        [x, y, -0.2 * f64::from((s - 1200).max(0))]
    };
    run(&mut race, TICK, (0..1250).map(|s| [falling(s), falling(s - 9)]));
    let places = [0, 1].map(|car| race.respawn(car).unwrap());
    near_point([places[0].s, places[1].s, race.timing(1).unwrap().distance], [150.0, 144.0, 1144.0], 1e-3);
    near_point(places[1].section.centre, on_ring(144.0, 0.0), 1e-3);
    near(race.traffic(1).unwrap().ahead.unwrap().distance, 6.0, 1e-3);
    assert_eq!(run(&mut race, TICK, [[on_ring(150.5, 0.0), on_ring(144.5, 0.0)]]), []);
    assert_eq!(race.timing(0).unwrap().laps, 1);
}

#[test]
fn a_respawn_is_behind_where_the_car_left_the_road() {
    let mut race = race_with(&straight(1000.0), 1, |_| {});
    lone(&mut race, glide(&[[0.0; 3], [100.0, 0.0, 0.0], [400.0, 30.0, 0.0]]));
    near(race.respawn(0).unwrap().s, 144.0, 1e-3);

    let mut grid = race_with(&straight(1000.0), 2, |_| {});
    run(&mut grid, TICK, [[[1.0, 0.0, 0.0], [2.0, 20.0, 0.0]]]);
    near(grid.respawn(1).unwrap().s, 12.0, 1e-3);
}

#[test]
fn a_respawn_is_never_in_a_loop_and_has_the_run_up_for_the_next() {
    let track = Generator::new(TrackKind::Coaster).length(4000.0).seed(3).build().unwrap();
    let is_upside_down = |s: f64| track.section(s).up[2] < -0.9;
    let ceilings: Vec<f64> = (0..4000).map(f64::from).filter(|&s| is_upside_down(s)).collect();
    assert!(!ceilings.is_empty());
    for s in (0..4000).step_by(13).map(f64::from) {
        let mut race = race_with(&track, 0, |_| {});
        race.join(trackspace::Car::new(0).start(s), Default::default()).unwrap();
        lone(&mut race, [track.place(s, 0.0, 0.3)]);
        let place = race.respawn(0).unwrap();
        let to_ceiling = ceilings
            .iter()
            .map(|ceiling| (ceiling - place.s).rem_euclid(track.length()))
            .fold(f64::MAX, f64::min);
        assert!(
            place.section.up[2] > 0.75 && place.section.forward[2] < 0.43 && !place.section.gap,
            "{s}: {place:?}"
        );
        assert!(to_ceiling > 50.0 && race.distances()[0] < s - 5.9, "{s}: {place:?}");
    }
}

#[test]
fn a_respawn_over_half_a_lap_back_is_not_taken_for_a_step_forward() {
    let mut race = race_with(&ring_builder().gap(0, 700.0, 720.0).build().unwrap(), 1, |rules| {
        rules.respawn_run_up = 600.0
    });
    lone(&mut race, super::round_ring(0, 710, 0.0));
    near_point(
        [race.respawn(0).unwrap().s, race.distances()[0], race.tracker().fixes().progress()[0]],
        [100.0; 3],
        1e-2,
    );
}

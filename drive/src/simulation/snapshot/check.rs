//! Whether stored values can be those of a simulation. A good checksum does not show that.

use trackspace_spatial::Tracker;

use super::v1::{CarV1, ControlV1, ON_RUN_UP, RouteChoiceV1, StateV1, TotalsV1, TouchV1};
use super::v2::CrashesV2;
use crate::road_users::Obstacle;
use crate::simulation::data::SimulationData;

/// Counts stay under this, so that they cannot overflow later.
const MOST_COUNT: u64 = 1 << 62;

/// `tracker` is that of the restored race.
pub fn is_sound(
    data: &SimulationData,
    tracker: &Tracker,
    state: &StateV1,
    obstacles: &[Option<Obstacle>],
) -> bool {
    let (rows, routes, groups) =
        (tracker.rows(), tracker.track().routes().len(), data.beginnings.of(0).groups);
    let is_car = |row: u64| usize::try_from(row).is_ok_and(|row| tracker.active().get(row) == Some(&true));
    let is_choice = |choice: &RouteChoiceV1| {
        usize::from(choice.next) < routes && choice.leg.iter().all(|end| end.is_finite())
    };
    let is_control = |control: &ControlV1| {
        is_car(control.row) && control.throttle.abs() <= 1.0 && control.steer.is_finite()
    };
    let is_touch = |&TouchV1 { car, other, normal, depth }: &TouchV1| {
        let is_obstacle = other as usize >= rows && !obstacles.is_empty();
        is_car(car.into())
            && (is_obstacle
                || is_car(other.into()) && tracker.groups()[car as usize] == tracker.groups()[other as usize])
            && normal.iter().all(|part| part.abs() < 2.0)
            && depth.is_finite()
    };
    let TotalsV1 { car_ticks, off_track_ticks, contacts, respawns } = state.totals;
    (0..rows).all(|row| {
        tracker.groups()[row] < groups && (!tracker.active()[row] || tracker.keys()[row] == row as u64)
    }) && state.cars.len() == rows
        && state.cars.iter().all(|car| usize::from(car.route) < routes && has_numbers(car))
        && state.choices.len() == if routes > 1 { rows } else { 0 }
        && state.choices.iter().all(is_choice)
        && state.touches.iter().all(is_touch)
        && state.requests.iter().all(|request| is_car(request.row))
        && state.controls.iter().all(is_control)
        && state.controls.is_sorted_by(|a, b| a.row < b.row)
        && [state.ticks, car_ticks, off_track_ticks, contacts, respawns]
            .iter()
            .all(|&count| count < MOST_COUNT)
}

pub fn are_sound(crashes: &CrashesV2, rows: usize) -> bool {
    crashes.wall_hits < MOST_COUNT
        && crashes.cars.iter().all(|car| (car.row as usize) < rows && (0.0..=f32::MAX).contains(&car.speed))
}

fn has_numbers(car: &CarV1) -> bool {
    let singles = [
        car.yaw_rate,
        car.tank,
        car.air_time,
        car.off_line,
        car.wanted_lateral,
        car.cap,
        car.stalled,
        car.waited,
    ];
    singles.iter().chain(&car.velocity).chain(&car.nose).all(|number| number.is_finite())
        && car.position.iter().chain([&car.farthest]).all(|number| number.is_finite())
        && (f64::MIN..=ON_RUN_UP).contains(&car.ghost_until)
}

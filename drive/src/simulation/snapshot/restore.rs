//! From the stored types to a simulation.

use trackspace_race::{CarState, Race};

use super::extras::Extras;
use super::v1::{CarV1, ControlV1, ON_RUN_UP, StateV1, TotalsV1, TouchV1};
use super::v2::{CrashV2, CrashesV2};
use crate::bots::RouteChoice;
use crate::simulation::cars::Cars;
use crate::simulation::contacts::{Other, Touch};
use crate::simulation::data::SimulationData;
use crate::simulation::given::Given;
use crate::simulation::recovery::Request;
use crate::simulation::results::Totals;
use crate::simulation::status::{CarStatus, Ghost, Role};
use crate::vehicle::Control;

/// The state must be sound.
pub fn restore_state(
    data: &mut SimulationData,
    race: Race,
    state: StateV1,
    crashes: CrashesV2,
    extras: Extras,
) {
    (0..data.cars.rows()).for_each(|row| data.vacate(row));
    data.race = race;
    data.fit_rows();
    data.respawned.clear();
    extras.restore(data);
    let SimulationData { race, cars, touches, requests, .. } = data;
    for (row, car) in state.cars.into_iter().enumerate() {
        restore_car(race, cars, row, car);
    }
    for (choice, stored) in cars.bots.choices.iter_mut().zip(state.choices) {
        *choice = RouteChoice { leg: stored.leg, next: stored.next };
    }
    for ControlV1 { row, throttle, steer, boost, grip } in state.controls {
        cars.give_control(
            row as usize,
            Some(Given::Pedals(Control { boost, grip, ..Control::new(throttle, steer) })),
        );
    }
    let TotalsV1 { car_ticks, off_track_ticks, contacts, respawns } = state.totals;
    cars.counts.of_mut(0).totals =
        Totals { car_ticks, off_track_ticks, contacts, respawns, wall_hits: crashes.wall_hits };
    for CrashV2 { row, touched, speed, next_wall_hit } in crashes.cars {
        let (columns, row) = (cars.crashes.view(), row as usize);
        [columns.car[row], columns.obstacle[row], columns.wall[row]] = touched;
        (columns.speed[row], columns.next_wall_hit[row]) = (speed, next_wall_hit);
    }
    cars.bots.races.of_mut(0).ticks = state.ticks;

    let (rows, obstacles) = (cars.rows() as u32, cars.road.obstacle_list(0).given().len() as u32);
    touches.extend(state.touches.into_iter().map(|TouchV1 { car, other, normal, depth }| {
        let other =
            other.checked_sub(rows).map_or(Other::Car(other), |copy| Other::Obstacle(copy % obstacles));
        Touch { car, other, normal, depth }
    }));
    state
        .requests
        .iter()
        .for_each(|stored| requests.push(Request { row: stored.row as u32, is_lost: stored.is_lost }));
}

fn restore_car(race: &Race, cars: &mut Cars, row: usize, car: CarV1) {
    let Some(timing) = race.timing(row) else { return cars.vacate(race.tracker(), row) };
    cars.reset_bot(race.tracker(), row);
    let (vehicle, bot) = (cars.vehicles.view(), cars.bots.states.view());
    [vehicle.east[row], vehicle.across[row], vehicle.up[row]] = car.position;
    [vehicle.velocity_east[row], vehicle.velocity_across[row], vehicle.velocity_up[row]] = car.velocity;
    [vehicle.nose_east[row], vehicle.nose_across[row], vehicle.nose_up[row]] = car.nose;
    (vehicle.yaw_rate[row], vehicle.tank[row], vehicle.air_time[row]) =
        (car.yaw_rate, car.tank, car.air_time);
    (bot.route[row], bot.off_line[row], bot.wanted_lateral[row]) =
        (car.route, car.off_line, car.wanted_lateral);
    (bot.cap[row], bot.stalled[row], bot.waited[row]) = (car.cap, car.stalled, car.waited);
    let status = CarStatus {
        role: if timing.state == CarState::Running { Role::Racing } else { Role::Out },
        ghost: if car.ghost_until == ON_RUN_UP { Ghost::OnRunUp } else { Ghost::Until(car.ghost_until) },
        farthest: car.farthest,
        tries: car.tries,
    };
    cars.set_status(race.tracker(), row, status);
}

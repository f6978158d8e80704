//! From a simulation to the stored types.

use super::v1::{CarV1, ControlV1, ON_RUN_UP, RequestV1, RouteChoiceV1, StateV1, TotalsV1, TouchV1};
use super::v2::{CrashV2, CrashesV2};
use crate::simulation::cars::Cars;
use crate::simulation::contacts::{Other, Touch};
use crate::simulation::data::SimulationData;
use crate::simulation::given::Given;
use crate::simulation::results::Totals;
use crate::simulation::status::{Ghost, Role};
use crate::vehicle::Control;

pub fn saved_state(data: &SimulationData) -> StateV1 {
    let (cars, rows) = (&data.cars, 0..data.cars.rows());
    let Totals { car_ticks, off_track_ticks, contacts, respawns, .. } = cars.counts.of(0).totals;
    let control = |row: usize| {
        let Given::Pedals(Control { throttle, steer, boost, grip, .. }) = cars.given_control(row)? else {
            return None;
        };
        Some(ControlV1 { row: row as u64, throttle, steer, boost, grip })
    };
    StateV1 {
        ticks: cars.bots.races.of(0).ticks,
        totals: TotalsV1 { car_ticks, off_track_ticks, contacts, respawns },
        cars: rows.clone().map(|row| saved_car(cars, row)).collect(),
        choices: cars
            .bots
            .choices
            .iter()
            .map(|choice| RouteChoiceV1 { leg: choice.leg, next: choice.next })
            .collect(),
        touches: data.touches.iter().map(|touch| saved_touch(data, touch)).collect(),
        requests: data
            .requests
            .iter()
            .map(|request| RequestV1 { row: request.row.into(), is_lost: request.is_lost })
            .collect(),
        controls: rows.filter_map(control).collect(),
    }
}

pub fn saved_crashes(cars: &Cars) -> CrashesV2 {
    let (crashes, next_wall_hits) = (cars.crashes.as_crashes(), cars.crashes.next_wall_hit.values());
    let saved = |row: usize| CrashV2 {
        row: row as u32,
        touched: [crashes.car[row], crashes.obstacle[row], crashes.wall[row]],
        speed: crashes.speed[row],
        next_wall_hit: next_wall_hits[row],
    };
    let all = (0..cars.rows()).map(saved).filter(|car| car.touched.contains(&true) || car.next_wall_hit > 0);
    CrashesV2 { wall_hits: cars.counts.of(0).totals.wall_hits, cars: all.collect() }
}

fn saved_car(cars: &Cars, row: usize) -> CarV1 {
    let (vehicle, bot, status) = (&cars.vehicles, &cars.bots.states, cars.status(row));
    if status.role == Role::Vacant {
        return CarV1::default();
    }
    CarV1 {
        position: [&vehicle.east, &vehicle.across, &vehicle.up].map(|column| column.values()[row]),
        velocity: [&vehicle.velocity_east, &vehicle.velocity_across, &vehicle.velocity_up]
            .map(|column| column.values()[row]),
        nose: [&vehicle.nose_east, &vehicle.nose_across, &vehicle.nose_up].map(|column| column.values()[row]),
        yaw_rate: vehicle.yaw_rate.values()[row],
        tank: vehicle.tank.values()[row],
        air_time: vehicle.air_time.values()[row],
        off_line: bot.off_line.values()[row],
        wanted_lateral: bot.wanted_lateral.values()[row],
        cap: bot.cap.values()[row],
        stalled: bot.stalled.values()[row],
        waited: bot.waited.values()[row],
        route: bot.route.values()[row],
        ghost_until: match status.ghost {
            Ghost::Until(time) => time,
            Ghost::OnRunUp => ON_RUN_UP,
        },
        farthest: status.farthest,
        tries: status.tries,
    }
}

fn saved_touch(data: &SimulationData, &Touch { car, other, normal, depth }: &Touch) -> TouchV1 {
    let (road, group) = (&data.cars.road, data.race.tracker().groups()[car as usize]);
    let other = match other {
        Other::Car(row) => row,
        Other::Obstacle(index) => {
            let copy = if road.is_ghost() { car } else { group };
            data.cars.rows() as u32 + copy * road.obstacle_list(group).given().len() as u32 + index
        }
    };
    TouchV1 { car, other, normal, depth }
}

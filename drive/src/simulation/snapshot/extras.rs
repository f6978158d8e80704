//! Classes, wheels, orders and changed obstacles, to and from their stored form.

use trackspace_spatial::Tracker;

use super::v2::ExtrasV2;
use crate::bots::BotOrders;
use crate::bots::stored::{ObstacleV1, OrdersV1};
use crate::road_users::{Obstacle, ObstacleList};
use crate::simulation::data::SimulationData;
use crate::simulation::given::Given;
use crate::vehicle::{Model, WheelControl};

pub fn saved_extras(data: &SimulationData) -> ExtrasV2 {
    let (cars, first) = (&data.cars, &data.beginnings.of(0).obstacles);
    let wheel_control = |row: usize| match cars.given_control(row)? {
        Given::Wheels(WheelControl { angle, angle_rate, speed, accel }) => {
            Some((row as u32, [angle, angle_rate, speed, accel]))
        }
        Given::Pedals(_) => None,
    };
    let (list, has_wheels) = (cars.road.obstacle_list(0), cars.model == Model::SingleTrack);
    ExtrasV2 {
        classes: if data.classes.handlings().is_mixed() {
            cars.vehicles.class.values().to_vec()
        } else {
            Vec::new()
        },
        steer_angles: (0..cars.rows())
            .filter(|_| has_wheels)
            .map(
                |row| if data.check_row(row).is_ok() { cars.vehicles.steer_angle.values()[row] } else { 0.0 },
            )
            .collect(),
        wheel_controls: (0..cars.rows()).filter_map(wheel_control).collect(),
        variations: (0..cars.rows())
            .map(|row| (row as u32, cars.variation(row)))
            .filter(|own| own.1 != [1.0; 2])
            .collect(),
        orders: OrdersV1::of_all(&cars.bots.orders),
        obstacles: list
            .given()
            .ne(first.iter().copied().map(Some))
            .then(|| list.given().map(|given| given.map(ObstacleV1::of)).collect()),
        gained_traffic: cars.road.has_traffic() && cars.road.is_ghost() && first.is_empty(),
    }
}

/// Stored extras that a simulation can have.
pub struct Extras {
    stored: ExtrasV2,
    orders: Vec<(usize, BotOrders)>,
    pub obstacles: Vec<Option<Obstacle>>,
}

impl Extras {
    /// `None` if they are not sound. `tracker` is that of the restored race.
    pub fn checked(data: &SimulationData, tracker: &Tracker, stored: ExtrasV2) -> Option<Self> {
        let (track, rows, has_wheels) =
            (tracker.track(), tracker.rows(), data.cars.model == Model::SingleTrack);
        let is_car = |row: u32| tracker.active().get(row as usize) == Some(&true);
        let is_control = |(row, numbers): &(u32, [f32; 4])| {
            has_wheels
                && is_car(*row)
                && numbers.iter().all(|number| number.is_finite())
                && numbers[1].min(numbers[3]) >= 0.0
        };
        let is_sound = stored.classes.len() == if data.classes.handlings().is_mixed() { rows } else { 0 }
            && stored.classes.iter().all(|&class| data.classes.checked(class.into()).is_ok())
            && stored.steer_angles.len() == if has_wheels { rows } else { 0 }
            && stored.steer_angles.iter().all(|angle| angle.abs() < 2.0)
            && stored.wheel_controls.iter().all(is_control)
            && stored.variations.iter().all(|(row, shares)| {
                is_car(*row) && shares.iter().all(|share| (1e-12..=1e12).contains(share))
            })
            && stored.orders.iter().all(|orders| is_car(orders.row));
        let orders = stored.orders.iter().map(|orders| Some((orders.row as usize, orders.restored(track)?)));
        let obstacles = match &stored.obstacles {
            Some(list) => ObstacleV1::restored(list, track)?,
            None => data.beginnings.of(0).obstacles.iter().copied().map(Some).collect(),
        };
        is_sound.then_some(Self { orders: orders.collect::<Option<_>>()?, obstacles, stored })
    }

    /// Into a simulation that has the rows, all vacant.
    pub fn restore(self, data: &mut SimulationData) {
        let (cars, first) = (&mut data.cars, &data.beginnings.of(0).obstacles);
        cars.road.set_traffic(!cars.road.is_ghost() || !first.is_empty() || self.stored.gained_traffic);
        *cars.road.obstacle_list_mut() = ObstacleList::new(data.classes.first(), self.obstacles.into_iter());
        let vehicles = cars.vehicles.view();
        vehicles.class[..self.stored.classes.len()].copy_from_slice(&self.stored.classes);
        vehicles.steer_angle[..self.stored.steer_angles.len()].copy_from_slice(&self.stored.steer_angles);
        for (row, [angle, angle_rate, speed, accel]) in self.stored.wheel_controls {
            cars.give_control(
                row as usize,
                Some(Given::Wheels(WheelControl { angle, angle_rate, speed, accel })),
            );
        }
        self.stored.variations.into_iter().for_each(|(row, variation)| cars.vary(row as usize, variation));
        self.orders.into_iter().for_each(|(row, orders)| cars.bots.put_orders(row, orders));
    }
}

//! What a caller may change between two ticks, beside who is in the race.

use trackspace_race::internal::RaceStages;
use trackspace_spatial::CallError;
use trackspace_spatial::internal::check_range;

use super::data::{SimulationData, car_size};
use super::given::Given;
use crate::bots::{Orders, give_orders};
use crate::road_users::Obstacle;
use crate::vehicle::{Control, Model, WheelControl};

impl SimulationData {
    pub fn set_control(&mut self, row: usize, control: Option<Control>) -> Result<(), CallError> {
        self.check_row(row)?;
        self.cars.give_control(row, control.map(Control::checked).transpose()?.map(Given::Pedals));
        Ok(())
    }

    pub fn set_wheel_control(&mut self, row: usize, control: WheelControl) -> Result<(), CallError> {
        self.check_row(row)?;
        let has_wheels = self.classes.handlings().model == Model::SingleTrack;
        check_range("the car for a wheel control", "one of the single-track model", row as f64, has_wheels)?;
        self.cars.give_control(row, Some(Given::Wheels(control.checked()?)));
        Ok(())
    }

    pub fn set_class(&mut self, row: usize, class: usize) -> Result<(), CallError> {
        self.check_row(row)?;
        let class = self.classes.checked(class)?;
        let (course, vehicles) = (self.classes.of(class), self.cars.vehicles.view());
        vehicles.class[row] = class;
        vehicles.tank[row] = vehicles.tank[row].min(course.vehicle.boost_seconds as f32);
        self.race.set_size(row, car_size(course));
        Ok(())
    }

    /// Orders need columns that only a race which is not merged with others can gain.
    pub fn set_orders(&mut self, row: usize, orders: &Orders) -> Result<(), CallError> {
        self.check_row(row)?;
        let Self { classes, race, cars, .. } = self;
        orders.check(&classes.first().track)?;
        if orders.needs_lanes() {
            cars.allow_traffic(race.tracker());
        }
        let car = (row, cars.vehicles.get(row, classes.first().track.axes()).velocity.mag());
        give_orders(
            (classes, cars.vehicles.class.padded()),
            (race.tracker(), &cars.road),
            &mut cars.bots,
            car,
            orders,
        );
        Ok(())
    }

    pub fn orders(&self, row: usize) -> Option<Orders> {
        self.check_row(row).ok().map(|()| self.cars.bots.orders_of(row))
    }

    pub fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<usize, CallError> {
        obstacle.check_group(self.beginnings.of(0).groups)?;
        let number = self.cars.road.obstacle_list_mut().add(self.classes.first(), obstacle)?;
        self.cars.allow_traffic(self.race.tracker());
        Ok(number)
    }

    /// `None` removes it.
    pub fn replace_obstacle(&mut self, number: usize, with: Option<Obstacle>) -> Result<(), CallError> {
        with.iter().try_for_each(|obstacle| obstacle.check_group(self.beginnings.of(0).groups))?;
        self.cars.road.obstacle_list_mut().replace(self.classes.first(), number, with)?;
        if with.is_none() {
            self.touches.forget_obstacle(number);
        }
        Ok(())
    }
}

//! What a learning environment does to a simulation, beyond what any caller can.

use trackspace_race::internal::RaceStages;
use trackspace_spatial::{CallError, Hint};
use ultraviolet::DVec3;

use super::data::Start;
use super::given::Given;
use super::placement::Place;
use super::single::Simulation;
use super::status::{CarStatus, Role};
use super::tick::tick_with;
use crate::vehicle::{Control, Vehicles};

/// How a car begins an episode.
#[derive(Clone, Copy)]
pub struct Placing {
    pub route: usize,
    pub s: f64,
    pub offset: f64,
    pub speed: f64,
    /// A unit vector in the internal axes, square to the road's up vector. `None` is along the road.
    pub nose: Option<DVec3>,
    pub class: u8,
    /// See [`Variations`](crate::vehicle::Variations).
    pub variation: [f32; 2],
}

/// Rows are not checked, and numbers must be finite.
pub trait Learners {
    /// Adds a group of cars, in the next rows.
    fn add_group(&mut self, cars: usize) -> Result<(), CallError>;

    /// Starts a car's race afresh, with its bot driving.
    fn place(&mut self, row: usize, placing: Placing) -> Result<(), CallError>;

    /// Stops a car, and takes it out of the traffic until it is placed again.
    fn park(&mut self, row: usize);

    fn give(&mut self, row: usize, control: Given);

    /// Without `bots_drive`, every car that is not parked must have been given a control.
    fn tick_with(&mut self, bots_drive: bool);

    fn is_racing(&self, row: usize) -> bool;

    fn vehicles(&self) -> &Vehicles;
}

impl Learners for Simulation {
    fn add_group(&mut self, cars: usize) -> Result<(), CallError> {
        let groups = &mut self.0.beginnings.of_mut(0).groups;
        let group = std::mem::replace(groups, *groups + 1);
        self.0.cars.road.set_groups(0..group + 1);
        (0..cars).try_for_each(|_| self.0.join(group, Start::new(0.0, 0.0, 0.0)?).map(drop))
    }

    fn place(&mut self, row: usize, placing: Placing) -> Result<(), CallError> {
        let (Placing { route, s, offset, speed, nose, class, variation }, data) = (placing, &mut self.0);
        data.set_class(row, class.into())?;
        data.race.restart_row(row, s, Hint::none().route(route))?;
        data.forget(row);
        data.cars.give_control(row, None);
        data.cars.vary(row, variation);
        let course = data.classes.of(class);
        let (place, axes) = (Place::on_route(course, route, s, offset, speed), course.track.axes());
        data.cars.start(&data.classes, data.race.tracker(), row, place, CarStatus::STARTING);
        if let Some(nose) = nose.filter(|nose| nose.mag_sq() > 0.0) {
            let mut motion = data.cars.vehicles.get(row, axes);
            (motion.nose, motion.velocity) = (nose, nose * speed);
            data.cars.vehicles.set(row, axes, motion);
        }
        data.resolve_row(row)
    }

    fn park(&mut self, row: usize) {
        let data = &mut self.0;
        data.cars.withdraw(&data.race, row);
        data.cars.give_control(row, Some(Given::Pedals(Control::new(-1.0, 0.0))));
    }

    #[inline]
    fn give(&mut self, row: usize, control: Given) {
        self.0.cars.give_control(row, Some(control));
    }

    fn tick_with(&mut self, bots_drive: bool) {
        tick_with(&mut self.0, bots_drive, &mut |_| {});
    }

    #[inline]
    fn is_racing(&self, row: usize) -> bool {
        self.0.cars.status(row).role == Role::Racing
    }

    #[inline]
    fn vehicles(&self) -> &Vehicles {
        &self.0.cars.vehicles
    }
}

//! The public face of one simulation.

use trackspace_race::{Event, Race, SnapshotError};
use trackspace_spatial::CallError;

use super::crashes::Crashes;
use super::data::{SimulationData, Start, position_columns};
use super::options::{SimulationError, SimulationOptions};
use super::results::{CarBody, Totals};
use super::snapshot;
use super::tick::tick;
use crate::bots::{Driver, Intent, Orders};
use crate::course::Course;
use crate::road_users::Obstacle;
use crate::vehicle::{Control, TICK, WheelControl};

/// Bots that race vehicles through the world, by default at 60 ticks a second. You may drive any of the cars yourself.
/// A car's key is its row.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_drive::{Course, Simulation, SimulationOptions, Vehicle};
/// let track = Generator::new(TrackKind::Oval).build()?;
/// let mut options = SimulationOptions::default();
/// options.rules.laps = Some(1);
/// let mut simulation = Simulation::new(&Course::new(&track, &Vehicle::default())?, 8, options)?;
/// while simulation.running() > 0 {
///     simulation.step();
/// }
/// assert_eq!(simulation.race().standings(0).next().map(|winner| winner.timing.laps), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simulation(pub(super) SimulationData);

impl Simulation {
    /// The seconds per tick that the point model has by default.
    pub const TICK: f64 = TICK;

    /// Puts this many cars on the grid of each race, at rest. The clock is at 0.
    ///
    /// # Errors
    /// If the grid cannot hold them, they need more memory than there is, or an option is out of range.
    pub fn new(course: &Course, cars: usize, options: SimulationOptions) -> Result<Self, SimulationError> {
        SimulationData::on_the_grid(course, cars, options).map(Self)
    }

    /// Runs one tick, and gives its events. On one thread it allocates nothing, unless a list outgrows its room.
    pub fn step(&mut self) -> &[Event] {
        tick(&mut self.0, &mut |_| {});
        self.0.race.events()
    }

    /// Drives a car yourself, with this control until you set another; `None` gives it back to its bot.
    /// Your car is respawned only when it has fallen off the track or is over 25 m beside it.
    ///
    /// # Errors
    /// If the row has no car, or a number is not finite. The throttle is held to -1 to 1.
    pub fn set_control(&mut self, row: usize, control: Option<Control>) -> Result<(), CallError> {
        self.0.set_control(row, control)
    }

    /// As [`Self::set_control`], by the wheels' angle and the speed, or by their rates.
    ///
    /// # Errors
    /// If the row has no car of the single-track model, or a number is not finite.
    pub fn set_wheel_control(&mut self, row: usize, control: WheelControl) -> Result<(), CallError> {
        self.0.set_wheel_control(row, control)
    }

    /// Replaces the orders of a car's bot. They last through respawns and restarts.
    ///
    /// # Errors
    /// If the row has no car, or an order is out of range.
    pub fn set_orders(&mut self, row: usize, orders: &Orders) -> Result<(), CallError> {
        self.0.set_orders(row, orders)
    }

    /// A bot's orders, less a stop that is over; `None` if the row has no car.
    pub fn orders(&self, row: usize) -> Option<Orders> {
        self.0.orders(row)
    }

    /// Gives a car another class of vehicle, where it is and at its present speed.
    ///
    /// # Errors
    /// If the row has no car, or there is no such class.
    pub fn set_class(&mut self, row: usize, class: usize) -> Result<(), CallError> {
        self.0.set_class(row, class)
    }

    /// Puts an obstacle on the road, and gives its number: the lowest that is free. Those of the options have the
    /// numbers from 0.
    ///
    /// # Errors
    /// If it is not on the track, or there is no such group.
    pub fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<usize, CallError> {
        self.0.add_obstacle(obstacle)
    }

    /// Puts another obstacle in the place of one, under the same number. Bots take it to stand still.
    ///
    /// # Errors
    /// If there is none with that number, or the new one is refused as by [`Self::add_obstacle`].
    pub fn move_obstacle(&mut self, number: usize, to: Obstacle) -> Result<(), CallError> {
        self.0.replace_obstacle(number, Some(to))
    }

    /// The others keep their numbers.
    ///
    /// # Errors
    /// If there is none with that number.
    pub fn remove_obstacle(&mut self, number: usize) -> Result<(), CallError> {
        self.0.replace_obstacle(number, None)
    }

    /// Puts a car back on the road in the next tick, behind where it is. It keeps its laps.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn respawn(&mut self, row: usize) -> Result<(), CallError> {
        self.0.request_respawn(row)
    }

    /// Starts a car's race afresh: on the main road at a progress, some metres to the right of the centreline,
    /// facing along the road at a speed. The cost does not depend on the number of cars.
    ///
    /// # Errors
    /// If the row has no car, or a number is out of range.
    pub fn restart(&mut self, row: usize, progress: f64, offset: f64, speed: f64) -> Result<(), CallError> {
        self.0.check_row(row)?;
        self.0.restart(row, Start::new(progress, offset, speed)?)
    }

    /// Adds a car to one of the races, placed as by [`Self::restart`], and gives its row: the lowest vacant one, or
    /// else a new last one. Other cars pass through it for 3 s, so it may be put anywhere. Its class is its row modulo
    /// the number of classes.
    ///
    /// # Errors
    /// If there is no such group, or a number is out of range.
    pub fn join(&mut self, group: u32, progress: f64, offset: f64, speed: f64) -> Result<usize, CallError> {
        self.0.join(group, Start::new(progress, offset, speed)?)
    }

    /// Removes a car and its result. Its row stays, vacant and with NaN for its vectors, until another car joins.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn leave(&mut self, row: usize) -> Result<(), CallError> {
        self.0.leave(row)
    }

    /// The race: its tracker, laps, standings and events.
    pub fn race(&self) -> &Race {
        &self.0.race
    }

    /// The course of the first class. It is built anew from the given one, if that did not allow for the race's walls
    /// or checkpoints.
    pub fn course(&self) -> &Course {
        &self.classes()[0]
    }

    /// The course of each class, likewise.
    pub fn classes(&self) -> &[Course] {
        self.0.classes.courses()
    }

    /// The seconds per tick.
    pub fn tick(&self) -> f64 {
        self.0.tick
    }

    /// The number of cars, in all races together.
    pub fn cars(&self) -> usize {
        self.0.race.tracker().cars()
    }

    /// The number of rows. It is more than that of the cars only after some have left.
    pub fn rows(&self) -> usize {
        self.0.cars.rows()
    }

    /// How many cars have neither finished nor dropped out. A bot retires if eight respawns get it no farther.
    pub fn running(&self) -> usize {
        self.0.cars.counts.of(0).running
    }

    /// The ticks so far.
    pub fn ticks(&self) -> u64 {
        self.0.cars.bots.races.of(0).ticks
    }

    /// The counts so far.
    pub fn totals(&self) -> Totals {
        self.0.cars.counts.of(0).totals
    }

    /// The rows that were put back on the road in the last tick.
    pub fn respawned(&self) -> &[usize] {
        &self.0.respawned
    }

    /// What each car touched in the last tick, and how hard.
    pub fn crashes(&self) -> Crashes<'_> {
        self.0.cars.crashes.as_crashes()
    }

    /// The x, y and z of every car's centre.
    pub fn positions(&self) -> [&[f64]; 3] {
        position_columns(&self.0.classes, &self.0.cars)
    }

    /// The x, y and z of every car's velocity.
    pub fn velocities(&self) -> [&[f32]; 3] {
        let motion = self.0.cars.vehicles.motion(self.course().track().axes());
        motion.in_world(motion.velocity, self.rows())
    }

    /// The x, y and z of the unit vector along every car's nose.
    pub fn headings(&self) -> [&[f32]; 3] {
        let motion = self.0.cars.vehicles.motion(self.course().track().axes());
        motion.in_world(motion.nose, self.rows())
    }

    /// One car's state, or `None` if the row has no car.
    pub fn body(&self, row: usize) -> Option<CarBody> {
        self.0.body(row)
    }

    /// What a car's bot was trying to do in the last tick, even if you drove it; `None` if the row has no car.
    pub fn intent(&self, row: usize) -> Option<Intent> {
        self.0.intent(row)
    }

    /// How good a car's bot is; `None` if the row has no car.
    pub fn driver(&self, row: usize) -> Option<Driver> {
        self.0.driver(row)
    }

    /// The whole state as bytes, which every later release can restore, in any process. To go back within
    /// one process, a clone is quicker.
    pub fn to_bytes(&self) -> Vec<u8> {
        snapshot::to_bytes(&self.0)
    }

    /// Takes the state that [`Self::to_bytes`] gave, in a simulation that was made with the same track, cars and
    /// options. With the same release and vehicle, it then goes on exactly as that one did.
    ///
    /// # Errors
    /// If the bytes are damaged or too new, or from another track or set-up. Then nothing has changed.
    pub fn restore_bytes(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        snapshot::restore_bytes(&mut self.0, bytes)
    }

    /// A hash of the whole state. It is the same on every processor, SIMD level and thread count.
    pub fn digest(&self) -> u64 {
        snapshot::digest(&self.0)
    }
}

/// As [`Simulation::step`], naming each part when it is done: `drive`, `move`, `resolve`, `standings` and `contacts`.
pub fn step_in_stages(simulation: &mut Simulation, mut done: impl FnMut(&'static str)) {
    tick(&mut simulation.0, &mut done);
}

/// For a caller that must restart many cars or none.
///
/// # Errors
/// If [`Simulation::restart`] and [`Simulation::join`] refuse these.
pub fn check_start(progress: f64, offset: f64, speed: f64) -> Result<(), CallError> {
    Start::new(progress, offset, speed).map(drop)
}

/// The corners of each obstacle on the road.
pub fn obstacle_corners(simulation: &Simulation) -> impl Iterator<Item = [[f64; 3]; 4]> + '_ {
    simulation.0.cars.road.obstacles(0).map(|obstacle| obstacle.given.corners(simulation.course().track()))
}

/// See [`SimulationOptions::walls`].
pub fn has_solid_walls(simulation: &Simulation) -> bool {
    simulation.0.walls.is_some()
}

/// Whether the caller drives a car, in place of its bot. The row must exist.
pub fn is_given_controls(simulation: &Simulation, row: usize) -> bool {
    simulation.0.cars.given_control(row).is_some()
}

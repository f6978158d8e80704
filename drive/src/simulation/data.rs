//! All that a simulation holds, and how cars come into it and leave it.

use trackspace_core::internal::make_room;
use trackspace_race::internal::RaceStages;
use trackspace_race::{CarSize, EventKind, Race};
use trackspace_spatial::internal::{PerThread, check_range, next_row};
use trackspace_spatial::{CallError, Car, Hint, Tracker, Vectors};

use super::cars::{Cars, Counts};
use super::contacts::Touches;
use super::crashes::NewCrashes;
use super::grid::grid;
use super::options::{SimulationError, SimulationOptions};
use super::placement::{Place, Placement};
use super::recovery::{Findings, Request, Requests};
use super::results::CarBody;
use super::status::{CarStatus, GHOST_SECONDS, Ghost};
use super::walls::{WallFindings, WallMaterial};
use crate::bots::{BotData, BotOptions, Driver, Intent};
use crate::course::Course;
use crate::per_race::PerRace;
use crate::road_users::RoadUsers;
use crate::vehicle::Control;

/// The crashes that can begin in one tick before their list must grow.
const CRASHES_PER_TICK: usize = 256;

/// The cars that a simulation began with. A snapshot opens only in one that began alike.
#[derive(Clone, Copy, Debug, Default)]
pub struct FieldSize {
    pub cars_per_group: usize,
    pub groups: u32,
}

/// A car's key is its row, or in a batch the row that it would have if its race ran by itself.
#[derive(Clone, Debug)]
pub struct SimulationData {
    pub course: Course,
    pub sizes: PerRace<FieldSize>,
    /// `None` if the walls are not solid.
    pub walls: Option<WallMaterial>,
    pub race: Race,
    pub cars: Cars,
    pub touches: Touches,
    pub requests: Requests,
    /// The rows that were put back on the road in the last tick.
    pub respawned: Vec<usize>,
    /// The rest is working memory.
    pub placement: Placement,
    pub findings: PerThread<Findings>,
    pub wall_findings: PerThread<WallFindings>,
    pub new_crashes: NewCrashes,
}

impl SimulationData {
    /// With no rows yet.
    pub fn empty(course: &Course, race: Race, cars: Cars, sizes: PerRace<FieldSize>) -> Self {
        Self {
            course: course.clone(),
            sizes,
            walls: None,
            race,
            cars,
            touches: Touches::default(),
            requests: Requests::default(),
            respawned: Vec::new(),
            placement: Placement::new(course.tables()),
            findings: PerThread::default(),
            wall_findings: PerThread::default(),
            new_crashes: NewCrashes::default(),
        }
    }

    pub fn on_the_grid(
        course: &Course,
        cars_per_group: usize,
        options: SimulationOptions,
    ) -> Result<Self, SimulationError> {
        let rows = options.check(cars_per_group)?;
        let material =
            WallMaterial { bounce: options.wall_bounce, friction: options.wall_friction }.checked()?;
        let SimulationOptions {
            seed, ghost, walls, groups, mut rules, obstacles, rubber_band, engine, ..
        } = options;
        rules.events = rules.events.with(EventKind::Finish).with(EventKind::Disqualified);
        let bots = BotOptions { seed, ghost, obstacles, checkpoints: rules.checkpoints.clone(), rubber_band };
        bots.check(course.track())?;
        let (tables, mut tracker) = (course.tables(), Tracker::new(course.track(), 0).with_engine(engine));
        tracker.reserve(rows);
        let cars = Cars::new(
            BotData::new(tables, &bots),
            RoadUsers::new(tables, ghost, &bots.obstacles),
            PerRace::shared(Counts::default()),
        );
        let mut data = Self::empty(
            course,
            Race::new(tracker, rules)?,
            cars,
            PerRace::shared(FieldSize { cars_per_group, groups }),
        );
        data.walls = walls.then_some(material);

        let grid = grid(tables, data.cars.road.obstacles(0), &mut data.placement, cars_per_group);
        if grid.len() < cars_per_group && !ghost {
            return Err(SimulationError::GridFull { cars: cars_per_group, capacity: grid.len() });
        }
        for row in 0..rows {
            data.race.join(Car::new(row as u64).group((row / cars_per_group) as u32), data.car_size()?)?;
        }
        data.cars.road.set_groups(0..groups);
        data.fit_rows();
        for row in 0..rows {
            let place = grid[row % cars_per_group % grid.len()];
            data.cars.start(tables, data.race.tracker(), row, place, CarStatus::STARTING);
        }
        data.race.update(positions(course, &data.cars), 0.0)?;
        Ok(data)
    }

    /// Gives every column as many rows as the tracker has.
    pub fn fit_rows(&mut self) {
        let rows = self.race.tracker().rows();
        self.cars.resize(rows);
        self.requests.resize(rows);
        self.new_crashes.reserve((rows / 4 + 8).min(CRASHES_PER_TICK));
        make_room(&mut self.respawned, rows);
    }

    pub fn check_row(&self, row: usize) -> Result<(), CallError> {
        if self.race.tracker().active().get(row) == Some(&true) {
            Ok(())
        } else {
            Err(CallError::NoSuchCar(row))
        }
    }

    pub fn set_control(&mut self, row: usize, control: Option<Control>) -> Result<(), CallError> {
        self.check_row(row)?;
        self.cars.give_control(row, control.map(Control::checked).transpose()?);
        Ok(())
    }

    pub fn request_respawn(&mut self, row: usize) -> Result<(), CallError> {
        self.check_row(row).map(|()| self.requests.push(Request { row: row as u32, is_lost: true }))
    }

    /// `None` if the row has no car, here and below.
    pub fn body(&self, row: usize) -> Option<CarBody> {
        let Self { course, race, cars, .. } = self;
        self.check_row(row).ok()?;
        Some(CarBody::of(
            course.tables(),
            race.tracker().fixes(),
            &cars.vehicles,
            cars.controls.get(row),
            row,
        ))
    }

    pub fn intent(&self, row: usize) -> Option<Intent> {
        self.check_row(row).ok()?;
        Intent::of(self.course.tables(), self.race.tracker(), &self.cars.bots, row)
    }

    pub fn driver(&self, row: usize) -> Option<Driver> {
        let tracker = self.race.tracker();
        self.check_row(row).ok().map(|()| self.cars.bots.driver(tracker.groups()[row], tracker.keys()[row]))
    }

    pub fn join(&mut self, group: u32, start: Start) -> Result<usize, CallError> {
        let is_known = group < self.sizes.of(group).groups;
        check_range("the group", "one of the simulation's", group.into(), is_known)?;
        let car = Car::new(next_row(self.race.tracker()) as u64)
            .group(group)
            .start(start.progress)
            .hint(Hint::none().route(0));
        let row = self.race.join(car, self.car_size()?)?;
        self.fit_rows();
        let ghost = Ghost::Until(self.race.time_of(row) + GHOST_SECONDS);
        self.start(row, start, CarStatus { ghost, ..CarStatus::STARTING })?;
        Ok(row)
    }

    pub fn leave(&mut self, row: usize) -> Result<(), CallError> {
        self.check_row(row)?;
        self.vacate(row);
        self.race.leave(row)
    }

    pub fn restart(&mut self, row: usize, start: Start) -> Result<(), CallError> {
        self.race.restart_row(row, start.progress, Hint::none().route(0))?;
        self.forget(row);
        self.start(row, start, CarStatus::STARTING)
    }

    /// Empties a row, before the race does.
    pub fn vacate(&mut self, row: usize) {
        self.forget(row);
        self.cars.vacate(self.race.tracker(), row);
    }

    /// Drops what the next tick was to do to a car where it was.
    fn forget(&mut self, row: usize) {
        self.requests.cancel(row);
        self.touches.forget(row);
    }

    /// For a car that the race has, with no position yet.
    fn start(&mut self, row: usize, start: Start, status: CarStatus) -> Result<(), CallError> {
        let course = self.course.tables();
        let place = Place::at_offset(course, start.progress, start.offset, start.speed);
        self.cars.start(course, self.race.tracker(), row, place, status);
        let position = position_columns(&self.course, &self.cars).map(|column| column[row]);
        self.race.update_rows_at(&[row], &[position], &[self.race.time_of(row)]).map(drop)
    }

    fn car_size(&self) -> Result<CarSize, CallError> {
        CarSize::new(self.course.vehicle().length, self.course.vehicle().width)
    }
}

/// Where on the main road a car begins a race.
#[derive(Clone, Copy)]
pub struct Start {
    progress: f64,
    offset: f64,
    speed: f64,
}

impl Start {
    /// # Errors
    /// If a number is out of range.
    pub fn new(progress: f64, offset: f64, speed: f64) -> Result<Self, CallError> {
        check_range("the progress", "within 1e9", progress, progress.abs() <= 1e9)?;
        check_range("the offset", "within 10 km", offset, offset.abs() <= 1e4)?;
        check_range("the speed", "from 0 to 1e4", speed, (0.0..=1e4).contains(&speed))?;
        Ok(Self { progress, offset, speed })
    }
}

pub fn position_columns<'a>(course: &Course, cars: &'a Cars) -> [&'a [f64]; 3] {
    let motion = cars.vehicles.motion(course.track().axes());
    motion.in_world(motion.position, cars.rows())
}

pub fn positions<'a>(course: &Course, cars: &'a Cars) -> Vectors<'a> {
    let [x, y, z] = position_columns(course, cars);
    Vectors::columns(x, y, z).expect("the columns are of one length")
}

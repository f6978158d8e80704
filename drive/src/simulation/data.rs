//! All that a simulation holds, and how cars come into it and leave it.

use std::sync::Arc;

use trackspace_core::internal::make_room;
use trackspace_race::internal::RaceStages;
use trackspace_race::{CarSize, EventKind, Race};
use trackspace_spatial::internal::{PerThread, check_range, next_row};
use trackspace_spatial::{CallError, Car, Hint, Tracker, Vectors};

use super::cars::{Cars, Counts};
use super::contacts::Touches;
use super::crashes::NewCrashes;
use super::grid::{grid, starting_order};
use super::options::{SimulationError, SimulationOptions};
use super::placement::{Place, Placement};
use super::recovery::{Findings, Request, Requests};
use super::results::CarBody;
use super::status::{CarStatus, GHOST_SECONDS, Ghost};
use super::walls::{WallFindings, WallMaterial};
use crate::bots::{BotData, BotOptions, Driver, Intent};
use crate::course::{Classes, Course, CourseTables};
use crate::per_race::PerRace;
use crate::road_users::{Obstacle, RoadUsers};
use crate::vehicle::usual_tick;

/// The crashes that can begin in one tick before their list must grow.
const CRASHES_PER_TICK: usize = 256;

/// The cars and obstacles that a simulation began with. A snapshot opens only in one that began alike.
#[derive(Clone, Debug, Default)]
pub struct Beginning {
    pub cars_per_group: usize,
    pub groups: u32,
    pub obstacles: Arc<[Obstacle]>,
}

/// A car's key is its row, or in a batch the row that it would have if its race ran by itself.
#[derive(Clone, Debug)]
pub struct SimulationData {
    pub classes: Classes,
    /// In seconds.
    pub tick: f64,
    pub beginnings: PerRace<Beginning>,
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
    pub fn empty(
        classes: &Classes,
        tick: f64,
        race: Race,
        cars: Cars,
        beginnings: PerRace<Beginning>,
    ) -> Self {
        Self {
            classes: classes.clone(),
            tick,
            beginnings,
            walls: None,
            race,
            cars,
            touches: Touches::default(),
            requests: Requests::default(),
            respawned: Vec::new(),
            placement: Placement::new(classes.first()),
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
        let SimulationOptions { seed, ghost, walls, groups, mut rules, engine, .. } = options;
        rules.events = rules.events.with(EventKind::Finish).with(EventKind::Disqualified);
        let bots = BotOptions {
            seed,
            ghost,
            obstacles: options.obstacles,
            checkpoints: rules.checkpoints.clone(),
            rubber_band: options.rubber_band,
            classes: options.classes,
            mistakes: options.mistakes,
            speed_limits: rules.speed_limits.clone(),
            pit_lanes: options.pit_lanes,
        };
        bots.check(course.track())?;
        let mut tracker = Tracker::new(course.track(), 0).with_engine(engine);
        tracker.reserve(rows);
        let (race, model) = (Race::new(tracker, rules)?, course.vehicle().model);
        let classes = Classes::new(course, &bots.classes, walls, &bots.checkpoints)?;
        let road = RoadUsers::new(classes.first(), ghost, &bots.obstacles);
        let cars = Cars::new(model, BotData::new(&classes, &bots), road, PerRace::shared(Counts::default()));
        let beginning = Beginning { cars_per_group, groups, obstacles: bots.obstacles.into() };
        let tick = options.tick.unwrap_or(usual_tick(model));
        let mut data = Self::empty(&classes, tick, race, cars, PerRace::shared(beginning));
        data.walls = walls.then_some(material);

        let grid = grid(&classes, data.cars.road.obstacle_list(0), &mut data.placement, cars_per_group);
        if grid.len() < cars_per_group && !ghost {
            return Err(SimulationError::GridFull { cars: cars_per_group, capacity: grid.len() });
        }
        let class_of = |row: usize| classes.in_turn((row % cars_per_group) as u64);
        for row in 0..rows {
            let car = Car::new(row as u64).group((row / cars_per_group) as u32);
            data.race.join(car, car_size(classes.of(class_of(row))))?;
        }
        data.cars.road.set_groups(0..groups);
        data.fit_rows();
        for first in (0..rows).step_by(cars_per_group) {
            let order = starting_order(options.grid, seed, first..first + cars_per_group, |row| {
                classes.of(class_of(row))
            });
            for (row, &place) in order.into_iter().zip(grid.iter().cycle()) {
                data.cars.vehicles.class.padded_mut()[row] = class_of(row);
                data.cars.start(&classes, data.race.tracker(), row, place, CarStatus::STARTING);
            }
        }
        data.race.update(positions(&classes, &data.cars), 0.0)?;
        Ok(data)
    }

    /// The course of a row's class.
    pub fn course_of(&self, row: usize) -> &CourseTables {
        self.classes.of(self.cars.class(row))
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

    pub fn request_respawn(&mut self, row: usize) -> Result<(), CallError> {
        self.check_row(row).map(|()| self.requests.push(Request { row: row as u32, is_lost: true }))
    }

    /// `None` if the row has no car, here and below.
    pub fn body(&self, row: usize) -> Option<CarBody> {
        let Self { classes, race, cars, .. } = self;
        self.check_row(row).ok()?;
        let control = cars.controls.get(row, &cars.wheel_controls);
        Some(CarBody::of(classes.first(), race.tracker().fixes(), &cars.vehicles, control, row))
    }

    pub fn intent(&self, row: usize) -> Option<Intent> {
        self.check_row(row).ok()?;
        Intent::of(self.course_of(row), self.race.tracker(), &self.cars.bots, row)
    }

    pub fn driver(&self, row: usize) -> Option<Driver> {
        let tracker = self.race.tracker();
        self.check_row(row)
            .ok()
            .map(|()| self.cars.bots.driver(row, tracker.groups()[row], tracker.keys()[row]))
    }

    pub fn join(&mut self, group: u32, start: Start) -> Result<usize, CallError> {
        let is_known = group < self.beginnings.of(group).groups;
        check_range("the group", "one of the simulation's", group.into(), is_known)?;
        let key = next_row(self.race.tracker()) as u64;
        let car = Car::new(key).group(group).start(start.progress).hint(Hint::none().route(0));
        let class = self.classes.in_turn(key);
        let row = self.race.join(car, car_size(self.classes.of(class)))?;
        self.fit_rows();
        self.cars.vehicles.class.padded_mut()[row] = class;
        let ghost =
            Ghost::Until(self.race.time_of(row) + GHOST_SECONDS * self.course_of(row).units.patience());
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
    pub fn forget(&mut self, row: usize) {
        self.requests.cancel(row);
        self.touches.forget(row);
    }

    /// For a car that the race has, with no position yet.
    fn start(&mut self, row: usize, start: Start, status: CarStatus) -> Result<(), CallError> {
        let place = Place::on_route(self.course_of(row), 0, start.progress, start.offset, start.speed);
        self.cars.start(&self.classes, self.race.tracker(), row, place, status);
        self.resolve_row(row)
    }

    /// Tells the race where one car has been set down.
    pub fn resolve_row(&mut self, row: usize) -> Result<(), CallError> {
        let position = position_columns(&self.classes, &self.cars).map(|column| column[row]);
        self.race.update_rows_at(&[row], &[position], &[self.race.time_of(row)]).map(drop)
    }
}

pub fn car_size(course: &CourseTables) -> CarSize {
    CarSize::new(course.vehicle.length, course.vehicle.width).expect("the vehicle has been checked")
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

pub fn position_columns<'a>(classes: &Classes, cars: &'a Cars) -> [&'a [f64]; 3] {
    let motion = cars.vehicles.motion(classes.first().track.axes());
    motion.in_world(motion.position, cars.rows())
}

pub fn positions<'a>(classes: &Classes, cars: &'a Cars) -> Vectors<'a> {
    let [x, y, z] = position_columns(classes, cars);
    Vectors::columns(x, y, z).expect("the columns are of one length")
}

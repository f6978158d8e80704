//! The bot race.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple, PyType};
use trackspace::CallError::NoSuchCar;
use trackspace::drive::{self, SimulationOptions, WheelControl};

use crate::arrays::{column, selection};
use crate::batch::BatchRace;
use crate::bots::{self, obstacle, rubber_band_of};
use crate::course::Course;
use crate::engine::Engine;
use crate::failure::Outcome;
use crate::fixes::latest;
use crate::orders::{orders_of, orders_record};
use crate::race::{Race, traffic};
use crate::records::{Object, Recipe, hex, keywords, partial, record};
use crate::results;
use crate::rules::{or_default, race_rules};
use crate::simulated_cars::{
    TICKS_AT_ONCE, bodies, crashes, distinct, given_controls, starts, totals, vectors, wheel_controls,
};
use crate::tracker::checked_count;

/// Bots that race vehicles through the world, by default at 60 ticks a second. You may drive any of the cars yourself.
///
/// There are `groups` separate races of `cars` each, in adjacent rows. A car's key is
/// its row. The `seed` gives each driver's pace and skill. `ghost` cars pass through each other.
/// With `walls`, the track's outline is solid: a car comes off it with the share `wall_bounce` of its closing speed.
///
/// `classes` are further courses on the same track, among which the cars are shared out in turn. The `grid` is "best",
/// "random" or "reversed", `mistakes` is from 0 to 1, and `tick` is in seconds. Bots keep out of the `pit_lanes` unless
/// told; by default those are the branches that pass the start line or have a speed limit.
#[pyclass(module = "trackspace")]
pub struct Simulation {
    pub inner: drive::Simulation,
    /// The course.
    #[pyo3(get)]
    course: Course,
    /// The constructor's keywords, for pickles.
    options: Py<PyDict>,
    respawned: Vec<usize>,
}

impl BatchRace for Simulation {
    type Inner = drive::Simulation;
    type Rest = (Course, Py<PyDict>);

    fn to_parts(&self, py: Python<'_>) -> (Self::Inner, Self::Rest) {
        (self.inner.clone(), (self.course.clone(), self.options.clone_ref(py)))
    }

    fn from_parts(
        py: Python<'_>,
        inner: Self::Inner,
        (course, options): &Self::Rest,
        engine: &Engine,
    ) -> Self {
        let options =
            options.bind(py).copy().and_then(|copy| copy.set_item("engine", engine.clone()).map(|()| copy));
        Self {
            inner,
            course: course.clone(),
            options: options.expect("a dict can be copied").unbind(),
            respawned: Vec::new(),
        }
    }
}

impl Simulation {
    /// One that a learning environment has made with these options.
    pub fn of_environment(
        py: Python<'_>,
        inner: drive::Simulation,
        cars: usize,
        options: &SimulationOptions,
        engine: &Engine,
    ) -> Outcome<Self> {
        let rules = record!(py, RaceRules; standings = false, events = PyTuple::empty(py))?;
        let options = keywords!(py; cars = cars, seed = options.seed, ghost = options.ghost, groups = options.groups, rules = rules,
            walls = options.walls, classes = options.classes.iter().map(Course::of).collect::<Vec<_>>(), tick = options.tick,
            engine = engine.clone());
        Ok(Self {
            course: Course::of(inner.course()),
            inner,
            options: options.unbind(),
            respawned: Vec::new(),
        })
    }

    /// After that environment has stepped or reset it.
    pub fn follow(&mut self, py: Python<'_>, options: &SimulationOptions) -> Outcome {
        self.inner.respawned().clone_into(&mut self.respawned);
        Ok(self
            .options
            .bind(py)
            .update(keywords!(py; seed = options.seed, groups = options.groups).as_mapping())?)
    }

    fn rows(&self, rows: &Object<'_>) -> Outcome<Vec<usize>> {
        selection(rows, self.inner.race().tracker())
    }
}

#[pymethods]
impl Simulation {
    #[new]
    #[pyo3(signature = (course, cars, *, seed=0, ghost=false, groups=1, rules=None, obstacles=Vec::new(), rubber_band=None, walls=false, wall_bounce=0.2, wall_friction=0.3, classes=Vec::new(), grid="best", mistakes=0.0, pit_lanes=None, tick=None, engine=None))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        py: Python<'_>,
        course: Course,
        cars: i64,
        seed: u64,
        ghost: bool,
        groups: u32,
        rules: Option<&Object<'_>>,
        obstacles: Vec<Object<'_>>,
        rubber_band: Option<&Object<'_>>,
        walls: bool,
        wall_bounce: f64,
        wall_friction: f64,
        classes: Vec<Course>,
        grid: &str,
        mistakes: f64,
        pit_lanes: Option<Vec<usize>>,
        tick: Option<f64>,
        engine: Option<Engine>,
    ) -> Outcome<Self> {
        let (mut options, cars, engine) =
            (SimulationOptions::default(), checked_count(cars)?, engine.unwrap_or_default());
        (options.seed, options.ghost, options.groups) = (seed, ghost, groups);
        (options.rules, options.engine) = (race_rules(rules)?, engine.inner.clone());
        (options.walls, options.wall_bounce, options.wall_friction) = (walls, wall_bounce, wall_friction);
        (options.grid, options.mistakes, options.tick) = (grid.parse()?, mistakes, tick);
        options.classes = classes.iter().map(|class| class.inner.clone()).collect();
        options.pit_lanes.clone_from(&pit_lanes);
        options.obstacles = obstacles.iter().map(obstacle).collect::<Outcome<_>>()?;
        options.rubber_band = rubber_band.map(rubber_band_of).transpose()?;
        let inner = py.detach(|| drive::Simulation::new(&course.inner, cars, options))?;
        let options = keywords!(py; cars = cars, seed = seed, ghost = ghost, groups = groups, rules = or_default(py, rules)?,
            obstacles = obstacles, rubber_band = rubber_band, walls = walls, wall_bounce = wall_bounce,
            wall_friction = wall_friction, classes = classes, grid = grid, mistakes = mistakes, pit_lanes = pit_lanes,
            tick = tick, engine = engine);
        Ok(Self { inner, course, options: options.unbind(), respawned: Vec::new() })
    }

    /// Runs some ticks, and gives their events. It stops early on the tick that ends the last car's race.
    #[pyo3(signature = (ticks=1))]
    fn step<'py>(&mut self, py: Python<'py>, ticks: u64) -> Outcome<Vec<Object<'py>>> {
        let (mut events, mut left) = (Vec::new(), ticks);
        self.respawned.clear();
        while left > 0 {
            py.check_signals()?;
            py.detach(|| {
                let until = left.saturating_sub(TICKS_AT_ONCE);
                while left > until {
                    let was_running = self.inner.running() > 0;
                    events.extend_from_slice(self.inner.step());
                    self.respawned.extend(self.inner.respawned());
                    left = if was_running && self.inner.running() == 0 { 0 } else { left - 1 };
                }
            });
        }
        results::events(py, &events)
    }

    /// Drives some cars yourself, until you set other controls or release them. See `Controls` for the units.
    ///
    /// Here and below, `rows` is a mask, a list or one row, and the rest hold a value for each or one for all.
    #[pyo3(signature = (rows, throttle, steer, *, boost=None, grip=None))]
    fn set_control(
        &mut self,
        rows: &Object<'_>,
        throttle: &Object<'_>,
        steer: &Object<'_>,
        boost: Option<&Object<'_>>,
        grip: Option<&Object<'_>>,
    ) -> Outcome {
        let rows = self.rows(rows)?;
        let controls = given_controls(rows.len(), throttle, steer, boost, grip)?;
        Ok(rows
            .into_iter()
            .zip(controls)
            .try_for_each(|(row, control)| self.inner.set_control(row, Some(control)))?)
    }

    /// Drives some cars of the single-track model by how fast their wheels turn, in rad/s, and by their acceleration.
    fn set_wheel_rates(&mut self, rows: &Object<'_>, steer_rate: &Object<'_>, accel: &Object<'_>) -> Outcome {
        let rows = self.rows(rows)?;
        let controls =
            wheel_controls(rows.len(), [(steer_rate, "steer_rate"), (accel, "accel")], WheelControl::rates)?;
        Ok(rows
            .into_iter()
            .zip(controls)
            .try_for_each(|(row, control)| self.inner.set_wheel_control(row, control))?)
    }

    /// Likewise, by the angle and the speed that they are to reach. A negative speed is backward.
    fn set_wheel_targets(
        &mut self,
        rows: &Object<'_>,
        steer_angle: &Object<'_>,
        speed: &Object<'_>,
    ) -> Outcome {
        let rows = self.rows(rows)?;
        let controls = wheel_controls(
            rows.len(),
            [(steer_angle, "steer_angle"), (speed, "speed")],
            WheelControl::targets,
        )?;
        Ok(rows
            .into_iter()
            .zip(controls)
            .try_for_each(|(row, control)| self.inner.set_wheel_control(row, control))?)
    }

    /// Replaces the `Orders` of some cars' bots.
    fn set_orders(&mut self, rows: &Object<'_>, orders: &Object<'_>) -> Outcome {
        let orders = orders_of(orders)?;
        Ok(self.rows(rows)?.into_iter().try_for_each(|row| self.inner.set_orders(row, &orders))?)
    }

    /// A bot's orders, less a stop that is over.
    fn orders<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Object<'py>> {
        orders_record(py, self.inner.orders(row).ok_or(NoSuchCar(row))?)
    }

    /// Gives some cars another class of vehicle: 0 for the course's own, and from 1 for the `classes`.
    fn set_class(&mut self, rows: &Object<'_>, vehicle_class: usize) -> Outcome {
        Ok(self.rows(rows)?.into_iter().try_for_each(|row| self.inner.set_class(row, vehicle_class))?)
    }

    /// Puts an obstacle on the road, and gives its number. Those that the race began with have the numbers from 0.
    fn add_obstacle(&mut self, new: &Object<'_>) -> Outcome<usize> {
        Ok(self.inner.add_obstacle(obstacle(new)?)?)
    }

    /// Puts another obstacle in the place of the one with a number.
    fn move_obstacle(&mut self, number: usize, to: &Object<'_>) -> Outcome {
        Ok(self.inner.move_obstacle(number, obstacle(to)?)?)
    }

    /// Removes an obstacle. The others keep their numbers.
    fn remove_obstacle(&mut self, number: usize) -> Outcome {
        Ok(self.inner.remove_obstacle(number)?)
    }

    /// Gives some cars back to their bots.
    fn release(&mut self, rows: &Object<'_>) -> Outcome {
        Ok(self.rows(rows)?.into_iter().try_for_each(|row| self.inner.set_control(row, None))?)
    }

    /// Puts some cars back on the road in the next tick. They keep their laps.
    fn respawn(&mut self, rows: &Object<'_>) -> Outcome {
        Ok(self.rows(rows)?.into_iter().try_for_each(|row| self.inner.respawn(row))?)
    }

    /// Starts some cars' races afresh on the main road, facing along it.
    fn restart(
        &mut self,
        rows: &Object<'_>,
        progress: &Object<'_>,
        offset: &Object<'_>,
        speed: &Object<'_>,
    ) -> Outcome {
        let (py, rows) = (rows.py(), self.rows(rows)?);
        let starts = starts(rows.len(), progress, offset, speed)?;
        let restart = |(row, [progress, offset, speed]): (usize, [f64; 3])| {
            self.inner.restart(row, progress, offset, speed)
        };
        Ok(py.detach(|| rows.into_iter().zip(starts).try_for_each(restart))?)
    }

    /// Adds a car to a group, placed as by `restart`, and gives its row. Others pass through it for 3 s.
    #[pyo3(signature = (progress=0.0, offset=0.0, speed=0.0, *, group=0))]
    fn join(&mut self, progress: f64, offset: f64, speed: f64, group: u32) -> Outcome<usize> {
        Ok(self.inner.join(group, progress, offset, speed)?)
    }

    /// Removes some cars. Their rows stay, vacant and with NaN for their vectors, until others join.
    fn leave(&mut self, rows: &Object<'_>) -> Outcome {
        Ok(distinct(self.rows(rows)?).into_iter().try_for_each(|row| self.inner.leave(row))?)
    }

    /// The latest fix of every car.
    #[pyo3(signature = (*, out=None))]
    fn fixes<'py>(&self, py: Python<'py>, out: Option<&Object<'py>>) -> Outcome<Object<'py>> {
        latest(py, self.inner.race().tracker(), out)
    }

    /// The cars around every car. The rules must keep traffic.
    fn traffic<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        traffic(py, self.inner.race())
    }

    /// A copy of the race as it is now, for laps and standings.
    fn race(&self, py: Python<'_>) -> Outcome<Race> {
        let options = self.options.bind(py).as_any();
        let engine = options.get_item("engine")?.extract().map_err(PyErr::from)?;
        Ok(Race { inner: self.inner.race().clone(), rules: options.get_item("rules")?.unbind(), engine })
    }

    /// The whole state of every car; NaN in a vacant row.
    fn bodies<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        bodies(py, (0..self.inner.rows()).map(|row| self.inner.body(row)))
    }

    /// What each car touched in the last tick, and how hard.
    fn crashes<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        crashes(py, self.inner.crashes())
    }

    /// What a car's bot was trying to do in the last tick, even if you drove it.
    fn intent<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Object<'py>> {
        Ok(bots::intent(py, self.inner.intent(row))?.ok_or(NoSuchCar(row))?)
    }

    /// How good a car's bot is.
    fn driver<'py>(&self, py: Python<'py>, row: usize) -> Outcome<Object<'py>> {
        bots::driver(py, self.inner.driver(row).ok_or(NoSuchCar(row))?)
    }

    /// The whole state, which any process, language and later release can restore.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &py.detach(|| self.inner.to_bytes()))
    }

    /// Takes such a state, from a simulation that was set up alike.
    fn restore_bytes(&mut self, data: &[u8]) -> Outcome {
        self.inner.restore_bytes(data)?;
        self.respawned.clear();
        Ok(())
    }

    /// A hash of the whole state, as the race command prints it.
    fn digest(&self, py: Python<'_>) -> String {
        hex(py.detach(|| self.inner.digest()))
    }

    /// The centre of every car, with the shape (n, 3).
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> Object<'py> {
        vectors(py, self.inner.positions())
    }

    /// The velocity of every car.
    #[getter]
    fn velocities<'py>(&self, py: Python<'py>) -> Object<'py> {
        vectors(py, self.inner.velocities())
    }

    /// The unit vector along every car's nose.
    #[getter]
    fn headings<'py>(&self, py: Python<'py>) -> Object<'py> {
        vectors(py, self.inner.headings())
    }

    /// The rows that were put back on the road in the last call of `step`.
    #[getter]
    fn respawned<'py>(&self, py: Python<'py>) -> Object<'py> {
        column(py, self.respawned.iter().copied())
    }

    /// How many cars have neither finished nor dropped out.
    #[getter]
    fn running(&self) -> usize {
        self.inner.running()
    }

    /// The seconds per tick.
    #[getter]
    fn tick(&self) -> f64 {
        self.inner.tick()
    }

    /// The ticks so far.
    #[getter]
    fn ticks(&self) -> u64 {
        self.inner.ticks()
    }

    /// The counts so far.
    #[getter]
    fn totals<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        totals(py, self.inner.totals())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Recipe<'py> {
        let class = partial(PyType::new::<Self>(py).into_any(), self.options.bind(py).clone())?;
        Ok((class, (self.course.clone(),), self.to_bytes(py)).into_pyobject(py)?)
    }

    fn __setstate__(&mut self, state: &[u8]) -> Outcome {
        self.restore_bytes(state)
    }
}

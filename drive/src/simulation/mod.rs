//! A race of bots, with physics.

mod bumps;
mod cars;
mod grid;
mod marshal;
mod options;
mod physics;
mod snapshot;
mod tick;

use trackspace_core::internal::{AlignedLine, AxesConversion, MAX_LANES, Scalar, TrackModel};
use trackspace_race::{CarSize, EventKind, Race};
use trackspace_spatial::internal::{Search, check_range};
use trackspace_spatial::{CallError, Car, Hint, Tracker};

use crate::bots::{Crew, wide};
use crate::{BotOptions, Control, Course, Driver, Intent, Obstacle};
use bumps::Bump;
use cars::{Cars, in_world};
use grid::{Slot, Surveyor};
use marshal::Record;
pub use options::{SimulationError, SimulationOptions};

const TICK: f64 = 1.0 / 60.0;
/// Cars and copies of obstacles, in all races together.
const MOST_BODIES: f64 = 2e7;

/// Counts over all ticks so far. Cars whose race is over are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The ticks of all cars.
    pub car_ticks: u64,
    /// Those with `|v| > 1`.
    pub off_track_ticks: u64,
    /// How often a car began to touch another, or an obstacle.
    pub contacts: u64,
    /// How often a car was put back on the road.
    pub respawns: u64,
}

/// One car's state. Vectors are in the track's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CarBody {
    /// Its centre.
    pub position: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// Where its nose points.
    pub heading: [f64; 3],
    /// The normal of the road under it.
    pub up: [f64; 3],
    /// In rad/s, positive to the left.
    pub yaw_rate: f64,
    /// Seconds of boost in its tank.
    pub boost: f64,
    /// Whether it has left the ground.
    pub airborne: bool,
    /// What its driver did in the last tick.
    pub control: Control,
}

/// Bots that race vehicles through the world, at 60 ticks a second. You may drive any of the cars yourself.
/// A car's key is its row, and the rows of a race are in the order of its grid.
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
pub struct Simulation {
    race: Race,
    crew: Crew,
    cars: Cars,
    marshal: Vec<Record>,
    /// The cars that the caller drives, by row.
    controls: Vec<(usize, Control)>,
    /// The rows that the next tick may respawn, and whether each must be.
    lost: Vec<(usize, bool)>,
    bumps: Vec<Bump>,
    totals: Totals,
    running: usize,
    respawned: Vec<usize>,
    /// The rest is working memory. These rows are, or just were, alone on a run-up.
    alone: Vec<usize>,
    last_bumps: Vec<Bump>,
    /// Of the cars and then the fixtures; empty if nothing can touch.
    bodies: Vec<AlignedLine>,
    obstacles: Vec<AlignedLine>,
    search: Search,
    surveyor: Surveyor,
}

impl Simulation {
    /// Seconds per tick.
    pub const TICK: f64 = TICK;

    /// Puts this many cars on the grid of each race, at rest. The clock is at 0.
    ///
    /// # Errors
    /// If the grid cannot hold them, or an option is out of range.
    pub fn new(course: &Course, cars: usize, options: SimulationOptions) -> Result<Self, SimulationError> {
        let SimulationOptions { seed, ghost, groups, mut rules, obstacles, rubber_band, engine } = options;
        rules.events = rules.events.with(EventKind::Finish).with(EventKind::Disqualified);
        let (plan, rows) = (&*course.0, cars.saturating_mul(groups as usize));
        let bodies = rows as f64 + obstacles.len() as f64 * if ghost { rows as f64 } else { groups.into() };
        check_range("the number of groups", "at least 1", 0.0, groups > 0)?;
        check_range("the number of cars", "at least 1", rows as f64, rows > 0)?;
        check_range(
            "the number of cars and copies of obstacles",
            "at most 20 million",
            bodies,
            bodies <= MOST_BODIES,
        )?;
        let anchor = rubber_band.map_or(0, |band| band.key);
        check_range("the rubber band's car", "one of the race's", anchor as f64, anchor < rows as u64)?;
        let bots = BotOptions { seed, ghost, obstacles, checkpoints: rules.checkpoints.clone(), rubber_band };
        bots.check(&plan.track)?;
        let mut race = Race::new(Tracker::new(&plan.track, 0).with_engine(engine), rules)?;
        let mut surveyor = Surveyor::new(plan, &bots.obstacles);
        let grid = surveyor.grid(plan, cars);
        if grid.len() < cars && !ghost {
            return Err(SimulationError::GridFull { cars, capacity: grid.len() });
        }
        let size = CarSize::new(plan.vehicle.length, plan.vehicle.width)?;
        for row in 0..rows {
            race.join(Car::new(row as u64).group((row / cars) as u32), size)?;
        }
        let mut simulation = Self::unplaced(race, Crew::new(course, bots), surveyor);
        (0..rows).for_each(|row| simulation.start(row, grid[row % cars % grid.len()]));
        simulation.resolve_grid()?;
        Ok(simulation)
    }

    fn unplaced(race: Race, mut crew: Crew, surveyor: Surveyor) -> Self {
        let (rows, mut cars, mut search) = (race.tracker().rows(), Cars::default(), Search::default());
        crew.fit(race.tracker());
        cars.resize(rows);
        let bodies =
            if crew.has_traffic() { (rows + crew.fixtures.len()).next_multiple_of(MAX_LANES) } else { 0 };
        search.reserve(2 * bodies);
        Self {
            cars,
            marshal: vec![Record::default(); rows],
            controls: Vec::new(),
            lost: Vec::with_capacity(rows),
            bumps: Vec::with_capacity(bodies),
            totals: Totals::default(),
            running: 0,
            respawned: Vec::with_capacity(rows),
            alone: Vec::with_capacity(rows),
            last_bumps: Vec::with_capacity(bodies),
            bodies: vec![AlignedLine::default(); bodies],
            obstacles: crew
                .options
                .obstacles
                .iter()
                .map(|obstacle| bumps::body_of(&crew.course.0, obstacle))
                .collect(),
            search,
            surveyor,
            race,
            crew,
        }
    }

    fn start(&mut self, row: usize, slot: Slot) {
        self.put(row, slot);
        (self.cars.boost.padded_mut()[row], self.marshal[row]) =
            (self.crew.course.0.handling.boost_seconds, Record::default());
        self.running += usize::from(!std::mem::replace(&mut self.crew.present[row], true));
    }

    /// Drives a car yourself, with this control until you set another; `None` gives it back to its bot.
    /// Your car is respawned only when it has fallen off the track or is over 25 m beside it.
    ///
    /// # Errors
    /// If there is no such row, or a number is not finite. The throttle is held to -1 to 1.
    pub fn set_control(&mut self, row: usize, control: Option<Control>) -> Result<(), CallError> {
        self.check(row)?;
        for (what, value) in control
            .iter()
            .flat_map(|control| [("the throttle", control.throttle), ("the steering", control.steer)])
        {
            check_range(what, "finite", value.into(), value.is_finite())?;
        }
        match (
            self.control_index(row),
            control.map(|control| Control { throttle: control.throttle.clamp(-1.0, 1.0), ..control }),
        ) {
            (Ok(index), Some(control)) => self.controls[index].1 = control,
            (Ok(index), None) => drop(self.controls.remove(index)),
            (Err(index), Some(control)) => self.controls.insert(index, (row, control)),
            (Err(_), None) => {}
        }
        Ok(())
    }

    /// Puts a car back on the road in the next tick, behind where it is. It keeps its laps.
    ///
    /// # Errors
    /// If there is no such row.
    pub fn respawn(&mut self, row: usize) -> Result<(), CallError> {
        self.check(row)?;
        self.lost.retain(|&(other, _)| other != row);
        self.lost.push((row, true));
        Ok(())
    }

    /// Starts a car's race afresh: on the main road at a progress, some metres to the right of the centreline,
    /// facing along the road at a speed. It takes time in proportion to the number of cars.
    ///
    /// # Errors
    /// If there is no such row, or a number is out of range.
    pub fn restart(&mut self, row: usize, progress: f64, offset: f64, speed: f64) -> Result<(), CallError> {
        self.check(row)?;
        Self::check_restart(progress, offset, speed)?;
        let (slot, group) = (
            Slot::at_offset(&self.crew.course.0, progress, offset, speed),
            self.race.tracker().groups()[row],
        );
        let size = self.race.size(row).unwrap_or_default();
        self.race.leave(row)?;
        self.race
            .join(Car::new(row as u64).group(group).start(progress).hint(Hint::none().route(0)), size)?;
        self.start(row, slot);
        self.lost.retain(|&(other, _)| other != row);
        self.bumps.retain(|bump| !bump.rows.contains(&(row as u32)));
        let position = self.positions().map(|column| column[row]);
        self.race.update_rows_at(&[row], &[position], &[self.race.time()]).map(drop)
    }

    /// Whether [`Self::restart`] takes these, for a caller that must restart many cars or none.
    #[doc(hidden)]
    pub fn check_restart(progress: f64, offset: f64, speed: f64) -> Result<(), CallError> {
        check_range("the progress", "within 1e9", progress, progress.abs() <= 1e9)?;
        check_range("the offset", "within 10 km", offset, offset.abs() <= 1e4)?;
        check_range("the speed", "from 0 to 1e4", speed, (0.0..=1e4).contains(&speed))
    }

    /// The race: its tracker, laps, standings and events.
    pub fn race(&self) -> &Race {
        &self.race
    }

    /// The course.
    pub fn course(&self) -> &Course {
        &self.crew.course
    }

    /// The number of cars, in all races together.
    pub fn cars(&self) -> usize {
        self.marshal.len()
    }

    /// How many have neither finished nor dropped out. A bot retires if eight respawns get it no farther.
    pub fn running(&self) -> usize {
        self.running
    }

    /// The ticks so far.
    pub fn ticks(&self) -> u64 {
        self.crew.ticks
    }

    /// The counts so far.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// The rows that were put back on the road in the last tick.
    pub fn respawned(&self) -> &[usize] {
        &self.respawned
    }

    /// The x, y and z of every car's centre.
    pub fn positions(&self) -> [&[f64]; 3] {
        in_world(self.motion().position, self.cars(), self.motion().axes)
    }

    /// The x, y and z of every car's velocity.
    pub fn velocities(&self) -> [&[f32]; 3] {
        in_world(self.motion().velocity, self.cars(), self.motion().axes)
    }

    /// The x, y and z of the unit vector along every car's nose.
    pub fn headings(&self) -> [&[f32]; 3] {
        in_world(self.motion().nose, self.cars(), self.motion().axes)
    }

    /// One car's state, or `None` if there is no such row.
    pub fn body(&self, row: usize) -> Option<CarBody> {
        let (plan, fixes) = (&*self.crew.course.0, self.race.tracker().fixes());
        let aside = (fixes.left().get(row)?.max(0.0) - fixes.right()[row].max(0.0)) / 2.0;
        let (axes, surface) =
            (plan.track.axes(), plan.ground.under(Scalar, &fixes.route()[row..], &fixes.s()[row..], aside));
        let [position, velocity, heading] = self.cars.get(row, axes).map(|vector| axes.to_world(vector));
        Some(CarBody {
            position,
            velocity,
            heading,
            up: axes.to_world(wide(surface.normal)),
            yaw_rate: self.cars.yaw.values()[row].into(),
            boost: self.cars.boost.values()[row].into(),
            airborne: self.cars.flown.values()[row] > 0.0,
            control: self.crew.deeds.control(row),
        })
    }

    /// What a car's bot had in mind in the last tick, even if you drove it; `None` if there is no such row.
    pub fn intent(&self, row: usize) -> Option<Intent> {
        self.crew.intent(self.race.tracker(), row)
    }

    /// How good a car's bot is; `None` if there is no such row.
    pub fn driver(&self, row: usize) -> Option<Driver> {
        (row < self.cars()).then(|| Driver::new(self.crew.options.seed, row as u64))
    }

    /// The corners of each obstacle on the road.
    #[doc(hidden)]
    pub fn obstacle_corners(&self) -> impl Iterator<Item = [[f64; 3]; 4]> + '_ {
        self.crew.options.obstacles.iter().map(|&Obstacle { route, s, offset, size }| {
            let road = self.course().track().section_at(self.course().track().model().spot(route, s));
            [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[along, across]| {
                let beside = road.at_offset(offset + across * size.width(), 0.0);
                [0, 1, 2].map(|axis| beside[axis] + road.forward[axis] * along * size.length())
            })
        })
    }

    fn motion(&self) -> cars::Motion<'_> {
        self.cars.motion(self.course().track().axes())
    }

    fn control_index(&self, row: usize) -> Result<usize, usize> {
        self.controls.binary_search_by_key(&row, |&(row, _)| row)
    }

    fn check(&self, row: usize) -> Result<(), CallError> {
        if row < self.cars() { Ok(()) } else { Err(CallError::NoSuchCar(row)) }
    }
}

mod report;
mod session;

use std::path::PathBuf;

use clap::Args;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};
use trackspace::drive::{
    Course, CourseOptions, Grid, Method, Model, Obstacle, RubberBand, Simulation, SimulationError,
    SimulationOptions, Vehicle,
};
use trackspace::race::{CarSize, EventKind, EventSet};
use trackspace::{Engine, Generator, Track, TrackKind};
use trackspace_drive::internal::memory_needed;

use crate::failure::{Failure, Outcome};
use crate::input::{is_standard, progress_bar};
use crate::options::{EngineOptions, TrackOptions, finite, positive};
use crate::output::check_apart;
use crate::rules::RuleOptions;
use crate::vehicle::VehicleOptions;
use session::Session;

/// The field on the generated track, and on the user's.
const MANY_CARS: usize = 10_000;
const FEW_CARS: usize = 20;
const DEFAULT_SECONDS: f64 = 60.0;
/// Samples of the past, for gaps in time, that all cars share; and the fewest that each has. They would else be most
/// of the memory of a very large field.
const GAP_SAMPLES: usize = 4_000_000;
const FEWEST_GAP_SAMPLES: usize = 4;

fn obstacle(text: &str) -> Result<Obstacle, String> {
    let (s, offset, length, width) =
        match text.split(':').map(finite).collect::<Result<Vec<f64>, String>>()?[..] {
            [s, offset] => (s, offset, 2.0, 2.0),
            [s, offset, length, width] => (s, offset, length, width),
            _ => return Err("expected S:OFFSET or S:OFFSET:LENGTH:WIDTH".into()),
        };
    Ok(Obstacle::new(s, offset, CarSize::new(length, width).map_err(|error| error.to_string())?))
}

/// Race bots, by default 10,000 for a minute on a generated 100 km track
#[derive(Args)]
pub struct BotRace {
    /// The track file or folder [default: the generated one]
    track: Option<PathBuf>,
    /// The number of bots [default: 10000, or on your own track 20 if they fit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    cars: Option<u32>,
    /// Race until all have driven this many laps
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    laps: Option<u32>,
    /// Stop after this many ticks [default: a minute's, or none with --laps or --duration]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Chooses each bot's pace and skill; car 0 is always the best
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Who starts where: best (car 0 first), random, or reversed (the slowest first)
    #[arg(long, value_name = "ORDER", default_value = "best")]
    grid: Grid,
    /// From 0 to 1: how often and how badly bots misjudge a braking point or the line
    #[arg(long, value_name = "F", default_value_t = 0.0, value_parser = finite)]
    mistakes: f64,
    /// How the cars move: point or single-track [default: the vehicle's, which is point unless it says otherwise]
    #[arg(long)]
    model: Option<Model>,
    /// The time step [default: 1/60, or 0.01 for single-track]
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    tick: Option<f64>,
    /// What the racing line keeps from the edges [default: half the car's width, and more with --walls]
    #[arg(long, value_name = "M", value_parser = finite)]
    margin: Option<f64>,
    /// The branches that bots keep out of, or none [default: those past the start line or with a speed limit]
    #[arg(long, value_name = "ROUTE,ROUTE", value_delimiter = ',', num_args = 0..=1)]
    pit_lanes: Option<Vec<usize>>,
    /// Cars pass through each other
    #[arg(long)]
    ghost: bool,
    /// Make the track's outline a solid wall
    #[arg(long)]
    walls: bool,
    /// The share of its closing speed with which a car comes off a wall, from 0 to 1 [default: 0.2]
    #[arg(long, value_name = "F", requires = "walls")]
    wall_bounce: Option<f64>,
    /// The friction between a car and a wall [default: 0.3]
    #[arg(long, value_name = "F", requires = "walls")]
    wall_friction: Option<f64>,
    /// A box on the main road, 2 m square by default (repeatable)
    #[arg(long, value_name = "S:OFFSET[:LENGTH:WIDTH]", value_parser = obstacle, allow_hyphen_values = true)]
    obstacle: Vec<Obstacle>,
    /// Ease the bots ahead of this car, and help those behind it
    #[arg(long, value_name = "CAR")]
    rubber_band: Option<u64>,
    /// The racing line: hinge, curvature or time [default: time, or hinge on a long track]
    #[arg(long)]
    method: Option<Method>,
    /// Write every car's position on every tick as a log, for the timing command
    #[arg(long, value_name = "FILE.csv")]
    record: Option<PathBuf>,
    /// Write a page that plays the race in a browser
    #[arg(long, value_name = "FILE.html")]
    replay: Option<PathBuf>,
    /// The lines of the standings that are printed
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    vehicle: VehicleOptions,
    /// The cars' length and width [default: 4.5 2]
    #[arg(long, num_args = 2, value_names = ["LENGTH", "WIDTH"], value_parser = positive, action = clap::ArgAction::Set)]
    car_size: Vec<f64>,
    /// What the boost adds to the engine; 0 for none [default: 3]
    #[arg(long, value_name = "M/S2", value_parser = finite)]
    boost: Option<f64>,
    /// The load that the grip mode adds; 0 for none [default: 20]
    #[arg(long, value_name = "M/S2", value_parser = finite)]
    grip_mode: Option<f64>,
    #[command(flatten)]
    options: TrackOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl BotRace {
    pub fn run(self) -> Outcome {
        if [&self.record, &self.replay].into_iter().flatten().any(|path| is_standard(path)) {
            return Err(Failure::Usage(
                "--record and --replay need files, since the result goes to standard output".into(),
            ));
        }
        let inputs = self.track.iter().chain(self.options.files()).chain(self.vehicle.files());
        check_apart(self.record.iter().chain(&self.replay), inputs)?;
        let (engine, vehicles) = (self.engine.engine(Engine::new())?, self.vehicles()?);
        let (track, name) = self.track()?;
        let bar = progress_bar(None, "{spinner} finding the racing line");
        bar.enable_steady_tick(std::time::Duration::from_millis(100));
        let mut options = CourseOptions::default();
        (options.method, options.margin, options.walls) = (self.method, self.margin, self.walls);
        options.checkpoints.clone_from(&self.rules.checkpoint);
        let courses = vehicles.iter().map(|vehicle| Course::with_options(&track, vehicle, options.clone()));
        let simulation = self.simulation(&courses.collect::<Result<Vec<_>, _>>()?, engine)?;
        drop(bar);
        simulation.classes().iter().for_each(report::warn_of_trouble);

        let has_end = self.laps.is_some() || self.rules.duration.is_some();
        let ticks = self.ticks.or((!has_end).then_some((DEFAULT_SECONDS / simulation.tick()).round() as u64));
        let mut session = Session::new(simulation, ticks);
        session.run(&name, self.record.as_deref(), self.replay.as_deref())?;
        Ok(if self.json {
            report::print_as_json(&session)
        } else {
            report::print(&session, &name, self.top)
        }?)
    }

    fn track(&self) -> Outcome<(Track, String)> {
        if self.options.names_a_track(self.track.as_deref()) {
            return self.options.load(self.track.as_deref()).map(|loaded| (loaded.track, loaded.name));
        }
        self.options.check_without_file()?;
        let generated =
            Generator::new(TrackKind::Endurance).axes(self.options.axes.unwrap_or_default()).build()?;
        Ok((self.options.edit(generated)?, "the generated endurance track".into()))
    }

    fn vehicles(&self) -> Outcome<Vec<Vehicle>> {
        let mut vehicles = self.vehicle.vehicles()?;
        for vehicle in &mut vehicles {
            if let [length, width] = self.car_size[..] {
                (vehicle.length, vehicle.width) = (length, width);
            }
            (vehicle.boost, vehicle.grip_mode) =
                (self.boost.unwrap_or(vehicle.boost), self.grip_mode.unwrap_or(vehicle.grip_mode));
            vehicle.model = self.model.unwrap_or(vehicle.model);
        }
        if vehicles.iter().any(|vehicle| vehicle.model != vehicles[0].model) {
            return Err(Failure::Usage("the vehicles have different models; choose one with --model".into()));
        }
        Ok(vehicles)
    }

    fn simulation(&self, courses: &[Course], engine: Engine) -> Outcome<Simulation> {
        let (course, mut options) = (&courses[0], SimulationOptions::default());
        (options.classes, options.pit_lanes) = (courses[1..].to_vec(), self.pit_lanes.clone());
        (options.grid, options.mistakes, options.tick) = (self.grid, self.mistakes, self.tick);
        (options.seed, options.ghost, options.engine) = (self.seed, self.ghost, engine);
        options.walls = self.walls;
        options.wall_bounce = self.wall_bounce.unwrap_or(options.wall_bounce);
        options.wall_friction = self.wall_friction.unwrap_or(options.wall_friction);
        (options.rules.laps, options.rules.events) = (self.laps, EventSet::NONE.with(EventKind::GateMissed));
        self.rules.apply(&mut options.rules);
        (options.obstacles, options.rubber_band) =
            (self.obstacle.clone(), self.rubber_band.map(RubberBand::new));
        let usual = if self.options.names_a_track(self.track.as_deref()) { FEW_CARS } else { MANY_CARS };
        let cars = self.cars.map_or(usual, |cars| cars as usize);
        options.rules.gap_samples = (GAP_SAMPLES / cars).clamp(FEWEST_GAP_SAMPLES, options.rules.gap_samples);
        check_container_memory(cars, &options)?;
        let simulation = match Simulation::new(course, cars, options.clone()) {
            Err(SimulationError::GridFull { capacity, .. }) if self.cars.is_none() => {
                Simulation::new(course, capacity, options)
            }
            other => other,
        };
        simulation.map_err(|error| match error {
            SimulationError::GridFull { cars, capacity, .. } => Failure::Input(format!(
                "the grid of this track holds {capacity} cars, not {cars}; use --ghost, fewer --cars or a longer track"
            )),
            other => Failure::Input(other.to_string()),
        })
    }
}

/// A container grants any request for memory, and kills the process once it uses too much.
fn check_container_memory(cars: usize, options: &SimulationOptions) -> Outcome {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    let needed = memory_needed(cars, options) as f64 / 1e9;
    match system
        .cgroup_limits()
        .map(|limits| limits.total_memory as f64 / 1e9)
        .filter(|&limit| limit < needed)
    {
        Some(limit) => Err(Failure::Input(format!(
            "{cars} cars need about {needed:.1} GB of memory, but the limit is {limit:.1} GB"
        ))),
        None => Ok(()),
    }
}

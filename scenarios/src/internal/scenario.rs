//! The suite: each scenario's name, version, size and work.

use std::fmt::Display;
use std::rc::Rc;

use trackspace::drive::SimulationError;
use trackspace::{Engine, Locator, Track, TrackError};

use super::constants::{FEW_TICKS, STANDARD_CARS, STANDARD_LENGTH};
use super::motion::Motion;
use super::scenes::lobbies::{self, LOBBY_CARS, Lobbies};
use super::scenes::log::Log;
use super::scenes::look_ahead::Observers;
use super::scenes::off_road::Wanderers;
use super::scenes::placing::{self, Movers};
use super::scenes::race::{Extras, UnderWay};
use super::scenes::rays::Wheels;
use super::scenes::resolving::{Followed, look_up};
use super::scenes::scans::{Lidar, SCANNING_CARS, ScanningCars};
use super::scenes::walls::NearWalls;
use super::scenes::{collisions, standings, terrain};
use super::stopwatch::{Checked, Checks, Pass, Stopwatch};
use super::workload::{Workload, ticks_for};
use super::{heap, tracks};

/// The most ticks of a scenario whose ticks are slow, or have more to prepare than positions.
const SHORT_PASS: usize = 24;
/// Cars per metre of track, by default and at most, where the work grows with the square of the crowding.
const CROWDING: [f64; 2] = [0.1, 10.0];

macro_rules! scenarios {
    ($($variant:ident $name:literal $description:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Scenario {
            $($variant),*
        }

        impl Scenario {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub fn description(self) -> &'static str {
                [$($description),*][self as usize]
            }
        }
    };
}

scenarios! {
    Resolve "resolve" "Racing cars, followed from tick to tick",
    Cold "cold" "The same positions, with no history",
    Standings "standings" "Resolving, plus laps, race order, overtakes and the cars ahead and behind",
    Contacts "contacts" "All contacts between the cars' boxes",
    Race "race" "A whole tick of a bot race, 20 s after its start: drive, move, resolve, standings and contacts",
    RaceTraffic "race-traffic" "The same, keeping the cars around each car too",
    Churn "churn" "As race-traffic, while 1% of the cars restart, leave or join on each tick",
    Lobbies "lobbies" "A whole bot tick of 500 races of 12 cars, on 50 tracks of 3 to 5 km",
    Terrain "terrain" "The altitude of as many points over a spinning body",
    LookAhead "look-ahead" "Eight samples of the road, up to 200 m ahead of each car",
    Place "place" "The world position of every car, from its coordinates",
    Motion "motion" "Every car's velocity and heading, in the road's frame",
    Grid "grid" "Standings and contacts on a packed grid: four abreast, nose to tail",
    Decks "decks" "A road made only of vertical loops, stacked decks and the twists between",
    Uneven "uneven" "Segments from 2 cm to 13 m, in random order",
    Erratic "erratic" "A random lane, and a random lead of up to 4 m, on every tick",
    Teleports "teleports" "On each tick, 1% of the cars leap to a distant place",
    SomeOffEdge "some-off-edge" "A tenth of the cars are 1 to 5 m past an edge",
    OffEdge "off-edge" "All of them are",
    Airborne "airborne" "Every car is 6 to 10 m above the road, which is over the height band",
    OffRoad "off-road" "Every car drives across country, 50 to 500 m from the road",
    OffRoadCold "off-road-cold" "The same positions, with no history",
    Scan "scan" "A scan of 1,080 beams over 30 m from every car, on a model circuit",
    ScanCars "scan-cars" "The same, with three other cars in each race",
    ScanSparse "scan-sparse" "A scan of 19 beams over 200 m, on a full-size circuit",
    Rays "rays" "A ray of 1 m down from each of every car's four wheels",
    Walls "walls" "All contacts with the walls, which 1% of the cars touch",
    Million "million" "As resolve, with a million cars on 1,000 km",
    Log "log" "The positions in --log, on --track",
}

/// A track with its index, and the heap bytes of both.
#[derive(Clone)]
pub struct Road {
    pub track: Track,
    pub bytes: Option<u64>,
}

impl Road {
    pub fn new<E>(build: impl FnOnce() -> Result<Track, E>) -> Result<Self, E> {
        let (track, bytes) = heap::held_by(|| build().inspect(|track| drop(Locator::new(track))));
        Ok(Self { track: track?, bytes })
    }
}

/// What takes the place of a scenario's defaults.
#[derive(Clone, Default)]
pub struct Setting {
    pub cars: Option<usize>,
    pub length: Option<f64>,
    pub road: Option<Road>,
    pub log: Option<Rc<Log>>,
}

type Work = Box<dyn Fn(&Engine, Stopwatch) -> Checked<Pass>>;

/// A scenario with its positions made.
pub struct Scene {
    pub cars: usize,
    /// As it was asked for, or that of the user's track. `None` without a track.
    pub length: Option<f64>,
    pub track_bytes: Option<u64>,
    work: Work,
}

impl Scene {
    /// Fails if an answer is wrong.
    pub fn pass(&self, engine: &Engine, checks: Checks) -> Checked<Pass> {
        (self.work)(engine, Stopwatch::new(checks))
    }
}

impl Display for Scenario {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.name())
    }
}

impl Scenario {
    /// Raise a scenario's version with any change to its track, its positions, what it times or what it digests.
    /// Results of different versions are not compared.
    pub fn version(self) -> u32 {
        if self == Self::LookAhead { 2 } else { 1 }
    }

    pub fn default_cars(self) -> usize {
        match self {
            Self::Million => 1_000_000,
            Self::Lobbies => 500 * LOBBY_CARS,
            Self::Scan | Self::ScanCars | Self::ScanSparse => SCANNING_CARS,
            _ => STANDARD_CARS,
        }
    }

    pub fn default_length(self) -> f64 {
        match self {
            Self::Million => 1_000_000.0,
            Self::Scan | Self::ScanCars => tracks::MODEL_LENGTH,
            Self::ScanSparse => tracks::CIRCUIT_LENGTH,
            _ => STANDARD_LENGTH,
        }
    }

    /// Whether it can run on the user's track.
    pub fn takes_a_track(self) -> bool {
        !matches!(self, Self::Terrain | Self::Decks | Self::Uneven | Self::Lobbies)
    }

    /// Makes the track and the positions, or says why the setting does not suit this scenario.
    pub fn scene(self, setting: &Setting) -> Checked<Scene> {
        if setting.road.is_some() && !self.takes_a_track() {
            return Err("it has ground of its own, and cannot use --track".into());
        }
        if self == Self::Terrain {
            let ((body, track_bytes), cars) = (heap::held_by(terrain::body), self.cars(setting, f64::MAX)?);
            let orbit = terrain::Orbit::new(body?, cars, ticks_for(cars).min(SHORT_PASS));
            let work = Box::new(move |engine: &Engine, watch| orbit.run(engine, watch));
            return Ok(Scene { cars, length: None, track_bytes, work });
        }
        if self == Self::Lobbies {
            let cars = self.cars(setting, f64::MAX)?;
            let (courses, track_bytes) = heap::held_by(|| lobbies::courses(cars));
            let work = bind(Lobbies::new(&courses?, cars, ticks_for(cars))?, Lobbies::run);
            return Ok(Scene { cars, length: None, track_bytes, work });
        }
        let asked = setting.length.unwrap_or(self.default_length());
        let length = setting.road.as_ref().map_or(asked, |road| road.track.length());
        let (cars, road) = (self.cars(setting, length)?, self.road(setting, length)?);
        let (cars, work) = match self.work(setting, road.track.clone(), cars) {
            Ok(work) => (cars, work),
            Err(error) => match (error.downcast_ref(), setting.cars) {
                (Some(&SimulationError::GridFull { capacity, .. }), None) => {
                    (capacity, self.work(setting, road.track, capacity)?)
                }
                (Some(&SimulationError::GridFull { capacity, .. }), Some(_)) => {
                    return Err(format!("the grid of this track holds {capacity} cars, not {cars}").into());
                }
                _ => return Err(error),
            },
        };
        Ok(Scene { cars, length: Some(length), track_bytes: road.bytes, work })
    }

    fn cars(self, setting: &Setting, length: f64) -> Checked<usize> {
        let is_crowded = matches!(
            self,
            Self::Standings | Self::Contacts | Self::Race | Self::RaceTraffic | Self::Churn | Self::Grid
        );
        match (setting.cars, &setting.log) {
            (_, Some(log)) if self == Self::Log => Ok(log.cars),
            (Some(cars), _) if is_crowded && cars as f64 > CROWDING[1] * length => {
                Err(format!("it takes at most {} cars per metre of track", CROWDING[1]).into())
            }
            (None, _) if is_crowded => Ok(self.default_cars().min((CROWDING[0] * length).ceil() as usize)),
            (cars, _) => Ok(cars.unwrap_or(self.default_cars())),
        }
    }

    fn road(self, setting: &Setting, length: f64) -> Checked<Road> {
        let build: fn(f64) -> Result<Track, TrackError> = match self {
            Self::Decks | Self::Uneven if length < tracks::FULL_SIZE => {
                return Err(format!("its track is at least {} m long", tracks::FULL_SIZE).into());
            }
            Self::Scan | Self::ScanCars => tracks::model_circuit,
            Self::Decks => tracks::decks,
            Self::Uneven => tracks::uneven,
            _ => tracks::endurance,
        };
        Ok(setting.road.clone().map_or_else(|| Road::new(|| build(length)), Ok)?)
    }

    fn work(self, setting: &Setting, track: Track, cars: usize) -> Checked<Work> {
        let (long, short) = (ticks_for(cars), ticks_for(cars).min(SHORT_PASS));
        // A very short generated track is a scale model, on which one step can cross to another stretch.
        let is_irregular =
            setting.road.is_some() || setting.length.is_some_and(|length| length < tracks::FULL_SIZE);
        let workload = |motion: Motion, ticks: usize| -> Checked<Workload> {
            let workload = Workload::new(track.clone(), motion, cars, ticks);
            let mut workload = workload.ok_or("the track is too small to teleport on")?;
            workload.ambiguous = is_irregular;
            Ok(workload)
        };
        let turned = |motion: Motion| -> Checked<(Workload, Vec<Vec<[f32; 4]>>)> {
            let workload = workload(motion, short)?;
            let rotations = (0..short).map(|tick| collisions::rotations(&workload, tick)).collect();
            Ok((workload, rotations))
        };
        let wanderers = || -> Checked<Wanderers> {
            let wanderers = Wanderers::new(track.clone(), cars).ok_or("the track leaves no open country")?;
            Ok(Wanderers { irregular: is_irregular, ..wanderers })
        };
        let race = |extras: Extras| -> Checked<Work> {
            let flows = !is_irregular && cars as f64 <= (CROWDING[0] * track.length()).ceil();
            Ok(bind(UnderWay::new(&track, cars, long, extras, flows)?, UnderWay::run))
        };
        let scanning = |lidar: Lidar| -> Checked<Work> {
            Ok(bind(ScanningCars::new(&workload(Motion::Racing, FEW_TICKS)?, lidar), ScanningCars::run))
        };
        Ok(match self {
            Self::Resolve | Self::Decks | Self::Uneven | Self::Million => {
                bind(Followed::new(workload(Motion::Racing, long)?), Followed::run)
            }
            Self::Erratic => bind(Followed::new(workload(Motion::Erratic, long)?), Followed::run),
            Self::Teleports => bind(Followed::new(workload(Motion::Teleporting, long)?), Followed::run),
            Self::SomeOffEdge => {
                bind(Followed::new(workload(Motion::OffEdge { one_in: 10 }, long)?), Followed::run)
            }
            Self::OffEdge => {
                bind(Followed::new(workload(Motion::OffEdge { one_in: 1 }, long)?), Followed::run)
            }
            Self::Airborne => bind(Followed::new(workload(Motion::Airborne, long)?), Followed::run),
            Self::Place => bind(workload(Motion::Racing, short)?, placing::place),
            Self::Motion => bind(Movers::new(workload(Motion::Racing, short)?), Movers::run),
            Self::Cold => bind(workload(Motion::Racing, short)?, look_up),
            Self::OffRoad => bind(Followed::new(wanderers()?), Followed::run),
            Self::OffRoadCold => bind(wanderers()?, look_up),
            Self::LookAhead => bind(Observers::new(workload(Motion::Racing, FEW_TICKS)?), Observers::run),
            Self::Race => race(Extras::None)?,
            Self::RaceTraffic => race(Extras::Traffic)?,
            Self::Churn => race(Extras::TrafficAndChurn)?,
            Self::Scan => scanning(Lidar::DENSE)?,
            Self::ScanCars => scanning(Lidar::DENSE_WITH_CARS)?,
            Self::ScanSparse => scanning(Lidar::SPARSE)?,
            Self::Rays => bind(Wheels::new(&workload(Motion::Racing, FEW_TICKS)?), Wheels::run),
            Self::Walls => bind(NearWalls::new(workload(Motion::Racing, short)?), NearWalls::run),
            Self::Standings => bind(workload(Motion::Racing, long)?, |workload, engine, watch| {
                standings::run(workload, None, engine, watch)
            }),
            Self::Grid => bind(turned(Motion::Grid)?, |(workload, rotations), engine, watch| {
                standings::run(workload, Some(rotations), engine, watch)
            }),
            Self::Contacts => bind(turned(Motion::Racing)?, |(workload, rotations), engine, watch| {
                collisions::run(workload, rotations, engine, watch)
            }),
            Self::Log => {
                bind(setting.log.clone().ok_or("it needs --track and --log")?, |log, engine, watch| {
                    log.run(engine, watch)
                })
            }
            Self::Terrain | Self::Lobbies => return Err("it has no one track".into()),
        })
    }
}

fn bind<T: 'static>(input: T, run: fn(&T, &Engine, Stopwatch) -> Checked<Pass>) -> Work {
    Box::new(move |engine, watch| run(&input, engine, watch))
}

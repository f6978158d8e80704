//! The ticks of a scenario, made beforehand as plain data.

use std::fmt;

use trackspace::formats::LogReader;
use trackspace::{Engine, Track};
use trackspace_core::internal::{Digest, TrackModel};

use crate::internal::constants::{STANDARD_CARS, STANDARD_LENGTH, TICK};
use crate::internal::scenes::lobbies::{self, LOBBY_CARS, Lobbies};
use crate::internal::scenes::log::Log;
use crate::internal::scenes::race::{Extras, UnderWay};
use crate::internal::tracks;
use crate::internal::workload::ticks_for;

const MOST_CARS: usize = 200_000;

/// Why ticks could not be made, or a backend could not be timed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ScenarioError(pub(crate) String);

impl ScenarioError {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// What some cars did in one tick. Vectors are in the axes of each car's track.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tick {
    /// The cars that the next four lists are about, in rising order. In a bot race that is all of them.
    pub rows: Vec<usize>,
    /// Their centres.
    pub positions: Vec<[f64; 3]>,
    /// The time since each one's last position.
    pub seconds: Vec<f64>,
    /// In m/s. A log has none.
    pub velocities: Vec<[f32; 3]>,
    /// The unit vectors along their noses. A log has none.
    pub headings: Vec<[f32; 3]>,
    /// The rows that were moved on purpose, as by a respawn.
    pub resets: Vec<usize>,
}

impl Clone for Tick {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// It reuses the memory, as a simulation that writes its results would.
    fn clone_from(&mut self, other: &Self) {
        self.rows.clone_from(&other.rows);
        self.positions.clone_from(&other.positions);
        self.seconds.clone_from(&other.seconds);
        self.velocities.clone_from(&other.velocities);
        self.headings.clone_from(&other.headings);
        self.resets.clone_from(&other.resets);
    }
}

impl Tick {
    fn of_bots(
        positions: [&[f64]; 3],
        velocities: [&[f32]; 3],
        headings: [&[f32]; 3],
        respawned: &[usize],
    ) -> Self {
        let rows = 0..positions[0].len();
        Self {
            positions: rows.clone().map(|row| positions.map(|column| column[row])).collect(),
            velocities: rows.clone().map(|row| velocities.map(|column| column[row])).collect(),
            headings: rows.clone().map(|row| headings.map(|column| column[row])).collect(),
            seconds: vec![TICK; rows.len()],
            rows: rows.collect(),
            resets: respawned.to_vec(),
        }
    }
}

/// The ticks of one scenario, with its races. They are the same on every machine.
#[derive(Clone)]
pub struct Ticks {
    tracks: Vec<Track>,
    races: Vec<usize>,
    ticks: Vec<Tick>,
    has_height: bool,
}

fn check_size(what: &str, count: usize, most: usize) -> Result<(), ScenarioError> {
    let wrong = || ScenarioError(format!("the number of {what} must be from 1 to {most}, but is {count}"));
    if (1..=most).contains(&count) { Ok(()) } else { Err(wrong()) }
}

impl Ticks {
    /// Up to two seconds of a bot race, 20 s after its start. With 10,000 cars this is `trackspace bench`'s `race`, on 100 km.
    /// Other fields get 10 m of track for each car, and at least 3 km.
    ///
    /// # Errors
    /// Unless there are from 1 to 200,000 cars.
    pub fn race(cars: usize) -> Result<Self, ScenarioError> {
        check_size("cars", cars, MOST_CARS)?;
        let length = STANDARD_LENGTH * cars as f64 / STANDARD_CARS as f64;
        Self::race_on(&tracks::endurance(length.max(3000.0)).map_err(ScenarioError::new)?, cars)
    }

    /// The same on a track of your own.
    ///
    /// # Errors
    /// Also if bots cannot drive it, or its grid cannot hold the cars.
    pub fn race_on(track: &Track, cars: usize) -> Result<Self, ScenarioError> {
        check_size("cars", cars, MOST_CARS)?;
        let under_way = UnderWay::new(track, cars, ticks_for(cars), Extras::None, false);
        let mut race = under_way
            .and_then(|race| race.simulation(&Engine::single_threaded()))
            .map_err(ScenarioError::new)?;
        let tick = |_| {
            race.step();
            Tick::of_bots(race.positions(), race.velocities(), race.headings(), race.respawned())
        };
        Ok(Self {
            tracks: vec![track.clone()],
            races: vec![0; cars],
            ticks: (0..ticks_for(cars)).map(tick).collect(),
            has_height: true,
        })
    }

    /// Up to two seconds of many bot races of 12 cars, on up to 50 tracks. With 500 this is `trackspace bench`'s `lobbies`.
    ///
    /// # Errors
    /// Unless there are from 1 to 16,666 races.
    pub fn lobbies(races: usize) -> Result<Self, ScenarioError> {
        check_size("races", races, MOST_CARS / LOBBY_CARS)?;
        let cars = races * LOBBY_CARS;
        let under_way =
            lobbies::courses(cars).and_then(|courses| Lobbies::new(&courses, cars, ticks_for(cars)));
        let mut batch = under_way.map_err(ScenarioError::new)?.batch;
        let tracks = (0..races).filter_map(|race| batch.cars().track(race).cloned()).collect();
        let races = (0..cars).filter_map(|row| batch.cars().race_of(row)).collect();
        let tick = |_| {
            batch.step();
            Tick::of_bots(batch.positions(), batch.velocities(), batch.headings(), batch.respawned())
        };
        Ok(Self { tracks, races, ticks: (0..ticks_for(cars)).map(tick).collect(), has_height: true })
    }

    /// The first 2 million rows of your own log, as `trackspace bench --log` takes them. A tick ends where a car comes again.
    ///
    /// # Errors
    /// If it cannot be read, or has no positions.
    pub fn log(track: &Track, reader: &mut LogReader<'_>) -> Result<Self, ScenarioError> {
        let log = Log::read(reader, track).map_err(ScenarioError::new)?;
        let log = log.ok_or_else(|| ScenarioError::new("the log has no positions"))?;
        Ok(Self {
            tracks: vec![track.clone()],
            races: vec![0; log.cars],
            ticks: log.ticks,
            has_height: !log.flat,
        })
    }

    /// The track of each race.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The race of each car. A race's cars have adjacent rows.
    pub fn races(&self) -> &[usize] {
        &self.races
    }

    /// False for a log that has no heights. The vertical component of its positions then means nothing.
    pub fn has_height(&self) -> bool {
        self.has_height
    }

    /// Every tick, in order. There is at least one.
    pub fn all(&self) -> &[Tick] {
        &self.ticks
    }

    /// A hash of the tracks and the positions. It changes if a later release's bots drive otherwise.
    pub fn digest(&self) -> u64 {
        let mut digest = Digest::default();
        self.tracks.iter().for_each(|track| digest.add(track.model().digest()));
        for tick in &self.ticks {
            tick.rows.iter().chain(&tick.resets).for_each(|&row| digest.add(row as u64));
            tick.positions
                .as_flattened()
                .iter()
                .chain(&tick.seconds)
                .for_each(|number| digest.add(number.to_bits()));
        }
        digest.value()
    }
}

impl fmt::Debug for Ticks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "Ticks({} of {} cars in {} races)",
            self.ticks.len(),
            self.races.len(),
            self.tracks.len()
        )
    }
}

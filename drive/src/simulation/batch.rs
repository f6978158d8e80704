//! Many simulations in one call.

use std::time::{Duration, Instant};

use trackspace_race::internal::{batch_races, collect_events};
use trackspace_race::{BatchRaces, RaceEvent};
use trackspace_spatial::CallError;
use trackspace_spatial::internal::{PerThread, Shards};

use super::cars::Counts;
use super::crashes::Crashes;
use super::data::{SimulationData, Start};
use super::results::{CarBody, Totals};
use super::single::Simulation;
use super::tick::tick;
use crate::bots::{Driver, Intent, Orders};
use crate::vehicle::{Control, WheelControl};

/// The time spent on each part of a tick.
type StageTimes = Vec<(&'static str, Duration)>;

/// Many [`Simulation`]s, each with its own course, rules, seed and clock, that take a tick in one call at nearly the
/// cost per car of one large simulation. Each gives the same bits as it does alone.
///
/// Rows are those of the batch. Small races are fastest if they use clones of one [`Course`](crate::Course).
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_drive::{Course, Simulation, SimulationBatch, SimulationOptions, Vehicle};
/// let course = Course::new(&Generator::new(TrackKind::Oval).build()?, &Vehicle::default())?;
/// let mut batch = SimulationBatch::new();
/// for seed in 0..3 {
///     let mut options = SimulationOptions::default();
///     options.seed = seed;
///     batch.open(Simulation::new(&course, 12, options)?);
/// }
/// let saved = batch.copy(1)?;
/// for _ in 0..60 {
///     batch.step();
/// }
/// batch.edit(1, |race| *race = saved)?;
/// assert_eq!([0, 1, 2].map(|race| batch.ticks(race)), [Some(60), Some(0), Some(60)]);
/// assert_eq!(batch.positions()[0].len(), 36);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SimulationBatch {
    shards: Shards<Simulation>,
    events: Vec<RaceEvent>,
    respawned: Vec<usize>,
}

impl SimulationBatch {
    trackspace_spatial::batch_methods!(Simulation);

    /// Runs one tick of every race that is not paused, and gives its events.
    pub fn step(&mut self) -> &[RaceEvent] {
        self.tick(&mut PerThread::default(), |data, ()| tick(data, &mut |_| {}));
        &self.events
    }

    /// As [`Simulation::set_control`].
    ///
    /// # Errors
    /// If the row has no car, or a number is not finite.
    pub fn set_control(&mut self, row: usize, control: Option<Control>) -> Result<(), CallError> {
        self.of_row_mut(row).and_then(|(data, row)| data.set_control(row, control))
    }

    /// As [`Simulation::set_wheel_control`].
    ///
    /// # Errors
    /// If the row has no car of the single-track model, or a number is not finite.
    pub fn set_wheel_control(&mut self, row: usize, control: WheelControl) -> Result<(), CallError> {
        self.of_row_mut(row).and_then(|(data, row)| data.set_wheel_control(row, control))
    }

    /// As [`Simulation::set_orders`]. It is an [`edit`](Self::edit) of the car's race, by which you also change a
    /// car's class or a race's obstacles.
    ///
    /// # Errors
    /// If the row has no car, or an order is out of range.
    pub fn set_orders(&mut self, row: usize, orders: &Orders) -> Result<(), CallError> {
        let (race, own_row) = self.race_and_own_row(row)?;
        self.edit(race, |alone| alone.set_orders(own_row, orders))?
    }

    /// As [`Simulation::orders`].
    pub fn orders(&self, row: usize) -> Option<Orders> {
        self.of_row(row).and_then(|(data, row)| data.orders(row))
    }

    /// As [`Simulation::respawn`].
    ///
    /// # Errors
    /// If the row has no car.
    pub fn respawn(&mut self, row: usize) -> Result<(), CallError> {
        self.of_row_mut(row).and_then(|(data, row)| data.request_respawn(row))
    }

    /// As [`Simulation::restart`]. Like [`Self::join`] and [`Self::leave`], it is an [`edit`](Self::edit) of the car's race.
    ///
    /// # Errors
    /// If the row has no car, or a number is out of range.
    pub fn restart(&mut self, row: usize, progress: f64, offset: f64, speed: f64) -> Result<(), CallError> {
        let ((race, own_row), start) = (self.race_and_own_row(row)?, Start::new(progress, offset, speed)?);
        self.edit(race, |alone| alone.0.restart(own_row, start))?
    }

    /// As [`Simulation::join`], in the race's group 0. It gives the batch's row.
    ///
    /// # Errors
    /// If the race is not open, or a number is out of range.
    pub fn join(&mut self, race: usize, progress: f64, offset: f64, speed: f64) -> Result<usize, CallError> {
        let own_row = self.edit(race, |alone| alone.join(0, progress, offset, speed))??;
        self.cars().rows_of(race).map(|rows| rows[own_row]).ok_or(CallError::NoSuchRace(race))
    }

    /// As [`Simulation::leave`]. The row stays with the race, for the next car that joins it.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn leave(&mut self, row: usize) -> Result<(), CallError> {
        let (race, own_row) = self.race_and_own_row(row)?;
        self.edit(race, |alone| alone.leave(own_row))?
    }

    /// The events of the last tick.
    pub fn events(&self) -> &[RaceEvent] {
        &self.events
    }

    /// The rows that were put back on the road in the last tick, in rising order.
    pub fn respawned(&self) -> &[usize] {
        &self.respawned
    }

    /// Standings, times, gaps and traffic.
    pub fn races(&self) -> BatchRaces<'_> {
        batch_races(&self.shards)
    }

    /// The x, y and z of every car's centre, in the axes of its own track. Like the next two, it is NaN in a vacant row.
    pub fn positions(&self) -> [&[f64]; 3] {
        let columns = self.shards.results();
        [columns.x.values(), columns.y.values(), columns.z.values()]
    }

    /// The x, y and z of every car's velocity.
    pub fn velocities(&self) -> [&[f32]; 3] {
        let columns = self.shards.results();
        [columns.velocity_x.values(), columns.velocity_y.values(), columns.velocity_z.values()]
    }

    /// The x, y and z of the unit vector along every car's nose.
    pub fn headings(&self) -> [&[f32]; 3] {
        let columns = self.shards.results();
        [columns.heading_x.values(), columns.heading_y.values(), columns.heading_z.values()]
    }

    /// What each car touched in the last tick of its race, and how hard.
    pub fn crashes(&self) -> Crashes<'_> {
        let columns = self.shards.results();
        Crashes {
            car: columns.touched_car.values(),
            obstacle: columns.touched_obstacle.values(),
            wall: columns.touched_wall.values(),
            speed: columns.crash_speed.values(),
        }
    }

    /// The [`Race::distances`](trackspace_race::Race::distances) of every row.
    pub fn distances(&self) -> &[f64] {
        self.shards.results().distance.values()
    }

    /// For every row, its place in its own race from 1; 0 if it has none.
    pub fn places(&self) -> &[u32] {
        self.shards.results().place.values()
    }

    /// As [`Simulation::body`].
    pub fn body(&self, row: usize) -> Option<CarBody> {
        self.of_row(row).and_then(|(data, row)| data.body(row))
    }

    /// As [`Simulation::intent`].
    pub fn intent(&self, row: usize) -> Option<Intent> {
        self.of_row(row).and_then(|(data, row)| data.intent(row))
    }

    /// As [`Simulation::driver`].
    pub fn driver(&self, row: usize) -> Option<Driver> {
        self.of_row(row).and_then(|(data, row)| data.driver(row))
    }

    /// As [`Simulation::running`]; `None` if the race is not open, here and below.
    pub fn running(&self, race: usize) -> Option<usize> {
        self.counts(race).map(|counts| counts.running)
    }

    /// As [`Simulation::totals`].
    pub fn totals(&self, race: usize) -> Option<Totals> {
        self.counts(race).map(|counts| counts.totals)
    }

    /// As [`Simulation::ticks`].
    pub fn ticks(&self, race: usize) -> Option<u64> {
        self.of_race(race).map(|(data, group)| data.cars.bots.races.of(group).ticks)
    }

    fn tick<M: Default + Send>(
        &mut self,
        memory: &mut PerThread<M>,
        step: impl Fn(&mut SimulationData, &mut M) + Sync,
    ) {
        self.shards.tick(memory, |shard, _, memory| step(&mut shard.0, memory));
        let (shards, rows) = (&self.shards, self.shards.cars().rows());
        collect_events(shards.running().map(|(shard, rows)| (shard.race(), rows)), rows, &mut self.events);
        self.respawned.clear();
        self.respawned.reserve(rows);
        for (shard, rows) in shards.running() {
            self.respawned.extend(shard.respawned().iter().map(|&row| rows.batch_row(row)));
        }
        self.respawned.sort_unstable();
    }

    fn counts(&self, race: usize) -> Option<&Counts> {
        self.of_race(race).map(|(data, group)| data.cars.counts.of(group))
    }

    fn of_race(&self, race: usize) -> Option<(&SimulationData, u32)> {
        self.shards.shard_of_race(race).ok().map(|(shard, _, group)| (&shard.0, group.unwrap_or(0)))
    }

    fn of_row(&self, row: usize) -> Option<(&SimulationData, usize)> {
        self.shards.shard_of_row(row).ok().map(|(shard, _, row)| (&shard.0, row))
    }

    /// The error names the batch's row, and not the shard's.
    fn of_row_mut(&mut self, row: usize) -> Result<(&mut SimulationData, usize), CallError> {
        let (shard, shard_row) = self.shards.shard_of_row_mut(row)?;
        shard.0.check_row(shard_row).map_err(|_| CallError::NoSuchCar(row))?;
        Ok((&mut shard.0, shard_row))
    }

    fn race_and_own_row(&self, row: usize) -> Result<(usize, usize), CallError> {
        let found = self.cars().race_of(row).zip(self.cars().key_of(row));
        found.map(|(race, key)| (race, key as usize)).ok_or(CallError::NoSuchCar(row))
    }
}

/// As [`SimulationBatch::step`]. It gives the time of each part of the races' ticks, summed over the threads.
pub fn step_batch_in_stages(batch: &mut SimulationBatch) -> StageTimes {
    fn add(times: &mut StageTimes, name: &'static str, time: Duration) {
        match times.iter_mut().find(|stage| stage.0 == name) {
            Some(stage) => stage.1 += time,
            None => times.push((name, time)),
        }
    }
    let (mut memory, mut all) = (PerThread::default(), StageTimes::new());
    batch.tick(&mut memory, |data, times| {
        let mut last = Instant::now();
        tick(data, &mut |name| {
            let now = Instant::now();
            add(times, name, now - std::mem::replace(&mut last, now));
        });
    });
    memory.each().flatten().for_each(|&mut (name, time)| add(&mut all, name, time));
    all
}

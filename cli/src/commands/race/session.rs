//! Runs a race to its end, and keeps what is asked for.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use trackspace::drive::Simulation;
use trackspace::formats::Replay;
use trackspace::race::{CarState, EventKind};
use trackspace_formats::internal::write_whole;

use crate::failure::Outcome;
use crate::input::progress_bar;
use crate::output::{Rows, last_part, tell};

/// A race without a limit of ticks ends if the whole field gains under a metre in this many seconds.
const GRIDLOCK: f64 = 120.0;
const BAR_STEPS: f64 = 1000.0;

pub struct Session {
    pub simulation: Simulation,
    /// In the ticks alone.
    pub elapsed: Duration,
    /// The race was stopped because nobody could get on.
    pub gridlocked: bool,
    pub missed_checkpoints: u64,
    most_ticks: Option<u64>,
}

impl Session {
    pub fn new(simulation: Simulation, most_ticks: Option<u64>) -> Self {
        Self { simulation, elapsed: Duration::ZERO, gridlocked: false, missed_checkpoints: 0, most_ticks }
    }

    /// Both files are opened before the race, so that a wrong path wastes no time.
    pub fn run(&mut self, name: &str, record: Option<&Path>, replay: Option<&Path>) -> Outcome {
        let Some(path) = replay else { return self.run_recorded(record, None) };
        let (mut replay, mut outcome) = (Replay::new(&self.simulation).title(last_part(name)), Ok(()));
        let written = write_whole(path, |out| {
            outcome = self.run_recorded(record, Some(&mut replay));
            if outcome.is_ok() {
                replay.note(&self.why_stopped().unwrap_or_default()).write(&self.simulation, out)
            } else {
                Err(io::ErrorKind::Interrupted.into())
            }
        });
        outcome.and(written.map_err(Into::into))
    }

    fn run_recorded(&mut self, record: Option<&Path>, mut replay: Option<&mut Replay>) -> Outcome {
        let mut film =
            |simulation: &Simulation| replay.iter_mut().for_each(|replay| replay.record(simulation));
        let Some(path) = record else {
            return Ok(self.race(|simulation| {
                film(simulation);
                Ok(())
            })?);
        };
        Ok(write_whole(path, |out| {
            let mut rows = Rows::to(out, "time,car,x,y,z,reset");
            self.race(|simulation| {
                film(simulation);
                write_tick(simulation, &mut rows)
            })?;
            rows.flush()
        })?)
    }

    /// `watch` sees the grid, and then every tick.
    fn race(&mut self, mut watch: impl FnMut(&Simulation) -> io::Result<()>) -> io::Result<()> {
        let bar = progress_bar(Some(BAR_STEPS as u64), "{wide_bar} {percent}% of the race, {eta} left");
        let (at_start, mut at_last_check) = (self.remaining(), f64::INFINITY);
        watch(&self.simulation)?;
        while self.simulation.running() > 0
            && self.most_ticks.is_none_or(|most| self.simulation.ticks() < most)
        {
            let start = Instant::now();
            self.simulation.step();
            self.elapsed += start.elapsed();
            let events = self.simulation.race().events().iter();
            self.missed_checkpoints +=
                events.filter(|event| event.kind == EventKind::GateMissed).count() as u64;
            watch(&self.simulation)?;
            let ticks = self.simulation.ticks();
            if ticks.is_multiple_of(60) {
                let race = self.simulation.race();
                let share = match (self.most_ticks, race.rules().duration) {
                    (Some(most), _) => ticks as f64 / most as f64,
                    (None, Some(duration)) => race.time() / duration,
                    (None, None) => 1.0 - self.remaining() / at_start,
                };
                bar.set_position((BAR_STEPS * share) as u64);
            }
            if self.most_ticks.is_none()
                && ticks.is_multiple_of((GRIDLOCK / self.simulation.tick()).round() as u64)
            {
                if self.remaining() > at_last_check - 1.0 {
                    bar.finish_and_clear();
                    self.give_up();
                    break;
                }
                at_last_check = self.remaining();
            }
        }
        Ok(())
    }

    fn give_up(&mut self) {
        self.gridlocked = true;
        self.why_stopped().into_iter().for_each(|reason| tell("warning", reason));
    }

    /// `None` unless the race is gridlocked.
    fn why_stopped(&self) -> Option<String> {
        let race = self.gridlocked.then(|| self.simulation.race())?;
        let car = race.standings(0).find(|line| line.timing.state == CarState::Running)?.row;
        let s = race.tracker().fixes().s()[car];
        Some(format!(
            "stopped, since the cars still racing cannot get on; the first is car {car}, at s = {s:.0}"
        ))
    }

    /// The metres that all cars have still to drive.
    fn remaining(&self) -> f64 {
        let race = self.simulation.race();
        let whole = f64::from(race.rules().laps.unwrap_or(1)) * race.tracker().track().length();
        race.distances().iter().map(|distance| whole - distance).sum()
    }
}

fn write_tick(simulation: &Simulation, rows: &mut Rows<impl Write>) -> io::Result<()> {
    let (time, [x, y, z]) = (simulation.race().time(), simulation.positions());
    for car in 0..simulation.cars() {
        rows.number(time, 9).whole(car).number(x[car], 6).number(y[car], 6).number(z[car], 6);
        // A bot retires as it is put back on the road for the last time.
        let has_retired =
            || simulation.race().timing(car).is_some_and(|timing| timing.state == CarState::Retired);
        let reset = if simulation.respawned().contains(&car) { 1 + usize::from(has_retired()) } else { 0 };
        rows.whole(reset).end_row()?;
    }
    Ok(())
}

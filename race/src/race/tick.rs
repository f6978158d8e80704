//! A tick: positions -> fixes -> each car's timing -> flags -> orders -> overtakes, samples for gaps, events.

use trackspace_core::internal::{Kernel, Scalar};
use trackspace_spatial::internal::{Dispatch, Division, Indices, PerThread, check_length, check_range};
use trackspace_spatial::{CallError, Hint, Tracker, Vectors};

use super::Race;
use crate::data::CarState;
use crate::event::{Detail, Event, EventKind};
use crate::rules::{CarSize, RaceRules};
use crate::standings::{overtake_of, record_past};
use crate::state::State;
use crate::timing::{Found, TimeRows, Timer, Times, lower_flags, start_runs};

/// The rows, and the passes, from which threads pay.
const PARALLEL_ROWS: usize = 8192;
const PARALLEL_PASSES: usize = 2048;
/// Room for events beyond one per car, in a race that is alone. A tick with still more enlarges the list.
const SPARE_EVENTS: usize = 512;

/// What a simulation or a benchmark needs of a race beyond its public methods.
pub trait RaceStages {
    /// As [`Race::update`]. `resolved` is called once the tracker has its new fixes, and before the cars are timed.
    fn update_in_stages(
        &mut self,
        positions: Vectors<'_>,
        seconds: f64,
        resolved: impl FnOnce(&Tracker),
    ) -> Result<&[Event], CallError>;

    /// As if a car left and joined again with this starting progress and hint, but it keeps its row. Its next position,
    /// which must be finite, begins its race.
    fn restart_row(&mut self, row: usize, progress: f64, hint: Hint) -> Result<(), CallError>;

    /// Gives a row's car another footprint.
    fn set_size(&mut self, row: usize, size: CarSize);

    /// Adds events at the end of the last tick, each from a row, a kind and a detail, if the rules want them.
    fn add_events(&mut self, events: impl Iterator<Item = (usize, EventKind, Detail)>);

    /// The rules of a row's race, which among merged races are its group's own.
    fn rules_of(&self, row: usize) -> &RaceRules;

    /// The clock of a row's race, likewise.
    fn time_of(&self, row: usize) -> f64;

    /// Where a row's car stands in its race. A vacant row is waiting.
    fn state_of(&self, row: usize) -> CarState;
}

impl RaceStages for Race {
    fn update_in_stages(
        &mut self,
        positions: Vectors<'_>,
        seconds: f64,
        resolved: impl FnOnce(&Tracker),
    ) -> Result<&[Event], CallError> {
        self.state.tracker.update(positions, seconds)?;
        resolved(&self.state.tracker);
        Ok(self.time_all(&positions, seconds))
    }

    fn set_size(&mut self, row: usize, size: CarSize) {
        self.state.set_size(row, size);
    }

    fn restart_row(&mut self, row: usize, progress: f64, hint: Hint) -> Result<(), CallError> {
        let size = self.size(row).ok_or(CallError::NoSuchCar(row))?;
        self.state.tracker.restart(row, progress, hint)?;
        self.state.vacate(row);
        self.state.enter(row, size);
        Ok(())
    }

    fn add_events(&mut self, events: impl Iterator<Item = (usize, EventKind, Detail)>) {
        let (State { tracker, heats, .. }, before) = (&self.state, self.found.events.len());
        let wanted = events.filter(|&(row, kind, _)| heats.of(row).rules.events.contains(kind));
        self.found.events.extend(
            wanted.map(|(row, kind, detail)| Event::new(tracker, row, heats.of(row).time, kind, detail)),
        );
        if self.found.events.len() > before {
            self.sort_events();
        }
    }

    fn rules_of(&self, row: usize) -> &RaceRules {
        &self.state.heats.of(row).rules
    }

    fn time_of(&self, row: usize) -> f64 {
        self.state.heats.of(row).time
    }

    fn state_of(&self, row: usize) -> CarState {
        self.state.cars.records[row].state
    }
}

impl Race {
    /// Moves the clock on by `seconds`, takes one position per row, and gives the tick's events.
    ///
    /// # Errors
    /// As [`Tracker::update`]; then nothing has changed.
    pub fn update<'a>(
        &mut self,
        positions: impl Into<Vectors<'a>>,
        seconds: f64,
    ) -> Result<&[Event], CallError> {
        self.update_in_stages(positions.into(), seconds, |_| {})
    }

    /// Takes a position for each listed row, with the time on the race's clock at which it holds. The clock
    /// moves on to the latest. The order compares each car's last known distance, so cars that report at
    /// different times can seem to pass each other; a [`LogTimer`](crate::LogTimer) allows for that.
    ///
    /// It takes time in proportion to the listed rows and to the places that they move.
    ///
    /// # Errors
    /// If the lists differ in length, a row has no car or is listed twice, or a time is not finite or is
    /// before that car's last; then nothing has changed.
    pub fn update_rows_at<'a>(
        &mut self,
        rows: &[usize],
        positions: impl Into<Vectors<'a>>,
        times: &[f64],
    ) -> Result<&[Event], CallError> {
        check_length("times", rows.len(), times.len())?;
        rows.clone_into(&mut self.sorted_rows);
        self.sorted_rows.sort_unstable();
        let repeated = self.sorted_rows.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0] as f64);
        check_range("a row", "listed only once", repeated.unwrap_or(0.0), repeated.is_none())?;
        self.seconds.clear();
        for (&row, &time) in rows.iter().zip(times) {
            self.seconds.push(self.seconds_since(row, time)?);
        }
        let positions = positions.into();
        self.state.tracker.update_rows(rows, positions, &self.seconds)?;
        Ok(self.time_listed(rows, &positions, times))
    }

    /// Judges the cuts of cars that have only just come back onto the track, as at the end of a log, and gives
    /// those events.
    pub fn flush(&mut self) -> &[Event] {
        self.found.events.clear();
        self.timer().end_trips();
        self.sort_events()
    }

    /// The time step that takes a car to a time on the race's clock.
    pub(crate) fn seconds_since(&self, row: usize, time: f64) -> Result<f64, CallError> {
        let last = *self.state.cars.latest.time.values().get(row).ok_or(CallError::NoSuchCar(row))?;
        check_range(
            "a car's time",
            "finite, and not before its last",
            time,
            time.is_finite() && time >= last,
        )?;
        Ok(if last.is_finite() { time - last } else { 0.0 })
    }

    /// For a change that no tick follows at once. The orders are left to catch up later.
    pub(super) fn time_between_ticks(&mut self, work: impl FnOnce(&mut Timer<'_>)) {
        work(&mut self.timer());
        self.finish_timing();
        self.state.note_changes(&mut self.found);
    }

    fn time_all(&mut self, positions: &Vectors<'_>, seconds: f64) -> &[Event] {
        self.begin_tick();
        let mut wants_passes = false;
        for heat in &mut self.state.heats.all {
            heat.move_clock_to(heat.time + seconds);
            wants_passes |= heat.rules.reports_overtakes();
        }
        if wants_passes {
            self.state.place_marked_runners();
        }

        let State { tracker, heats, cars, .. } = &mut self.state;
        let times = if heats.are_merged() { Times::OfHeats } else { Times::At(heats.first().time) };
        let (engine, is_scored) = (tracker.engine(), !cars.tallies.is_empty());
        on_threads(&mut self.found, &mut self.found_by_threads, |by_threads| {
            engine.divide(cars.view(), Division::rows(PARALLEL_ROWS), by_threads, |first, cars, found| {
                let rows = first..first + cars.records.len();
                let timer = &mut Timer { tracker, heats, cars, found };
                engine.backend().run(TimeRows {
                    timer,
                    rows: rows.clone(),
                    positions,
                    first_position: first,
                    times,
                });
                if is_scored {
                    rows.for_each(|row| timer.score(row));
                }
            });
        });
        self.finish_timing();

        self.passes.list.clear();
        self.state.note_changes(&mut self.found);
        self.state.update_orders(wants_passes.then_some(&mut self.passes));
        self.end_tick(0..self.state.heats.all.len())
    }

    /// Among merged races, the rows must all be of one.
    fn time_listed(&mut self, rows: &[usize], positions: &Vectors<'_>, times: &[f64]) -> &[Event] {
        self.begin_tick();
        let number = rows.first().map_or(0, |&row| self.state.heats.number_of(row));
        let heat = &mut self.state.heats.all[number];
        heat.move_clock_to(times.iter().copied().fold(heat.time, f64::max));
        let wants_passes =
            heat.rules.reports_overtakes() && rows.iter().any(|&row| self.state_of(row) == CarState::Running);
        if wants_passes {
            self.state.settle_standings();
        }

        let timer = &mut self.timer();
        for (first_position, (&row, &time)) in rows.iter().zip(times).enumerate() {
            TimeRows { timer, rows: row..row + 1, positions, first_position, times: Times::At(time) }
                .run(Scalar);
            timer.score(row);
        }
        self.finish_timing();

        self.state.update_orders_of(rows, &mut self.found, &mut self.passes, wants_passes);
        self.end_tick(number..number + 1)
    }

    fn timer(&mut self) -> Timer<'_> {
        let State { tracker, heats, cars, .. } = &mut self.state;
        Timer { tracker, heats, cars: cars.view(), found: &mut self.found }
    }

    fn begin_tick(&mut self) {
        let (rows, are_merged) = (self.tracker().rows(), self.state.heats.are_merged());
        self.found.events.clear();
        self.found.events.reserve(rows + if are_merged { 0 } else { SPARE_EVENTS });
        self.found.jumped.reserve(rows);
        self.passes.reserve(rows);
        self.passes.budget_by_group = are_merged;
    }

    /// What timing left for one thread to do.
    fn finish_timing(&mut self) {
        let State { tracker, heats, cars, .. } = &mut self.state;
        start_runs(tracker, heats, cars, &mut self.found);
        if !self.found.lap_ends.is_empty() {
            lower_flags(tracker, heats, cars, &mut self.found);
        }
    }

    fn end_tick(&mut self, numbers: std::ops::Range<usize>) -> &[Event] {
        let (State { tracker, heats, cars, .. }, passes) = (&mut self.state, &self.passes.list);
        if !passes.is_empty() {
            on_threads(&mut self.found, &mut self.found_by_threads, |by_threads| {
                let division = Division::items(PARALLEL_PASSES);
                tracker.engine().divide(
                    Indices(0..passes.len()),
                    division,
                    by_threads,
                    |_, Indices(range), found| {
                        found.events.extend(
                            passes[range].iter().filter_map(|pass| overtake_of(tracker, heats, cars, pass)),
                        );
                    },
                );
            });
        }
        heats.all[numbers.clone()].iter_mut().for_each(|heat| heat.exit_number += 1);
        record_past(tracker.engine(), heats, numbers, cars);
        self.sort_events()
    }

    /// Merged races keep their events apart, in order of group.
    fn sort_events(&mut self) -> &[Event] {
        let (heats, events) = (&self.state.heats, &mut self.found.events);
        if heats.are_merged() {
            events.sort_unstable_by(|a, b| {
                heats.number_of(a.row).cmp(&heats.number_of(b.row)).then_with(|| a.compare(b))
            });
        } else {
            events.sort_unstable_by(Event::compare);
        }
        events
    }
}

/// Lends the race's lists, which have the room, to the calling thread of a stage, and adds what the others found.
#[inline]
fn on_threads(
    found: &mut Found,
    by_threads: &mut PerThread<Found>,
    stage: impl FnOnce(&mut PerThread<Found>),
) {
    std::mem::swap(found, by_threads.first());
    stage(by_threads);
    std::mem::swap(found, by_threads.first());
    by_threads.each().skip(1).for_each(|other| found.append(other));
}

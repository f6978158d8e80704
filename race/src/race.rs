//! A race, and what moves it on.

use trackspace_core::internal::{Kernel, Scalar};
use trackspace_spatial::internal::{Dispatch, check_length, check_range};
use trackspace_spatial::{CallError, Car, Hint, Tracker, Vectors};

use crate::event::{EventLog, SPARE_EVENTS};
use crate::standings::{is_overtake, passing_time};
use crate::state::State;
use crate::timing::{CarState, Record, Steward, Sweep};
use crate::{CarSize, Detail, Event, EventKind, RaceRules};

/// Turns each tick's positions, from anyone's physics, into laps, times, standings, traffic and events.
///
/// It owns a [`Tracker`], and cars keep their rows. Each group of cars is a race of its own.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_race::{Race, RaceRules};
/// # use trackspace_spatial::Tracker;
/// let track = Generator::new(TrackKind::Oval).length(1000.0).build()?;
/// let mut rules = RaceRules::default();
/// rules.laps = Some(2);
/// let mut race = Race::new(Tracker::new(&track, 2), rules)?;
/// for tick in 0..3000 {
///     let time = f64::from(tick) / 60.0;
///     race.update(&[track.place(45.0 * time, 0.5, 0.0), track.place(50.0 * time - 8.0, -0.5, 0.0)], 1.0 / 60.0)?;
/// }
/// assert_eq!(race.places(), [2, 1]);
/// assert!((race.laps(1)[0].seconds - 20.0).abs() < 1e-4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Race {
    pub(crate) rules: RaceRules,
    pub(crate) state: State,
    pub(crate) log: EventLog,
    /// The rows for which the past has room.
    reserved_rows: usize,
    jumpers: Vec<u32>,
    newcomers: Vec<u32>,
    /// Working memory of [`Self::update_rows_at`].
    sorted_rows: Vec<usize>,
    seconds: Vec<f64>,
}

impl Race {
    /// A race for the cars that the tracker has, if any, each of the default size. Its clock is at 0.
    ///
    /// # Errors
    /// If a rule is out of range, or does not fit the track.
    pub fn new(tracker: Tracker, rules: RaceRules) -> Result<Self, CallError> {
        rules.check(tracker.track())?;
        let state = State::new(tracker, &rules)?;
        let log = EventLog { wanted: rules.events, events: Vec::new() };
        Ok(Self {
            rules,
            state,
            log,
            reserved_rows: 0,
            jumpers: Vec::new(),
            newcomers: Vec::new(),
            sorted_rows: Vec::new(),
            seconds: Vec::new(),
        })
    }

    /// Moves the clock on by `seconds`, takes one position per row, and gives the tick's events.
    ///
    /// # Errors
    /// As [`Tracker::update`]; then nothing has changed.
    pub fn update<'a>(
        &mut self,
        positions: impl Into<Vectors<'a>>,
        seconds: f64,
    ) -> Result<&[Event], CallError> {
        let positions = positions.into();
        self.resolve_stage(positions, seconds)?;
        Ok(self.judge_stage(positions, seconds))
    }

    /// The first half of [`Self::update`].
    #[doc(hidden)]
    pub fn resolve_stage(&mut self, positions: Vectors<'_>, seconds: f64) -> Result<(), CallError> {
        self.state.tracker.update(positions, seconds).map(drop)
    }

    /// The second half, which must follow with the same arguments.
    #[doc(hidden)]
    pub fn judge_stage(&mut self, positions: Vectors<'_>, seconds: f64) -> &[Event] {
        let rows = 0..self.tracker().rows();
        let (before, time, backend) =
            (self.state.time, self.state.time + seconds, self.tracker().engine().backend());
        self.begin_tick();
        backend.run(Sweep {
            steward: &mut self.steward(),
            rows: rows.clone(),
            positions: &positions,
            first_position: 0,
            time,
        });
        if self.state.scorer.is_some() {
            rows.for_each(|row| self.score_row(row, time));
        }
        self.end_tick([before, time])
    }

    /// Takes a position for each listed row, with the time on the race's clock at which it holds. The clock
    /// moves on to the latest. The order compares each car's last known distance, so cars that report at
    /// different times can seem to pass each other; a [`LogTimer`](crate::LogTimer) allows for that.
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
        let (positions, mut sorted, mut seconds) =
            (positions.into(), std::mem::take(&mut self.sorted_rows), std::mem::take(&mut self.seconds));
        rows.clone_into(&mut sorted);
        sorted.sort_unstable();
        let repeated = sorted.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0] as f64);
        check_range("a row", "listed only once", repeated.unwrap_or(0.0), repeated.is_none())?;
        seconds.clear();
        for (&row, &time) in rows.iter().zip(times) {
            seconds.push(self.seconds_since(row, time)?);
        }
        self.state.tracker.update_rows(rows, positions, &seconds)?;
        (self.sorted_rows, self.seconds) = (sorted, seconds);
        self.begin_tick();
        for (index, (&row, &time)) in rows.iter().zip(times).enumerate() {
            Sweep {
                steward: &mut self.steward(),
                rows: row..row + 1,
                positions: &positions,
                first_position: index,
                time,
            }
            .run(Scalar);
            self.score_row(row, time);
        }
        Ok(self.end_tick([self.state.time, times.iter().copied().fold(self.state.time, f64::max)]))
    }

    /// Adds a car, which starts to race with its first position, and gives its row.
    ///
    /// # Errors
    /// As [`Tracker::add`].
    pub fn join(&mut self, car: Car, size: CarSize) -> Result<usize, CallError> {
        let row = self.state.tracker.add(car)?;
        let state = &mut self.state;
        state.resize(&self.rules);
        state.live.view().blank(row);
        state.live.allowance.padded_mut()[row] = self.rules.limits.allowance(size);
        (state.records[row].size, state.longest_car) = (size, state.longest_car.max(size.length));
        Ok(row)
    }

    /// Removes a car and its result. Like [`Self::retire`] and [`Self::disqualify`], it takes time in
    /// proportion to the number of cars.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn leave(&mut self, row: usize) -> Result<(), CallError> {
        let state = &mut self.state;
        state.tracker.remove(row)?;
        state.live.view().blank(row);
        state.records[row] = Record::default();
        state.laps[row].clear();
        state.scorer.iter_mut().for_each(|scorer| scorer.clear(row));
        if self.rules.standings {
            state.standings.order.mark(row);
            state.standings.positions[row] = 0;
        }
        if self.rules.traffic {
            state.road.remove(row);
        }
        state.reorder(&self.rules, &[], &[], false);
        Ok(())
    }

    /// Ends a car's race. It drops behind all that still run, and never gains a place. It stays on the road
    /// for the traffic until it leaves. A car whose race is over already stays as it is.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn retire(&mut self, row: usize) -> Result<(), CallError> {
        self.drop_out(row, CarState::Retired, &[CarState::Waiting, CarState::Running])
    }

    /// As [`Self::retire`], but it also takes a finisher's result away.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn disqualify(&mut self, row: usize) -> Result<(), CallError> {
        self.drop_out(
            row,
            CarState::Disqualified,
            &[CarState::Waiting, CarState::Running, CarState::Finished],
        )
    }

    /// Says that a car has been moved on purpose; see [`Tracker::reset`]. That makes no event, but the lap is
    /// not clean. The car keeps its laps, and a reset of over 100 m forward earns nothing.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn reset(&mut self, row: usize, hint: Hint) -> Result<(), CallError> {
        self.state.tracker.reset(row, hint)
    }

    /// Judges the cuts of cars that have only just come back onto the track, as at the end of a log, and gives
    /// those events.
    pub fn flush(&mut self) -> &[Event] {
        self.begin_tick();
        let mut steward = self.steward();
        for row in 0..steward.records.len() {
            if steward.records[row].state == CarState::Running {
                steward.end_trip(row, steward.live.time[row]);
            }
        }
        self.log.sort();
        &self.log.events
    }

    /// The time step that takes a car to a time on the race's clock.
    pub(crate) fn seconds_since(&self, row: usize, time: f64) -> Result<f64, CallError> {
        let last = *self.state.live.time.values().get(row).ok_or(CallError::NoSuchCar(row))?;
        check_range(
            "a car's time",
            "finite, and not before its last",
            time,
            time.is_finite() && time >= last,
        )?;
        Ok(if last.is_finite() { time - last } else { 0.0 })
    }

    /// The samples that are kept of each car's past.
    fn gap_samples(&self) -> usize {
        if self.rules.standings { self.rules.gap_samples } else { 0 }
    }

    fn drop_out(&mut self, row: usize, to: CarState, from: &[CarState]) -> Result<(), CallError> {
        let before = self.record(row).ok_or(CallError::NoSuchCar(row))?.state;
        if from.contains(&before) {
            self.end_race_of(row, to);
            self.state.exits += 1;
            let (rows, is_new) = ([row as u32], before == CarState::Waiting);
            self.state.reorder(
                &self.rules,
                &rows[..usize::from(is_new)],
                &rows[..usize::from(!is_new)],
                false,
            );
        }
        Ok(())
    }

    fn end_race_of(&mut self, row: usize, to: CarState) {
        (self.state.records[row].state, self.state.records[row].exit_number) = (to, self.state.exits);
        self.state.live.watch_from.padded_mut()[row] = f64::NEG_INFINITY;
    }

    pub(crate) fn record(&self, row: usize) -> Option<&Record> {
        self.state.records.get(row).filter(|_| self.tracker().active()[row])
    }

    pub(crate) fn steward(&mut self) -> Steward<'_> {
        let State { tracker, live, records, laps, .. } = &mut self.state;
        let (jumpers, newcomers) = (&mut self.jumpers, &mut self.newcomers);
        Steward {
            tracker,
            rules: &self.rules,
            live: live.view(),
            records,
            laps,
            log: &mut self.log,
            jumpers,
            newcomers,
        }
    }

    fn begin_tick(&mut self) {
        self.log.events.clear();
        let rows = self.tracker().rows();
        if self.reserved_rows != rows {
            self.reserved_rows = rows;
            self.log.events.reserve(rows + SPARE_EVENTS);
            self.jumpers.reserve(rows);
            self.state.past.reserve(self.gap_samples(), rows);
        }
    }

    /// A car's last sample is the one on which it finishes.
    fn score_row(&mut self, row: usize, time: f64) {
        let State { tracker, scorer, records, .. } = &mut self.state;
        let (Some(scorer), Some(fix), record) = (scorer, tracker.fixes().get(row), &mut records[row]) else {
            return;
        };
        let finishes = record.state == CarState::Finished && !std::mem::replace(&mut record.scored, true);
        if record.state == CarState::Running || finishes {
            scorer.update_row(row, &fix, time);
            let score = scorer.score(row);
            record.penalty = self.rules.precision_penalty * (100.0 - score.precision);
            if score.disqualified {
                self.log.add(tracker, row, time, EventKind::Disqualified, Detail::None);
                self.end_race_of(row, CarState::Disqualified);
                self.jumpers.push(row as u32);
            }
        }
    }

    /// Reorders after the steward has seen some cars.
    pub(crate) fn reorder(&mut self, want_passes: bool) {
        self.state.reorder(&self.rules, &self.newcomers, &self.jumpers, want_passes);
        self.newcomers.clear();
        self.jumpers.clear();
    }

    fn end_tick(&mut self, times: [f64; 2]) -> &[Event] {
        (self.state.time, self.state.exits) = (times[1], self.state.exits + 1);
        self.reorder(self.rules.events.contains(EventKind::Overtake));
        let gap_samples = self.gap_samples();
        let State { tracker, live, records, standings, past, .. } = &mut self.state;
        let distances = |row: usize| {
            let step =
                if live.time.values()[row] > times[0] { f64::from(tracker.fixes().step()[row]) } else { 0.0 };
            [live.distance.values()[row] - step, live.distance.values()[row]]
        };
        for [row, other] in standings.passes.iter().map(|pass| [pass.passer as usize, pass.passed as usize]) {
            let (passer, passed) = (distances(row), distances(other));
            if is_overtake(passer, passed, records[row].joined.max(records[other].joined), times[0]) {
                let detail = Detail::Overtake { row: other, key: tracker.keys()[other] };
                self.log.add(tracker, row, passing_time(passer, passed, times), EventKind::Overtake, detail);
            }
        }
        past.record(times[1], gap_samples, live);
        self.log.sort();
        &self.log.events
    }
}

//! The result of a recorded race, in which each car has its own rate, jitter and dropouts.

use trackspace_core::internal::AxesConversion;
use trackspace_spatial::internal::{LoadVectors, check_length, check_range};
use trackspace_spatial::{CallError, Car, Fix, Hint, Status, Tracker, Transition, Vectors};

use super::check::LogCheck;
use super::flag::{History, flag_time};
use super::overtakes::overtakes;
use super::passage::Passage;
use super::trail::{Timed, Trail};
use super::wander::Stations;
use super::warning::{LogWarning, LogWarningKind, distance_text, warning};
use crate::standings::passing_time;
use crate::{CarSize, CarState, Event, Gap, Race, RaceOrder, RaceRules, Standing};

/// Times a race from a log. Each car's samples must be in order, but the cars may come in any order, even one
/// after the other. Cars are compared at equal times, by interpolation, at the cost of 24 bytes a sample.
///
/// A car whose receiver is in error, by drifting heights or by more than the road's width, is timed again from
/// corrected positions, with a warning. For that, 40 more bytes are kept twice a second, or for every sample if the
/// track is on Earth. A race with a flag keeps 48 more for every sample.
///
/// A race's duration counts from the log's first sample. On an open track every run is timed, unless the rules say one
/// lap.
pub struct LogTimer {
    /// Until the end of the log it runs without standings and without a flag.
    race: Race,
    rules: RaceRules,
    size: CarSize,
    rulings: Vec<Rulings>,
    histories: Vec<History>,
    passages: Vec<Vec<Passage>>,
    trails: Vec<Trail>,
    events: Vec<Event>,
    /// For each car, the number of `events` at its last restart. Its earlier ones do not count.
    restarts: Vec<usize>,
    check: LogCheck,
}

/// What the caller has said of a car. It is applied at the end, since the car may be timed afresh before then.
#[derive(Clone, Copy, Default)]
struct Rulings {
    has_retired: bool,
    penalty: f64,
}

/// What a log says.
#[derive(Debug)]
#[non_exhaustive]
pub struct LogResult {
    /// The race at the end of the log, for each car's laps and score. A car's number is its row and its key.
    pub race: Race,
    /// Every car in finishing order. Those that never had a valid position are last.
    pub standings: Vec<Standing>,
    /// Every event of the wanted kinds, in order.
    pub events: Vec<Event>,
    /// Reasons to doubt the result, or why it is empty. Show them to whoever made the log.
    pub warnings: Vec<LogWarning>,
}

impl LogTimer {
    /// A timer for cars of one size. The tracker, which must have no cars, sets the track and the tracking rules.
    ///
    /// # Errors
    /// If the tracker has cars, or a rule is out of range.
    pub fn new(tracker: Tracker, mut rules: RaceRules, size: CarSize) -> Result<Self, CallError> {
        check_length("rows in the tracker", 0, tracker.rows())?;
        (rules.standings, rules.traffic) = (true, false);
        rules.several_runs |= !tracker.track().is_closed() && rules.laps.is_none();
        rules.check(tracker.track())?;
        let check = LogCheck::new(tracker.track());
        let race =
            Race::new(tracker, RaceRules { standings: false, flag: false, duration: None, ..rules.clone() })?;
        let (rulings, histories, passages, trails, events, restarts) = Default::default();
        Ok(Self { race, rules, size, rulings, histories, passages, trails, events, restarts, check })
    }

    /// Says that a car has retired after its last sample so far; any later ones are ignored. Unless it has finished,
    /// it is ranked behind the cars that have not retired.
    ///
    /// # Errors
    /// As [`Race::join`], if the car has had no sample yet.
    pub fn retire(&mut self, car: usize) -> Result<(), CallError> {
        self.enter_up_to(car).map(|()| self.rulings[car].has_retired = true)
    }

    /// As [`Race::add_penalty`].
    ///
    /// # Errors
    /// If the log has no such car so far, or the sum of its penalties would not be from 0 to 1e6 s.
    pub fn add_penalty(&mut self, car: usize, seconds: f64) -> Result<(), CallError> {
        let penalty = &mut self.rulings.get_mut(car).ok_or(CallError::NoSuchCar(car))?.penalty;
        let sum = *penalty + seconds;
        check_range("the sum of a car's time penalties", "from 0 to 1e6", sum, (0.0..=1e6).contains(&sum))?;
        *penalty = sum;
        Ok(())
    }

    /// Adds the next sample of a car, numbered from 0: one position, as three components or the two horizontal
    /// ones. `reset` says that the car was moved there on purpose.
    ///
    /// # Errors
    /// If the time is not finite, or is before that of the car's last sample; then nothing has changed.
    pub fn add<'a>(
        &mut self,
        car: usize,
        time: f64,
        position: impl Into<Vectors<'a>>,
        reset: bool,
    ) -> Result<(), CallError> {
        let position = position.into();
        check_length("positions", 1, position.len())?;
        check_range("a car's time", "finite", time, time.is_finite())?;
        if car < self.passages.len() {
            let seconds = self.race.seconds_since(car, time)?;
            check_range("the time since a car's last sample", "finite", seconds, seconds.is_finite())?;
        }
        self.enter_up_to(car)?;
        if self.rulings[car].has_retired {
            return Ok(());
        }
        let Some(mut fix) = self.follow(car, time, position, reset)? else {
            if self.rules.several_runs {
                let point = position.get(0, self.race.tracker().track().axes());
                self.trails[car].after_finish.push(Timed { time, point, reset });
            }
            return Ok(());
        };
        self.check.add(car, Some(time), position, &fix);
        if fix.status == Status::Invalid {
            return Ok(());
        }
        if self.trails[car].joins_elsewhere(&fix) {
            self.restart(car)?;
            self.trails[car].start = self.trails[car].points.len();
            fix = self.follow(car, time, position, false)?.unwrap_or(fix);
        }
        let track = self.race.tracker().track();
        let timed = Timed { time, point: position.get(0, track.axes()), reset };
        self.trails[car].add(timed, &fix, track.geo_origin().is_some());
        Ok(())
    }

    /// Forgets all that a car has done.
    fn restart(&mut self, car: usize) -> Result<(), CallError> {
        // The row that it leaves is the only vacant one, so it gets that again.
        self.race.leave(car)?;
        self.race.join(Car::new(car as u64), self.size)?;
        self.passages[car].clear();
        self.histories[car] = History::default();
        self.restarts[car] = self.events.len();
        Ok(())
    }

    fn enter_up_to(&mut self, car: usize) -> Result<(), CallError> {
        while self.passages.len() <= car {
            self.race.join(Car::new(self.passages.len() as u64), self.size)?;
            self.passages.push(Vec::new());
            self.trails.push(Trail::default());
            self.restarts.push(0);
            self.rulings.push(Rulings::default());
            self.histories.push(History::default());
        }
        Ok(())
    }

    /// Moves a car on, and gives its fix unless its race was over already. Where a car goes after its finish has no
    /// bearing on the result.
    fn follow(
        &mut self,
        car: usize,
        time: f64,
        position: Vectors<'_>,
        reset: bool,
    ) -> Result<Option<Fix>, CallError> {
        if reset {
            self.race.reset(car, Hint::none())?;
        }
        let (before, laps_before) = (self.race.distances()[car], self.race.laps(car).len());
        let was_racing =
            matches!(self.race.state.cars.records[car].state, CarState::Waiting | CarState::Running);
        self.events.extend(self.race.update_rows_at(&[car], position, &[time])?);
        let (tracker, record) = (self.race.tracker(), &self.race.state.cars.records[car]);
        let fix = tracker.fixes().get(car).filter(|_| was_racing);
        if let Some(fix) = fix.filter(|fix| fix.status != Status::Invalid) {
            let (distance, is_finished) = (self.race.distances()[car], record.state == CarState::Finished);
            // A void lap or a new run takes distance away.
            let driven =
                fix.transition == Transition::Followed && distance > before + fix.step.min(0.0) - 1.0;
            let time = if is_finished { record.finish_time } else { time };
            self.passages[car].push(Passage { time, distance, driven, route: fix.route as u16 });
        }
        if self.rules.has_flag(tracker.track()) && !self.race.rules().flag && was_racing {
            let (history, point) = (&mut self.histories[car], position.get(0, tracker.track().axes()));
            history.samples.push((Timed { time, point, reset }, position.is_flat()));
            let lap = self.race.laps(car)[laps_before..].last();
            history.lap_ends.extend(lap.map(|lap| (record.lap_start, lap.number)));
        }
        Ok(fix)
    }

    /// Times again the cars whose receivers were in error, and gives all the warnings.
    fn correct_receivers(&mut self) -> Vec<LogWarning> {
        let (track, ignores_heights) =
            (self.race.tracker().track().clone(), self.check.has_drifting_heights());
        let (mut stations, mut largest_error) = (None, None);
        for (car, mut trail) in std::mem::take(&mut self.trails).into_iter().enumerate() {
            let stations =
                trail.may_be_mismatched().then(|| stations.get_or_insert_with(|| Stations::new(&track)));
            let points = match stations.and_then(|stations| stations.correct(&trail.points)) {
                Some((corrected, error)) => {
                    largest_error = Some(error.max(largest_error.unwrap_or(0.0)));
                    corrected
                }
                None if ignores_heights => trail.points.split_off(trail.start),
                None => continue,
            };
            let flat = points.into_iter().chain(trail.after_finish).map(|timed| (timed, true));
            let retimed = self.retime(car, flat);
            debug_assert!(retimed.is_ok(), "these samples have been accepted once");
        }

        let mut warnings = self.check.warnings();
        if ignores_heights {
            warnings.retain(|found| found.kind != LogWarningKind::Heights);
            let message =
                "its heights drift out of the height band, so they are ignored, as by --ignore-height";
            warnings.push(warning(LogWarningKind::HeightsIgnored, message));
        }
        if let Some(error) = largest_error.map(distance_text) {
            warnings
                .retain(|found| !matches!(found.kind, LogWarningKind::OffRoad | LogWarningKind::Backwards));
            let message = format!(
                "its positions wander up to {error} from the road, so they are matched to the road by their \
                 shape; times are less exact, and track limits are not judged"
            );
            warnings.push(warning(LogWarningKind::Wander, message));
        }
        warnings
    }

    /// Starts a car's race afresh, from positions that each have a height or are on the road's surface.
    fn retime(
        &mut self,
        car: usize,
        samples: impl IntoIterator<Item = (Timed, bool)>,
    ) -> Result<(), CallError> {
        let axes = self.race.tracker().track().axes();
        self.restart(car)?;
        samples.into_iter().try_for_each(|(timed, is_flat)| {
            let whole = [axes.to_world(timed.point)];
            let flat = whole.map(|point| axes.horizontal(point));
            let position = if is_flat { Vectors::from(&flat) } else { Vectors::from(&whole) };
            self.follow(car, timed.time, position, timed.reset).map(drop)
        })
    }

    /// Times all cars again under the flag, if one falls.
    fn lower_flag(&mut self) {
        let Some(time) = flag_time(&self.histories, &self.rules) else { return };
        let heat = &mut self.race.state.heats.all[0];
        heat.rules.flag = true;
        heat.flags.set(0, time);
        // One more than there are, so that the flag stays while a lone car leaves and joins again.
        (0..=self.histories.len()).for_each(|_| heat.flags.add_car(0));
        self.events.clear();
        for car in 0..self.histories.len() {
            let samples = std::mem::take(&mut self.histories[car].samples);
            let retimed = self.retime(car, samples);
            debug_assert!(retimed.is_ok(), "these samples have been accepted once");
        }
        self.race.state.heats.all[0].flags.remove_car(0);
    }

    /// Gives the race its real rules, and the caller's rulings. Samples came in any order, so only now can the cars that
    /// dropped out be put in order of time.
    fn rank_cars(&mut self) {
        let (state, passages) = (&mut self.race.state, &self.passages);
        let last_time = |row: usize| passages[row].last().map_or(f64::MIN, |passage| passage.time);
        let mut by_last_time: Vec<usize> = (0..passages.len()).collect();
        by_last_time.sort_by(|&a, &b| last_time(a).total_cmp(&last_time(b)));
        for (row, exit_number) in by_last_time.into_iter().zip(0..) {
            let (record, Rulings { has_retired, penalty }) =
                (&mut state.cars.records[row], self.rulings[row]);
            (record.exit_number, record.offences.seconds) = (exit_number, record.offences.seconds + penalty);
            if has_retired && matches!(record.state, CarState::Waiting | CarState::Running) {
                record.state = CarState::Retired;
                state.cars.latest.wide_until.padded_mut()[row] = f64::NEG_INFINITY;
            }
        }
        state.heats.all[0].rules = self.rules.clone();
        state.rebuild();
    }

    /// The result, once all samples are in.
    pub fn finish(mut self) -> LogResult {
        let mut warnings = self.correct_receivers();
        self.lower_flag();
        let mut events = std::mem::take(&mut self.events);
        let mut numbers = 0..;
        events.retain(|event| numbers.next() >= Some(self.restarts[event.row]));
        events.extend(self.race.flush());
        if self.rules.reports_overtakes() {
            events.extend(overtakes(&self.passages, self.race.tracker().keys()));
        }
        events.sort_unstable_by(Event::compare);
        self.rank_cars();

        let unseen = (0..self.passages.len()).filter(|&row| self.race.places()[row] == 0);
        let rows: Vec<usize> = self.race.race_order(0).chain(unseen).collect();
        let standing = |(index, &row): (usize, &usize)| {
            let to_next = index.checked_sub(1).and_then(|ahead| self.gap(row, rows[ahead]));
            let to_leader = to_next.and_then(|_| self.gap(row, rows[0]));
            Some(Standing {
                position: index + 1,
                row,
                key: row as u64,
                timing: self.race.timing(row)?,
                to_next,
                to_leader,
            })
        };
        let standings = rows.iter().enumerate().filter_map(standing).collect();
        warnings.extend(self.no_lap());
        LogResult { standings, events, race: self.race, warnings }
    }

    fn no_lap(&self) -> Option<LogWarning> {
        let covered = |all: &Vec<Passage>| {
            let start = all.first()?.distance;
            all.iter().map(|passage| passage.distance - start).reduce(f64::max)
        };
        let has_lap = (0..self.passages.len()).any(|row| !self.race.laps(row).is_empty());
        let farthest = self.passages.iter().filter(|_| !has_lap).filter_map(covered).reduce(f64::max)?;
        let track = self.race.tracker().track();
        let (covered, length) = (distance_text(farthest), distance_text(track.length()));
        let message = if track.is_closed() {
            format!(
                "no car completes a lap, which is {length} from line to line; the most covered is {covered}"
            )
        } else {
            format!("no car reaches the end of the open track of {length}; the most covered is {covered}")
        };
        Some(warning(LogWarningKind::NoLap, message))
    }

    fn gap(&self, row: usize, ahead: usize) -> Option<Gap> {
        let (gap, own) = (self.race.gap(row, ahead)?, self.passages[row].last()?);
        if self.rules.order == RaceOrder::BestLap {
            return Some(gap.never_negative());
        }
        let crossing = self.passages[ahead]
            .windows(2)
            .rfind(|pair| (pair[0].distance..pair[1].distance).contains(&own.distance));
        let passed = crossing.map(|pair| {
            passing_time(
                [pair[0].distance, pair[1].distance],
                [own.distance; 2],
                [pair[0].time, pair[1].time],
            )
        });
        Some(Gap { seconds: gap.seconds.or(passed.map(|passed| own.time - passed)), ..gap }.never_negative())
    }
}

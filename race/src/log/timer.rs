//! The result of a recorded race, in which each car has its own rate, jitter and dropouts.

use trackspace_core::internal::AxesConversion;
use trackspace_spatial::internal::{LoadVectors, check_length, check_range};
use trackspace_spatial::{CallError, Car, Fix, Hint, Status, Tracker, Transition, Vectors};

use super::check::LogCheck;
use super::overtakes::overtakes;
use super::passage::Passage;
use super::trail::{Timed, Trail};
use super::wander::Stations;
use super::warning::{LogWarning, LogWarningKind, distance_text, warning};
use crate::standings::passing_time;
use crate::{CarSize, CarState, Event, EventKind, Gap, Race, RaceRules, Standing};

/// Times a race from a log. Each car's samples must be in order, but the cars may come in any order, even one
/// after the other. Cars are compared at equal times, by interpolation, at the cost of 24 bytes a sample.
///
/// A car whose receiver is in error, by drifting heights or by more than the road's width, is timed again from
/// corrected positions, with a warning. For that, 40 more bytes are kept twice a second, or for every sample if the
/// track is on Earth.
pub struct LogTimer {
    race: Race,
    size: CarSize,
    passages: Vec<Vec<Passage>>,
    trails: Vec<Trail>,
    events: Vec<Event>,
    check: LogCheck,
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
        (rules.standings, rules.traffic) = (false, false);
        let check = LogCheck::new(tracker.track());
        let (passages, trails, events) = Default::default();
        Ok(Self { race: Race::new(tracker, rules)?, size, passages, trails, events, check })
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
        while self.passages.len() <= car {
            self.race.join(Car::new(self.passages.len() as u64), self.size)?;
            self.passages.push(Vec::new());
            self.trails.push(Trail::default());
        }
        if let Some(fix) = self.follow(car, time, position, reset)? {
            self.check.add(car, Some(time), position, &fix);
            let track = self.race.tracker().track();
            if fix.status != Status::Invalid {
                let timed = Timed { time, point: position.get(0, track.axes()), reset };
                self.trails[car].add(timed, &fix, track.geo_origin().is_some());
            }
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
        let was_racing = matches!(self.race.state.records[car].state, CarState::Waiting | CarState::Running);
        self.events.extend(self.race.update_rows_at(&[car], position, &[time])?);
        let (fixes, record) = (self.race.tracker().fixes(), &self.race.state.records[car]);
        if was_racing && fixes.status()[car] != Status::Invalid {
            let time = if record.state == CarState::Finished { record.finish_time } else { time };
            let driven = fixes.transition()[car] == Transition::Followed;
            self.passages[car].push(Passage {
                time,
                distance: self.race.distances()[car],
                driven,
                route: fixes.route()[car],
            });
        }
        Ok(fixes.get(car).filter(|_| was_racing))
    }

    /// Times again the cars whose receivers were in error, and gives all the warnings.
    fn correct_receivers(&mut self) -> Vec<LogWarning> {
        let (track, ignores_heights) =
            (self.race.tracker().track().clone(), self.check.has_drifting_heights());
        let (mut stations, mut largest_error) = (None, None);
        let mut first_events = std::mem::take(&mut self.events);
        let mut is_retimed = vec![false; self.trails.len()];
        for (car, trail) in std::mem::take(&mut self.trails).into_iter().enumerate() {
            let stations =
                trail.may_be_mismatched().then(|| stations.get_or_insert_with(|| Stations::new(&track)));
            let points = match stations.and_then(|stations| stations.correct(&trail.points)) {
                Some((corrected, error)) => {
                    largest_error = Some(error.max(largest_error.unwrap_or(0.0)));
                    corrected
                }
                None if ignores_heights => trail.points,
                None => continue,
            };
            // These samples have been accepted once, so they are not refused now.
            is_retimed[car] = self.retime(car, &points).is_ok();
        }
        first_events.retain(|event| !is_retimed[event.row]);
        self.events.extend(first_events);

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

    /// Starts a car's race afresh, from positions on the road's surface.
    fn retime(&mut self, car: usize, points: &[Timed]) -> Result<(), CallError> {
        let axes = self.race.tracker().track().axes();
        // The row that it leaves is the only vacant one, so it gets that again.
        self.race.leave(car)?;
        self.race.join(Car::new(car as u64), self.size)?;
        self.passages[car].clear();
        points.iter().try_for_each(|timed| {
            let position = [axes.horizontal(axes.to_world(timed.point))];
            self.follow(car, timed.time, (&position).into(), timed.reset).map(drop)
        })
    }

    /// The result, once all samples are in.
    pub fn finish(mut self) -> LogResult {
        let mut warnings = self.correct_receivers();
        self.events.extend(self.race.flush());
        self.race.log.events = std::mem::take(&mut self.events);
        if self.race.rules.events.contains(EventKind::Overtake) {
            let overtakes = overtakes(&self.passages, self.race.tracker().keys());
            self.race.log.events.extend(overtakes);
        }
        self.race.log.sort();
        // Samples came in any order, so only now can the cars that dropped out be put in order of time.
        let mut by_last_time: Vec<usize> = (0..self.passages.len()).collect();
        let last_time = |row: usize| self.passages[row].last().map_or(f64::MIN, |passage| passage.time);
        by_last_time.sort_by(|&a, &b| last_time(a).total_cmp(&last_time(b)));
        by_last_time
            .into_iter()
            .zip(0..)
            .for_each(|(row, number)| self.race.state.records[row].exit_number = number);
        self.race.rules.standings = true;
        self.race.state.rebuild(&self.race.rules);

        let unseen = (0..self.passages.len()).filter(|&row| self.passages[row].is_empty());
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
        LogResult { standings, events: std::mem::take(&mut self.race.log.events), race: self.race, warnings }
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
        Some(Gap { seconds: gap.seconds.or(passed.map(|passed| own.time - passed)), ..gap })
    }
}

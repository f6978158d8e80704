//! The result of a recorded race, in which each car has its own rate, jitter and dropouts.

use trackspace_core::internal::lerp;
use trackspace_spatial::internal::{check_length, check_range};
use trackspace_spatial::{CallError, Car, Hint, Status, Tracker, Transition, Vectors};

use crate::standings::{Standings, is_overtake, passing_time, running_rank};
use crate::{CarSize, CarState, Detail, Event, EventKind, Gap, Race, RaceRules, Standing};

/// A car's distance at a time, and whether it drove there from the sample before.
#[derive(Clone, Copy)]
struct Passage {
    time: f64,
    distance: f64,
    driven: bool,
    route: u16,
}

/// Times a race from a log. Each car's samples must be in order, but the cars may come in any order, even one
/// after the other. Cars are compared at equal times, by interpolation, at the cost of 24 bytes a sample.
pub struct LogTimer {
    race: Race,
    size: CarSize,
    passages: Vec<Vec<Passage>>,
    events: Vec<Event>,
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
}

impl LogTimer {
    /// A timer for cars of one size. The tracker, which must have no cars, sets the track and the tracking rules.
    ///
    /// # Errors
    /// If the tracker has cars, or a rule is out of range.
    pub fn new(tracker: Tracker, mut rules: RaceRules, size: CarSize) -> Result<Self, CallError> {
        check_length("rows in the tracker", 0, tracker.rows())?;
        (rules.standings, rules.traffic) = (false, false);
        Ok(Self { race: Race::new(tracker, rules)?, size, passages: Vec::new(), events: Vec::new() })
    }

    /// Adds the next sample of a car, numbered from 0: one position, as three components or the two horizontal
    /// ones. `reset` says that the car was moved there on purpose.
    ///
    /// # Errors
    /// If the time is not finite, or is before that of the car's last sample.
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
        while self.passages.len() <= car {
            self.race.join(Car::new(self.passages.len() as u64), self.size)?;
            self.passages.push(Vec::new());
        }
        if reset {
            // A sample that is refused must change nothing.
            self.race.seconds_since(car, time)?;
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
        Ok(())
    }

    /// The result, once all samples are in.
    pub fn finish(mut self) -> LogResult {
        self.events.extend(self.race.flush());
        self.race.log.events = std::mem::take(&mut self.events);
        if self.race.rules.events.contains(EventKind::Overtake) {
            self.add_overtakes();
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
        LogResult { standings, events: std::mem::take(&mut self.race.log.events), race: self.race }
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

    /// Follows the order through time, in steps as short as those of the quickest logger.
    fn add_overtakes(&mut self) {
        let (cars, keys) = (self.passages.len(), self.race.tracker().keys().to_vec());
        let mut standings = Standings::default();
        standings.resize(cars);
        // For each car, its first passage that is after the current time.
        let mut next = vec![0; cars];
        let (mut distances, mut earlier, mut jumpers) = (vec![0.0; cars], vec![0.0; cars], Vec::new());
        let mut before = f64::NEG_INFINITY;
        let ends = |next: &[usize]| {
            let soonest = |skip: usize| {
                self.passages
                    .iter()
                    .zip(next)
                    .filter_map(move |(all, &next)| Some(all.get(next + skip)?.time))
                    .reduce(f64::min)
            };
            // Up to the last sample that comes before any car's second.
            let limit = soonest(1).unwrap_or(f64::INFINITY);
            let within = self
                .passages
                .iter()
                .zip(next)
                .filter_map(|(all, &next)| all.get(next))
                .map(|passage| passage.time);
            within.filter(|&time| time < limit).reduce(f64::max).or(soonest(0))
        };
        let mut events = Vec::new();
        while let Some(now) = ends(&next) {
            earlier.copy_from_slice(&distances);
            jumpers.clear();
            for (row, all) in self.passages.iter().enumerate() {
                let first = next[row];
                next[row] += all[first..].iter().take_while(|passage| passage.time <= now).count();
                let Some(last) = next[row].checked_sub(1).map(|index| all[index]) else { continue };
                distances[row] = match all.get(next[row]).filter(|coming| coming.driven) {
                    Some(coming) => {
                        lerp(last.distance, coming.distance, (now - last.time) / (coming.time - last.time))
                    }
                    None => last.distance,
                };
                let has_ended = next[row] == all.len() && last.time < now;
                if first == 0 {
                    standings.insert(row, 0, running_rank(distances[row]));
                } else if has_ended || all[first..next[row]].iter().any(|passage| !passage.driven) {
                    jumpers.push(row as u32);
                }
            }
            standings.update(&keys, &distances, &jumpers, |row| running_rank(distances[row]), true);
            for [row, other] in standings.passes.iter().map(|pair| pair.map(|row| row as usize)) {
                let started = self.passages[row][0].time.max(self.passages[other][0].time);
                let [passer, passed] = [row, other].map(|row| [earlier[row], distances[row]]);
                if is_overtake(passer, passed, started, before) {
                    let (time, detail) = (
                        passing_time(passer, passed, [before, now]),
                        Detail::Overtake { row: other, key: keys[other] },
                    );
                    let route = self.route_at(row, time);
                    events.push(Event {
                        time,
                        row,
                        key: keys[row],
                        route,
                        kind: EventKind::Overtake,
                        detail,
                    });
                }
            }
            before = now;
        }
        self.race.log.events.extend(events);
    }

    fn route_at(&self, row: usize, time: f64) -> usize {
        let all = &self.passages[row];
        usize::from(all[all.partition_point(|passage| passage.time < time).min(all.len() - 1)].route)
    }
}

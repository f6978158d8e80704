//! What can be asked of a race.

use trackspace_spatial::Tracker;

use crate::gaps::Moment;
use crate::timing::Trip;
use crate::{CarSize, CarState, Event, Lap, Race, RaceRules, Score};

/// One car's race so far.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// Whether it is still racing.
    pub state: CarState,
    /// Completed laps.
    pub laps: u32,
    /// The progress that it has earned: the tracker's, less what teleports added. Frozen when its race ends.
    pub distance: f64,
    /// Metres to the end of the race; in a race without an end, to the end of the lap.
    pub remaining: f64,
    /// Metres of road per second, in its last step.
    pub speed: f64,
    /// The time of its first position.
    pub joined: Option<f64>,
    /// When its current lap began.
    pub lap_start: f64,
    /// Whether that lap is still clean.
    pub clean: bool,
    /// Whether it is beyond the track limits.
    pub off_track: bool,
    /// Whether it is going the wrong way.
    pub wrong_way: bool,
    /// The time of its quickest whole, clean lap.
    pub best_lap: Option<f64>,
    /// When it finished, on the race's clock.
    pub finish_time: Option<f64>,
    /// Seconds that its precision adds to that in the standings.
    pub penalty: f64,
}

/// How far one car is behind another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The difference of their distances.
    pub metres: f64,
    /// How long ago the other car was where this one is; between finishers, the difference of their results.
    /// `None` if the other car was never there, as on the grid.
    pub seconds: Option<f64>,
    /// Whole laps: a car is lapped if its gap to the leader has one.
    pub laps: u32,
}

/// One line of the standings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// From 1.
    pub position: usize,
    /// The car's row.
    pub row: usize,
    /// The car's key.
    pub key: u64,
    /// Its race so far.
    pub timing: Timing,
    /// To the car one place ahead; `None` for the leader.
    pub to_next: Option<Gap>,
    /// To the leader; `None` for the leader.
    pub to_leader: Option<Gap>,
}

impl Race {
    /// The tracker, with every car's coordinates.
    pub fn tracker(&self) -> &Tracker {
        &self.state.tracker
    }

    /// The rules.
    pub fn rules(&self) -> &RaceRules {
        &self.rules
    }

    /// Seconds on the race's clock.
    pub fn time(&self) -> f64 {
        self.state.time
    }

    /// The events of the last tick.
    pub fn events(&self) -> &[Event] {
        &self.log.events
    }

    /// The [`Timing::distance`] of every row.
    pub fn distances(&self) -> &[f64] {
        self.state.live.distance.values()
    }

    /// For every row, its place in its group from 1, or 0 if it has no position yet. Empty if the rules keep
    /// no standings.
    pub fn places(&self) -> &[u32] {
        &self.state.standings.positions
    }

    /// A car's size.
    pub fn size(&self, row: usize) -> Option<CarSize> {
        self.record(row).map(|record| record.size)
    }

    /// A car's completed laps.
    pub fn laps(&self, row: usize) -> &[Lap] {
        self.state.laps.get(row).map_or(&[], Vec::as_slice)
    }

    /// A car's precision, if the rules score it.
    pub fn score(&self, row: usize) -> Option<Score> {
        self.record(row).and(self.state.scorer.as_ref()).map(|scorer| scorer.score(row))
    }

    /// A car's race so far, or `None` if the row has no car.
    pub fn timing(&self, row: usize) -> Option<Timing> {
        let (record, track) = (self.record(row)?, self.tracker().track());
        let (laps, distance, finished) =
            (record.laps_done(&self.rules), self.distances()[row], record.state == CarState::Finished);
        let last_lap = if track.is_closed() { self.rules.laps.unwrap_or(laps.saturating_add(1)) } else { 1 };
        Some(Timing {
            state: record.state,
            laps,
            distance,
            remaining: f64::from(last_lap) * track.length() - distance,
            speed: f64::from(self.state.live.speed.values()[row]),
            joined: (record.state != CarState::Waiting).then_some(record.joined),
            lap_start: record.lap_start,
            clean: !record.lap_spoilt,
            off_track: matches!(record.trip, Trip::Off(..)),
            wrong_way: record.wrong_way,
            best_lap: self
                .laps(row)
                .iter()
                .filter(|lap| lap.clean && !lap.partial)
                .map(|lap| lap.seconds)
                .reduce(f64::min),
            finish_time: finished.then_some(record.finish_time),
            penalty: if finished { record.penalty } else { 0.0 },
        })
    }

    /// How far the car in one row is behind that in another. `None` if either row has no car.
    pub fn gap(&self, row: usize, ahead: usize) -> Option<Gap> {
        let (own, other, live) = (self.record(row)?, self.record(ahead)?, &self.state.live);
        let (distance, metres) = (self.distances()[row], self.distances()[ahead] - self.distances()[row]);
        let rate = f64::from(live.speed.values()[ahead] / live.stretch.values()[ahead]);
        let latest: Moment = match other.state {
            CarState::Finished => [other.finish_time, self.distances()[ahead], 0.0],
            _ => [other.last_seen.unwrap_or(live.time.values()[ahead]), self.distances()[ahead], rate],
        };
        let seconds = match (own.state, other.state) {
            (CarState::Finished, CarState::Finished) => {
                Some(own.finish_time + own.penalty - (other.finish_time + other.penalty))
            }
            (CarState::Running, CarState::Running | CarState::Finished) => {
                let passed = self.state.past.time_at(ahead, distance, latest, other.joined);
                passed.map(|passed| own.last_seen.unwrap_or(live.time.values()[row]) - passed)
            }
            _ => None,
        };
        Some(Gap { metres, seconds, laps: self.laps_in(metres) })
    }

    fn laps_in(&self, metres: f64) -> u32 {
        let track = self.tracker().track();
        if track.is_closed() { (metres / track.length()) as u32 } else { 0 }
    }

    /// The rows of a group's cars in race order. Empty if the rules keep no standings.
    ///
    /// Finishers come first, by time with any penalty; then running cars by distance; then those that retired
    /// or were disqualified, the latest first. Ties go to the lower key.
    pub fn race_order(&self, group: u32) -> impl ExactSizeIterator<Item = usize> + '_ {
        let order = &self.state.standings.order;
        order.entries()[order.range(group, 0..=u64::MAX)].iter().map(|entry| entry.row as usize)
    }

    /// A group's cars in [`Self::race_order`], with their gaps.
    pub fn standings(&self, group: u32) -> impl Iterator<Item = Standing> + '_ {
        let (leader, mut next) = (self.race_order(group).next(), None);
        self.race_order(group).zip(1..).filter_map(move |(row, position)| {
            let to_next = next.replace(row).and_then(|ahead| self.gap(row, ahead));
            let to_leader = to_next.and(leader).and_then(|leader| self.gap(row, leader));
            Some(Standing {
                position,
                row,
                key: self.tracker().keys()[row],
                timing: self.timing(row)?,
                to_next,
                to_leader,
            })
        })
    }
}

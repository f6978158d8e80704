//! What can be asked of a race.

use trackspace_core::internal::TrackModel;
use trackspace_spatial::Tracker;
use trackspace_spatial::internal::{Dispatch, Items};

use super::Race;
use crate::data::{CarState, Trip};
use crate::event::{Event, Lap};
use crate::rules::{CarSize, RaceRules};
use crate::scoring::Score;
use crate::standings::{Gap, Gaps};
use crate::state::State;
use crate::traffic::{Surroundings, Traffic};

/// Rows from which threads pay for working out the traffic.
const PARALLEL_TRAFFIC: usize = 4096;

/// One car's race so far.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// Whether it is still racing.
    pub state: CarState,
    /// Completed laps that count.
    pub laps: u32,
    /// The progress that it has earned: the tracker's, less teleports and void laps. Frozen when its race ends.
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
    /// Seconds that are added to that in the standings: its time penalties, and once it has finished, what its
    /// precision costs.
    pub penalty: f64,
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
        &self.state.heats.first().rules
    }

    /// Seconds on the race's clock.
    pub fn time(&self) -> f64 {
        self.state.heats.first().time
    }

    /// The events of the last tick.
    pub fn events(&self) -> &[Event] {
        &self.found.events
    }

    /// The [`Timing::distance`] of every row. For a finisher on another run, it is that run's.
    pub fn distances(&self) -> &[f64] {
        self.state.cars.latest.distance.values()
    }

    /// For every row, its place in its group from 1, or 0 if it has no position yet. Empty if the rules keep
    /// no standings.
    pub fn places(&self) -> &[u32] {
        self.state.standings().map_or(&[], |standings| standings.places())
    }

    /// A car's size.
    pub fn size(&self, row: usize) -> Option<CarSize> {
        self.record(row).map(|record| record.size)
    }

    /// A car's completed laps.
    pub fn laps(&self, row: usize) -> &[Lap] {
        self.state.cars.laps.get(row).map_or(&[], Vec::as_slice)
    }

    /// A car's precision, if the rules score it.
    pub fn score(&self, row: usize) -> Option<Score> {
        let scoring = self.record(row).and(self.state.heats.of(row).scoring.as_ref())?;
        Some(scoring.score(&self.state.cars.tallies[row]))
    }

    /// A car's race so far, or `None` if the row has no car.
    pub fn timing(&self, row: usize) -> Option<Timing> {
        let (record, track, rules) =
            (self.record(row)?, self.tracker().track(), &self.state.heats.of(row).rules);
        let (distance, finished) = (self.gaps().distance(row), record.state == CarState::Finished);
        let laps = if track.is_closed() { record.laps_behind(rules) } else { self.laps(row).len() as u32 };
        let last_lap = match rules.laps {
            _ if !track.is_closed() => 1,
            _ if finished => laps,
            _ if self.state.heats.of(row).flags.time(self.tracker().groups()[row]).is_some() => {
                laps.saturating_add(1)
            }
            all_laps => all_laps.unwrap_or(laps.saturating_add(1)),
        };
        Some(Timing {
            state: record.state,
            laps,
            distance,
            remaining: f64::from(last_lap) * track.length() - distance,
            speed: f64::from(self.state.cars.latest.speed.values()[row]),
            joined: record.has_position.then_some(record.joined),
            lap_start: record.lap_start,
            clean: !record.lap_spoilt,
            off_track: matches!(record.trip, Trip::Off(..)),
            wrong_way: record.wrong_way,
            best_lap: self.state.cars.best_lap(row),
            finish_time: finished.then_some(record.finish_time),
            penalty: record.offences.seconds + if finished { record.precision_penalty } else { 0.0 },
        })
    }

    /// How far the car in one row is behind that in another. `None` if either row has no car.
    pub fn gap(&self, row: usize, ahead: usize) -> Option<Gap> {
        self.record(row).and(self.record(ahead)).map(|_| self.gaps().between(row, ahead))
    }

    /// The rows of a group's cars in race order. Empty if the rules keep no standings.
    ///
    /// Finishers come first, by time with any penalty; then running cars by distance; then those that retired
    /// or were disqualified, the latest first. Ties go to the lower key. In a race with a flag, more laps come before
    /// fewer. For an order by best lap, see [`RaceOrder`](crate::RaceOrder).
    pub fn race_order(&self, group: u32) -> impl ExactSizeIterator<Item = usize> + '_ {
        let entries = self.state.standings().map_or(&[][..], |standings| standings.entries(group));
        entries.iter().map(|entry| entry.row as usize)
    }

    /// A group's cars in [`Self::race_order`], with their gaps.
    pub fn standings(&self, group: u32) -> impl Iterator<Item = Standing> + '_ {
        let (leader, mut next) = (self.race_order(group).next(), None);
        self.race_order(group).zip(1..).filter_map(move |(row, position)| {
            let gap_to = |ahead: usize| self.gaps().between(row, ahead).never_negative();
            let to_next = next.replace(row).map(gap_to);
            let to_leader = to_next.and(leader).map(gap_to);
            let (key, timing) = (self.tracker().keys()[row], self.timing(row)?);
            Some(Standing { position, row, key, timing, to_next, to_leader })
        })
    }

    /// The traffic around one car. `None` if the row has no car with a position, or the rules keep no traffic.
    pub fn traffic(&self, row: usize) -> Option<Traffic> {
        self.surroundings()?.of(row)
    }

    /// The [`Self::traffic`] of every row, empty where there is none. It replaces the vector's contents.
    pub fn traffic_of_all(&self, traffic: &mut Vec<Traffic>) {
        traffic.resize(self.tracker().rows(), Traffic::default());
        let surroundings = self.surroundings();
        self.tracker().engine().for_pieces(Items(traffic), PARALLEL_TRAFFIC, |first, Items(piece)| {
            for (slot, row) in piece.iter_mut().zip(first..) {
                *slot = surroundings.as_ref().and_then(|around| around.of(row)).unwrap_or_default();
            }
        });
    }

    /// The rows of a group's cars on a route, in order of `s`. Empty if the rules keep no traffic.
    pub fn road_order(&self, group: u32, route: usize) -> impl ExactSizeIterator<Item = usize> + '_ {
        let order = self.state.traffic().filter(|_| route < self.tracker().track().routes().len());
        order.map_or(&[][..], |order| order.on_route(group, route)).iter().map(|entry| entry.row as usize)
    }

    fn gaps(&self) -> Gaps<'_> {
        Gaps { track: self.tracker().track(), heats: &self.state.heats, cars: &self.state.cars }
    }

    fn surroundings(&self) -> Option<Surroundings<'_>> {
        let State { tracker, heats, cars, longest_car, .. } = &self.state;
        let (model, fixes) = (tracker.track().model(), tracker.fixes());
        Some(Surroundings {
            model,
            fixes,
            heats,
            cars,
            order: self.state.traffic()?,
            longest_car: *longest_car,
        })
    }
}

//! All of a race that changes, which is what a snapshot holds.

use trackspace_spatial::internal::SavedCars;
use trackspace_spatial::{CallError, Tracker};

use crate::gaps::Past;
use crate::standings::{ByResult, Standings};
use crate::timing::{CarState, Lap, Live, Record};
use crate::traffic::Road;
use crate::{CarSize, RaceRules, Scorer};

#[derive(Clone, Debug)]
pub struct State {
    pub tracker: Tracker,
    pub time: f64,
    pub live: Live,
    pub records: Vec<Record>,
    pub laps: Vec<Vec<Lap>>,
    pub scorer: Option<Scorer>,
    /// The exit number of the next cars to drop out.
    pub exits: u64,
    pub past: Past,
    /// These three follow from the rest.
    pub standings: Standings,
    pub road: Road,
    pub longest_car: f32,
}

impl State {
    /// At time 0, with the tracker's cars waiting.
    pub fn new(tracker: Tracker, rules: &RaceRules) -> Result<Self, CallError> {
        let mut state = Self {
            scorer: rules.scoring.map(|scoring| Scorer::new(tracker.track(), scoring)).transpose()?,
            tracker,
            time: 0.0,
            live: Live::default(),
            records: Vec::new(),
            laps: Vec::new(),
            exits: 0,
            past: Past::default(),
            standings: Standings::default(),
            road: Road::default(),
            longest_car: 0.0,
        };
        state.rebuild(rules);
        state.live.allowance.padded_mut()[..state.records.len()]
            .fill(rules.limits.allowance(CarSize::default()));
        Ok(state)
    }

    /// Gives every column as many rows as the tracker has.
    pub fn resize(&mut self, rules: &RaceRules) {
        let rows = self.tracker.rows();
        self.live.resize(rows);
        self.records.resize(rows, Record::default());
        self.laps.resize_with(rows, || Vec::with_capacity(rules.laps.unwrap_or(4).min(8) as usize));
        if let Some(scorer) = &mut self.scorer {
            scorer.tallies.resize(rows, Default::default());
        }
        if rules.standings {
            self.standings.resize(rows);
        }
        if rules.traffic {
            self.road.resize(rows);
        }
    }

    /// Like `clone_from`, but it reuses the memory of every part.
    pub fn copy_from(&mut self, source: &Self) {
        self.tracker.copy_cars_from(&source.tracker);
        (self.time, self.exits, self.longest_car) = (source.time, source.exits, source.longest_car);
        self.live.clone_from(&source.live);
        self.records.clone_from(&source.records);
        self.laps.clone_from(&source.laps);
        if let Some((scorer, source)) = self.scorer.as_mut().zip(source.scorer.as_ref()) {
            scorer.tallies.clone_from(&source.tallies);
        }
        self.past.frames.clone_from(&source.past.frames);
        self.standings.copy_from(&source.standings);
        self.road.copy_from(&source.road);
    }

    /// Brings both orders up to date, with some rows that are new to them and some that jumped.
    pub fn reorder(&mut self, rules: &RaceRules, newcomers: &[u32], jumpers: &[u32], want_passes: bool) {
        let Self { tracker, live, records, standings, road, .. } = self;
        if rules.standings {
            newcomers.iter().for_each(|&row| standings.order.mark(row as usize));
            let ranking = ByResult { groups: tracker.groups(), records, distances: live.distance.values() };
            standings.update(tracker.engine(), tracker.keys(), &ranking, jumpers, want_passes);
        }
        if rules.traffic {
            newcomers.iter().for_each(|&row| road.insert(tracker, row as usize));
            road.update(tracker);
        }
    }

    /// Derives the orders afresh.
    pub fn rebuild(&mut self, rules: &RaceRules) {
        (self.standings, self.road) = Default::default();
        self.resize(rules);
        self.longest_car = self.records.iter().map(|record| record.size.length).fold(0.0, f32::max);
        let placed = (0..self.records.len() as u32)
            .filter(|&row| self.records[row as usize].state != CarState::Waiting);
        self.reorder(rules, &placed.collect::<Vec<_>>(), &[], false);
    }
}

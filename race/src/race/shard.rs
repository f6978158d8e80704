//! Several races as the groups of one, for batches. Each keeps its own rules and clock: see `data::heats`.

use trackspace_core::internal::ColumnSet;
use trackspace_spatial::internal::{Runs, Shard};
use trackspace_spatial::{Engine, Tracker};

use super::Race;
use crate::data::{Cars, Heats};
use crate::rules::RaceRules;
use crate::state::State;

trackspace_core::columns! {
    pub struct RaceResults, RaceResultsMut {
        distance: f64 = 0.0,
        place: u32 = 0,
    }
}

impl Shard for Race {
    type Results = RaceResults;

    fn tracker(&self) -> &Tracker {
        &self.state.tracker
    }

    fn set_engine(&mut self, engine: Engine) {
        self.state.tracker.set_engine(engine);
    }

    fn can_share(&self, alone: &Self) -> bool {
        let columns = |rules: &RaceRules| (rules.standings, rules.traffic, rules.scoring.is_some());
        self.state.tracker.can_share(&alone.state.tracker) && columns(self.rules()) == columns(alone.rules())
    }

    fn empty_shard(&self) -> Self {
        let heats = Heats::none_like(self.state.heats.first());
        Self::from_state(State::from_parts(self.state.tracker.empty_shard(), heats, Cars::default()))
    }

    fn add_group(&mut self, group: u32, alone: &Self, rows: &[usize]) {
        let state = &mut self.state;
        state.tracker.add_group(group, &alone.state.tracker, rows);
        state.heats.add(group, alone.state.heats.first(), rows);
        state.resize();
        for (own_row, &row) in rows.iter().enumerate() {
            state.cars.copy_row(row, &alone.state.cars, own_row);
            state.add_to_orders(row);
        }
    }

    fn copy_group(&self, group: u32, rows: &[usize]) -> Self {
        let State { tracker, heats, cars, .. } = &self.state;
        let (own_heats, mut own_cars) = (heats.copy_alone(group), Cars::default());
        own_cars.resize(rows.len(), &own_heats.first().rules);
        rows.iter().enumerate().for_each(|(own_row, &row)| own_cars.copy_row(own_row, cars, row));
        let mut alone =
            Self::from_state(State::from_parts(tracker.copy_group(group, rows), own_heats, own_cars));
        let events = self.events().iter().filter(|event| heats.number_of(event.row) == group as usize);
        alone.found.events.extend(events.map(|event| event.with_rows(|row| heats.index_of(row))));
        alone
    }

    fn remove_group(&mut self, group: u32, rows: &[usize]) {
        let state = &mut self.state;
        state.heats.all[group as usize].flags.0.clear();
        rows.iter().for_each(|&row| state.vacate(row));
        state.heats.close(group);
        state.tracker.remove_group(group, rows);
    }

    fn write_results(&self, runs: &Runs<'_>, to: &<RaceResults as ColumnSet>::Shared<'_>) {
        runs.copy(self.distances(), &to.distance);
        self.state.standings().into_iter().for_each(|standings| runs.copy(standings.places(), &to.place));
    }
}

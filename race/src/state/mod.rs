//! All of a race that changes, which is what a snapshot holds, and the upkeep of its two orders.

mod deferred;

use trackspace_spatial::internal::SavedCars;
use trackspace_spatial::{Engine, Tracker};

use crate::data::{CarState, Cars, Heat, Heats};
use crate::rules::CarSize;
use crate::standings::{ByResult, Passes, Standings};
use crate::timing::Found;
use crate::traffic::TrafficOrder;
use deferred::Deferred;

#[derive(Debug)]
pub struct State {
    pub tracker: Tracker,
    pub heats: Heats,
    pub cars: Cars,
    /// These three follow from the rest. An order is `None` unless the rules keep it.
    standings: Option<Deferred<Standings>>,
    traffic: Option<Deferred<TrafficOrder>>,
    pub longest_car: f32,
}

impl Clone for State {
    fn clone(&self) -> Self {
        let (tracker, heats, cars) = (self.tracker.clone(), self.heats.clone(), self.cars.clone());
        let mut copy = Self { tracker, heats, cars, standings: None, traffic: None, ..*self };
        copy.copy_orders_from(self);
        copy
    }
}

impl State {
    /// With the tracker's cars waiting.
    pub fn new(tracker: Tracker, heat: Heat) -> Self {
        let mut cars = Cars::default();
        cars.resize(tracker.rows(), &heat.rules);
        (0..tracker.rows()).for_each(|row| cars.clear(row, CarSize::default(), &heat.rules));
        Self::from_parts(tracker, Heats::one(heat), cars)
    }

    pub fn from_parts(tracker: Tracker, heats: Heats, cars: Cars) -> Self {
        let mut state = Self { tracker, heats, cars, standings: None, traffic: None, longest_car: 0.0 };
        state.rebuild();
        state
    }

    /// Derives afresh what follows from the cars and the rules.
    pub fn rebuild(&mut self) {
        let rules = &self.heats.first().rules;
        self.standings = rules.standings.then(Deferred::default);
        self.traffic = rules.traffic.then(Deferred::default);
        self.longest_car = 0.0;
        self.resize();
        (0..self.tracker.rows()).for_each(|row| self.add_to_orders(row));
    }

    /// Gives every column as many rows as the tracker has.
    pub fn resize(&mut self) {
        let rows = self.tracker.rows();
        self.cars.resize(rows, &self.heats.first().rules);
        self.standings.iter_mut().for_each(|standings| standings.as_it_is().resize(rows));
        self.traffic.iter_mut().for_each(|traffic| traffic.as_it_is().resize(rows));
    }

    /// For an ordinary race: like `clone_from`, but it reuses the memory of every part, and keeps its own rules.
    pub fn copy_from(&mut self, source: &Self) {
        self.tracker.copy_cars_from(&source.tracker);
        self.heats.all[0].copy_from(source.heats.first());
        self.cars.copy_from(&source.cars);
        self.longest_car = source.longest_car;
        self.copy_orders_from(source);
    }

    /// Whether it has the orders that its rules ask for, as it may not after [`Self::copy_from`].
    pub fn has_its_orders(&self) -> bool {
        let rules = &self.heats.first().rules;
        (rules.standings, rules.traffic) == (self.standings.is_some(), self.traffic.is_some())
    }

    /// Gives a vacant row to the car that the tracker now has there.
    pub fn enter(&mut self, row: usize, size: CarSize) {
        let heat = self.heats.of_mut(row);
        heat.flags.add_car(self.tracker.groups()[row]);
        self.cars.clear(row, size, &heat.rules);
        self.longest_car = self.longest_car.max(size.length);
    }

    pub fn set_size(&mut self, row: usize, size: CarSize) {
        self.cars.latest.allowance.padded_mut()[row] = self.heats.of(row).rules.limits.allowance(size);
        self.cars.records[row].size = size;
        self.longest_car = self.longest_car.max(size.length);
    }

    /// Forgets the car in a row, which the tracker still has.
    pub fn vacate(&mut self, row: usize) {
        if self.cars.records[row].state != CarState::Waiting {
            self.mark(row);
            self.traffic.iter_mut().for_each(|traffic| traffic.change().set_group(row, None));
        }
        let heat = self.heats.of_mut(row);
        heat.flags.remove_car(self.tracker.groups()[row]);
        self.cars.clear(row, CarSize::default(), &heat.rules);
    }

    /// Says that a row's place in the race must be found afresh.
    pub fn mark(&mut self, row: usize) {
        self.standings.iter_mut().for_each(|standings| standings.change().mark(row));
    }

    /// For a row that has been given a car with a past.
    pub fn add_to_orders(&mut self, row: usize) {
        let record = &self.cars.records[row];
        self.longest_car = self.longest_car.max(record.size.length);
        if let Some(traffic) = self.traffic.as_mut().filter(|_| record.has_position) {
            traffic.change().set_group(row, Some(self.tracker.groups()[row]));
        }
        if record.state != CarState::Waiting {
            self.mark(row);
        }
    }

    /// Tells the orders of the cars that timing found to have jumped or to be new, and that any may have moved.
    pub fn note_changes(&mut self, found: &mut Found) {
        found.jumped.drain(..).for_each(|row| self.mark(row as usize));
        self.note_placed(found);
        self.traffic.iter_mut().for_each(|traffic| _ = traffic.change());
    }

    /// Brings the standings up to date with the cars as they are.
    pub fn settle_standings(&mut self) {
        let ranking = ByResult::new(&self.tracker, &self.heats, &self.cars);
        if let Some(standings) = &self.standings {
            standings.get(|standings| {
                standings.update(self.tracker.engine(), self.tracker.keys(), &ranking, None)
            });
        }
    }

    /// Before a tick whose overtakes are wanted: a running car that was marked since the last one must first have its
    /// place, to overtake from. Otherwise the events would depend on whether the standings had been read meanwhile.
    pub fn place_marked_runners(&mut self) {
        let is_running = |row: usize| self.cars.records[row].state == CarState::Running;
        if self.standings.as_mut().is_some_and(|standings| standings.as_it_is().marked().any(is_running)) {
            self.settle_standings();
        }
    }

    /// After a tick of all cars.
    pub fn update_orders(&mut self, passes: Option<&mut Passes>) {
        self.update_standings(passes);
        if let Some(traffic) = &mut self.traffic {
            traffic.update(|traffic| traffic.update(self.tracker.engine(), &self.tracker));
        }
    }

    /// After a tick of some rows. They are moved in place where that is quick. Otherwise the orders are left for
    /// later, unless the passes are wanted now.
    pub fn update_orders_of(
        &mut self,
        rows: &[usize],
        found: &mut Found,
        passes: &mut Passes,
        wants_passes: bool,
    ) {
        self.note_placed(found);
        if let Some(traffic) = &mut self.traffic
            && !traffic.if_fresh().is_some_and(|traffic| traffic.update_rows(&self.tracker, rows))
        {
            traffic.change();
        }

        found.jumped.sort_unstable();
        passes.list.clear();
        let ranking = ByResult::new(&self.tracker, &self.heats, &self.cars);
        let move_in_place = |standings: &mut Standings| {
            standings.update_rows(self.tracker.keys(), &ranking, (rows, &found.jumped), passes)
        };
        if let Some(standings) = &mut self.standings
            && !standings.if_fresh().is_some_and(move_in_place)
        {
            let standings = standings.change();
            found.jumped.iter().for_each(|&row| standings.mark(row as usize));
            if wants_passes {
                self.update_standings(Some(passes));
            }
        }
        found.jumped.clear();
    }

    /// `None` unless the rules keep them. A reader updates them on its own thread, since others may be waiting.
    pub fn standings(&self) -> Option<&Standings> {
        Some(self.standings.as_ref()?.get(|standings| {
            let ranking = ByResult::new(&self.tracker, &self.heats, &self.cars);
            standings.update(&Engine::single_threaded(), self.tracker.keys(), &ranking, None);
        }))
    }

    /// Likewise.
    pub fn traffic(&self) -> Option<&TrafficOrder> {
        Some(self.traffic.as_ref()?.get(|traffic| traffic.update(&Engine::single_threaded(), &self.tracker)))
    }

    fn update_standings(&mut self, passes: Option<&mut Passes>) {
        let ranking = ByResult::new(&self.tracker, &self.heats, &self.cars);
        if let Some(standings) = &mut self.standings {
            standings.update(|standings| {
                standings.update(self.tracker.engine(), self.tracker.keys(), &ranking, passes)
            });
        }
    }

    fn note_placed(&mut self, found: &mut Found) {
        for row in found.placed.drain(..).map(|row| row as usize) {
            let group = Some(self.tracker.groups()[row]);
            self.traffic.iter_mut().for_each(|traffic| traffic.change().set_group(row, group));
        }
    }

    fn copy_orders_from(&mut self, source: &Self) {
        match source.standings() {
            Some(source) => {
                self.standings.get_or_insert_default().update(|standings| standings.copy_from(source))
            }
            None => self.standings = None,
        }
        match source.traffic() {
            Some(source) => self.traffic.get_or_insert_default().update(|traffic| traffic.copy_from(source)),
            None => self.traffic = None,
        }
    }
}

//! The road order of a race's cars, and the next car each way in it.

use trackspace_core::internal::{Model, RouteCells};
use trackspace_spatial::internal::{Entry, FarCars, RoadOrder, RoadRank};
use trackspace_spatial::{Engine, Tracker};

/// A car in the order, and how many metres along the road it is from another.
#[derive(Clone, Copy)]
pub struct Next {
    pub index: usize,
    pub metres: f64,
}

#[derive(Clone, Debug)]
pub struct TrafficOrder {
    order: RoadOrder,
    /// For each row that is in the order, its index there.
    indices: Vec<u32>,
}

impl Default for TrafficOrder {
    fn default() -> Self {
        Self { order: RoadOrder::new(FarCars::ByS), indices: Vec::new() }
    }
}

/// Far cars are not kept apart here, so every rank has a route.
#[inline(always)]
pub fn route_of(rank: u64) -> usize {
    RoadRank(rank).route().unwrap_or(0)
}

/// Metres from the start of its route.
#[inline(always)]
pub fn metres_of(model: &Model, rank: u64) -> f64 {
    match route_of(rank) {
        0 => RoadRank(rank).s(),
        branch => model.routes[branch].scale().metres_at(RoadRank(rank).s()),
    }
}

impl TrafficOrder {
    pub fn resize(&mut self, rows: usize) {
        self.indices.resize(rows, 0);
        self.order.resize(rows);
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.order.clone_from(&source.order);
        self.indices.clone_from(&source.indices);
    }

    /// Puts a car into a group's order or takes it out, from the next update on.
    pub fn set_group(&mut self, row: usize, group: Option<u32>) {
        self.order.set_group(row, group);
    }

    pub fn update(&mut self, engine: &Engine, tracker: &Tracker) {
        self.order.update(engine, tracker);
        self.order.write_indices(engine, &mut self.indices);
    }

    /// Where only these rows have moved. Gives false, with nothing changed, if a whole update is needed.
    pub fn update_rows(&mut self, tracker: &Tracker, rows: &[usize]) -> bool {
        self.order.update_rows(tracker, rows, &mut self.indices)
    }

    #[inline]
    pub fn entries(&self) -> &[Entry] {
        self.order.entries()
    }

    /// One group's cars on one route.
    pub fn on_route(&self, group: u32, route: usize) -> &[Entry] {
        &self.entries()[self.order.on_route(group, route)]
    }

    /// `None` if the row has no car with a position.
    #[inline]
    pub fn index_of(&self, row: usize) -> Option<usize> {
        self.indices.get(row).filter(|_| self.order.group(row).is_some()).map(|&index| index as usize)
    }

    /// The next car ahead of the one at an index, or behind it.
    #[inline]
    pub fn next(&self, model: &Model, index: usize, forward: bool) -> Option<Next> {
        let (car, next) = (self.entries()[index], if forward { index + 1 } else { index.wrapping_sub(1) });
        match self.entries().get(next) {
            Some(other) if other.group == car.group && route_of(other.rank) == route_of(car.rank) => {
                Some(Next {
                    index: next,
                    metres: (metres_of(model, other.rank) - metres_of(model, car.rank)).abs(),
                })
            }
            _ => self.past_end(model, car, forward).filter(|next| next.index != index),
        }
    }

    /// The next car for one that has no other before the end of its route: across the start line of a circuit, or on
    /// the road that a branch joins or leaves.
    #[inline(never)]
    fn past_end(&self, model: &Model, car: Entry, forward: bool) -> Option<Next> {
        let sign = if forward { 1.0 } else { -1.0 };
        let (mut route, mut along, mut metres) = (route_of(car.rank), metres_of(model, car.rank), 0.0);
        loop {
            let current = &model.routes[route];
            metres += if forward { current.length() - along } else { along };
            let junction = if forward { current.join() } else { current.fork() };
            let mut candidates =
                self.order.on_route(car.group, junction.map_or(0, |junction| junction.route));
            if let Some(junction) = junction {
                let rank = RoadRank::at(model, junction.route, junction.s);
                let split = self.order.onward_from(car.group, rank).start;
                candidates = if forward { split..candidates.end } else { candidates.start..split };
                (route, along) = (junction.route, metres_of(model, rank.0));
            } else {
                along = if forward { 0.0 } else { model.length };
            }
            match if forward { candidates.next() } else { candidates.next_back() } {
                Some(index) if junction.is_some() || model.closed => {
                    let metres = metres + sign * (metres_of(model, self.entries()[index].rank) - along);
                    return Some(Next { index, metres });
                }
                _ if junction.is_none() => return None,
                _ => {}
            }
        }
    }
}

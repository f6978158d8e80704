//! The road order: cars by group, route and `s`, whatever their laps.

use trackspace_core::internal::{Model, RouteCells, TrackModel};
use trackspace_spatial::Tracker;
use trackspace_spatial::internal::{Entry, FarCars, RoadOrder, RoadRank, metres_of_rank};

pub const NOBODY: u32 = u32::MAX;

/// A car's place in the road order, and the next cars both ways.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub index: u32,
    pub ahead: u32,
    pub behind: u32,
    /// Metres to the car ahead.
    pub gap: f32,
}

const UNLINKED: Link = Link { index: NOBODY, ahead: NOBODY, behind: NOBODY, gap: f32::INFINITY };

#[derive(Clone, Debug)]
pub struct Road {
    pub order: RoadOrder,
    pub links: Vec<Link>,
}

impl Default for Road {
    fn default() -> Self {
        Self { order: RoadOrder::new(FarCars::ByS), links: Vec::new() }
    }
}

#[inline(always)]
pub fn route_of(rank: u64) -> usize {
    RoadRank(rank).route().unwrap_or(0)
}

/// Metres from the start of its route.
#[inline(always)]
pub fn metres_of(model: &Model, rank: u64) -> f64 {
    let s = metres_of_rank(rank);
    if route_of(rank) == 0 { s } else { model.routes[route_of(rank)].scale().metres_at(s) }
}

impl Road {
    pub fn resize(&mut self, rows: usize) {
        self.links.resize(rows, UNLINKED);
        self.order.resize(rows);
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.order.clone_from(&source.order);
        self.links.clone_from(&source.links);
    }

    pub fn insert(&mut self, tracker: &Tracker, row: usize) {
        self.order.set_group(row, Some(tracker.groups()[row]));
    }

    pub fn remove(&mut self, row: usize) {
        self.order.set_group(row, None);
        self.links[row] = UNLINKED;
    }

    /// The range of the order that holds one group's cars on one route.
    pub fn lane(&self, group: u32, route: usize) -> std::ops::Range<usize> {
        self.order.on_route(group, route)
    }

    pub fn update(&mut self, tracker: &Tracker) {
        let model = tracker.track().model();
        self.order.update(tracker.engine(), tracker);

        let mut start = 0;
        while let Some(first) = self.order.entries().get(start).copied() {
            let route = route_of(first.rank);
            let lane = self.lane(first.group, route);
            let entries = &self.order.entries()[lane.clone()];
            let (last, mut behind) = (entries[entries.len() - 1], self.past_end(model, first, false).0);
            for (index, pair) in lane.clone().zip(entries.windows(2)) {
                let [from, to] = [pair[0].rank, pair[1].rank];
                let gap = if route == 0 {
                    metres_of_rank(to) - metres_of_rank(from)
                } else {
                    metres_of(model, to) - metres_of(model, from)
                } as f32;
                self.links[pair[0].row as usize] =
                    Link { index: index as u32, ahead: pair[1].row, behind, gap };
                behind = pair[0].row;
            }
            let (ahead, gap) = self.past_end(model, last, true);
            self.links[last.row as usize] =
                Link { index: lane.end as u32 - 1, ahead, behind, gap: gap as f32 };
            start = lane.end;
        }
    }

    /// The next car for one that has no other before the end of its route, and the metres to it: across the
    /// start line of a circuit, or on the road that a branch joins or leaves.
    pub fn past_end(&self, model: &Model, car: Entry, forward: bool) -> (u32, f64) {
        let sign = if forward { 1.0 } else { -1.0 };
        let (mut route, mut along, mut metres) = (route_of(car.rank), metres_of(model, car.rank), 0.0);
        loop {
            let current = &model.routes[route];
            metres += if forward { current.length() - along } else { along };
            let entries = self.order.entries();
            let found = match if forward { current.join() } else { current.fork() } {
                Some(junction) => {
                    let (lane, rank) = (
                        self.lane(car.group, junction.route),
                        RoadRank::at(model, junction.route, junction.s).0,
                    );
                    let split = lane.start + entries[lane.clone()].partition_point(|entry| entry.rank < rank);
                    (route, along) = (junction.route, metres_of(model, rank));
                    if forward { entries[split..lane.end].first() } else { entries[lane.start..split].last() }
                }
                None => {
                    let lane = &entries[self.lane(car.group, 0)];
                    let found = (if forward { lane.first() } else { lane.last() })
                        .filter(|other| model.closed && other.row != car.row);
                    let Some(found) = found else { return (NOBODY, f64::INFINITY) };
                    along = if forward { 0.0 } else { model.length };
                    Some(found)
                }
            };
            if let Some(other) = found {
                return (other.row, metres + sign * (metres_of(model, other.rank) - along));
            }
        }
    }
}

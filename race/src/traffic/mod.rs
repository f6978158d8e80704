//! The cars around each car on its own stretch of road.

mod road;

use trackspace_core::internal::{PerRow, TrackModel};
use trackspace_spatial::internal::Dispatch;

use crate::Race;
pub use road::Road;
use road::{NOBODY, metres_of, route_of};

/// Cars each way in the road order that are checked for being alongside. It bounds the work in a pile-up.
const MOST_SCANNED: usize = 32;
/// Rows from which threads pay.
const PARALLEL_FROM: usize = 4096;

/// Another car, as seen from one car. Distances are metres along the road.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its row.
    pub row: usize,
    /// From centre to centre: positive if it is ahead, negative if it is behind.
    pub distance: f32,
    /// From centre to centre, positive to the right.
    pub across: f32,
    /// How fast the distance shrinks, in m/s; negative if it grows.
    pub closing_speed: f32,
    /// Seconds until nose and tail are level: 0 if the cars overlap lengthwise, and infinite if they are not
    /// closing. Whether they would touch depends on `across`.
    pub time_to_contact: f32,
}

/// A side of the road, as the driver sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Side {
    Left,
    Right,
}

/// How to get past the car ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// Metres between that car and the left edge, or the next car beside it.
    pub free_left: f32,
    /// The same on its right.
    pub free_right: f32,
    /// Whether this car, with the passing margin, fits on the left.
    pub fits_left: bool,
    /// Whether it fits on the right.
    pub fits_right: bool,
    /// The side with more room, or of two equal ones the nearer. `None` if it fits on neither.
    pub side: Option<Side>,
}

/// The cars around one car, in its own group and on its own stretch of road.
///
/// Ahead and behind are the next in the road order, across the start line too, and for a car on a branch
/// past its join and its fork. Cars that are exactly level are ordered by key.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Traffic {
    /// The next car ahead.
    pub ahead: Option<Neighbour>,
    /// The next car behind.
    pub behind: Option<Neighbour>,
    /// The nearest car alongside on the left: one that overlaps this one lengthwise.
    pub left: Option<Neighbour>,
    /// The nearest alongside on the right.
    pub right: Option<Neighbour>,
    /// There if a car is ahead.
    pub advice: Option<Advice>,
}

impl Race {
    /// The traffic around one car. `None` if the row has no car with a position, or the rules keep no traffic.
    pub fn traffic(&self, row: usize) -> Option<Traffic> {
        let (road, model) = (&self.state.road, self.tracker().track().model());
        let link = road.links.get(row).filter(|link| link.index != NOBODY)?;
        let ahead = (link.ahead != NOBODY).then(|| self.neighbour(row, link.ahead as usize, link.gap, 1.0));
        let behind = (link.behind != NOBODY).then(|| {
            let (entry, other) =
                (road.order.entries()[link.index as usize], road.links[link.behind as usize]);
            let gap = if other.ahead as usize == row {
                other.gap
            } else {
                road.past_end(model, entry, false).1 as f32
            };
            self.neighbour(row, link.behind as usize, gap, -1.0)
        });
        let [left, right] = self.alongside(row, row);
        Some(Traffic { ahead, behind, left, right, advice: ahead.map(|ahead| self.advice(row, &ahead)) })
    }

    /// The [`Self::traffic`] of every row, empty where there is none. It replaces the vector's contents.
    pub fn traffic_of_all(&self, traffic: &mut Vec<Traffic>) {
        traffic.resize(self.tracker().rows(), Traffic::default());
        self.tracker().engine().for_pieces(
            PerRow { items: traffic, each: 1 },
            PARALLEL_FROM,
            |first, piece| {
                piece
                    .items
                    .iter_mut()
                    .zip(first..)
                    .for_each(|(slot, row)| *slot = self.traffic(row).unwrap_or_default());
            },
        );
    }

    /// The rows of a group's cars on a route, in order of `s`. Empty if the rules keep no traffic.
    pub fn road_order(&self, group: u32, route: usize) -> impl ExactSizeIterator<Item = usize> + '_ {
        let lane = if route < self.tracker().track().routes().len() {
            self.state.road.lane(group, route)
        } else {
            0..0
        };
        self.state.road.order.entries()[lane].iter().map(|entry| entry.row as usize)
    }

    /// `direction` is 1 if the other car is `gap` metres ahead, and -1 if it is behind.
    fn neighbour(&self, row: usize, other: usize, gap: f32, direction: f32) -> Neighbour {
        let (speeds, offsets, records) =
            (self.state.live.speed.values(), self.tracker().fixes().offset(), &self.state.records);
        let closing_speed = direction * (speeds[row] - speeds[other]);
        let clearance = gap - (records[row].size.length + records[other].size.length) / 2.0;
        let time_to_contact = match (clearance > 0.0, closing_speed > 0.0) {
            (false, _) => 0.0,
            (true, true) => clearance / closing_speed,
            (true, false) => f32::INFINITY,
        };
        Neighbour {
            row: other,
            distance: direction * gap,
            across: offsets[other] - offsets[row],
            closing_speed,
            time_to_contact,
        }
    }

    /// The nearest cars on the left and the right that overlap a car lengthwise, apart from `ignored`.
    fn alongside(&self, row: usize, ignored: usize) -> [Option<Neighbour>; 2] {
        let (road, records, model) = (&self.state.road, &self.state.records, self.tracker().track().model());
        let entries = road.order.entries();
        let (own, length) = (entries[road.links[row].index as usize], records[row].size.length);
        let reach = (length + self.state.longest_car) / 2.0;
        let mut sides: [Option<Neighbour>; 2] = [None; 2];
        for direction in [1.0, -1.0] {
            let mut other = row;
            for _ in 0..MOST_SCANNED {
                other =
                    if direction > 0.0 { road.links[other].ahead } else { road.links[other].behind } as usize;
                let Some(entry) =
                    road.links.get(other).filter(|_| other != row).map(|link| entries[link.index as usize])
                else {
                    break;
                };
                let apart =
                    f64::from(direction) * (metres_of(model, entry.rank) - metres_of(model, own.rank));
                let gap = if apart < 0.0 { apart + model.length } else { apart } as f32;
                if gap >= reach || route_of(entry.rank) != route_of(own.rank) {
                    break;
                }
                let found = self.neighbour(row, other, gap, direction);
                let side = &mut sides[usize::from(found.across >= 0.0)];
                if found.time_to_contact == 0.0
                    && other != ignored
                    && side.is_none_or(|best| found.across.abs() < best.across.abs())
                {
                    *side = Some(found);
                }
            }
        }
        sides
    }

    fn advice(&self, row: usize, ahead: &Neighbour) -> Advice {
        let (fixes, records) = (self.tracker().fixes(), &self.state.records);
        let half = |row: usize| records[row].size.width / 2.0;
        let (left, right, [on_left, on_right]) =
            (fixes.left()[ahead.row], fixes.right()[ahead.row], self.alongside(ahead.row, row));
        let free = |to_edge: f32, beside: Option<Neighbour>| {
            let to_obstacle =
                beside.map_or(to_edge, |beside| to_edge.min(beside.across.abs() - half(beside.row)));
            (to_obstacle - half(ahead.row)).min(left + right).max(0.0)
        };
        let (free_left, free_right) = (free(left, on_left), free(right, on_right));
        let needed = records[row].size.width + self.rules.passing_margin as f32;
        let (fits_left, fits_right) = (free_left >= needed, free_right >= needed);
        let prefers_left =
            if (free_left - free_right).abs() < 1e-3 { ahead.across > 0.0 } else { free_left > free_right };
        let side = if fits_left && (prefers_left || !fits_right) {
            Some(Side::Left)
        } else {
            fits_right.then_some(Side::Right)
        };
        Advice { free_left, free_right, fits_left, fits_right, side }
    }
}

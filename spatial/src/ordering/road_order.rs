//! A tracker's cars by group, route and `s`, in which cars that are near each other in the world mostly are
//! neighbours. Those far from the road follow in the order of a space-filling curve.

use trackspace_core::internal::{Model, TrackModel};

use crate::ordering::{Entry, JUMP, METRE_BITS, Order, rank_of_metres};
use crate::{Status, Tracker};

/// A car this many metres from the road is not where its `s` suggests.
const FAR: f32 = 50.0;
/// Marks the ranks of such cars.
pub const ADRIFT: u64 = 1 << 63;

/// Something that stands on the road. Fixtures take the rows after the tracker's.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Fixture {
    pub group: u32,
    pub route: u16,
    pub s: f64,
}

/// The order depends only on the present fixes; what it remembers saves time.
#[derive(Clone, Debug, Default)]
pub struct RoadOrder {
    order: Order,
    /// For each row.
    present: Vec<bool>,
    groups: Vec<u32>,
    keys: Vec<u64>,
    ranks: Vec<u64>,
    key_places: Vec<u32>,
    rows_by_key: Vec<u32>,
    cars: usize,
}

/// The rank of a place on the road. On a branch across the start line, `s` runs on past the length.
#[inline(always)]
pub fn rank_at(model: &Model, route: usize, s: f64) -> u64 {
    let s = if route == 0 { s } else { model.unwrap_on(&model.routes[route], s) };
    (route as u64) << METRE_BITS | rank_of_metres(s)
}

impl RoadOrder {
    /// First to last.
    #[inline]
    pub fn entries(&self) -> &[Entry] {
        self.order.entries()
    }

    /// The range of entries of one group whose ranks lie in a range.
    pub fn range(&self, group: u32, ranks: std::ops::RangeInclusive<u64>) -> std::ops::Range<usize> {
        self.order.range(group, ranks)
    }

    /// How many rows have a lower key.
    #[inline]
    pub fn key_place(&self, row: u32) -> u32 {
        self.key_places[row as usize]
    }

    /// The inverse of [`Self::key_place`].
    #[inline]
    pub fn row_at_key_place(&self, place: u32) -> u32 {
        self.rows_by_key[place as usize]
    }

    /// Orders the fixtures, and the tracker's rows that are `present`, each in the given group.
    pub fn update(&mut self, tracker: &Tracker, present: &[bool], groups: &[u32], fixtures: &[Fixture]) {
        self.rank(tracker, fixtures);
        let cars = tracker.rows();
        let is_same = self.cars == cars
            && self.present.len() == self.ranks.len()
            && self.present[..cars] == *present
            && self.groups[..cars] == *groups
            && self.keys[..cars] == *tracker.keys()
            && self.groups[cars..].iter().eq(fixtures.iter().map(|fixture| &fixture.group));
        if !is_same {
            self.enrol(tracker, present, groups, fixtures);
        }
        let ranks = self.ranks.as_slice();
        let rerank = |entry: &Entry| {
            let rank = ranks[entry.row as usize];
            (rank, rank.abs_diff(entry.rank) > JUMP)
        };
        self.order.update(&self.keys, rerank, |_, _| {});
    }

    fn rank(&mut self, tracker: &Tracker, fixtures: &[Fixture]) {
        let (model, fixes) = (tracker.track().model(), tracker.fixes());
        self.ranks.clear();
        self.ranks.extend(fixes.s().iter().map(|&s| rank_of_metres(s)));
        // Most cars are on the main road, and whole groups of them are passed over at once.
        for (first, (statuses, routes)) in
            (0..).step_by(64).zip(fixes.status().chunks(64).zip(fixes.route().chunks(64)))
        {
            let unusual = |(&status, &route): (&Status, &u16)| status as u16 | route;
            if statuses.iter().zip(routes).map(unusual).fold(0, |any, one| any | one) != 0 {
                for row in first..first + statuses.len() {
                    self.ranks[row] = rank_of_row(tracker, row);
                }
            }
        }
        self.ranks.extend(fixtures.iter().map(|fixture| rank_at(model, fixture.route.into(), fixture.s)));
    }

    /// Takes out the rows that have left or changed their group, and puts in those that have come.
    #[cold]
    fn enrol(&mut self, tracker: &Tracker, present: &[bool], groups: &[u32], fixtures: &[Fixture]) {
        let (cars, rows) = (tracker.rows(), self.ranks.len());
        let group_of = |row: usize| match row.checked_sub(cars) {
            None => present[row].then(|| groups[row]),
            Some(fixture) => fixtures.get(fixture).map(|fixture| fixture.group),
        };
        self.order.retain(|entry| group_of(entry.row as usize) == Some(entry.group));
        self.order.reserve(rows);
        self.present.resize(rows, false);
        self.groups.resize(rows, 0);
        for (row, &own_group) in
            groups.iter().chain(fixtures.iter().map(|fixture| &fixture.group)).enumerate()
        {
            let (before, now) = (self.present[row].then_some(self.groups[row]), group_of(row));
            if let Some(group) = now.filter(|_| now != before) {
                self.order.insert(Entry { rank: self.ranks[row], group, row: row as u32 });
            }
            (self.present[row], self.groups[row]) = (now.is_some(), own_group);
        }
        if self.cars != cars || self.keys.len() != rows || self.keys[..cars] != *tracker.keys() {
            tracker.keys().clone_into(&mut self.keys);
            self.keys.extend((cars..rows).map(|row| u64::MAX - (rows - row) as u64));
            self.rows_by_key.retain(|&row| (row as usize) < rows);
            self.rows_by_key.extend(self.rows_by_key.len() as u32..rows as u32);
            // The stable sort is linear on rows that are nearly in order already.
            self.rows_by_key.sort_by_key(|&row| (self.keys[row as usize], row));
            self.key_places.resize(rows, 0);
            self.rows_by_key.iter().zip(0..).for_each(|(&row, place)| self.key_places[row as usize] = place);
        }
        self.cars = cars;
    }
}

fn rank_of_row(tracker: &Tracker, row: usize) -> u64 {
    let (track, fixes) = (tracker.track(), tracker.fixes());
    if fixes.offset()[row].abs() + fixes.height()[row].abs() < FAR {
        return rank_at(track.model(), fixes.route()[row].into(), fixes.s()[row]) & !ADRIFT;
    }
    ADRIFT | morton(*tracker.last_position(row).as_array())
}

/// Interleaves the low 20 bits of the coordinates of an 8 m cell.
fn morton(point: [f64; 3]) -> u64 {
    let cell = point.map(|value| (value / 8.0).floor() as i64 as u64);
    (0..60).fold(0, |code, bit| code | (cell[bit % 3] >> (bit / 3) & 1) << bit)
}

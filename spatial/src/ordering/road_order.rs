//! The road order: cars by group, route and `s`, whatever their laps. Cars that are near each other on the road are
//! neighbours in it, so a race's traffic, the bots and the search for contacts all begin with it.

use std::ops::Range;

use trackspace_core::internal::{Model, TrackModel};

use super::entry::{METRE_BITS, METRE_MASK, RANKS_PER_METRE};
use super::{Entry, Order, Ranking, metres_of_rank, rank_of_metres};
use crate::{Engine, Status, Tracker};

/// A car this many metres from the road is not where its `s` suggests.
const FAR_METRES: f32 = 50.0;
/// Such cars have the highest ranks, which no place on a road reaches. These bits tell them apart.
const FAR_BITS: u32 = 45;
const FIRST_FAR_RANK: u64 = u64::MAX << FAR_BITS;
/// The side of the cubes by which they are ordered, in metres.
const CUBE: f64 = 8.0;

/// A rank in the road order: a route in the high bits, and an `s` in the low ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoadRank(pub u64);

impl RoadRank {
    /// That of a place. On a branch across the start line, `s` runs on past the length.
    #[inline(always)]
    pub fn at(model: &Model, route: usize, s: f64) -> Self {
        Self::unwrapped(route, if route == 0 { s } else { model.unwrap_on(&model.routes[route], s) })
    }

    /// That of an `s` which is taken as it is, even outside the route.
    #[inline(always)]
    pub fn unwrapped(route: usize, s: f64) -> Self {
        Self((route as u64) << METRE_BITS | rank_of_metres(s))
    }

    /// `None` for a car that is kept apart as being far from the road.
    #[inline(always)]
    pub fn route(self) -> Option<usize> {
        (self.0 < FIRST_FAR_RANK).then_some((self.0 >> METRE_BITS) as usize)
    }

    /// As [`Self::at`] unwraps it, to about a micrometre.
    #[inline(always)]
    pub fn s(self) -> f64 {
        metres_of_rank(self.0)
    }
}

/// Where cars go that are over 50 m from the road.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FarCars {
    /// Where their `s` puts them, like any other.
    ByS,
    /// After their group's other cars, along a space-filling curve, so that neighbours are near in the world.
    Apart,
}

/// Something that stands on the road.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Fixture {
    pub group: u32,
    pub rank: RoadRank,
}

/// The road order of some of a tracker's cars, and of fixtures, which take the rows after the tracker's.
/// Changes cost constant time, and show after the next update.
#[derive(Debug)]
pub struct RoadOrder {
    far_cars: FarCars,
    order: Order,
    /// For each of the tracker's rows, the group that it is ordered in, if any.
    groups: Vec<Option<u32>>,
    fixtures: Vec<Fixture>,
}

impl Clone for RoadOrder {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.far_cars);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.far_cars = source.far_cars;
        self.order.clone_from(&source.order);
        self.groups.clone_from(&source.groups);
        self.fixtures.clone_from(&source.fixtures);
    }
}

impl RoadOrder {
    /// An order with no rows.
    pub fn new(far_cars: FarCars) -> Self {
        Self { far_cars, order: Order::default(), groups: Vec::new(), fixtures: Vec::new() }
    }

    /// First to last.
    #[inline]
    pub fn entries(&self) -> &[Entry] {
        self.order.entries()
    }

    /// The indices of one group's entries from one rank to another, both included.
    pub fn between(&self, group: u32, from: RoadRank, to: RoadRank) -> Range<usize> {
        self.order.range(group, from.0..=to.0)
    }

    /// The indices of one group's entries from a rank to the end of its route.
    pub fn onward_from(&self, group: u32, from: RoadRank) -> Range<usize> {
        self.between(group, from, RoadRank(from.0 & !METRE_MASK | rank_of_metres(f64::INFINITY)))
    }

    /// The indices of one group's entries on one route.
    pub fn on_route(&self, group: u32, route: usize) -> Range<usize> {
        self.onward_from(group, RoadRank((route as u64) << METRE_BITS))
    }

    /// The number of the tracker's rows, which is also the row of the first fixture.
    #[inline]
    pub fn car_rows(&self) -> usize {
        self.groups.len()
    }

    /// The group that a car is ordered in, if any.
    #[inline]
    pub fn group(&self, row: usize) -> Option<u32> {
        self.groups[row]
    }

    /// The fixtures, in the order of their rows.
    pub fn fixtures(&self) -> &[Fixture] {
        &self.fixtures
    }

    /// Sets the number of the tracker's rows. New ones are in no group.
    pub fn resize(&mut self, rows: usize) {
        if rows != self.car_rows() {
            (rows..self.car_rows()).for_each(|row| self.set_group(row, None));
            self.mark_fixtures();
            self.groups.resize(rows, None);
            self.mark_fixtures();
        }
    }

    /// Puts a car into the order of a group, which need not be its group in the tracker, or takes it out.
    #[inline]
    pub fn set_group(&mut self, row: usize, group: Option<u32>) {
        if std::mem::replace(&mut self.groups[row], group) != group {
            self.order.mark(row);
        }
    }

    /// Gives every car of a tracker its group there.
    pub fn follow_roster(&mut self, tracker: &Tracker) {
        self.resize(tracker.rows());
        let groups =
            tracker.active().iter().zip(tracker.groups()).map(|(&active, &group)| active.then_some(group));
        if groups.clone().zip(&self.groups).fold(false, |differs, (new, &old)| differs | (new != old)) {
            groups.enumerate().for_each(|(row, group)| self.set_group(row, group));
        }
    }

    /// Replaces the fixtures.
    pub fn set_fixtures(&mut self, fixtures: impl Iterator<Item = Fixture>) {
        self.mark_fixtures();
        self.fixtures.clear();
        self.fixtures.extend(fixtures);
        self.mark_fixtures();
    }

    /// Orders the cars by their present fixes. The tracker must have as many rows as this order.
    pub fn update(&mut self, engine: &Engine, tracker: &Tracker) {
        let ranking = ByRoad::new(tracker, self.far_cars, &self.groups, &self.fixtures);
        self.order.update(engine, tracker.keys(), &ranking, None);
    }

    /// As [`Order::update_rows`], where only these rows have new fixes. `indices` are as [`Self::write_indices`]
    /// gave them.
    pub fn update_rows(&mut self, tracker: &Tracker, rows: &[usize], indices: &mut [u32]) -> bool {
        let ranking = ByRoad::new(tracker, self.far_cars, &self.groups, &self.fixtures);
        let index_of = |_: &Order, _, index: u32| index as usize;
        self.order.update_rows(tracker.keys(), &ranking, rows.iter().copied(), indices, index_of, drop)
    }

    /// Writes for each row in the order its index in [`Self::entries`].
    pub fn write_indices(&self, engine: &Engine, indices: &mut [u32]) {
        self.order.write_indices(engine, indices);
    }

    fn mark_fixtures(&mut self) {
        let rows = self.car_rows()..self.car_rows() + self.fixtures.len();
        self.order.grow(rows.end);
        rows.for_each(|row| self.order.mark(row));
    }
}

struct ByRoad<'a> {
    tracker: &'a Tracker,
    groups: &'a [Option<u32>],
    fixtures: &'a [Fixture],
    s: &'a [f64],
    /// These two are empty where they cannot matter, so that they are not read.
    routes: &'a [u16],
    statuses: &'a [Status],
}

impl<'a> ByRoad<'a> {
    fn new(
        tracker: &'a Tracker,
        far_cars: FarCars,
        groups: &'a [Option<u32>],
        fixtures: &'a [Fixture],
    ) -> Self {
        let fixes = tracker.fixes();
        Self {
            tracker,
            groups,
            fixtures,
            s: fixes.s(),
            routes: if tracker.track().routes().len() > 1 { fixes.route() } else { &[] },
            statuses: if far_cars == FarCars::Apart { fixes.status() } else { &[] },
        }
    }

    #[inline(always)]
    fn rank_of_car(&self, row: usize, s: f64) -> u64 {
        let is_on_main_road = self.routes.get(row).is_none_or(|&route| route == 0)
            && self.statuses.get(row).is_none_or(|&status| status == Status::On);
        if is_on_main_road { rank_of_metres(s) } else { self.rank_off_the_main_road(row) }
    }

    #[inline(never)]
    fn rank_off_the_main_road(&self, row: usize) -> u64 {
        let fixes = self.tracker.fixes();
        let is_far = self.statuses.get(row).is_some_and(|&status| status != Status::On)
            && fixes.offset()[row].abs() + fixes.height()[row].abs() >= FAR_METRES;
        if is_far {
            FIRST_FAR_RANK | morton(*self.tracker.last_position(row).as_array())
        } else {
            RoadRank::at(self.tracker.track().model(), fixes.route()[row].into(), self.s[row]).0
        }
    }
}

impl Ranking for ByRoad<'_> {
    /// It only saves time: a car that crosses the start line would else be swapped past all the others.
    const JUMP: u64 = 256 * RANKS_PER_METRE;

    fn entry(&self, row: usize) -> Option<Entry> {
        let (group, rank) = match row.checked_sub(self.groups.len()) {
            None => (self.groups[row]?, self.rank_of_car(row, self.s[row])),
            Some(fixture) => self.fixtures.get(fixture).map(|fixture| (fixture.group, fixture.rank.0))?,
        };
        Some(Entry { rank, group, row: row as u32 })
    }

    #[inline(always)]
    fn rank(&self, entry: &Entry) -> u64 {
        let row = entry.row as usize;
        self.s.get(row).map_or(entry.rank, |&s| self.rank_of_car(row, s))
    }
}

/// Interleaves the low bits of the coordinates of a point's cube.
fn morton(point: [f64; 3]) -> u64 {
    let cube = point.map(|value| (value / CUBE).floor() as i64 as u64);
    (0..FAR_BITS as usize).fold(0, |code, bit| code | (cube[bit % 3] >> (bit / 3) & 1) << bit)
}

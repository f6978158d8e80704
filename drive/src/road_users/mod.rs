//! The cars and obstacles that can meet, in road order. Bots look at it for traffic, and the search for contacts
//! begins with it.
//!
//! Only those in one *traffic group* meet. That is a car's group in the tracker, except that each ghost is a traffic
//! group of its own, and so is a car that takes a run-up alone. Each traffic group but the last kind has its own copy
//! of its race's obstacles.

mod obstacle;
mod obstacle_list;

use trackspace_core::internal::MAX_LANES;
use trackspace_spatial::Tracker;
use trackspace_spatial::internal::{FarCars, Fixture, RoadOrder};

use crate::course::CourseTables;
use crate::per_race::PerRace;
pub use obstacle::{Obstacle, PlacedObstacle};
pub use obstacle_list::ObstacleList;

/// Whom a car can meet.
#[derive(Clone, Copy, PartialEq)]
pub enum Company {
    /// It is not in the order.
    Nobody,
    /// Its race's obstacles and, unless cars are ghosts, its group's cars.
    Group,
    /// It is in the order, but meets no car, and no obstacle unless cars are ghosts.
    Alone,
}

/// Which obstacle of which race's list a row of the order stands for.
#[derive(Clone, Copy, Debug)]
struct ObstacleCopy {
    race: u32,
    index: u32,
}

#[derive(Clone, Debug)]
pub struct RoadUsers {
    /// The obstacles' rows come after the cars' padding, so that no kernel writes over them.
    order: RoadOrder,
    ghost: bool,
    has_traffic: bool,
    obstacles: PerRace<ObstacleList>,
    /// The tracker's groups, and its number of rows.
    groups: Vec<u32>,
    rows: usize,
    copies: Vec<ObstacleCopy>,
    copies_are_stale: bool,
}

impl RoadUsers {
    /// With no cars yet. The obstacles must have been checked.
    pub fn new(course: &CourseTables, ghost: bool, obstacles: &[Obstacle]) -> Self {
        let placed = ObstacleList::new(course, obstacles.iter().copied().map(Some));
        Self::of_races(ghost, !ghost || !obstacles.is_empty(), PerRace::shared(placed))
    }

    /// One of the same kind, with no rows and no races.
    pub fn empty_like(&self, by_group: bool) -> Self {
        Self::of_races(self.ghost, self.has_traffic, PerRace::empty(by_group))
    }

    fn of_races(ghost: bool, has_traffic: bool, obstacles: PerRace<ObstacleList>) -> Self {
        let (order, groups, copies) = (RoadOrder::new(FarCars::Apart), Vec::new(), Vec::new());
        Self { order, ghost, has_traffic, obstacles, groups, rows: 0, copies, copies_are_stale: true }
    }

    /// Gives a race that is one group its obstacles.
    pub fn set_obstacles(&mut self, group: u32, obstacles: ObstacleList) {
        self.obstacles.set(group, obstacles);
        self.set_groups(0..self.obstacles.all().len() as u32);
    }

    /// Whether cars pass through each other.
    pub fn is_ghost(&self) -> bool {
        self.ghost
    }

    /// Whether anything can be in a car's way. If not, the order stays empty.
    pub fn has_traffic(&self) -> bool {
        self.has_traffic
    }

    pub fn order(&self) -> &RoadOrder {
        &self.order
    }

    /// Says whether anything can be in a car's way. After a change, no car has any company.
    pub fn set_traffic(&mut self, has_traffic: bool) {
        if std::mem::replace(&mut self.has_traffic, has_traffic) != has_traffic {
            (self.order, self.copies_are_stale) = (RoadOrder::new(FarCars::Apart), true);
            self.copies.clear();
            self.resize(self.rows);
        }
    }

    /// That of a group's race.
    pub fn obstacle_list(&self, group: u32) -> &ObstacleList {
        self.obstacles.of(group)
    }

    /// That of a race that is not merged with others. Changes show after the next update.
    pub fn obstacle_list_mut(&mut self) -> &mut ObstacleList {
        self.copies_are_stale = true;
        self.obstacles.of_mut(0)
    }

    /// Those that a group's cars can meet.
    pub fn obstacles(&self, group: u32) -> impl Iterator<Item = &PlacedObstacle> + Clone {
        standing_in(&self.obstacles, group).map(|(_, obstacle)| obstacle)
    }

    /// The obstacle in a row of the order, with its index in its race's list; `None` for a car.
    #[inline(always)]
    pub fn obstacle_in(&self, row: usize) -> Option<(usize, &PlacedObstacle)> {
        let ObstacleCopy { race, index } = self.copies[row.checked_sub(self.order.car_rows())?];
        Some((index as usize, self.obstacles.all()[race as usize].get(index as usize)?))
    }

    /// The obstacles in the order's rows after the cars'.
    pub fn obstacle_rows(&self) -> impl Iterator<Item = &PlacedObstacle> {
        self.copies
            .iter()
            .filter_map(|copy| self.obstacles.all()[copy.race as usize].get(copy.index as usize))
    }

    /// The tracker's group that a traffic group is part of, and the number that it would have if that group's race
    /// ran by itself.
    #[inline]
    pub fn identify(&self, tracker: &Tracker, traffic_group: u32) -> (u32, u32) {
        let of_car =
            |row: u32| Some((*tracker.groups().get(row as usize)?, tracker.keys()[row as usize] as u32));
        match (self.obstacles.is_by_group(), self.ghost) {
            (false, _) => (0, traffic_group),
            (true, true) => of_car(traffic_group).unwrap_or_default(),
            (true, false) => of_car(u32::MAX - traffic_group)
                .map_or((traffic_group, 0), |(group, key)| (group, u32::MAX - key)),
        }
    }

    /// Follows the number of the tracker's rows. New ones meet nobody.
    pub fn resize(&mut self, rows: usize) {
        let padded = rows.next_multiple_of(MAX_LANES);
        if self.has_traffic {
            self.copies_are_stale |= padded != self.order.car_rows() || (self.ghost && rows != self.rows);
            self.order.resize(padded);
        }
        self.rows = rows;
    }

    /// Says which groups the tracker has, each once.
    pub fn set_groups(&mut self, groups: impl Iterator<Item = u32>) {
        self.groups.clear();
        self.groups.extend(groups);
        self.copies_are_stale = true;
    }

    /// It takes constant time, and shows after the next update.
    #[inline]
    pub fn set_company(&mut self, tracker: &Tracker, row: usize, company: Company) {
        if self.has_traffic {
            let group = match company {
                Company::Nobody => None,
                _ if self.ghost => Some(row as u32),
                Company::Group => Some(tracker.groups()[row]),
                Company::Alone => Some(u32::MAX - row as u32),
            };
            self.order.set_group(row, group);
        }
    }

    /// Takes a row out of the order, which the tracker need not have any more.
    pub fn leave(&mut self, row: usize) {
        if self.has_traffic {
            self.order.set_group(row, None);
        }
    }

    /// Orders the cars by their present fixes. Gives whether the obstacles' rows have changed.
    pub fn update(&mut self, tracker: &Tracker) -> bool {
        if !self.has_traffic {
            return false;
        }
        let copies_changed = std::mem::take(&mut self.copies_are_stale);
        if copies_changed {
            self.copy_obstacles(tracker);
        }
        self.order.update(tracker.engine(), tracker);
        copies_changed
    }

    fn copy_obstacles(&mut self, tracker: &Tracker) {
        let Self { order, ghost, obstacles, groups, copies, .. } = self;
        let owners = if *ghost { tracker.groups() } else { groups };
        copies.clear();
        let numbered = owners.iter().zip(0..).flat_map(|(&group, row)| {
            let (race, traffic_group) = (obstacles.index(group) as u32, if *ghost { row } else { group });
            standing_in(obstacles, group).map(move |(index, obstacle)| {
                (
                    ObstacleCopy { race, index: index as u32 },
                    Fixture { group: traffic_group, rank: obstacle.rank },
                )
            })
        });
        copies.extend(numbered.clone().map(|(copy, _)| copy));
        order.set_fixtures(numbered.map(|(_, fixture)| fixture));
    }
}

/// The obstacles of a group, with their numbers. A merged race has a list of its own, in which it is group 0.
fn standing_in(
    lists: &PerRace<ObstacleList>,
    group: u32,
) -> impl Iterator<Item = (usize, &PlacedObstacle)> + Clone {
    let own = if lists.is_by_group() { 0 } else { group };
    lists.of(group).iter().filter(move |(_, obstacle)| obstacle.given.group.is_none_or(|only| only == own))
}

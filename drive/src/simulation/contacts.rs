//! Cars that touch: found at the end of one tick, and parted in the next.

use trackspace_core::internal::{AlignedLine, MAX_LANES, Scalar, unit_or_zero};
use trackspace_race::Race;
use trackspace_race::internal::{RaceStages, contact_detail, obstacle_detail};
use trackspace_spatial::internal::Search;
use trackspace_spatial::{Fixes, Tracker};
use ultraviolet::DVec3;

use super::cars::Cars;
use super::crashes::NewCrashes;
use super::status::{CarStatus, Ghost};
use crate::course::Classes;
use crate::road_users::RoadUsers;
use crate::vehicle::{OneMotion, Vehicle, to_f64};

/// The share of their closing speed with which cars part.
const BOUNCE: f64 = 0.2;
/// The share of their overlap that is undone in a tick, and at most how many metres beyond what they close in it.
const PARTING_SHARE: f64 = 0.5;
const MOST_PARTING: f64 = 0.15;
/// Seconds that a ghost stays one after it last lay in another car.
const CLEARING: f64 = 0.25;

/// What a car touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Other {
    /// A row, whose key is the higher.
    Car(u32),
    /// An index in the race's list.
    Obstacle(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub car: u32,
    pub other: Other,
    /// The direction in which the other must move, in the internal axes, and how many metres.
    pub normal: [f32; 3],
    pub depth: f32,
}

impl Touch {
    fn involves(&self, is_chosen: impl Fn(usize) -> bool) -> bool {
        is_chosen(self.car as usize) || matches!(self.other, Other::Car(other) if is_chosen(other as usize))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Touches {
    /// Those of each race are in order of their keys.
    list: Vec<Touch>,
    /// By row, whether a car's touches no longer hold; empty if all do. It spares a pass over the list for each car.
    is_void: Vec<bool>,
    /// The rest is working memory.
    earlier: Vec<(u32, Other)>,
    /// A line for each row of the road order, or none if nothing can touch.
    boxes: Vec<AlignedLine>,
    search: Search,
}

impl Touches {
    pub fn iter(&self) -> impl Iterator<Item = &Touch> {
        self.list.iter().filter(|touch| !touch.involves(|row| self.is_void.get(row) == Some(&true)))
    }

    /// Adds those of a race that has none yet.
    pub fn extend(&mut self, touches: impl Iterator<Item = Touch>) {
        self.drop_void();
        self.list.extend(touches);
    }

    /// Forgets those of a car that has been moved or has left.
    pub fn forget(&mut self, row: usize) {
        if !self.list.is_empty() {
            self.is_void.resize(self.is_void.len().max(row + 1), false);
            self.is_void[row] = true;
        }
    }

    /// Forgets those of an obstacle that is gone, in a race that is not merged with others.
    pub fn forget_obstacle(&mut self, number: usize) {
        self.list.retain(|touch| touch.other != Other::Obstacle(number as u32));
    }

    /// Follows a change of the road order's rows.
    pub fn place_obstacles(&mut self, road: &RoadUsers) {
        self.boxes.resize(road.order().car_rows(), AlignedLine::default());
        self.boxes.extend(road.obstacle_rows().map(|obstacle| obstacle.body));
        // Even in a jam, few cars nearly touch.
        let pairs = self.boxes.len() / 4 + MAX_LANES;
        self.search.reserve(pairs);
        self.list.reserve(pairs);
        self.earlier.reserve(pairs);
    }

    /// For the dynamics to fill.
    pub fn boxes_of_cars(&mut self, road: &RoadUsers) -> &mut [AlignedLine] {
        &mut self.boxes[..road.order().car_rows()]
    }

    fn drop_void(&mut self) {
        if !self.is_void.is_empty() {
            self.list.retain(|touch| !touch.involves(|row| self.is_void.get(row) == Some(&true)));
            self.is_void.clear();
        }
    }
}

/// Replaces the touches with those of the cars' present boxes, and counts the new ones.
pub fn find_touches(race: &Race, cars: &mut Cars, touches: &mut Touches, crashes: &mut NewCrashes) {
    if !cars.road.has_traffic() {
        return;
    }
    touches.drop_void();
    let (tracker, Touches { list, earlier, boxes, search, .. }) = (race.tracker(), touches);
    earlier.clear();
    earlier.extend(list.drain(..).map(|touch| (touch.car, touch.other)));
    earlier.sort_unstable();
    for contact in search.run(tracker.engine(), cars.road.order().entries(), tracker.keys(), boxes) {
        let [first, second] = contact.rows;
        let other = match cars.road.obstacle_in(second).map(|(index, _)| index) {
            // Obstacles come last, so these are two of them.
            Some(_) if first >= cars.rows() => continue,
            Some(index) => Other::Obstacle(index as u32),
            None if prolong_ghost(race, cars, first) | prolong_ghost(race, cars, second) => continue,
            None => Other::Car(second as u32),
        };
        let is_new = earlier.binary_search(&(first as u32, other)).is_err();
        cars.counts.of_mut(tracker.groups()[first]).totals.contacts += u64::from(is_new);
        let touch = Touch { car: first as u32, other, normal: contact.normal, depth: contact.depth };
        note_crash(tracker, cars, &touch, is_new, crashes);
        list.push(touch);
    }
}

fn note_crash(tracker: &Tracker, cars: &mut Cars, touch: &Touch, is_new: bool, crashes: &mut NewCrashes) {
    let (row, normal) = (touch.car as usize, DVec3::from(touch.normal.map(f64::from)));
    let approach = |row: usize| cars.vehicles.get(row, tracker.track().axes()).velocity.dot(normal);
    match touch.other {
        Other::Car(other) => {
            let speed = (approach(row) - approach(other as usize)).max(0.0);
            for (own, other) in [(row, other as usize), (other as usize, row)] {
                crashes.note(
                    &mut cars.crashes,
                    own,
                    contact_detail(other, tracker.keys()[other], speed),
                    is_new,
                );
            }
        }
        Other::Obstacle(index) => {
            let detail = obstacle_detail(index as usize, approach(row).max(0.0));
            crashes.note(&mut cars.crashes, row, detail, is_new);
        }
    }
}

/// Gives whether a car that lies in another is a ghost. If so it stays one, since to turn solid would throw both apart.
fn prolong_ghost(race: &Race, cars: &mut Cars, row: usize) -> bool {
    let (status, now) = (cars.status(row), race.time_of(row));
    let Ghost::Until(time) = status.ghost else { return true };
    if time > now {
        cars.set_status(
            race.tracker(),
            row,
            CarStatus { ghost: Ghost::Until(time.max(now + CLEARING)), ..status },
        );
    }
    time > now
}

/// Pushes the cars of each touch apart, each by the other's share of their mass. An obstacle does not move.
pub fn part_cars(classes: &Classes, fixes: &Fixes, touches: &Touches, cars: &mut Cars, seconds: f64) {
    let (ground, axes) = (&classes.first().ground, classes.first().track.axes());
    for touch in touches.iter() {
        let (row, normal) = (touch.car as usize, DVec3::from(touch.normal.map(f64::from)));
        let (vehicles, per_mass) = (&cars.vehicles, |row: usize| f64::from(cars.variation(row)[1]));
        let course_of = |row: usize| classes.of(vehicles.class.values()[row]);
        let (own, vehicle) = (vehicles.get(row, axes), &course_of(row).vehicle);
        let mut pushed =
            [Some(Pushed { row, car: own, lever: 0.0, inertia: inertia(vehicle), weight: -1.0 }), None];
        let (mut closing, mut smallest) = (own.velocity.dot(normal), course_of(row).units.length);
        if let (Other::Car(other), [Some(first), second]) = (touch.other, &mut pushed) {
            let (car, course) = (vehicles.get(other as usize, axes), course_of(other as usize));
            // They are taken to touch between their centres, as their lengths divide that, which turns both the same way.
            let up = unit_or_zero(to_f64(
                ground.under(Scalar, &fixes.route()[row..], &fixes.s()[row..], 0.0).normal,
            ));
            let share = vehicle.length / (vehicle.length + course.vehicle.length);
            let lever = |share: f64| ((car.position - own.position) * share).cross(normal).dot(up);
            let (inertia, weight) = (
                inertia(&course.vehicle),
                vehicle.mass / course.vehicle.mass * (per_mass(other as usize) / per_mass(row)),
            );
            (first.lever, *second) = (
                lever(share),
                Some(Pushed { row: other as usize, car, lever: lever(1.0 - share), inertia, weight }),
            );
            (closing, smallest) =
                ((own.velocity - car.velocity).dot(normal), smallest.min(course.units.length));
        }
        let sum = |term: fn(&Pushed) -> f64| {
            pushed.iter().flatten().map(|one| one.weight.abs() * term(one)).sum::<f64>()
        };
        let closing = closing.max(0.0);
        let impulse = (1.0 + BOUNCE) * closing / sum(|one| 1.0 + one.lever * one.lever / one.inertia);
        let shift = (f64::from(touch.depth) * PARTING_SHARE).min(MOST_PARTING * smallest + closing * seconds)
            / sum(|_| 1.0);
        for Pushed { row, car, lever, inertia, weight } in pushed.into_iter().flatten() {
            let (position, velocity) =
                (car.position + normal * (weight * shift), car.velocity + normal * (weight * impulse));
            cars.vehicles.set(row, axes, OneMotion { position, velocity, ..car });
            cars.vehicles.yaw_rate.padded_mut()[row] -= (weight.abs() * impulse * lever / inertia) as f32;
        }
    }
}

/// One car of a touch.
struct Pushed {
    row: usize,
    car: OneMotion,
    lever: f64,
    inertia: f64,
    /// How far it moves along the normal, for each metre that the first car moves against it.
    weight: f64,
}

/// Of a vehicle's box about its upright axis, per unit of mass.
fn inertia(vehicle: &Vehicle) -> f64 {
    (vehicle.length * vehicle.length + vehicle.width * vehicle.width) / 12.0
}

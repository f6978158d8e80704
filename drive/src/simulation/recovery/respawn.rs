//! Puts cars back on the road.

use trackspace_core::internal::TrackModel;
use trackspace_race::Race;
use trackspace_race::internal::RaceStages;
use trackspace_spatial::{Hint, Status, Tracker};

use super::requests::{Request, Requests};
use crate::bots::widest_opening;
use crate::course::Classes;
use crate::simulation::cars::Cars;
use crate::simulation::placement::{Place, Placement};
use crate::simulation::status::{CarStatus, GHOST_SECONDS, Ghost, Role};

/// Lengths of a car by which it is put back.
const SETBACK: f64 = 4.0;
/// A bot retires after this many respawns, none of which was over this many metres past the one before.
const MOST_TRIES: u32 = 8;
const LEAST_GAIN: f64 = 50.0;

/// Carries out the requests, and replaces `respawned` with the rows that it moved.
pub fn respawn_cars(
    classes: &Classes,
    race: &mut Race,
    cars: &mut Cars,
    placement: &mut Placement,
    requests: &mut Requests,
    respawned: &mut Vec<usize>,
) {
    respawned.clear();
    for Request { row, is_lost } in requests.iter() {
        let row = row as usize;
        if (is_lost || cars.given_control(row).is_none())
            && race.tracker().fixes().status()[row] != Status::Invalid
        {
            respawn(classes, race, cars, placement, row, is_lost);
            respawned.push(row);
        }
    }
    requests.clear();
}

fn respawn(
    classes: &Classes,
    race: &mut Race,
    cars: &mut Cars,
    placement: &mut Placement,
    row: usize,
    is_lost: bool,
) {
    let (course, tracker, before) = (classes.of(cars.class(row)), race.tracker(), cars.status(row));
    let (fixes, group) = (tracker.fixes(), tracker.groups()[row]);
    let (route, s, progress) = (fixes.route()[row].into(), fixes.s()[row], fixes.progress()[row]);
    let (back_route, back_s) = course.track.model().advance(route, s, -SETBACK * course.vehicle.length);
    let is_racing_bot = before.role == Role::Racing && cars.given_control(row).is_none();
    // In traffic it would be too slow again, and so would all behind it.
    let needs_run_up =
        is_racing_bot && (course.paths.needs_speed(back_route, back_s) || course.paths.needs_speed(route, s));
    let place = match opening_for(classes, tracker, cars, row).filter(|_| !is_lost && !needs_run_up) {
        Some(lateral) => Place { route, s, lateral, speed: 0.0 },
        None => placement.respawn(course, cars.road.obstacles(group), back_route, back_s),
    };
    let has_gained = before.tries == 0 || progress > before.farthest + LEAST_GAIN * course.units.length;
    let status = CarStatus {
        role: before.role,
        ghost: if needs_run_up {
            Ghost::OnRunUp
        } else {
            Ghost::Until(race.time_of(row) + GHOST_SECONDS * course.units.patience())
        },
        farthest: if has_gained { progress } else { before.farthest },
        tries: if has_gained { 1 } else { before.tries.saturating_add(1) },
    };
    cars.set_status(tracker, row, status);
    cars.set_down(classes, tracker, row, place);
    cars.counts.of_mut(group).totals.respawns += u64::from(before.role == Role::Racing);

    race.reset(row, Hint::none()).expect("the row has a car");
    let gives_up = is_racing_bot && status.tries > MOST_TRIES;
    if gives_up {
        race.retire(row).expect("the row has a car");
    }
    if gives_up || before.role == Role::Out {
        cars.withdraw(race, row);
    }
}

/// The lateral at which a car would get through the obstacles that are in its way, if any are.
pub fn opening_for(classes: &Classes, tracker: &Tracker, cars: &Cars, row: usize) -> Option<f64> {
    let (fixes, seen, obstacles) =
        (tracker.fixes(), &cars.bots.observations, cars.road.obstacles(tracker.groups()[row]));
    let place = (fixes.route()[row].into(), fixes.s()[row]);
    widest_opening(
        classes.of(cars.class(row)),
        obstacles,
        place,
        seen.lateral.values()[row],
        seen.room.values()[row],
    )
}

/// Lets the bots that have got through their loop, climb or jump back into the traffic.
pub fn end_run_ups(classes: &Classes, race: &Race, cars: &mut Cars) {
    let (fixes, mut rows) = (race.tracker().fixes(), std::mem::take(&mut cars.on_run_up));
    rows.retain(|&row| {
        let (course, status) = (classes.of(cars.class(row)), cars.status(row));
        if status.ghost == Ghost::OnRunUp
            && fixes.progress()[row] > status.farthest
            && !course.paths.needs_speed(fixes.route()[row].into(), fixes.s()[row])
        {
            let ghost = Ghost::Until(race.time_of(row) + GHOST_SECONDS * course.units.patience());
            cars.set_status(race.tracker(), row, CarStatus { ghost, ..status });
        }
        cars.status(row).ghost == Ghost::OnRunUp
    });
    cars.on_run_up = rows;
}

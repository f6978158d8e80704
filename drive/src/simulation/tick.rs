//! The stages of a tick, in order. Each is a function of the data that it is given here.

use trackspace_race::EventKind;
use trackspace_race::internal::RaceStages;
use trackspace_spatial::internal::PaddedFixes;

use super::contacts::{find_touches, part_cars};
use super::data::{SimulationData, positions};
use super::recovery::{end_run_ups, respawn_cars, watch_cars};
use super::walls::stop_cars_at_walls;
use crate::bots::{Scene, drive};
use crate::vehicle::{TICK, World, move_vehicles};

/// Tells `done` of each part when it is done.
pub fn tick(data: &mut SimulationData, done: &mut dyn FnMut(&'static str)) {
    let SimulationData {
        race,
        cars,
        touches,
        requests,
        respawned,
        placement,
        findings,
        wall_findings,
        new_crashes,
        ..
    } = data;
    let (course, axes, tracker) = (data.course.tables(), data.course.track().axes(), race.tracker());

    end_run_ups(course, race, cars);
    if cars.road.update(tracker) {
        touches.place_obstacles(&cars.road);
    }
    let scene =
        Scene { course, tracker, road: &cars.road, motion: &cars.vehicles.motion(axes), seconds: TICK };
    drive(&scene, &mut cars.bots, &mut cars.controls);
    cars.apply_given_controls(tracker);
    done("drive");

    part_cars(course, tracker.fixes(), touches, &mut cars.vehicles);
    let (handling, ground, fixes) = (&course.handling, &course.ground, PaddedFixes::of(tracker.fixes()));
    let world = World { handling, ground, axes, fixes, controls: &cars.controls };
    move_vehicles(tracker.engine(), &world, &mut cars.vehicles, touches.boxes_of_cars(&cars.road));
    cars.crashes.begin_tick();
    if let Some(material) = data.walls {
        let boxes = touches.boxes_of_cars(&cars.road);
        stop_cars_at_walls((course, material), tracker, cars, boxes, wall_findings, new_crashes);
    }
    respawn_cars(course, race, cars, placement, requests, respawned);
    done("move");

    race.update_in_stages(positions(&data.course, cars), TICK, |_| done("resolve"))
        .expect("there is one position per row");
    done("standings");

    find_touches(race, cars, touches, new_crashes);
    new_crashes.report(race);
    watch_cars(course, race.tracker(), cars, findings, requests);
    for event in
        race.events().iter().filter(|event| matches!(event.kind, EventKind::Finish | EventKind::Disqualified))
    {
        cars.withdraw(race, event.row);
    }
    done("contacts");
}

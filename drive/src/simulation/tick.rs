//! The stages of a tick, in order. Each is a function of the data that it is given here.

use trackspace_race::EventKind;
use trackspace_race::internal::RaceStages;
use trackspace_spatial::internal::PaddedFixes;

use super::contacts::{find_touches, part_cars};
use super::data::{SimulationData, positions};
use super::given::apply_given_controls;
use super::recovery::{end_run_ups, respawn_cars, watch_cars};
use super::walls::stop_cars_at_walls;
use crate::bots::{Outputs, Scene, drive};
use crate::vehicle::{Model, World, move_vehicles};

/// Tells `done` of each part when it is done.
pub fn tick(data: &mut SimulationData, done: &mut dyn FnMut(&'static str)) {
    tick_with(data, true, done);
}

/// Unless `bots_drive`, every car must have a given control, and the bots' intents stay as they were.
pub fn tick_with(data: &mut SimulationData, bots_drive: bool, done: &mut dyn FnMut(&'static str)) {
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
    let (classes, seconds, tracker) = (&data.classes, data.tick, race.tracker());
    let (handlings, axes) = (classes.handlings(), tracker.track().axes());

    end_run_ups(classes, race, cars);
    if cars.road.update(tracker) {
        touches.place_obstacles(&cars.road);
    }
    if bots_drive {
        let (class_of, motion) = (cars.vehicles.class.padded(), &cars.vehicles.motion(axes));
        let scene = Scene { classes, class_of, tracker, road: &cars.road, motion, seconds };
        let wheels = (cars.model == Model::SingleTrack).then_some(&mut cars.wheel_controls);
        drive(&scene, &mut cars.bots, Outputs { controls: &mut cars.controls, wheels, estimates: None });
    } else {
        cars.bots.races.all_mut().iter_mut().for_each(|race| race.ticks += 1);
    }
    let controls = (&mut cars.controls, &mut cars.wheel_controls);
    apply_given_controls(tracker.engine(), &mut cars.given_controls, (handlings, &cars.vehicles), controls);
    done("drive");

    part_cars(classes, tracker.fixes(), touches, cars, seconds);
    let (ground, fixes) = (&classes.first().ground, PaddedFixes::of(tracker.fixes()));
    let (controls, wheel_controls) = (&cars.controls, &cars.wheel_controls);
    let world = World {
        handlings,
        ground,
        axes,
        fixes,
        controls,
        wheel_controls,
        variations: &cars.variations,
        seconds,
    };
    move_vehicles(tracker.engine(), &world, &mut cars.vehicles, touches.boxes_of_cars(&cars.road));
    cars.crashes.begin_tick();
    if let Some(material) = data.walls {
        let boxes = touches.boxes_of_cars(&cars.road);
        stop_cars_at_walls((classes, material, seconds), tracker, cars, boxes, wall_findings, new_crashes);
    }
    respawn_cars(classes, race, cars, placement, requests, respawned);
    done("move");

    race.update_in_stages(positions(classes, cars), seconds, |_| done("resolve"))
        .expect("there is one position per row");
    done("standings");

    find_touches(race, cars, touches, new_crashes);
    new_crashes.report(race);
    watch_cars(classes, race.tracker(), cars, findings, requests);
    for event in
        race.events().iter().filter(|event| matches!(event.kind, EventKind::Finish | EventKind::Disqualified))
    {
        cars.withdraw(race, event.row);
    }
    done("contacts");
}

//! The order of the bots' work in a tick.

use trackspace_spatial::Tracker;
use trackspace_spatial::internal::{Dispatch, Items, PaddedFixes};

use super::controller::{Controller, Estimates, MotionSource};
use super::data::BotData;
use super::orders::Demanding;
use super::routing::Routing;
use super::{rubber_band, traffic};
use crate::course::Classes;
use crate::road_users::RoadUsers;
use crate::vehicle::{Controls, PARALLEL_FROM, WheelControls};

/// What the bots see. The order must be that of the tracker's present fixes.
pub struct Scene<'a, M> {
    pub classes: &'a Classes,
    /// For each padded row.
    pub class_of: &'a [u8],
    pub tracker: &'a Tracker,
    pub road: &'a RoadUsers,
    pub motion: &'a M,
    /// For how long the controls will hold.
    pub seconds: f64,
}

/// The columns that the controller writes, beside the bots' own.
pub struct Outputs<'a> {
    pub controls: &'a mut Controls,
    /// For vehicles with steered wheels.
    pub wheels: Option<&'a mut WheelControls>,
    /// For the caller's physics.
    pub estimates: Option<&'a mut Estimates>,
}

/// Sets every control, and then lets some bots look at the traffic for the ticks to come.
pub fn drive(scene: &Scene<'_, impl MotionSource>, bots: &mut BotData, outputs: Outputs<'_>) {
    let (&Scene { classes, class_of, tracker, road, motion, seconds }, engine) =
        (scene, scene.tracker.engine());
    let BotData { races, states, observations, choices, factors, orders, demands, has_demands, .. } = bots;
    // Keys are not unique among merged races, whose anchors were found as they were merged.
    if !races.is_by_group() {
        let race = races.of_mut(0);
        race.anchor = race.rubber_band.and_then(|band| tracker.row_of(band.key));
    }

    let routing = Routing { classes, class_of, tracker, road, races };
    let always = (states.view(), (observations.view(), outputs.controls.view()));
    let for_wheels = (outputs.wheels.map(WheelControls::view), outputs.estimates.map(Estimates::view));
    let for_plans = (Items(choices), (Items(orders), has_demands.then(|| demands.view())));
    engine.for_pieces((always, (for_wheels, for_plans)), PARALLEL_FROM, |first, (always, rest)| {
        let (mut states, (mut observations, controls)) = always;
        let ((wheels, estimates), (Items(choices), (Items(orders), mut demands))) = rest;
        rubber_band::stretch(tracker, races, factors, first, &mut states);
        if let Some(demands) = &mut demands {
            Demanding { routing: &routing, motion, seconds }.set(
                first,
                demands,
                orders,
                choices,
                states.route,
            );
        }
        engine.backend().run(Controller {
            classes,
            class_of: &class_of[first..],
            fixes: PaddedFixes::of(tracker.fixes()),
            motion,
            seconds: seconds as f32,
            first,
            states: states.reborrow(),
            observations: observations.reborrow(),
            controls,
            demands,
            wheels,
            estimates,
        });
        routing.follow(first, &observations, orders, choices, states.route);
    });

    if road.has_traffic() {
        let demands = has_demands.then_some(&*demands);
        let field = traffic::Field { classes, class_of, tracker, road, races, observations, demands };
        traffic::choose_speeds_and_laterals(&field, seconds, states);
        traffic::give_way_at_crossings(&field, states);
        traffic::wait_before_run_ups(&field, states);
    }
    races.all_mut().iter_mut().for_each(|race| race.ticks += 1);
}

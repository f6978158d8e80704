//! The order of the bots' work in a tick.

use trackspace_spatial::Tracker;
use trackspace_spatial::internal::{Dispatch, Items, PaddedFixes};

use super::controller::{Controller, MotionSource};
use super::data::BotData;
use super::routing::Routing;
use super::{rubber_band, traffic};
use crate::course::CourseTables;
use crate::road_users::RoadUsers;
use crate::vehicle::{Controls, PARALLEL_FROM};

/// What the bots see. The order must be that of the tracker's present fixes.
pub struct Scene<'a, M> {
    pub course: &'a CourseTables,
    pub tracker: &'a Tracker,
    pub road: &'a RoadUsers,
    pub motion: &'a M,
    /// For how long the controls will hold.
    pub seconds: f64,
}

/// Sets every control, and then lets some bots look at the traffic for the ticks to come.
pub fn drive(scene: &Scene<'_, impl MotionSource>, bots: &mut BotData, controls: &mut Controls) {
    let (&Scene { course, tracker, road, motion, seconds }, engine) = (scene, scene.tracker.engine());
    let BotData { races, states, observations, choices, factors, .. } = bots;
    // Keys are not unique among merged races, whose anchors were found as they were merged.
    if !races.is_by_group() {
        let race = races.of_mut(0);
        race.anchor = race.rubber_band.and_then(|band| tracker.row_of(band.key));
    }

    let columns = ((states.view(), observations.view()), (controls.view(), Items(choices)));
    engine.for_pieces(
        columns,
        PARALLEL_FROM,
        |first, ((mut states, mut observations), (controls, Items(choices)))| {
            rubber_band::stretch(tracker, races, factors, first, &mut states);
            engine.backend().run(Controller {
                course,
                fixes: PaddedFixes::of(tracker.fixes()),
                motion,
                seconds: seconds as f32,
                first,
                states: states.reborrow(),
                observations: observations.reborrow(),
                controls,
            });
            Routing { course, tracker, road, races }.follow(first, &observations, choices, states.route);
        },
    );

    if road.has_traffic() {
        let field = traffic::Field { course, tracker, road, races, observations };
        traffic::choose_speeds_and_laterals(&field, seconds, states);
        traffic::give_way_at_crossings(&field, states);
    }
    races.all_mut().iter_mut().for_each(|race| race.ticks += 1);
}

//! What a bot is trying to do, for those who watch it.

use trackspace_core::internal::{AxesConversion, TrackModel};
use trackspace_spatial::Tracker;

use super::controller::{AIM_LENGTHS, AIM_SECONDS};
use super::data::BotData;
use super::state::STUCK_SECONDS;
use crate::course::{CourseTables, PathKind};
use crate::vehicle::to_f64;

/// What a bot is trying to do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Intent {
    /// The point ahead on its path that it steers for, in the track's frame.
    pub target: [f64; 3],
    /// The speed that it wants, in m/s.
    pub speed: f64,
    /// Whether its path is the racing line, rather than one beside other cars.
    pub on_line: bool,
    /// Where that other path is, in metres to the right of the middle of the road; 0 on the line.
    pub lane: f64,
    /// Whether a car or an obstacle holds it to that speed, rather than the road or its orders.
    pub held_up: bool,
    /// The route that it takes on this leg of the track: 0 for the main road, else a branch.
    pub route: usize,
    /// The route that it has chosen for the next leg.
    pub next_route: usize,
    /// Whether it has made no headway for 4 s though the road is clear, or has been off the road for 8.
    pub stuck: bool,
}

impl Intent {
    /// `None` if there is no such row.
    pub(crate) fn of(course: &CourseTables, tracker: &Tracker, bots: &BotData, row: usize) -> Option<Self> {
        let (BotData { states, observations, .. }, fix) = (bots, tracker.fixes().get(row)?);
        let (route, on_line) =
            (usize::from(*states.route.values().get(row)?), states.off_line.values()[row] <= 0.0);
        let ahead = (observations.speed.values()[row] * AIM_SECONDS * course.units.time as f32)
            .max(AIM_LENGTHS * course.vehicle.length as f32);
        let s = course.track.model().advance(fix.route, fix.s, ahead.into()).1;
        let path = course.paths.at(if on_line { PathKind::Line } else { PathKind::Middle }, route, s);
        let room = path.on_middle().room;
        let left = if on_line { 0.0 } else { states.wanted_lateral.values()[row].min(room).max(-room) };
        Some(Self {
            target: course
                .track
                .axes()
                .to_world(course.paths.origin + to_f64(path.position + path.left() * left)),
            speed: observations.free_speed.values()[row].min(states.cap.values()[row]).max(0.0).into(),
            on_line,
            lane: f64::from(0.0 - left),
            held_up: states.cap.values()[row] < observations.free_speed.values()[row],
            route,
            next_route: bots.choices.get(row).map_or(0, |choice| choice.next.into()),
            stuck: states.stalled.values()[row] > STUCK_SECONDS,
        })
    }
}

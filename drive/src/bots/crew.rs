//! All the bots of a tracker, and the order of their work in a tick.

use trackspace_core::internal::{AxesConversion, TrackModel, V3};
use trackspace_spatial::Tracker;
use trackspace_spatial::internal::{Dispatch, FarCars, Fixture, PaddedFixes, RoadOrder, RoadRank};
use ultraviolet::DVec3;

use super::crossing::give_way;
use super::mind::{Deeds, Mind};
use super::navigator::{Itinerary, Navigator};
use super::pilot::{AIM_LENGTHS, AIM_SECONDS, Pilot, States};
use super::queue::{Hazard, Lookout, Queue};
use super::traffic::{STOP_LENGTHS, WAY_WIDTHS};
use super::{BotOptions, Driver, Intent, Obstacle};
use crate::Course;

/// Rows from which threads pay.
pub const PARALLEL_FROM: usize = 8192;
/// Seconds between a bot's looks at the traffic.
const REACTION: f64 = 1.0 / 15.0;
/// See [`Mind::stalled`].
pub const STUCK_SECONDS: f32 = 4.0;

#[derive(Clone, Debug)]
pub struct Crew {
    pub course: Course,
    pub options: BotOptions,
    pub mind: Mind,
    pub deeds: Deeds,
    /// Empty on a track without branches.
    pub itineraries: Vec<Itinerary>,
    pub ticks: u64,
    /// Whether each row is part of the traffic.
    pub present: Vec<bool>,
    pub order: RoadOrder,
    /// Each ghost is a group of its own, and each group has its own copy of the obstacles.
    groups: Vec<u32>,
    distinct_groups: Vec<u32>,
    pub fixtures: Vec<Fixture>,
    hazards: Vec<Hazard>,
    queue: Box<Queue>,
    /// Each row's [`Driver::factors`], if there is a rubber band.
    factors: Vec<[f32; 2]>,
}

pub fn wide(vector: V3<f32>) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

impl Crew {
    /// The options must have been checked.
    pub fn new(course: &Course, options: BotOptions) -> Self {
        let hazard = |&Obstacle { route, s, offset, size }: &Obstacle| {
            let aside = course.0.lane_of(route, s, offset) as f32;
            Hazard { aside, half_length: size.length() as f32 / 2.0, half_width: size.width() as f32 / 2.0 }
        };
        Self {
            course: course.clone(),
            hazards: options.obstacles.iter().map(hazard).collect(),
            options,
            mind: Mind::default(),
            deeds: Deeds::default(),
            itineraries: Vec::new(),
            ticks: 0,
            present: Vec::new(),
            order: RoadOrder::new(FarCars::Apart),
            groups: Vec::new(),
            distinct_groups: Vec::new(),
            fixtures: Vec::new(),
            queue: Box::default(),
            factors: Vec::new(),
        }
    }

    /// Fits the columns and the obstacles to the tracker's rows and groups. New rows need a [`Self::reset`].
    pub fn fit(&mut self, tracker: &Tracker) {
        let (rows, model) = (tracker.rows(), tracker.track().model());
        self.mind.resize(rows);
        self.deeds.resize(rows);
        self.present.resize(rows, false);
        self.itineraries.resize(if model.routes.len() > 1 { rows } else { 0 }, Itinerary::default());
        self.factors.resize(if self.options.rubber_band.is_some() { rows } else { 0 }, [1.0; 2]);
        self.groups = if self.options.ghost { (0..rows as u32).collect() } else { tracker.groups().to_vec() };
        let mut distinct = self.groups.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let copies = |group: u32| {
            let fixture = move |obstacle: &Obstacle| Fixture {
                group,
                rank: RoadRank::at(model, obstacle.route, model.wrap(obstacle.s)),
            };
            self.options.obstacles.iter().map(fixture)
        };
        self.fixtures = distinct.iter().copied().flat_map(copies).collect();
        self.distinct_groups = distinct;
        self.order.resize(rows);
        self.order.set_fixtures(self.fixtures.iter().copied());
    }

    /// Takes a car out of its group's traffic, away from the obstacles too, or puts it back.
    pub fn set_alone(&mut self, tracker: &Tracker, row: usize, is_alone: bool) {
        if !self.options.ghost {
            self.groups[row] = if is_alone { u32::MAX - row as u32 } else { tracker.groups()[row] };
        }
    }

    /// If obstacles just ahead are in a bot's way, the lane with the most room between them, if it has enough.
    pub fn opening(&self, row: usize, route: usize, s: f64) -> Option<f64> {
        let (plan, half_width) = (&*self.course.0, self.course.0.handling.half_width);
        let reach = f64::from(2.0 * plan.handling.half_length * (STOP_LENGTHS[1] + 1.0));
        let near = self.options.obstacles.iter().zip(&self.hazards).filter(|(obstacle, hazard)| {
            let (ahead, half) =
                (plan.track.model().shorter_way(obstacle.s - s), f64::from(hazard.half_length));
            obstacle.route == route && (-half..half + reach).contains(&ahead)
        });
        let spare = |lane: f32| {
            let beside = |(_, hazard): (_, &Hazard)| (hazard.aside - lane).abs() - hazard.half_width;
            near.clone().map(beside).fold(f32::MAX, f32::min) - half_width * (1.0 + 2.0 * WAY_WIDTHS)
        };
        if spare(self.deeds.aside.values()[row]) > 0.0 {
            return None;
        }
        let lanes = (-32..=32).map(|step: i8| self.deeds.room.values()[row] * f32::from(step) / 32.0);
        lanes.max_by(|&a, &b| spare(a).total_cmp(&spare(b))).filter(|&lane| spare(lane) > 0.0).map(f64::from)
    }

    /// Makes a bot forget all that it had in mind.
    pub fn reset(&mut self, row: usize, key: u64) {
        let (mut mind, factors) = (self.mind.view(), Driver::new(self.options.seed, key).factors());
        mind.blank(row);
        [mind.pace[row], mind.nerve[row]] = factors;
        self.deeds.view().blank(row);
        self.itineraries.get_mut(row).into_iter().for_each(|slot| *slot = Itinerary::default());
        self.factors.get_mut(row).into_iter().for_each(|slot| *slot = factors);
    }

    /// Whether anything can be in a bot's way.
    pub fn has_traffic(&self) -> bool {
        !self.options.ghost || !self.fixtures.is_empty()
    }

    /// Sets every control, and then lets some bots look at the traffic for the ticks to come.
    pub fn drive(&mut self, tracker: &Tracker, states: &impl States, seconds: f64) {
        let (engine, backend) = (tracker.engine(), tracker.engine().backend());
        self.stretch_rubber_band(tracker);
        let has_traffic = self.has_traffic();
        let Self { course, options, mind, deeds, order, present, groups, .. } = self;
        let plan = &*course.0;
        if has_traffic {
            (0..present.len()).for_each(|row| order.set_group(row, present[row].then_some(groups[row])));
            order.update(engine, tracker);
        }
        engine.for_pieces((mind.view(), deeds.view()), PARALLEL_FROM, |first, (mind, deeds)| {
            let fixes = PaddedFixes::of(tracker.fixes());
            backend.run(Pilot { plan, fixes, states, first, mind, deeds, seconds: seconds as f32 });
        });

        let (navigator, routes) = (Navigator { plan, options, tracker, order }, mind.route.padded_mut());
        for (row, itinerary) in self.itineraries.iter_mut().enumerate() {
            let stray = deeds.aside.values()[row].abs() - deeds.room.values()[row];
            navigator.follow(row, itinerary, &mut routes[row], stray);
        }
        if has_traffic {
            let turns = (REACTION / seconds).round().clamp(1.0, 16.0) as u64;
            Lookout {
                backend,
                model: plan.track.model(),
                handling: &plan.handling,
                order,
                hazards: &self.hazards,
                cars: tracker.rows(),
                deeds: deeds.view(),
                mind: mind.view(),
                queue: &mut self.queue,
                turn: (self.ticks % turns) as usize,
                turns: turns as usize,
                seconds: (turns as f64 * seconds) as f32,
            }
            .run();
        }
        if !options.ghost && !plan.crossings.is_empty() {
            for &group in &self.distinct_groups {
                give_way(plan, order, group, deeds.speed.values(), &mut mind.view());
            }
        }
        self.ticks += 1;
    }

    fn stretch_rubber_band(&mut self, tracker: &Tracker) {
        let Some(band) = self.options.rubber_band else { return };
        let (anchor, progress, mind) =
            (tracker.row_of(band.key), tracker.fixes().progress(), self.mind.view());
        for (row, factors) in self.factors.iter().enumerate() {
            let rival = anchor.filter(|&anchor| tracker.groups()[anchor] == tracker.groups()[row]);
            let lead = rival
                .map_or(0.0, |anchor| ((progress[row] - progress[anchor]) / band.distance).clamp(-1.0, 1.0));
            [mind.pace[row], mind.nerve[row]] =
                factors.map(|factor| (factor * (1.0 - band.strength * lead) as f32).min(1.0));
        }
    }

    pub fn intent(&self, tracker: &Tracker, row: usize) -> Option<Intent> {
        let (plan, fix) = (&*self.course.0, tracker.fixes().get(row)?);
        let (route, in_lane) =
            (usize::from(*self.mind.route.values().get(row)?), self.mind.in_lane.values()[row] > 0.0);
        let ahead =
            (self.deeds.speed.values()[row] * AIM_SECONDS).max(2.0 * AIM_LENGTHS * plan.handling.half_length);
        let s = plan.track.model().advance(fix.route, fix.s, ahead.into()).1;
        let marker = plan.guide.marker(route, s, in_lane);
        let lane = if in_lane {
            self.mind.lane.values()[row].min(marker.of_lanes).max(-marker.of_lanes)
        } else {
            0.0
        };
        let target = plan.guide.origin + wide(marker.position + marker.up.cross(marker.forward) * lane);
        Some(Intent {
            target: plan.track.axes().to_world(target),
            speed: self.deeds.wish.values()[row].min(self.mind.cap.values()[row]).max(0.0).into(),
            on_line: !in_lane,
            route,
            next_route: self.itineraries.get(row).map_or(0, |itinerary| itinerary.next.into()),
            stuck: self.mind.stalled.values()[row] > STUCK_SECONDS,
        })
    }
}

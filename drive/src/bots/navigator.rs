//! Which route each bot takes. A bot chooses one leg ahead, so it never arrives at a fork without a plan.

use trackspace_core::internal::{Random, RouteCells, TrackModel, mix};
use trackspace_race::Checkpoint;
use trackspace_spatial::Tracker;
use trackspace_spatial::internal::{RoadOrder, RoadRank};

use super::{BotOptions, Driver};
use crate::course::{Leg, Plan, bypassed};

/// Seconds that a bot expects to lose for each car on a route, and by which the worst bot misjudges one.
const DELAY_PER_CAR: f64 = 0.1;
const MISJUDGEMENT: f64 = 1.5;
/// Seconds that missing a checkpoint is worth.
const MISSED_CHECKPOINT: f64 = 1e6;
/// Metres outside its lanes at which a bot has missed its route.
const MISSED: f32 = 4.0;

/// A bot's leg as a range of its progress, and its choice for the one after.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Itinerary {
    range: [f64; 2],
    pub next: u16,
}

pub struct Navigator<'a> {
    pub plan: &'a Plan,
    pub options: &'a BotOptions,
    pub tracker: &'a Tracker,
    pub order: &'a RoadOrder,
}

impl Navigator<'_> {
    /// Moves a bot on to its next leg when it gets there, and accepts a route that it has been forced onto.
    /// `stray` is how far it is outside its lanes.
    #[inline]
    pub fn follow(&self, row: usize, itinerary: &mut Itinerary, route: &mut u16, stray: f32) {
        let (fixes, [from, to]) = (self.tracker.fixes(), itinerary.range);
        let (progress, on) = (fixes.progress()[row], fixes.route()[row]);
        if !(from..to).contains(&progress) {
            let (leg, range) = self.leg_at(progress);
            *route = if (range[0] - to).abs() < 1e-3 && leg.routes.contains(&itinerary.next.into()) {
                itinerary.next
            } else {
                self.choose(row, leg, range[0])
            };
            let (next, next_range) = self.leg_at(range[1] + 1e-3);
            *itinerary = Itinerary {
                range,
                next: if next_range == range { 0 } else { self.choose(row, next, next_range[0]) },
            };
        }
        if on != *route && stray > MISSED && fixes.left()[row].min(fixes.right()[row]) > 0.0 {
            *route = on;
        }
    }

    /// The leg at a progress, and its range as progress. Those at the ends of an open track go on for ever.
    fn leg_at(&self, progress: f64) -> (&Leg, [f64; 2]) {
        let (legs, model) = (&self.plan.legs, self.plan.track.model());
        let laps = if model.closed {
            ((progress - legs[0].range[0]) / model.length).floor() * model.length
        } else {
            0.0
        };
        let index = legs.partition_point(|leg| leg.range[1] + laps <= progress).min(legs.len() - 1);
        let mut range = legs[index].range.map(|s| s + laps);
        if !model.closed {
            range = [
                if index == 0 { f64::MIN } else { range[0] },
                if index + 1 == legs.len() { f64::MAX } else { range[1] },
            ];
        }
        (&legs[index], range)
    }

    #[cold]
    fn choose(&self, row: usize, leg: &Leg, progress: f64) -> u16 {
        let (model, key, seed) = (self.plan.track.model(), self.tracker.keys()[row], self.options.seed);
        let (mut random, doubt) =
            (Random::new(seed ^ mix(progress.to_bits()), key), 1.0 - Driver::new(seed, key).skill);
        let cars = |route: usize, [from, to]: [f64; 2]| {
            let [from, to] = [from, to].map(|s| RoadRank::at(model, route, s));
            if self.options.ghost || from.0 > to.0 {
                0.0
            } else {
                self.order.between(self.tracker.groups()[row], from, to).len() as f64
            }
        };
        let expected = |&route: &usize| {
            let traffic = match route {
                0 => 0.0,
                _ => {
                    let ([from, to], lap) =
                        (bypassed(model, route), if model.closed { model.length } else { f64::MAX });
                    cars(route, model.routes[route].s_range())
                        - cars(0, [from, to])
                        - cars(0, [0.0, (to - lap).max(-1.0)])
                }
            };
            let misses = |&(s, wanted): &(f64, usize)| {
                let is_in_leg = model.wrap(s - leg.range[0]) < leg.range[1] - leg.range[0]
                    && (model.closed || s >= leg.range[0]);
                is_in_leg && self.plan.lines[route].at(s).route != wanted
            };
            let missed = self
                .options
                .checkpoints
                .iter()
                .copied()
                .filter_map(Checkpoint::on_route)
                .filter(misses)
                .count();
            let seconds =
                self.plan.seconds[route] + DELAY_PER_CAR * traffic + MISSED_CHECKPOINT * missed as f64;
            (seconds + doubt * random.between(0.0, MISJUDGEMENT), route)
        };
        leg.routes
            .iter()
            .map(expected)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |(_, route)| route as u16)
    }
}

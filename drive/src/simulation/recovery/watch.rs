//! Counts the cars that are beside the road, and lists those that need a respawn.

use std::ops::Range;

use trackspace_core::internal::{Kernel, Lanes, set_bits};
use trackspace_spatial::Tracker;
use trackspace_spatial::internal::{Dispatch, Division, Indices, PaddedFixes, PerThread};

use super::requests::{Request, Requests};
use super::respawn::opening_for;
use crate::bots::STUCK_SECONDS;
use crate::course::Classes;
use crate::simulation::cars::Cars;
use crate::simulation::status::Role;
use crate::vehicle::PARALLEL_FROM;

/// A car is lost this many metres under the road or beside it, or after this many seconds in the air.
const LOST_DEPTH: f32 = 5.0;
const LOST_BESIDE: f32 = 25.0;
const LOST_SECONDS: f32 = 12.0;
/// Seconds that a bot may stand on a run-up, and before an obstacle, where a jam often clears by itself.
const RUN_UP_WAIT: f32 = 5.0;
const OBSTACLE_WAIT: f32 = 20.0;
/// The m/s under which it stands, and the ticks between the looks for such bots.
const STANDING: f32 = 0.5;
const STANDING_TICKS: u64 = 30;
/// Cars that can be listed in one tick before the list must grow.
const ROOM: usize = 64;

/// Why a car is listed.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Trouble {
    Lost,
    Stuck,
    /// It stands in traffic where waiting does not help.
    Standing,
}

/// What one thread has found.
#[derive(Debug, Default)]
pub struct Findings {
    cars: Vec<(usize, Trouble)>,
    /// By race.
    off_track: Vec<u64>,
}

/// After the race has seen the tick's positions.
pub fn watch_cars(
    classes: &Classes,
    tracker: &Tracker,
    cars: &mut Cars,
    findings: &mut PerThread<Findings>,
    requests: &mut Requests,
) {
    let (engine, races) = (tracker.engine(), cars.counts.all().len());
    let looks_for_standing =
        cars.bots.races.all().iter().any(|race| race.ticks.is_multiple_of(STANDING_TICKS));
    engine.divide(
        Indices(0..cars.rows()),
        Division::rows(PARALLEL_FROM),
        findings,
        |_, Indices(rows), found| {
            found.off_track.resize(races, 0);
            found.cars.reserve(ROOM.min(rows.len()));
            engine.backend().run(Watch { classes, tracker, cars, rows, looks_for_standing, found });
        },
    );

    cars.counts.all_mut().iter_mut().for_each(|counts| counts.totals.car_ticks += counts.running as u64);
    let mut listed = std::mem::take(&mut findings.first().cars);
    for found in findings.each() {
        listed.append(&mut found.cars);
        for (counts, off_track) in cars.counts.all_mut().iter_mut().zip(found.off_track.drain(..)) {
            counts.totals.off_track_ticks += off_track;
        }
    }
    listed.sort_unstable_by_key(|&(row, trouble)| (trouble == Trouble::Standing, tracker.keys()[row], row));
    listed.drain(..).for_each(|(row, trouble)| {
        requests.push(Request { row: row as u32, is_lost: trouble == Trouble::Lost })
    });
    findings.first().cars = listed;
}

struct Watch<'a> {
    classes: &'a Classes,
    tracker: &'a Tracker,
    cars: &'a Cars,
    rows: Range<usize>,
    looks_for_standing: bool,
    found: &'a mut Findings,
}

impl Kernel for Watch<'_> {
    type Output = ();

    /// The lanes only pick the few cars that are worth a closer look.
    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (fixes, bots, end) =
            (PaddedFixes::of(self.tracker.fixes()), &self.cars.bots.states, self.rows.end);
        let (stalled, waited, air_time) =
            (bots.stalled.padded(), bots.waited.padded(), self.cars.vehicles.air_time.padded());
        for row in self.rows.clone().step_by(L::COUNT) {
            let mut picked = lanes.lt(1.0, lanes.abs(lanes.load(&fixes.v[row..])))
                | lanes.lt(STUCK_SECONDS, lanes.load(&stalled[row..]))
                | lanes.lt(lanes.load(&fixes.height[row..]), -LOST_DEPTH)
                | lanes.lt(LOST_SECONDS, lanes.load(&air_time[row..]));
            if self.looks_for_standing {
                picked = picked | lanes.lt(RUN_UP_WAIT, lanes.load(&waited[row..]));
            }
            for car in set_bits(lanes.bitmask(picked)).map(|lane| row + lane).filter(|&car| car < end) {
                self.look_at(car);
            }
        }
    }
}

impl Watch<'_> {
    fn look_at(&mut self, row: usize) {
        let (fixes, cars, role) = (self.tracker.fixes(), self.cars, self.cars.status(row).role);
        let race = cars.counts.index(self.tracker.groups()[row]);
        self.found.off_track[race] += u64::from(role == Role::Racing && fixes.v()[row].abs() > 1.0);
        let units = self.classes.of(cars.class(row)).units;
        let is_lost = fixes.height()[row] < -LOST_DEPTH * units.tolerance() as f32
            || fixes.left()[row].min(fixes.right()[row]) < -LOST_BESIDE * units.tolerance() as f32
            || cars.vehicles.air_time.values()[row] > LOST_SECONDS * units.patience() as f32;
        let trouble = match role {
            Role::Vacant => return,
            _ if is_lost => Trouble::Lost,
            _ if cars.bots.states.stalled.values()[row] > STUCK_SECONDS => Trouble::Stuck,
            Role::Racing if self.waits_in_vain(row) => Trouble::Standing,
            _ => return,
        };
        self.found.cars.push((row, trouble));
    }

    /// Waiting does not help a bot that stands on a run-up, or before an obstacle with no room to steer round it.
    fn waits_in_vain(&self, row: usize) -> bool {
        let (Self { classes, tracker, cars, .. }, waited) =
            (self, self.cars.bots.states.waited.values()[row]);
        let (course, demands) = (classes.of(cars.class(row)), cars.bots.demands.most_speed.values());
        cars.bots.races.of(tracker.groups()[row]).ticks.is_multiple_of(STANDING_TICKS)
            && waited > RUN_UP_WAIT
            && cars.bots.observations.speed.values()[row] < STANDING * course.units.speed as f32
            && demands.get(row).is_none_or(|&most_speed| most_speed > 0.0)
            && (course.paths.needs_speed(tracker.fixes().route()[row].into(), tracker.fixes().s()[row])
                || (waited > OBSTACLE_WAIT && opening_for(classes, tracker, cars, row).is_some()))
    }
}

//! Puts cars back on the road, and takes out of the traffic those whose race is over.

use serde::{Deserialize, Serialize};
use trackspace_core::internal::{Kernel, Lanes, TrackModel, set_bits};
use trackspace_race::{CarState, EventKind};
use trackspace_spatial::internal::{Dispatch, PaddedFixes};
use trackspace_spatial::{Hint, Status};

use super::Simulation;
use super::grid::{Slot, launch_speed};
use crate::bots::STUCK_SECONDS;

/// A car is lost this many metres under the road or beside it, or after this many seconds in the air.
const LOST_DEPTH: f32 = 5.0;
const LOST_ASIDE: f32 = 25.0;
const LOST_SECONDS: f32 = 12.0;
/// Lengths of a car by which it is put back.
const SETBACK: f64 = 4.0;
/// Seconds for which others pass through a respawned car.
const GHOST_SECONDS: f64 = 3.0;
/// In place of the time at which a car stops being a ghost: when it is through the loop, climb or jump that it failed.
const UNTIL_THROUGH: f64 = f64::MAX;
/// Seconds that a bot may stand on a run-up, and before an obstacle, where a knot often clears by itself.
const RUN_UP_WAIT: f32 = 5.0;
const OBSTACLE_WAIT: f32 = 20.0;
/// Ticks between the looks for such bots.
const STANDOFF_TICKS: u64 = 30;
/// A bot retires after this many respawns, none of which was over this many metres past the one before.
const MOST_TRIES: u32 = 8;
const HEADWAY: f64 = 50.0;

/// What the marshals know of a car. It is stored in snapshots.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub ghost_until: f64,
    /// The progress at its farthest respawn, and how often it has not got beyond that.
    farthest: f64,
    tries: u32,
}

impl Record {
    pub fn is_alone(&self) -> bool {
        self.ghost_until == UNTIL_THROUGH
    }
}

/// Lists the cars that are beside the road, and those that may need a respawn.
struct Patrol<'a>(&'a mut Simulation);

impl Kernel for Patrol<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Simulation { race, crew, cars, lost, totals, .. } = self.0;
        let (fixes, stalled, flown) =
            (PaddedFixes::of(race.tracker().fixes()), crew.mind.stalled.padded(), cars.flown.padded());
        for row in (0..crew.present.len()).step_by(L::COUNT) {
            let beside = lanes.lt(lanes.splat(1.0), lanes.abs(lanes.load(&fixes.v[row..])));
            let in_trouble = lanes.lt(lanes.splat(STUCK_SECONDS), lanes.load(&stalled[row..]))
                | lanes.lt(lanes.load(&fixes.height[row..]), lanes.splat(-LOST_DEPTH))
                | lanes.lt(lanes.splat(LOST_SECONDS), lanes.load(&flown[row..]));
            for car in set_bits(lanes.bitmask(beside | in_trouble))
                .map(|lane| row + lane)
                .filter(|&car| car < crew.present.len())
            {
                totals.off_track_ticks += u64::from(crew.present[car] && fixes.v[car].abs() > 1.0);
                let is_lost = fixes.height[car] < -LOST_DEPTH
                    || fixes.left[car].min(fixes.right[car]) < -LOST_ASIDE
                    || flown[car] > LOST_SECONDS;
                lost.extend((is_lost || stalled[car] > STUCK_SECONDS).then_some((car, is_lost)));
            }
        }
    }
}

impl Simulation {
    /// After the race has seen the tick's positions.
    pub(super) fn patrol(&mut self) {
        self.totals.car_ticks += self.running as u64;
        self.lost.clear();
        self.race.tracker().engine().backend().run(Patrol(self));
        if self.crew.ticks.is_multiple_of(STANDOFF_TICKS) {
            self.find_standoffs();
        }
        for index in 0..self.race.events().len() {
            let event = self.race.events()[index];
            if matches!(event.kind, EventKind::Finish | EventKind::Disqualified) {
                self.withdraw(event.row);
            }
        }
    }

    /// Waiting does not help a bot that stands on a run-up, or before an obstacle with no room to steer round it.
    fn find_standoffs(&mut self) {
        let Self { race, crew, lost, .. } = self;
        let (fixes, waited, listed) = (race.tracker().fixes(), crew.mind.waited.values(), lost.len());
        for row in (0..fixes.len()).filter(|&row| waited[row] > RUN_UP_WAIT) {
            let (route, s) = (fixes.route()[row].into(), fixes.s()[row]);
            if crew.present[row]
                && crew.deeds.speed.values()[row] < 0.5
                && (launch_speed(&crew.course.0, route, s) != Some(0.0)
                    || (waited[row] > OBSTACLE_WAIT && crew.opening(row, route, s).is_some()))
                && lost[..listed].binary_search_by_key(&row, |entry| entry.0).is_err()
            {
                lost.push((row, false));
            }
        }
    }

    /// A bot that needs a run-up takes it alone. In traffic it would be too slow again, and so would all behind it.
    pub(super) fn watch_run_ups(&mut self) {
        let Self { race, crew, marshal, alone, .. } = self;
        let fixes = race.tracker().fixes();
        alone.retain(|&row| {
            let record = &mut marshal[row];
            if record.is_alone()
                && fixes.progress()[row] > record.farthest
                && launch_speed(&crew.course.0, fixes.route()[row].into(), fixes.s()[row]) == Some(0.0)
            {
                record.ghost_until = race.time() + GHOST_SECONDS;
            }
            crew.set_alone(race.tracker(), row, record.is_alone());
            record.is_alone()
        });
    }

    /// A car whose race is over touches nothing. A finisher drives on, and any other stops.
    pub(super) fn withdraw(&mut self, row: usize) {
        self.running -= usize::from(std::mem::take(&mut self.crew.present[row]));
        let finished = self.race.timing(row).is_some_and(|timing| timing.state == CarState::Finished);
        let mind = self.crew.mind.view();
        (mind.in_lane[row], mind.cap[row]) = (0.0, if finished { f32::MAX } else { -1.0 });
    }

    /// Respawns the cars that the last patrol found or the caller asked for. The caller's own cars must be lost.
    pub(super) fn recover_cars(&mut self) {
        self.respawned.clear();
        for index in 0..self.lost.len() {
            let (row, is_lost) = self.lost[index];
            let (fixes, is_bot) = (self.race.tracker().fixes(), self.control_index(row).is_err());
            if !(is_lost || is_bot) || fixes.status()[row] == Status::Invalid {
                continue;
            }
            let (plan, progress) = (&*self.crew.course.0, fixes.progress()[row]);
            let (route, s) = plan.track.model().advance(
                fixes.route()[row].into(),
                fixes.s()[row],
                -SETBACK * plan.vehicle.length,
            );
            let (own_route, own_s, was_running) =
                (fixes.route()[row].into(), fixes.s()[row], self.crew.present[row]);
            let is_alone = is_bot
                && was_running
                && [(route, s), (own_route, own_s)]
                    .iter()
                    .any(|&(route, s)| launch_speed(plan, route, s) != Some(0.0));
            let slot = match self.crew.opening(row, own_route, own_s).filter(|_| !is_lost && !is_alone) {
                Some(lane) => Slot { route: own_route, s: own_s, lane, speed: 0.0 },
                None => self.surveyor.respawn(plan, route, s),
            };
            let record = &mut self.marshal[row];

            self.alone.extend((is_alone && !record.is_alone()).then_some(row));
            let is_new = record.tries == 0 || progress > record.farthest + HEADWAY;
            *record = Record {
                ghost_until: if is_alone { UNTIL_THROUGH } else { self.race.time() + GHOST_SECONDS },
                farthest: if is_new { progress } else { record.farthest },
                tries: if is_new { 1 } else { record.tries.saturating_add(1) },
            };
            let gives_up = was_running && is_bot && record.tries > MOST_TRIES;
            self.put(row, slot);
            // Both fail only for a row without a car.
            let _ = self.race.reset(row, Hint::none());
            if gives_up {
                let _ = self.race.retire(row);
            }
            if gives_up || !was_running {
                self.withdraw(row);
            }
            self.totals.respawns += u64::from(was_running);
            self.respawned.push(row);
        }
        self.lost.clear();
    }

    /// Sets a car down, with a fresh bot that keeps to its lane. The race is not told.
    pub(super) fn put(&mut self, row: usize, slot: Slot) {
        let plan = &*self.crew.course.0;
        self.cars.set(row, plan.track.axes(), slot.pose(plan));
        (self.cars.yaw.padded_mut()[row], self.cars.flown.padded_mut()[row]) = (0.0, 0.0);
        self.crew.reset(row, row as u64);
        let (has_traffic, mind) = (self.crew.has_traffic(), self.crew.mind.view());
        (mind.route[row], mind.in_lane[row], mind.lane[row]) =
            (slot.route as u16, u8::from(has_traffic).into(), slot.lane as f32);
    }
}

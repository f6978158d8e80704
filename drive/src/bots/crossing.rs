//! Giving way where the road crosses itself on the level.
//!
//! Each car near a crossing has a span of time in which it may be in it. If the spans of two cars on different
//! arms overlap, the one that can still stop brakes for the entry. If both can, that on the second arm does.

use trackspace_core::Track;
use trackspace_core::internal::{RouteCells, Scalar, TrackModel};
use trackspace_spatial::internal::{RoadOrder, RoadRank, metres_of_rank};
use trackspace_spatial::{Stretch, overlaps};

use super::mind::MindMut;
use crate::Vehicle;
use crate::course::Plan;
use crate::vehicle::GRAVITY;

/// Cars on each arm that are looked at, nearest first.
const MOST_CARS: usize = 32;
/// Roads that overlap for more metres than this run along each other.
const LONGEST: f64 = 120.0;
/// The shares of its grip with which a car gives way, and beyond which it cannot.
const BRAKING: [f64; 2] = [0.5, 0.8];
/// Seconds between one car's leaving and the next one's entry.
const SPARE: f64 = 0.3;

/// Seconds for which a bot gives way to a car that stands.
const PATIENCE: f32 = 10.0;
/// Arms that are fewer lengths of a car apart along the road are one sharp corner, with one queue.
const CORNER_LENGTHS: f64 = 8.0;

pub type Crossing = [Stretch; 2];

/// The crossings at which these vehicles could touch.
pub fn crossings(track: &Track, vehicle: &Vehicle) -> Vec<Crossing> {
    let is_short = |arm: &Stretch| track.model().wrap(arm.to_s - arm.from_s) < LONGEST;
    let is_corner = |[a, b]: &Crossing| {
        a.route == b.route
            && track.model().shorter_way(a.from_s - b.from_s).abs() < CORNER_LENGTHS * vehicle.length
    };
    let level = overlaps(track).into_iter().filter(|overlap| overlap.clearance < 1.2 * vehicle.width);
    level
        .map(|overlap| [overlap.upper, overlap.lower])
        .filter(|arms| arms.iter().all(is_short) && !is_corner(arms))
        .collect()
}

#[derive(Clone, Copy, Default)]
struct Approach {
    row: usize,
    /// The soonest that it can enter, and the latest that it is likely to leave.
    times: [f64; 2],
    can_stop: bool,
    /// The speed from which it stops at the entry in comfort.
    giving_way: f32,
}

/// The time for some metres from a speed, at an acceleration.
fn seconds(metres: f64, speed: f64, acceleration: f64) -> f64 {
    ((speed * speed + 2.0 * acceleration * metres.max(0.0)).sqrt() - speed) / acceleration
}

/// Lowers the caps of one group's cars. On a short loop a car may be near both arms. Rows past the speeds are obstacles.
pub fn give_way(plan: &Plan, order: &RoadOrder, group: u32, speeds: &[f32], mind: &mut MindMut<'_>) {
    for arms in &plan.crossings {
        let mut cars = [[Approach::default(); MOST_CARS]; 2];
        let [first, second] =
            [0, 1].map(|arm| approaches(plan, order, group, &arms[arm], speeds, &mut cars[arm]));
        for a in &cars[0][..first] {
            for b in cars[1][..second].iter().filter(|b| {
                a.row != b.row && a.times[0] < b.times[1] + SPARE && b.times[0] < a.times[1] + SPARE
            }) {
                let [later, other] =
                    if b.can_stop || (!a.can_stop && a.times[0] <= b.times[0]) { [b, a] } else { [a, b] };
                // A car that waits at the entry holds nobody up, and one that stands in the way not for long.
                let stands = speeds[other.row] < 0.5
                    && ((other.can_stop && later.can_stop) || mind.waited[later.row] > PATIENCE);
                if later.times[0] > 0.0 && !stands {
                    mind.cap[later.row] = mind.cap[later.row].min(later.giving_way);
                }
            }
        }
    }
}

fn approaches(
    plan: &Plan,
    order: &RoadOrder,
    group: u32,
    arm: &Stretch,
    speeds: &[f32],
    cars: &mut [Approach],
) -> usize {
    let (model, handling, vehicle) = (plan.track.model(), &plan.handling, &plan.vehicle);
    let grip = (f64::from(handling.along.at(Scalar, handling.top_speed)) * GRAVITY).min(vehicle.brake);
    let power = f64::from(handling.engine.at(Scalar, 0.0)) + vehicle.boost + 0.1;
    let route = &model.routes[arm.route];
    // The stretch is only known to half the road's width.
    let margin =
        vehicle.length + model.table.gate(model.spot(arm.route, arm.from_s).cell).across().mag() / 2.0;
    let entry = model.unwrap_on(route, arm.from_s) - margin;
    let exit = entry + model.wrap(arm.to_s - arm.from_s) + 2.0 * margin;
    let horizon = (vehicle.top_speed * vehicle.top_speed / (BRAKING[0] * grip)).min(model.length / 2.0);
    let laps: &[f64] =
        if model.closed && arm.route == 0 { &[-model.length, 0.0, model.length] } else { &[0.0] };
    let near = laps.iter().flat_map(|&lap| {
        let ends = [entry - horizon + lap, exit + lap].map(|s| RoadRank::unwrapped(arm.route, s));
        order.entries()[order.between(group, ends[0], ends[1])]
            .iter()
            .rev()
            .map(move |car| (car.row as usize, metres_of_rank(car.rank) - lap))
    });
    let approach = |(row, s): (usize, f64)| {
        let (speed, [to_entry, to_exit]) =
            (f64::from(speeds[row]).max(0.0), [entry, exit].map(|end| (end - s) * route.metres_per_s()));
        Approach {
            row,
            times: [seconds(to_entry, speed, power), seconds(to_exit, 0.85 * speed, 1.5)],
            can_stop: speed * speed < 2.0 * BRAKING[1] * grip * to_entry,
            giving_way: (2.0 * BRAKING[0] * grip * (to_entry - vehicle.length)).max(0.0).sqrt() as f32,
        }
    };
    near.filter(|&(row, _)| row < speeds.len()).map(approach).zip(cars).map(|(car, slot)| *slot = car).count()
}

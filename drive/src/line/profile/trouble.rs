//! Where to brake, and where a line is difficult.

use std::ops::Range;

use super::forces::CRAWL;
use super::path::Path;
use super::speeds::{Cause, Profile};
use crate::line::point::LinePoint;
use crate::vehicle::{GRAVITY, Vehicle};

/// The share of its speed that a car must lose for a zone to be listed, and to be hard braking.
const BRAKING: f64 = 0.02;
const HARD_BRAKING: f64 = 0.5;
/// The share of its weight under which a car is about to lift off.
const LIGHT: f64 = 0.05;

/// A stretch over which the vehicle brakes as hard as it can.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BrakingZone {
    /// The braking point.
    pub from_s: f64,
    /// Where it lets go: less than `from_s` if the zone spans the start line.
    pub to_s: f64,
    /// In m/s.
    pub from_speed: f64,
    /// In m/s.
    pub to_speed: f64,
}

/// Why a stretch is difficult.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trouble {
    /// The vehicle must lose over half of its speed.
    HardBraking,
    /// A crest limits the speed: any faster, and it would leave the ground.
    LiftOff,
    /// It is too slow to stay on a loop or a wall, or no speed would hold it there.
    TooSlowForLoop,
    /// It is too slow to clear a gap.
    TooSlowForJump,
    /// The margins leave it less room than one margin is wide, or the line is off the road.
    TooNarrow,
    /// The bend is tighter than its turning radius.
    TooTight,
    /// It stalls on a climb.
    TooSteep,
}

impl Trouble {
    /// The name in the command's output, such as `lift_off`.
    pub fn name(self) -> &'static str {
        match self {
            Self::HardBraking => "hard_braking",
            Self::LiftOff => "lift_off",
            Self::TooSlowForLoop => "too_slow_for_loop",
            Self::TooSlowForJump => "too_slow_for_jump",
            Self::TooNarrow => "too_narrow",
            Self::TooTight => "too_tight",
            Self::TooSteep => "too_steep",
        }
    }
}

/// A difficult stretch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TroubleSpot {
    /// Why.
    pub trouble: Trouble,
    /// Where it begins.
    pub from_s: f64,
    /// Where it ends: less than `from_s` if it spans the start line.
    pub to_s: f64,
    /// The lowest speed of the profile there, in m/s.
    pub speed: f64,
    /// For a loop or a jump, the speed that it needs, if any will do.
    pub needed_speed: Option<f64>,
}

/// The runs of nodes for which something holds. One that spans the start line has indices past the last node.
pub(super) fn runs(path: &Path, holds: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let count = path.nodes.len();
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in (0..count).filter(|&index| holds(index)) {
        match runs.last_mut().filter(|run| run.end == index) {
            Some(run) => run.end += 1,
            None => runs.push(index..index + 1),
        }
    }
    if path.closed && runs.len() > 1 && runs[0].start == 0 && runs[runs.len() - 1].end == count {
        let (first, last) = (runs.remove(0), runs.len() - 1);
        runs[last].end += first.end;
    }
    runs
}

impl Profile {
    pub fn braking_zones(&self, path: &Path, points: &[LinePoint]) -> Vec<BrakingZone> {
        let zone = |run: Range<usize>| {
            let (from, to) = (points[run.start], points[run.end % points.len()]);
            BrakingZone { from_s: from.s, to_s: to.s, from_speed: from.speed, to_speed: to.speed }
        };
        let zones = runs(path, |index| self.causes[index] == Cause::Brakes).into_iter().map(zone);
        zones.filter(|zone| zone.to_speed < (1.0 - BRAKING) * zone.from_speed).collect()
    }

    /// In order of `s`.
    pub fn trouble_spots(
        &self,
        path: &Path,
        vehicle: &Vehicle,
        points: &[LinePoint],
        is_narrow: impl Fn(usize) -> bool,
    ) -> Vec<TroubleSpot> {
        let (nodes, squared, count) = (&path.nodes, &self.squared, points.len());
        let least = |index: usize| nodes[index % count].limits(vehicle).least;
        let spot = |trouble: Trouble, run: &Range<usize>, needed: f64| TroubleSpot {
            trouble,
            from_s: points[run.start].s,
            to_s: points[(run.end - 1) % count].s,
            speed: run.clone().map(|index| points[index % count].speed).fold(f64::INFINITY, f64::min),
            needed_speed: (needed > 0.0 && needed.is_finite()).then(|| needed.sqrt()),
        };
        let is_light = |index: usize| {
            nodes[index].dip < 0.0 && nodes[index].load(vehicle, squared[index]) < LIGHT * GRAVITY
        };
        let checks: [(Trouble, &dyn Fn(usize) -> bool); 5] = [
            (Trouble::LiftOff, &|index| is_light(index) && least(index) == 0.0 && !nodes[index].gap),
            (Trouble::TooSlowForLoop, &|index| squared[index] < least(index)),
            (Trouble::TooNarrow, &is_narrow),
            (Trouble::TooTight, &|index| vehicle.steering_limit(1.0 / nodes[index].bend.abs()).is_none()),
            (Trouble::TooSteep, &|index| {
                squared[index] == CRAWL && self.causes[index] == Cause::Power && least(index) == 0.0
            }),
        ];
        let mut spots = Vec::new();
        for (trouble, holds) in checks {
            let needed = |run: &Range<usize>| {
                run.clone().map(least).filter(|_| trouble == Trouble::TooSlowForLoop).fold(0.0, f64::max)
            };
            spots.extend(runs(path, holds).iter().map(|run| spot(trouble, run, needed(run))));
        }
        for run in runs(path, |index| nodes[index].gap) {
            let needed = jump_needs(path, &run);
            spots.extend((squared[run.start] < needed).then(|| TroubleSpot {
                to_s: points[run.end % count].s,
                speed: points[run.start].speed,
                ..spot(Trouble::TooSlowForJump, &run, needed)
            }));
        }
        let hard = self
            .braking_zones(path, points)
            .into_iter()
            .filter(|zone| zone.to_speed < (1.0 - HARD_BRAKING) * zone.from_speed);
        spots.extend(hard.map(|BrakingZone { from_s, to_s, to_speed, .. }| TroubleSpot {
            trouble: Trouble::HardBraking,
            from_s,
            to_s,
            speed: to_speed,
            needed_speed: None,
        }));
        spots.sort_by(|a, b| a.from_s.total_cmp(&b.from_s));
        spots
    }
}

/// The squared speed with which a throw along the ramp lands on the far side of a gap; infinite if the ramp
/// does not point above that.
pub(super) fn jump_needs(path: &Path, gap: &Range<usize>) -> f64 {
    let node = |index: usize| &path.nodes[index % path.nodes.len()];
    let (mut rise, mut run) = (0.0, 0.0);
    for node in gap.clone().map(node) {
        (rise, run) = (
            rise + node.chord * node.climb,
            run + node.chord * (1.0 - node.climb * node.climb).max(0.0).sqrt(),
        );
    }
    let sine = node(gap.start + path.nodes.len() - 1).climb;
    let cosine = (1.0 - sine * sine).max(0.0).sqrt();
    let clearance = 2.0 * cosine * (run * sine - rise * cosine);
    if clearance > 1e-9 { GRAVITY * run * run / clearance } else { f64::INFINITY }
}

//! What is kept of a car's positions, so that it can be timed again once they turn out to be in error.

use trackspace_core::internal::plan;
use trackspace_spatial::{Fix, Transition};
use ultraviolet::DVec3;

/// Positions that are out by more than the road's width time a lap no better than this many seconds.
const THINNED_STEP: f64 = 0.5;
/// The share of its distance that a car must be beside the road for that to be put down to its receiver.
const LEAST_BESIDE_ROAD: f64 = 0.2;
/// Road widths that noise may take a car back.
const MOST_BACKWARD: f64 = 3.0;

/// A position in the internal axes.
#[derive(Clone, Copy)]
pub struct Timed {
    pub time: f64,
    pub point: DVec3,
    pub reset: bool,
}

#[derive(Default)]
pub struct Trail {
    pub points: Vec<Timed>,
    /// The first of the points that count, if the tracker is believed.
    pub start: usize,
    /// On an open track, where the car went on to further runs. These are never corrected.
    pub after_finish: Vec<Timed>,
    /// Metres between the points, and those of them beside the road.
    driven: f64,
    beside_road: f64,
    /// Road widths that the tracker went back.
    backward: f64,
    has_strayed: bool,
    has_reset: bool,
    has_been_on_road: bool,
}

fn is_between_edges(fix: &Fix) -> bool {
    fix.left.min(fix.right) >= 0.0
}

impl Trail {
    /// Whether this fix brings the car onto the road for the first time, and not by driving on along the stretch
    /// that was nearest to it in the paddock.
    pub fn joins_elsewhere(&self, fix: &Fix) -> bool {
        let was_misled = fix.transition == Transition::Strayed || self.was_misled();
        was_misled && !self.has_been_on_road && is_between_edges(fix)
    }

    fn was_misled(&self) -> bool {
        self.has_strayed || self.backward > MOST_BACKWARD
    }

    /// Unless `keeps_all`, only about two positions a second are kept.
    pub fn add(&mut self, timed: Timed, fix: &Fix, keeps_all: bool) {
        self.has_strayed |= fix.transition == Transition::Strayed;
        self.has_been_on_road |= is_between_edges(fix);
        self.has_reset |= timed.reset;
        self.backward -= fix.step.min(0.0) / (fix.left + fix.right).max(1e-3);
        if let Some(last) = self.points.last() {
            if !keeps_all && timed.time - last.time < THINNED_STEP {
                return;
            }
            let step = plan(timed.point - last.point).mag();
            self.driven += step;
            self.beside_road += if is_between_edges(fix) { 0.0 } else { step };
        }
        self.points.push(timed);
    }

    /// Whether the tracker may have put the car on the wrong stretch. Only a simulated car is ever reset.
    pub fn may_be_mismatched(&self) -> bool {
        self.was_misled() && !self.has_reset && self.beside_road > LEAST_BESIDE_ROAD * self.driven
    }
}

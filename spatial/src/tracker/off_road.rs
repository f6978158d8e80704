//! Keeps cars that are or were off the road on the wide path.
//!
//! The scalar path would ask whether such a car is on another road. It is not if it lies within its cell's clearance, or
//! if no box of the index holds it. The car's status and its stored position are then all that the lanes have not written.

use trackspace_core::internal::{Clearances, Frontier, MAX_LANES, Query, V3, prefetch, set_bits};
use ultraviolet::DVec3;

use super::history::LastFix;
use super::scalar::ScalarPath;
use super::step_limits::StepLimits;
use crate::Status;
use crate::resolve::{Probe, Resolver, Stop};

/// The results of the tests in `accept.rs`, with a bit for each lane.
pub struct Passed {
    /// Solved, and on the same lap.
    pub solved: u32,
    pub walked: u32,
    pub driven: u32,
    pub on: u32,
    pub were_on: u32,
    /// The clearance that each position needs; see [`Clearances::steps_over`].
    pub clearances: [i32; MAX_LANES],
    /// The x, y and z of each position.
    pub positions: [[f64; MAX_LANES]; 3],
}

impl Passed {
    #[inline(always)]
    fn position(&self, lane: usize) -> DVec3 {
        let [x, y, z] = &self.positions;
        DVec3::new(x[lane % MAX_LANES], y[lane % MAX_LANES], z[lane % MAX_LANES])
    }
}

/// A bit for each row that is on the road.
#[inline(always)]
pub fn on_road_bits(statuses: &[Status]) -> u32 {
    statuses
        .iter()
        .enumerate()
        .fold(0, |bits, (lane, &status)| bits | u32::from(status == Status::On) << lane)
}

pub struct OffRoad<'a> {
    clearances: &'a Clearances,
    /// Made when first needed.
    frontier: Option<Frontier>,
    /// This piece of the tick has had such a car, so more are likely.
    pub is_in_use: bool,
}

impl<'a> OffRoad<'a> {
    #[inline(always)]
    pub fn new(clearances: &'a Clearances) -> Self {
        Self { clearances, frontier: None, is_in_use: false }
    }

    /// Asks for what [`Self::accept`] will read of a group of rows.
    #[inline(always)]
    pub fn prefetch(&self, ScalarPath { fixes, history, .. }: &ScalarPath<'_, '_>, row: usize) {
        let (Some(statuses), Some(guesses)) =
            (fixes.status.get(row..row + MAX_LANES), history.guess.get(row..row + MAX_LANES))
        else {
            return;
        };
        for lane in set_bits(!on_road_bits(statuses) & ((1 << MAX_LANES) - 1)) {
            self.clearances.prefetch(guesses[lane % MAX_LANES] as usize);
            prefetch(history.last, row + lane);
        }
    }

    /// The lanes that pass, of the vector that begins at a row. Writes their status and stored position.
    #[inline(always)]
    pub fn accept(
        &mut self,
        scalar: &mut ScalarPath<'_, '_>,
        flat: bool,
        row: usize,
        passed: &Passed,
        limits: &StepLimits,
    ) -> u32 {
        let stay_on = passed.on & passed.were_on;
        let accepted = passed.solved & passed.walked & passed.driven & stay_on;
        if passed.solved & !stay_on == 0 {
            return accepted;
        }
        self.is_in_use = true;
        let (model, index) = (scalar.resolver.model, scalar.resolver.index);
        let (guesses, mut unsure) = (&scalar.history.guess[row..], 0);
        for lane in set_bits(passed.solved & !passed.on) {
            let (cell, needed) = (guesses[lane] as usize, passed.clearances[lane % MAX_LANES]);
            let is_clear = self.clearances.is_clear((&model.table, index), cell, flat, needed);
            unsure |= u32::from(!is_clear) << lane;
        }
        let maybe_elsewhere =
            if unsure == 0 { 0 } else { unsure & !self.search(&scalar.resolver, flat, passed, unsure) };
        accepted | move_on(scalar, flat, row, passed.solved & !stay_on & !maybe_elsewhere, passed, limits)
    }

    /// Those of some lanes that no box of the index holds.
    #[inline(never)]
    fn search(&mut self, resolver: &Resolver<'_>, flat: bool, passed: &Passed, lanes: u32) -> u32 {
        let mut queries = [Query::default(); MAX_LANES];
        for (query, lane) in queries.iter_mut().zip(set_bits(lanes)) {
            let DVec3 { x, y, z } = passed.position(lane);
            *query = resolver.query(V3::new(x as f32, y as f32, z as f32), flat);
        }
        let clear = resolver
            .clear_of_roads(&queries[..lanes.count_ones() as usize], self.frontier.get_or_insert_default());
        set_bits(lanes).enumerate().fold(0, |bits, (query, lane)| bits | (clear >> query & 1) << lane)
    }
}

/// Moves on those of some lanes that have neither teleported nor walked elsewhere, and gives them.
#[inline(always)]
fn move_on(
    scalar: &mut ScalarPath<'_, '_>,
    flat: bool,
    first: usize,
    lanes: u32,
    passed: &Passed,
    limits: &StepLimits,
) -> u32 {
    let mut moved = 0;
    for lane in set_bits(lanes) {
        let (row, has) = (first + lane, |bits: u32| bits >> lane & 1 == 1);
        let position = passed.position(lane);
        let is_driven = match &scalar.history.last[row] {
            LastFix::Stored(last) => (position - DVec3::from(last.position)).mag_sq() <= limits.squared,
            _ => has(passed.driven),
        };
        if is_driven && (has(passed.walked) || walks_to_guess(scalar, row, position, flat)) {
            scalar.fixes.status[row] = if has(passed.on) { Status::On } else { Status::Off };
            scalar.history.last[row] = LastFix::of(has(passed.on), position);
            moved |= 1 << lane;
        }
    }
    moved
}

/// Off the road the order of the planes is not known, so a step over several gates must be walked.
#[inline(never)]
fn walks_to_guess(
    ScalarPath { resolver, fixes, history, .. }: &ScalarPath<'_, '_>,
    row: usize,
    position: DVec3,
    flat: bool,
) -> bool {
    let (from, cell, route) = (history.cell[row] as usize, history.guess[row] as usize, fixes.route[row]);
    Probe::new(position, flat)
        .is_some_and(|probe| resolver.walk_to_stop(from, route, &probe) == Stop::Inside { cell, route })
}

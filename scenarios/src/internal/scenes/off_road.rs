//! Cars that drive across country, far from any road.

use std::collections::HashSet;
use std::f64::consts::TAU;

use trackspace::{Fix, Fixes, Status, Track};
use trackspace_core::internal::{AxesConversion, Random, RouteCells, TrackModel, nearest_fraction};
use ultraviolet::DVec3;

use super::resolving::Field;
use crate::internal::constants::{FEW_TICKS, SEED, TICK};
use crate::internal::stopwatch::Checked;
use crate::internal::workload::leads_to;

/// Metres: no car comes nearer to a road's centreline than about the first, or starts farther than the second.
const DISTANCES: [f64; 2] = [50.0, 500.0];
/// Metres that a car may be above or below the road that it set out from.
const RELIEF: f64 = 30.0;
const TRIES: usize = 1000;
/// Cars whose distance from the road is checked against every gate.
const SAMPLED: usize = 16;
const UNSOLVED_ONE_IN: usize = 20;

/// Each car goes straight and level at 30 to 90 m/s.
pub struct Wanderers {
    pub track: Track,
    pub ticks: Vec<Vec<[f64; 3]>>,
    /// The gates may slant or fan. Far from such a road, the planes of the nearest gates can miss a position, and
    /// a few positions have no solution at all.
    pub irregular: bool,
}

impl Wanderers {
    /// `None` if the roads leave no open country.
    pub fn new(track: Track, cars: usize) -> Option<Self> {
        let (axes, near_road) = (track.axes(), squares_near(&track));
        let level = |angle: f64| DVec3::new(libm::cos(angle), libm::sin(angle), 0.0);
        let course = |car: usize| {
            let mut random = Random::new(SEED, car as u64);
            (0..TRIES).find_map(|_| {
                let start = axes.to_internal(track.place(random.between(0.0, track.length()), 0.0, 0.0))
                    + level(random.between(0.0, TAU)) * random.between(DISTANCES[0], DISTANCES[1])
                    + DVec3::unit_z() * random.between(-RELIEF, RELIEF);
                let step = level(random.between(0.0, TAU)) * (random.between(30.0, 90.0) * TICK);
                let ends = [start, start + step * FEW_TICKS as f64];
                ends.iter().all(|&end| !near_road.contains(&square(end))).then_some((start, step))
            })
        };
        let courses = (0..cars).map(course).collect::<Option<Vec<_>>>()?;
        let positions =
            |tick| courses.iter().map(|&(start, step)| axes.to_world(start + step * tick as f64)).collect();
        Some(Self { ticks: (0..FEW_TICKS).map(positions).collect(), track, irregular: false })
    }

    /// The road can be no farther away than its nearest gate.
    fn check_nearest(&self, position: [f64; 3], fix: &Fix) -> Checked {
        let (table, point) = (&self.track.model().table, self.track.axes().to_internal(position));
        let to_gate = |row: usize| {
            let gate = table.gate(row);
            (gate.left + gate.across() * nearest_fraction(gate.left, gate.right, point) - point).mag_sq()
        };
        let nearest = (0..table.gates()).map(to_gate).fold(f64::INFINITY, f64::min).sqrt();
        // Coordinates lie in the plane of a gate, which need not pass through the very nearest point.
        if distance_from_road(fix) <= nearest + (fix.left + fix.right) {
            Ok(())
        } else {
            Err(format!("a gate is {nearest} m from {position:?}, which got {fix:?}").into())
        }
    }
}

impl Field for Wanderers {
    fn track(&self) -> &Track {
        &self.track
    }

    fn ticks(&self) -> &[Vec<[f64; 3]>] {
        &self.ticks
    }

    /// Every car is off, with coordinates that lead back to it; without a history, on the nearest stretch.
    fn check(&self, tick: usize, fixes: &Fixes, followed: bool) -> Checked {
        let mut excuses = if self.irregular { fixes.len().div_ceil(UNSOLVED_ONE_IN) } else { 0 };
        for (car, (fix, &position)) in fixes.iter().zip(&self.ticks[tick]).enumerate() {
            let is_solved = leads_to(&self.track, &fix, position);
            if fix.status != Status::Off || !is_solved && excuses == 0 {
                return Err(format!("car {car} is at {position:?} on tick {tick}, but got {fix:?}").into());
            }
            excuses -= usize::from(!is_solved);
            if !followed && !self.irregular && car < SAMPLED && tick + 1 == self.ticks.len() {
                self.check_nearest(position, &fix)?;
            }
        }
        Ok(())
    }
}

/// Metres from the nearest point of the fix's own cross-section, or of an open track's end.
pub fn distance_from_road(fix: &Fix) -> f64 {
    let past_end = (-fix.s).max(-fix.remaining).max(0.0);
    DVec3::new(past_end, fix.left.min(fix.right).min(0.0), fix.height).mag()
}

fn square(point: DVec3) -> [i64; 2] {
    [point.x, point.y].map(|metres| (metres / DISTANCES[0]).floor() as i64)
}

/// The squares of the map that a road runs through, and their neighbours. Rows are at most 64 m apart.
fn squares_near(track: &Track) -> HashSet<[i64; 2]> {
    let model = track.model();
    let cells = model.routes.iter().flat_map(|route| route.cells());
    let points = cells.flat_map(|cell| [0.0, 0.25, 0.5, 0.75, 1.0].map(|t| model.table.section(cell, t)));
    let mut crossed: Vec<[i64; 2]> =
        points.flat_map(|section| [section.left, section.middle(), section.right].map(square)).collect();
    crossed.dedup();
    crossed
        .into_iter()
        .flat_map(|[x, y]| (0..9).map(move |near| [x + near % 3 - 1, y + near / 3 - 1]))
        .collect()
}

//! Follows a car whose receiver is out by more than the road is wide, so that the nearest stretch is often the
//! wrong one.
//!
//! Such an error changes slowly, so the log still has the shape of the road. Of all the ways to drive forward along
//! the road, the Viterbi algorithm finds the one whose offset from the log changes least. A car that really leaves
//! the road has no such way, and is left as it is.

use std::collections::HashMap;

use trackspace_core::Track;
use trackspace_core::internal::{AxesConversion, lerp, plan};
use ultraviolet::DVec3;

use super::trail::Timed;

/// The largest error that is looked for: these metres, or this many road widths if that is more.
const MOST_ERROR: [f64; 2] = [75.0, 6.0];
/// Stations along the road, and the least distance between the positions that are matched, per largest error.
const STATIONS: f64 = 25.0;
const POSITIONS: f64 = 4.0;
const MOST_CANDIDATES: usize = 256;
/// The cost of a metre driven with the largest error. A metre with an error that changes by a metre costs 1.
const ERROR_COST: f64 = 0.2;
/// The most that a believable match costs per metre.
const MOST_COST: f64 = 0.12;
/// Seconds between two positions after which the car may be anywhere ahead.
const DROPOUT: f64 = 8.0;

/// The main road as evenly spaced stations, seen from above.
pub struct Stations {
    points: Vec<DVec3>,
    spacing: f64,
    closed: bool,
    reach: f64,
    /// The stations in each square of a grid whose side is the reach.
    squares: HashMap<[i64; 2], Vec<u32>>,
}

/// A position that is matched, with the stations that it may be at.
struct Step {
    timed: Timed,
    /// Each with its best predecessor's place in the step before.
    candidates: Vec<(u32, u16)>,
}

impl Stations {
    pub fn new(track: &Track) -> Self {
        let reach = MOST_ERROR[0].min(track.length() / 12.0).max(MOST_ERROR[1] * track.ranges().width[0]);
        let count = (track.length() * STATIONS / reach).ceil().clamp(2.0, 4e6) as usize;
        let spacing = track.length() / count as f64;
        let centre =
            |index: usize| plan(track.axes().to_internal(track.place(index as f64 * spacing, 0.0, 0.0)));
        let points = (0..count + usize::from(!track.is_closed())).map(centre).collect();
        let mut stations =
            Self { points, spacing, closed: track.is_closed(), reach, squares: HashMap::new() };
        for index in 0..stations.points.len() {
            stations.squares.entry(stations.square(stations.points[index])).or_default().push(index as u32);
        }
        stations
    }

    fn square(&self, point: DVec3) -> [i64; 2] {
        [point.x, point.y].map(|metres| (metres / self.reach).floor().clamp(-1e15, 1e15) as i64)
    }

    fn error(&self, point: DVec3, station: u32) -> DVec3 {
        plan(point) - self.points[station as usize]
    }

    fn near(&self, point: DVec3) -> Vec<u32> {
        let [x, y] = self.square(point);
        let around =
            (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).filter_map(move |y| self.squares.get(&[x, y])));
        let distance = |station: &u32| self.error(point, *station).mag();
        let mut near: Vec<u32> =
            around.flatten().copied().filter(|station| distance(station) <= self.reach).collect();
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        near.truncate(MOST_CANDIDATES);
        near
    }

    /// The cost of a step on which the car goes from one station to another.
    fn cost(&self, [from, to]: [&Timed; 2], [start, end]: [u32; 2], metres: f64) -> f64 {
        let (count, mut stations) = (self.points.len() as f64, f64::from(end) - f64::from(start));
        if self.closed && stations.abs() > count / 2.0 {
            stations -= count.copysign(stations);
        }
        let driven = stations * self.spacing;
        let too_far = if to.time - from.time < DROPOUT { driven - 1.6 * metres - self.spacing } else { 0.0 };
        let change = (self.error(to.point, end) - self.error(from.point, start)).mag_sq() / metres;
        // One glitch must not outweigh the whole log.
        (change + 3.0 * too_far.max(-driven).max(0.0)).min(8.0 * self.reach)
    }

    /// The positions less their errors, and the largest error. `None` if no slow error explains the log.
    pub fn correct(&self, trail: &[Timed]) -> Option<(Vec<Timed>, f64)> {
        let errors = self.errors(trail)?;
        let corrected = |timed: &Timed| {
            let next = errors.partition_point(|&(time, _)| time <= timed.time).clamp(1, errors.len() - 1);
            let ((from, before), (to, after)) = (errors[next - 1], errors[next]);
            let t = (timed.time - from) / (to - from);
            Timed {
                point: timed.point - lerp(before, after, if t > 0.0 { t.min(1.0) } else { 0.0 }),
                ..*timed
            }
        };
        Some((
            trail.iter().map(corrected).collect(),
            errors.iter().map(|(_, error)| error.mag()).fold(0.0, f64::max),
        ))
    }

    /// The error at some times of the log.
    fn errors(&self, trail: &[Timed]) -> Option<Vec<(f64, DVec3)>> {
        let (mut steps, mut costs, mut driven) = (Vec::<Step>::new(), Vec::<f64>::new(), 0.0);
        for timed in trail {
            let metres = steps.last().map_or(self.reach, |last| plan(timed.point - last.timed.point).mag());
            let near = if metres >= self.reach / POSITIONS { self.near(timed.point) } else { Vec::new() };
            let best = |&station: &u32| {
                let ways = steps.last().into_iter().flat_map(|last| {
                    let total = move |(&(from, _), cost): (&(u32, u16), &f64)| {
                        cost + self.cost([&last.timed, timed], [from, station], metres)
                    };
                    last.candidates.iter().zip(&costs).map(total).zip(0..)
                });
                let (cost, from) = ways.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
                let share = self.error(timed.point, station).mag_sq() / (self.reach * self.reach);
                ((station, from), cost + ERROR_COST * share * metres.min(self.reach))
            };
            let (candidates, totals): (Vec<(u32, u16)>, Vec<f64>) = near.iter().map(best).unzip();
            if !candidates.is_empty() {
                steps.push(Step { timed: *timed, candidates });
                (costs, driven) = (totals, driven + metres.min(self.reach));
            }
        }
        let (mut place, cost) = costs.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1))?;
        let length = self.spacing * self.points.len() as f64;
        if driven < (10.0 * self.reach).max(length / 2.0) || *cost > MOST_COST * driven {
            return None;
        }
        let mut errors = Vec::with_capacity(steps.len());
        for step in steps.iter().rev() {
            let (station, from) = step.candidates[place];
            errors.push((step.timed.time, self.error(step.timed.point, station)));
            place = usize::from(from);
        }
        errors.reverse();
        Some(errors)
    }
}

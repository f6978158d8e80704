//! A recording with its points spaced fairly evenly, whatever the logger's rate and the car's speed.

use trackspace_core::internal::{distances, forward, lerp, plan, unit_or_zero};
use ultraviolet::DVec3;

/// A step of over this many usual ones is a dropout, or leads to another car's rows.
const GAP_STEPS: f64 = 5.0;
const MOST_PIECES: f64 = 32.0;

pub struct Path {
    pub points: Vec<DVec3>,
    pub times: Vec<f64>,
    /// Whether the way to the next point is not known.
    pub gaps: Vec<bool>,
    /// The distance to each point, as seen from above.
    pub along: Vec<f64>,
}

/// Where a path passes through a gate.
#[derive(Clone, Copy)]
pub struct Crossing {
    /// The point before it.
    pub index: usize,
    pub point: DVec3,
    pub along: f64,
    pub time: f64,
}

impl Path {
    /// Points that are closer than `spacing` are dropped, which also removes stops, and long steps become curves.
    pub fn new(points: &[DVec3], times: &[f64], spacing: f64) -> Self {
        let apart = |a: usize, b: usize| plan(points[a] - points[b]).mag();
        let mut kept = vec![0];
        for index in 1..points.len() {
            if apart(index, kept[kept.len() - 1])
                >= if index + 1 < points.len() { spacing } else { spacing / 8.0 }
            {
                kept.push(index);
            }
        }
        let mut steps: Vec<f64> = kept.windows(2).map(|pair| apart(pair[0], pair[1])).collect();
        let longest = GAP_STEPS * median(&mut steps).unwrap_or(0.0).max(2.0 * spacing);
        let chord = |step: usize| {
            let ends = kept.get(step..step.checked_add(2)?)?;
            (apart(ends[0], ends[1]) <= longest).then(|| points[ends[1]] - points[ends[0]])
        };
        let mut path = Self { points: Vec::new(), times: Vec::new(), gaps: Vec::new(), along: Vec::new() };
        for (step, &from) in kept.iter().enumerate() {
            let Some(own) = chord(step) else {
                path.push(points[from], times[from], true);
                continue;
            };
            let [start, end] = [step.wrapping_sub(1), step + 1]
                .map(|other| forward(chord(other).unwrap_or(own), own) * own.mag() - own);
            let pieces = (plan(own).mag() / spacing).floor().clamp(1.0, MOST_PIECES);
            for t in (0..pieces as usize).map(|piece| piece as f64 / pieces) {
                // A cubic Hermite curve, written as its departure from the chord.
                let bulge = (start * (1.0 - t) - end * t) * (t * (1.0 - t));
                path.push(points[from] + own * t + bulge, lerp(times[from], times[kept[step + 1]], t), false);
            }
        }
        path.along = distances(&path.points.iter().copied().map(plan).collect::<Vec<_>>(), false);
        path
    }

    fn push(&mut self, point: DVec3, time: f64, is_gap: bool) {
        self.points.push(point);
        self.times.push(time);
        self.gaps.push(is_gap);
    }

    /// The step on which a distance lies.
    pub fn index_at(&self, along: f64) -> usize {
        self.along.partition_point(|&start| start <= along).clamp(1, self.along.len() - 1) - 1
    }

    pub fn at(&self, along: f64) -> DVec3 {
        let index = self.index_at(along);
        let t = (along - self.along[index]) / (self.along[index + 1] - self.along[index]);
        lerp(self.points[index], self.points[index + 1], if t > 0.0 { t.min(1.0) } else { 0.0 })
    }

    /// Level, and taken over some metres each way, so that noise barely turns it.
    pub fn heading(&self, along: f64, metres: f64) -> DVec3 {
        unit_or_zero(plan(self.at(along + metres) - self.at(along - metres)))
    }

    /// Where a step passes a place in the direction of `heading`, within `reach` to either side.
    pub fn crossing(&self, index: usize, place: DVec3, heading: DVec3, reach: f64) -> Option<Crossing> {
        let (from, to) = (self.points[index], self.points[index + 1]);
        let (before, after) = ((from - place).dot(heading), (to - place).dot(heading));
        if before > 0.0 || after <= 0.0 || self.gaps[index] {
            return None;
        }
        let (t, length) = (before / (before - after), self.along[index + 1] - self.along[index]);
        let point = lerp(from, to, t);
        (plan(point - place).mag() <= reach && after - before > 0.5 * length).then(|| Crossing {
            index,
            point,
            along: self.along[index] + t * length,
            time: lerp(self.times[index], self.times[index + 1], t),
        })
    }
}

/// The upper of two middles. The values are left in another order.
pub fn median(values: &mut [f64]) -> Option<f64> {
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(values.len() / 2, f64::total_cmp).1)
}

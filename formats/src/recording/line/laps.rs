//! Finds the laps in an outing. Gates are tried at places all along it. A gate on the circuit is passed again and
//! again after the same distance, and one in the paddock or the pits is not.

use trackspace_core::internal::plan;

use super::path::{Crossing, Path};

/// The share by which laps of one circuit may differ in length.
const SAME_LENGTH: f64 = 0.05;
/// A shorter loop, in units of a gate's reach, is a spin or a turn in the paddock.
const SHORTEST_LAP: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Lap {
    pub start: Crossing,
    pub end: Crossing,
}

impl Lap {
    pub fn length(&self) -> f64 {
        self.end.along - self.start.along
    }
}

/// For each of some gates, the most laps of one length that begin and end there, from the shortest up.
pub fn laps_by_gate(path: &Path, gates: usize, reach: f64) -> impl Iterator<Item = Vec<Lap>> {
    let steps = path.points.len() - 1;
    (0..steps).step_by(steps.div_ceil(gates).max(1)).map(move |index| {
        let (place, heading) = (path.points[index], path.heading(path.along[index], reach / 3.0));
        let mut crossings: Vec<Crossing> =
            (0..steps).filter_map(|step| path.crossing(step, place, heading, reach)).collect();
        crossings.dedup_by(|next, kept| next.along - kept.along < SHORTEST_LAP * reach);
        let mut laps: Vec<Lap> =
            crossings.windows(2).map(|pair| Lap { start: pair[0], end: pair[1] }).collect();
        laps.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let alike = |first: usize| {
            let longest = (1.0 + SAME_LENGTH) * laps[first].length();
            &laps[first..laps.partition_point(|lap| lap.length() <= longest)]
        };
        (0..laps.len()).map(alike).max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or_default().to_vec()
    })
}

/// Length counts for less than number, or a gate that misses every other lap would do as well as one that
/// misses none.
pub fn merit(laps: &[Lap]) -> f64 {
    laps.first().map_or(0.0, |lap| laps.len() as f64 * lap.length().sqrt())
}

/// Up to 1, for laps that end where they begin. One that does not has a piece of the way to or from the pits.
pub fn neatness(laps: &[Lap], reach: f64) -> f64 {
    let miss = laps.iter().map(|lap| plan(lap.end.point - lap.start.point).mag()).fold(0.0, f64::max);
    1.0 - 0.1 * miss / reach
}

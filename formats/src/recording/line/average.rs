//! The mean of several laps, in which a visit to the pits or a trip off the road has no weight.

use trackspace_core::internal::{UP, lerp, plan};
use ultraviolet::DVec3;

use super::laps::Lap;
use super::path::{Path, median};
use super::seam::spread_miss;

/// More laps than these add time and no accuracy.
const MOST_LAPS: usize = 32;
/// Passes of the smoothing filter. A receiver's heights are far worse than its positions.
const PLAN_PASSES: usize = 2;
const HEIGHT_PASSES: usize = 24;

/// Stations each way over which a lap's weight fades, and the share of its own weight that it keeps regardless.
const FADE: usize = 8;
const LEAST_WEIGHT: f64 = 1e-3;

/// A place on the reference lap, with where each lap passes it and how much that counts.
struct Station {
    place: DVec3,
    passes: Vec<Option<DVec3>>,
    weights: Vec<f64>,
}

/// A ring of points about `spacing` apart. Laps count as far as they are within `reach` of the others.
pub fn average(path: &Path, laps: &[Lap], spacing: f64, reach: f64) -> Vec<DVec3> {
    let reference = most_regular(path, laps);
    let laps: Vec<&Lap> = laps.iter().step_by(laps.len().div_ceil(MOST_LAPS)).collect();
    let levels: Vec<f64> = laps.iter().map(|lap| mean_height(path, lap)).collect();
    let level = levels.iter().sum::<f64>() / levels.len() as f64;
    let count = (reference.length() / spacing).ceil().clamp(12.0, 4.0 * path.points.len() as f64);
    let station = |number: usize| {
        let share = number as f64 / count;
        let along = lerp(reference.start.along, reference.end.along, share);
        let (place, heading) = (path.at(along), path.heading(along, 2.0 * spacing));
        let pass = |(lap, own_level): (&&Lap, &f64)| {
            Some(passing_point(path, lap, share, [place, heading], reach)? + UP * (level - own_level))
        };
        let passes: Vec<Option<DVec3>> = laps.iter().zip(&levels).map(pass).collect();
        let aside = |pass: &Option<DVec3>| pass.map(|point| (point - place).dot(heading.cross(UP)));
        Station { place, weights: weights(&passes.iter().map(aside).collect::<Vec<_>>(), reach), passes }
    };
    let stations: Vec<Station> = (0..=count as usize).map(station).collect();
    let mut ring = mean_points(&stations, laps.len());
    let end = ring.len() - 1;
    let miss = ring[0] - ring[end];
    spread_miss(&mut ring, end, miss, 3.0 * spacing);
    ring.pop();
    // Smoothing what the first smoothing took away, and giving that back, keeps the bends from shrinking.
    let first = smoothed(ring.clone(), PLAN_PASSES);
    let lost = smoothed(ring.iter().zip(&first).map(|(&raw, &smooth)| raw - smooth).collect(), PLAN_PASSES);
    let heights = smoothed(ring, HEIGHT_PASSES);
    (0..end).map(|index| plan(first[index] + lost[index]) + UP * heights[index].z).collect()
}

/// The lap with the fewest dropouts, and of those the quickest, which has not been through the pits.
fn most_regular(path: &Path, laps: &[Lap]) -> Lap {
    let usual = laps[laps.len() / 2].length();
    let faults = |lap: &Lap| {
        let (gaps, seconds) = (&path.gaps[lap.start.index..=lap.end.index], lap.end.time - lap.start.time);
        let slowness = if seconds > 0.0 { seconds } else { f64::INFINITY };
        [gaps.iter().filter(|&&is_gap| is_gap).count() as f64, slowness, (lap.length() - usual).abs()]
    };
    let order = |a: &&Lap, b: &&Lap| faults(a).partial_cmp(&faults(b)).unwrap_or(std::cmp::Ordering::Equal);
    *laps.iter().min_by(order).unwrap_or(&laps[0])
}

fn mean_height(path: &Path, lap: &Lap) -> f64 {
    const SAMPLES: u32 = 256;
    let height = |k: u32| path.at(lerp(lap.start.along, lap.end.along, f64::from(k) / f64::from(SAMPLES))).z;
    (0..SAMPLES).map(height).sum::<f64>() / f64::from(SAMPLES)
}

/// Where a lap passes a place. Only the part near the same share of the lap is searched, which keeps crossings
/// and neighbouring straights apart.
fn passing_point(
    path: &Path,
    lap: &Lap,
    share: f64,
    [place, heading]: [DVec3; 2],
    reach: f64,
) -> Option<DVec3> {
    let expected = lerp(lap.start.along, lap.end.along, share);
    let margin = (0.05 * lap.length()).clamp(reach, 30.0 * reach);
    let steps = path.index_at(expected - margin)..=path.index_at(expected + margin);
    let points = steps.filter_map(|step| Some(path.crossing(step, place, heading, 3.0 * reach)?.point));
    points.min_by(|&a, &b| plan(a - place).mag_sq().total_cmp(&plan(b - place).mag_sq()))
}

/// Tukey's biweight of each offset from their median.
fn weights(offsets: &[Option<f64>], reach: f64) -> Vec<f64> {
    let mut known: Vec<f64> = offsets.iter().flatten().copied().collect();
    // The reference lap, at 0, breaks a tie.
    known.extend(known.len().is_multiple_of(2).then_some(0.0));
    let middle = median(&mut known).unwrap_or(0.0);
    let weight = |offset: f64| {
        let far = (offset - middle) / reach;
        (1.0 - far * far).max(0.0) * (1.0 - far * far)
    };
    offsets.iter().map(|offset| offset.map_or(0.0, weight)).collect()
}

/// A lap that leaves the others loses its weight well before it does, and slowly, or the mean would have a kink.
fn mean_points(stations: &[Station], laps: usize) -> Vec<DVec3> {
    let around = |index: usize| index.saturating_sub(FADE)..(index + FADE + 1).min(stations.len());
    let mut sums = vec![(DVec3::zero(), 0.0); stations.len()];
    for lap in 0..laps {
        let lowest =
            |index: usize| stations[around(index)].iter().map(|near| near.weights[lap]).fold(1.0, f64::min);
        let lowest: Vec<f64> = (0..stations.len()).map(lowest).collect();
        for (index, (station, (sum, total))) in stations.iter().zip(&mut sums).enumerate() {
            let faded = lowest[around(index)].iter().sum::<f64>() / around(index).len() as f64;
            let weight = faded * faded + LEAST_WEIGHT * station.weights[lap];
            *sum += station.passes[lap].map_or(DVec3::zero(), |point| point - station.place) * weight;
            *total += weight;
        }
    }
    let mean = |(station, (sum, total)): (&Station, (DVec3, f64))| station.place + sum / total.max(1e-12);
    stations.iter().zip(sums).map(mean).collect()
}

fn smoothed(mut ring: Vec<DVec3>, passes: usize) -> Vec<DVec3> {
    let count = ring.len();
    for _ in 0..passes {
        let blend = |index: usize| {
            ring[index] * 0.5 + (ring[(index + count - 1) % count] + ring[(index + 1) % count]) * 0.25
        };
        ring = (0..count).map(blend).collect();
    }
    ring
}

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

/// A ring of points about `spacing` apart. Laps count as far as they are within `reach` of the others.
pub fn average(path: &Path, laps: &[Lap], spacing: f64, reach: f64) -> Vec<DVec3> {
    let reference = most_regular(path, laps);
    let laps: Vec<&Lap> = laps.iter().step_by(laps.len().div_ceil(MOST_LAPS)).collect();
    let levels: Vec<f64> = laps.iter().map(|lap| mean_height(path, lap)).collect();
    let level = levels.iter().sum::<f64>() / levels.len() as f64;
    let count = (reference.length() / spacing).ceil().clamp(12.0, 4.0 * path.points.len() as f64);
    let mut ring: Vec<DVec3> = (0..=count as usize)
        .map(|station| {
            let share = station as f64 / count;
            let along = lerp(reference.start.along, reference.end.along, share);
            let (place, heading) = (path.at(along), path.heading(along, 2.0 * spacing));
            let right = heading.cross(UP);
            let passes = laps.iter().zip(&levels).filter_map(|(lap, own_level)| {
                let point = passing_point(path, lap, share, [place, heading], reach)?;
                Some([(point - place).dot(right), point.z - own_level])
            });
            let own_height = place.z - level;
            let [aside, height] =
                robust_mean(&passes.collect::<Vec<_>>(), reach).unwrap_or([0.0, own_height]);
            plan(place) + right * aside + UP * (level + height)
        })
        .collect();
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

/// The mean of offsets and heights, weighted by Tukey's biweight of the offset from their median.
fn robust_mean(passes: &[[f64; 2]], reach: f64) -> Option<[f64; 2]> {
    // The reference lap, at 0, breaks a tie.
    let tie = passes.len().is_multiple_of(2).then_some(0.0);
    let mut mean = [median(&mut passes.iter().map(|pass| pass[0]).chain(tie).collect::<Vec<_>>())?, 0.0];
    for _ in 0..4 {
        let (mut total, mut sums) = (0.0, [0.0; 2]);
        for &[aside, height] in passes {
            let far = (aside - mean[0]) / (0.8 * reach);
            let weight = (1.0 - far * far).max(0.0) * (1.0 - far * far);
            (total, sums) = (total + weight, [sums[0] + weight * aside, sums[1] + weight * height]);
        }
        mean = (total > 0.0).then(|| sums.map(|sum| sum / total))?;
    }
    Some(mean)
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

//! Takes the noise out of a recorded line. Curvature is a second difference of the points, so 2 cm of noise on
//! points 1 m apart would make a straight as slow as a bend with a radius of 20 m.

use trackspace_core::{CentrePoint, TrackBuilder};
use ultraviolet::DVec3;

use super::profile::{Path, Station};
use crate::surface::SUSPENSION_METRES;

/// In white noise, 77% of the changes in curvature undo the one before. In a drawn line, hardly any do.
const LEAST_ZIGZAG: f64 = 0.6;
const FEWEST_POINTS: usize = 50;
/// Noise in the curvature, as shares of the line's own: the least that is removed, and what is left of it.
const LEAST_NOISE: f64 = 0.1;
const NOISE_LEFT: f64 = 0.02;
/// In 1/m. It keeps a straight line from being smoothed without end.
const LEAST_CURVATURE: f64 = 1e-3;

/// The smoothed points and the radius of the smoothing, or `None` if the line is not noisy.
pub fn denoised(stations: &[Station], closed: bool) -> Option<(Vec<DVec3>, f64)> {
    let path = (stations.len() >= FEWEST_POINTS).then(|| Path::new(stations, closed, SUSPENSION_METRES))?;
    let changes: Vec<f64> = path.nodes.windows(2).map(|pair| pair[1].bend - pair[0].bend).collect();
    let zigzags = changes.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
    if (zigzags as f64) < LEAST_ZIGZAG * changes.len() as f64 {
        return None;
    }
    let median = |mut values: Vec<f64>| {
        let middle = values.len() / 2;
        *values.select_nth_unstable_by(middle, f64::total_cmp).1
    };
    let spacing = median(path.nodes.iter().map(|node| node.chord).collect());
    // A third difference has 20 times the variance, and its median size is 0.67 of its deviation.
    let noise = median(changes.iter().map(|change| change.abs()).collect()) * spacing * spacing / 3.0;
    let bends = path.smoothed(path.nodes.iter().map(|node| node.bend).collect(), |_| 3.0 * spacing);
    let curvature =
        (bends.iter().map(|bend| bend * bend).sum::<f64>() / bends.len() as f64).sqrt().max(LEAST_CURVATURE);
    if 6.0_f64.sqrt() * noise / (spacing * spacing) < LEAST_NOISE * curvature {
        return None;
    }
    // After a fit over a radius r, the curvature's noise is about 23 noise sqrt(spacing) / r^2.5.
    let radius = libm::pow(23.0 * noise * spacing.sqrt() / (NOISE_LEFT * curvature), 0.4).max(3.0 * spacing);
    let points = stations
        .iter()
        .map(|station| CentrePoint::new(station.position.into(), spacing).with_up(station.up.into()));
    let smooth = TrackBuilder::from_centreline(points).closed(closed).build().ok()?.smoothed(radius).ok()?;
    Some((smooth.gates(0).filter_map(|gate| gate.centre).map(DVec3::from).collect(), radius))
}

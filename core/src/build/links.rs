//! Keeps `s` rising along a link that leaves or joins another branch.
//!
//! A branch's `s` is spread evenly over its length, so a link may meet it at an `s` that is behind the link's
//! other end. The branch is then given a new `s` at that place, and is linear on both sides of it.

use super::road::Road;
use super::span::{self, leads_back};
use crate::Junction;
use crate::tables::{Parting, Scale};

/// Routes times the changes that are tried.
const MOST_WORK: usize = 1_000_000;

/// How a route's `s` runs.
#[derive(Clone, Copy)]
struct Timing {
    scale: Scale,
    /// For a branch: its fork and its join, each with its metres along the other route.
    ends: Option<[(Junction, f64); 2]>,
}

impl Timing {
    fn junctions(&self) -> Option<[Junction; 2]> {
        self.ends.map(|ends| ends.map(|(junction, _)| junction))
    }

    fn leads_back(&self, circuit: Option<f64>) -> bool {
        self.junctions().is_some_and(|ends| leads_back(ends, self.scale.length, circuit))
    }
}

/// A link that cannot be helped, such as a real loop back, is left as it is.
pub fn make_room(roads: &mut [Road], circuit: Option<f64>) {
    let along = |end: Junction| (end, roads[end.route].metres_at(end.s, circuit));
    let timing =
        |road: &Road| Timing { scale: road.scale(), ends: road.junctions().map(|ends| ends.map(along)) };
    let mut timings: Vec<Timing> = roads.iter().map(timing).collect();
    let backward = |timings: &[Timing]| timings.iter().filter(|timing| timing.leads_back(circuit)).count();
    let (mut tries, mut has_changed) = (0, false);
    for (link, end) in (1..roads.len()).flat_map(|link| [(link, 1), (link, 0)]) {
        if timings[link].leads_back(circuit) && tries * roads.len() < MOST_WORK {
            tries += 1;
            if let Some(better) =
                moved(&timings, link, end, circuit).filter(|new| backward(new) < backward(&timings))
            {
                (timings, has_changed) = (better, true);
            }
        }
    }
    for (road, timing) in roads.iter_mut().zip(&timings).filter(|_| has_changed) {
        if let Some(ends) = timing.junctions() {
            road.run_between(ends, timing.scale);
        }
    }
}

/// The timings with a new `s` where a link's fork (0) or join (1) meets a branch. `s` is then spread evenly
/// over the link together with the part of that branch before its fork, or after its join.
fn moved(timings: &[Timing], link: usize, end: usize, circuit: Option<f64>) -> Option<Vec<Timing>> {
    let (ends, length) = (timings[link].ends?, timings[link].scale.length);
    let ((Junction { route: host, s: old, .. }, metres), (other, _)) = (ends[end], ends[1 - end]);
    let scale = timings[host].ends.and(Some(timings[host].scale))?;
    let apart = circuit.map_or(other.s - old, |lap| (other.s - old + lap / 2.0).rem_euclid(lap) - lap / 2.0);
    let (other_s, [first, last]) = (scale.s_at(metres) + apart, scale.range);
    let s = match end {
        0 => first + (other_s - first) * metres / (metres + length),
        _ => other_s + (last - other_s) * length / (length + scale.length - metres),
    };
    let mut timings = timings.to_vec();
    timings[host].scale.parting = Some(Parting { metres, gained: s - first });
    timings[host].scale.is_sound().then_some(())?;
    for route in host + 1..timings.len() {
        let mut ends = timings[route].ends?;
        for (junction, metres) in ends.iter_mut().filter(|(junction, _)| junction.route >= host) {
            let s = timings[junction.route].scale.s_at(*metres);
            junction.s = circuit.map_or(s, |lap| s.rem_euclid(lap) % lap);
        }
        let Scale { length, parting, .. } = timings[route].scale;
        let scale = span::scale(ends.map(|(junction, _)| junction), length, parting, circuit);
        timings[route] = Timing { scale, ends: Some(ends) };
    }
    Some(timings)
}

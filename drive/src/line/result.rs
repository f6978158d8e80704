//! A finished line with its speeds.

use std::f64::consts::TAU;

use trackspace_core::Track;
use trackspace_core::internal::{AxesConversion, TrackModel, forward, lerp};

use super::corridor::Gate;
use super::point::LinePoint;
use super::profile::{BrakingZone, Path, Profile, Station, TroubleSpot, seconds};
use crate::vehicle::Vehicle;

/// A line round a circuit or along an open track, with the speeds at which a vehicle can drive it.
#[derive(Clone, Debug)]
pub struct RacingLine {
    track: Track,
    points: Vec<LinePoint>,
    length: f64,
    lap_time: f64,
    standing_time: f64,
    flying_time: f64,
    energy: f64,
    braking_zones: Vec<BrakingZone>,
    trouble_spots: Vec<TroubleSpot>,
    pub(super) smoothing: Option<f64>,
}

/// A station, with the gate that it is on and its metres from the left edge.
pub struct Placed {
    pub station: Station,
    pub gate: Gate,
    pub metres: f64,
}

impl RacingLine {
    pub(crate) fn new(track: &Track, placed: &[Placed], path: &Path, vehicle: &Vehicle, margin: f64) -> Self {
        let (profile, other) = (Profile::new(path, vehicle), Profile::with_start(path, vehicle, path.closed));
        let (mut time, mut length) = (0.0, 0.0);
        let point = |(index, Placed { station, gate, metres }): (usize, &Placed)| {
            let (node, squared) = (path.nodes[index], profile.squared[index]);
            let mut point = LinePoint {
                s: gate.s,
                position: track.axes().to_world(station.position),
                v: 2.0 * metres / gate.width - 1.0,
                offset: metres - gate.centre,
                curvature: node.bend,
                speed: squared.sqrt(),
                acceleration: 0.0,
                time,
                distance: length,
                route: gate.route,
                heading: heading_at(placed, index, path.closed),
            };
            if index < path.chords() {
                let next = profile.squared[path.next(index)];
                point.acceleration = (next - squared) / (2.0 * node.chord);
                (time, length) = (time + seconds(node.chord, squared, next), length + node.chord);
            }
            point
        };
        let points: Vec<LinePoint> = placed.iter().enumerate().map(point).collect();
        let is_narrow =
            |index: usize| placed[index].gate.width < 3.0 * margin || points[index].v.abs() > 1.0 + 1e-4;
        let inner = usize::from(!path.closed)..path.chords();
        Self {
            track: track.clone(),
            length,
            lap_time: profile.time,
            standing_time: if path.closed { other.time } else { profile.time },
            flying_time: if path.closed { profile.time } else { other.time },
            energy: inner
                .map(|index| path.nodes[index].bend * path.nodes[index].bend * path.reach(index))
                .sum(),
            braking_zones: profile.braking_zones(path, &points),
            trouble_spots: profile.trouble_spots(path, vehicle, &points, is_narrow),
            points,
            smoothing: None,
        }
    }

    /// If this is a given line that was noisy, the metres each way over which it was smoothed.
    pub fn smoothing(&self) -> Option<f64> {
        self.smoothing
    }

    /// The points in driving order from the start line. A circuit's first is not repeated.
    pub fn points(&self) -> &[LinePoint] {
        &self.points
    }

    /// Metres along the line.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The time that the points add up to: a flying lap of a circuit, or an open track from rest.
    pub fn lap_time(&self) -> f64 {
        self.lap_time
    }

    /// The time from rest on the start line.
    pub fn standing_time(&self) -> f64 {
        self.standing_time
    }

    /// The time when the start line is crossed at speed.
    pub fn flying_time(&self) -> f64 {
        self.flying_time
    }

    /// The bending energy in 1/m: the sum of each turning angle squared over the mean of its chords.
    pub fn bending_energy(&self) -> f64 {
        self.energy
    }

    /// Where the vehicle brakes.
    pub fn braking_zones(&self) -> &[BrakingZone] {
        &self.braking_zones
    }

    /// Where the line is difficult, in order of `s`.
    pub fn trouble_spots(&self) -> &[TroubleSpot] {
        &self.trouble_spots
    }

    /// The line at any `s`, between its points. Past the ends of an open track it is the nearer end.
    pub fn at(&self, s: f64) -> LinePoint {
        let (model, points) = (self.track.model(), &self.points);
        let s = model.wrap(s);
        let next = points.partition_point(|point| point.s <= s);
        let (from, to, span, past) = match (next.checked_sub(1), points.get(next)) {
            (Some(last), Some(&to)) => (points[last], to, to.s - points[last].s, s - points[last].s),
            _ if !model.closed => return LinePoint { s, ..points[next.saturating_sub(1)] },
            _ => {
                let from = points[points.len() - 1];
                let to = LinePoint { time: self.lap_time, distance: self.length, ..points[0] };
                (from, to, to.s + model.length - from.s, model.wrap(s - from.s))
            }
        };
        let t = past / span;
        let (speed, metres) =
            (lerp(from.speed * from.speed, to.speed * to.speed, t).sqrt(), t * (to.distance - from.distance));
        LinePoint {
            s,
            position: [0, 1, 2].map(|axis| lerp(from.position[axis], to.position[axis], t)),
            v: lerp(from.v, to.v, t),
            offset: lerp(from.offset, to.offset, t),
            curvature: lerp(from.curvature, to.curvature, t),
            speed,
            time: from.time + 2.0 * metres / (from.speed + speed).max(f64::MIN_POSITIVE),
            distance: from.distance + metres,
            heading: libm::remainder(from.heading + t * libm::remainder(to.heading - from.heading, TAU), TAU),
            ..from
        }
    }

    /// Where a car that drives the line is, some seconds after the first point. On a circuit that may be any number of
    /// laps later, and on an open track it stays at the nearer end.
    pub fn at_time(&self, seconds: f64) -> LinePoint {
        let (model, points) = (self.track.model(), &self.points);
        let seconds =
            if model.closed { seconds.rem_euclid(self.lap_time) } else { seconds.clamp(0.0, self.lap_time) };
        let index = points.partition_point(|point| point.time <= seconds).max(1) - 1;
        let (from, since) = (points[index], seconds - points[index].time);
        let (to_s, to_distance) = match points.get(index + 1) {
            Some(to) => (to.s, to.distance),
            None if model.closed => (points[0].s + model.length, self.length),
            None => return from,
        };
        let metres = (from.speed + 0.5 * from.acceleration * since) * since;
        self.at(lerp(from.s, to_s, metres / (to_distance - from.distance)))
    }

    /// The line [`Self::at`] some metres of `s` ahead of each of a batch, such as a tracker's `s` column.
    /// It replaces the vector's contents.
    pub fn targets(&self, s: &[f64], ahead: f64, targets: &mut Vec<LinePoint>) {
        targets.clear();
        targets.extend(s.iter().map(|s| self.at(s + ahead)));
    }
}

/// Midway between the directions of the chords before and after a point.
fn heading_at(placed: &[Placed], index: usize, closed: bool) -> f64 {
    let count = placed.len();
    let [before, after] = if closed {
        [(index + count - 1) % count, (index + 1) % count]
    } else {
        [index.max(1) - 1, (index + 1).min(count - 1)]
    };
    let [before, here, after] = [before, index, after].map(|index| placed[index].station.position);
    let direction = forward(here - before, after - here);
    libm::atan2(direction.y, direction.x)
}

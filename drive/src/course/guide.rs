//! All that a bot needs to know of the path under it, in one cache line.

use trackspace_core::internal::{AlignedLine, Model, Ring, V3};
use ultraviolet::DVec3;

use super::strips::{Strip, Strips};
use super::way::{Way, Waypoint};

/// One sample of the racing line, or of the middle of the lanes. Left is positive.
#[derive(Clone, Copy)]
pub struct Marker<F> {
    /// From the guide's origin.
    pub position: V3<F>,
    pub forward: V3<F>,
    pub up: V3<F>,
    pub bend: F,
    pub dip: F,
    pub squared_speed: F,
    pub acceleration: F,
    /// The metres from here to the other of the two paths.
    pub to_other: F,
    /// On the line, how those grow per metre ahead. In the lanes, the square of the road's roll per metre.
    pub twist: F,
    /// On the line, the lanes' squared speed. In the lanes, their room to either side.
    pub of_lanes: F,
}

impl<F: Ring> Marker<F> {
    #[inline(always)]
    pub fn from_words(words: [F; 16]) -> Self {
        let triple = |first: usize| V3::new(words[first], words[first + 1], words[first + 2]);
        Self {
            position: triple(0),
            forward: triple(3),
            up: triple(6),
            bend: words[9],
            dip: words[10],
            squared_speed: words[11],
            acceleration: words[12],
            to_other: words[13],
            twist: words[14],
            of_lanes: words[15],
        }
    }
}

/// The main road's strip covers the whole track, and a branch's the leg that it lies in.
#[derive(Debug)]
pub struct Guide {
    pub strips: Strips,
    /// The middle of the track, which keeps the markers' positions small.
    pub origin: DVec3,
    /// All samples of the line, then all those of the lanes.
    pub markers: Vec<AlignedLine>,
    /// For each sample, the speed that a car needs there: 0 where it can start from rest, infinite over a gap.
    pub needs: Vec<f32>,
}

impl Guide {
    pub fn new(model: &Model, strips: Strips) -> Self {
        let origin =
            model.table.left.iter().fold(DVec3::zero(), |sum, &left| sum + left) / model.table.gates() as f64;
        let samples = strips.samples();
        Self { strips, origin, markers: vec![AlignedLine::default(); 2 * samples], needs: vec![0.0; samples] }
    }

    /// The distance in `markers` from a sample of the line to that of the lanes.
    #[inline(always)]
    pub fn lanes_offset(&self) -> usize {
        self.needs.len()
    }

    /// One marker, on the line or in the lanes.
    pub fn marker(&self, route: usize, s: f64, in_lanes: bool) -> Marker<f32> {
        Marker::from_words(
            self.markers[self.strips.sample(route, s) + usize::from(in_lanes) * self.lanes_offset()].0,
        )
    }

    pub fn fill(&mut self, model: &Model, route: usize, ways: [&Way; 2]) {
        let strip: Strip = self.strips.strips[route];
        let points = |sample: usize| ways.map(|way| way.at(model, strip.s(sample as f64)));
        let mut next = points(0);
        for sample in 0..=strip.spans {
            let here = std::mem::replace(&mut next, points(sample + 1));
            // Past the end of an open track a bot goes straight on, and stops.
            let going = f64::from(u8::from(model.closed || strip.s(sample as f64 + 0.5) < model.length));
            for (kind, (point, after)) in here.iter().zip(&next).enumerate() {
                let metres = (after.position - point.position).mag().max(1e-6);
                let to_other = |point: &Waypoint, other: &Waypoint| {
                    (other.position - point.position).dot(point.up.cross(point.forward))
                };
                let [position, forward, up] = [point.position - self.origin, point.forward, point.up];
                let rest = [
                    going * (point.bend + after.bend) / 2.0,
                    going * (point.dip + after.dip) / 2.0,
                    going * point.squared,
                    going * (after.squared - point.squared) / (2.0 * metres),
                    to_other(point, &here[1 - kind]),
                    if kind == 0 {
                        (to_other(after, &next[1]) - to_other(point, &here[1])) / metres
                    } else {
                        point.roll * point.roll
                    },
                    if kind == 0 { here[1].squared } else { point.room },
                ];
                let words = [position, forward, up].into_iter().flat_map(<[f64; 3]>::from).chain(rest);
                let index = strip.first + sample + kind * self.lanes_offset();
                self.markers[index].0.iter_mut().zip(words).for_each(|(slot, word)| *slot = word as f32);
            }
            self.needs[strip.first + sample] = here[1].needs.max(next[1].needs).sqrt() as f32;
        }
    }
}

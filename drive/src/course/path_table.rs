//! All that a bot needs to know of the path under it, in one cache line per sample.

use trackspace_core::internal::{AlignedLine, Model, Ring, V3, stop_if_asked};
use ultraviolet::DVec3;

use super::driven_path::{DrivenPath, DrivenPoint};
use crate::surface::Strips;

/// Which of the two paths of a route.
#[derive(Clone, Copy, PartialEq)]
pub enum PathKind {
    Line,
    Middle,
}

/// One sample of either path. Left is positive.
#[derive(Clone, Copy)]
pub struct PathSample<F> {
    /// From the table's origin.
    pub position: V3<F>,
    pub forward: V3<F>,
    pub up: V3<F>,
    /// The curvature to the left, and upward.
    pub bend: F,
    pub dip: F,
    pub squared_speed: F,
    pub acceleration: F,
    /// The metres from here to the other of the two paths.
    pub to_other: F,
    /// A cache line has room for two more words, and each path needs others.
    rest: [F; 2],
}

/// The rest of a sample of the racing line.
pub struct OnLine<F> {
    /// How [`PathSample::to_other`] grows per metre ahead.
    pub slope_of_middle: F,
    pub squared_speed_of_middle: F,
}

/// The rest of a sample of the middle path.
pub struct OnMiddle<F> {
    /// Of the road, in radians per metre.
    pub squared_roll: F,
    /// Metres that a car may be to either side.
    pub room: F,
}

impl<F: Ring> PathSample<F> {
    #[inline(always)]
    #[rustfmt::skip]
    pub fn from_words(words: [F; 16]) -> Self {
        let [x, y, z, fx, fy, fz, ux, uy, uz, bend, dip, squared_speed, acceleration, to_other, rest @ ..] = words;
        let (position, forward, up) = (V3::new(x, y, z), V3::new(fx, fy, fz), V3::new(ux, uy, uz));
        Self { position, forward, up, bend, dip, squared_speed, acceleration, to_other, rest }
    }

    #[rustfmt::skip]
    fn to_words(self) -> [F; 16] {
        let Self { position, forward, up, bend, dip, squared_speed, acceleration, to_other, rest } = self;
        [
            position.x, position.y, position.z, forward.x, forward.y, forward.z, up.x, up.y, up.z,
            bend, dip, squared_speed, acceleration, to_other, rest[0], rest[1],
        ]
    }

    /// The unit vector to the left.
    #[inline(always)]
    pub fn left(&self) -> V3<F> {
        self.up.cross(self.forward)
    }

    /// Without meaning for a sample of the middle path.
    #[inline(always)]
    pub fn on_line(&self) -> OnLine<F> {
        OnLine { slope_of_middle: self.rest[0], squared_speed_of_middle: self.rest[1] }
    }

    /// Without meaning for a sample of the racing line.
    #[inline(always)]
    pub fn on_middle(&self) -> OnMiddle<F> {
        OnMiddle { squared_roll: self.rest[0], room: self.rest[1] }
    }
}

/// The main road's strip covers the whole track, and a branch's the leg that it lies in.
#[derive(Debug)]
pub struct PathTable {
    pub strips: Strips,
    /// The middle of the track, which keeps the samples' positions small.
    pub origin: DVec3,
    /// All samples of the line, then all those of the middle path.
    pub samples: Vec<AlignedLine>,
    /// For each sample, the speed that a car needs there: 0 where it can start from rest, infinite over a gap.
    needs: Vec<f32>,
    /// For each sample of the line, the squared speed that the grip alone allows, and the acceleration along that.
    pub ceilings: Vec<[f32; 2]>,
    /// The greatest [`OnMiddle::room`].
    pub most_room: f32,
}

impl PathTable {
    /// To be filled route by route.
    pub fn new(model: &Model, strips: Strips) -> Self {
        let origin =
            model.table.left.iter().fold(DVec3::zero(), |sum, &left| sum + left) / model.table.gates() as f64;
        let count = strips.samples();
        let samples = vec![AlignedLine::default(); 2 * count];
        Self {
            strips,
            origin,
            samples,
            needs: vec![0.0; count],
            ceilings: vec![[0.0; 2]; count],
            most_room: 0.0,
        }
    }

    /// Where the samples of a path begin.
    #[inline(always)]
    pub fn first_of(&self, kind: PathKind) -> usize {
        if kind == PathKind::Middle { self.needs.len() } else { 0 }
    }

    /// The sample at or before a place.
    pub fn at(&self, kind: PathKind, route: usize, s: f64) -> PathSample<f32> {
        PathSample::from_words(self.samples[self.first_of(kind) + self.strips.sample(route, s)].0)
    }

    /// The speed at which to set a car down: 0 where it can start from rest, else that of the middle path.
    /// `None` over a gap.
    pub fn launch_speed(&self, route: usize, s: f64) -> Option<f64> {
        match self.needs[self.strips.sample(route, s)] {
            0.0 => Some(0.0),
            f32::INFINITY => None,
            _ => Some(self.at(PathKind::Middle, route, s).squared_speed.sqrt().into()),
        }
    }

    /// The least speed with which a car gets through what lies ahead.
    pub fn needed_speed(&self, route: usize, s: f64) -> f64 {
        self.needs[self.strips.sample(route, s)].into()
    }

    /// Whether a place is in a loop, a climb or a jump, or on the run-up to one.
    pub fn needs_speed(&self, route: usize, s: f64) -> bool {
        self.launch_speed(route, s) != Some(0.0)
    }

    pub fn fill(&mut self, model: &Model, route: usize, line: &DrivenPath, middle: &DrivenPath) {
        let strip = self.strips.strips[route];
        let points = |sample: usize| [line, middle].map(|path| path.at(model, strip.s(sample as f64)));
        let mut next = points(0);
        for sample in 0..=strip.spans {
            stop_if_asked();
            let [line, middle] = &std::mem::replace(&mut next, points(sample + 1));
            let [next_line, next_middle] = &next;
            let is_past_end = !model.closed && strip.s(sample as f64 + 0.5) >= model.length;
            let slope = (to_left(next_line, next_middle) - to_left(line, middle)) / metres(line, next_line);
            let of_line = PathSample {
                rest: [slope, middle.squared],
                ..self.sample(line, next_line, middle, is_past_end)
            };
            let of_middle = PathSample {
                rest: [middle.roll * middle.roll, middle.room],
                ..self.sample(middle, next_middle, line, is_past_end)
            };
            for (kind, values) in [(PathKind::Line, of_line), (PathKind::Middle, of_middle)] {
                let index = self.first_of(kind) + strip.first + sample;
                self.samples[index] = AlignedLine(values.to_words().map(|word| word as f32));
            }
            self.most_room = self.most_room.max(middle.room as f32);
            self.needs[strip.first + sample] = middle.needs.max(next_middle.needs).sqrt() as f32;
            self.ceilings[strip.first + sample] =
                [line.ceiling, (next_line.ceiling - line.ceiling) / (2.0 * metres(line, next_line))]
                    .map(|word| word as f32);
        }
    }

    /// What both kinds have. Past the end of an open track a bot goes straight on, and stops.
    fn sample(
        &self,
        here: &DrivenPoint,
        next: &DrivenPoint,
        other: &DrivenPoint,
        is_past_end: bool,
    ) -> PathSample<f64> {
        let going = f64::from(u8::from(!is_past_end));
        let [position, forward, up] =
            [here.position - self.origin, here.forward, here.up].map(|DVec3 { x, y, z }| V3::new(x, y, z));
        PathSample {
            position,
            forward,
            up,
            bend: going * (here.bend + next.bend) / 2.0,
            dip: going * (here.dip + next.dip) / 2.0,
            squared_speed: going * here.squared,
            acceleration: going * (next.squared - here.squared) / (2.0 * metres(here, next)),
            to_other: to_left(here, other),
            rest: [0.0; 2],
        }
    }
}

/// Never 0.
fn metres(from: &DrivenPoint, to: &DrivenPoint) -> f64 {
    (to.position - from.position).mag().max(1e-6)
}

/// How far one point is to the left of another.
fn to_left(from: &DrivenPoint, to: &DrivenPoint) -> f64 {
    (to.position - from.position).dot(from.up.cross(from.forward))
}

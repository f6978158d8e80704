//! The results of the inverse batches, and the kernel that makes each.

use trackspace_core::internal::{Lanes, Model, V3};

use super::Coordinates;
use super::road::{Sections, Spread, narrow, spread};
use crate::Vectors;
use crate::batch::LoadVectors;

/// A world position with the road's frame there. Vectors are in the track's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct RoadFrame {
    /// The point that has the given coordinates.
    pub position: [f64; 3],
    /// The driving direction. With `right` and `up` it forms an orthonormal frame.
    pub forward: [f32; 3],
    /// To the driver's right.
    pub right: [f32; 3],
    /// The road's up vector, made square to `forward`.
    pub up: [f32; 3],
    /// Metres from the centre point to the left edge.
    pub width_left: f32,
    /// Metres from the centre point to the right edge.
    pub width_right: f32,
    /// Of the centreline, in 1/m, positive to the left.
    pub curvature: f32,
}

/// A car's velocity and heading in the road's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Motion {
    /// Speed in the driving direction, in m/s.
    pub along: f32,
    /// Speed to the right.
    pub across: f32,
    /// Speed away from the surface.
    pub vertical: f32,
    /// How fast `s` and progress grow: more than `along` on the inside of a bend.
    pub progress_rate: f32,
    /// Radians from the driving direction to the heading, from -pi to pi, positive to the left.
    pub heading_error: f32,
}

/// The road at some distance ahead of a car. Points are metres `[forward, left, up]` from the car, in its
/// own frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct LookAhead {
    /// The centre point.
    pub centre: [f32; 3],
    /// The point on the left edge.
    pub left_edge: [f32; 3],
    /// The point on the right edge.
    pub right_edge: [f32; 3],
    /// Of the centreline, in 1/m, positive to the left.
    pub curvature: f32,
}

/// One vector's worth of rows.
pub struct Group<'a> {
    pub model: &'a Model,
    pub coordinates: &'a Coordinates<'a>,
    pub first: usize,
}

impl Group<'_> {
    #[inline(always)]
    fn road<L: Lanes>(&self, lanes: L, metres_ahead: f64) -> Sections<L> {
        Sections::ahead_of(lanes, self.model, self.coordinates, self.first, metres_ahead)
    }

    #[inline(always)]
    fn directions<L: Lanes>(&self, lanes: L, vectors: &Vectors<'_>) -> V3<L::F32> {
        narrow(lanes, vectors.load(lanes, self.first, self.model.axes))
    }
}

/// Something that is asked at a batch of coordinates.
pub trait Query: Sync {
    type Answer: Clone + Default + Send;
    /// Fills in the answers of a group's rows.
    fn answer<L: Lanes>(&self, lanes: L, group: &Group<'_>, answers: &mut [Self::Answer]);
}

pub struct Positions;

impl Query for Positions {
    type Answer = [f64; 3];

    #[inline(always)]
    fn answer<L: Lanes>(&self, lanes: L, group: &Group<'_>, answers: &mut [[f64; 3]]) {
        let road = group.road(lanes, 0.0);
        let points =
            Spread::exact(lanes, road.point(lanes, road.place_of(lanes, group.coordinates, group.first)));
        for (lane, answer) in answers.iter_mut().enumerate() {
            *answer = points.position(lane, group.model.axes);
        }
    }
}

pub struct Frames;

impl Query for Frames {
    type Answer = RoadFrame;

    #[inline(always)]
    fn answer<L: Lanes>(&self, lanes: L, group: &Group<'_>, answers: &mut [RoadFrame]) {
        let (road, axes) = (group.road(lanes, 0.0), group.model.axes);
        let points =
            Spread::exact(lanes, road.point(lanes, road.place_of(lanes, group.coordinates, group.first)));
        let frame = road.frame(lanes);
        let (forward, right, up) = (
            Spread::new(lanes, frame.forward),
            Spread::new(lanes, frame.right),
            Spread::new(lanes, frame.up),
        );
        let to_left = spread(lanes, road.share * road.width);
        let to_right = spread(lanes, (lanes.splat(1.0) - road.share) * road.width);
        let curvature = spread(lanes, road.curvature);
        for (lane, answer) in answers.iter_mut().enumerate() {
            *answer = RoadFrame {
                position: points.position(lane, axes),
                forward: forward.direction(lane, axes),
                right: right.direction(lane, axes),
                up: up.direction(lane, axes),
                width_left: to_left[lane],
                width_right: to_right[lane],
                curvature: curvature[lane],
            };
        }
    }
}

pub struct Motions<'a> {
    pub velocities: Vectors<'a>,
    pub headings: Vectors<'a>,
}

impl Query for Motions<'_> {
    type Answer = Motion;

    #[inline(always)]
    fn answer<L: Lanes>(&self, lanes: L, group: &Group<'_>, answers: &mut [Motion]) {
        let road = group.road(lanes, 0.0);
        let (frame, place) = (road.frame(lanes), road.place_of(lanes, group.coordinates, group.first));
        let (velocity, heading) =
            (group.directions(lanes, &self.velocities), group.directions(lanes, &self.headings));
        let speeds = Spread::new(
            lanes,
            V3::new(velocity.dot(frame.forward), velocity.dot(frame.right), velocity.dot(frame.up)),
        );
        let rate = spread(lanes, road.s_rate(lanes, place, velocity));
        // Adding zero removes a negative one, which would turn no heading at all into a half turn.
        let (zero, leftward) = (lanes.splat(0.0), -heading.dot(frame.right));
        let (ahead, leftward) =
            (spread(lanes, heading.dot(frame.forward) + zero), spread(lanes, leftward + zero));
        for (lane, answer) in answers.iter_mut().enumerate() {
            let [along, across, vertical] = speeds.get(lane);
            let heading_error = libm::atan2f(leftward[lane], ahead[lane]);
            *answer = Motion { along, across, vertical, progress_rate: rate[lane], heading_error };
        }
    }
}

pub struct Samples<'a> {
    pub headings: Vectors<'a>,
    pub ups: Option<Vectors<'a>>,
    pub distances: &'a [f64],
}

impl Query for Samples<'_> {
    type Answer = LookAhead;

    #[inline(always)]
    fn answer<L: Lanes>(&self, lanes: L, group: &Group<'_>, answers: &mut [LookAhead]) {
        let road = group.road(lanes, 0.0);
        let car = road.point(lanes, road.place_of(lanes, group.coordinates, group.first));
        let forward = lanes.unit(group.directions(lanes, &self.headings));
        let rough_up = match &self.ups {
            Some(ups) => group.directions(lanes, ups),
            None => road.normal,
        };
        let left = lanes.unit(rough_up.cross(forward));
        let up = forward.cross(left);
        for (sample, &metres) in self.distances.iter().enumerate() {
            let road = group.road(lanes, metres);
            let (middle, across) = (road.middle_from(lanes, car), road.across);
            let middle = V3::new(middle.dot(forward), middle.dot(left), middle.dot(up));
            let across = V3::new(across.dot(forward), across.dot(left), across.dot(up));
            let half = lanes.splat(0.5);
            let centre = Spread::new(lanes, middle + across * (road.share - half));
            let (left_edge, right_edge) =
                (Spread::new(lanes, middle - across * half), Spread::new(lanes, middle + across * half));
            let curvature = spread(lanes, road.curvature);
            for (lane, samples) in answers.chunks_exact_mut(self.distances.len()).enumerate() {
                samples[sample] = LookAhead {
                    centre: centre.get(lane),
                    left_edge: left_edge.get(lane),
                    right_edge: right_edge.get(lane),
                    curvature: curvature[lane],
                };
            }
        }
    }
}

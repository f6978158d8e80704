//! How a course is built.

use trackspace_race::Checkpoint;

use crate::line::Method;
use crate::vehicle::{Model, Vehicle};

/// Lengths of a car that its line keeps from a wall beyond half its width. Its corners swing out as it slips, and
/// wheels slip more than the point model does.
const POINT_WALL_LENGTHS: f64 = 0.27;
const SINGLE_TRACK_WALL_LENGTHS: f64 = 0.45;

/// The settings of a [`Course`](crate::Course).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CourseOptions {
    /// By default [`Method::Time`] where that takes about a second, and else [`Method::Hinge`].
    pub method: Option<Method>,
    /// Metres that the lines keep from the edges, or 35% of a road that is too narrow for that. By default it is half
    /// the vehicle's width, so that its side runs along the edge.
    pub margin: Option<f64>,
    /// The edges are solid, so the default margin leaves room for the whole body as it slips and sways.
    pub walls: bool,
    /// The lines pass each of these within its range of `v`.
    pub checkpoints: Vec<Checkpoint>,
}

impl CourseOptions {
    pub(super) fn margin_for(&self, vehicle: &Vehicle) -> f64 {
        let lengths = match vehicle.model {
            _ if !self.walls => 0.0,
            Model::Point => POINT_WALL_LENGTHS,
            Model::SingleTrack => SINGLE_TRACK_WALL_LENGTHS,
        };
        self.margin.unwrap_or(vehicle.width / 2.0 + lengths * vehicle.length)
    }
}

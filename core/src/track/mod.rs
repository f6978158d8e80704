//! A finished track, and its road at single places.

mod ranges;

use std::fmt;
use std::sync::Arc;

use crate::description::AxesConversion;
use crate::support::math::{lerp, unit_or_zero};
use crate::tables::{Model, Spot};
use crate::{Axes, Gate, GeoOrigin, Route, Warning};
pub use ranges::Ranges;

/// A road in 3D, with its branches. It never changes, and clones share its data.
///
/// Make one with a [`TrackBuilder`](crate::TrackBuilder) or a [`Generator`](crate::Generator).
#[derive(Clone)]
pub struct Track(Arc<Model>);

/// The road at one `s`. Points and directions are in the track's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RoadSection {
    /// The centre point.
    pub centre: [f64; 3],
    /// The point on the left edge.
    pub left_edge: [f64; 3],
    /// The point on the right edge.
    pub right_edge: [f64; 3],
    /// The driving direction. With `right` and `up` it forms an orthonormal frame.
    pub forward: [f64; 3],
    /// To the driver's right.
    pub right: [f64; 3],
    /// The road's up vector, made square to `forward`.
    pub up: [f64; 3],
    /// Metres from the centre point to the left edge.
    pub width_left: f64,
    /// Metres from the centre point to the right edge.
    pub width_right: f64,
    /// Of the centreline about the up vector, in 1/m, positive to the left.
    pub curvature: f64,
    /// Whether this is a gap, which has coordinates but no surface.
    pub gap: bool,
    /// The direction in which height is measured.
    normal: [f64; 3],
}

impl RoadSection {
    /// The world position at `v` (-1 on the left edge, +1 on the right) and a height.
    pub fn at_v(&self, v: f64, height: f64) -> [f64; 3] {
        let share = (v + 1.0) / 2.0;
        [0, 1, 2]
            .map(|axis| lerp(self.left_edge[axis], self.right_edge[axis], share) + height * self.normal[axis])
    }

    /// The world position some metres to the right of the centre point, at a height.
    pub fn at_offset(&self, offset: f64, height: f64) -> [f64; 3] {
        self.at_v(2.0 * (self.width_left + offset) / (self.width_left + self.width_right) - 1.0, height)
    }
}

impl Track {
    pub(crate) fn from_model(model: Model) -> Self {
        Self(Arc::new(model))
    }

    /// For a track that was built just now, and is not shared yet.
    pub(crate) fn model_mut(&mut self) -> Option<&mut Model> {
        Arc::get_mut(&mut self.0)
    }

    /// Metres along the main road: one lap of a circuit.
    pub fn length(&self) -> f64 {
        self.0.length
    }

    /// Whether the main road is a circuit.
    pub fn is_closed(&self) -> bool {
        self.0.closed
    }

    /// Whether nobody said if the track is closed, so that it was guessed from the shape.
    pub fn closure_was_guessed(&self) -> bool {
        self.0.closure_guessed
    }

    /// The axes of the track, of positions on it, and of every result.
    pub fn axes(&self) -> Axes {
        self.0.axes
    }

    /// Where the track lies on Earth, if that is known.
    pub fn geo_origin(&self) -> Option<GeoOrigin> {
        self.0.origin
    }

    /// The number of segments, over all routes.
    pub fn segments(&self) -> usize {
        self.0.table.inserted.iter().filter(|&&inserted| !inserted).count() - self.0.routes.len()
    }

    /// The main road, then the branches by number.
    pub fn routes(&self) -> &[Route] {
        &self.0.routes
    }

    /// What the builder repaired or found suspicious.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// The gates of a route, each with its up vector and centre point. None if there is no such route.
    pub fn gates(&self, route: usize) -> impl Iterator<Item = Gate> + '_ {
        let model = self.model();
        let rows = (route < model.routes.len()).then(|| model.given_gates(route));
        rows.into_iter().flatten().map(move |row| model.gate_in_world(&model.table.gate(row)))
    }

    /// The world position at `s`, `v` and `height` on the main road.
    ///
    /// On a circuit `s` may be any number of laps out. Past an open track's ends the road continues straight.
    pub fn place(&self, s: f64, v: f64, height: f64) -> [f64; 3] {
        let Spot { cell, t } = self.0.spot(0, s);
        self.0.axes.to_world(self.0.table.extended_section(cell, t).point(v, height))
    }

    /// The main road at `s`.
    pub fn section(&self, s: f64) -> RoadSection {
        self.section_at(self.0.spot(0, s))
    }

    /// A route at `s`, or `None` if there is no such route. Before a branch's fork and after its join,
    /// it is the road that leads there.
    pub fn section_on(&self, route: usize, s: f64) -> Option<RoadSection> {
        (route < self.0.routes.len()).then(|| self.section_at(self.0.spot(route, s)))
    }
}

/// What lies behind a track.
pub trait TrackModel {
    /// Its tables.
    fn model(&self) -> &Model;

    /// The road at a spot.
    fn section_at(&self, spot: Spot) -> RoadSection;
}

impl TrackModel for Track {
    #[inline(always)]
    fn model(&self) -> &Model {
        &self.0
    }

    fn section_at(&self, Spot { cell, t }: Spot) -> RoadSection {
        let (table, axes) = (&self.0.table, self.0.axes);
        let (section, inside) = (table.extended_section(cell, t), t.clamp(0.0, 1.0));
        let forward = unit_or_zero(lerp(table.forward[cell], table.forward[cell + 1], inside));
        let right = unit_or_zero(forward.cross(section.up));
        let width = section.across().mag();
        RoadSection {
            centre: axes.to_world(section.centre()),
            left_edge: axes.to_world(section.left),
            right_edge: axes.to_world(section.right),
            forward: axes.to_world(forward),
            right: axes.to_world(right),
            up: axes.to_world(right.cross(forward)),
            width_left: section.share * width,
            width_right: (1.0 - section.share) * width,
            curvature: if t == inside {
                lerp(table.curvature[cell], table.curvature[cell + 1], t)
            } else {
                0.0
            },
            gap: table.gap[cell] && t == inside,
            normal: axes.to_world(unit_or_zero(section.up)),
        }
    }
}

impl fmt::Debug for Track {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Track")
            .field("length", &self.length())
            .field("closed", &self.is_closed())
            .field("segments", &self.segments())
            .field("routes", &self.routes().len())
            .finish_non_exhaustive()
    }
}

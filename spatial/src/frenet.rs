//! Frenet states, as in Werling et al., "Optimal trajectory generation for dynamic street scenarios in a Frenet frame" (2010).

use trackspace_core::Track;
use trackspace_core::internal::{AxesConversion, Spot, TrackModel, onto_surface};
use ultraviolet::DVec3;

use crate::batch::check_length;
use crate::{CallError, Hint, Locator};

/// A motion along and beside the main road's centreline. Each array holds a value and its first two derivatives by time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct FrenetState {
    /// Along the centreline.
    pub s: [f64; 3],
    /// To the **left** of it, as planners count. It is minus a fix's `offset`.
    pub d: [f64; 3],
}

/// The same motion as a point on a path in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct PathState {
    /// On the road's surface, in the track's axes.
    pub position: [f64; 3],
    /// The direction of travel, in radians from the x axis and anticlockwise as seen from above.
    pub heading: f64,
    /// Of the path in the road's surface, in 1/m, positive to the left.
    pub curvature: f64,
    /// In m/s.
    pub speed: f64,
    /// The rate of that speed.
    pub acceleration: f64,
}

/// Converts between [`FrenetState`]s and [`PathState`]s. Each way is the exact inverse of the other, while the point is
/// nearer to the centreline than the centre of the bend is.
///
/// Headings and curvatures come from the road's own, which are smooth. Positions lie on its straight segments. So to get a
/// path's curvature from the differences of its positions, build the track with a spline.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_spatial::{Frenet, FrenetState};
/// let (mut frenet, mut path, mut back) = (Frenet::new(&Generator::new(TrackKind::Oval).build()?), Vec::new(), Vec::new());
/// frenet.to_world(&[FrenetState { s: [50.0, 4.0, 0.0], d: [2.0, 3.0, 0.0] }], &mut path);
/// assert!((path[0].speed - 5.0).abs() < 1e-9);
/// frenet.from_world(&path, None, &mut back)?;
/// assert!((back[0].d[1] - 3.0).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Frenet {
    track: Track,
    locator: Locator,
}

/// The centreline at one `s`, in the internal axes.
struct Reference {
    forward: DVec3,
    left: DVec3,
    up: DVec3,
    curvature: f64,
    /// Its growth per metre.
    curvature_slope: f64,
}

impl Frenet {
    /// For a track's main road.
    pub fn new(track: &Track) -> Self {
        Self { track: track.clone(), locator: Locator::new(track) }
    }

    /// Replaces the contents of `path`. A state at rest gets the road's heading, and the curvature of its own lane.
    pub fn to_world(&self, states: &[FrenetState], path: &mut Vec<PathState>) {
        path.clear();
        path.extend(states.iter().map(
            |&FrenetState { s: [s, s_rate, s_accel], d: [d, d_rate, d_accel] }| {
                let (position, Reference { forward, left, curvature, curvature_slope, .. }) =
                    self.reference(s, d);
                let stretch = 1.0 - curvature * d;
                let along = s_rate * stretch;
                let gain =
                    s_accel * stretch - s_rate * (curvature_slope * s_rate * d + 2.0 * curvature * d_rate);
                let (leftward, speed) = (d_accel + curvature * s_rate * along, libm::hypot(along, d_rate));
                let [cos, sin] = if speed == 0.0 { [1.0, 0.0] } else { [along / speed, d_rate / speed] };
                let direction = forward * cos + left * sin;
                PathState {
                    position,
                    heading: libm::atan2(direction.y, direction.x),
                    curvature: if speed == 0.0 {
                        curvature / stretch
                    } else {
                        (cos * leftward - sin * gain) / (speed * speed)
                    },
                    speed,
                    acceleration: cos * gain + sin * leftward,
                }
            },
        ));
    }

    /// Replaces the contents of `states`. Where the road passes a point twice, as at a crossing, the heading decides; or
    /// `near` does, which has an `s` for each point. On a circuit the result is then on the same lap as that. A point whose
    /// position is not finite gets NaN.
    ///
    /// # Errors
    /// If `near` has another length.
    pub fn from_world(
        &mut self,
        path: &[PathState],
        near: Option<&[f64]>,
        states: &mut Vec<FrenetState>,
    ) -> Result<(), CallError> {
        check_length("values of s to be near", path.len(), near.map_or(path.len(), <[f64]>::len))?;
        let (model, level) = (self.track.model(), |heading: f64| {
            let (sin, cos) = libm::sincos(heading);
            DVec3::new(cos, sin, 0.0)
        });
        let hint = |(index, point): (usize, &PathState)| match near {
            Some(near) => Hint::none().route(0).s(near[index]),
            None => Hint::none().route(0).heading(model.axes.to_world(level(point.heading))),
        };
        let (positions, hints): (Vec<_>, Vec<_>) =
            path.iter().enumerate().map(|point| (point.1.position, hint(point))).unzip();
        let fixes = self.locator.locate_with_hints(&positions, &hints)?;
        let places: Vec<_> =
            fixes.s().iter().zip(fixes.offset()).map(|(&s, &offset)| (s, -f64::from(offset))).collect();
        states.clear();
        states.extend(path.iter().zip(places).enumerate().map(|(index, (point, (s, d)))| {
            if !point.position.iter().all(|part| part.is_finite()) {
                return FrenetState { s: [f64::NAN; 3], d: [f64::NAN; 3] };
            }
            let Reference { forward, left, up, curvature, curvature_slope } = self.reference(s, d).1;
            let direction = onto_surface(level(point.heading), up);
            let (cos, sin, turning) =
                (direction.dot(forward), direction.dot(left), point.curvature * point.speed * point.speed);
            let (along, d_rate, stretch) = (point.speed * cos, point.speed * sin, 1.0 - curvature * d);
            let (gain, leftward) =
                (point.acceleration * cos - turning * sin, point.acceleration * sin + turning * cos);
            let s_rate = along / stretch;
            let s_accel =
                (gain + s_rate * (curvature_slope * s_rate * d + 2.0 * curvature * d_rate)) / stretch;
            let s = near.map_or(s, |near| near[index] + model.shorter_way(s - near[index]));
            FrenetState { s: [s, s_rate, s_accel], d: [d, d_rate, leftward - curvature * s_rate * along] }
        }));
        Ok(())
    }

    /// With the world position at `d`.
    fn reference(&self, s: f64, d: f64) -> ([f64; 3], Reference) {
        let (model, spot @ Spot { cell, t }) = (self.track.model(), self.track.model().spot(0, s));
        let (road, table) = (self.track.section_at(spot), &model.table);
        let slope = (table.curvature[cell + 1] - table.curvature[cell]) / (table.s[cell + 1] - table.s[cell]);
        let [forward, right, up] =
            [road.forward, road.right, road.up].map(|vector| model.axes.to_internal(vector));
        let curvature_slope = if (0.0..=1.0).contains(&t) { slope } else { 0.0 };
        (
            road.at_offset(-d, 0.0),
            Reference { forward, left: -right, up, curvature: road.curvature, curvature_slope },
        )
    }
}

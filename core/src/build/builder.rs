//! The public builder, which takes each route through the steps of this folder.

use super::assemble::{Blueprint, check_gate_count};
use super::branch::Branch;
use super::links;
use super::node::Input;
use super::report::Report;
use super::road::Road;
use crate::description::limits::MAX_ROUTES;
use crate::{Axes, CentrePoint, Gate, GeoOrigin, Track, TrackError};

/// Collects a track's description, then checks and repairs it.
///
/// ```
/// # use trackspace_core::{CentrePoint, TrackBuilder};
/// let points = [[0.0, 0.0, 0.0], [30.0, 40.0, 0.0]].map(|position| CentrePoint::new(position, 10.0));
/// let track = TrackBuilder::from_centreline(points).closed(false).build()?;
/// assert_eq!(track.length(), 50.0);
/// # Ok::<(), trackspace_core::TrackError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct TrackBuilder {
    main: Input,
    branches: Vec<Branch>,
    gaps: Vec<(usize, [f64; 2])>,
    closed: Option<bool>,
    axes: Axes,
    origin: Option<GeoOrigin>,
    spline: Option<f64>,
    strict: bool,
}

impl TrackBuilder {
    fn new(main: Input) -> Self {
        let (branches, gaps) = (Vec::new(), Vec::new());
        Self {
            main,
            branches,
            gaps,
            closed: None,
            axes: Axes::ZUp,
            origin: None,
            spline: None,
            strict: false,
        }
    }

    /// A main road through gates in driving order. The first is the start line.
    pub fn from_gates(gates: impl IntoIterator<Item = Gate>) -> Self {
        Self::new(Input::Gates(gates.into_iter().collect()))
    }

    /// A main road along a centreline in driving order. The first point is on the start line.
    pub fn from_centreline(points: impl IntoIterator<Item = CentrePoint>) -> Self {
        Self::new(Input::Centreline(points.into_iter().collect()))
    }

    /// Whether the road is a circuit. By default this is guessed from how its ends meet.
    pub fn closed(self, closed: bool) -> Self {
        Self { closed: Some(closed), ..self }
    }

    /// The axes of the input, and so of the track.
    pub fn axes(self, axes: Axes) -> Self {
        Self { axes, ..self }
    }

    /// Where the world's origin lies on Earth.
    pub fn geo_origin(self, origin: GeoOrigin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// Takes the main road's points as control points, and sweeps the road along a cubic spline through them.
    /// Width and roll are blended too. The centre and both edges stay within `tolerance` metres of the sweep.
    pub fn spline(self, tolerance: f64) -> Self {
        Self { spline: Some(tolerance), ..self }
    }

    /// Whether to refuse a track that needs a repair.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Adds a branch. Branches are numbered from 1 in the order in which they are added.
    pub fn branch(mut self, branch: Branch) -> Self {
        self.branches.push(branch);
        self
    }

    /// Marks a jump: a range of `s` on a route that has coordinates but no surface.
    pub fn gap(mut self, route: usize, from_s: f64, to_s: f64) -> Self {
        self.gaps.push((route, [from_s, to_s]));
        self
    }

    /// Builds the track, in time about linear in its gates. Repairs are listed in [`Track::warnings`].
    ///
    /// # Errors
    /// Names the gate at fault: a number that is not finite, a negative width, too few distinct points,
    /// one of the [`limits`](crate::limits), or in a strict build any repair.
    pub fn build(self) -> Result<Track, TrackError> {
        if self.branches.len() >= MAX_ROUTES {
            return Err(TrackError::new(format!("a track has at most {MAX_ROUTES} routes")));
        }
        check_gate_count(self.main.len() + self.branches.iter().map(Branch::len).sum::<usize>())?;
        let mut report = Report::default();
        let main = Road::main(self.main.into_nodes(self.axes)?, self.closed, self.spline, &mut report)?;
        let (closed, circuit) = (main.closed, main.closed.then(|| main.end_s()));
        let (mut roads, mut reports) = (vec![main], vec![report]);
        for branch in self.branches {
            let mut report = Report::default();
            let road = branch.attach(&roads, self.axes, &mut report);
            roads.push(road.map_err(|error| error.on_route(roads.len()))?);
            reports.push(report);
        }
        links::make_room(&mut roads, circuit);
        let mut warnings = Vec::new();
        for (number, (report, road)) in reports.into_iter().zip(&roads).enumerate() {
            let found = report.finish(|first, last| road.range_of(first, last), number, circuit, self.strict);
            warnings.extend(found.map_err(|error| error.on_route(number))?);
        }
        for (route, range) in self.gaps {
            let missing = || TrackError::new(format!("a gap is on route {route}, which does not exist"));
            roads
                .get_mut(route)
                .ok_or_else(missing)?
                .mark_gap(range, circuit)
                .map_err(|error| error.on_route(route))?;
        }
        let sources: Vec<Vec<usize>> = roads.iter().map(Road::sources).collect();
        let routes = roads.into_iter().map(Road::into_plan).collect();
        let closure_guessed = self.closed.is_none();
        let blueprint =
            Blueprint { routes, closed, closure_guessed, axes: self.axes, origin: self.origin, warnings };
        blueprint.assemble().map_err(|error| match error.gate() {
            Some(gate) => TrackError::at(sources[error.route()][gate], error.cause()).on_route(error.route()),
            None => error,
        })
    }
}

//! From a track and a vehicle to a racing line.

use std::fmt;
use std::str::FromStr;

use trackspace_core::internal::{AxesConversion, TrackModel, choose_name, lerp};
use trackspace_core::limits::MIN_DISTANCE;
use trackspace_core::{Track, UnknownName};
use trackspace_spatial::internal::LoadVectors;
use trackspace_spatial::{Engine, Hint, Status, Tracker, Vectors};

use super::corridor::{Corridor, Gate};
use super::error::LineError;
use super::methods::{Barrier, HingeChain, Weights, minimise, quickest};
use super::noise::denoised;
use super::profile::{Node, Path, Station};
use super::result::{Placed, RacingLine};
use crate::surface::SUSPENSION_METRES;
use crate::vehicle::Vehicle;

/// A given line's longer chords are divided, so that the speed can rise and fall along them.
const LONGEST_CHORD: f64 = 10.0;
/// The share of a lap that a given line may leave between its last point and its first.
const OPEN_SHARE: f64 = 0.4;
/// The share of a lap over which a given line's first heading is measured.
const HEADING_SHARE: f64 = 0.002;

/// How a line is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// A [`HingeChain`] run to rest: within a few per cent of the least bending energy.
    Hinge,
    /// The least bending energy.
    Curvature,
    /// Refined for the vehicle's lap time, and never slower than the other two or the centreline.
    #[default]
    Time,
}

impl Method {
    /// The name on the command line, such as `curvature`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hinge => "hinge",
            Self::Curvature => "curvature",
            Self::Time => "time",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        choose_name(name, &[Self::Hinge, Self::Curvature, Self::Time], Self::name)
    }
}

/// Finds racing lines and their speeds. The results are the same on every platform.
///
/// Every method fails if the vehicle's limits make no sense, there is no such route, or the road is somewhere
/// too narrow for the margin.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_drive::{LinePlanner, Method};
/// let track = Generator::new(TrackKind::Figure8).length(600.0).build()?;
/// let planner = LinePlanner::new(&track).margin(0.75);
/// assert!(planner.plan(Method::Time)?.lap_time() <= planner.plan(Method::Curvature)?.lap_time());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct LinePlanner {
    track: Track,
    vehicle: Vehicle,
    margin: f64,
    route: usize,
}

impl LinePlanner {
    /// A planner for the main road, with the default vehicle and a margin of 1 m.
    pub fn new(track: &Track) -> Self {
        Self { track: track.clone(), vehicle: Vehicle::default(), margin: 1.0, route: 0 }
    }

    /// The vehicle.
    pub fn vehicle(self, vehicle: Vehicle) -> Self {
        Self { vehicle, ..self }
    }

    /// Metres that the line keeps from both edges, between gates as well as at them.
    pub fn margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// Makes the lap take this branch.
    pub fn route(self, route: usize) -> Self {
        Self { route, ..self }
    }

    /// Finds a line, in time about linear in the gates.
    pub fn plan(&self, method: Method) -> Result<RacingLine, LineError> {
        self.plan_with_progress(method, |_| {})
    }

    /// As [`Self::plan`], telling now and then what share of the work is done.
    pub fn plan_with_progress(
        &self,
        method: Method,
        progress: impl FnMut(f64),
    ) -> Result<RacingLine, LineError> {
        let mut chain = self.hinge_chain()?;
        let line = self.solve(&mut chain, method, progress);
        Ok(self.finish(&chain.corridor, &line))
    }

    /// The metres from the left edge at each gate.
    pub(crate) fn solve(
        &self,
        chain: &mut HingeChain,
        method: Method,
        mut progress: impl FnMut(f64),
    ) -> Vec<f64> {
        while chain.step() {}
        let (corridor, mut line) = (&chain.corridor, chain.line.clone());
        progress(if method == Method::Time { 0.1 } else { 0.5 });
        if method != Method::Hinge {
            minimise(corridor, &Weights::plain(&corridor.gates), &mut line, Barrier::FROM_AFAR);
        }
        if method == Method::Time {
            let given = [line, chain.line.clone(), corridor.centreline()];
            line = quickest(corridor, &self.vehicle, given, |share| progress(lerp(0.2, 1.0, share)));
        }
        line
    }

    /// A chain that lies on the centreline, to be stepped by the caller.
    pub fn hinge_chain(&self) -> Result<HingeChain, LineError> {
        self.vehicle.check().map_err(LineError::new)?;
        Ok(HingeChain::new(&self.track, Corridor::new(&self.track, self.route, self.margin)?))
    }

    /// The speeds along the centreline, kept inside the margins.
    pub fn centreline(&self) -> Result<RacingLine, LineError> {
        self.hinge_chain().map(|chain| self.finish(&chain.corridor, &chain.line))
    }

    /// The speeds along a line of your own, in driving order: one lap of a circuit, from anywhere. Positions
    /// without heights are put on the surface. The margin and the route do not matter. A noisy line, as
    /// from a recording, is smoothed first; see [`RacingLine::smoothing`].
    ///
    /// # Errors
    /// Also if a position is not finite, or the line does not go once round the circuit.
    pub fn profile<'a>(&self, positions: impl Into<Vectors<'a>>) -> Result<RacingLine, LineError> {
        self.vehicle.check().map_err(LineError::new)?;
        let (model, positions) = (self.track.model(), positions.into());
        let stations = |placed: &[Placed]| placed.iter().map(|placed| placed.station).collect::<Vec<_>>();
        let (mut placed, mut smoothing) = (self.resolve(&positions)?, None);
        if let Some((smooth, radius)) = denoised(&stations(&placed), model.closed) {
            let smooth: Vec<[f64; 3]> = smooth.into_iter().map(|point| model.axes.to_world(point)).collect();
            (placed, smoothing) = (self.resolve(&(&smooth).into())?, Some(radius));
        }
        let coarse = Path::new(&stations(&placed), model.closed, SUSPENSION_METRES);
        // Curvature is taken from the given points, since dividing a chord would leave kinks at its ends.
        let (mut fine, mut nodes) = (Vec::new(), Vec::new());
        for (index, (from, &node)) in placed.iter().zip(&coarse.nodes).enumerate() {
            let (to, next) = (&placed[coarse.next(index)], coarse.nodes[coarse.next(index)]);
            let pieces = (node.chord / LONGEST_CHORD).ceil().min(1e4);
            for t in (0..pieces as usize).map(|piece| piece as f64 / pieces) {
                let (position, mut gate, mut metres) =
                    (lerp(from.station.position, to.station.position, t), from.gate, from.metres);
                if t > 0.0 {
                    let span = model.wrap(to.gate.s - from.gate.s);
                    gate = Gate::new(model, from.gate.route, from.gate.s + t * span);
                    metres = (position - gate.left).dot(gate.across);
                }
                fine.push(Placed { station: Station { position, ..from.station }, gate, metres });
                nodes.push(Node {
                    chord: node.chord / pieces,
                    bend: lerp(node.bend, next.bend, t),
                    dip: lerp(node.dip, next.dip, t),
                    ..node
                });
            }
        }
        let start_line = (0..fine.len())
            .filter(|_| model.closed)
            .min_by(|&a, &b| fine[a].gate.s.total_cmp(&fine[b].gate.s));
        fine.rotate_left(start_line.unwrap_or(0));
        nodes.rotate_left(start_line.unwrap_or(0));
        let mut line =
            RacingLine::new(&self.track, &fine, &Path { nodes, closed: model.closed }, &self.vehicle, 0.0);
        line.smoothing = smoothing;
        Ok(line)
    }

    fn resolve(&self, positions: &Vectors<'_>) -> Result<Vec<Placed>, LineError> {
        let (model, mut tracker) =
            (self.track.model(), Tracker::new(&self.track, 1).with_engine(Engine::single_threaded()));
        let (mut placed, mut progress): (Vec<Placed>, Vec<f64>) = (Vec::new(), Vec::new());
        // The line may begin on a crossing. Its heading is taken over some way, since its points may be noisy.
        let mut steps =
            (1..positions.len()).map(|index| positions.get(index, model.axes) - positions.get(0, model.axes));
        if let Some(step) = steps.find(|step| step.mag() > HEADING_SHARE * model.length) {
            tracker.reset(0, Hint::none().heading(model.axes.to_world(step))).expect("the row has a car");
        }
        for index in 0..positions.len() {
            let mut position = positions.get(index, model.axes);
            let world = model.axes.to_world(position);
            let in_plan = [[world[0], world[if model.axes.is_y_up() { 2 } else { 1 }]]];
            // No chord of a line is a teleport, however long.
            let fixes = if positions.is_flat() {
                tracker.update(&in_plan, 1e6)
            } else {
                tracker.update(&[world], 1e6)
            };
            let fix = fixes
                .ok()
                .and_then(|fixes| fixes.get(0))
                .filter(|fix| fix.status != Status::Invalid && !fix.relocated);
            let fix = fix.ok_or_else(|| {
                LineError::new(format!(
                    "point {} of the line is not finite, or does not follow the road",
                    index + 1
                ))
            })?;
            let gate = Gate::new(model, fix.route, fix.s);
            position.z = if positions.is_flat() { gate.point(fix.left).z } else { position.z };
            if placed.last().is_none_or(|last| (last.station.position - position).mag() > MIN_DISTANCE) {
                placed.push(Placed {
                    station: Station { position, up: gate.up, gap: gate.gap },
                    gate,
                    metres: fix.left,
                });
                progress.push(fix.progress);
            }
        }
        let covered = progress.last().map_or(0.0, |last| last - progress[0]);
        let lap = progress
            .iter()
            .take_while(|&&reached| !model.closed || reached - progress[0] < model.length - 1e-3)
            .count();
        let goes_round =
            ((1.0 - OPEN_SHARE) * model.length..1.05 * model.length).contains(&covered) && lap >= 3;
        if covered <= 0.0 || (model.closed && !goes_round) {
            let wanted = if model.closed {
                "one lap in the driving direction"
            } else {
                "a run in the driving direction"
            };
            return Err(LineError::new(format!(
                "the line covers {covered:.1} m of a track of {:.1} m; it must be {wanted}",
                model.length
            )));
        }
        placed.truncate(lap);
        Ok(placed)
    }

    pub(crate) fn finish(&self, corridor: &Corridor, line: &[f64]) -> RacingLine {
        let place = |(&gate, &metres): (&Gate, &f64)| Placed { station: gate.station(metres), gate, metres };
        let placed: Vec<Placed> = corridor.gates.iter().zip(line).map(place).collect();
        RacingLine::new(&self.track, &placed, &corridor.path(line), &self.vehicle, self.margin)
    }
}

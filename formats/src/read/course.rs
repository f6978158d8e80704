//! What a file describes, before the reader's options are applied and the track is built.

use trackspace_core::internal::branch_near;
use trackspace_core::limits::MAX_GATES;
use trackspace_core::{Axes, Branch, CentrePoint, Gate, GeoOrigin, Track, TrackBuilder};

use super::reading::Reading;
use super::recorded::{Recorded, RecordedLine, USUAL_WIDTH};
use super::{departure, edges};
use crate::error::{FormatError, Result};

pub enum Shape {
    Gates(Vec<Gate>),
    Centreline(Vec<CentrePoint>),
    /// Points whose widths are still to be given.
    Line(Vec<CentrePoint>),
}

impl Shape {
    pub fn line(points: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self::Line(points.into_iter().map(|point| CentrePoint::new(point, f64::NAN)).collect())
    }
}

/// A branch with, for its fork and its join, the other route and a point near the junction.
pub struct SideRoad {
    pub gates: Vec<Gate>,
    pub ends: [(usize, [f64; 3]); 2],
}

pub struct Course {
    pub shape: Shape,
    /// The line of the file for each point of the main road; empty if there is none to name.
    pub lines: Vec<u64>,
    pub axes: Axes,
    /// If the file says so.
    pub closed: Option<bool>,
    pub origin: Option<GeoOrigin>,
    pub branches: Vec<SideRoad>,
    pub recorded: Recorded,
    /// Points of a mesh between its edges, which the track should pass through.
    pub surface: Vec<[f64; 3]>,
}

/// A course that is a bare line.
pub struct BareLine {
    points: Vec<[f64; 3]>,
    axes: Axes,
    origin: Option<GeoOrigin>,
}

/// The two edges of a road, in one world.
pub struct Edges {
    pub points: [Vec<[f64; 3]>; 2],
    pub axes: Axes,
    origin: Option<GeoOrigin>,
}

impl Edges {
    pub fn new(first: BareLine, mut second: BareLine) -> Result<Self> {
        let axes = first.axes;
        match (first.origin, second.origin) {
            (Some(origin), Some(own)) => {
                let (to, from) = (origin.projection(axes), own.projection(axes));
                second.points.iter_mut().for_each(|point| *point = to.to_world(from.to_earth(*point)));
            }
            (None, None) if axes == second.axes => {}
            _ => return Err(FormatError::new("the two edges are in different kinds of coordinates")),
        }
        Ok(Self { points: [first.points, second.points], axes, origin: first.origin })
    }

    pub fn into_course(self, closed: Option<bool>) -> Result<Course> {
        let gates = edges::pair(self.points, closed, edges::Counts::Incidental, self.axes)?;
        Ok(Course { origin: self.origin, ..Course::new(Shape::Gates(gates), Vec::new(), self.axes) })
    }
}

/// Refuses a file as soon as it has too many points, before they fill the memory.
pub fn check_count(points: usize, line: u64) -> Result<()> {
    if points > MAX_GATES {
        return Err(FormatError::at(
            line,
            format!("the track has more points than the limit of {MAX_GATES}"),
        ));
    }
    Ok(())
}

impl Course {
    pub fn new(shape: Shape, lines: Vec<u64>, axes: Axes) -> Self {
        Self {
            shape,
            lines,
            axes,
            closed: None,
            origin: None,
            branches: Vec::new(),
            recorded: Recorded::default(),
            surface: Vec::new(),
        }
    }

    pub fn into_bare_line(self) -> Result<BareLine> {
        match self.shape {
            Shape::Line(points) => Ok(BareLine {
                points: points.iter().map(|point| point.position).collect(),
                axes: self.axes,
                origin: self.origin,
            }),
            _ => Err(FormatError::new("an edge must be a bare line of points, but this is a whole road")),
        }
    }

    pub fn build(mut self, reading: &mut Reading) -> Result<Track> {
        let factor = reading.scale.unwrap_or(1.0);
        let scaled = |point: [f64; 3]| point.map(|component| component * factor);
        let scaled_gate = |mut gate: Gate| {
            (gate.left, gate.right, gate.centre) =
                (scaled(gate.left), scaled(gate.right), gate.centre.map(scaled));
            gate
        };
        if reading.width.is_some() && !matches!(self.shape, Shape::Line(_)) {
            reading.notes.push("the file has its own widths, so the width given is not used".into());
        }
        if reading.from_laps && !matches!(self.shape, Shape::Line(_)) {
            return Err(FormatError::new("it is a whole road, but --from-laps needs a recording"));
        }
        let mut lap = None;
        let mut builder = match self.shape {
            Shape::Gates(gates) => TrackBuilder::from_gates(gates.into_iter().map(scaled_gate)),
            Shape::Centreline(points) => {
                TrackBuilder::from_centreline(points.into_iter().map(|mut point| {
                    point.position = scaled(point.position);
                    (point.width_left, point.width_right) =
                        (point.width_left * factor, point.width_right * factor);
                    point
                }))
            }
            Shape::Line(mut points) => {
                let width = (reading.width.or(reading.from_laps.then_some(USUAL_WIDTH)))
                    .ok_or_else(|| FormatError::new("it is a bare line; give the road's width (--width)"))?;
                for point in &mut points {
                    (point.position, point.width_left, point.width_right) =
                        (scaled(point.position), width / 2.0, width / 2.0);
                }
                let (lines, recorded, axes) = (&mut self.lines, self.recorded, self.axes);
                lap = RecordedLine { points: &mut points, lines, recorded, axes, width }.mend(reading)?;
                self.closed = self.closed.or(reading.from_laps.then_some(true));
                TrackBuilder::from_centreline(points)
            }
        };
        for SideRoad { gates, ends } in self.branches {
            let branch = Branch::from_gates(gates.into_iter().map(scaled_gate));
            builder = builder.branch(branch_near(branch, ends.map(|(route, point)| (route, scaled(point)))));
        }
        if let Some(closed) = reading.closed.or(self.closed) {
            builder = builder.closed(closed);
        }
        if let Some(tolerance) = reading.spline {
            builder = builder.spline(tolerance);
        }
        // A scaled track is no longer a map.
        if let Some(origin) = self.origin.filter(|_| factor == 1.0) {
            builder = builder.geo_origin(origin);
        }
        let several_laps = lap.map(|lap| {
            format!("it seems to hold several laps of {lap:.0} m; --from-laps finds their circuit")
        });
        let track = builder.axes(self.axes).strict(reading.strict).build().map_err(|error| {
            let advice = several_laps.as_ref().map_or(String::new(), |advice| format!(" ({advice})"));
            match error.gate().filter(|_| error.route() == 0).and_then(|gate| self.lines.get(gate)) {
                Some(&line) => FormatError::at(line, format!("{}{advice}", error.cause())),
                None => FormatError::new(format!("{error}{advice}")),
            }
        })?;
        // The builder itself trims laps that repeat closely.
        reading.notes.extend(several_laps.filter(|_| lap.is_some_and(|lap| track.length() > 1.25 * lap)));
        if !self.surface.is_empty() {
            let surface: Vec<[f64; 3]> = self.surface.into_iter().map(scaled).collect();
            departure::describe(&track, &surface).map_or(Ok(()), |note| reading.doubt(note))?;
        }
        Ok(track)
    }
}

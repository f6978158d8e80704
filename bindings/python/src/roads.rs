//! A road as the caller describes it, and as a track describes itself.

use pyo3::prelude::*;
use trackspace::{Branch, CentrePoint, Gate, RoadSection, Stretch, TrackBuilder};

use crate::arrays::{column, columns, helper, numbers, optional_vectors, rows};
use crate::failure::{Outcome, bad_value};
use crate::records::{Object, expect, given, is_a, record, with};

pub enum Road {
    Centreline(Vec<CentrePoint>),
    Gates(Vec<Gate>),
}

/// Points of shape (n, 3), or (n, 2) on level ground.
fn points(road: &Object<'_>, name: &str, y_up: bool) -> Outcome<Vec<[f64; 3]>> {
    rows(&helper(road.py(), "solid")?.call1((road.getattr(name)?, name, y_up))?, name, None)
}

impl Road {
    pub fn new(road: &Object<'_>, y_up: bool) -> Outcome<Self> {
        expect(road, &["Centreline", "Gates"])?;
        if is_a(road, "Gates")? { Self::gates(road, y_up) } else { Self::centreline(road, y_up) }
    }

    fn gates(road: &Object<'_>, y_up: bool) -> Outcome<Self> {
        let (left, right) = (points(road, "left", y_up)?, points(road, "right", y_up)?);
        if left.len() != right.len() {
            return Err(bad_value(format!(
                "there are {} left points, but {} right ones",
                left.len(),
                right.len()
            )));
        }
        let ups = optional_vectors(road, "up", left.len())?;
        let centres: Vec<Option<[f64; 3]>> = match given(road, "centre")? {
            // A single point stands for all.
            Some(centre)
                if helper(road.py(), "np")?.call_method1("ndim", (&centre,))?.extract::<usize>()? < 2 =>
            {
                optional_vectors(road, "centre", left.len())?
            }
            Some(centre) => {
                let solid = helper(road.py(), "solid")?.call1((centre, "centre", y_up))?;
                rows(&solid, "centre", Some(left.len()))?.into_iter().map(Some).collect()
            }
            None => vec![None; left.len()],
        };
        let gate = |at: usize| {
            with(with(Gate::new(left[at], right[at]), ups[at], Gate::with_up), centres[at], Gate::with_centre)
        };
        Ok(Self::Gates((0..left.len()).map(gate).collect()))
    }

    fn centreline(road: &Object<'_>, y_up: bool) -> Outcome<Self> {
        let centres = points(road, "points", y_up)?;
        let each = |name: &str| {
            given(road, name)?.map(|value| numbers::<f64>(&value, name, Some(centres.len()))).transpose()
        };
        let level: Vec<CentrePoint> = match (each("width")?, each("width_left")?, each("width_right")?) {
            (Some(widths), None, None) => {
                centres.iter().zip(widths).map(|(&centre, width)| CentrePoint::new(centre, width)).collect()
            }
            (None, Some(left), Some(right)) => (0..centres.len())
                .map(|at| CentrePoint::with_sides(centres[at], left[at], right[at]))
                .collect(),
            _ => {
                return Err(bad_value("a centreline needs either width, or both width_left and width_right"));
            }
        };
        let (banking, ups) = (each("banking")?, optional_vectors(road, "up", centres.len())?);
        let point = |at: usize| {
            with(
                level[at].with_banking(banking.as_ref().map_or(0.0, |angles| angles[at])),
                ups[at],
                CentrePoint::with_up,
            )
        };
        Ok(Self::Centreline((0..centres.len()).map(point).collect()))
    }

    pub fn into_builder(self) -> TrackBuilder {
        match self {
            Self::Centreline(points) => TrackBuilder::from_centreline(points),
            Self::Gates(gates) => TrackBuilder::from_gates(gates),
        }
    }

    pub fn into_branch(self) -> Branch {
        match self {
            Self::Centreline(points) => Branch::from_centreline(points),
            Self::Gates(gates) => Branch::from_gates(gates),
        }
    }
}

pub fn gates_record<'py>(py: Python<'py>, gates: &[Gate]) -> Outcome<Object<'py>> {
    columns!(py, Gates; gates => left, right;
        up = column(py, gates.iter().filter_map(|gate| gate.up)),
        centre = column(py, gates.iter().filter_map(|gate| gate.centre)),
    )
}

pub fn sections_record<'py>(py: Python<'py>, sections: &[RoadSection]) -> Outcome<Object<'py>> {
    columns!(py, Sections; sections => centre, left_edge, right_edge, forward, right, up, width_left, width_right, curvature, gap)
}

pub fn routes<'py>(py: Python<'py>, track: &trackspace::Track) -> Outcome<Vec<Object<'py>>> {
    let pair = |junction: Option<trackspace::Junction>| junction.map(|junction| (junction.route, junction.s));
    let describe = |(number, route): (usize, &trackspace::Route)| {
        let gaps: Vec<(f64, f64)> = track.gaps(number).into_iter().map(Into::into).collect();
        record!(py, Route; length = route.length(), fork = pair(route.fork()), join = pair(route.join()), gaps = gaps)
    };
    track.routes().iter().enumerate().map(describe).collect()
}

pub fn warnings<'py>(py: Python<'py>, track: &trackspace::Track) -> Outcome<Vec<Object<'py>>> {
    let describe = |warning: &trackspace::Warning| {
        record!(py, TrackWarning; warning => route, from_s, to_s, gate;
            message = warning.to_string(), repaired = warning.kind.is_repair())
    };
    track.warnings().iter().map(describe).collect()
}

pub fn overlaps<'py>(py: Python<'py>, track: &trackspace::Track) -> Outcome<Vec<Object<'py>>> {
    let stretch = |stretch: Stretch| record!(py, Stretch; stretch => route, from_s, to_s);
    let describe = |overlap: trackspace::Overlap| record!(py, Overlap; overlap => clearance; upper = stretch(overlap.upper)?, lower = stretch(overlap.lower)?);
    py.detach(|| trackspace::overlaps(track)).into_iter().map(describe).collect()
}

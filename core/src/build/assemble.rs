//! Derives a track's tables from its finished gates. Built and baked tracks both pass through here, so
//! it checks everything that the kernels rely on.

use std::sync::OnceLock;

use ultraviolet::DVec3;

use super::span;
use crate::description::limits::{
    MAX_COORDINATE, MAX_GATES, MAX_LENGTH, MAX_ROUTES, MAX_WIDTH, MIN_DISTANCE,
};
use crate::support::math::{lerp, turn_about};
use crate::support::polyline::{chords, forwards};
use crate::tables::{CellGuess, GateTable, Junction, Model, Parting, Route, Scale, Section, pack};
use crate::{Axes, GeoOrigin, Track, TrackError, Warning};

/// Longer segments are divided, which keeps the f32 error of the kernels near 0.01 mm.
const LONGEST_CELL: f64 = 64.0;

/// The finished gates of one route, in the internal axes.
#[derive(Clone, Debug)]
pub struct RoutePlan {
    /// In driving order.
    pub gates: Vec<Section>,
    /// For each gate, whether the segment that starts there has no road.
    pub gaps: Vec<bool>,
    /// The fork and the join of a branch.
    pub junctions: Option<[Junction; 2]>,
    /// Where a branch leaves the surface that it shares after its fork.
    pub parting: Option<Parting>,
}

/// All that defines a track.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "see the methods of `Track`")]
pub struct Blueprint {
    pub routes: Vec<RoutePlan>,
    pub closed: bool,
    pub closure_guessed: bool,
    pub axes: Axes,
    pub origin: Option<GeoOrigin>,
    pub warnings: Vec<Warning>,
}

impl Blueprint {
    /// The data from which a model is assembled again, bit for bit.
    pub fn of(model: &Model) -> Self {
        let routes = model.routes.iter().enumerate().map(|(number, route)| RoutePlan {
            gates: model.given_gates(number).map(|row| model.table.gate(row)).collect(),
            gaps: model.given_gates(number).map(|row| model.table.gap[row]).collect(),
            junctions: route.junctions,
            parting: route.scale.parting,
        });
        Self {
            routes: routes.collect(),
            closed: model.closed,
            closure_guessed: model.closure_guessed,
            axes: model.axes,
            origin: model.origin,
            warnings: model.warnings.clone(),
        }
    }

    /// Checks the gates and derives the tables.
    pub fn assemble(self) -> Result<Track, TrackError> {
        let Self { routes: plans, closed, closure_guessed, axes, origin, warnings } = self;
        let rows = count_rows(&plans, closed)?;
        let mut model = Model {
            table: GateTable::with_capacity(rows),
            packed: Vec::new(),
            cell_guess: CellGuess::default(),
            routes: Vec::with_capacity(plans.len()),
            length: 0.0,
            closed,
            closure_guessed,
            axes,
            origin,
            warnings,
            most_metres_per_s: 1.0,
            bulge: 0.0,
            digest: OnceLock::new(),
            index: OnceLock::new(),
            outline: OnceLock::new(),
            corridors: OnceLock::new(),
            gate_columns: OnceLock::new(),
            gate_planes: OnceLock::new(),
            clearances: OnceLock::new(),
            directions: OnceLock::new(),
        };
        for (number, plan) in plans.into_iter().enumerate() {
            add_route(&mut model, &plan).map_err(|error| error.on_route(number))?;
        }
        model.cell_guess = CellGuess::new(&model.table);
        model.packed = pack(&model.table, &model.routes);
        Ok(Track::from_model(model))
    }
}

fn pieces(chord: f64) -> usize {
    (chord / LONGEST_CELL).ceil() as usize
}

/// Checks the gates and the limits before anything large is allocated.
fn count_rows(plans: &[RoutePlan], closed: bool) -> Result<usize, TrackError> {
    if !(1..=MAX_ROUTES).contains(&plans.len()) {
        return Err(TrackError::new(format!("a track has 1 to {MAX_ROUTES} routes, not {}", plans.len())));
    }
    check_gate_count(plans.iter().map(|plan| plan.gates.len()).sum())?;
    let (mut rows, mut length) = (0, 0.0);
    for (number, plan) in plans.iter().enumerate() {
        let closed = closed && number == 0;
        check_route(plan, closed, number).map_err(|error| error.on_route(number))?;
        let centres: Vec<DVec3> = plan.gates.iter().map(Section::centre).collect();
        for (gate, chord) in chords(&centres, closed).map(|chord| chord.mag()).enumerate() {
            if chord < MIN_DISTANCE / 2.0 {
                return Err(TrackError::at(gate, "the segment has no length").on_route(number));
            }
            length += chord;
            if length > MAX_LENGTH * (1.0 + 1e-9) {
                let cause = format!("the road passes the limit of {} km here", MAX_LENGTH / 1e3);
                return Err(TrackError::at(gate, cause).on_route(number));
            }
            rows += pieces(chord);
        }
        rows += 1;
    }
    Ok(rows)
}

pub(crate) fn check_gate_count(gates: usize) -> Result<(), TrackError> {
    if gates > MAX_GATES {
        return Err(TrackError::new(format!("{gates} gates are more than the limit of {MAX_GATES}")));
    }
    Ok(())
}

pub(crate) fn check_enough(gates: usize, closed: bool) -> Result<(), TrackError> {
    let (least, what) = if closed { (3, "a circuit") } else { (2, "a road") };
    if gates < least {
        return Err(TrackError::new(format!(
            "{what} needs at least {least} distinct points, but has {gates}"
        )));
    }
    Ok(())
}

fn check_route(plan: &RoutePlan, closed: bool, number: usize) -> Result<(), TrackError> {
    check_enough(plan.gates.len(), closed)?;
    if plan.gaps.len() != plan.gates.len() || plan.junctions.is_some() != (number > 0) {
        return Err(TrackError::new("the route's gaps or junctions do not fit it"));
    }
    for (index, gate) in plan.gates.iter().enumerate() {
        let in_range = |point: DVec3| point.as_array().iter().all(|x| x.abs() <= MAX_COORDINATE + MAX_WIDTH);
        let width = gate.across().mag();
        let sound = in_range(gate.left)
            && in_range(gate.right)
            && (MIN_DISTANCE / 2.0..=2.0 * MAX_WIDTH).contains(&width)
            && (0.0..=1.0).contains(&gate.share)
            && (gate.up.mag() - 1.0).abs() < 1e-6
            && gate.normal().mag() > 1e-3 * width;
        if !sound {
            return Err(TrackError::at(index, "the edges, centre and up vector do not form a cross-section"));
        }
    }
    Ok(())
}

/// The `s` at both ends of a branch, the second unwrapped so as to be the greater.
fn branch_range(model: &Model, [fork, join]: [Junction; 2], length: f64) -> Result<[f64; 2], TrackError> {
    for (junction, name) in [(fork, "fork"), (join, "join")] {
        let on_route = model.routes.get(junction.route).is_some_and(|route| {
            let ([start, end], s) = (route.scale.range, model.unwrap_on(route, junction.s));
            junction.s == model.wrap(junction.s) && (start - MIN_DISTANCE..=end + MIN_DISTANCE).contains(&s)
        });
        if !on_route {
            let Junction { route, s } = junction;
            return Err(TrackError::new(format!(
                "its {name}, at s = {s} on route {route}, is not on an earlier route"
            )));
        }
    }
    let [_, end] = span::range([fork, join], length, model.closed.then_some(model.length));
    if end - fork.s < span::SHORTEST {
        let cause =
            format!("it joins at s = {:.3}, which is not after its fork at s = {:.3}", join.s, fork.s);
        return Err(TrackError::new(cause));
    }
    Ok([fork.s, end])
}

fn add_route(model: &mut Model, plan: &RoutePlan) -> Result<(), TrackError> {
    let number = model.routes.len();
    let closed = model.closed && number == 0;
    let centres: Vec<DVec3> = plan.gates.iter().map(Section::centre).collect();
    let chords: Vec<DVec3> = chords(&centres, closed).collect();
    let forwards = forwards(&centres, closed);
    let curvatures = curvatures(&plan.gates, &chords, closed);
    let length = chords.iter().fold(0.0, |sum, chord| sum + chord.mag());
    let range = plan.junctions.map_or(Ok([0.0, length]), |ends| branch_range(model, ends, length))?;
    // A stored branch may have parted from its road on the assumption that it spans the start line.
    let leads_back = |ends| span::leads_back(ends, length, model.closed.then_some(model.length));
    let parting = plan.parting.filter(|_| plan.junctions.is_some_and(|ends| !leads_back(ends)));
    let scale = Scale { range, length, parting };
    if !scale.is_sound() {
        return Err(TrackError::new("it parts from the other road outside its own range"));
    }

    let table = &mut model.table;
    let first_row = table.gates();
    let mut push = |gate: usize, t: f64, s: f64, gap: bool| {
        let next = (gate + 1) % plan.gates.len();
        let section = if t > 0.0 { plan.gates[gate].blend(&plan.gates[next], t) } else { plan.gates[gate] };
        table.left.push(section.left);
        table.right.push(section.right);
        table.up.push(section.up);
        table.share.push(section.share);
        table.s.push(s);
        table.forward.push(lerp(forwards[gate], forwards[next], t));
        table.curvature.push(lerp(curvatures[gate], curvatures[next], t));
        table.route.push(number as u16);
        table.inserted.push(t > 0.0);
        table.gap.push(gap);
    };
    let mut distance = 0.0;
    for (gate, chord) in chords.iter().map(DVec3::mag).enumerate() {
        let pieces = pieces(chord);
        for t in (0..pieces).map(|piece| piece as f64 / pieces as f64) {
            push(gate, t, scale.s_at(distance + t * chord), plan.gaps[gate]);
        }
        distance += chord;
    }
    push(chords.len() % plan.gates.len(), 0.0, range[1], false);
    if table.s[first_row..].windows(2).any(|pair| pair[0] >= pair[1]) {
        return Err(TrackError::new("its gates are too close together for the range of s that it spans"));
    }

    model.routes.push(Route::new(first_row..table.gates(), &table.s, scale, plan.junctions));
    model.length = model.routes[0].scale.length;
    model.most_metres_per_s = model.most_metres_per_s.max(scale.most_metres_per_s());
    let bulge = |gate: usize| {
        let (from, to) = (&plan.gates[gate], &plan.gates[(gate + 1) % plan.gates.len()]);
        (to.share - from.share).abs() * (to.across() - from.across()).mag() / 4.0
    };
    model.bulge = (0..chords.len()).map(bulge).fold(model.bulge, f64::max);
    Ok(())
}

/// The turn at each gate per metre of its two chords. An open end takes its neighbour's.
fn curvatures(gates: &[Section], chords: &[DVec3], closed: bool) -> Vec<f64> {
    let count = gates.len();
    let at = |gate: usize| {
        let (before, after) = (chords[(gate + count - 1) % count], chords[gate]);
        2.0 * turn_about(gates[gate].up, before, after) / (before.mag() + after.mag())
    };
    match (closed, count) {
        (true, _) => (0..count).map(at).collect(),
        (false, 2) => vec![0.0; 2],
        (false, _) => (0..count).map(|gate| at(gate.clamp(1, count - 2))).collect(),
    }
}

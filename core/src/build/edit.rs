//! New tracks made from a finished one. Branches, gaps and warnings are carried over.

use ultraviolet::DVec3;

use super::assemble::check_gate_count;
use super::branch::Branch;
use super::builder::TrackBuilder;
use crate::description::AxesConversion;
use crate::support::math::lerp;
use crate::support::polyline::distances;
use crate::tables::{Model, RouteCells, Section};
use crate::track::TrackModel;
use crate::{Gate, Junction, Track, TrackError};

/// Metres within which a gate serves as a new start line.
const SAME_PLACE: f64 = 1e-3;

/// The gates of every route, and how a range of `s` moves to the new track.
struct Edit<'a> {
    routes: Vec<Vec<Section>>,
    move_s: &'a dyn Fn(f64) -> f64,
    reverse: bool,
}

impl Track {
    /// The track driven the other way, from the same start line or from the other end.
    ///
    /// # Errors
    /// Like every method that makes a new track, for the reasons of [`TrackBuilder::build`].
    pub fn reversed(&self) -> Result<Self, TrackError> {
        let mut routes = self.model().sections();
        for gates in &mut routes {
            gates.reverse();
            gates.iter_mut().for_each(|gate| {
                *gate = Section { left: gate.right, right: gate.left, share: 1.0 - gate.share, ..*gate }
            });
        }
        routes[0].rotate_right(usize::from(self.is_closed()));
        self.rebuilt(Edit { routes, move_s: &|s| self.length() - s, reverse: true }, |builder| builder)
    }

    /// The circuit with its start line moved to `s`.
    ///
    /// # Errors
    /// If the track is open, or `s` is not finite.
    pub fn with_start_at(&self, s: f64) -> Result<Self, TrackError> {
        if !self.is_closed() || !s.is_finite() {
            return Err(TrackError::new("the start line can only be moved on a circuit, and to a finite s"));
        }
        let (model, s) = (self.model(), self.model().wrap(s));
        let rows: Vec<usize> = model.given_gates(0).collect();
        let next = rows.partition_point(|&row| model.table.s[row] < s - SAME_PLACE);
        let next_s = rows.get(next).map_or(model.length, |&row| model.table.s[row]);
        let mut routes = model.sections();
        routes[0].rotate_left(next);
        let start = if next_s - s > SAME_PLACE { s } else { next_s };
        if start < next_s {
            routes[0].insert(0, model.section_at(0, s));
        }
        self.rebuilt(Edit { routes, move_s: &|s| s - start, reverse: false }, |builder| builder)
    }

    /// The track with evenly spaced gates on every route, about `spacing` metres apart.
    ///
    /// # Errors
    /// If the spacing is not positive, or gives too many gates.
    pub fn resampled(&self, spacing: f64) -> Result<Self, TrackError> {
        check_positive("spacing", spacing)?;
        let model = self.model();
        check_gate_count(
            (model.routes.iter().map(|route| route.scale.length).sum::<f64>() / spacing) as usize,
        )?;
        let stations = |number: usize| -> Vec<f64> {
            let (route, closed) = (&model.routes[number], model.closed && number == 0);
            let segments = ((route.scale.length / spacing).round() as usize).max(if closed { 3 } else { 1 });
            let station =
                |gate: usize| route.scale.s_at(route.scale.length * (gate as f64 / segments as f64));
            (0..segments + usize::from(!closed)).map(station).collect()
        };
        let gates =
            |number: usize| stations(number).into_iter().map(|s| model.section_at(number, s)).collect();
        self.reshaped((0..model.routes.len()).map(gates).collect(), stations(0))
    }

    /// The track with noise removed: each gate is fitted to those within `radius` metres along its route.
    /// Bends keep their size, but detail much shorter than the radius is lost.
    ///
    /// # Errors
    /// If the radius is not positive.
    pub fn smoothed(&self, radius: f64) -> Result<Self, TrackError> {
        check_positive("smoothing radius", radius)?;
        let model = self.model();
        let smooth = |(route, gates): (usize, &Vec<Section>)| {
            crate::build::smooth::smoothed(gates, model.closed && route == 0, radius)
        };
        let routes = model.sections().iter().enumerate().map(smooth).collect();
        self.reshaped(routes, model.given_gates(0).map(|row| model.table.s[row]).collect())
    }

    /// The track with one more branch; see [`TrackBuilder::branch`].
    ///
    /// # Errors
    /// If the branch is bad, or does not fit the track.
    pub fn with_branch(&self, branch: Branch) -> Result<Self, TrackError> {
        self.rebuilt(Edit { routes: self.model().sections(), move_s: &|s| s, reverse: false }, |builder| {
            builder.branch(branch.tied_by_shares(|end| self.model().share_at(end)))
        })
    }

    /// The track with one more gap; see [`TrackBuilder::gap`].
    ///
    /// # Errors
    /// If the range does not lie along the route.
    pub fn with_gap(&self, route: usize, from_s: f64, to_s: f64) -> Result<Self, TrackError> {
        let edit = Edit { routes: self.model().sections(), move_s: &|s| s, reverse: false };
        self.rebuilt(edit, |builder| builder.gap(route, from_s, to_s))
    }

    /// The ranges of `s` on a route that have no surface. One that spans the start line may come as two.
    pub fn gaps(&self, route: usize) -> Vec<[f64; 2]> {
        let model = self.model();
        let mut gaps: Vec<[f64; 2]> = Vec::new();
        for cell in
            model.routes.get(route).map_or(0..0, |route| route.cells()).filter(|&cell| model.table.gap[cell])
        {
            match gaps.last_mut().filter(|gap| gap[1] == model.table.s[cell]) {
                Some(gap) => gap[1] = model.table.s[cell + 1],
                None => gaps.push([model.table.s[cell], model.table.s[cell + 1]]),
            }
        }
        gaps.into_iter()
            .map(|[from, to]| [model.wrap(from), if to > model.length { model.wrap(to) } else { to }])
            .collect()
    }

    /// `old_s` holds, for each new gate of the main road, its `s` on this track.
    fn reshaped(&self, routes: Vec<Vec<Section>>, mut old_s: Vec<f64>) -> Result<Self, TrackError> {
        let new_s =
            distances(&routes[0].iter().map(Section::centre).collect::<Vec<DVec3>>(), self.is_closed());
        old_s.resize(new_s.len(), self.length());
        let move_s = |s: f64| {
            let index = old_s.partition_point(|&start| start <= s).clamp(1, old_s.len() - 1) - 1;
            lerp(new_s[index], new_s[index + 1], (s - old_s[index]) / (old_s[index + 1] - old_s[index]))
        };
        self.rebuilt(Edit { routes, move_s: &move_s, reverse: false }, |builder| builder)
    }

    fn rebuilt(
        &self,
        edit: Edit<'_>,
        extend: impl FnOnce(TrackBuilder) -> TrackBuilder,
    ) -> Result<Self, TrackError> {
        let model = self.model();
        let centres: Vec<DVec3> = edit.routes[0].iter().map(Section::centre).collect();
        let length = distances(&centres, model.closed).pop().unwrap_or(0.0);
        let moved = |s: f64| {
            if model.closed {
                (edit.move_s)(s).rem_euclid(length)
            } else {
                (edit.move_s)(s).clamp(0.0, length)
            }
        };
        let moved_range = |[from, to]: [f64; 2]| {
            if edit.reverse { [moved(to), moved(from)] } else { [moved(from), moved(to)] }
        };
        let gates = |route: usize| edit.routes[route].iter().map(|gate| model.gate_in_world(gate));

        let mut builder = TrackBuilder::from_gates(gates(0)).closed(model.closed).axes(model.axes);
        for (number, route) in model.routes.iter().enumerate() {
            if let Some(ends) = route.junctions {
                let [fork, join] = if edit.reverse { [ends[1], ends[0]] } else { ends };
                let [fork_s, join_s] =
                    [fork, join].map(|end| if end.route == 0 { moved(end.s) } else { end.s });
                let share_at =
                    |end| model.share_at(end).map(|share| if edit.reverse { 1.0 - share } else { share });
                builder = builder.branch(
                    Branch::from_gates(gates(number))
                        .fork(fork.route, fork_s)
                        .join(join.route, join_s)
                        .tied_by_shares(share_at)
                        .keeping_pace(route.scale.parting.is_some()),
                );
            }
            for [from, to] in self.gaps(number).into_iter().map(moved_range) {
                builder = builder.gap(number, from, to);
            }
        }
        let mut track = extend(builder).build()?;
        if let Some(new) = track.model_mut() {
            let carried = model.warnings.iter().map(|old| {
                crate::description::warning(
                    old.kind,
                    old.route,
                    moved_range([old.from_s, old.to_s]),
                    old.gate,
                )
            });
            new.warnings.splice(0..0, carried);
            (new.origin, new.closure_guessed) = (model.origin, model.closure_guessed);
        }
        Ok(track)
    }
}

fn check_positive(what: &str, metres: f64) -> Result<(), TrackError> {
    if metres > 0.0 && metres.is_finite() {
        return Ok(());
    }
    Err(TrackError::new(format!("the {what} must be a positive number of metres, not {metres}")))
}

impl Model {
    fn sections(&self) -> Vec<Vec<Section>> {
        (0..self.routes.len())
            .map(|route| self.given_gates(route).map(|row| self.table.gate(row)).collect())
            .collect()
    }

    /// The share of a route's length at which a place lies. `None` if it is not on the route.
    fn share_at(&self, Junction { route, s, .. }: Junction) -> Option<f64> {
        let route = self.routes.get(route)?;
        let share = route.scale.metres_at(self.unwrap_on(route, s)) / route.scale.length;
        (-1e-6..=1.0 + 1e-6).contains(&share).then(|| share.clamp(0.0, 1.0))
    }

    /// `s` is as the table counts it on that route.
    fn section_at(&self, route: usize, s: f64) -> Section {
        let cell = self.routes[route].finder.cell_at(&self.table.s, s);
        self.table.section(cell, self.table.fraction(cell, s))
    }

    pub(crate) fn gate_in_world(&self, gate: &Section) -> Gate {
        let [left, right, up, centre] =
            [gate.left, gate.right, gate.up, gate.centre()].map(|vector| self.axes.to_world(vector));
        Gate::new(left, right).with_up(up).with_centre(centre)
    }
}

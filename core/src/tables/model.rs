//! Everything that a track holds, as the other trackspace crates see it.

use std::sync::{Arc, OnceLock};

use super::cell_finder::CellFinder;
use super::index::{Index, build_index};
use super::{
    CellGuess, Clearances, Corridors, Directions, GateColumns, GatePlanes, GateTable, INDEXED_HEIGHTS,
    Outline, PackedGate, Route,
};
use crate::support::digest::Digest;
use crate::tables::route::RouteCells;
use crate::{Axes, GeoOrigin, Warning};

/// A place along a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The cell in the gate table.
    pub cell: usize,
    /// The fraction of the cell; outside 0 to 1 only past the ends of an open track.
    pub t: f64,
}

/// The immutable data behind a [`Track`](crate::Track).
#[allow(missing_docs, reason = "see the methods of `Track`")]
pub struct Model {
    pub table: GateTable,
    pub packed: Vec<PackedGate>,
    pub cell_guess: CellGuess,
    pub routes: Vec<Route>,
    pub length: f64,
    pub closed: bool,
    pub closure_guessed: bool,
    pub axes: Axes,
    pub origin: Option<GeoOrigin>,
    pub warnings: Vec<Warning>,
    /// The most metres per unit of `s`, on any route.
    pub most_metres_per_s: f64,
    /// The farthest that a blended centre point strays from the chord between two gates' centre points.
    pub bulge: f64,
    /// See [`Self::digest`].
    pub(crate) digest: OnceLock<u64>,
    /// See [`Self::index`].
    pub(crate) index: OnceLock<Index>,
    /// See [`Self::directions`].
    pub(crate) directions: OnceLock<Directions>,
    /// See [`Self::clearances`].
    pub(crate) clearances: OnceLock<Arc<Clearances>>,
    /// See [`Self::outline`].
    pub(crate) outline: OnceLock<Outline>,
    /// See [`Self::corridors`].
    pub(crate) corridors: OnceLock<Corridors>,
    /// See [`Self::gate_columns`].
    pub(crate) gate_columns: OnceLock<GateColumns>,
    /// See [`Self::gate_planes`].
    pub(crate) gate_planes: OnceLock<GatePlanes>,
}

impl Model {
    /// The R-tree, which is built on first use.
    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| build_index(&self.table, &self.routes))
    }

    /// The gates' directions in f32, which are made on first use.
    pub fn directions(&self) -> &Directions {
        self.directions.get_or_init(|| Directions::new(&self.table))
    }

    /// The clearances for a height band. Bands within the default one share theirs.
    pub fn clearances(&self, [low, high]: [f64; 2]) -> Arc<Clearances> {
        let usual = INDEXED_HEIGHTS.map(f64::from);
        if usual[0] <= low && high <= usual[1] {
            Arc::clone(self.clearances.get_or_init(|| Arc::new(Clearances::new(&self.table, usual))))
        } else {
            Arc::new(Clearances::new(&self.table, [low, high]))
        }
    }

    /// The walls and openings, which are found on first use.
    #[inline]
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(&self.table, &self.routes, self.closed, self.index()))
    }

    /// The regions that are clear of walls, which are found on first use.
    #[inline]
    pub fn corridors(&self) -> &Corridors {
        self.corridors.get_or_init(|| Corridors::new(&self.table, &self.routes, self.closed))
    }

    /// The gates as scans read them, made on first use.
    #[inline]
    pub fn gate_columns(&self) -> &GateColumns {
        self.gate_columns.get_or_init(|| GateColumns::new(&self.table))
    }

    /// The gates as ray casts read them, made on first use.
    #[inline]
    pub fn gate_planes(&self) -> &GatePlanes {
        self.gate_planes.get_or_init(|| GatePlanes::new(&self.table))
    }

    /// The cell after or before one on its route: across a circuit's start line, but not past the route's ends.
    #[inline(always)]
    pub fn next_cell(&self, cell: usize, forward: bool) -> Option<usize> {
        let cells = self.route_of(cell).cells();
        let (end, other_end) =
            if forward { (cells.end - 1, cells.start) } else { (cells.start, cells.end - 1) };
        match cell == end {
            true => (self.closed && cells.start == 0).then_some(other_end),
            false => Some(if forward { cell + 1 } else { cell - 1 }),
        }
    }

    /// The route that a cell belongs to.
    #[inline]
    pub fn route_of(&self, cell: usize) -> &Route {
        &self.routes[usize::from(self.table.route[cell])]
    }

    /// Brings `s` into `0..length` on a circuit.
    #[inline]
    pub fn wrap(&self, s: f64) -> f64 {
        if !self.closed || (0.0..self.length).contains(&s) {
            return s;
        }
        // A tiny negative value rounds up to the length itself.
        let wrapped = s.rem_euclid(self.length);
        if wrapped >= self.length { 0.0 } else { wrapped }
    }

    /// A difference of `s`, taken the shorter way round a circuit: in `(-length / 2, length / 2]`.
    #[inline]
    pub fn shorter_way(&self, difference: f64) -> f64 {
        if !self.closed || difference.abs() < self.length / 2.0 {
            return difference;
        }
        let forward = self.wrap(difference);
        if forward > self.length / 2.0 { forward - self.length } else { forward }
    }

    /// `s` as the table counts it on a route: moved by whole laps to be nearest to the route's range.
    #[inline]
    pub fn unwrap_on(&self, route: &Route, s: f64) -> f64 {
        let [start, end] = route.scale.range;
        if !self.closed || (start..end).contains(&s) {
            s
        } else if route.junctions.is_none() {
            self.wrap(s)
        } else {
            let middle = (start + end) / 2.0;
            middle + self.shorter_way(s - middle)
        }
    }

    /// The spot at `s` on a route. Before a branch's fork and after its join, it lies on the adjoining route.
    #[inline]
    pub fn spot(&self, route: usize, s: f64) -> Spot {
        let mut route = &self.routes[route];
        loop {
            let s = self.unwrap_on(route, s);
            match route.junctions {
                Some([fork, _]) if s < route.scale.range[0] => route = &self.routes[fork.route],
                Some([_, join]) if s > route.scale.range[1] => route = &self.routes[join.route],
                _ => {
                    let cell = route.finder.cell_at(&self.table.s, s);
                    return Spot { cell, t: self.table.fraction(cell, s) };
                }
            }
        }
    }

    /// Finds the cells of the main road.
    #[inline(always)]
    pub fn main_cells(&self) -> &CellFinder {
        &self.routes[0].finder
    }

    /// The route and `s` reached by driving some metres from `s` on a route, backward if negative.
    /// It leaves a branch at its ends, and never turns into one.
    #[inline]
    pub fn advance(&self, mut route: usize, mut s: f64, mut metres: f64) -> (usize, f64) {
        while let Some([fork, join]) = self.routes[route].junctions {
            let branch = &self.routes[route];
            let ([start, end], here) = (branch.scale.range, self.unwrap_on(branch, s));
            if here < start || here > end {
                route = if here < start { fork.route } else { join.route };
                continue;
            }
            let reached = branch.scale.metres_at(here) + metres;
            (route, s, metres) = match reached {
                before if before < 0.0 => (fork.route, fork.s, before),
                after if after > branch.scale.length => (join.route, join.s, after - branch.scale.length),
                _ => return (route, self.wrap(branch.scale.s_at(reached))),
            };
        }
        (route, self.wrap(s + metres))
    }

    /// The gates of a route that were given to the builder, and not inserted. A circuit's first gate is not repeated.
    pub fn given_gates(&self, route: usize) -> impl Iterator<Item = usize> + '_ {
        let gates =
            if route == 0 && self.closed { self.routes[0].cells() } else { self.routes[route].gates() };
        gates.filter(|&index| !self.table.inserted[index])
    }

    /// A hash of all that coordinates depend on. Snapshots store it, so it may never change.
    pub fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| {
            let (table, mut digest) = (&self.table, Digest::default());
            digest.add(self.axes as u64 * 2 + u64::from(self.closed));
            for index in (0..table.gates()).filter(|&index| !table.inserted[index]) {
                let vectors = [table.left[index], table.right[index], table.up[index]];
                let numbers = vectors
                    .into_iter()
                    .flat_map(<[f64; 3]>::from)
                    .chain([table.share[index], table.s[index]]);
                numbers.for_each(|number| digest.add(number.to_bits()));
                digest.add(u64::from(table.route[index]) * 2 + u64::from(table.gap[index]));
            }
            digest.value()
        })
    }
}

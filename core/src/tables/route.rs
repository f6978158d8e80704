//! The main road and its branches.

use std::ops::Range;

use super::Scale;
use super::cell_finder::CellFinder;

/// Where a branch leaves or meets another route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Junction {
    /// The other route, which always has a lower number.
    pub route: usize,
    /// The place on it.
    pub s: f64,
}

/// Makes one, which only these crates may.
pub fn junction(route: usize, s: f64) -> Junction {
    Junction { route, s }
}

/// The main road, or one branch.
#[derive(Clone, Debug)]
pub struct Route {
    pub(crate) gates: Range<usize>,
    pub(crate) scale: Scale,
    pub(crate) junctions: Option<[Junction; 2]>,
    pub(crate) finder: CellFinder,
}

impl Route {
    pub(crate) fn new(
        gates: Range<usize>,
        s: &[f64],
        scale: Scale,
        junctions: Option<[Junction; 2]>,
    ) -> Self {
        Self { finder: CellFinder::new(s, gates.clone(), scale.range), gates, scale, junctions }
    }

    /// Metres along the route's own centreline.
    pub fn length(&self) -> f64 {
        self.scale.length
    }

    /// Where a branch starts; `None` for the main road.
    pub fn fork(&self) -> Option<Junction> {
        self.junctions.map(|[fork, _]| fork)
    }

    /// Where a branch ends; `None` for the main road.
    pub fn join(&self) -> Option<Junction> {
        self.junctions.map(|[_, join]| join)
    }
}

/// Where a route lies in the gate table.
pub trait RouteCells {
    /// Its gates in the gate table.
    fn gates(&self) -> Range<usize>;

    /// Its cells in the gate table.
    fn cells(&self) -> Range<usize>;

    /// The `s` of its first and last gates.
    fn s_range(&self) -> [f64; 2];

    /// How its `s` grows with the metres along it.
    fn scale(&self) -> &Scale;

    /// Metres driven per unit of `s`, on average: 1 on the main road.
    fn metres_per_s(&self) -> f64;
}

impl RouteCells for Route {
    #[inline]
    fn gates(&self) -> Range<usize> {
        self.gates.clone()
    }

    #[inline]
    fn cells(&self) -> Range<usize> {
        self.gates.start..self.gates.end - 1
    }

    #[inline]
    fn s_range(&self) -> [f64; 2] {
        self.scale.range
    }

    #[inline]
    fn scale(&self) -> &Scale {
        &self.scale
    }

    #[inline]
    fn metres_per_s(&self) -> f64 {
        self.scale.length / (self.scale.range[1] - self.scale.range[0])
    }
}

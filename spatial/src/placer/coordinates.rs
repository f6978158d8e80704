//! Track coordinates as the input of a batch.

use trackspace_core::internal::{Model, prefetch_rows};

use crate::batch::{Numbers, check_length, check_range};
use crate::{CallError, Fixes, Real};

/// Borrowed track coordinates, one set per row. A tracker's [`Fixes`] convert by themselves.
///
/// On a circuit `s` may be any number of laps out. Past an open track's ends the road continues straight.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Coordinates<'a> {
    pub(super) s: &'a [f64],
    pub(super) across: Across<'a>,
    pub(super) height: Option<Numbers<'a>>,
    pub(super) route: Option<&'a [u16]>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Across<'a> {
    Centre,
    V(Numbers<'a>),
    Offset(Numbers<'a>),
}

impl<'a> Coordinates<'a> {
    /// Centre points of the main road.
    pub fn new(s: &'a [f64]) -> Self {
        Self { s, across: Across::Centre, height: None, route: None }
    }

    /// The place across the road, from -1 at the left edge to +1 at the right. It replaces an offset.
    pub fn v<T: Real>(self, v: &'a [T]) -> Self {
        Self { across: Across::V(Numbers::new(v)), ..self }
    }

    /// Metres to the right of the centre point. It replaces `v`.
    pub fn offset<T: Real>(self, offset: &'a [T]) -> Self {
        Self { across: Across::Offset(Numbers::new(offset)), ..self }
    }

    /// Metres along the road's up vector.
    pub fn height<T: Real>(self, height: &'a [T]) -> Self {
        Self { height: Some(Numbers::new(height)), ..self }
    }

    /// The route. Before a branch's fork and after its join, it is the road that leads there.
    pub fn route(self, route: &'a [u16]) -> Self {
        Self { route: Some(route), ..self }
    }

    /// Asks for the group of rows that begins at a row, if one does.
    #[inline(always)]
    pub(super) fn prefetch(&self, row: usize) {
        prefetch_rows(self.s, row);
        if let Across::V(numbers) | Across::Offset(numbers) = &self.across {
            numbers.prefetch(row);
        }
        if let Some(heights) = &self.height {
            heights.prefetch(row);
        }
    }

    pub(super) fn check(&self, model: &Model) -> Result<(), CallError> {
        let rows = self.s.len();
        if let Across::V(numbers) | Across::Offset(numbers) = self.across {
            check_length("values across the road", rows, numbers.len())?;
        }
        check_length("heights", rows, self.height.map_or(rows, |height| height.len()))?;
        check_length("routes", rows, self.route.map_or(rows, <[u16]>::len))?;
        let highest = self.route.and_then(|routes| routes.iter().copied().max()).unwrap_or(0);
        check_range(
            "a route",
            "one that the track has",
            f64::from(highest),
            usize::from(highest) < model.routes.len(),
        )
    }
}

impl<'a> From<&'a Fixes> for Coordinates<'a> {
    fn from(fixes: &'a Fixes) -> Self {
        Self::new(fixes.s()).v(fixes.v()).height(fixes.height()).route(fixes.route())
    }
}

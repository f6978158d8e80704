//! Answers a query for some rows that are on one track.

use trackspace_core::internal::{Kernel, Lanes, Model, PerRow};

use super::Coordinates;
use super::queries::{Query, Rows};
use super::spots::SpotQueue;

/// Answers from which threads pay; see docs/performance.md.
pub const PARALLEL_FROM: usize = 8192;

pub struct Piece<'a, Q: Query> {
    pub query: &'a Q,
    pub model: &'a Model,
    pub coordinates: &'a Coordinates<'a>,
    pub first: usize,
    pub answers: PerRow<'a, Q::Answer>,
}

impl<Q: Query> Kernel for Piece<'_, Q> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { query, model, coordinates, first, answers: PerRow { items, each } } = self;
        let (directions, all_rows) = (model.directions(), first..first + items.len() / each);
        let spots = SpotQueue::new(model, coordinates, query.distances(), all_rows);
        let mut rows = Rows { model, directions, coordinates, first, spots };
        for answers in items.chunks_mut(L::COUNT * each) {
            query.answer(lanes, &mut rows, answers);
            rows.first += L::COUNT;
        }
    }
}

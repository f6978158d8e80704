//! What the scalar path needs to answer questions about single positions. Its methods are in the files of their jobs.

use trackspace_core::Track;
use trackspace_core::internal::{Backend, Index, Model, Query, Scalar, TrackModel, V3};

use super::{Found, LINE_SNAP, Lateral, Probe, WorkOfPiece};
use crate::batch::{Dispatch, LoadVectors};
use crate::{Engine, HeightBand, Vectors};

/// A track, with the height band and the count of work of one piece of a batch.
pub struct Resolver<'a> {
    pub model: &'a Model,
    pub index: &'a Index,
    pub band: HeightBand,
    pub backend: Backend,
    pub work: WorkOfPiece,
}

impl<'a> Resolver<'a> {
    pub fn new(track: &'a Track, band: HeightBand, engine: &Engine) -> Self {
        let model = track.model();
        Self { model, index: model.index(), band, backend: engine.backend(), work: WorkOfPiece::default() }
    }

    /// `None` if the position in that row is not finite.
    #[inline]
    pub fn probe(&self, positions: &Vectors<'_>, row: usize) -> Option<Probe> {
        Probe::new(positions.get(row, self.model.axes), positions.is_flat())
    }

    /// What to search the index for, to find every stretch that a position may be on.
    #[inline(always)]
    pub fn query(&self, point: V3<f32>, flat: bool) -> Query {
        Query::around(point, flat, if flat { 0.0 } else { self.band.beyond_index() })
    }

    #[inline]
    pub fn found(&self, cell: usize, route: u16, s: f64, lateral: Lateral<f32>) -> Found {
        let at_line = self.model.closed && ((s - self.model.length) as f32).abs() < LINE_SNAP;
        let s = if at_line { self.model.length } else { s };
        Found { cell, route, s, lateral, on: lateral.is_on(Scalar, self.band) }
    }
}

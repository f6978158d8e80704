//! The road around the cars of many races, each on its own track.

use trackspace_core::internal::{PerRow, TrackModel};

use super::piece::{PARALLEL_FROM, Piece};
use super::queries::{Frames, Motions, Query, Samples};
use super::{Coordinates, LookAhead, Motion, RoadFrame};
use crate::batch::{Dispatch, resize_results};
use crate::races::ShardAccess;
use crate::{BatchCars, CallError, Vectors};

/// These answer as a [`Placer`](crate::Placer) does, at every row's latest fix. A row that no race has gets zeros.
impl BatchCars<'_> {
    /// As [`Placer::frames`](crate::Placer::frames).
    ///
    /// # Errors
    /// If the answers do not fit in memory.
    pub fn frames(&self, frames: &mut Vec<RoadFrame>) -> Result<(), CallError> {
        self.ask(&Frames, frames)
    }

    /// As [`Placer::motion`](crate::Placer::motion).
    ///
    /// # Errors
    /// If there is not one vector of each kind per row.
    pub fn motion<'v>(
        &self,
        velocities: impl Into<Vectors<'v>>,
        headings: impl Into<Vectors<'v>>,
        motions: &mut Vec<Motion>,
    ) -> Result<(), CallError> {
        self.ask(&Motions { velocities: velocities.into(), headings: headings.into() }, motions)
    }

    /// As [`Placer::look_ahead`](crate::Placer::look_ahead).
    ///
    /// # Errors
    /// If there is not one vector of each kind per row, or the answers do not fit in memory.
    pub fn look_ahead<'v>(
        &self,
        headings: impl Into<Vectors<'v>>,
        ups: Option<Vectors<'v>>,
        distances: &[f64],
        samples: &mut Vec<LookAhead>,
    ) -> Result<(), CallError> {
        self.ask(&Samples { headings: headings.into(), ups, distances }, samples)
    }

    fn ask<Q: Query>(&self, query: &Q, answers: &mut Vec<Q::Answer>) -> Result<(), CallError> {
        let (coordinates, each) = (&Coordinates::from(self.fixes()), query.answers_per_row());
        query.check(self.rows())?;
        resize_results(answers, self.rows(), each, Q::Answer::default())?;
        if answers.is_empty() {
            return Ok(());
        }
        self.engine().for_pieces(PerRow { items: answers, each }, PARALLEL_FROM / each, |start, answers| {
            for (rows, tracker) in self.runs(start..start + answers.items.len() / each) {
                let items = &mut answers.items[(rows.start - start) * each..][..rows.len() * each];
                match tracker.map(|(tracker, _)| tracker.track().model()) {
                    Some(model) => {
                        let piece = Piece {
                            query,
                            model,
                            coordinates,
                            first: rows.start,
                            answers: PerRow { items, each },
                        };
                        self.engine().backend().run(piece);
                    }
                    None => items.fill(Q::Answer::default()),
                }
            }
        });
        Ok(())
    }
}

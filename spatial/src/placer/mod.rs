//! The other direction, in batches: from track coordinates to the world.

mod answers;
mod batch;
mod coordinates;
mod piece;
mod queries;
mod sections;
mod spots;

use trackspace_core::Track;
use trackspace_core::internal::{PerRow, TrackModel};

use crate::batch::{Dispatch, resize_results};
use crate::{CallError, Engine, Vectors};
pub use answers::{LookAhead, Motion, RoadFrame};
pub use coordinates::Coordinates;
use piece::{PARALLEL_FROM, Piece};
use queries::{Frames, Motions, Positions, Query, Samples};

/// Answers questions about batches of track coordinates.
///
/// Each call replaces the contents of the vector that it is given, and allocates nothing once that is large
/// enough. A row with a number that is not finite gets answers that are not finite, and disturbs no other.
/// Every call fails, with the vector unchanged, if its columns differ in length or name a missing route, or if
/// the answers do not fit in memory.
#[derive(Clone, Debug)]
pub struct Placer {
    track: Track,
    engine: Engine,
}

impl Placer {
    /// A placer with the default engine.
    pub fn new(track: &Track) -> Self {
        track.model().directions();
        Self { track: track.clone(), engine: Engine::new() }
    }

    /// Chooses the SIMD level and the threads.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The world position of each row.
    pub fn place<'a>(
        &self,
        at: impl Into<Coordinates<'a>>,
        positions: &mut Vec<[f64; 3]>,
    ) -> Result<(), CallError> {
        self.ask(&at.into(), &Positions, positions)
    }

    /// The world position of each row, with the road's frame, widths and curvature there.
    pub fn frames<'a>(
        &self,
        at: impl Into<Coordinates<'a>>,
        frames: &mut Vec<RoadFrame>,
    ) -> Result<(), CallError> {
        self.ask(&at.into(), &Frames, frames)
    }

    /// Each row's world velocity and heading, in the road's frame. Headings may have any length.
    pub fn motion<'a>(
        &self,
        at: impl Into<Coordinates<'a>>,
        velocities: impl Into<Vectors<'a>>,
        headings: impl Into<Vectors<'a>>,
        motions: &mut Vec<Motion>,
    ) -> Result<(), CallError> {
        self.ask(&at.into(), &Motions { velocities: velocities.into(), headings: headings.into() }, motions)
    }

    /// The road at each of some distances ahead of each car, in the car's own frame: all samples of the first
    /// car, then those of the second, and so on. Negative distances look behind.
    ///
    /// A car's frame is its heading and its up vector, which is the road's if `ups` is `None`. Samples stay on
    /// the car's route, and follow a branch through its join.
    pub fn look_ahead<'a>(
        &self,
        at: impl Into<Coordinates<'a>>,
        headings: impl Into<Vectors<'a>>,
        ups: Option<Vectors<'a>>,
        distances: &[f64],
        samples: &mut Vec<LookAhead>,
    ) -> Result<(), CallError> {
        self.ask(&at.into(), &Samples { headings: headings.into(), ups, distances }, samples)
    }

    fn ask<Q: Query>(
        &self,
        at: &Coordinates<'_>,
        query: &Q,
        answers: &mut Vec<Q::Answer>,
    ) -> Result<(), CallError> {
        let (model, each) = (self.track.model(), query.answers_per_row());
        query.check(at.s.len())?;
        at.check(model)?;
        resize_results(answers, at.s.len(), each, Q::Answer::default())?;
        if !answers.is_empty() {
            self.engine.for_pieces(
                PerRow { items: answers, each },
                PARALLEL_FROM / each,
                |first, answers| {
                    self.engine.backend().run(Piece { query, model, coordinates: at, first, answers });
                },
            );
        }
        Ok(())
    }
}

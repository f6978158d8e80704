//! The public face of ray casts.

use trackspace_core::Track;
use trackspace_core::internal::{PerRow, TrackModel};

use super::RayHit;
use super::kernel::{CastPiece, Rays};
use crate::batch::{Dispatch, check_length, check_range, resize_results};
use crate::races::ShardAccess;
use crate::{BatchCars, CallError, Engine, HeightBand, Vectors};

/// Rays from which threads pay.
const PARALLEL_FROM: usize = 4096;

/// Casts rays from anywhere against the road's true surface, twisted quads included, and on request against its walls.
/// No ray passes between two segments. A gap has no surface, and neither has the road past the ends of an open track.
///
/// ```
/// # use trackspace_core::{Generator, TrackKind};
/// # use trackspace_spatial::Raycaster;
/// let track = Generator::new(TrackKind::Oval).build()?;
/// let mut hits = Vec::new();
/// Raycaster::new(&track).cast(&[track.place(100.0, 0.5, 0.4)], &[[0.0, 0.0, -1.0]], 1.0, &mut hits)?;
/// assert!((hits[0].distance - 0.4).abs() < 1e-6 && (hits[0].s - 100.0).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Raycaster {
    track: Track,
    engine: Engine,
    walls: Option<HeightBand>,
}

impl Raycaster {
    /// A caster for the road's surface alone, with the default engine.
    pub fn new(track: &Track) -> Self {
        track.model().index();
        track.model().gate_planes();
        Self { track: track.clone(), engine: Engine::new(), walls: None }
    }

    /// Chooses the SIMD level and the threads.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Lets the walls stop rays too. They stand on the track's outline, between these heights.
    #[must_use]
    pub fn with_walls(self, band: HeightBand) -> Self {
        self.track.model().outline();
        Self { walls: Some(band), ..self }
    }

    /// Replaces the contents of `hits` by each ray's first hit within `max_distance` metres, which may be infinite.
    /// There is one direction per origin, or one for all, of any length. On a mounted track the origins are
    /// [`Vectors::local_to`] its pose; directions and normals stay in the world. List the rays of one car together:
    /// they then share one search.
    ///
    /// # Errors
    /// If the counts differ, the origins have only two components, or the distance is negative or NaN.
    pub fn cast<'a>(
        &self,
        origins: impl Into<Vectors<'a>>,
        directions: impl Into<Vectors<'a>>,
        max_distance: f64,
        hits: &mut Vec<RayHit>,
    ) -> Result<(), CallError> {
        let rays =
            Rays { origins: origins.into(), directions: directions.into(), max_distance, walls: self.walls };
        self.run(rays, hits)
    }

    fn run(&self, rays: Rays<'_>, hits: &mut Vec<RayHit>) -> Result<(), CallError> {
        prepare(&rays, hits)?;
        self.engine.for_pieces(PerRow { items: hits, each: 1 }, PARALLEL_FROM, |first, piece| {
            self.engine.backend().run(CastPiece {
                rays,
                model: self.track.model(),
                first,
                hits: piece.items,
            });
        });
        Ok(())
    }
}

/// Casts rays in all races of a batch, each against its own race's track.
#[derive(Clone, Debug, Default)]
pub struct BatchRaycaster {
    walls: Option<HeightBand>,
}

impl BatchRaycaster {
    /// A caster for the roads' surfaces alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`Raycaster::with_walls`].
    #[must_use]
    pub fn with_walls(self, band: HeightBand) -> Self {
        Self { walls: Some(band) }
    }

    /// As [`Raycaster::cast`], with the same number of rays for every row of the batch: those of the first row, then
    /// those of the second, and so on. The rays of a row that no race has miss.
    ///
    /// # Errors
    /// As there, or if the rays cannot be shared equally among the rows.
    pub fn cast<'a>(
        &self,
        cars: BatchCars<'_>,
        origins: impl Into<Vectors<'a>>,
        directions: impl Into<Vectors<'a>>,
        max_distance: f64,
        hits: &mut Vec<RayHit>,
    ) -> Result<(), CallError> {
        let rays =
            Rays { origins: origins.into(), directions: directions.into(), max_distance, walls: self.walls };
        cast_in_batch(cars, rays, hits)
    }
}

fn cast_in_batch(cars: BatchCars<'_>, rays: Rays<'_>, hits: &mut Vec<RayHit>) -> Result<(), CallError> {
    let (count, engine) = (rays.origins.len(), cars.engine());
    check_range(
        "the number of rays",
        "a multiple of the batch's rows",
        count as f64,
        count.is_multiple_of(cars.rows()),
    )?;
    prepare(&rays, hits)?;
    let each = (count / cars.rows().max(1)).max(1);
    engine.for_pieces(PerRow { items: hits, each }, PARALLEL_FROM / each, |first, piece| {
        for (rows, shard) in cars.runs(first..first + piece.items.len() / each) {
            let hits = &mut piece.items[(rows.start - first) * each..][..rows.len() * each];
            match shard.map(|(tracker, _)| tracker.track().model()) {
                Some(model) => {
                    engine.backend().run(CastPiece { rays, model, first: rows.start * each, hits })
                }
                None => hits.fill(RayHit::default()),
            }
        }
    });
    Ok(())
}

/// Checks a call, and makes room for its results.
fn prepare(rays: &Rays<'_>, hits: &mut Vec<RayHit>) -> Result<(), CallError> {
    let Rays { origins, directions, max_distance, .. } = *rays;
    origins.check_solid()?;
    check_length("directions", if directions.len() == 1 { 1 } else { origins.len() }, directions.len())?;
    check_range("the greatest distance", "0 or more", max_distance, max_distance >= 0.0)?;
    resize_results(hits, origins.len(), 1, RayHit::default())
}

//! Rays against the road and its walls.

use std::mem::MaybeUninit;

use trackspace::{BatchRaycaster, Engine, HeightBand, RayHit, Raycaster, Track};

use crate::batch::races::Batch;
use crate::spatial::pose::{TrackspacePose, mounted, pose_of};
use crate::support::engine::engine_of;
use crate::support::memory::{output, required, scratch, through};
use crate::support::options::{defaults, or_defaults, sized, with};
use crate::support::outcome::{Outcome, TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};

/// Begin with `trackspace_ray_options()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceRayOptions<'a> {
    pub size: usize,
    /// Whether walls stop rays too, and the heights between which they stand.
    pub walls: bool,
    pub lowest_height: f64,
    pub greatest_height: f64,
    /// What the track is mounted on, or NULL. Rays and results are in the world either way.
    pub pose: Option<&'a TrackspacePose>,
    /// A batch uses its own.
    pub engine: Option<&'a Engine>,
}

sized!(TrackspaceRayOptions<'_>);

impl Default for TrackspaceRayOptions<'_> {
    fn default() -> Self {
        let band = HeightBand::default();
        Self {
            size: size_of::<Self>(),
            walls: false,
            lowest_height: band.low(),
            greatest_height: band.high(),
            pose: None,
            engine: None,
        }
    }
}

/// Where a ray first meets the track. After a miss the distance is infinite, and the other numbers are NaN.
#[repr(C)]
pub struct TrackspaceRayHit {
    pub distance: f64,
    pub s: f64,
    /// Of the surface, on the side that the ray comes from.
    pub normal: [f32; 3],
    pub v: f32,
    /// Above the road, which is 0 except on a wall.
    pub height: f32,
    pub route: u16,
    pub is_wall: bool,
}

impl From<RayHit> for TrackspaceRayHit {
    fn from(RayHit { distance, s, normal, v, height, route, is_wall, .. }: RayHit) -> Self {
        Self { distance, s, normal, v, height, route, is_wall }
    }
}

impl TrackspaceRayOptions<'_> {
    fn walls(&self) -> Outcome<Option<HeightBand>> {
        Ok(self.walls.then(|| HeightBand::new(self.lowest_height, self.greatest_height)).transpose()?)
    }
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_ray_options(
    options: Option<&mut MaybeUninit<TrackspaceRayOptions>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}

/// Each ray's first hit within a distance, which may be infinite. There is one direction per origin, or one for all.
/// List the rays of one car together: they then share one search. The options may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_cast(
    track: Option<&Track>,
    origins: Option<&TrackspaceVectors>,
    directions: Option<&TrackspaceVectors>,
    max_distance: f64,
    options: Option<&TrackspaceRayOptions>,
    hits: *mut TrackspaceRayHit,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let options = or_defaults(options)?;
        let caster = Raycaster::new(required(track, "track")?).with_engine(engine_of(options.engine));
        let (caster, pose) = (with(caster, options.walls()?, Raycaster::with_walls), pose_of(options.pose)?);
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let (origins, directions) = (
                mounted(vectors::read(origins, "origins")?, pose.as_ref())?,
                vectors::read(directions, "directions")?,
            );
            let slots = output(hits, capacity, origins.len(), "hits")?;
            through(scratch!(RayHit), slots, |found| caster.cast(origins, directions, max_distance, found))
        }
    })
}

/// The same with equally many rays for every row of a batch, each against its own race's track.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_cast(
    batch: Option<&Batch>,
    origins: Option<&TrackspaceVectors>,
    directions: Option<&TrackspaceVectors>,
    max_distance: f64,
    options: Option<&TrackspaceRayOptions>,
    hits: *mut TrackspaceRayHit,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (cars, options) = (required(batch, "batch")?.cars(), or_defaults(options)?);
        let (caster, pose) = (
            with(BatchRaycaster::new(), options.walls()?, BatchRaycaster::with_walls),
            pose_of(options.pose)?,
        );
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let (origins, directions) = (
                mounted(vectors::read(origins, "origins")?, pose.as_ref())?,
                vectors::read(directions, "directions")?,
            );
            let slots = output(hits, capacity, origins.len(), "hits")?;
            through(scratch!(RayHit), slots, |found| {
                caster.cast(cars, origins, directions, max_distance, found)
            })
        }
    })
}

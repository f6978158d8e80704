//! Lidar scans.

use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use trackspace::{Beams, Engine, Scan, Scanner};

use crate::spatial::cars::{Cars, TrackspaceCars};
use crate::spatial::contacts::TrackspaceBoxes;
use crate::spatial::pose::{TrackspacePose, mounted, pose_of};
use crate::support::engine::engine_of;
use crate::support::memory::{create, input, output, required, zeroed};
use crate::support::options::{defaults, or_defaults, sized, with};
use crate::support::outcome::{TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};

/// What a beam hit, if it was no box. A car's box has its row, and an obstacle the number of rows plus its index.
pub const TRACKSPACE_HIT_NOTHING: i32 = -1;
pub const TRACKSPACE_HIT_WALL: i32 = -2;
/// Road that tilts over 60 degrees from the scan's plane.
pub const TRACKSPACE_HIT_STEEP_ROAD: i32 = -3;

const _: () = assert!(
    TRACKSPACE_HIT_NOTHING == Scanner::NOTHING
        && TRACKSPACE_HIT_WALL == Scanner::WALL
        && TRACKSPACE_HIT_STEEP_ROAD == Scanner::STEEP_ROAD
);

/// A lidar. Begin with `trackspace_scanner_options()`, which has 1,080 beams over 4.7 radians and 30 m.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceScannerOptions<'a> {
    pub size: usize,
    pub beams: usize,
    pub field_of_view: f64,
    /// Unless it is NULL, the angle of each beam to the left of the heading, in place of an even fan.
    pub angles: *const f64,
    pub max_range: f64,
    /// Where it is, from the car's position.
    pub mount_forward: f64,
    pub mount_left: f64,
    /// The standard deviation of Gaussian noise, and its seed.
    pub noise: f64,
    pub seed: u64,
    pub engine: Option<&'a Engine>,
}

sized!(TrackspaceScannerOptions<'_>);

impl Default for TrackspaceScannerOptions<'_> {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            beams: 1080,
            field_of_view: 4.7,
            angles: null(),
            max_range: 30.0,
            mount_forward: 0.0,
            mount_left: 0.0,
            noise: 0.0,
            seed: 0,
            engine: None,
        }
    }
}

/// What one scan has beside its cars. Begin with `trackspace_scan_options()`, in which every pointer is NULL.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceScanOptions<'a> {
    pub size: usize,
    /// One per row. A car sees those of its own race and group.
    pub boxes: Option<&'a TrackspaceBoxes<'a>>,
    /// Further boxes, which all cars see. A batch has none.
    pub obstacles: Option<&'a TrackspaceBoxes<'a>>,
    /// Scans only from these rows, in this order.
    pub rows: *const usize,
    pub row_count: usize,
    /// What the track is mounted on.
    pub pose: Option<&'a TrackspacePose>,
    /// Gets what each beam hit, and has the same capacity as the ranges.
    pub hits: *mut i32,
}

sized!(TrackspaceScanOptions<'_>);

impl Default for TrackspaceScanOptions<'_> {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            boxes: None,
            obstacles: None,
            rows: null(),
            row_count: 0,
            pose: None,
            hits: null_mut(),
        }
    }
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_scanner_options(
    options: Option<&mut MaybeUninit<TrackspaceScannerOptions>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_scan_options(
    options: Option<&mut MaybeUninit<TrackspaceScanOptions>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}

/// It serves any track. The options may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_scanner_new(
    options: Option<&TrackspaceScannerOptions>,
    scanner: Option<&mut MaybeUninit<Option<Box<Scanner>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(scanner, "scanner", || {
            let options = or_defaults(options)?;
            let beams = if options.angles.is_null() {
                Beams::fan(options.beams, options.field_of_view)?
            } else {
                // SAFETY: the caller passes one angle per beam.
                Beams::at_angles(unsafe { input(options.angles, options.beams, "angles") }?)?
            };
            let own = Scanner::new(beams, options.max_range)?
                .with_mount(options.mount_forward, options.mount_left)?;
            Ok(own.with_noise(options.noise, options.seed)?.with_engine(engine_of(options.engine)))
        })
    })
}

/// Frees a scanner.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_scanner_free(scanner: Option<Box<Scanner>>) {
    drop(scanner);
}

/// Writes all beams of the first car, then those of the second, and so on. There is one position and one heading per
/// row, and the cars must have had those positions. The options may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_scanner_scan(
    scanner: Option<&mut Scanner>,
    cars: Option<&TrackspaceCars>,
    positions: Option<&TrackspaceVectors>,
    headings: Option<&TrackspaceVectors>,
    options: Option<&TrackspaceScanOptions>,
    ranges: *mut f32,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (scanner, cars, options) =
            (required(scanner, "scanner")?, Cars::read(cars)?, or_defaults(options)?);
        let (pose, [box_pose, obstacle_pose]) = (pose_of(options.pose)?, &mut [None, None]);
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let (positions, headings) = (
                mounted(vectors::read(positions, "positions")?, pose.as_ref())?,
                vectors::read(headings, "headings")?,
            );
            let scan = match cars {
                Cars::Tracked(tracker) => Scan::new(tracker, positions, headings),
                Cars::InBatch(cars) => Scan::in_batch(cars, positions, headings),
            };
            let scan = with(scan, options.boxes.map(|boxes| boxes.read(box_pose)).transpose()?, Scan::boxes);
            let scan = with(
                scan,
                options.obstacles.map(|boxes| boxes.read(obstacle_pose)).transpose()?,
                Scan::obstacles,
            );
            let is_listed = !options.rows.is_null() || options.row_count > 0;
            let rows = is_listed.then(|| input(options.rows, options.row_count, "rows")).transpose()?;
            let beams =
                rows.map_or(cars.rows(), <[usize]>::len).saturating_mul(scanner.beams().angles().len());
            let hits = (!options.hits.is_null())
                .then(|| output(options.hits, capacity, beams, "hits"))
                .transpose()?;
            let ranges = zeroed(output(ranges, capacity, beams, "ranges")?);
            Ok(scanner.scan_into(with(scan, rows, Scan::rows), ranges, hits.map(zeroed))?)
        }
    })
}

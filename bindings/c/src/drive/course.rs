//! Tracks as one vehicle drives them.

use std::mem::MaybeUninit;
use std::ptr::null;

use trackspace::Track;
use trackspace::drive::{Course, CourseOptions, RacingLine, Vehicle};

use crate::drive::line::method_of;
use crate::race::rules::{TrackspaceCheckpoint, checkpoints_of};
use crate::support::memory::{create, put, required};
use crate::support::options::{defaults, or_defaults, sized, unless_nan};
use crate::support::outcome::{TrackspaceResult, guard};
use crate::track::query::no_route;

/// Begin with `trackspace_course_options()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceCourseOptions<'a> {
    pub size: usize,
    /// NULL for the default car.
    pub vehicle: Option<&'a Vehicle>,
    /// What the lines keep from the edges; NaN for half the vehicle's width.
    pub margin: f64,
    /// The lines pass each of these within its range of `v`.
    pub checkpoints: *const TrackspaceCheckpoint,
    pub checkpoint_count: usize,
    /// A `TrackspaceMethod`.
    pub method: u32,
    /// The edges are solid, so the default margin leaves room for the whole body.
    pub walls: bool,
}

sized!(TrackspaceCourseOptions<'_>);

impl Default for TrackspaceCourseOptions<'_> {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            vehicle: None,
            margin: f64::NAN,
            checkpoints: null(),
            checkpoint_count: 0,
            method: 0,
            walls: false,
        }
    }
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_course_options(
    options: Option<&mut MaybeUninit<TrackspaceCourseOptions>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}

/// Plans the lines that bots drive. That is slow, so share one course among all races on it. The options may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_course_new(
    track: Option<&Track>,
    options: Option<&TrackspaceCourseOptions>,
    course: Option<&mut MaybeUninit<Option<Box<Course>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(course, "course", || {
            let (options, mut own) = (or_defaults(options)?, CourseOptions::default());
            (own.method, own.margin, own.walls) =
                (method_of(options.method)?, unless_nan(options.margin), options.walls);
            // SAFETY: the caller describes its memory truly.
            own.checkpoints = unsafe { checkpoints_of(options.checkpoints, options.checkpoint_count) }?;
            Ok(Course::with_options(
                required(track, "track")?,
                &options.vehicle.cloned().unwrap_or_default(),
                own,
            )?)
        })
    })
}

/// Frees a course.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_course_free(course: Option<Box<Course>>) {
    drop(course);
}

/// A copy of the line that takes a route.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_course_line(
    course: Option<&Course>,
    route: usize,
    line: Option<&mut MaybeUninit<Option<Box<RacingLine>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(line, "line", || {
            required(course, "course")?.line(route).cloned().ok_or_else(|| no_route(route))
        })
    })
}

/// The seconds of a perfect lap.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_course_ideal_lap_time(
    course: Option<&Course>,
    seconds: Option<&mut MaybeUninit<f64>>,
) -> TrackspaceResult {
    guard(|| put(seconds, "seconds", required(course, "course")?.ideal_lap_time()))
}

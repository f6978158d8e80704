//! Tracks with branches and gaps, and tracks that are made from others.

use std::mem::MaybeUninit;
use std::ptr::null;

use trackspace::{Branch, CentrePoint, Gate, GeoOrigin, Track, TrackBuilder};

use crate::support::memory::{create, input, required};
use crate::support::options::{defaults, or_defaults, sized};
use crate::support::outcome::{Failure, Outcome, TrackspaceResult, guard};
use crate::track::build::{TrackspaceCentrePoint, TrackspaceGate, TrackspaceTrackOptions, build};

/// One route's road, in driving order: either a centreline or gates.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceRoad {
    pub points: *const TrackspaceCentrePoint,
    pub point_count: usize,
    pub gates: *const TrackspaceGate,
    pub gate_count: usize,
}

/// A place where a branch meets another route. With all zero it is found: the nearest to the branch's end.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct TrackspaceJunction {
    pub s: f64,
    pub route: usize,
    pub present: bool,
}

/// A pit lane or a shortcut, from its fork to its join.
#[repr(C)]
pub struct TrackspaceBranch {
    pub road: TrackspaceRoad,
    pub fork: TrackspaceJunction,
    pub join: TrackspaceJunction,
}

/// A range of a route that has no surface, such as a jump.
#[repr(C)]
pub struct TrackspaceRoadGap {
    pub route: usize,
    pub from_s: f64,
    pub to_s: f64,
}

/// All that a track has beside its main road. Begin with `trackspace_build_options()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceBuildOptions {
    pub size: usize,
    pub track: TrackspaceTrackOptions,
    /// They become the routes from 1 on.
    pub branches: *const TrackspaceBranch,
    pub branch_count: usize,
    pub gaps: *const TrackspaceRoadGap,
    pub gap_count: usize,
    /// Where the world's origin is on Earth, in degrees; NaN if it is nowhere.
    pub latitude: f64,
    pub longitude: f64,
}

sized!(TrackspaceBuildOptions);

impl Default for TrackspaceBuildOptions {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            track: TrackspaceTrackOptions::default(),
            branches: null(),
            branch_count: 0,
            gaps: null(),
            gap_count: 0,
            latitude: f64::NAN,
            longitude: f64::NAN,
        }
    }
}

impl TrackspaceRoad {
    unsafe fn read<T>(
        &self,
        from_points: fn(Vec<CentrePoint>) -> T,
        from_gates: fn(Vec<Gate>) -> T,
    ) -> Outcome<T> {
        // SAFETY: passed on from the caller.
        match unsafe {
            (input(self.points, self.point_count, "points")?, input(self.gates, self.gate_count, "gates")?)
        } {
            (points, []) => Ok(from_points(points.iter().map(Into::into).collect())),
            ([], gates) => Ok(from_gates(gates.iter().map(Into::into).collect())),
            _ => Err(Failure::argument("a road has either points or gates, but this one has both")),
        }
    }
}

impl TrackspaceBranch {
    unsafe fn read(&self) -> Outcome<Branch> {
        // SAFETY: passed on from the caller.
        let branch = unsafe { self.road.read(Branch::from_centreline, Branch::from_gates) }?;
        let branch = if self.fork.present { branch.fork(self.fork.route, self.fork.s) } else { branch };
        Ok(if self.join.present { branch.join(self.join.route, self.join.s) } else { branch })
    }
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_build_options(
    options: Option<&mut MaybeUninit<TrackspaceBuildOptions>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}

/// Builds a track with its branches and gaps. The options may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_build(
    road: Option<&TrackspaceRoad>,
    options: Option<&TrackspaceBuildOptions>,
    track: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(track, "track", || {
            let options = or_defaults(options)?;
            // SAFETY: the caller describes its memory truly.
            let mut builder = unsafe {
                let mut builder =
                    required(road, "road")?.read(TrackBuilder::from_centreline, TrackBuilder::from_gates)?;
                for branch in input(options.branches, options.branch_count, "branches")? {
                    builder = builder.branch(branch.read()?);
                }
                let gaps = input(options.gaps, options.gap_count, "gaps")?;
                gaps.iter().fold(builder, |builder, gap| builder.gap(gap.route, gap.from_s, gap.to_s))
            };
            if !(options.latitude.is_nan() && options.longitude.is_nan()) {
                let origin = GeoOrigin::new(options.latitude, options.longitude);
                builder =
                    builder.geo_origin(origin.ok_or_else(|| {
                        Failure::argument("the latitude and longitude are no place on Earth")
                    })?);
            }
            build(builder, Some(&options.track))
        })
    })
}

/// A new track with one more branch. Like the next five, it leaves the old track as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_track_with_branch(
    track: Option<&Track>,
    branch: Option<&TrackspaceBranch>,
    edited: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(edited, "edited", || {
            // SAFETY: the caller describes its memory truly.
            Ok(required(track, "track")?.with_branch(unsafe { required(branch, "branch")?.read() }?)?)
        })
    })
}

/// A new track with one more gap.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_track_with_gap(
    track: Option<&Track>,
    route: usize,
    from_s: f64,
    to_s: f64,
    edited: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    guard(|| create(edited, "edited", || Ok(required(track, "track")?.with_gap(route, from_s, to_s)?)))
}

/// The track driven the other way.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_track_reversed(
    track: Option<&Track>,
    edited: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    guard(|| create(edited, "edited", || Ok(required(track, "track")?.reversed()?)))
}

/// The circuit with its start line moved to `s`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_track_with_start_at(
    track: Option<&Track>,
    s: f64,
    edited: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    guard(|| create(edited, "edited", || Ok(required(track, "track")?.with_start_at(s)?)))
}

/// The track with evenly spaced gates, about `spacing` metres apart.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_track_resampled(
    track: Option<&Track>,
    spacing: f64,
    edited: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    guard(|| create(edited, "edited", || Ok(required(track, "track")?.resampled(spacing)?)))
}

/// The track with its noise removed. Detail that is much shorter than the radius is lost.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_track_smoothed(
    track: Option<&Track>,
    radius: f64,
    edited: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    guard(|| create(edited, "edited", || Ok(required(track, "track")?.smoothed(radius)?)))
}

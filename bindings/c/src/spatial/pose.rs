//! Moving bodies, and tracks that are mounted on them.

use std::mem::MaybeUninit;

use trackspace::{CallError, Engine, Pose, Vectors};

use crate::support::engine::engine_of;
use crate::support::memory::{input, output, put, required, scratch, through};
use crate::support::outcome::{Outcome, TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};

/// Where a body is and how it moves: world = position + rotation * local.
#[repr(C)]
pub struct TrackspacePose {
    pub position: [f64; 3],
    /// A quaternion of any length: x, y, z and w.
    pub rotation: [f64; 4],
    /// Of its origin, and its angular velocity, both in the world. Only the transforms of velocities use them.
    pub velocity: [f64; 3],
    pub spin: [f64; 3],
}

impl TrackspacePose {
    pub fn read(&self) -> Outcome<Pose> {
        Ok(Pose::new(self.position, self.rotation)?.moving(self.velocity, self.spin)?)
    }
}

pub fn pose_of(pose: Option<&TrackspacePose>) -> Outcome<Option<Pose>> {
    pose.map(TrackspacePose::read).transpose()
}

pub fn mounted<'a>(positions: Vectors<'a>, pose: Option<&'a Pose>) -> Outcome<Vectors<'a>> {
    Ok(pose.map_or(Ok(positions), |pose| positions.local_to(pose))?)
}

/// A pose at rest, with its x axis along one direction and its z axis as near as can be to another. Each array has three numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_pose_from_x_and_z(
    position: *const f64,
    x: *const f64,
    z: *const f64,
    pose: Option<&mut MaybeUninit<TrackspacePose>>,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller passes three numbers.
        let triple =
            |data: *const f64, name| unsafe { input(data.cast::<[f64; 3]>(), 1, name) }.map(|one| one[0]);
        let found = Pose::from_x_and_z(triple(position, "position")?, triple(x, "x")?, triple(z, "z")?)?;
        put(
            pose,
            "pose",
            TrackspacePose {
                position: found.position(),
                rotation: found.rotation(),
                velocity: [0.0; 3],
                spin: [0.0; 3],
            },
        )
    })
}

/// Brings points from a pose's frame into the world, or with `to_local` back. It writes three numbers for each, and
/// `capacity` counts points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_pose_points(
    pose: Option<&TrackspacePose>,
    engine: Option<&Engine>,
    to_local: bool,
    points: Option<&TrackspaceVectors>,
    results: *mut f64,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (pose, transform) = (
            required(pose, "pose")?.read()?,
            if to_local { Pose::points_to_local } else { Pose::points_to_world },
        );
        // SAFETY: the caller describes its memory truly.
        unsafe {
            transformed(points, results, capacity, |points, found| {
                transform(&pose, &engine_of(engine), points, found);
                Ok(())
            })
        }
    })
}

/// The same for directions, which only turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_pose_directions(
    pose: Option<&TrackspacePose>,
    engine: Option<&Engine>,
    to_local: bool,
    directions: Option<&TrackspaceVectors>,
    results: *mut f64,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (pose, transform) = (
            required(pose, "pose")?.read()?,
            if to_local { Pose::directions_to_local } else { Pose::directions_to_world },
        );
        // SAFETY: the caller describes its memory truly.
        unsafe {
            transformed(directions, results, capacity, |given, found| {
                transform(&pose, &engine_of(engine), given, found);
                Ok(())
            })
        }
    })
}

/// The same for the velocities of some points, with the pose's own motion added or taken away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_pose_velocities(
    pose: Option<&TrackspacePose>,
    engine: Option<&Engine>,
    to_local: bool,
    points: Option<&TrackspaceVectors>,
    velocities: Option<&TrackspaceVectors>,
    results: *mut f64,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (pose, transform) = (
            required(pose, "pose")?.read()?,
            if to_local { Pose::velocities_to_local } else { Pose::velocities_to_world },
        );
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let velocities = vectors::read(velocities, "velocities")?;
            transformed(points, results, capacity, |points, found| {
                transform(&pose, &engine_of(engine), points, velocities, found)
            })
        }
    })
}

unsafe fn transformed<'a>(
    given: Option<&'a TrackspaceVectors>,
    results: *mut f64,
    capacity: usize,
    transform: impl FnOnce(Vectors<'a>, &mut Vec<[f64; 3]>) -> Result<(), CallError>,
) -> Outcome {
    // SAFETY: passed on from the caller.
    unsafe {
        let given = vectors::read(given, "the vectors")?;
        let slots = output(results.cast::<[f64; 3]>(), capacity, given.len(), "results")?;
        through(scratch!([f64; 3]), slots, |found| transform(given, found))
    }
}

//! The surfaces of planets and asteroids.

use std::mem::MaybeUninit;

use trackspace::{Engine, Ground, Heightfield};

use crate::spatial::contacts::TrackspaceBoxes;
use crate::spatial::pose::{TrackspacePose, pose_of};
use crate::support::engine::engine_of;
use crate::support::memory::{create, input, output, put, required, scratch, through};
use crate::support::outcome::{TrackspaceResult, guard};
use crate::support::vectors::{self, TrackspaceVectors};

/// The surface under one point, sphere or box.
#[repr(C)]
pub struct TrackspaceGround {
    /// Above the surface, along the line from the body's centre; negative inside.
    pub altitude: f32,
    /// From the surface's tangent plane there, which is less on a slope.
    pub clearance: f32,
    pub normal: [f32; 3],
    /// It touches the surface or is inside.
    pub hit: bool,
}

impl From<Ground> for TrackspaceGround {
    fn from(Ground { altitude, clearance, normal, hit, .. }: Ground) -> Self {
        Self { altitude, clearance, normal, hit }
    }
}

/// From a closed mesh that is star-shaped about its origin, with three numbers for each vertex and triangle. With no
/// triangles, the vertices are points on the surface in any order. `resolution` is the cells along a side of its cube map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_heightfield_new(
    vertices: *const f64,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    resolution: usize,
    engine: Option<&Engine>,
    heightfield: Option<&mut MaybeUninit<Option<Box<Heightfield>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(heightfield, "heightfield", || {
            // SAFETY: the caller describes its memory truly.
            let (vertices, triangles) = unsafe {
                (
                    input(vertices.cast(), vertex_count, "vertices")?,
                    input(triangles.cast(), triangle_count, "triangles")?,
                )
            };
            let field = match triangles {
                [] => Heightfield::from_points(vertices, resolution)?,
                _ => Heightfield::from_mesh(vertices, triangles, resolution)?,
            };
            Ok(field.with_engine(engine_of(engine)))
        })
    })
}

/// A seeded, lumpy body whose radius strays from the mean by at most the share `roughness`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_heightfield_asteroid(
    radius: f64,
    roughness: f64,
    seed: u64,
    resolution: usize,
    engine: Option<&Engine>,
    heightfield: Option<&mut MaybeUninit<Option<Box<Heightfield>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(heightfield, "heightfield", || {
            Ok(Heightfield::asteroid(radius, roughness, seed, resolution)?.with_engine(engine_of(engine)))
        })
    })
}

/// Frees a heightfield.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_heightfield_free(heightfield: Option<Box<Heightfield>>) {
    drop(heightfield);
}

/// The radius in a direction of the body's own frame.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_heightfield_radius(
    heightfield: Option<&Heightfield>,
    x: f64,
    y: f64,
    z: f64,
    radius: Option<&mut MaybeUninit<f64>>,
) -> TrackspaceResult {
    guard(|| put(radius, "radius", required(heightfield, "heightfield")?.radius([x, y, z])))
}

/// The ground under spheres in the world, with one radius for each or one for all. With no radii they are points. The
/// body's pose may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_heightfield_under_spheres(
    heightfield: Option<&Heightfield>,
    pose: Option<&TrackspacePose>,
    centres: Option<&TrackspaceVectors>,
    radii: *const f32,
    radius_count: usize,
    grounds: *mut TrackspaceGround,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (field, pose) = (required(heightfield, "heightfield")?, pose_of(pose)?.unwrap_or_default());
        // SAFETY: the caller describes its memory truly.
        unsafe {
            let (centres, radii) = (vectors::read(centres, "centres")?, input(radii, radius_count, "radii")?);
            through(scratch!(Ground), output(grounds, capacity, centres.len(), "grounds")?, |found| {
                match radii {
                    [] => {
                        field.under_points(&pose, centres, found);
                        Ok(())
                    }
                    _ => field.under_spheres(&pose, centres, radii, found),
                }
            })
        }
    })
}

/// The ground under the lowest corner of each box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_heightfield_under_boxes(
    heightfield: Option<&Heightfield>,
    pose: Option<&TrackspacePose>,
    boxes: Option<&TrackspaceBoxes>,
    grounds: *mut TrackspaceGround,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let (field, pose, boxes, mount) = (
            required(heightfield, "heightfield")?,
            pose_of(pose)?.unwrap_or_default(),
            required(boxes, "boxes")?,
            &mut None,
        );
        // SAFETY: the caller describes its memory truly.
        let (slots, boxes) =
            unsafe { (output(grounds, capacity, boxes.centres.count, "grounds")?, boxes.read(mount)?) };
        through(scratch!(Ground), slots, |found| {
            field.under_boxes(&pose, &boxes, found);
            Ok(())
        })
    })
}

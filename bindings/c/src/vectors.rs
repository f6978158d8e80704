//! Positions and directions, read in place from the caller's structures.

use std::ffi::c_void;

use trackspace::{Real, Vectors};

use crate::memory::{choose, input, required};
use crate::outcome::{Failure, Outcome};

/// The type of a number.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum TrackspacePrecision {
    Double = 0,
    Float = 1,
}

/// Vectors of adjacent numbers in the track's axes, such as one field of an array of structures.
#[repr(C)]
pub struct TrackspaceVectors {
    /// The first number of the first vector.
    pub data: *const c_void,
    /// How many vectors there are.
    pub count: usize,
    /// Bytes from one vector to the next, a multiple of the size of a number; 0 if they are packed.
    pub stride: usize,
    /// 3, or 2 for the horizontal components of positions on the road's surface.
    pub dimensions: u32,
    /// A `TrackspacePrecision`.
    pub precision: u32,
}

/// # Safety
/// The description is true.
pub unsafe fn read<'a>(vectors: Option<&'a TrackspaceVectors>, name: &str) -> Outcome<Vectors<'a>> {
    let vectors = required(vectors, name)?;
    let precisions = [TrackspacePrecision::Double, TrackspacePrecision::Float];
    // SAFETY: passed on from the caller.
    unsafe {
        match choose(vectors.precision, &precisions, "the precision")? {
            TrackspacePrecision::Double => typed::<f64>(vectors, name),
            TrackspacePrecision::Float => typed::<f32>(vectors, name),
        }
    }
}

unsafe fn typed<'a, T: Real + 'a>(vectors: &'a TrackspaceVectors, name: &str) -> Outcome<Vectors<'a>> {
    let (dimensions, size, bytes) = (vectors.dimensions as usize, size_of::<T>(), vectors.stride);
    if !matches!(dimensions, 2 | 3) {
        return Err(Failure::argument(format!("{name} must have 2 or 3 dimensions, not {dimensions}")));
    }
    let stride = if bytes == 0 { dimensions } else { bytes / size };
    if !bytes.is_multiple_of(size) || stride < dimensions {
        let least = dimensions * size;
        let message =
            format!("the stride of {name} must be a multiple of {size} from {least} up, but is {bytes}");
        return Err(Failure::argument(message));
    }
    // The last structure may end with its vector.
    let numbers =
        vectors.count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(dimensions));
    // SAFETY: the caller vouches for this span. What lies between the vectors is never read.
    Ok(Vectors::strided(unsafe { input(vectors.data.cast::<T>(), numbers, name) }?, dimensions, stride)?)
}

//! Positions and directions, read in place from the caller's structures.

use std::ffi::c_void;

use trackspace::{Real, Vectors};

use crate::support::memory::{choose, input, required};
use crate::support::outcome::{Failure, Outcome};

/// The type of a number.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum TrackspacePrecision {
    Double = 0,
    Float = 1,
}

/// Add this to the precision of vectors that lie in one array per component. Their `data` then points to a list of
/// those arrays, such as `const double *xyz[3]`, and their stride is 0.
pub const TRACKSPACE_IN_COLUMNS: u32 = 256;

/// Vectors of adjacent numbers in the track's axes, such as one field of an array of structures.
#[derive(Clone, Copy)]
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
        match choose(vectors.precision & !TRACKSPACE_IN_COLUMNS, &precisions, "the precision")? {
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
    if vectors.precision & TRACKSPACE_IN_COLUMNS != 0 {
        // SAFETY: passed on from the caller.
        return unsafe { in_columns::<T>(vectors, name) };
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

unsafe fn in_columns<'a, T: Real + 'a>(vectors: &'a TrackspaceVectors, name: &str) -> Outcome<Vectors<'a>> {
    if vectors.stride != 0 {
        return Err(Failure::argument(format!("{name} are in columns, so their stride must be 0")));
    }
    // SAFETY: the caller vouches for the list, and for each array in it.
    unsafe {
        let starts = input(vectors.data.cast::<*const T>(), vectors.dimensions as usize, name)?;
        let column = |index: usize| input(starts[index], vectors.count, name);
        Ok(match starts.len() {
            2 => Vectors::plan_columns(column(0)?, column(1)?)?,
            _ => Vectors::columns(column(0)?, column(1)?, column(2)?)?,
        })
    }
}

/// # Safety
/// As for [`read`].
pub unsafe fn read_optional<'a>(
    vectors: Option<&'a TrackspaceVectors>,
    name: &str,
) -> Outcome<Option<Vectors<'a>>> {
    // SAFETY: passed on from the caller.
    vectors.map(|vectors| unsafe { read(Some(vectors), name) }).transpose()
}

//! Why a call was refused.

use trackspace_core::Simd;

/// A mistake in a call. The call then changes nothing. A bad position is not an error: it gives its car
/// the status [`Invalid`](crate::Status::Invalid).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// Columns that belong together differ in length.
    #[error("expected {expected} {what}, but got {found}")]
    #[non_exhaustive]
    Length {
        /// What the column holds.
        what: &'static str,
        /// The length needed.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// The row holds no car.
    #[error("there is no car in row {0}")]
    NoSuchCar(usize),
    /// Another car has this key.
    #[error("a car with the key {0} exists already")]
    DuplicateKey(u64),
    /// A number is outside its range.
    #[error("{what} must be {range}, but is {found}")]
    #[non_exhaustive]
    OutOfRange {
        /// What the number is.
        what: &'static str,
        /// The values allowed.
        range: &'static str,
        /// The value given.
        found: f64,
    },
    /// Things that must share a track do not.
    #[error("the tracker is on another track")]
    OtherTrack,
    /// The processor lacks this instruction set.
    #[error("this processor has no {0}")]
    UnsupportedSimd(Simd),
    /// The system refused to start the threads.
    #[error("cannot start threads: {0}")]
    Threads(String),
    /// A batch has no open race with this number.
    #[error("there is no race with the number {0}")]
    NoSuchRace(usize),
    /// The results would take more memory than the system gives.
    #[error("the results need {:.1} GB of memory, which is not available", *bytes as f64 / 1e9)]
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the results, or `usize::MAX` if it is more.
        bytes: usize,
    },
}

/// Refuses a column of the wrong length.
pub fn check_length(what: &'static str, expected: usize, found: usize) -> Result<(), CallError> {
    if expected == found { Ok(()) } else { Err(CallError::Length { what, expected, found }) }
}

/// Refuses a number that is not `valid`, with its allowed `range` in words.
pub fn check_range(
    what: &'static str,
    range: &'static str,
    found: f64,
    valid: bool,
) -> Result<(), CallError> {
    if valid { Ok(()) } else { Err(CallError::OutOfRange { what, range, found }) }
}

/// Makes room for `each` results per row, or refuses and leaves the vector as it is.
pub fn resize_results<T: Clone>(
    results: &mut Vec<T>,
    rows: usize,
    each: usize,
    blank: T,
) -> Result<(), CallError> {
    let count = rows.saturating_mul(each);
    let too_large = |_| CallError::OutOfMemory { bytes: count.saturating_mul(size_of::<T>()) };
    results.try_reserve(count.saturating_sub(results.len())).map_err(too_large)?;
    results.resize(count, blank);
    Ok(())
}

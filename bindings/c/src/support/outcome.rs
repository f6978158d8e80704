//! Status codes, the last error, and the fence that keeps panics in.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use trackspace::drive::{LineError, SimulationError};
use trackspace::formats::FormatError;
use trackspace::race::SnapshotError;
use trackspace::{CallError, HeightfieldError, TrackError, UnknownName};

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub enum TrackspaceResult {
    Ok = 0,
    /// A pointer that is needed is NULL.
    NullPointer = 1,
    /// An array has the wrong length, or too little room.
    WrongLength = 2,
    /// A number or a name is out of range, or a row has no car.
    BadArgument = 3,
    /// The track cannot be read or built.
    BadTrack = 4,
    /// The snapshot is damaged, or belongs to another track or other rules.
    BadSnapshot = 5,
    /// A fault in the library. Free the handles of this call.
    Internal = 6,
    /// A file cannot be written. What was there before is unchanged.
    NotWritten = 7,
}

pub struct Failure(pub TrackspaceResult, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn argument(message: impl ToString) -> Self {
        Self(TrackspaceResult::BadArgument, message.to_string())
    }
}

impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Length { .. } => Self(TrackspaceResult::WrongLength, error.to_string()),
            _ => Self::argument(error),
        }
    }
}

macro_rules! failures {
    ($($error:ty => $result:ident),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self(TrackspaceResult::$result, error.to_string())
            }
        }
    )*};
}
failures!(TrackError => BadTrack, FormatError => BadTrack, SnapshotError => BadSnapshot, UnknownName => BadArgument,
    LineError => BadArgument, SimulationError => BadArgument, HeightfieldError => BadArgument);

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
pub fn guard(body: impl FnOnce() -> Outcome) -> TrackspaceResult {
    let Failure(result, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return TrackspaceResult::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
            Failure(TrackspaceResult::Internal, format!("internal error: {cause}"))
        }
    };
    // A thread that is ending has nowhere to keep the message.
    let _ = LAST_ERROR
        .try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    result
}

/// Why this thread's last failed call failed, in UTF-8. It is never NULL, and lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("row {} is missing", 7)), TrackspaceResult::Internal);
        assert_eq!(LAST_ERROR.take().to_str(), Ok("internal error: row 7 is missing"));
    }
}

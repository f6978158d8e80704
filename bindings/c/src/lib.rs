//! The C library. Its doc comments become the header, whose opening lines hold the rules for pointers.
//!
//! Single objects cross the boundary as `Option<&T>`, which is a pointer that may be null. Only arrays and
//! strings need `unsafe`, and `memory` is where they are checked.
#![allow(unsafe_code, reason = "exported names and raw arrays")]
#![allow(clippy::missing_safety_doc, reason = "the rules are the same for all, and stand once in the header")]

mod support;

mod track;

mod spatial;

mod race;

mod drive;

mod batch;

/// It changes only if a function or a structure of this header does. Additions keep it.
pub const TRACKSPACE_ABI_VERSION: u32 = 1;

/// The `TRACKSPACE_ABI_VERSION` of the library that is loaded. Compare the two before any other call.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_abi_version() -> u32 {
    TRACKSPACE_ABI_VERSION
}

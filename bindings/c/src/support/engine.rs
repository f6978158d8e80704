//! The SIMD level and the threads.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use trackspace::Engine;

use crate::support::memory::{create, give_text, text};
use crate::support::outcome::{TrackspaceResult, guard};

pub fn engine_of(engine: Option<&Engine>) -> Engine {
    engine.cloned().unwrap_or_else(Engine::single_threaded)
}

/// `simd` is "avx512", "avx2", "sse2", "neon" or "scalar", or NULL for the widest. The threads include the calling one.
///
/// Wherever an engine is asked for, NULL stands for the widest level on the calling thread alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_engine_new(
    simd: *const c_char,
    threads: usize,
    engine: Option<&mut MaybeUninit<Option<Box<Engine>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(engine, "engine", || {
            let widest = Engine::new().with_threads(threads)?;
            Ok(if simd.is_null() {
                widest
            } else {
                // SAFETY: the caller passes a C string.
                widest.with_simd(unsafe { text(simd, "simd") }?.parse()?)?
            })
        })
    })
}

/// Frees an engine. Its threads go on for as long as another object uses them.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_engine_free(engine: Option<Box<Engine>>) {
    drop(engine);
}

/// The name of an engine's SIMD level, with its final zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_engine_simd(
    engine: Option<&Engine>,
    text: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller has that much room.
        unsafe { give_text(engine_of(engine).simd(), text, capacity, count) }
    })
}

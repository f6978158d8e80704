//! Structures of options, which begin with their size so that later releases can lengthen them.

use std::mem::MaybeUninit;

use crate::support::memory::put;
use crate::support::outcome::{Failure, Outcome, TrackspaceResult, guard};

pub trait Options: Copy + Default {
    fn size(&self) -> usize;
}

macro_rules! sized {
    ($type:ty) => {
        impl $crate::support::options::Options for $type {
            fn size(&self) -> usize {
                self.size
            }
        }
    };
}
pub(crate) use sized;

/// No structure has grown yet. When one does, its older sizes are to be accepted here, with defaults for the rest.
pub fn check_size<T>(size: usize) -> Outcome {
    let own = size_of::<T>();
    let wrong = || {
        format!(
            "the options' size must be {own}, but is {size}: begin with the defaults, and use this library's header"
        )
    };
    if size == own { Ok(()) } else { Err(Failure::argument(wrong())) }
}

pub fn defaults<T: Options>(options: Option<&mut MaybeUninit<T>>, size: usize) -> TrackspaceResult {
    guard(|| check_size::<T>(size).and_then(|()| put(options, "options", T::default())))
}

/// The caller's options, or the defaults for NULL.
pub fn or_defaults<T: Options>(options: Option<&T>) -> Outcome<T> {
    options.map_or_else(|| Ok(T::default()), |options| check_size::<T>(options.size()).map(|()| *options))
}

pub fn unless_nan(number: f64) -> Option<f64> {
    (!number.is_nan()).then_some(number)
}

/// A negative number stands for none.
pub fn index_if_any(number: i32) -> Option<usize> {
    number.try_into().ok()
}

/// Applies a builder's method if there is a value for it.
pub fn with<B, T>(builder: B, value: Option<T>, set: fn(B, T) -> B) -> B {
    value.into_iter().fold(builder, set)
}

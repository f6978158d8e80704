//! A batch's coordinates, copied into arrays that the caller owns.

use numpy::{Element, PyArray1, PyArrayMethods, PyReadwriteArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;
use trackspace::{CallError, Fix, Fixes, Track};
use trackspace_core::internal::Split;
use trackspace_spatial::internal::{Dispatch, FixesMut};

use crate::arrays::column;
use crate::failure::{Outcome, bad_value};
use crate::records::{Object, expect, record};
use crate::stream::stream;

/// Rows from which the copy runs on the engine's threads, as a tick does.
const PARALLEL_FROM: usize = 16_384;
/// Rows from which the arrays would not stay in a core's own cache.
const STREAMED_FROM: usize = 32_768;

/// What is known of a batch's fixes before it runs.
pub struct Batch {
    pub rows: usize,
    /// Of the track.
    pub length: f64,
    pub engine: trackspace::Engine,
}

impl Batch {
    pub fn of(tracker: &trackspace::Tracker) -> Self {
        Self { rows: tracker.rows(), length: tracker.track().length(), engine: tracker.engine().clone() }
    }
}

#[allow(unsafe_code, reason = "clearing the arrays first would cost as much as filling them")]
fn unfilled<T: Element + Copy>(py: Python<'_>, rows: usize) -> Outcome<PyReadwriteArray1<'_, T>> {
    // SAFETY: the items are plain numbers, and `deliver_slots` writes them all before anything reads one.
    Ok(unsafe { PyArray1::new(py, rows, false) }.try_readwrite()?)
}

fn writable<'py, T: Element>(
    out: &Object<'py>,
    name: &str,
    rows: usize,
) -> Outcome<PyReadwriteArray1<'py, T>> {
    let array = out.getattr(name)?.cast_into::<PyArray1<T>>().ok();
    let fitting =
        array.filter(|array| array.len() == rows && array.is_contiguous() && array.data().is_aligned());
    fitting.and_then(|array| array.try_readwrite().ok()).ok_or_else(|| {
        let dtype = T::get_dtype(out.py());
        bad_value(format!("out.{name} must be a writable, contiguous {dtype} array of shape ({rows},) that nothing else is using"))
    })
}

/// The columns of bytes hold enums.
macro_rules! copy_column {
    (u8, $from:expr, $to:expr, $is_large:expr) => {
        $to.iter_mut().zip($from).for_each(|(slot, &item)| *slot = item as u8)
    };
    ($number:ident, $from:expr, $to:expr, $is_large:expr) => {
        if $is_large { stream($from, $to) } else { $to.copy_from_slice(&$from[..$to.len()]) }
    };
}

macro_rules! fix_columns {
    ($($name:ident: $number:ident),*) => {
        /// Where some rows of the fixes go.
        pub struct Slots<'a> {
            $($name: &'a mut [$number],)*
            /// Of the whole batch.
            is_large: bool,
        }

        impl Split for Slots<'_> {
            fn rows(&self) -> usize {
                self.s.len()
            }

            fn split_at(self, middle: usize) -> (Self, Self) {
                let middle = middle.min(self.rows());
                $(let $name = self.$name.split_at_mut(middle);)*
                (Self { $($name: $name.0,)* ..self }, Self { $($name: $name.1,)* ..self })
            }
        }

        impl Slots<'_> {
            pub fn fill_from_run(fixes: &FixesMut<'_>, slots: Self) {
                $(copy_column!($number, &*fixes.$name, slots.$name, slots.is_large);)*
            }

            fn fill(self, first: usize, fixes: &Fixes) {
                $(copy_column!($number, &fixes.$name()[first..], self.$name, self.is_large);)*
            }
        }

        /// Has `run` fill all the slots without the GIL, and gives them: in `out`, or else in new arrays.
        /// A bad `out` is refused before it runs.
        pub fn deliver_slots<'py>(
            py: Python<'py>,
            &Batch { rows, length, .. }: &Batch,
            out: Option<&Object<'py>>,
            run: impl FnOnce(Slots<'_>) -> Result<(), CallError> + Send,
        ) -> Outcome<Object<'py>> {
            out.map(|out| expect(out, &["Fixes"])).transpose()?;
            $(let mut $name = match out {
                Some(out) => writable::<$number>(out, stringify!($name), rows)?,
                None => unfilled(py, rows)?,
            };)*
            let slots = Slots { $($name: $name.as_slice_mut()?,)* is_large: rows >= STREAMED_FROM };
            py.detach(|| run(slots))?;
            match out {
                Some(out) => Ok(out.setattr("length", length).map(|()| out.clone())?),
                None => record!(py, Fixes; length = length, $($name = $name.as_any()),*),
            }
        }

        /// Single fixes, as columns of the same types.
        pub fn gather<'py>(py: Python<'py>, track: &Track, fixes: &[Fix]) -> Outcome<Object<'py>> {
            record!(py, Fixes; length = track.length(), $($name = column(py, fixes.iter().map(|fix| fix.$name as $number))),*)
        }
    };
}
fix_columns!(
    s: f64, progress: f64, step: f32, v: f32, offset: f32, height: f32, left: f32, right: f32, route: u16,
    status: u8, transition: u8
);

/// Runs a batch, and then copies its fixes.
pub fn deliver<'py, 'a>(
    py: Python<'py>,
    batch: Batch,
    out: Option<&Object<'py>>,
    run: impl FnOnce() -> Result<&'a Fixes, CallError> + Send,
) -> Outcome<Object<'py>> {
    deliver_slots(py, &batch, out, |slots| {
        run().map(|fixes| {
            batch.engine.for_pieces(slots, PARALLEL_FROM, |first, slots| slots.fill(first, fixes))
        })
    })
}

pub fn latest<'py>(
    py: Python<'py>,
    tracker: &trackspace::Tracker,
    out: Option<&Object<'py>>,
) -> Outcome<Object<'py>> {
    deliver(py, Batch::of(tracker), out, || Ok(tracker.fixes()))
}

//! A batch's coordinates, copied into arrays that the caller owns.

use numpy::{Element, PyArray1, PyArrayMethods, PyReadwriteArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;
use trackspace::{CallError, Fix, Fixes, Track};
use trackspace_spatial::column::Split;

use crate::arrays::column;
use crate::failure::{Outcome, bad_value};
use crate::records::{Object, expect, record};

/// Rows from which the copy runs on the engine's threads, as a tick does.
const PARALLEL_FROM: usize = 16_384;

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
    // SAFETY: the items are plain numbers, and `deliver` writes them all before anything reads one.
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

macro_rules! fix_columns {
    ($($name:ident: $number:ty),*) => {
        /// Where some rows of the fixes go.
        struct Slots<'a> {
            $($name: &'a mut [$number],)*
        }

        impl Split for Slots<'_> {
            fn rows(&self) -> usize {
                self.s.len()
            }

            fn split_at(self, middle: usize) -> (Self, Self) {
                $(let $name = self.$name.split_at_mut(middle);)*
                (Self { $($name: $name.0),* }, Self { $($name: $name.1),* })
            }
        }

        impl Slots<'_> {
            fn fill(self, first: usize, fixes: &Fixes) {
                $(self.$name.iter_mut().zip(&fixes.$name()[first..]).for_each(|(slot, &item)| *slot = item as $number);)*
            }
        }

        /// Runs a batch without the GIL, and gives its fixes: in `out`, or else in new arrays.
        /// A bad `out` is refused before the batch runs.
        pub fn deliver<'py, 'a>(
            py: Python<'py>,
            Batch { rows, length, engine }: Batch,
            out: Option<&Object<'py>>,
            run: impl FnOnce() -> Result<&'a Fixes, CallError> + Send,
        ) -> Outcome<Object<'py>> {
            out.map(|out| expect(out, &["Fixes"])).transpose()?;
            $(let mut $name = match out {
                Some(out) => writable::<$number>(out, stringify!($name), rows)?,
                None => unfilled(py, rows)?,
            };)*
            let slots = Slots { $($name: $name.as_slice_mut()?),* };
            py.detach(|| {
                run().map(|fixes| engine.for_pieces(slots, PARALLEL_FROM, |first, slots| slots.fill(first, fixes)))
            })?;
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

pub fn latest<'py>(
    py: Python<'py>,
    tracker: &trackspace::Tracker,
    out: Option<&Object<'py>>,
) -> Outcome<Object<'py>> {
    deliver(py, Batch::of(tracker), out, || Ok(tracker.fixes()))
}

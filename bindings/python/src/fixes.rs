//! A batch's coordinates, copied into arrays that the caller owns.

use numpy::{Element, PyArray1, PyArrayMethods, PyReadwriteArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;
use trackspace::{BatchError, Fix, Fixes, Track};

use crate::arrays::column;
use crate::failure::{Outcome, bad_value};
use crate::records::{Object, expect, record};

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
        /// Runs a batch of some rows without the GIL, and gives its fixes: in `out`, or else in new arrays.
        /// A bad `out` is refused before the batch runs.
        pub fn deliver<'py, 'a>(
            py: Python<'py>,
            (rows, length): (usize, f64),
            out: Option<&Object<'py>>,
            batch: impl FnOnce() -> Result<&'a Fixes, BatchError> + Send,
        ) -> Outcome<Object<'py>> {
            let Some(out) = out else {
                let ($($name,)*) = py.detach(|| {
                    batch().map(|fixes| ($(fixes.$name().iter().map(|&item| item as $number).collect::<Vec<_>>(),)*))
                })?;
                return record!(py, Fixes; length = length, $($name = PyArray1::from_vec(py, $name)),*);
            };
            expect(out, &["Fixes"])?;
            $(let mut $name = writable::<$number>(out, stringify!($name), rows)?;)*
            $(let $name = $name.as_slice_mut()?;)*
            py.detach(|| {
                batch().map(|fixes| {
                    $($name.iter_mut().zip(fixes.$name()).for_each(|(slot, &item)| *slot = item as $number);)*
                })
            })?;
            out.setattr("length", length)?;
            Ok(out.clone())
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

/// The rows of a tracker's batch, and the length of its track.
pub fn size_of_batch(tracker: &trackspace::Tracker) -> (usize, f64) {
    (tracker.rows(), tracker.track().length())
}

pub fn latest<'py>(
    py: Python<'py>,
    tracker: &trackspace::Tracker,
    out: Option<&Object<'py>>,
) -> Outcome<Object<'py>> {
    deliver(py, size_of_batch(tracker), out, || Ok(tracker.fixes()))
}

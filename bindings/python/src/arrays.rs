//! Arrays in and out, apart from positions. `_arrays.py` checks and converts what comes in.

use numpy::{Element, IntoPyArray, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use trackspace::{CallError, Hint, Tracker};
use trackspace_spatial::internal::resize_results;

use crate::failure::{Outcome, bad_value};
use crate::records::{Object, expect, given, with};

pub fn helper<'py>(py: Python<'py>, name: &str) -> PyResult<Object<'py>> {
    static MODULE: pyo3::sync::PyOnceLock<Py<PyModule>> = pyo3::sync::PyOnceLock::new();
    MODULE.get_or_try_init(py, || py.import("trackspace._arrays").map(Bound::unbind))?.bind(py).getattr(name)
}

/// A contiguous array of numbers, or of rows of `width`. With a `count`, a single one stands for them all.
pub fn borrowed<'py, T: Element>(
    value: &Object<'py>,
    name: &str,
    width: Option<usize>,
    count: Option<usize>,
) -> Outcome<PyReadonlyArrayDyn<'py, T>> {
    let array = helper(value.py(), "table")?.call1((value, name, T::get_dtype(value.py()), width, count))?;
    Ok(array.cast_into::<PyArrayDyn<T>>().map_err(PyErr::from)?.try_readonly()?)
}

pub fn numbers<T: Element + Copy>(value: &Object<'_>, name: &str, count: Option<usize>) -> Outcome<Vec<T>> {
    Ok(borrowed(value, name, None, count)?.as_slice()?.to_vec())
}

/// Checked beforehand, so that a change to many rows cannot fail halfway.
pub fn finite(value: &Object<'_>, name: &str, count: usize) -> Outcome<Vec<f64>> {
    let values: Vec<f64> = numbers(value, name, Some(count))?;
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(bad_value(format!("{name}[{index}] must be finite, but is {}", values[index]))),
        None => Ok(values),
    }
}

pub fn rows<T: Element + Copy, const N: usize>(
    value: &Object<'_>,
    name: &str,
    count: Option<usize>,
) -> Outcome<Vec<[T; N]>> {
    Ok(borrowed(value, name, Some(N), count)?.as_slice()?.as_chunks().0.to_vec())
}

/// One number per item from a value that may be missing.
pub fn optional<T: Element + Copy>(
    value: Option<&Object<'_>>,
    name: &str,
    count: usize,
) -> Outcome<Vec<Option<T>>> {
    let Some(value) = value else { return Ok(vec![None; count]) };
    Ok(numbers(value, name, Some(count))?.into_iter().map(Some).collect())
}

/// The same for an attribute that holds vectors.
pub fn optional_vectors(object: &Object<'_>, name: &str, count: usize) -> Outcome<Vec<Option<[f64; 3]>>> {
    let Some(value) = given(object, name)? else { return Ok(vec![None; count]) };
    Ok(rows(&value, name, Some(count))?.into_iter().map(Some).collect())
}

fn selected(value: &Object<'_>, rows: usize) -> Outcome<Vec<usize>> {
    numbers(&helper(value.py(), "indices")?.call1((value, rows))?, "rows", None)
}

/// The rows that a mask, a list or a number selects. All have cars, so that a change to each cannot fail halfway.
pub fn selection(value: &Object<'_>, tracker: &Tracker) -> Outcome<Vec<usize>> {
    selection_among(value, tracker.rows(), |row| tracker.active()[row])
}

pub fn selection_among(
    value: &Object<'_>,
    rows: usize,
    has_car: impl Fn(usize) -> bool,
) -> Outcome<Vec<usize>> {
    let selected = selected(value, rows)?;
    match selected.iter().find(|&&row| row >= rows || !has_car(row)) {
        Some(&row) => Err(CallError::NoSuchCar(row).into()),
        None => Ok(selected),
    }
}

/// The cars to reset, with their hints. A mask may include vacant rows, as one made from the statuses does.
pub fn resets(
    value: &Object<'_>,
    hint: Option<&Object<'_>>,
    tracker: &Tracker,
) -> Outcome<Vec<(usize, Hint)>> {
    let is_mask = helper(value.py(), "is_mask")?.call1((value,))?.is_truthy()?;
    let rows = if is_mask { selected(value, tracker.rows())? } else { selection(value, tracker)? };
    let hints = hints(hint, rows.len())?;
    Ok(rows.into_iter().zip(hints).filter(|&(row, _)| tracker.active()[row]).collect())
}

pub fn hints(hint: Option<&Object<'_>>, count: usize) -> Outcome<Vec<Hint>> {
    let Some(hint) = hint else { return Ok(vec![Hint::none(); count]) };
    expect(hint, &["Hint"])?;
    let s = optional(given(hint, "s")?.as_ref(), "s", count)?;
    let routes = optional(given(hint, "route")?.as_ref(), "route", count)?;
    let headings = optional_vectors(hint, "heading", count)?;
    let each = |row: usize| {
        let hint = with(Hint::none(), s[row], Hint::s);
        with(with(hint, routes[row], Hint::route), headings[row], Hint::heading)
    };
    Ok((0..count).map(each).collect())
}

/// A number or a vector, as an item of an array.
pub trait Cell: Sized {
    fn array(py: Python<'_>, cells: Vec<Self>) -> Object<'_>;
}

macro_rules! cells {
    ($($number:ty),*) => {$(
        impl Cell for $number {
            fn array(py: Python<'_>, cells: Vec<Self>) -> Object<'_> {
                PyArray1::from_vec(py, cells).into_any()
            }
        }
    )*};
}
cells!(bool, u8, u16, u32, u64, i64, isize, f32, f64);

/// Rows and counts are signed, as NumPy's own indices are.
impl Cell for usize {
    fn array(py: Python<'_>, cells: Vec<Self>) -> Object<'_> {
        column(py, cells.into_iter().map(usize::cast_signed))
    }
}

impl<T: Element, const N: usize> Cell for [T; N] {
    fn array(py: Python<'_>, cells: Vec<Self>) -> Object<'_> {
        let table = numpy::ndarray::Array2::from_shape_vec((cells.len(), N), cells.into_flattened());
        table.expect("every row has N numbers").into_pyarray(py).into_any()
    }
}

pub fn column<C: Cell>(py: Python<'_>, cells: impl IntoIterator<Item = C>) -> Object<'_> {
    C::array(py, cells.into_iter().collect())
}

/// As [`column`], for results that can be far larger than the input.
pub fn large_column<C: Cell + Clone + Default>(
    py: Python<'_>,
    cells: impl ExactSizeIterator<Item = C>,
) -> Outcome<Object<'_>> {
    let mut all = Vec::new();
    resize_results(&mut all, cells.len(), 1, C::default())?;
    all.iter_mut().zip(cells).for_each(|(slot, cell)| *slot = cell);
    Ok(C::array(py, all))
}

/// `columns!(py, Class; items => a, b)` is a dataclass with an array for each of those fields of the items.
macro_rules! columns {
    ($py:expr, $class:ident; $items:expr => $($field:ident),* $(; $($rest:tt)*)?) => {
        $crate::records::record!($py, $class;
            $($field = $crate::arrays::column($py, $items.iter().map(|item| item.$field)),)* $($($rest)*)?)
    };
}

pub(crate) use columns;

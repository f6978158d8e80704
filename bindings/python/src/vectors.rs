//! Positions and directions, read in place wherever the engine knows the layout.

use numpy::{Element, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use trackspace::{CallError, Real, Vectors};

use crate::arrays::helper;
use crate::failure::Outcome;
use crate::records::Object;

/// An array of shape (n, 3) or (n, 2) in such a layout.
pub enum VectorArray<'py> {
    Single(PyReadonlyArray2<'py, f32>),
    Double(PyReadonlyArray2<'py, f64>),
}

impl<'py> VectorArray<'py> {
    pub fn new(value: &Object<'py>, name: &str) -> Outcome<Self> {
        if let Some(array) = Self::in_place(value)? {
            return Ok(array);
        }
        let converted = helper(value.py(), "vectors")?.call1((value, name))?;
        Ok(Self::in_place(&converted)?.expect("a converted array is contiguous"))
    }

    fn in_place(value: &Object<'py>) -> Outcome<Option<Self>> {
        Ok(match usable(value)? {
            Some(array) => Some(Self::Double(array)),
            None => usable(value)?.map(Self::Single),
        })
    }

    pub fn vectors(&self) -> Result<Vectors<'_>, CallError> {
        match self {
            Self::Single(array) => view(array),
            Self::Double(array) => view(array),
        }
    }
}

enum Layout {
    Empty,
    /// Adjacent components, and this many numbers from row to row.
    Rows(usize),
    /// Adjacent rows, as in a transposed array or a data frame.
    Columns,
}

fn layout<T: Element>(array: &Bound<'_, PyArray2<T>>) -> Option<Layout> {
    let (&[count, width @ (2 | 3)], &[down, across]) = (array.shape(), array.strides()) else { return None };
    let size = size_of::<T>() as isize;
    match () {
        () if count == 0 => Some(Layout::Empty),
        () if !array.data().is_aligned() => None,
        () if across == size && count == 1 => Some(Layout::Rows(width)),
        () if down % size != 0 || across % size != 0 => None,
        () if across == size && down >= size * width as isize => Some(Layout::Rows((down / size) as usize)),
        () => (down == size).then_some(Layout::Columns),
    }
}

fn usable<'py, T: Element>(value: &Object<'py>) -> Outcome<Option<PyReadonlyArray2<'py, T>>> {
    // A subclass, such as a masked array, may mean something other than its numbers.
    let array = value.cast_exact::<PyArray2<T>>().ok().filter(|array| layout(array).is_some());
    Ok(array.map(PyArrayMethods::try_readonly).transpose()?)
}

#[allow(unsafe_code, reason = "NumPy gives slices of contiguous arrays only")]
fn view<'a, T: Element + Real>(array: &'a PyReadonlyArray2<'_, T>) -> Result<Vectors<'a>, CallError> {
    let (count, width) = (array.shape()[0], array.shape()[1]);
    let from_column = |column: isize, length: usize| {
        // SAFETY: both callers stay between two items of the array, which is aligned and borrowed for 'a.
        unsafe { std::slice::from_raw_parts(array.data().byte_offset(column * array.strides()[1]), length) }
    };
    match layout(array) {
        Some(Layout::Rows(stride)) => {
            Vectors::strided(from_column(0, (count - 1) * stride + width), width, stride)
        }
        Some(Layout::Columns) if width == 2 => {
            Vectors::plan_columns(from_column(0, count), from_column(1, count))
        }
        Some(Layout::Columns) => {
            Vectors::columns(from_column(0, count), from_column(1, count), from_column(2, count))
        }
        Some(Layout::Empty) | None => Vectors::strided::<T>(&[], 3, 3),
    }
}

//! A column of which several threads write different ranges, where those are too scattered to split it.

use std::marker::PhantomData;

/// Half of the longest range that is copied without a call.
const CHUNK: usize = 8;

/// A column that is borrowed for writing by several threads.
pub struct SharedColumn<'a, T> {
    start: *mut T,
    rows: usize,
    borrowed: PhantomData<&'a mut [T]>,
}

#[allow(unsafe_code)]
// SAFETY: it gives no access but `write`, whose callers keep the threads apart.
unsafe impl<T: Send> Sync for SharedColumn<'_, T> {}

impl<'a, T: Copy> SharedColumn<'a, T> {
    /// Borrows the column until all threads are done with it.
    pub fn new(column: &'a mut [T]) -> Self {
        Self { start: column.as_mut_ptr(), rows: column.len(), borrowed: PhantomData }
    }

    /// Writes values to the rows from `first`.
    ///
    /// # Safety
    /// No other thread may write any of those rows at the same time.
    #[allow(unsafe_code)]
    #[inline(always)]
    pub unsafe fn write(&self, first: usize, values: &[T]) {
        assert!(first <= self.rows && values.len() <= self.rows - first);
        // SAFETY: the rows are in the borrowed column, and the caller has them to itself.
        let rows = unsafe { std::slice::from_raw_parts_mut(self.start.add(first), values.len()) };
        // A copy of a fixed length is a few vector moves, and one of any length is a call.
        if (CHUNK..=2 * CHUNK).contains(&values.len()) {
            let last = values.len() - CHUNK;
            rows[..CHUNK].copy_from_slice(&values[..CHUNK]);
            rows[last..].copy_from_slice(&values[last..][..CHUNK]);
        } else {
            rows.copy_from_slice(values);
        }
    }
}

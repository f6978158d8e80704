//! A column that several threads write by row while they divide the cars by their order.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering};

use bytemuck::Pod;

/// A column of four-byte values that threads can write anywhere. For the result not to depend on them, a row that
/// one thread writes must be left alone by the others. Relaxed atomics cost what plain loads and stores do.
#[derive(Clone, Copy)]
pub struct Scatter<'a, T> {
    words: &'a [AtomicU32],
    item: PhantomData<T>,
}

impl<'a, T: Pod> Scatter<'a, T> {
    /// Borrows the column until all threads are done with it.
    #[allow(unsafe_code)]
    pub fn new(column: &'a mut [T]) -> Self {
        const { assert!(size_of::<T>() == size_of::<AtomicU32>() && align_of::<T>() == align_of::<AtomicU32>()) };
        // SAFETY: the layouts are the same, any bits are a valid `T`, and the borrow rules out other accesses.
        let words = unsafe { &*(std::ptr::from_mut(column) as *const [AtomicU32]) };
        Self { words, item: PhantomData }
    }

    /// The value in a row.
    #[inline(always)]
    pub fn get(self, row: usize) -> T {
        bytemuck::cast(self.words[row].load(Ordering::Relaxed))
    }

    /// Writes a row.
    #[inline(always)]
    pub fn set(self, row: usize, value: T) {
        self.words[row].store(bytemuck::cast(value), Ordering::Relaxed);
    }
}

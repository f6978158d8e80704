//! Working memory of which each thread has its own.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Two cache lines apart from its neighbours, since processors fetch lines in pairs.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct Apart<T>(pub Mutex<T>);

impl<T> Apart<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One value for each thread of a stage, such as a list of what it found. Which thread takes which piece varies,
/// so the stage must sort what it collects from these. They carry no results, and a clone starts with new ones.
#[derive(Debug, Default)]
pub struct PerThread<T> {
    callers: Mutex<T>,
    others: Vec<Apart<T>>,
}

impl<T: Default> Clone for PerThread<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T: Default> PerThread<T> {
    /// That of the calling thread.
    #[inline]
    pub fn first(&mut self) -> &mut T {
        self.callers.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// That of every thread that has had one.
    #[inline]
    pub fn each(&mut self) -> impl Iterator<Item = &mut T> {
        let all = std::iter::once(&mut self.callers).chain(self.others.iter_mut().map(|other| &mut other.0));
        all.map(|value| value.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn provide_for(&mut self, threads: usize) {
        if size_of::<T>() > 0 {
            self.others.resize_with(self.others.len().max(threads - 1), Apart::default);
        }
    }

    pub(super) fn with(&self, thread: usize, work: impl FnOnce(&mut T)) {
        match thread.checked_sub(1) {
            // A stage that needs no memory allocates none.
            _ if size_of::<T>() == 0 => work(&mut T::default()),
            Some(other) => work(&mut self.others[other].lock()),
            None => work(&mut self.callers.lock().unwrap_or_else(PoisonError::into_inner)),
        }
    }
}

impl<T> PerThread<Vec<T>> {
    /// Moves the items of all lists to the first, in no particular order, and gives that.
    pub fn gather(&mut self) -> &mut Vec<T> {
        let first = self.callers.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.others.iter().for_each(|other| first.append(&mut other.lock()));
        first
    }
}

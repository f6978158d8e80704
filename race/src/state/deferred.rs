//! A value that is brought up to date only when it is next read, so that many changes share one update.

use std::sync::{Mutex, OnceLock, PoisonError};

/// The value is in one of the two places. Reading takes `&self`, and may have to move it from one to the other.
#[derive(Debug, Default)]
pub struct Deferred<T> {
    fresh: OnceLock<Box<T>>,
    stale: Mutex<Option<Box<T>>>,
}

impl<T: Default> Deferred<T> {
    /// Applies `update` first, if there have been changes since the last one.
    #[inline]
    pub fn get(&self, update: impl FnOnce(&mut T)) -> &T {
        self.fresh.get_or_init(|| {
            let mut value =
                self.stale.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default();
            update(&mut value);
            value
        })
    }

    /// For a change that leaves the value in need of an update.
    pub fn change(&mut self) -> &mut T {
        let stale = self.stale.get_mut().unwrap_or_else(PoisonError::into_inner);
        stale.get_or_insert_with(|| self.fresh.take().unwrap_or_default())
    }

    /// For a change that brings the value up to date.
    pub fn update(&mut self, update: impl FnOnce(&mut T)) {
        self.change();
        self.get(update);
    }

    /// The value, if it is up to date, for a change that keeps it so.
    pub fn if_fresh(&mut self) -> Option<&mut T> {
        self.fresh.get_mut().map(|value| &mut **value)
    }

    /// The value as it is, for a change that makes no difference to whether it is up to date.
    pub fn as_it_is(&mut self) -> &mut T {
        let stale = self.stale.get_mut().unwrap_or_else(PoisonError::into_inner);
        match self.fresh.get_mut() {
            Some(fresh) => fresh,
            None => stale.get_or_insert_default(),
        }
    }
}

//! Takes the place of `pool.rs` in a build with no threads. Asking for some is no error, since they change no result.

use std::convert::Infallible;

use trackspace_core::internal::Split;

use super::{Division, PerThread};

#[derive(Clone, Debug)]
pub enum Threads {
    None,
    Callers,
}

impl Threads {
    pub fn own(_threads: usize) -> Result<Self, Infallible> {
        Ok(Self::None)
    }

    pub fn count(&self) -> usize {
        1
    }

    #[inline]
    pub fn divide<C: Split, M: Default + Send>(
        &self,
        columns: C,
        _division: Division,
        memory: &mut PerThread<M>,
        work: impl Fn(usize, C, &mut M) + Sync,
    ) {
        work(0, columns, memory.first());
    }
}

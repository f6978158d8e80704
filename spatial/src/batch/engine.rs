//! Which instructions and threads the batches run on.

use trackspace_core::Simd;
use trackspace_core::internal::{Backend, Split};

use super::threads::{Division, PerThread, Threads};
use super::{CallError, check_range};

const MOST_THREADS: usize = 1024;

/// The SIMD level and the threads for batches. Neither changes any result. Clones share their threads.
///
/// By default it uses the widest level of the processor and, for large batches, the rayon pool of the
/// caller: the one that it is called from, or else the global one. A forked child that has lost the global
/// pool's threads works on the calling thread. After a batch its threads wait 0.3 ms for the next one, so that they
/// need not be woken for each stage of a tick.
///
/// Without the `threads` feature, and in WebAssembly, every engine works on the calling thread alone.
#[derive(Clone, Debug)]
pub struct Engine {
    backend: Backend,
    threads: Threads,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// The widest level, and the caller's thread pool.
    pub fn new() -> Self {
        Self { backend: Backend::widest(), threads: Threads::Callers }
    }

    /// The widest level, on the calling thread alone.
    pub fn single_threaded() -> Self {
        Self { threads: Threads::None, ..Self::new() }
    }

    /// Forces a SIMD level.
    ///
    /// # Errors
    /// If the processor lacks it.
    pub fn with_simd(self, level: Simd) -> Result<Self, CallError> {
        Ok(Self { backend: Backend::new(level).ok_or(CallError::UnsupportedSimd(level))?, ..self })
    }

    /// Uses the calling thread and `count - 1` of its own, which also work after a `fork`.
    ///
    /// # Errors
    /// If the count is not from 1 to 1,024, or the system refuses.
    pub fn with_threads(self, count: usize) -> Result<Self, CallError> {
        check_range("the thread count", "from 1 to 1024", count as f64, (1..=MOST_THREADS).contains(&count))?;
        let threads = Threads::own(count).map_err(|error| CallError::Threads(error.to_string()))?;
        Ok(Self { threads, ..self })
    }

    /// The SIMD level in use.
    pub fn simd(&self) -> Simd {
        self.backend.level()
    }

    /// How many threads a large batch runs on.
    pub fn threads(&self) -> usize {
        self.threads.count()
    }
}

/// Runs work at an engine's SIMD level and on its threads.
pub trait Dispatch {
    /// The level that kernels run at.
    fn backend(&self) -> Backend;

    /// The same level, with no threads.
    fn on_calling_thread(&self) -> Self;

    /// Calls `work` with the first row and the columns of each piece of a batch, and with the working memory of
    /// the thread that it runs on. A small batch is one piece, on the calling thread.
    fn divide<C: Split, M: Default + Send>(
        &self,
        columns: C,
        division: Division,
        memory: &mut PerThread<M>,
        work: impl Fn(usize, C, &mut M) + Sync,
    );

    /// As [`Self::divide`], for columns that are worth waking threads for from `parallel_from` rows on.
    #[inline]
    fn for_pieces<C: Split>(&self, columns: C, parallel_from: usize, work: impl Fn(usize, C) + Sync) {
        let division = Division::rows(parallel_from);
        self.divide(columns, division, &mut PerThread::default(), |first, piece, _: &mut ()| {
            work(first, piece)
        });
    }
}

impl Dispatch for Engine {
    fn backend(&self) -> Backend {
        self.backend
    }

    fn on_calling_thread(&self) -> Self {
        Self { backend: self.backend, threads: Threads::None }
    }

    #[inline]
    fn divide<C: Split, M: Default + Send>(
        &self,
        columns: C,
        division: Division,
        memory: &mut PerThread<M>,
        work: impl Fn(usize, C, &mut M) + Sync,
    ) {
        self.threads.divide(columns, division, memory, work);
    }
}

//! Which instructions and threads the batches run on.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use rayon::{ThreadPool, ThreadPoolBuilder};
use trackspace_core::Simd;
use trackspace_core::internal::{Backend, MAX_LANES, Split};

use crate::CallError;
use crate::batch::check_range;

const MOST_THREADS: usize = 1024;

/// The SIMD level and the threads for batches. Neither changes any result. Clones share their threads.
///
/// By default it uses the widest level of the processor and, for large batches, the rayon pool of the
/// caller: the one that it is called from, or else the global one. A forked child that has lost the global
/// pool's threads works on the calling thread.
#[derive(Clone, Debug)]
pub struct Engine {
    backend: Backend,
    threads: Threads,
}

#[derive(Clone, Debug)]
enum Threads {
    None,
    Callers,
    Own(Arc<OwnPool>),
}

#[derive(Debug)]
struct OwnPool {
    size: usize,
    /// The pool, and the process in which its threads run.
    started: Mutex<(Arc<ThreadPool>, u32)>,
}

impl OwnPool {
    fn start(size: usize) -> Result<(Arc<ThreadPool>, u32), CallError> {
        let builder =
            ThreadPoolBuilder::new().num_threads(size).thread_name(|index| format!("trackspace-{index}"));
        let pool = builder.build().map_err(|error| CallError::Threads(error.to_string()))?;
        Ok((Arc::new(pool), std::process::id()))
    }

    /// A forked child inherits the pool but none of its threads, so it starts another. It may also inherit
    /// a lock that nobody will release, so this never waits.
    fn current(&self) -> Option<Arc<ThreadPool>> {
        let mut started = self.started.try_lock().ok()?;
        if started.1 != std::process::id() {
            // Dropping the old pool would signal threads that do not exist here.
            std::mem::forget(std::mem::replace(&mut *started, Self::start(self.size).ok()?));
        }
        Some(Arc::clone(&started.0))
    }
}

impl Drop for OwnPool {
    fn drop(&mut self) {
        // Ending a parent's pool would take locks that its threads may have held at the fork.
        if let Ok((pool, process)) = self.started.get_mut()
            && *process != std::process::id()
        {
            std::mem::forget(Arc::clone(pool));
        }
    }
}

/// False in a forked child whose parent had used rayon's global pool, since none of its threads are here.
fn callers_pool_runs() -> bool {
    static FIRST_USER: AtomicU32 = AtomicU32::new(0);
    let process = std::process::id();
    rayon::current_thread_index().is_some()
        || FIRST_USER
            .compare_exchange(0, process, Ordering::SeqCst, Ordering::SeqCst)
            .err()
            .is_none_or(|first| first == process)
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

    /// Uses a pool of its own, which also works after a `fork`. With 1, no thread is started.
    ///
    /// # Errors
    /// If the count is not from 1 to 1,024, or the system refuses.
    pub fn with_threads(self, count: usize) -> Result<Self, CallError> {
        check_range("the thread count", "from 1 to 1024", count as f64, (1..=MOST_THREADS).contains(&count))?;
        let threads = match count {
            1 => Threads::None,
            size => Threads::Own(Arc::new(OwnPool { size, started: Mutex::new(OwnPool::start(size)?) })),
        };
        Ok(Self { threads, ..self })
    }

    /// The SIMD level in use.
    pub fn simd(&self) -> Simd {
        self.backend.level()
    }

    /// How many threads a large batch runs on.
    pub fn threads(&self) -> usize {
        match &self.threads {
            Threads::Callers if callers_pool_runs() => rayon::current_num_threads(),
            Threads::None | Threads::Callers => 1,
            Threads::Own(pool) => pool.size,
        }
    }
}

/// Runs work at an engine's SIMD level and on its threads.
pub trait Dispatch {
    /// The level that kernels run at.
    fn backend(&self) -> Backend;

    /// Does the work inside the pool if `is_large`, so that its batches do not each have to enter it.
    fn enter<T: Send>(&self, is_large: bool, work: impl FnOnce() -> T + Send) -> T;

    /// Does two pieces of work at once if `is_large` and there are threads, and else in turn.
    fn both(&self, is_large: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send);

    /// Calls `work` with the first row and the columns of each piece of a batch. A batch of fewer than
    /// `parallel_from` rows is one piece, on the calling thread.
    fn for_pieces<C: Split>(&self, columns: C, parallel_from: usize, work: impl Fn(usize, C) + Sync);
}

impl Dispatch for Engine {
    fn backend(&self) -> Backend {
        self.backend
    }

    fn enter<T: Send>(&self, is_large: bool, work: impl FnOnce() -> T + Send) -> T {
        match &self.threads {
            Threads::Own(pool) if is_large => match pool.current() {
                Some(pool) => pool.install(work),
                None => work(),
            },
            Threads::Callers if is_large && callers_pool_runs() => rayon::scope(|_| work()),
            _ => work(),
        }
    }

    fn both(&self, is_large: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        let is_shared = is_large && self.threads() > 1;
        self.enter(is_shared, || {
            // Outside a pool, a join would wait for the global one, which a forked child may have lost.
            if is_shared && rayon::current_thread_index().is_some() {
                rayon::join(first, second);
            } else {
                first();
                second();
            }
        });
    }

    fn for_pieces<C: Split>(&self, columns: C, parallel_from: usize, work: impl Fn(usize, C) + Sync) {
        let piece = (parallel_from / 4).max(MAX_LANES);
        match &self.threads {
            _ if columns.rows() < parallel_from => work(0, columns),
            Threads::Callers if callers_pool_runs() => halve(0, columns, piece, &work),
            Threads::None | Threads::Callers => work(0, columns),
            Threads::Own(pool) => match pool.current() {
                Some(pool) => pool.install(|| halve(0, columns, piece, &work)),
                None => work(0, columns),
            },
        }
    }
}

fn halve<C: Split>(first: usize, columns: C, piece: usize, work: &(impl Fn(usize, C) + Sync)) {
    if columns.rows() <= piece {
        return work(first, columns);
    }
    let middle = (columns.rows() / 2).next_multiple_of(MAX_LANES);
    let (low, high) = columns.split_at(middle);
    rayon::join(|| halve(first, low, piece, work), || halve(first + middle, high, piece, work));
}

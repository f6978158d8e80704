//! Where the threads come from, also after a `fork`.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use trackspace_core::internal::Split;

use super::helpers::{Helpers, Work};
use super::pieces::Shares;
use super::stopwatch::Timed;
use super::{Division, PerThread};

#[derive(Clone, Debug)]
pub enum Threads {
    None,
    /// The rayon pool that a batch is called from, or else the global one.
    Callers,
    Own(Arc<OwnPool>),
}

pub struct OwnPool {
    /// With the calling thread.
    threads: usize,
    started: Mutex<Started>,
}

#[derive(Clone)]
struct Started {
    pool: Arc<ThreadPool>,
    helpers: Arc<Helpers>,
    /// The process in which the threads run.
    process: u32,
}

/// The threads that are there for one batch.
enum Available {
    /// The caller is a worker of a rayon pool, whose other workers steal from it.
    Workers,
    Global(&'static Arc<Helpers>),
    Own(Started),
}

impl Started {
    fn new(helpers: usize) -> Result<Self, ThreadPoolBuildError> {
        let builder =
            ThreadPoolBuilder::new().num_threads(helpers).thread_name(|index| format!("trackspace-{index}"));
        Ok(Self {
            pool: Arc::new(builder.build()?),
            helpers: Helpers::new(helpers),
            process: std::process::id(),
        })
    }
}

impl OwnPool {
    /// A forked child inherits the pool but none of its threads, so it starts another. It may also inherit
    /// a lock that nobody will release, so this never waits.
    fn current(&self) -> Option<Started> {
        let mut started = self.started.try_lock().ok()?;
        if started.process != std::process::id() {
            // Dropping the old pool would signal threads that do not exist here.
            std::mem::forget(std::mem::replace(&mut *started, Started::new(self.threads - 1).ok()?));
        }
        Some(started.clone())
    }
}

impl Drop for OwnPool {
    fn drop(&mut self) {
        // Ending a parent's pool would take locks that its threads may have held at the fork.
        if let Ok(started) = self.started.get_mut()
            && started.process != std::process::id()
        {
            std::mem::forget(started.clone());
        }
    }
}

impl fmt::Debug for OwnPool {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("OwnPool").field("threads", &self.threads).finish_non_exhaustive()
    }
}

/// False in a forked child whose parent had used rayon's global pool, since none of its threads are here.
fn global_pool_runs() -> bool {
    static FIRST_USER: AtomicU32 = AtomicU32::new(0);
    let process = std::process::id();
    let first = FIRST_USER.compare_exchange(0, process, Ordering::SeqCst, Ordering::SeqCst).err();
    first.is_none_or(|first| first == process)
}

/// The helpers in rayon's global pool, once a batch has been worth starting that.
static GLOBAL_HELPERS: OnceLock<Arc<Helpers>> = OnceLock::new();

impl Threads {
    /// This many, the calling thread included.
    pub fn own(threads: usize) -> Result<Self, ThreadPoolBuildError> {
        if threads == 1 {
            return Ok(Self::None);
        }
        Ok(Self::Own(Arc::new(OwnPool { threads, started: Mutex::new(Started::new(threads - 1)?) })))
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Callers if rayon::current_thread_index().is_some() || global_pool_runs() => {
                rayon::current_num_threads()
            }
            Self::None | Self::Callers => 1,
            Self::Own(pool) => pool.threads,
        }
    }

    #[inline]
    pub fn divide<C: Split, M: Default + Send>(
        &self,
        columns: C,
        division: Division,
        memory: &mut PerThread<M>,
        work: impl Fn(usize, C, &mut M) + Sync,
    ) {
        let rows = columns.rows();
        let is_divisible = division.most_threads(rows) > 1;
        let _timed = is_divisible.then(Timed::start);
        match is_divisible.then(|| self.available(division.is_worth_waking(rows))).flatten() {
            Some((available, threads)) if threads > 1 => {
                available.divide(threads.min(division.most_threads(rows)), columns, division, memory, &work);
            }
            _ => work(0, columns, memory.first()),
        }
    }

    /// The threads, and how many they are with the caller.
    fn available(&self, may_wake: bool) -> Option<(Available, usize)> {
        match self {
            Self::None => None,
            Self::Own(pool) => {
                let started = pool.current().filter(|started| may_wake || started.helpers.are_awake())?;
                Some((Available::Own(started), pool.threads))
            }
            Self::Callers if rayon::current_thread_index().is_some() => {
                may_wake.then(|| (Available::Workers, rayon::current_num_threads()))
            }
            Self::Callers => {
                let are_awake = GLOBAL_HELPERS.get().is_some_and(|helpers| helpers.are_awake());
                ((may_wake || are_awake) && global_pool_runs()).then(|| {
                    let threads = rayon::current_num_threads();
                    (Available::Global(GLOBAL_HELPERS.get_or_init(|| Helpers::new(threads - 1))), threads)
                })
            }
        }
    }
}

impl Available {
    /// Not inlined, so that a batch on one thread does not pay for the shares' room on the stack.
    #[inline(never)]
    fn divide<C: Split, M: Default + Send>(
        &self,
        threads: usize,
        columns: C,
        division: Division,
        memory: &mut PerThread<M>,
        work: &(impl Fn(usize, C, &mut M) + Sync),
    ) {
        let mut shares = Shares::empty(division);
        shares.deal(columns, threads);
        memory.provide_for(threads);
        self.share(threads, &|thread| {
            memory.with(thread, |memory| {
                shares.work_through(thread, |first, piece| work(first, piece, memory))
            });
        });
    }

    fn share(&self, threads: usize, work: &Work<'_>) {
        match self {
            Self::Workers => join_all(0..threads, work),
            Self::Global(helpers) => helpers.share(threads, rayon::spawn, work),
            Self::Own(Started { pool, helpers, .. }) => {
                helpers.share(threads, |start| pool.spawn(start), work)
            }
        }
    }
}

fn join_all(threads: Range<usize>, work: &Work<'_>) {
    if threads.len() == 1 {
        return work(threads.start);
    }
    let middle = threads.start + threads.len() / 2;
    rayon::join(|| join_all(threads.start..middle, work), || join_all(middle..threads.end, work));
}

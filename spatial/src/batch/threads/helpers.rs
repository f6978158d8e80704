//! Threads of a pool that help the calling thread, and stay awake from one stage of a tick to the next.
//!
//! A tick is a dozen stages of some tens of microseconds each. To hand a stage to a rayon pool from outside costs
//! as much as that: a worker must wake, and the caller must fall asleep and wake again. So the caller does the
//! work itself, and posts it where helpers can join in. It never waits for a helper to arrive, only for one to
//! finish the piece that it has begun. That is why threads do not slow a batch even when they come too late.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};
use std::time::{Duration, Instant};

/// How long a helper waits for more work before it gives its thread back to the pool.
const PATIENCE: Duration = Duration::from_micros(300);
/// Looks between two readings of the clock, or two offers of the core to another thread.
const SPINS: usize = 256;

/// Work that any number of threads can share. Each gives its own number; the caller's is 0.
pub type Work<'a> = dyn Fn(usize) + Sync + 'a;

#[derive(Clone, Copy)]
struct Job {
    work: &'static Work<'static>,
    /// Only the threads with a lower number take part.
    threads: usize,
}

pub struct Helpers {
    /// A helper holds the read lock for as long as it works.
    job: RwLock<Option<Job>>,
    jobs_posted: AtomicU64,
    /// Whether each helper, from number 1 on, is running or about to.
    awake: Box<[AtomicBool]>,
    has_caller: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

/// Takes the job down when it is dropped, so also when the caller panics.
struct Posted<'a>(&'a Helpers);

impl Drop for Posted<'_> {
    fn drop(&mut self) {
        self.0.set_job(None);
        self.0.has_caller.store(false, Ordering::Release);
    }
}

impl Helpers {
    pub fn new(count: usize) -> Arc<Self> {
        Arc::new(Self {
            job: RwLock::new(None),
            jobs_posted: AtomicU64::new(0),
            awake: (0..count).map(|_| AtomicBool::new(false)).collect(),
            has_caller: AtomicBool::new(false),
            panic: Mutex::new(None),
        })
    }

    /// Whether a job would get help without waking a thread.
    pub fn are_awake(&self) -> bool {
        self.awake.first().is_some_and(|awake| awake.load(Ordering::Relaxed))
    }

    /// Runs `work` on this thread, and on those of `threads - 1` helpers that arrive before it is done. `spawn`
    /// starts a helper in the pool. While the helpers serve another caller, this one works alone.
    #[allow(unsafe_code)]
    pub fn share(
        self: &Arc<Self>,
        threads: usize,
        spawn: impl Fn(Box<dyn FnOnce() + Send>),
        work: &Work<'_>,
    ) {
        if self.has_caller.swap(true, Ordering::Acquire) {
            return work(0);
        }
        let posted = Posted(self);
        // SAFETY: only the lifetime changes. Helpers use the reference only while they hold the read lock, and
        // `posted` removes it under the write lock before this function returns or unwinds.
        let lasting = unsafe { std::mem::transmute::<&Work<'_>, &'static Work<'static>>(work) };
        self.set_job(Some(Job { work: lasting, threads }));
        self.jobs_posted.fetch_add(1, Ordering::Release);
        for (number, awake) in (1..threads).zip(&self.awake) {
            if !awake.load(Ordering::Relaxed) {
                awake.store(true, Ordering::Relaxed);
                let helpers = Arc::clone(self);
                spawn(Box::new(move || helpers.help(number)));
            }
        }
        work(0);
        self.set_job(None);
        let panic = self.panic.lock().unwrap_or_else(PoisonError::into_inner).take();
        drop(posted);
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }

    /// Waits until no helper is at work. It spins, since a piece is done sooner than a thread wakes.
    fn set_job(&self, job: Option<Job>) {
        loop {
            for _ in 0..SPINS {
                match self.job.try_write() {
                    Ok(mut slot) => return *slot = job,
                    Err(TryLockError::Poisoned(slot)) => return *slot.into_inner() = job,
                    Err(TryLockError::WouldBlock) => std::hint::spin_loop(),
                }
            }
            std::thread::yield_now();
        }
    }

    fn help(&self, number: usize) {
        let (mut jobs_seen, mut last_work) = (0, Instant::now());
        while last_work.elapsed() < PATIENCE {
            for _ in 0..SPINS {
                let jobs_posted = self.jobs_posted.load(Ordering::Acquire);
                if std::mem::replace(&mut jobs_seen, jobs_posted) != jobs_posted && self.take_part(number) {
                    last_work = Instant::now();
                }
                std::hint::spin_loop();
            }
            // With more threads than cores, the caller may be waiting for this very core.
            std::thread::yield_now();
        }
        self.awake[number - 1].store(false, Ordering::Relaxed);
    }

    /// Gives whether there was a job for this helper.
    fn take_part(&self, number: usize) -> bool {
        let Ok(slot) = self.job.try_read() else { return false };
        let Some(job) = slot.filter(|job| number < job.threads) else { return false };
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| (job.work)(number))) {
            *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The caller's part ends only when the helper has begun its own.
    fn with_a_helper(helpers: &Arc<Helpers>, help: impl Fn() + Sync) {
        let has_begun = AtomicBool::new(false);
        helpers.share(2, |start| drop(std::thread::spawn(start)), &|number| {
            if number == 1 {
                has_begun.store(true, Ordering::SeqCst);
                help();
            }
            while !has_begun.load(Ordering::SeqCst) {
                std::thread::yield_now();
            }
        });
    }

    #[test]
    fn the_caller_waits_for_a_helper_that_has_begun() {
        let is_done = AtomicBool::new(false);
        with_a_helper(&Helpers::new(1), || {
            std::thread::sleep(Duration::from_millis(20));
            is_done.store(true, Ordering::SeqCst);
        });
        assert!(is_done.load(Ordering::SeqCst));
    }

    #[test]
    fn a_helpers_panic_reaches_the_caller_and_a_helper_that_never_comes_is_not_missed() {
        let helpers = Helpers::new(1);
        assert!(catch_unwind(|| with_a_helper(&helpers, || panic!("on purpose"))).is_err());
        assert!(!helpers.has_caller.load(Ordering::SeqCst));
        let calls = AtomicU64::new(0);
        Helpers::new(3).share(4, drop, &|_| _ = calls.fetch_add(1, Ordering::SeqCst));
        assert_eq!(calls.into_inner(), 1);
    }
}

//! Lets another thread stop a long calculation, as Ctrl-C does in Python.
//!
//! The calculation unwinds, so the solvers in between need no error of their own for it.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static ASKED: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

struct Stopped;

/// Does some work, or gives `None` if that finds the flag set. The work must change nothing that outlives it.
pub fn stoppable<T>(flag: Arc<AtomicBool>, work: impl FnOnce() -> T) -> Option<T> {
    let outer = ASKED.replace(Some(flag));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    ASKED.set(outer);
    match outcome {
        Ok(result) => Some(result),
        Err(cause) if cause.is::<Stopped>() => None,
        Err(panic) => resume_unwind(panic),
    }
}

/// Long loops call this now and then. Outside [`stoppable`] it does nothing.
pub fn stop_if_asked() {
    if ASKED.with_borrow(|flag| flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))) {
        resume_unwind(Box::new(Stopped));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_ends_at_the_first_check_after_the_flag_is_set() {
        let (flag, mut steps) = (Arc::new(AtomicBool::new(false)), 0);
        let outcome = stoppable(Arc::clone(&flag), || {
            for step in 0..10 {
                stop_if_asked();
                steps += 1;
                flag.store(step == 3, Ordering::Relaxed);
            }
        });
        assert_eq!((outcome, steps), (None, 4));
        assert_eq!(stoppable(Arc::default(), stop_if_asked), Some(()));
    }
}
